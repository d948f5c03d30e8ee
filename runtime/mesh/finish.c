// Last pass: gives each vertex its materials and tone, and hashes the geometry. A vertex's surface
// depends on its position and its feature alone, so it is the same from either side of a tile's border.
#include "runtime/base/hash.h"
#include "runtime/mesh/scratch.h"

#define EDGE_SHARPNESS 3.0 // a deposit fades in over a third of a cell

// Up to CHUNK vertices that a deposit or a tint applies to.
typedef struct {
    uint32_t vertices[CHUNK];
    float values[CHUNK];
    size_t count;
} Batch;

static void evaluate_batch(VfrMesher *mesher, const VfrFeature *feature, const VfrTileMesh *mesh,
                           Batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        for (int k = 0; k < 3; k++)
            mesher->coordinates[k][i] = vfr_vertex_coordinate(mesh, &mesh->vertices[batch->vertices[i]], k);
    const double *inputs[] = {mesher->coordinates[0], mesher->coordinates[1], mesher->coordinates[2]};
    vfr_evaluate(mesher->sampler, feature, VFR_POINT, &mesher->lattice.cell, inputs,
                 (void *[]){batch->values}, batch->count);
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

static bool holds_vertex(const VfrBox *box, const VfrVertex *vertex) {
    bool holds = true;
    for (int k = 0; k < 3; k++)
        holds &= (vertex->position[k] >= box->low[k]) & (vertex->position[k] <= box->high[k]);
    return holds;
}

// While it is painted, a vertex's tone says whether it is of the host rock.
static void paint(VfrMesher *mesher, uint32_t index, VfrTileBuffer *buffer) {
    const VfrWorld *world = mesher->sampler->world;
    const VfrFeature *feature = &world->layout.features.items[index];
    const VfrTileMesh *mesh = &buffer->mesh;
    VfrSurface *surfaces = buffer->surfaces.items;
    bool on_host = feature->role == VFR_DEPOSIT || feature->material == VFR_HOST_ROCK;
    float per_cell = (float)(-EDGE_SHARPNESS / mesh->cell);
    VfrBox reach = vfr_box_grown(&world->extents[index], mesh->cell);
    for (int k = 0; k < 3; k++) {
        reach.low[k] = reach.low[k] / mesh->cell - mesher->lattice.corner[k];
        reach.high[k] = reach.high[k] / mesh->cell - mesher->lattice.corner[k];
    }
    Batch batch;
    for (uint32_t next = 0; next < mesh->vertex_count;) {
        for (batch.count = 0; next < mesh->vertex_count && batch.count < CHUNK; next++) {
            batch.vertices[batch.count] = next;
            batch.count += (on_host ? surfaces[next].tone : surfaces[next].material == feature->material) &
                           holds_vertex(&reach, &mesh->vertices[next]);
        }
        evaluate_batch(mesher, feature, mesh, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            if (feature->role == VFR_DEPOSIT)
                cover(&surfaces[batch.vertices[i]], feature->material, batch.values[i] * per_cell);
            else
                mesher->tones.items[batch.vertices[i]] += batch.values[i];
        }
    }
}

static VfrBox box_of_vertices(const VfrTileMesh *mesh, const VfrTileLattice *lattice) {
    VfrBox box = lattice->box;
    for (size_t i = 0; mesh->lattice_triangle_count < mesh->triangle_count && i < mesh->vertex_count; i++) {
        double at[3];
        for (int k = 0; k < 3; k++) at[k] = vfr_vertex_coordinate(mesh, &mesh->vertices[i], k);
        vfr_box_include(&box, &VFR_POINT_BOX(at));
    }
    return box;
}

static bool paint_tile(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrSampler *sampler = mesher->sampler;
    const VfrLayout *layout = &sampler->world->layout;
    size_t count = buffer->mesh.vertex_count;
    VfrSurface *surfaces = buffer->surfaces.items, host = {layout->rock, layout->rock, 0, 1};
    VfrBox box = box_of_vertices(&buffer->mesh, &mesher->lattice);
    if (!VFR_RESERVE(&sampler->world->allocator, mesher->tones, count) ||
        !vfr_find_features(sampler, &box, 1 << VFR_DEPOSIT | 1 << VFR_TINT))
        return false;
    float *tones = memset(mesher->tones.items, 0, count * sizeof *tones);
    for (size_t i = 0; i < count; i++)
        if (surfaces[i].material == VFR_HOST_ROCK) surfaces[i] = host;
    vfr_sort_found(sampler);
    for (unsigned role = VFR_DEPOSIT; role <= VFR_TINT; role++) {
        for (size_t i = 0; i < sampler->found.count; i++) {
            uint32_t index = sampler->found.items[i];
            if (layout->features.items[index].role == role &&
                (role == VFR_TINT ||
                 vfr_judge_feature(sampler, index, &box, mesher->lattice.cell) != VFR_OUTSIDE))
                paint(mesher, index, buffer);
        }
    }
    for (size_t i = 0; i < count; i++) {
        float tone = tones[i] > -1 ? (tones[i] < 1 ? tones[i] : 1) : -1;
        surfaces[i].tone = (uint8_t)(int)(tone * 127.5f + 127.5f);
    }
    return true;
}

static uint64_t hash_geometry(const VfrTileMesh *mesh) {
    uint64_t hash = vfr_hash_mix((uint64_t)mesh->key.level, (VfrScalar){.as_WIDE = mesh->cell}.as_WORD);
    for (int k = 0; k < 3; k++) hash = vfr_hash_mix(hash, (uint32_t)mesh->key.position[k]);
    hash = vfr_hash_mix(hash, XXH3_64bits(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices));
    return vfr_hash_mix(hash, XXH3_64bits(mesh->indices, 3 * mesh->triangle_count * sizeof *mesh->indices));
}

bool VFR_VARIANT(vfr_finish_tile)(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrTileMesh *mesh = &buffer->mesh;
    if (!mesh->vertex_count) return true;
    mesh->vertices = buffer->vertices.items;
    mesh->surfaces = buffer->surfaces.items;
    mesh->indices = buffer->indices.items;
    buffer->hash = hash_geometry(mesh);
    return paint_tile(mesher, buffer);
}
