#include "runtime/query/triangle.h"

enum { MOST_STEPS = 64 };

#define TOUCHING (VFR_SKIN / 16)

// Which side of the origin an edge passes. The two triangles on an edge find opposite weights exactly, and a
// tie goes as if the origin lay a hair along X, and far less along Y.
static int side_of(double weight, const double from[2], const double to[2]) {
    double decider = weight != 0 ? weight : from[1] != to[1] ? from[1] - to[1] : to[0] - from[0];
    return (decider > 0) - (decider < 0);
}

VfrCrossing vfr_cross_triangle(const Frame *frame, const Vector corners[3], double *distance) {
    double flat[3][2], weights[3];
    int sides = 0;
    for (int i = 0; i < 3; i++)
        flat[i][0] = dot(corners[i], frame->aside), flat[i][1] = dot(corners[i], frame->above);
    for (int i = 0; i < 3; i++) {
        const double *from = flat[(i + 1) % 3], *to = flat[(i + 2) % 3];
        weights[i] = from[0] * to[1] - from[1] * to[0];
        sides += side_of(weights[i], from, to);
    }
    if (sides != 3 && sides != -3) return VFR_MISSES;
    double sum = 0;
    for (int i = 0; i < 3; i++) sum += weights[i] * dot(corners[i], frame->ahead);
    *distance = sum / (weights[0] + weights[1] + weights[2]);
    return sides < 0 ? VFR_ENTERS_ROCK : VFR_LEAVES_ROCK;
}

static bool lies_over(const Vector corners[3], Vector normal, Vector point) {
    for (int i = 0; i < 3; i++)
        if (dot(cross(minus(corners[i], point), minus(corners[(i + 1) % 3], point)), normal) < 0)
            return false;
    return true;
}

// Starts from the point of the axis that is nearest to the edge's line. One step to the edge and one back
// then settle both.
static VfrApproach approach_edge(Vector half_axis, Vector from, Vector to) {
    Vector edge = minus(to, from), both = cross(half_axis, edge);
    Vector foot = scaled(half_axis, clamped(dot(cross(from, edge), both) / dot(both, both), -1, 1));
    Vector point = moved(from, edge, clamped(dot(minus(foot, from), edge) / dot(edge, edge), 0, 1));
    return (VfrApproach){point, minus(point, foot_on_axis(half_axis, point))};
}

// The face is nearest only where the axis's point that is nearest to its plane lies over it.
VfrApproach vfr_approach_triangle(Vector half_axis, const Vector corners[3]) {
    Vector normal = vfr_triangle_normal(corners);
    double squared = dot(normal, normal), level = dot(corners[0], normal), rise = dot(half_axis, normal);
    Vector foot = scaled(half_axis, clamped(level / rise, -1, 1));
    if (squared > 0 && lies_over(corners, normal, foot)) {
        double height = fabs(level) <= fabs(rise) ? 0 : level - dot(foot, normal);
        Vector gap = scaled(normal, height / squared);
        return (VfrApproach){plus(foot, gap), gap};
    }
    VfrApproach nearest = approach_edge(half_axis, corners[2], corners[0]);
    for (int i = 0; i < 2; i++) {
        VfrApproach other = approach_edge(half_axis, corners[i], corners[i + 1]);
        if (dot(other.gap, other.gap) < dot(nearest.gap, nearest.gap)) nearest = other;
    }
    return nearest;
}

static bool stays_off_plane(const VfrSweep *sweep, const Vector corners[3]) {
    Vector normal = vfr_triangle_normal(corners);
    double clear = (sweep->radius + TOUCHING) * length_of(normal) + fabs(dot(sweep->half_axis, normal));
    double first = dot(corners[0], normal), last = first - dot(sweep->direction, normal) * sweep->reach;
    return VFR_MIN(first, last) > clear || VFR_MAX(first, last) < -clear;
}

// The distance between two convex things is a convex function of time, so Newton's steps never pass the first
// touch. A face takes one; a graze, which is the worst, halves what is left with each.
bool vfr_sweep_triangle(const VfrSweep *sweep, const Vector corners[3], double *distance,
                        VfrApproach *approach) {
    if (stays_off_plane(sweep, corners)) return false;
    *distance = 0;
    for (int step = 0;; step++) {
        Vector here[3];
        for (int i = 0; i < 3; i++) here[i] = moved(corners[i], sweep->direction, -*distance);
        *approach = vfr_approach_triangle(sweep->half_axis, here);
        double apart = length_of(approach->gap), room = apart - sweep->radius;
        if (room < 0) return true;
        double closing = dot(approach->gap, sweep->direction) / apart;
        if (!(closing > 0)) return false;
        if (room <= TOUCHING || step == MOST_STEPS) return true;
        *distance += (room - TOUCHING / 2) / closing;
        if (*distance > sweep->reach) return false;
    }
}
