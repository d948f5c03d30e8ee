#include "runtime/water/conform.h"

#include "runtime/mesh/tile_hash.h"
#include "runtime/water/islets.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARE = 127 };

VfrBox vfr_tile_reach(VfrTileKey key, double cell) {
    VfrBox box = vfr_tile_box(key, cell);
    return vfr_box_grown(&box, ldexp(cell, VFR_MAX(key.level, 0)));
}

bool vfr_tile_touches_waters(const VfrWaters *waters, VfrTileKey key, double cell) {
    VfrBox reach = vfr_tile_reach(key, cell);
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(water, &search, waters, &reach)
        if (vfr_boxes_touch(&reach, &water->zone)) return true;
    return false;
}

static int compare_places(const void *left, const void *right) {
    const VfrWater *a = *(const VfrWater *const *)left, *b = *(const VfrWater *const *)right;
    return (a > b) - (a < b);
}

// A vertex may move into a zone from a span outside it, and a pool must be known wherever one can.
static bool find_pools(VfrBank *bank, const VfrTileMesh *mesh, VfrBox *near) {
    const VfrWorld *world = bank->sampler->world;
    VfrBox tile = vfr_tile_box(mesh->key, world->layout.cell);
    tile = vfr_box_grown(&tile, mesh->cell + 2 * bank->span);
    *near = VFR_EMPTY_BOX;
    bank->pools.count = 0;
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(water, &search, vfr_waters_of(bank->sampler), &tile) {
        if (!vfr_boxes_touch(&tile, &water->zone)) continue;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!VFR_PUSH(&world->allocator, bank->pools, water)) return false;
        vfr_box_include(near, &water->zone);
    }
    if (bank->pools.count > 1)
        qsort((void *)bank->pools.items, bank->pools.count, sizeof(VfrWater *), compare_places);
    vfr_box_clip(near, &tile);
    *near = vfr_box_grown(near, 6 * bank->span + VFR_ROCK_REACH);
    return true;
}

static bool reserve_vertices(VfrTileBuffer *buffer, size_t count, const VfrAllocator *allocator) {
    return VFR_RESERVE(allocator, buffer->vertices, count) && VFR_RESERVE(allocator, buffer->surfaces, count);
}

static uint32_t enter_vertex(VfrConformer *conformer, const VfrTileMesh *mesh, uint32_t index) {
    VfrStrip *strip = &conformer->bank.strip;
    uint32_t *number = &conformer->numbers.items[index];
    if (*number != UINT32_MAX) return *number;
    const VfrVertex *plain = &mesh->vertices[index];
    VfrStripVertex *vertex = &strip->vertices.items[ *number = (uint32_t)strip->vertices.count++];
    double scale = mesh->cell / conformer->bank.spacing;
    *vertex = (VfrStripVertex){.number = index, .surface = mesh->surfaces[index]};
    for (int k = 0; k < 3; k++)
        vertex->at[k] = ((double)mesh->key.position[k] * VFR_TILE_CELLS + plain->position[k]) * scale;
    memcpy(vertex->normal, plain->normal, sizeof vertex->normal);
    return *number;
}

// The strip takes the lattice's triangles near the levels, and the rest of those go straight to the result.
// Thin shapes are closed shells, which water simply passes through.
static bool load(VfrConformer *conformer, const VfrTileMesh *mesh) {
    VfrStrip *strip = &conformer->bank.strip;
    VfrTileBuffer *result = &conformer->result;
    const VfrAllocator *allocator = &conformer->bank.sampler->world->allocator;
    if (!VFR_RESERVE(allocator, strip->vertices, mesh->vertex_count + 1) ||
        !VFR_RESERVE(allocator, conformer->numbers, mesh->vertex_count) ||
        !VFR_RESERVE(allocator, strip->open, mesh->lattice_triangle_count) ||
        !VFR_RESERVE(allocator, result->indices, 3 * mesh->triangle_count))
        return false;
    double low, high, corner = (double)mesh->key.position[2] * VFR_TILE_CELLS;
    vfr_bank_heights(&conformer->bank, &low, &high);
    low = low / mesh->cell - corner, high = high / mesh->cell - corner;
    for (size_t i = 0; i < mesh->vertex_count; i++) conformer->numbers.items[i] = UINT32_MAX;
    strip->vertices.count = strip->settled.count = strip->open.count = result->indices.count = 0;
    for (size_t i = 0; i < mesh->lattice_triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        float a = mesh->vertices[corners[0]].position[2], b = mesh->vertices[corners[1]].position[2],
              c = mesh->vertices[corners[2]].position[2];
        if (VFR_MAX(VFR_MAX(a, b), c) < low || VFR_MIN(VFR_MIN(a, b), c) > high) {
            memcpy(result->indices.items + result->indices.count, corners, 3 * sizeof *corners);
            result->indices.count += 3;
            continue;
        }
        VfrStripTriangle *triangle = &strip->open.items[strip->open.count++];
        for (int k = 0; k < 3; k++) triangle->corners[k] = enter_vertex(conformer, mesh, corners[k]);
    }
    return true;
}

static void place_in_tile(const VfrBank *bank, const VfrStripVertex *vertex, const VfrTileMesh *mesh,
                          VfrVertex *result) {
    double scale = bank->spacing / mesh->cell;
    for (int k = 0; k < 3; k++)
        result->position[k] = (float)(vertex->at[k] * scale - (double)mesh->key.position[k] * VFR_TILE_CELLS);
    memcpy(result->normal, vertex->normal, sizeof result->normal);
}

// The middle half of a band has the crust, and its edges have none.
static void encrust(const VfrBank *bank, const VfrWater *water, VfrStripVertex *vertex) {
    const VfrPoolPlan *plan = water->plan;
    double at[3];
    vfr_bank_position(bank, vertex, at);
    for (size_t i = 0; plan->crust >= 0 && i < plan->contour_count; i += 3) {
        const double *band = plan->contours + i;
        if (fabs(at[2] - band[1]) < (band[2] - band[0]) / 4 &&
            vfr_flood_is_near(&water->highest, at, 2 * bank->span / bank->spacing))
            vertex->surface =
                (VfrSurface){(uint8_t)plan->crust, (uint8_t)plan->crust, 0, vertex->surface.tone};
    }
}

static bool repaint(VfrConformer *conformer, VfrMesher *mesher, const VfrTileMesh *mesh) {
    const VfrBank *bank = &conformer->bank;
    VfrStripVertex *first = bank->strip.vertices.items, *end = first + bank->strip.vertices.count;
    VfrTileBuffer *canvas = &conformer->canvas;
    if (!reserve_vertices(canvas, bank->strip.vertices.count, &bank->sampler->world->allocator)) return false;
    canvas->mesh = (VfrTileMesh){.key = mesh->key, .cell = mesh->cell};
    for (const VfrStripVertex *vertex = first; vertex < end; vertex++) {
        if (!vertex->needs_paint) continue;
        place_in_tile(bank, vertex, mesh, &canvas->vertices.items[canvas->mesh.vertex_count]);
        canvas->surfaces.items[canvas->mesh.vertex_count++].material = vertex->own_material;
    }
    if (!vfr_mesh_paint(mesher, canvas)) return false;
    const VfrSurface *next = canvas->surfaces.items;
    for (VfrStripVertex *vertex = first; vertex < end; vertex++) {
        if (!vertex->needs_paint) continue;
        vertex->surface = *next++;
        for (size_t i = 0; !vertex->is_edited && i < bank->pools.count; i++)
            encrust(bank, bank->pools.items[i], vertex);
    }
    return true;
}

// Wet rock is a mixture with the water's material.
static void wet(const VfrBank *bank, const VfrWater *water, VfrTileBuffer *buffer) {
    double reach = 2 * bank->span / bank->spacing;
    for (size_t i = 0; i < buffer->mesh.vertex_count; i++) {
        VfrSurface *surface = &buffer->surfaces.items[i];
        double at[3];
        for (int k = 0; k < 3; k++)
            at[k] = vfr_vertex_coordinate(&buffer->mesh, &buffer->vertices.items[i], k);
        if (at[2] >= water->flood.level + VFR_WET_BAND) continue;
        double dryness = VFR_MAX((at[2] - water->flood.level) * (1 / VFR_WET_BAND), 0);
        double share = MOST_SHARE * (1 - dryness * dryness);
        if (share >= surface->share + 1 && vfr_flood_is_near(&water->flood, at, reach))
            surface->other = water->plan->material, surface->share = (uint8_t)share;
    }
}

// Two cuts across a needle can land on one point, which leaves nothing of the triangles between them.
static bool has_area(const VfrStrip *strip, const uint32_t corners[3]) {
    const VfrStripVertex *vertices = strip->vertices.items;
    for (int k = 0; k < 3; k++) {
        const double *a = vertices[corners[k]].at, *b = vertices[corners[(k + 1) % 3]].at;
        if (a[0] == b[0] && a[1] == b[1] && a[2] == b[2]) return false;
    }
    return true;
}

static void store_triangles(VfrStrip *strip, const VfrStripTriangles *triangles, VfrTileBuffer *result) {
    for (size_t i = 0; i < triangles->count; i++) {
        const VfrStripTriangle *triangle = &triangles->items[i];
        if (!has_area(strip, triangle->corners)) continue;
        for (int k = 0; k < 3; k++) {
            uint32_t *number = &strip->vertices.items[triangle->corners[k]].number;
            if (*number == VFR_NEW_VERTEX) *number = (uint32_t)result->mesh.vertex_count++;
            result->indices.items[result->indices.count++] = *number;
        }
    }
}

// The tile's own vertices keep their numbers.
static bool store(VfrConformer *conformer, const VfrTileMesh *mesh) {
    VfrBank *bank = &conformer->bank;
    VfrStrip *strip = &bank->strip;
    const VfrAllocator *allocator = &bank->sampler->world->allocator;
    VfrTileBuffer *result = &conformer->result;
    if (!mesh->vertex_count && !strip->vertices.count)
        return result->mesh = (VfrTileMesh){.key = mesh->key, .cell = mesh->cell}, result->hash = 0, true;
    size_t thin = mesh->triangle_count - mesh->lattice_triangle_count;
    if (!reserve_vertices(result, strip->vertices.count + mesh->vertex_count, allocator) ||
        !VFR_RESERVE(allocator, result->indices,
                     result->indices.count + 3 * (strip->settled.count + strip->open.count + thin)))
        return false;
    result->mesh = (VfrTileMesh){mesh->key, mesh->cell, .vertex_count = mesh->vertex_count};
    store_triangles(strip, &strip->settled, result), store_triangles(strip, &strip->open, result);
    result->mesh.lattice_triangle_count = result->indices.count / 3;
    result->mesh.triangle_count = result->mesh.lattice_triangle_count + thin;
    if (mesh->vertex_count) {
        memcpy(result->indices.items + result->indices.count,
               mesh->indices + 3 * mesh->lattice_triangle_count, 3 * thin * sizeof(uint32_t));
        memcpy(result->vertices.items, mesh->vertices, mesh->vertex_count * sizeof(VfrVertex));
        memcpy(result->surfaces.items, mesh->surfaces, mesh->vertex_count * sizeof(VfrSurface));
    }
    for (size_t i = 0; i < strip->vertices.count; i++) {
        const VfrStripVertex *vertex = &strip->vertices.items[i];
        if (vertex->number == VFR_NEW_VERTEX) continue;
        place_in_tile(bank, vertex, mesh, &result->vertices.items[vertex->number]);
        result->surfaces.items[vertex->number] = vertex->surface;
    }
    for (size_t i = 0; i < bank->pools.count; i++) wet(bank, bank->pools.items[i], result);
    vfr_point_mesh_at_buffer(result);
    result->hash = result->mesh.triangle_count ? vfr_hash_tile(&result->mesh) : 0;
    return true;
}

static bool add_islets(VfrConformer *conformer, const VfrTileMesh *mesh) {
    VfrBank *bank = &conformer->bank;
    VfrBox tile = vfr_tile_box(mesh->key, bank->sampler->world->layout.cell);
    size_t count = bank->strip.vertices.count;
    for (size_t i = 0; conformer->finds_islets && i < bank->pools.count; i++)
        if (!vfr_add_islets(bank, bank->pools.items[i], &tile)) return false;
    return bank->strip.vertices.count == count || vfr_bank_cut(bank);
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
           add_islets(conformer, mesh) && repaint(conformer, mesher, mesh) && store(conformer, mesh);
}

void vfr_conformer_free(VfrConformer *conformer, const VfrAllocator *allocator) {
    vfr_strip_free(&conformer->bank.strip, allocator);
    vfr_free(allocator, (void *)conformer->bank.pools.items);
    vfr_free(allocator, conformer->bank.lines.items);
    vfr_free(allocator, conformer->bank.subjects.items);
    vfr_free(allocator, conformer->bank.knots.items);
    vfr_free(allocator, conformer->numbers.items);
    vfr_tile_buffer_free(&conformer->canvas, allocator);
    vfr_tile_buffer_free(&conformer->result, allocator);
}

size_t vfr_conformer_size(const VfrConformer *conformer) {
    const VfrStrip *strip = &conformer->bank.strip;
    return VFR_ARRAY_BYTES(strip->vertices) + VFR_ARRAY_BYTES(strip->open) + VFR_ARRAY_BYTES(strip->settled) +
           VFR_ARRAY_BYTES(strip->next) + VFR_ARRAY_BYTES(strip->edges) + VFR_ARRAY_BYTES(strip->slots) +
           VFR_ARRAY_BYTES(strip->sides) + VFR_ARRAY_BYTES(conformer->bank.lines) +
           VFR_ARRAY_BYTES(conformer->bank.subjects) + VFR_ARRAY_BYTES(conformer->bank.knots) +
           VFR_ARRAY_BYTES(conformer->numbers) + vfr_tile_buffer_size(&conformer->canvas) +
           vfr_tile_buffer_size(&conformer->result);
}
