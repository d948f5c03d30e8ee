// Keeps what a callback is only lent.
#ifndef VFR_COMPILER_VIEW_COPIES_H
#define VFR_COMPILER_VIEW_COPIES_H

#include "runtime/base/memory.h"

#include <string.h>

// NULL if memory runs out.
static inline void *copy_of(VfrArena *arena, const void *bytes, size_t size) {
    void *copy = vfr_arena_allocate(arena, 1, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

// Points `text` at its copy.
static inline bool copy_text(VfrArena *arena, const char **text) {
    return (*text = copy_of(arena, *text, strlen(*text) + 1));
}

#endif
