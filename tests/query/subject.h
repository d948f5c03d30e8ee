// A cave to ask questions of, made and asked through the public interface. A failure fails the test.
#ifndef VFR_TESTS_QUERY_SUBJECT_H
#define VFR_TESTS_QUERY_SUBJECT_H

#include "runtime/base/vector.h"
#include "tests/runtime/random.h"
#include "tests/runtime/scene.h"

typedef struct {
    VfrRecipe *recipe;
    VfrCave *cave;
    VfrCollider *collider;
} Subject;

// Compiles `features` after a recipe's first lines, which give it `origin` and the shape `rod`.
Bytes compile_at(Arena *arena, const double origin[3], const char *features);

// A rough room about 12 m across round `origin`, with a pier, ore, a plug and thin formations.
extern const char rough_room[];

// An endless grid of rough tunnels at z = 0, with a cell of 25 cm, so a district is 64 m. It has a chamber
// at each multiple of 20 m, with a passage to the east and to the north, a formation, and a marker.
extern const char endless_grid[];

extern const double at_home[3], far_out[3];

Subject subject_load(Bytes bytes, const VfrKernels *kernels, VfrAllocator allocator);
Subject subject_open(const double origin[3], const char *features);
void subject_close(Subject *subject);

VfrHit subject_cast(const Subject *subject, VfrCast cast);
VfrHit subject_ray(const Subject *subject, Vector from, Vector direction, double reach);
VfrPointInfo subject_point(const Subject *subject, Vector point);

Vector random_direction(Random *random);
Vector random_point(Random *random, const double middle[3], double reach);

// A ray, a sphere or a capsule at any angle, by `kind` modulo 3.
VfrCast random_cast(Random *random, size_t kind, Vector from, double reach);

#define VECTOR(x, y, z) ((Vector){{x, y, z}})

#define assert_near(value, expected, tolerance) \
    do { \
        double found_ = (value), wanted_ = (expected); \
        if (!(fabs(found_ - wanted_) <= (tolerance))) \
            fail_msg("%s is %.9g, not %.9g", #value, found_, wanted_); \
    } while (0)

#endif
