// The error is the greatest of four: how far the triangles lie from the field at width 0, the size of
// whatever is too thin for the lattice, what thin formations lose, and whether any surface falls short of the
// world's bounds.
#include "runtime/detail/error.h"

#include "runtime/detail/batch.h"
#include "runtime/detail/soundings.h"

// All but a few of the triangles sampled are within the error. Those few lie on creases, which no lattice
// follows.
enum {
    SAMPLED_TRIANGLES = 128,
    SAMPLES_FOR_EACH_OUTLIER = 48,
    MOST_OUTLIERS = SAMPLED_TRIANGLES / SAMPLES_FOR_EACH_OUTLIER
};

static float error_of_triangles(VfrSampler *sampler, const VfrTileBuffer *buffer, bool starts_as_air) {
    const VfrTileMesh *mesh = &buffer->mesh;
    VfrPoints middles;
    middles.count = VFR_MIN(mesh->triangle_count, SAMPLED_TRIANGLES);
    for (size_t i = 0; i < middles.count; i++) {
        // An even stride would fall into step with the lattice's rows.
        size_t first = mesh->triangle_count * i / middles.count,
               end = mesh->triangle_count * (i + 1) / middles.count;
        const uint32_t *corners =
            mesh->indices + 3 * (first + ((uint32_t)i * 2654435761u >> 16) % (end - first));
        for (int k = 0; k < 3; k++) {
            double sum = 0;
            for (int c = 0; c < 3; c++) sum += vfr_vertex_coordinate(mesh, &mesh->vertices[corners[c]], k);
            middles.at[k][i] = sum / 3;
        }
    }
    float clearances[VFR_BATCH_POINTS], worst[MOST_OUTLIERS + 1] = {0};
    vfr_find_clearances(sampler, starts_as_air, mesh->cell, &middles, clearances);
    for (size_t i = 0; i < middles.count; i++) {
        float error = fabsf(clearances[i]);
        for (int rank = 0; rank <= MOST_OUTLIERS; rank++) {
            float lesser = VFR_MIN(error, worst[rank]);
            worst[rank] = VFR_MAX(error, worst[rank]);
            error = lesser;
        }
    }
    return worst[middles.count / SAMPLES_FOR_EACH_OUTLIER];
}

// The breadth of a sheet, and the thickness of a rod.
static double middle_side(const VfrBox *box) {
    double a = box->high[0] - box->low[0], b = box->high[1] - box->low[1], c = box->high[2] - box->low[2];
    return VFR_MAX(VFR_MIN(a, b), VFR_MIN(VFR_MAX(a, b), c));
}

// What goes missing is noticed sooner than what is out of place, so it counts double.
static void include_thin_parts(VfrSampler *sampler, bool starts_as_air, const VfrTileLattice *lattice,
                               float *error) {
    for (size_t i = 0; i < sampler->found.count; i++) {
        float size = (float)(2 * middle_side(vfr_extent(sampler, sampler->found.items[i])));
        if (size > *error && vfr_is_too_thin(sampler, sampler->found.items[i], starts_as_air, lattice))
            *error = size;
    }
}

// A formation has fewer rings and sides at each level, until it is left out.
static bool include_formations(VfrSampler *sampler, const VfrTileLattice *lattice, float *error) {
    if (!vfr_find_features(sampler, &lattice->box, 1 << VFR_THIN)) return false;
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrBox *extent = vfr_extent(sampler, sampler->found.items[i]);
        double loss = vfr_is_too_short(extent, lattice->cell)
                          ? middle_side(extent)
                          : VFR_MIN(middle_side(extent), lattice->cell) / 8;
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

bool vfr_measure_error(VfrSampler *sampler, const VfrTileBuffer *buffer, bool starts_as_air, float *error) {
    VfrTileKey key = buffer->mesh.key;
    VfrTileLattice lattice;
    bool has_cells = vfr_tile_lattice(sampler->world, key, &lattice);
    // The reference has culled nothing, and must come to the same error.
    if (has_cells && sampler->world->is_reference)
        starts_as_air = vfr_cull_by_bounds(sampler, &lattice.box, lattice.cell);
    *error = buffer->mesh.triangle_count ? error_of_triangles(sampler, buffer, starts_as_air) : 0;
    // What the world's own cell cannot hold is not there to collide with, and need not be seen.
    if (key.level <= 0) return true;
    if (!has_cells) return include_margins(sampler, key, NULL, error);
    include_thin_parts(sampler, starts_as_air, &lattice, error);
    return include_formations(sampler, &lattice, error) && include_margins(sampler, key, &lattice, error);
}
