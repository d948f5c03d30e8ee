#include "compiler/view/watch.h"

#include "compiler/view/copies.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <poll.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

static const VfrAllocator c_library = {0};

bool watch_start(Watch *watch, VfrError *error) {
    *watch = (Watch){.changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    watch->bell = watch->changes < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return watch->bell >= 0 || VFR_FAIL(error, VFR_ERROR_SYSTEM, "cannot watch files: %s", strerror(errno));
}

void watch_end(Watch *watch) {
    if (watch->changes >= 0) close(watch->changes);
    if (watch->bell >= 0) close(watch->bell);
    vfr_free(&c_library, watch->files.items);
    vfr_arena_free(&watch->names);
}

static bool is_watched(const Watch *watch, WatchedFile file) {
    for (size_t i = 0; i < watch->files.count; i++)
        if (watch->files.items[i].folder == file.folder && !strcmp(watch->files.items[i].name, file.name))
            return true;
    return false;
}

bool watch_add(Watch *watch, const char *path, bool *is_new, VfrError *error) {
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    // Either event means that the file is whole.
    WatchedFile file = {inotify_add_watch(watch->changes, folder, IN_CLOSE_WRITE | IN_MOVED_TO), name};
    if (file.folder < 0)
        return VFR_FAIL(error, VFR_ERROR_SYSTEM, "cannot watch `%s` for changes: %s", path, strerror(errno));
    if (is_watched(watch, file)) return true;
    *is_new = true;
    return (copy_text(&watch->names, &file.name) && VFR_PUSH(&c_library, watch->files, file)) ||
           VFR_FAIL_MEMORY(error);
}

static bool take_changes(const Watch *watch, bool takes_any_recipe) {
    alignas(struct inotify_event) char events[4096];
    bool has_changed = false;
    for (ssize_t size; (size = read(watch->changes, events, sizeof events)) > 0;)
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            next += sizeof *event + event->len;
            has_changed |= event->mask & IN_Q_OVERFLOW ||
                           (event->len && (is_watched(watch, (WatchedFile){event->wd, event->name}) ||
                                           (takes_any_recipe && !fnmatch("*.cave", event->name, 0))));
        }
    return has_changed;
}

void watch_wait(Watch *watch, bool takes_any_recipe) {
    struct pollfd sources[] = {{watch->changes, POLLIN, 0}, {watch->bell, POLLIN, 0}};
    for (bool has_news = false; !has_news;) {
        poll(sources, VFR_COUNT_OF(sources), -1);
        has_news = take_changes(watch, takes_any_recipe);
        has_news |= eventfd_read(watch->bell, &(eventfd_t){0}) == 0;
    }
}

void watch_ring(const Watch *watch) {
    eventfd_write(watch->bell, 1);
}
