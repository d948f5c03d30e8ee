// The error is the greatest of four: how far the triangles lie from the field at width 0, the size of
// whatever is too thin for the lattice, what thin formations lose, and whether any surface falls short of the
// world's bounds.
#include "runtime/detail/error.h"

#include "runtime/detail/batch.h"
#include "runtime/detail/seam.h"
#include "runtime/detail/soundings.h"

#include <string.h>

// All but a few of the triangles sampled are within the error. Most of a tile is further off than its nearest
// corner, and most tiles are well within their tolerance, so in a whole view fewer than one in a hundred are
// not.
enum { SAMPLES = 96, SAMPLES_FOR_EACH_OUTLIER = 24 };

#define LEAST_ERROR_IN_CELLS 0.025 // of a tile that may have any surface
#define FURTHEST_IN_CELLS 1.5      // that feelers reach

// Points on the mesh that have not yet met the true surface.
typedef struct {
    double at[SAMPLES][3], toward[SAMPLES][3];
    bool is_air[VFR_BATCH_POINTS];
    size_t count;
} Feelers;

static void sample_triangles(const VfrTileMesh *mesh, Feelers *feelers) {
    size_t count = VFR_MIN(mesh->triangle_count, SAMPLES);
    for (size_t i = 0; i < count; i++) {
        // An even stride would fall into step with the lattice's rows.
        size_t first = mesh->triangle_count * i / count, end = mesh->triangle_count * (i + 1) / count;
        const uint32_t *corners =
            mesh->indices + 3 * (first + ((uint32_t)i * 2654435761u >> 16) % (end - first));
        double at[3][3], *normal = feelers->toward[i];
        for (int k = 0; k < 3; k++) {
            for (int c = 0; c < 3; c++)
                at[c][k] = vfr_vertex_coordinate(mesh, &mesh->vertices[corners[c]], k);
            feelers->at[i][k] = (at[0][k] + at[1][k] + at[2][k]) / 3;
        }
        for (int k = 0, u = 1, v = 2; k < 3; u = v, v = k++)
            normal[k] =
                (at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) - (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]);
        double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (int k = 0; k < 3 && length > 0; k++) normal[k] /= length;
    }
    feelers->count = count;
}

static void reach_out(const Feelers *feelers, double distance, VfrBatch *points) {
    points->count = 0;
    for (size_t i = 0; i < feelers->count; i++)
        vfr_add_to_batch(points, feelers->at[i], feelers->toward[i],
                         feelers->is_air[i] ? -distance : distance);
}

static void drop_those_that_cross(Feelers *feelers, const bool *is_air) {
    size_t kept = 0;
    for (size_t i = 0; i < feelers->count; i++) {
        memmove(feelers->at[kept], feelers->at[i], sizeof feelers->at[i]);
        memmove(feelers->toward[kept], feelers->toward[i], sizeof feelers->toward[i]);
        feelers->is_air[kept] = feelers->is_air[i];
        kept += is_air[i] == feelers->is_air[i];
    }
    feelers->count = kept;
}

// Feelers can step over what is much thinner than a cell, such as a sheet that has thickened, so for those
// that met nothing the gradient has the last word. It is not used throughout, as in stepped rock it misleads.
static double error_by_slopes(VfrSampler *sampler, bool starts_as_air, double reach, const Feelers *feelers,
                              size_t outliers) {
    VfrBatch points;
    float clearances[VFR_BATCH_POINTS], error = 0;
    reach_out(feelers, 0, &points);
    vfr_find_clearances(sampler, starts_as_air, reach, &points, clearances);
    for (size_t i = 0; i < points.count; i++) {
        size_t as_far = 0;
        for (size_t j = 0; j < points.count; j++) as_far += fabsf(clearances[j]) >= fabsf(clearances[i]);
        if (as_far > outliers) error = VFR_MAX(error, fabsf(clearances[i]));
    }
    return error;
}

// Feelers reach along the triangles' normals in long steps while many are left, and then in short ones.
static float error_of_triangles(VfrSampler *sampler, const VfrTileMesh *mesh, bool starts_as_air, float known,
                                float tolerance) {
    if (known > FURTHEST_IN_CELLS * mesh->cell) return 0;
    Feelers feelers = {.count = 0};
    VfrBatch points;
    bool is_air[VFR_BATCH_POINTS];
    sample_triangles(mesh, &feelers);
    size_t samples = feelers.count, outliers = samples / SAMPLES_FOR_EACH_OUTLIER;
    reach_out(&feelers, 0, &points);
    vfr_find_air(sampler, starts_as_air, 0, &points, feelers.is_air);
    double distance = VFR_MAX(mesh->cell * LEAST_ERROR_IN_CELLS, 0.9 * VFR_LEAST_ERROR),
           furthest = VFR_MAX(FURTHEST_IN_CELLS * mesh->cell, distance);
    while (distance <= furthest) {
        reach_out(&feelers, distance, &points);
        vfr_find_air(sampler, starts_as_air, 0, &points, is_air);
        drop_those_that_cross(&feelers, is_air);
        if (feelers.count <= outliers || ((float)distance > tolerance && distance <= mesh->cell / 2))
            return (float)distance;
        distance *= 2 * feelers.count > samples ? 1.6 : 1.15;
    }
    double error = error_by_slopes(sampler, starts_as_air, furthest, &feelers, outliers);
    return (float)VFR_MAX(error, mesh->cell / 2);
}

static void include_thin_parts(VfrSampler *sampler, bool starts_as_air, const VfrTileLattice *lattice,
                               float tolerance, float *error) {
    for (size_t i = 0; i < sampler->found.count && *error <= tolerance; i++) {
        double loss = vfr_sound_feature(sampler, sampler->found.items[i], starts_as_air, lattice);
        *error = VFR_MAX(*error, (float)loss);
    }
}

// A formation has fewer rings and sides at each level, until it is left out.
static bool include_formations(VfrSampler *sampler, const VfrTileLattice *lattice, float *error) {
    if (!vfr_find_features(sampler, &lattice->box, 1 << VFR_THIN)) return false;
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrBox *extent = vfr_extent(sampler, sampler->found.items[i]);
        double loss = vfr_is_too_short(extent, lattice->cell)
                          ? vfr_box_middle_side(extent)
                          : VFR_MIN(vfr_box_middle_side(extent), lattice->cell) / 8;
        *error = VFR_MAX(*error, (float)loss);
    }
    return true;
}

// A coarse lattice stops short of bounds that do not lie on it, so only a finer one can have the surface
// there.
static bool include_margins(VfrSampler *sampler, VfrTileKey key, const VfrTileLattice *lattice,
                            float *error) {
    const VfrLayout *layout = &sampler->world->layout;
    VfrBox whole = vfr_tile_box(key, layout->cell), bounds = vfr_meshed_bounds(layout);
    vfr_box_clip(&whole, &bounds);
    for (int face = 0; face < (lattice ? 6 : 1); face++) {
        VfrBox margin = whole;
        int axis = face / 2;
        if (lattice && face % 2) margin.low[axis] = lattice->box.high[axis];
        if (lattice && face % 2 == 0) margin.high[axis] = lattice->box.low[axis];
        if (margin.high[axis] - margin.low[axis] < layout->cell / 2 || vfr_box_is_empty(&margin)) continue;
        if (!vfr_find_features(sampler, &margin, 1 << VFR_SOLID)) return false;
        vfr_cull_by_bounds(sampler, &margin, ldexp(layout->cell, key.level));
        if (sampler->found.count) *error = INFINITY;
    }
    return true;
}

// Unlike the mesher's own culling, this is the same for the reference, which must come to the same error.
static bool find_solids(VfrSampler *sampler, const VfrTileLattice *lattice, bool *starts_as_air,
                        float *error) {
    if (!vfr_find_features(sampler, &lattice->box, 1 << VFR_SOLID)) return false;
    if (sampler->found.count > VFR_MAX_OVERLAP)
        *error = INFINITY;
    else
        *starts_as_air = vfr_cull_by_bounds(sampler, &lattice->box, lattice->cell);
    if (sampler->found.count) *error = VFR_MAX(*error, (float)(lattice->cell * LEAST_ERROR_IN_CELLS));
    return true;
}

// What needs no mesh comes first. What the world's own cell cannot hold is not there to collide with, and
// need not be seen, so all that is only for coarser tiles.
static bool measure_coarseness(VfrSampler *sampler, VfrTileKey key, float tolerance, float *error) {
    VfrTileLattice lattice;
    bool starts_as_air = false;
    if (!vfr_tile_lattice(sampler->world, key, &lattice)) return include_margins(sampler, key, NULL, error);
    if (!include_margins(sampler, key, &lattice, error) || !include_formations(sampler, &lattice, error) ||
        !find_solids(sampler, &lattice, &starts_as_air, error))
        return false;
    include_thin_parts(sampler, starts_as_air, &lattice, tolerance, error);
    return true;
}

bool vfr_mesh_view_lattice(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error) {
    if (!vfr_mesh_lattice(mesher, key, buffer, error)) return false;
    vfr_align_edge_vertices(buffer);
    return true;
}

bool vfr_mesh_and_measure(VfrMesher *mesher, VfrTileKey key, float tolerance, VfrTileBuffer *buffer,
                          float *error, VfrError *failure) {
    VfrSampler *sampler = vfr_mesher_sampler(mesher);
    *error = 0;
    if (key.level > 0 && !measure_coarseness(sampler, key, tolerance, error)) return VFR_FAIL_MEMORY(failure);
    if (*error > tolerance) return true;
    if (!vfr_mesh_view_lattice(mesher, key, buffer, failure)) return false;
    if (!buffer->mesh.triangle_count) return true;
    bool starts_as_air;
    if (!vfr_mesher_find_solids(mesher, key, &starts_as_air)) return VFR_FAIL_MEMORY(failure);
    float off = error_of_triangles(sampler, &buffer->mesh, starts_as_air, *error, tolerance);
    *error = VFR_MAX(*error, off);
    return true;
}
