#include "compiler/export/gltf_batch.h"

#include <math.h>
#include <string.h>

#define UNUSED UINT32_MAX

static const VfrAllocator c_library = {0};

// How much of the corners' albedo the material's colour cannot reach.
static float shortfall(const GltfSorter *sorter, const uint32_t corners[3], int material) {
    float worst = 0;
    for (int i = 0; i < 9; i++) {
        float excess =
            sorter->vertices.items[corners[i / 3]].albedo[i % 3] - sorter->brightest[material].albedo[i % 3];
        worst = VFR_MAX(worst, excess);
    }
    return worst;
}

// The corners' own materials come before those that are only mixed in.
static uint8_t choose_material(const GltfSorter *sorter, const uint32_t corners[3]) {
    VfrSurface surfaces[3];
    bool is_mixed = false;
    for (int k = 0; k < 3; k++) {
        surfaces[k] = surface_of(sorter->tile, corners[k]);
        is_mixed |= surfaces[k].share || surfaces[k].material != surfaces[0].material;
    }
    uint8_t best = surfaces[0].material;
    float least = INFINITY;
    for (int i = 0; is_mixed && i < 6; i++) {
        VfrSurface surface = surfaces[i % 3];
        uint8_t material = i >= 3 && surface.share ? surface.other : surface.material;
        float lack = shortfall(sorter, corners, material);
        if (lack < least) least = lack, best = material;
    }
    return best;
}

bool gltf_sort_tile(GltfSorter *sorter, const VfrTileMesh *tile, const VfrMaterial *materials) {
    if (!VFR_RESERVE(&c_library, sorter->vertices, tile->vertex_count) ||
        !VFR_RESERVE(&c_library, sorter->materials, tile->triangle_count))
        return false;
    sorter->tile = tile;
    memset(sorter->is_used, 0, sizeof sorter->is_used);
    for (size_t i = 0; i < tile->vertex_count; i++) {
        Appearance look = appearance_of(materials, surface_of(tile, i), tile->vertices[i].normal);
        memcpy(sorter->vertices.items[i].albedo, look.albedo, sizeof look.albedo);
        sorter->vertices.items[i].opacity =
            tile->pool ? (uint8_t)(255 * water_opacity(surface_of(tile, i))) : 255;
    }
    for (size_t i = 0; i < tile->triangle_count; i++) {
        sorter->materials.items[i] = choose_material(sorter, tile->indices + 3 * i);
        sorter->is_used[sorter->materials.items[i]] = true;
    }
    return true;
}

size_t gltf_count_vertices(GltfSorter *sorter, int material) {
    const VfrTileMesh *tile = sorter->tile;
    GltfVertex *vertices = sorter->vertices.items;
    for (size_t i = 0; i < tile->vertex_count; i++) vertices[i].number = UNUSED;
    for (size_t i = 0; i < tile->triangle_count; i++)
        for (int k = 0; k < 3 && sorter->materials.items[i] == material; k++)
            vertices[tile->indices[3 * i + k]].number = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < tile->vertex_count; i++)
        if (vertices[i].number != UNUSED) vertices[i].number = count++;
    return count;
}

bool gltf_batch_add(GltfBatch *batch, const GltfSorter *sorter, int material) {
    const VfrTileMesh *tile = sorter->tile;
    const GltfVertex *vertices = sorter->vertices.items;
    size_t first = batch->positions.count, most = first + tile->vertex_count;
    if (!VFR_RESERVE(&c_library, batch->positions, most) || !VFR_RESERVE(&c_library, batch->normals, most) ||
        !VFR_RESERVE(&c_library, batch->colours, most) ||
        !VFR_RESERVE(&c_library, batch->indices, batch->indices.count + 3 * tile->triangle_count))
        return false;
    float scales[3];
    for (int k = 0; k < 3; k++) scales[k] = 255 / VFR_MAX(sorter->brightest[material].albedo[k], 1e-6f);
    for (const GltfVertex *vertex = vertices; vertex < vertices + tile->vertex_count; vertex++) {
        if (vertex->number == UNUSED) continue;
        memcpy(batch->positions.items[batch->positions.count++], vertex->position, sizeof(GltfVector));
        memcpy(batch->normals.items[batch->normals.count++], vertex->normal, sizeof(GltfVector));
        uint8_t *colour = batch->colours.items[batch->colours.count++];
        for (int k = 0; k < 3; k++) colour[k] = (uint8_t)VFR_MIN(vertex->albedo[k] * scales[k] + 0.5f, 255);
        colour[3] = vertex->opacity;
    }
    for (size_t i = 0; i < tile->triangle_count; i++)
        for (int k = 0; k < 3 && sorter->materials.items[i] == material; k++)
            batch->indices.items[batch->indices.count++] =
                (uint32_t)first + vertices[tile->indices[3 * i + k]].number;
    return true;
}

void gltf_sorter_free(GltfSorter *sorter) {
    vfr_free(&c_library, sorter->vertices.items);
    vfr_free(&c_library, sorter->materials.items);
}

void gltf_batch_free(GltfBatch *batch) {
    vfr_free(&c_library, batch->positions.items);
    vfr_free(&c_library, batch->normals.items);
    vfr_free(&c_library, batch->colours.items);
    vfr_free(&c_library, batch->indices.items);
    *batch = (GltfBatch){0};
}
