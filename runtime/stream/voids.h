// Finds the voids of a bounded world that no viewer can see or soon dig into. Cavities whose extents touch
// make one void, and no line of sight leaves a void, as only rock lies between it and the others.
#ifndef VFR_STREAM_VOIDS_H
#define VFR_STREAM_VOIDS_H

#include "runtime/stream/eyes.h"
#include "runtime/world/world.h"

#define VFR_DIGGING_REACH 24.0 // metres

typedef struct {
    VfrBox hull;
    bool is_dug;    // a dig is within reach of it
    bool is_wanted; // by the latest look
    bool is_hidden; // as the features are marked
} VfrVoid;

// Start with it zeroed.
typedef struct {
    uint32_t *owners; // for each feature, 1 + its void, or 0 for the lattice's rock
    bool *is_hidden;  // for each feature; NULL if the world has nothing to hide
    VFR_ARRAY(VfrVoid) list;
    VfrIndexList found;
    bool is_surveyed, knows_digs;
} VfrVoids;

void vfr_voids_free(VfrVoids *voids, const VfrAllocator *allocator);

// These two are false if memory runs out. The first does nothing a second time.
bool vfr_voids_survey(VfrVoids *voids, const VfrWorld *world);

// Decides which are wanted. A viewer that is near none is looking on from outside, and wants them all.
bool vfr_voids_look(VfrVoids *voids, const VfrWorld *world, const VfrEyes *eyes);

// Hides the features of those that are not wanted, and shows the rest.
void vfr_voids_mark(VfrVoids *voids, const VfrWorld *world);

#endif
