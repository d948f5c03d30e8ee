// One triangle against a line or a capsule. Corners are measured from the line's start or the capsule's
// centre, which keeps the precision far out.
#ifndef VFR_QUERY_TRIANGLE_H
#define VFR_QUERY_TRIANGLE_H

#include "runtime/base/vector.h"
#include "runtime/layout/meaning.h"

// Into the air, and twice as long as the triangle's area.
static inline Vector vfr_triangle_normal(const Vector corners[3]) {
    return cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
}

typedef enum { VFR_MISSES, VFR_ENTERS_ROCK, VFR_LEAVES_ROCK } VfrCrossing;

// Where the whole line through the origin along `frame->ahead` crosses it. A line through an edge or a vertex
// counts as passing just to one side, so it crosses a mesh there exactly once.
VfrCrossing vfr_cross_triangle(const Frame *frame, const Vector corners[3], double *distance);

typedef struct {
    Vector point; // on the triangle
    Vector gap;   // from the axis to that point; zero if the axis passes through the triangle
} VfrApproach;

VfrApproach vfr_approach_triangle(Vector half_axis, const Vector corners[3]);

typedef struct {
    Vector half_axis, direction;
    double radius, reach;
} VfrSweep;

// Whether the capsule touches the triangle within its reach, or overlaps it from the start. The approach is
// measured from where the capsule then is.
bool vfr_sweep_triangle(const VfrSweep *sweep, const Vector corners[3], double *distance,
                        VfrApproach *approach);

#endif
