// Closed, axis-aligned boxes in metres.
#ifndef VFR_BASE_BOX_H
#define VFR_BASE_BOX_H

#include "runtime/base/memory.h"

#include <math.h>

#define VFR_EMPTY_BOX ((VfrBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

#define VFR_POINT_BOX(at) ((VfrBox){{(at)[0], (at)[1], (at)[2]}, {(at)[0], (at)[1], (at)[2]}})

static inline bool vfr_box_is_empty(const VfrBox *box) {
    return !(box->low[0] <= box->high[0] && box->low[1] <= box->high[1] && box->low[2] <= box->high[2]);
}

static inline bool vfr_boxes_touch(const VfrBox *a, const VfrBox *b) {
    bool touch = true;
    for (int k = 0; k < 3; k++) touch &= (a->low[k] <= b->high[k]) & (b->low[k] <= a->high[k]);
    return touch;
}

static inline bool vfr_box_holds(const VfrBox *box, const VfrBox *inner) {
    bool holds = true;
    for (int k = 0; k < 3; k++) holds &= (box->low[k] <= inner->low[k]) & (inner->high[k] <= box->high[k]);
    return holds;
}

static inline void vfr_box_include(VfrBox *box, const VfrBox *other) {
    for (int k = 0; k < 3; k++) {
        box->low[k] = VFR_MIN(box->low[k], other->low[k]);
        box->high[k] = VFR_MAX(box->high[k], other->high[k]);
    }
}

static inline void vfr_box_clip(VfrBox *box, const VfrBox *limit) {
    for (int k = 0; k < 3; k++) {
        box->low[k] = VFR_MAX(box->low[k], limit->low[k]);
        box->high[k] = VFR_MIN(box->high[k], limit->high[k]);
    }
}

static inline VfrBox vfr_box_grown(const VfrBox *box, double margin) {
    VfrBox grown = *box;
    for (int k = 0; k < 3; k++) grown.low[k] -= margin, grown.high[k] += margin;
    return grown;
}

// Morton order without interleaving: the axis with the highest differing bit decides.
static inline int vfr_morton_axis(const uint32_t a[3], const uint32_t b[3]) {
    int axis = 0;
    uint32_t highest = 0;
    for (int k = 0; k < 3; k++) {
        uint32_t differing = a[k] ^ b[k];
        if (highest < differing && highest < (highest ^ differing)) highest = differing, axis = k;
    }
    return axis;
}

// The breadth of a sheet, and the thickness of a rod.
static inline double vfr_box_middle_side(const VfrBox *box) {
    double a = box->high[0] - box->low[0], b = box->high[1] - box->low[1], c = box->high[2] - box->low[2];
    return VFR_MAX(VFR_MIN(a, b), VFR_MIN(VFR_MAX(a, b), c));
}

static inline double vfr_box_longest_side(const VfrBox *box) {
    double side = 0;
    for (int k = 0; k < 3; k++) side = VFR_MAX(side, box->high[k] - box->low[k]);
    return side;
}

#endif
