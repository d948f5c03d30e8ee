// Three doubles, passed by value, and their geometry.
#ifndef VFR_BASE_VECTOR_H
#define VFR_BASE_VECTOR_H

#include "runtime/base/box.h"

typedef struct {
    double at[3];
} Vector;

static inline Vector vector_of(const double at[3]) {
    return (Vector){{at[0], at[1], at[2]}};
}

static inline void store(double at[3], Vector a) {
    for (int k = 0; k < 3; k++) at[k] = a.at[k];
}

static inline Vector plus(Vector a, Vector b) {
    return (Vector){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline Vector minus(Vector a, Vector b) {
    return (Vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline Vector scaled(Vector a, double factor) {
    return (Vector){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

static inline Vector moved(Vector from, Vector direction, double times) {
    return plus(from, scaled(direction, times));
}

static inline double dot(Vector a, Vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline Vector cross(Vector a, Vector b) {
    return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double length_of(Vector a) {
    return sqrt(dot(a, a));
}

// A NaN gives `low`.
static inline double clamped(double value, double low, double high) {
    return value > low ? VFR_MIN(value, high) : low;
}

// Of any finite vector but zero, however long or short: its square would overflow or vanish.
static inline Vector unit(Vector a) {
    double largest = VFR_MAX(VFR_MAX(fabs(a.at[0]), fabs(a.at[1])), fabs(a.at[2]));
    for (int k = 0; k < 3; k++) a.at[k] /= largest;
    return scaled(a, 1 / length_of(a));
}

// Right-handed, and of unit length.
typedef struct {
    Vector aside, above, ahead;
} Frame;

static inline Frame frame_along(Vector ahead) {
    Vector other = fabs(ahead.at[2]) < 0.5 ? (Vector){{0, 0, 1}} : (Vector){{1, 0, 0}};
    Vector aside = cross(other, ahead);
    aside = scaled(aside, 1 / length_of(aside));
    return (Frame){aside, cross(ahead, aside), ahead};
}

// The point of the line from -half_axis to half_axis that is nearest to another.
static inline Vector foot_on_axis(Vector half_axis, Vector point) {
    return scaled(half_axis, clamped(dot(point, half_axis) / dot(half_axis, half_axis), -1, 1));
}

// The least multiple of `way`, from 0 to `most`, that takes a point into a box; or infinity.
static inline double entry_into(const VfrBox *box, Vector from, Vector way, double most) {
    double enters = 0, leaves = most;
    for (int k = 0; k < 3; k++) {
        double low = box->low[k] - from.at[k], high = box->high[k] - from.at[k];
        if (way.at[k] == 0) {
            if (low > 0 || high < 0) return INFINITY;
            continue;
        }
        low /= way.at[k], high /= way.at[k];
        enters = VFR_MAX(enters, VFR_MIN(low, high)), leaves = VFR_MIN(leaves, VFR_MAX(low, high));
    }
    return enters <= leaves ? enters : INFINITY;
}

#endif
