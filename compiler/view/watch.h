// Waits for files to be saved. It watches their folders, since many editors save by renaming.
#ifndef VFR_COMPILER_VIEW_WATCH_H
#define VFR_COMPILER_VIEW_WATCH_H

#include "runtime/base/error.h"
#include "runtime/base/memory.h"

typedef struct {
    int folder; // inotify's number for it
    const char *name;
} WatchedFile;

typedef struct {
    int changes, bell; // file descriptors
    VFR_ARRAY(WatchedFile) files;
    VfrArena names;
} Watch;

// End it whether or not this succeeds.
bool watch_start(Watch *watch, VfrError *error);
void watch_end(Watch *watch);

// Takes an absolute path, and sets `is_new` unless the file was watched already.
bool watch_add(Watch *watch, const char *path, bool *is_new, VfrError *error);

// Returns when a watched file is saved or the bell is rung. With `takes_any_recipe`, any .cave file beside
// one will do, as it may be an import that was missing.
void watch_wait(Watch *watch, bool takes_any_recipe);
// From any thread.
void watch_ring(const Watch *watch);

#endif
