// A cave's markers and routes: all of them, or in an endless cave those near the eye.
#ifndef VFR_COMPILER_VIEW_LANDMARKS_H
#define VFR_COMPILER_VIEW_LANDMARKS_H

#include "compiler/render/vector.h"
#include "runtime/base/memory.h"

// Starts as zeros.
typedef struct {
    VFR_ARRAY(VfrMarker) markers;
    VFR_ARRAY(VfrRoute) routes;
    VfrArena copies;
    VfrBox good_for; // an eye within this
    bool are_gathered, has_sky;
} Landmarks;

// Gathers them again unless they still serve. That ends the life of all that they gave before.
bool landmarks_refresh(Landmarks *landmarks, VfrCave *cave, Vector eye, VfrError *error);
void landmarks_free(Landmarks *landmarks);

// The place that `vfrc render` would show for a name, or for NULL. NULL if there is none.
const VfrMarker *landmarks_find(const Landmarks *landmarks, const char *name);
// Goes round the chambers, junctions, entrances and passages from the marker with this id, by 1 or -1.
const VfrMarker *landmarks_next(const Landmarks *landmarks, uint64_t id, int step);

#endif
