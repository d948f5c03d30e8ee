// A Delaunay triangulation of whole-numbered points, with shores forced into it. Every test of a side is
// exact, so it is a valid triangulation whatever it is given.
#ifndef VFR_WATER_DELAUNAY_H
#define VFR_WATER_DELAUNAY_H

#include "runtime/base/memory.h"

enum { VFR_FRAME_POINTS = 3, VFR_MOST_MAP_COORDINATE = 1 << 24 };

#define VFR_NO_SIDE UINT32_MAX

typedef struct {
    int32_t x, y;
} VfrMapPoint;

// Side 3t + k of triangle t runs counter-clockwise from its corner k.
typedef struct {
    uint32_t from, twin;
    int32_t shore; // how many shores run along it, less those that run against it
} VfrSide;

typedef struct {
    VfrMapPoint *points; // the first three are for a frame round the rest, which are distinct
    uint32_t point_count, side_count;
    VfrSide *sides;    // with room for six for each point
    uint32_t *leaving; // for each point, one of the sides from it
} VfrDelaunay;

static inline uint32_t vfr_next_side(uint32_t side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

// Twice the area of a triangle, which is positive if it is counter-clockwise.
static inline int64_t vfr_turning(VfrMapPoint a, VfrMapPoint b, VfrMapPoint c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

// It is fastest if points that are near in order are near on the map.
void vfr_triangulate(VfrDelaunay *delaunay);

// Where two shores cross, each goes on to the other's end instead, so closed shores stay closed.
void vfr_add_shore(VfrDelaunay *delaunay, uint32_t from, uint32_t to);

#endif
