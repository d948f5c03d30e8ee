// Last pass: gives each vertex its materials and tone, and hashes the geometry. A vertex's surface
// depends on its position and its feature alone, so it is the same from either side of a tile's border.
#include "runtime/mesh/scratch.h"
#include "runtime/mesh/tile_hash.h"

#define EDGE_SHARPNESS 3.0 // a deposit fades in over a third of a cell

enum { PAINTED = 256 }; // as a target, which no deposit or tint has

// A tile's vertices, laid out so that each deposit and tint can pick its own quickly.
typedef struct {
    const VfrTileMesh *mesh;
    VfrSurface *surfaces;
    float *positions[3], *tones;
    uint32_t *targets; // each vertex's material, or VFR_HOST_ROCK until the tints of materials are reached
    uint32_t *chosen;
} Canvas;

static size_t choose_vertices(const VfrMesher *mesher, const Canvas *canvas, const VfrBox *extent,
                              uint32_t target) {
    float low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (float)(extent->low[k] / mesher->lattice.cell - mesher->lattice.corner[k] - 1);
        high[k] = (float)(extent->high[k] / mesher->lattice.cell - mesher->lattice.corner[k] + 1);
    }
    const float *x = canvas->positions[0], *y = canvas->positions[1], *z = canvas->positions[2];
    uint32_t *restrict chosen = canvas->chosen, any = 0;
    size_t count = canvas->mesh->vertex_count, kept = 0;
    for (size_t i = 0; i < count; i++)
        any |= chosen[i] = (canvas->targets[i] == target) & (x[i] >= low[0]) & (x[i] <= high[0]) &
                           (y[i] >= low[1]) & (y[i] <= high[1]) & (z[i] >= low[2]) & (z[i] <= high[2]);
    for (size_t i = 0; any && i < count; i++) {
        uint32_t is_chosen = chosen[i];
        chosen[kept] = (uint32_t)i;
        kept += is_chosen;
    }
    return kept;
}

// The fade lies within the deposit, so that nothing outside its extent matters.
static void cover(VfrSurface *surface, uint8_t material, float depth) {
    if (!(depth > 0)) return;
    int cover = depth < 1 ? (int)(depth * 255) : 255;
    if (material == surface->material)
        surface->share = (uint8_t)(surface->share * (255 - cover) / 255);
    else if (cover > 127)
        *surface = (VfrSurface){material, surface->material, (uint8_t)(255 - cover), surface->tone};
    else if (cover > surface->share)
        surface->other = material, surface->share = (uint8_t)cover;
}

static void paint(VfrMesher *mesher, const Canvas *canvas, uint32_t index, uint32_t target) {
    const VfrWorld *world = mesher->sampler->world;
    const VfrFeature *feature = &world->layout.features.items[index];
    const VfrTileLattice lattice = mesher->lattice;
    const double *inputs[] = {mesher->coordinates[0], mesher->coordinates[1], mesher->coordinates[2]};
    float per_cell = (float)(-EDGE_SHARPNESS / lattice.cell), values[CHUNK];
    size_t count = choose_vertices(mesher, canvas, &world->extents[index], target);
    for (size_t first = 0; first < count; first += CHUNK) {
        const uint32_t *vertices = canvas->chosen + first;
        size_t size = VFR_MIN(count - first, CHUNK);
        for (int k = 0; k < 3; k++)
            for (size_t i = 0; i < size; i++)
                mesher->coordinates[k][i] =
                    (lattice.corner[k] + canvas->positions[k][vertices[i]]) * lattice.cell;
        vfr_evaluate(mesher->sampler, feature, VFR_POINT, &lattice.cell, inputs, (void *[]){values}, size);
        for (size_t i = 0; i < size; i++) {
            if (feature->role == VFR_DEPOSIT)
                cover(&canvas->surfaces[vertices[i]], feature->material, values[i] * per_cell);
            else
                canvas->tones[vertices[i]] += values[i];
        }
    }
}

// First all that applies to the host rock, and then the patterns of the materials that it has become.
static void paint_all(VfrMesher *mesher, const Canvas *canvas, const VfrBox *box) {
    VfrSampler *sampler = mesher->sampler;
    const VfrFeature *features = sampler->world->layout.features.items;
    const VfrTileMesh *mesh = canvas->mesh;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (int k = 0; k < 3; k++) canvas->positions[k][i] = mesh->vertices[i].position[k];
    vfr_sort_found(sampler);
    for (size_t i = 0; i < sampler->found.count; i++) {
        uint32_t index = sampler->found.items[i];
        if (features[index].role == VFR_TINT
                ? features[index].material == VFR_HOST_ROCK
                : sampler->world->is_reference ||
                      vfr_judge_feature(sampler, index, box, mesh->cell) != VFR_OUTSIDE)
            paint(mesher, canvas, index, VFR_HOST_ROCK);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        canvas->targets[i] = canvas->targets[i] == PAINTED ? PAINTED : canvas->surfaces[i].material;
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = &features[sampler->found.items[i]];
        if (feature->role == VFR_TINT && feature->material != VFR_HOST_ROCK)
            paint(mesher, canvas, sampler->found.items[i], feature->material);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float tone = canvas->tones[i] > -1 ? (canvas->tones[i] < 1 ? canvas->tones[i] : 1) : -1;
        if (canvas->targets[i] != PAINTED) canvas->surfaces[i].tone = (uint8_t)(int)(tone * 127.5f + 127.5f);
    }
}

// Loose vertices have no lattice, and thin shapes reach out of theirs.
static VfrBox box_of_vertices(const VfrTileMesh *mesh, const VfrTileLattice *lattice) {
    VfrBox box = lattice->box;
    for (size_t i = vfr_box_is_empty(&box) ? 0 : mesh->lattice_vertex_count; i < mesh->vertex_count; i++) {
        double at[3];
        for (int k = 0; k < 3; k++) at[k] = vfr_vertex_coordinate(mesh, &mesh->vertices[i], k);
        vfr_box_include(&box, &VFR_POINT_BOX(at));
    }
    return box;
}

static bool paint_tile(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrSampler *sampler = mesher->sampler;
    const VfrAllocator *allocator = &sampler->world->allocator;
    size_t count = buffer->mesh.vertex_count;
    VfrBox box = box_of_vertices(&buffer->mesh, &mesher->lattice);
    if (!VFR_RESERVE(allocator, mesher->canvas_floats, 4 * count) ||
        !VFR_RESERVE(allocator, mesher->canvas_numbers, 2 * count) ||
        !vfr_find_features(sampler, &box, 1 << VFR_DEPOSIT | 1 << VFR_TINT))
        return false;
    float *floats = mesher->canvas_floats.items;
    uint32_t *targets = mesher->canvas_numbers.items;
    VfrSurface *surfaces = buffer->surfaces.items;
    uint8_t rock = sampler->world->layout.rock;
    for (size_t i = 0; i < count; i++) {
        if (i < mesher->is_kept.count && mesher->is_kept.items[i]) {
            targets[i] = PAINTED;
            continue;
        }
        uint8_t own = surfaces[i].material, material = own == VFR_HOST_ROCK ? rock : own;
        targets[i] = own;
        surfaces[i] = (VfrSurface){material, material, 0, UINT8_MAX / 2};
    }
    if (!sampler->found.count) return true;
    memset(floats, 0, count * sizeof *floats);
    Canvas canvas = {&buffer->mesh, surfaces, {floats + count, floats + 2 * count, floats + 3 * count},
                     floats,        targets,  targets + count};
    paint_all(mesher, &canvas, &box);
    return true;
}

bool VFR_VARIANT(vfr_finish_tile)(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrTileMesh *mesh = &buffer->mesh;
    if (!mesh->vertex_count) return true;
    vfr_point_mesh_at_buffer(buffer);
    buffer->hash = vfr_hash_tile(mesh);
    return paint_tile(mesher, buffer);
}
