// What lies behind vfr.h's handles, and the checks that its entry points share.
#ifndef VFR_API_HANDLES_H
#define VFR_API_HANDLES_H

#include "runtime/edit/editor.h"
#include "runtime/include/vfr_motion.h"

struct VfrRecipe {
    VfrModule module;
    const VfrNativeKernel *natives; // NULL to interpret
    VfrAllocator allocator;
};

struct VfrCave {
    VfrAtlas *atlas;
    VfrEditor *editor;
    _Atomic int64_t ticks_from_rest;
};

// NULL on failure.
VfrCave *vfr_cave_from_world(const VfrWorldDefinition *definition, VfrError *error);

// Copies a host's struct, which starts with its size, over the defaults in `own`. One from an older header is
// shorter, and keeps the defaults of what it lacks. NULL keeps them all.
bool vfr_take_definition(void *own, const void *given, VfrError *error);

// The reverse, for defaults and results. What a newer header has more is zeroed.
void vfr_give_definition(void *given, const void *own);

// These fail for NULL, and the second unless the point is finite and within the world's limit. `what` names
// it in the message.
bool vfr_check_given(const void *argument, const char *what, VfrError *error);
bool vfr_check_point(const double point[3], const char *what, VfrError *error);

// Where the rock that is at a point, at the cave's tick, is at rest.
void vfr_find_resting(const VfrCave *cave, const VfrLease *lease, const double point[3], double resting[3]);

#endif
