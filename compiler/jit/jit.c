// Takes each distinct kernel from the cache or compiles it, on several threads, then stores and
// loads the objects on the calling thread.
#include "compiler/jit/jit.h"

#include "compiler/jit/cache.h"
#include "compiler/jit/loader.h"
#include "compiler/jit/translate.h"
#include "runtime/format/kernels.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_THREADS = 64 };

struct VfrJit {
    LLVMOrcLLJITRef loader;
    JitReport report;
    VfrKernels code;
    VfrNativeKernel kernels[];
};

typedef struct {
    const VfrKernel *kernel;
    size_t length; // of all its evaluators
    JitKey key;
    bool repeats; // the job before has the same key, and makes the code for both
    bool cached;
    LLVMMemoryBufferRef object;
    VfrError error;
} Job;

typedef struct {
    const VfrKernel *kernels;
    JitTarget target;
    const char *cache_folder;
    Job *jobs;
    size_t count;
    atomic_size_t next;
} Batch;

static bool choose_target(const JitOptions *options, JitTarget *target, VfrError *error) {
    unsigned lanes = options->lanes;
    if (lanes && lanes != 4 && lanes != 8 && lanes != 16)
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "kernels have 4, 8 or 16 lanes, not %u", lanes);
    *target = jit_host_target();
    if (lanes) target->lanes = lanes;
    return true;
}

// Starting with the longest keeps the threads evenly busy. Equal keys end up side by side.
static int longest_first(const void *first, const void *second) {
    const Job *a = first, *b = second;
    if (a->length != b->length) return a->length > b->length ? -1 : 1;
    return strcmp(a->key.text, b->key.text);
}

static void list_jobs(Batch *batch) {
    Job *jobs = batch->jobs;
    for (size_t i = 0; i < batch->count; i++) {
        jobs[i].kernel = &batch->kernels[i];
        jobs[i].key = jit_cache_key(jobs[i].kernel, &batch->target);
        for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) jobs[i].length += jobs[i].kernel->evaluators[e].length;
    }
    qsort(jobs, batch->count, sizeof *jobs, longest_first);
    for (size_t i = 1; i < batch->count; i++) jobs[i].repeats = !longest_first(&jobs[i - 1], &jobs[i]);
}

// Returns the number of misses.
static size_t read_cache(Batch *batch) {
    size_t misses = 0;
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (job->repeats) continue;
        if (batch->cache_folder) job->object = jit_cache_read(batch->cache_folder, &job->key);
        job->cached = job->object != NULL;
        misses += !job->cached;
    }
    return misses;
}

static void *compile_jobs(void *context) {
    Batch *batch = context;
    for (size_t i; (i = atomic_fetch_add(&batch->next, 1)) < batch->count;) {
        Job *job = &batch->jobs[i];
        if (!job->repeats && !job->cached)
            job->object =
                jit_compile(job->kernel, job->key.text, &batch->target, LLVMObjectFile, &job->error);
    }
    return NULL;
}

// The calling thread works too, and does the share of any thread that cannot start.
static void compile_in_parallel(Batch *batch, size_t workers) {
    pthread_t threads[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < VFR_MIN(workers, MAX_THREADS) &&
           !pthread_create(&threads[started], NULL, compile_jobs, batch))
        started++;
    compile_jobs(batch);
    while (started) pthread_join(threads[--started], NULL);
}

static void write_cache(const Batch *batch) {
    for (const Job *job = batch->jobs; job < batch->jobs + batch->count; job++)
        if (job->object && !job->cached) jit_cache_write(batch->cache_folder, &job->key, job->object);
    jit_cache_trim(batch->cache_folder, JIT_CACHE_BYTES);
}

static bool load(Jit *jit, Batch *batch, VfrError *error) {
    jit->loader = jit_loader_create(&batch->target, error);
    if (!jit->loader) return false;
    VfrNativeKernel native = {0};
    bool cached = false;
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (!job->repeats) {
            LLVMMemoryBufferRef object = job->object;
            job->object = NULL;
            if (!object) *error = job->error;
            if (!object || !jit_loader_add(jit->loader, object, job->key.text, &native, error)) return false;
            cached = job->cached;
        }
        jit->kernels[job->kernel - batch->kernels] = native;
        jit->report.cached += cached;
        jit->report.compiled += !cached;
    }
    return true;
}

static bool run_batch(Jit *jit, Batch *batch, unsigned workers, VfrError *error) {
    batch->jobs = calloc(batch->count, sizeof *batch->jobs);
    if (!batch->jobs) return VFR_FAIL_MEMORY(error);
    list_jobs(batch);
    size_t misses = read_cache(batch);
    compile_in_parallel(batch, VFR_MIN(workers, misses));
    if (misses && batch->cache_folder) write_cache(batch);
    bool loaded = load(jit, batch, error);
    for (size_t i = 0; i < batch->count; i++) LLVMDisposeMemoryBuffer(batch->jobs[i].object);
    free(batch->jobs);
    return loaded;
}

Jit *jit_create(const VfrKernel *kernels, size_t count, const JitOptions *options, VfrError *error) {
    Batch batch = {.kernels = kernels, .count = count, .cache_folder = options->cache_folder};
    if (!choose_target(options, &batch.target, error)) return NULL;
    Jit *jit = calloc(1, sizeof *jit + count * sizeof *jit->kernels);
    if (!jit) {
        (void)VFR_FAIL_MEMORY(error);
        return NULL;
    }
    jit->report.lanes = batch.target.lanes;
    // Code that is made for this very processor needs no check of it.
    jit->code =
        (VfrKernels){vfr_describe_kernels(kernels, count, VFR_IS_WINDOWS), {[VFR_BASELINE] = jit->kernels}};
    if (!count || run_batch(jit, &batch, options->workers, error)) return jit;
    jit_destroy(jit);
    return NULL;
}

void jit_destroy(Jit *jit) {
    if (jit) jit_loader_destroy(jit->loader);
    free(jit);
}

const VfrNativeKernel *jit_kernels(const Jit *jit) {
    return jit->kernels;
}

const VfrKernels *vfr_jit_kernels(const VfrJit *jit) {
    return jit ? &jit->code : NULL;
}

JitReport jit_report(const Jit *jit) {
    return jit->report;
}

static bool write_text(const char *text, size_t size, FILE *out, VfrError *error) {
    return fwrite(text, 1, size, out) == size ||
           VFR_FAIL(error, VFR_ERROR_SYSTEM, "cannot write the listing: %s", strerror(errno));
}

static bool dump_llvm(const VfrKernel *kernel, const char *prefix, const JitTarget *target, FILE *out,
                      VfrError *error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = jit_translate(context, kernel, prefix, target, error);
    char *text = module ? LLVMPrintModuleToString(module) : NULL;
    bool written = text && write_text(text, strlen(text), out, error);
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
    return written;
}

bool jit_dump(const VfrKernel *kernel, const JitOptions *options, JitDump what, FILE *out, VfrError *error) {
    JitTarget target;
    if (!choose_target(options, &target, error)) return false;
    if (what == JIT_DUMP_LLVM) return dump_llvm(kernel, kernel->name, &target, out, error);
    LLVMMemoryBufferRef text = jit_compile(kernel, kernel->name, &target, LLVMAssemblyFile, error);
    bool written = text && write_text(LLVMGetBufferStart(text), LLVMGetBufferSize(text), out, error);
    LLVMDisposeMemoryBuffer(text);
    return written;
}
