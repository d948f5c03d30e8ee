#include "compiler/view/reloader.h"

#include "compiler/view/watch.h"
#include "compiler/view/window.h"
#include "runtime/base/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

struct Reloader {
    const ViewRequest *request;
    Watch watch;
    SharedCode *code;
    VfrThread thread;
    bool has_thread;

    VfrLock lock; // of all below
    VfrCaveDefinition cave;
    Reload news;
    bool has_news, must_stop;
};

// A file may have changed between its being read and its being watched, so a new one means reading again.
static bool compile_and_watch(Reloader *reloader, Compilation *compilation, VfrError *error) {
    const Compiler *compiler = &reloader->request->compiler;
    for (bool has_new_files = true; has_new_files;) {
        *compilation = compiler->compile(compiler->context);
        has_new_files = false;
        for (size_t i = 0; i < compilation->file_count; i++)
            if (!watch_add(&reloader->watch, compilation->files[i], &has_new_files, error)) return false;
        if (compilation->fault) return false;
    }
    return true;
}

static void load(Reloader *reloader, VfrCaveDefinition cave, Reload *reload) {
    const Compiler *compiler = &reloader->request->compiler;
    Compilation compilation;
    VfrError error;
    *reload = (Reload){.began = window_clock()};
    bool has_compiled = compile_and_watch(reloader, &compilation, &error);
    reload->compiled = window_clock();
    if (has_compiled)
        reload->world = world_create(reloader->request, &compilation, cave, &reloader->code, &error);
    reload->laid_out = window_clock();
    if (reload->world) return;
    snprintf(reload->fault, sizeof reload->fault, "%s",
             compilation.fault ? compilation.fault : compiler->explain(compiler->context, &error));
}

static void deliver(Reloader *reloader, const Reload *reload) {
    vfr_lock(&reloader->lock);
    World *overtaken = reloader->has_news ? reloader->news.world : NULL;
    reloader->news = *reload, reloader->has_news = true;
    vfr_unlock(&reloader->lock);
    window_wake();
    world_destroy(overtaken);
}

static void run(void *argument) {
    Reloader *reloader = argument;
    prctl(PR_SET_NAME, "reloader"); // for profilers
    for (bool is_broken = false;;) {
        watch_wait(&reloader->watch, is_broken);
        vfr_lock(&reloader->lock);
        VfrCaveDefinition cave = reloader->cave;
        bool must_stop = reloader->must_stop;
        vfr_unlock(&reloader->lock);
        if (must_stop) return;
        Reload reload;
        load(reloader, cave, &reload);
        is_broken = !reload.world;
        deliver(reloader, &reload);
    }
}

Reloader *reloader_start(const ViewRequest *request, Reload *first, VfrError *error) {
    Reloader *reloader = calloc(1, sizeof *reloader);
    if (!reloader) return (void)VFR_FAIL_MEMORY(error), NULL;
    reloader->request = request, reloader->cave = request->cave;
    vfr_lock_start(&reloader->lock);
    first->world = NULL;
    *error = (VfrError){.status = VFR_OK};
    if (watch_start(&reloader->watch, error)) load(reloader, request->cave, first);
    reloader->has_thread = first->world && (vfr_thread_start(&reloader->thread, run, reloader) ||
                                            VFR_FAIL(error, VFR_ERROR_SYSTEM, "cannot start a thread"));
    if (reloader->has_thread) return reloader;
    world_destroy(first->world);
    reloader_end(reloader);
    return NULL;
}

void reloader_end(Reloader *reloader) {
    if (!reloader) return;
    if (reloader->has_thread) {
        vfr_lock(&reloader->lock);
        reloader->must_stop = true;
        vfr_unlock(&reloader->lock);
        watch_ring(&reloader->watch);
        vfr_thread_join(&reloader->thread);
    }
    if (reloader->has_news) world_destroy(reloader->news.world);
    code_release(reloader->code);
    watch_end(&reloader->watch);
    vfr_lock_end(&reloader->lock);
    free(reloader);
}

void reloader_ask_for_seed(Reloader *reloader, uint64_t seed) {
    vfr_lock(&reloader->lock);
    reloader->cave.has_seed = true, reloader->cave.seed = seed;
    vfr_unlock(&reloader->lock);
    watch_ring(&reloader->watch);
}

bool reloader_take(Reloader *reloader, Reload *reload) {
    vfr_lock(&reloader->lock);
    bool has_news = reloader->has_news;
    if (has_news) *reload = reloader->news;
    reloader->has_news = false;
    vfr_unlock(&reloader->lock);
    return has_news;
}
