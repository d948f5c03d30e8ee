// Questions about a cave: what is at a point, what a moving body meets, and what the places mean.
#ifndef VFR_QUERIES_H
#define VFR_QUERIES_H

#include "vfr.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Points ----
//
// No query needs a stream or a mesh, and any thread may ask. An answer is the same to the bit on every
// machine, singly or in a batch, whatever was asked before. Queries ignore the cave's `bounds`.

typedef enum { VFR_AIR, VFR_ROCK } VfrSubstance;

typedef struct {
    VfrSubstance substance;
    uint32_t material; // of rock, among the cave's
    uint64_t feature;  // the shape that decides the point, or 0 in untouched rock
} VfrPointInfo;

// `points` holds x, y and z for each of `count`. Neighbours in the array that lie close together share work.
VFR_API bool vfr_query_points(VfrCave *cave, const double *points, size_t count, VfrPointInfo *answers,
                              VfrError *error);

// Copies the name of the feature that holds a point, such as "hall" or "wing.cell", or "" if none does. Where
// cavities overlap it is the largest. It fails if `size` bytes are too few.
VFR_API bool vfr_name_at(VfrCave *cave, const double point[3], char *name, size_t size, VfrError *error);

// The same for the `feature` of an answer or a hit, given the position where it was found.
VFR_API bool vfr_feature_name(VfrCave *cave, uint64_t feature, const double position[3], char *name,
                              size_t size, VfrError *error);

// ---- Collision ----
//
//     VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
//     VfrCapsule body = {{x, y, z}, {0, 0, 0.54}, 0.34};
//     VfrHit hit;
//     vfr_sweep(collider, &body, velocity, speed * seconds, &hit, &error);
//     memcpy(body.centre, hit.centre, sizeof body.centre); // as far as it could go

// Answers rays and sweeps with the very triangles of VFR_LAYER_COLLISION and of the thin formations. It makes
// them a few cells at a time, just where it is asked, and remembers them. Any number of threads may use it at
// once. Destroy it before its cave.
typedef struct VfrCollider VfrCollider;

typedef struct {
    uint32_t size;
    size_t memory_budget; // bytes that it may remember, for each thread that asks at the same time
} VfrColliderDefinition;

VFR_API VfrColliderDefinition vfr_default_collider(void);
VFR_API VfrCollider *vfr_collider_create(VfrCave *cave, const VfrColliderDefinition *definition,
                                         VfrError *error);
VFR_API void vfr_collider_destroy(VfrCollider *collider);

// All within `radius` of the line from centre - half_axis to centre + half_axis. With no axis it is a sphere,
// and with no radius either, a point.
typedef struct {
    double centre[3], half_axis[3], radius;
} VfrCapsule;

#define VFR_LEAST_RADIUS 0.001 // metres, of any body but a point
#define VFR_SKIN 1e-6          // metres by which a body stops short of rock, so that it can start from there
enum {
    VFR_MOST_REACH_IN_CELLS = 16384, // 4,096 m at the usual cell
    VFR_MOST_BODY_IN_CELLS = 128     // from end to end
};

typedef enum {
    VFR_CLEAR,       // it meets nothing
    VFR_HIT,         // it moves by `distance`, and then touches rock
    VFR_OVERLAPPING, // it starts partly in rock, and moving by `depth` along `normal` clears the deepest part
    VFR_BURIED // its centre starts in rock, or its axis passes through some; there is no way out to give
} VfrOutcome;

typedef struct {
    VfrOutcome outcome;
    uint32_t material;
    double distance;  // that it can move: all its reach if it is clear, and 0 if it starts in rock
    double centre[3]; // where that leaves it
    // The rest, and the material, are zero if it is clear or buried.
    double position[3], normal[3]; // on the rock, and of unit length into the air
    double depth;
    uint64_t feature; // the shape whose surface this is
} VfrHit;

// A direction may have any length but zero. A reach may be 0, which tests for overlap.
VFR_API bool vfr_cast_ray(VfrCollider *collider, const double from[3], const double direction[3],
                          double reach, VfrHit *hit, VfrError *error);
VFR_API bool vfr_ground_below(VfrCollider *collider, const double point[3], double reach, VfrHit *hit,
                              VfrError *error);
VFR_API bool vfr_sweep(VfrCollider *collider, const VfrCapsule *body, const double direction[3], double reach,
                       VfrHit *hit, VfrError *error);

typedef struct {
    VfrCapsule body; // a point, for a ray
    double direction[3], reach;
    bool ignores_formations; // the thin ones
} VfrCast;

// Rays and sweeps in a batch. If one is wrong, the message gives its index, and none is answered.
VFR_API bool vfr_cast_many(VfrCollider *collider, const VfrCast *casts, size_t count, VfrHit *hits,
                           VfrError *error);

// Finds where each body at rest sinks deepest into the true rock, with all the relief that is too fine for
// collision: for a hand on a wall, say. The outcome is never VFR_HIT. To find rock that is merely near, add
// to the radius, and take that from the depth.
VFR_API bool vfr_find_contacts(VfrCollider *collider, const VfrCapsule *bodies, size_t count, VfrHit *hits,
                               VfrError *error);

// ---- Meaning ----

// The standard library makes these kinds:
//   chamber, junction  the middle of the floor; `size` is the full extent
//   mouth, station     the floor of a passage at its ends, and at a quarter, half and three quarters
//                      of its length; `facing` is along it, inward at a mouth; `size` is width, 0, height;
//                      `tag` is from, quarter, half, three_quarters or to
//   arm                a passage or shaft where it ends at a place; `facing` is away from the place
//   shaft, entrance    the top of a shaft; where a cave meets the open air
//   sky                the ground, where the world has open air above; `size` is what is worth seeing
//   survey             a survey's station; `tag` is its name, and `size` that of the passage there
//   marker             a point that the recipe asked for; `facing` is the surface's normal
typedef struct {
    uint64_t id;      // stays the same when other features change
    const char *name; // of the feature that made it, with those that hold it: "hall", "wing.cell"
    const char *kind, *tag;
    double position[3];
    float facing[3], size[3];
} VfrMarker;

// A node of the cave's graph: a chamber, a junction, an entrance, or anywhere else that a passage ends.
typedef struct {
    uint64_t id; // follows from its position
    double position[3];
    const VfrMarker *marker; // of kind chamber, junction, entrance or survey; NULL if it has none
    uint32_t passage_count;  // of the ends that meet here
} VfrPlace;

// The centre line of a passage or a shaft, as a surveyor would draw it. Lines that meet share an end exactly.
typedef struct {
    const char *name;
    const double (*points)[3];
    size_t point_count; // 2 or more
} VfrCentreLine;

// An edge of the graph.
typedef struct {
    uint64_t id;        // follows from its points
    uint64_t places[2]; // at its first point and its last
    double length;
    VfrCentreLine line;
} VfrPassage;

// A capsule that stands on its lower end, in metres. `grade` is rise over run.
typedef struct {
    double radius, height, step, grade;
} VfrWalker;

// A way that the recipe promises can be walked, once any plugs are dug out.
typedef struct {
    const char *name;
    VfrSite site;
    VfrWalker walker;
    bool is_protected;
    const double (*points)[3]; // along the middle of the floor, at most 25 cm apart
    size_t point_count;        // 2 or more
} VfrRoute;

// Two spheres and all between them. For an engine that has only capsules, use the larger radius.
typedef struct {
    double ends[2][3], radii[2];
} VfrCone;

enum { VFR_MOST_CONES = 16 };

// A thin formation, which VFR_LAYER_COLLISION leaves out, as simple shapes that together hold all of it.
typedef struct {
    uint64_t id; // the `feature` of a hit on it
    const char *name;
    uint32_t material, cone_count;
    double root[3];
    VfrCone cones[VFR_MOST_CONES];
} VfrFormation;

// Any function may be NULL. One returns false to end the visit, and may ask other queries meanwhile. What it
// is shown, with all that that points to, lasts only until it returns, as an endless cave forgets.
typedef struct {
    uint32_t size;
    void *context;
    bool (*marker)(void *context, const VfrMarker *marker);
    bool (*place)(void *context, const VfrPlace *place);
    bool (*passage)(void *context, const VfrPassage *passage);
    bool (*route)(void *context, const VfrRoute *route);
    bool (*formation)(void *context, const VfrFormation *formation);
} VfrVisitor;

enum { VFR_MOST_VISIT_IN_CELLS = 16384 }; // east to west and north to south, in an endless cave

// Shows each thing that touches the box, whole and once, in an order that is the same on every machine. A
// formation may be shown that only comes near. The box may be infinite, within the limit above.
VFR_API VfrVisitor vfr_default_visitor(void);
VFR_API bool vfr_cave_visit(VfrCave *cave, const VfrBox *box, const VfrVisitor *visitor, VfrError *error);

typedef struct {
    bool holds;
    double position[3]; // unless it holds: where the first fault is,
    VfrError fault;     // and what it is, with a remedy
} VfrRouteVerdict;

// Walks the route's walker over this cave's collision triangles and formations, as `vfrc check` does. The
// route may be one from a visit, or the host's own. A broken route is a verdict, and no failure.
VFR_API bool vfr_route_check(VfrCave *cave, const VfrRoute *route, VfrRouteVerdict *verdict, VfrError *error);

#ifdef __cplusplus
}
#endif

#endif
