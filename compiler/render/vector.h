// Points, directions and colours as values. They have 64 bits, so that a far world is as exact as a near one.
#ifndef VFR_COMPILER_RENDER_VECTOR_H
#define VFR_COMPILER_RENDER_VECTOR_H

#include "runtime/base/box.h"
#include "runtime/base/hash.h"

typedef struct {
    double x, y, z;
} Vector;

#define UP ((Vector){0, 0, 1})
#define VECTOR_OF(array) ((Vector){(array)[0], (array)[1], (array)[2]})

static inline Vector plus(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector minus(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector scaled(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline Vector tinted(Vector a, Vector b) {
    return (Vector){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vector moved(Vector from, Vector direction, double distance) {
    return plus(from, scaled(direction, distance));
}

static inline Vector between(Vector a, Vector b, double share) {
    return moved(a, minus(b, a), share);
}

static inline double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(Vector a) {
    return sqrt(dot(a, a));
}

// What has no direction points up.
static inline Vector unit(Vector a) {
    double size = length(a);
    return size > 0 ? scaled(a, 1 / size) : UP;
}

// The level direction to the right of one who looks along `forward`; east for one who looks up or down.
static inline Vector right_of(Vector forward) {
    return hypot(forward.x, forward.y) > 1e-9 ? unit(cross(forward, UP)) : (Vector){1, 0, 0};
}

// Radians clockwise from north, and above the level.
static inline Vector heading(double bearing, double pitch) {
    return (Vector){sin(bearing) * cos(pitch), cos(bearing) * cos(pitch), sin(pitch)};
}

static inline void store(float out[3], Vector a) {
    out[0] = (float)a.x, out[1] = (float)a.y, out[2] = (float)a.z;
}

static inline double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static inline Vector box_centre(const VfrBox *box) {
    return between(VECTOR_OF(box->low), VECTOR_OF(box->high), 0.5);
}

static inline Vector box_size(const VfrBox *box) {
    return minus(VECTOR_OF(box->high), VECTOR_OF(box->low));
}

static inline VfrBox box_around(Vector p, double reach) {
    return (VfrBox){{p.x - reach, p.y - reach, p.z - reach}, {p.x + reach, p.y + reach, p.z + reach}};
}

static inline void box_include_point(VfrBox *box, Vector p) {
    VfrBox point = box_around(p, 0);
    vfr_box_include(box, &point);
}

static inline bool is_within(const VfrBox *box, Vector p) {
    VfrBox point = box_around(p, 0);
    return vfr_boxes_touch(box, &point);
}

// Half the box's extent along a direction.
static inline double box_reach(const VfrBox *box, Vector direction) {
    return dot(box_size(box), (Vector){fabs(direction.x), fabs(direction.y), fabs(direction.z)}) / 2;
}

// The next number from 0 up to 1 of a fixed sequence, so that a picture is the same every time.
static inline double draw(uint64_t *state) {
    return (double)(vfr_hash_mix(0, ++*state) >> 11) * 0x1p-53;
}

static inline Vector draw_direction(uint64_t *state) {
    double bearing = 2 * M_PI * draw(state);
    return heading(bearing, asin(2 * draw(state) - 1));
}

#endif
