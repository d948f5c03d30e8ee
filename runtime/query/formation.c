// A run of rings gets one cone, along it or, if it is a slice of a sheet, across it. It is halved wherever
// the halves' cones take much less room. A cone is convex and holds its rings, so it holds the triangles
// between.
#include "runtime/query/formation.h"

#include "runtime/base/vector.h"

#define WORTH_HALVING 0.8 // of the volume

typedef struct {
    const VfrTileMesh *mesh;
    size_t sides;
    VfrFormation *formation;
} Fitting;

static Vector vertex_of(const Fitting *fitting, size_t index) {
    Vector position;
    for (int k = 0; k < 3; k++)
        position.at[k] = vfr_vertex_coordinate(fitting->mesh, &fitting->mesh->vertices[index], k);
    return position;
}

static Vector middle_of(const Fitting *fitting, size_t ring) {
    Vector first = vertex_of(fitting, ring * fitting->sides), sum = {{0}};
    for (size_t i = 1; i < fitting->sides; i++)
        sum = plus(sum, minus(vertex_of(fitting, ring * fitting->sides + i), first));
    return moved(first, sum, 1 / (double)fitting->sides);
}

static Vector furthest_from(const Fitting *fitting, size_t first_ring, size_t last_ring, Vector point) {
    Vector furthest = point;
    double most = 0;
    for (size_t i = first_ring * fitting->sides; i < (last_ring + 1) * fitting->sides; i++) {
        Vector vertex = vertex_of(fitting, i), gap = minus(vertex, point);
        if (dot(gap, gap) > most) most = dot(gap, gap), furthest = vertex;
    }
    return furthest;
}

// Adds to both radii until it holds the rings.
static VfrCone widened(const Fitting *fitting, size_t first, size_t last, Vector from, Vector to,
                       const double radii[2]) {
    Vector axis = minus(to, from);
    double excess = 0, per_squared = 1 / dot(axis, axis);
    for (size_t i = first * fitting->sides; i < (last + 1) * fitting->sides; i++) {
        Vector offset = minus(vertex_of(fitting, i), from);
        double share = clamped(dot(offset, axis) * per_squared, 0, 1);
        double beyond = length_of(moved(offset, axis, -share)) - (radii[0] + (radii[1] - radii[0]) * share);
        excess = VFR_MAX(excess, beyond);
    }
    excess += fitting->mesh->cell / VFR_EDGE_STEPS; // the caps' centres are rounded
    VfrCone cone = {.radii = {radii[0] + excess, radii[1] + excess}};
    store(cone.ends[0], from), store(cone.ends[1], to);
    return cone;
}

static VfrCone cone_along(const Fitting *fitting, size_t first, size_t last) {
    Vector from = middle_of(fitting, first), to = middle_of(fitting, last);
    double radii[] = {length_of(minus(furthest_from(fitting, first, first, from), from)),
                      length_of(minus(furthest_from(fitting, last, last, to), to))};
    return widened(fitting, first, last, from, to, radii);
}

static VfrCone cone_across(const Fitting *fitting, size_t first, size_t last) {
    size_t ring = (first + last) / 2;
    Vector from = furthest_from(fitting, ring, ring, middle_of(fitting, ring));
    return widened(fitting, first, last, from, furthest_from(fitting, ring, ring, from), (double[]){0, 0});
}

// But for a constant factor.
static double volume_of(const VfrCone *cone) {
    double a = cone->radii[0], b = cone->radii[1];
    return length_of(minus(vector_of(cone->ends[1]), vector_of(cone->ends[0]))) * (a * a + a * b + b * b) +
           a * a * a + b * b * b;
}

// Appends at most `most` cones, and returns their volume.
static double fit(const Fitting *fitting, size_t first, size_t last, uint32_t most) {
    VfrFormation *formation = fitting->formation;
    VfrCone along = cone_along(fitting, first, last), across = cone_across(fitting, first, last);
    const VfrCone *whole = volume_of(&across) < volume_of(&along) ? &across : &along;
    uint32_t start = formation->cone_count;
    if (most > 1 && last - first > 1) {
        double halves = fit(fitting, first, (first + last) / 2, most / 2);
        halves += fit(fitting, (first + last) / 2, last, most / 2);
        if (halves < WORTH_HALVING * volume_of(whole)) return halves;
    }
    formation->cones[start] = *whole;
    formation->cone_count = start + 1;
    return volume_of(whole);
}

void vfr_fit_cones(const VfrFeature *feature, const VfrTileMesh *shell, VfrFormation *formation) {
    formation->cone_count = 0;
    fit(&(Fitting){shell, feature->sides, formation}, 0, feature->rings, VFR_MOST_CONES);
    for (uint32_t i = formation->cone_count; i < VFR_MOST_CONES; i++) formation->cones[i] = (VfrCone){0};
}
