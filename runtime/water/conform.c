#include "runtime/water/conform.h"

#include "runtime/mesh/tile_hash.h"

#include <string.h>

enum { MOST_SHARE = 127 };

bool vfr_tile_touches_water(const VfrWater *water, VfrTileKey key, double cell) {
    VfrBox box = vfr_tile_box(key, cell), reach = vfr_box_grown(&box, ldexp(cell, VFR_MAX(key.level, 0)));
    return vfr_boxes_touch(&reach, &water->zone);
}

bool vfr_tile_touches_waters(const VfrWaters *waters, VfrTileKey key, double cell) {
    for (size_t i = 0; waters && i < waters->count; i++)
        if (vfr_tile_touches_water(&waters->pools[i], key, cell)) return true;
    return false;
}

// A vertex may move into a zone from a span outside it, and a pool must be known wherever one can.
static bool find_pools(VfrBank *bank, const VfrTileMesh *mesh, VfrBox *near) {
    const VfrWorld *world = bank->sampler->world;
    const VfrWaters *waters = vfr_waters_of(bank->sampler);
    VfrBox tile = vfr_tile_box(mesh->key, world->layout.cell);
    tile = vfr_box_grown(&tile, mesh->cell + 2 * bank->span);
    *near = VFR_EMPTY_BOX;
    bank->pools.count = 0;
    for (const VfrWater *water = waters->pools; water < waters->pools + waters->count; water++) {
        if (!vfr_boxes_touch(&tile, &water->zone)) continue;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!VFR_PUSH(&world->allocator, bank->pools, water)) return false;
        vfr_box_include(near, &water->zone);
    }
    vfr_box_clip(near, &tile);
    *near = vfr_box_grown(near, 6 * bank->span + VFR_ROCK_REACH);
    return true;
}

// Thin shapes are closed shells, which water simply passes through, so the strip has only the lattice's part.
static bool load(VfrConformer *conformer, const VfrTileMesh *mesh) {
    VfrBank *bank = &conformer->bank;
    VfrStrip *strip = &bank->strip;
    const VfrAllocator *allocator = &bank->sampler->world->allocator;
    if (!VFR_RESERVE(allocator, strip->vertices, mesh->vertex_count) ||
        !VFR_RESERVE(allocator, conformer->numbers, mesh->vertex_count) ||
        !VFR_RESERVE(allocator, strip->open, mesh->lattice_triangle_count))
        return false;
    uint32_t *numbers = conformer->numbers.items;
    double scale = mesh->cell / bank->spacing;
    strip->vertices.count = strip->settled.count = 0;
    strip->open.count = mesh->lattice_triangle_count;
    for (size_t i = 0; i < mesh->vertex_count; i++) numbers[i] = UINT32_MAX;
    for (size_t i = 0; i < 3 * strip->open.count; i++) {
        uint32_t index = mesh->indices[i];
        if (numbers[index] == UINT32_MAX) {
            const VfrVertex *plain = &mesh->vertices[index];
            VfrStripVertex *vertex =
                &strip->vertices.items[numbers[index] = (uint32_t)strip->vertices.count++];
            *vertex = (VfrStripVertex){.surface = mesh->surfaces[index]};
            for (int k = 0; k < 3; k++)
                vertex->at[k] = ((double)mesh->key.position[k] * VFR_TILE_CELLS + plain->position[k]) * scale;
            memcpy(vertex->normal, plain->normal, sizeof vertex->normal);
        }
        strip->open.items[i / 3].corners[i % 3] = numbers[index];
    }
    return true;
}

static VfrVertex in_tile(const VfrBank *bank, const VfrStripVertex *vertex, const VfrTileMesh *mesh) {
    VfrVertex result;
    double scale = bank->spacing / mesh->cell;
    for (int k = 0; k < 3; k++)
        result.position[k] = (float)(vertex->at[k] * scale - (double)mesh->key.position[k] * VFR_TILE_CELLS);
    memcpy(result.normal, vertex->normal, sizeof result.normal);
    return result;
}

static bool reserve_vertices(VfrTileBuffer *buffer, size_t count, const VfrAllocator *allocator) {
    return VFR_RESERVE(allocator, buffer->vertices, count) && VFR_RESERVE(allocator, buffer->surfaces, count);
}

static bool repaint(VfrConformer *conformer, VfrMesher *mesher, const VfrTileMesh *mesh) {
    const VfrBank *bank = &conformer->bank;
    VfrStripVertex *first = bank->strip.vertices.items, *end = first + bank->strip.vertices.count;
    VfrTileBuffer *canvas = &conformer->canvas;
    if (!reserve_vertices(canvas, bank->strip.vertices.count, &bank->sampler->world->allocator)) return false;
    canvas->mesh = (VfrTileMesh){.key = mesh->key, .cell = mesh->cell};
    for (const VfrStripVertex *vertex = first; vertex < end; vertex++) {
        if (!vertex->needs_paint) continue;
        canvas->vertices.items[canvas->mesh.vertex_count] = in_tile(bank, vertex, mesh);
        canvas->surfaces.items[canvas->mesh.vertex_count++].material = vertex->own_material;
    }
    if (!vfr_mesh_paint(mesher, canvas)) return false;
    const VfrSurface *next = canvas->surfaces.items;
    for (VfrStripVertex *vertex = first; vertex < end; vertex++)
        if (vertex->needs_paint) vertex->surface = *next++;
    return true;
}

// Wet rock is a mixture with the water's material.
static VfrSurface wetted(const VfrBank *bank, const VfrStripVertex *vertex) {
    VfrSurface surface = vertex->surface;
    double at[3];
    vfr_bank_position(bank, vertex, at);
    for (size_t i = 0; i < bank->pools.count; i++) {
        const VfrWater *water = bank->pools.items[i];
        if (at[2] >= water->flood.level + VFR_WET_BAND) continue;
        double dryness = VFR_MAX((at[2] - water->flood.level) / VFR_WET_BAND, 0);
        double share = MOST_SHARE * (1 - dryness * dryness);
        if (share >= surface.share + 1 &&
            vfr_flood_is_near(&water->flood, at, 2 * bank->span / bank->spacing))
            surface.other = water->plan->material, surface.share = (uint8_t)share;
    }
    return surface;
}

// Two cuts across a needle can land on one point, which leaves nothing of the triangles between them.
static bool has_area(const VfrStrip *strip, const uint32_t corners[3]) {
    const VfrStripVertex *vertices = strip->vertices.items;
    for (int k = 0; k < 3; k++)
        if (vfr_strip_squared_distance(&vertices[corners[k]], &vertices[corners[(k + 1) % 3]]) == 0)
            return false;
    return true;
}

static bool store(VfrConformer *conformer, const VfrTileMesh *mesh) {
    const VfrBank *bank = &conformer->bank;
    const VfrStrip *strip = &bank->strip;
    const VfrAllocator *allocator = &bank->sampler->world->allocator;
    VfrTileBuffer *result = &conformer->result;
    size_t thin_triangles = mesh->triangle_count - mesh->lattice_triangle_count, corners = 0;
    size_t most = strip->vertices.count + mesh->vertex_count;
    if (!reserve_vertices(result, most, allocator) || !VFR_RESERVE(allocator, conformer->numbers, most) ||
        !VFR_RESERVE(allocator, result->indices, 3 * (strip->open.count + thin_triangles)))
        return false;
    uint32_t *numbers = conformer->numbers.items, count = 0;
    for (size_t i = 0; i < most; i++) numbers[i] = UINT32_MAX;
    for (const VfrStripTriangle *triangle = strip->open.items;
         triangle < strip->open.items + strip->open.count; triangle++) {
        if (!has_area(strip, triangle->corners)) continue;
        for (int k = 0; k < 3; k++) {
            uint32_t index = triangle->corners[k];
            if (numbers[index] == UINT32_MAX) {
                result->vertices.items[count] = in_tile(bank, &strip->vertices.items[index], mesh);
                result->surfaces.items[count] = wetted(bank, &strip->vertices.items[index]);
                numbers[index] = count++;
            }
            result->indices.items[corners++] = numbers[index];
        }
    }
    result->mesh = (VfrTileMesh){mesh->key, mesh->cell, .lattice_vertex_count = count,
                                 .lattice_triangle_count = corners / 3};
    numbers += strip->vertices.count;
    for (size_t i = 3 * mesh->lattice_triangle_count; i < 3 * mesh->triangle_count; i++) {
        uint32_t index = mesh->indices[i];
        if (numbers[index] == UINT32_MAX) {
            result->vertices.items[count] = mesh->vertices[index];
            result->surfaces.items[count] = mesh->surfaces[index];
            numbers[index] = count++;
        }
        result->indices.items[corners++] = numbers[index];
    }
    result->mesh.vertex_count = count, result->mesh.triangle_count = corners / 3;
    vfr_point_mesh_at_buffer(result);
    result->hash = corners ? vfr_hash_tile(&result->mesh) : 0;
    return true;
}

bool vfr_conform(VfrConformer *conformer, VfrMesher *mesher, const VfrTileMesh *mesh) {
    VfrBank *bank = &conformer->bank;
    VfrSampler *sampler = bank->sampler = vfr_mesher_sampler(mesher);
    int power;
    VfrBox near;
    bank->spacing = vfr_water_spacing(sampler->world->layout.cell, &power);
    bank->span = vfr_shore_span(sampler->world);
    if (!find_pools(bank, mesh, &near) || !load(conformer, mesh) ||
        !vfr_find_features(sampler, &near, 1 << VFR_SOLID))
        return false;
    vfr_sort_found(sampler);
    return vfr_bank_settle(bank) && vfr_bank_refine(bank) && vfr_bank_cut(bank) &&
           repaint(conformer, mesher, mesh) && store(conformer, mesh);
}

void vfr_conformer_free(VfrConformer *conformer, const VfrAllocator *allocator) {
    vfr_strip_free(&conformer->bank.strip, allocator);
    vfr_free(allocator, (void *)conformer->bank.pools.items);
    vfr_free(allocator, conformer->bank.lines.items);
    vfr_free(allocator, conformer->bank.subjects.items);
    vfr_free(allocator, conformer->numbers.items);
    vfr_tile_buffer_free(&conformer->canvas, allocator);
    vfr_tile_buffer_free(&conformer->result, allocator);
}

size_t vfr_conformer_size(const VfrConformer *conformer) {
    const VfrStrip *strip = &conformer->bank.strip;
    return VFR_ARRAY_BYTES(strip->vertices) + VFR_ARRAY_BYTES(strip->open) + VFR_ARRAY_BYTES(strip->settled) +
           VFR_ARRAY_BYTES(strip->next) + VFR_ARRAY_BYTES(strip->edges) + VFR_ARRAY_BYTES(strip->slots) +
           VFR_ARRAY_BYTES(strip->sides) + VFR_ARRAY_BYTES(conformer->bank.lines) +
           VFR_ARRAY_BYTES(conformer->bank.subjects) + VFR_ARRAY_BYTES(conformer->numbers) +
           vfr_tile_buffer_size(&conformer->canvas) + vfr_tile_buffer_size(&conformer->result);
}
