#include "runtime/bake/shores.h"

#include "runtime/base/float_mode.h"

#include <stdlib.h>
#include <string.h>

VfrMesher *vfr_bake_mesher(const VfrWorld *world, const VfrPlan *plan) {
    VfrMesher *mesher = vfr_mesher_create(world);
    if (mesher) vfr_mesher_set_part(mesher, plan->part);
    return mesher;
}

bool vfr_bake_tile(VfrMesher *mesher, VfrConformer *conformer, VfrPart part, VfrTileKey key,
                   VfrTileBuffer *buffer, VfrError *error) {
    const VfrSampler *sampler = vfr_mesher_sampler(mesher);
    if (!vfr_mesh_tile(mesher, key, buffer, error)) return false;
    if (part == VFR_PART_COLLISION ||
        !vfr_tile_touches_waters(vfr_waters_of(sampler), key, sampler->world->layout.cell))
        return true;
    conformer->finds_islets = true;
    if (!vfr_conform(conformer, mesher, &buffer->mesh)) return VFR_FAIL_MEMORY(error);
    VfrTileBuffer plain = *buffer;
    *buffer = conformer->result;
    conformer->result = plain;
    return true;
}

bool vfr_read_shores(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan,
                     const VfrTileMesh *mesh, VfrError *error) {
    if (!plan->pools.count) return true;
    VfrBox reach = vfr_tile_reach(mesh->key, world->layout.cell);
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(water, &search, plan->waters, &reach) {
        if (!vfr_boxes_touch(&reach, &water->zone)) continue;
        uint32_t place = (uint32_t)(water - plan->waters->pools);
        const uint32_t *wanted =
            bsearch(&place, plan->pools.items, plan->pools.count, sizeof place, vfr_compare_numbers);
        if (!wanted) continue;
        VfrBakedShore *baked = &shores[wanted - plan->pools.items];
        if (!VFR_PUSH(&world->allocator, baked->tiles, mesh->key) ||
            !vfr_gather_shore(&baked->shore, water, mesh, &world->allocator))
            return VFR_FAIL_MEMORY(error);
    }
    return true;
}

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(VfrTileKey));
}

typedef struct {
    VfrMesher *mesher;
    VfrConformer conformer;
    VfrTileBuffer buffer;
} Workshop;

static bool complete_shore(Workshop *shop, VfrBakedShore *baked, const VfrWater *water, VfrError *error) {
    const VfrWorld *world = vfr_mesher_sampler(shop->mesher)->world;
    double cell = world->layout.cell, margin = 2 * vfr_shore_span(world);
    VfrBox near = vfr_box_grown(&water->zone, cell);
    near.low[2] = water->flood.level - margin, near.high[2] = water->flood.level + margin;
    VfrTileKey first = vfr_tile_holding(near.low, cell), last = vfr_tile_holding(near.high, cell),
               key = first;
    size_t count = baked->tiles.count;
    if (count) qsort(baked->tiles.items, count, sizeof key, compare_keys);
    for (key.position[2] = first.position[2]; key.position[2] <= last.position[2]; key.position[2]++)
        for (key.position[1] = first.position[1]; key.position[1] <= last.position[1]; key.position[1]++)
            for (key.position[0] = first.position[0]; key.position[0] <= last.position[0];
                 key.position[0]++) {
                if (count && bsearch(&key, baked->tiles.items, count, sizeof key, compare_keys)) continue;
                if (!vfr_bake_tile(shop->mesher, &shop->conformer, VFR_PART_ROCK, key, &shop->buffer, error))
                    return false;
                if (!vfr_gather_shore(&baked->shore, water, &shop->buffer.mesh, &world->allocator))
                    return VFR_FAIL_MEMORY(error);
            }
    return true;
}

bool vfr_bake_water(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan, VfrTileSink *sink,
                    void *context, VfrBakeReport *report, VfrError *error) {
    Workshop shop = {.mesher = vfr_bake_mesher(world, plan)};
    if (!shop.mesher) return VFR_FAIL_MEMORY(error);
    VfrSampler *sampler = vfr_mesher_sampler(shop.mesher);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = true;
    for (size_t i = 0; done && i < plan->pools.count; i++) {
        const VfrWater *water = &plan->waters->pools[plan->pools.items[i]];
        done = complete_shore(&shop, &shores[i], water, error) &&
               (vfr_mesh_water(sampler, water, &shores[i].shore, &shop.buffer) || VFR_FAIL_MEMORY(error)) &&
               (vfr_count_mesh(report, &shop.buffer.mesh, shop.buffer.hash),
                sink(context, &shop.buffer.mesh, error));
    }
    vfr_float_mode_leave(host_mode);
    report->field_evaluations += sampler->field_evaluations;
    report->paint_evaluations += sampler->paint_evaluations;
    vfr_tile_buffer_free(&shop.buffer, &world->allocator);
    vfr_conformer_free(&shop.conformer, &world->allocator);
    vfr_mesher_destroy(shop.mesher);
    return done;
}

void vfr_baked_shores_free(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan) {
    for (size_t i = 0; shores && i < plan->pools.count; i++) {
        vfr_free(&world->allocator, shores[i].shore.items);
        vfr_free(&world->allocator, shores[i].tiles.items);
    }
    vfr_free(&world->allocator, shores);
}
