// Viewers as the planner sees them. Their positions are rounded, so that one who fidgets costs nothing, and
// what they are shown still depends only on where they are.
#ifndef VFR_STREAM_EYES_H
#define VFR_STREAM_EYES_H

#include "runtime/base/box.h"

// A zeroed one needs nothing.
typedef struct {
    double at[3], ahead[3]; // where it is, and where it soon will be
    double load_radius, retain_radius, collision_radius;
    double error;  // in radians
    double radius; // what one cut covers for it; it grows to `load_radius` from cut to cut
} VfrEye;

typedef VFR_ARRAY(VfrEye) VfrEyes;

VfrEye vfr_eye_of(const VfrViewer *viewer);

// False if memory runs out.
bool vfr_copy_eyes(VfrEyes *to, const VfrEyes *from, const VfrAllocator *allocator);

// Those that matter to one node. They narrow on the way down a tree, so that many viewers cost no more than
// each alone.
typedef struct {
    const VfrEye **items;
    size_t count;
} VfrSomeEyes;

// Both are false if memory runs out.
bool vfr_all_eyes(VfrSomeEyes *some, const VfrEyes *eyes, VfrArena *arena);
bool vfr_narrow_eyes(VfrSomeEyes *some, bool (*matters)(const VfrEye *eye, const VfrBox *box),
                     const VfrBox *box, VfrArena *arena);

static inline double vfr_distance_to_box(const double point[3], const VfrBox *box) {
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        double gap = VFR_MAX(VFR_MAX(box->low[k] - point[k], point[k] - box->high[k]), 0);
        squared += gap * gap;
    }
    return sqrt(squared);
}

// From the nearer of its two places.
static inline double vfr_eye_distance(const VfrEye *eye, const VfrBox *box) {
    double now = vfr_distance_to_box(eye->at, box), soon = vfr_distance_to_box(eye->ahead, box);
    return VFR_MIN(now, soon);
}

#endif
