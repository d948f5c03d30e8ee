// Water spreads through bricks of 8 samples each way, a layer in each word operation. Bounds prove most
// bricks to be all air or all rock, and a layer is evaluated only once water reaches it. After an edit, a
// flood forgets the samples that may have changed, and goes on from there.
#include "runtime/base/bits.h"
#include "runtime/base/hash.h"
#include "runtime/detail/batch.h"
#include "runtime/water/flood_bricks.h"

#include <string.h>

// Positions are clamped far outside any flood, so that they fit an integer.
static Block block_within(const VfrFlood *flood, const VfrBox *box) {
    Block block;
    for (int k = 0; k < 3; k++) {
        double low = k < 2 ? box->low[k] / flood->spacing - flood->origin[k]
                           : (flood->level - box->high[k]) / flood->spacing;
        double high = k < 2 ? box->high[k] / flood->spacing - flood->origin[k]
                            : (flood->level - box->low[k]) / flood->spacing;
        block.first[k] = (int32_t)-floor(-VFR_MIN(VFR_MAX(low, -1e6), 1e6));
        block.last[k] = (int32_t)floor(VFR_MIN(VFR_MAX(high, -1e6), 1e6));
    }
    return block;
}

typedef struct {
    VfrFlood *flood;
    VfrSampler *sampler;
    const VfrFlood *until;
    Block within;
    VFR_ARRAY(uint32_t) queue;
    bool has_features, starts_as_air; // for the brick in hand
} Flooding;

static bool evaluate_layer(Flooding *flooding, VfrWaterBrick *brick, int layer) {
    VfrSampler *sampler = flooding->sampler;
    uint64_t unknown = ~brick->known[layer];
    if (!(brick->wet[layer] & unknown)) return true;
    if (!flooding->has_features) {
        VfrBox box;
        position_in(flooding->flood, brick, 0, LAST, box.low);
        position_in(flooding->flood, brick, SIDE * SIDE - 1, 0, box.high);
        if (!vfr_find_features(sampler, &box, 1 << VFR_SOLID)) return false;
        flooding->starts_as_air = vfr_cull_features(sampler, &box, 0);
        flooding->has_features = true;
    }
    uint64_t air = flooding->starts_as_air ? UINT64_MAX : 0;
    if (sampler->found.count) {
        VfrBatch points;
        bool is_air[SIDE * SIDE];
        points.count = 0;
        for (uint64_t rest = unknown; rest; rest &= rest - 1) {
            double at[3];
            position_in(flooding->flood, brick, vfr_lowest_bit(rest), layer, at);
            for (int k = 0; k < 3; k++) points.at[k][points.count] = at[k];
            points.count++;
        }
        vfr_find_air(sampler, flooding->starts_as_air, 0, &points, is_air);
        air = 0;
        for (uint64_t rest = unknown, i = 0; rest; rest &= rest - 1) air |= is_air[i++] ? rest & -rest : 0;
    }
    if (flooding->until) air &= vfr_block_in_layer(&flooding->within, brick->at, layer);
    brick->air[layer] &= air | ~unknown;
    brick->known[layer] = UINT64_MAX;
    return true;
}

// Water moves one sample at a time, so the first to escape lies right beside the rest.
static VfrFloodOutcome fill_brick(Flooding *flooding, VfrWaterBrick *brick, double escape[3]) {
    const VfrWaterBrick *other = flooding->until ? find_brick(flooding->until, brick->at) : NULL;
    uint64_t *wet = brick->wet, goals[SIDE];
    for (int layer = 0; layer < SIDE; layer++)
        goals[layer] = !flooding->until ? ~vfr_block_in_layer(&flooding->within, brick->at, layer)
                       : other          ? other->wet[layer]
                                        : 0;
    flooding->has_features = false;
    for (uint64_t gained = 1; gained;) {
        for (int layer = 0; layer < SIDE; layer++) {
            if (!evaluate_layer(flooding, brick, layer)) return VFR_FLOOD_NO_MEMORY;
            uint64_t escaped = (wet[layer] &= brick->air[layer]) & goals[layer];
            if (!escaped) continue;
            position_in(flooding->flood, brick, vfr_lowest_bit(escaped), layer, escape);
            return VFR_FLOOD_ESCAPES;
        }
        uint64_t above = gained = 0;
        for (int layer = 0; layer < SIDE; layer++) {
            uint64_t own = wet[layer], beside = (own & ~EAST_COLUMN) << 1 | (own & ~WEST_COLUMN) >> 1;
            wet[layer] |= (beside | own << SIDE | own >> SIDE | above | (layer < LAST ? wet[layer + 1] : 0)) &
                          brick->air[layer];
            gained |= wet[layer] ^ own;
            above = own;
        }
    }
    return VFR_FLOOD_HOLDS;
}

static bool enqueue(Flooding *flooding, VfrWaterBrick *brick) {
    if (brick->is_queued) return true;
    brick->is_queued = true;
    return VFR_PUSH(&flooding->sampler->world->allocator, flooding->queue,
                    (uint32_t)(brick - flooding->flood->bricks.items));
}

static bool pour(Flooding *flooding, const int32_t at[3], const uint64_t water[SIDE]) {
    const VfrAllocator *allocator = &flooding->sampler->world->allocator;
    uint64_t any = 0, gained = 0;
    for (int layer = 0; layer < SIDE; layer++) any |= water[layer];
    if (!any || at[2] < 0) return true;
    VfrWaterBrick *brick = vfr_enter_brick(flooding->flood, at, allocator);
    if (!brick) return false;
    for (int layer = 0; layer < SIDE; layer++) {
        gained |= water[layer] & brick->air[layer] & ~brick->wet[layer];
        brick->wet[layer] |= water[layer] & brick->air[layer];
    }
    return !gained || enqueue(flooding, brick);
}

static bool pour_into_neighbours(Flooding *flooding, VfrWaterBrick brick) {
    uint64_t faces[6][SIDE] = {{0}};
    for (int layer = 0; layer < SIDE; layer++) {
        uint64_t wet = brick.wet[layer];
        faces[0][layer] = (wet & WEST_COLUMN) << LAST, faces[1][layer] = (wet & EAST_COLUMN) >> LAST;
        faces[2][layer] = wet << SIDE * LAST, faces[3][layer] = wet >> SIDE * LAST;
    }
    faces[4][LAST] = brick.wet[0], faces[5][0] = brick.wet[LAST];
    for (int face = 0; face < 6; face++) {
        int32_t at[3] = {brick.at[0], brick.at[1], brick.at[2]};
        at[face / 2] += face % 2 ? 1 : -1;
        if (!pour(flooding, at, faces[face])) return false;
    }
    return true;
}

static bool pour_sample(Flooding *flooding, int32_t x, int32_t y, int32_t layer) {
    uint64_t water[SIDE] = {0};
    water[layer % SIDE] = (uint64_t)1 << ((x & LAST) + SIDE * (y & LAST));
    return pour(flooding, (int32_t[]){x >> 3, y >> 3, layer >> 3}, water);
}

// The four samples around a point, in the layer at or above it.
static Block block_around(const VfrFlood *flood, const double point[3]) {
    int32_t x = (int32_t)(floor(point[0] / flood->spacing) - flood->origin[0]),
            y = (int32_t)(floor(point[1] / flood->spacing) - flood->origin[1]),
            layer = (int32_t)VFR_MAX(floor((flood->level - point[2]) / flood->spacing), 0);
    return (Block){{x, y, layer}, {x + 1, y + 1, layer}};
}

// Starts from the nearest of those that is air.
static bool start(Flooding *flooding, const double from[3]) {
    const VfrFlood *flood = flooding->flood;
    VfrBox around = vfr_box_grown(&VFR_POINT_BOX(from), 2 * flood->spacing);
    if (!vfr_find_features(flooding->sampler, &around, 1 << VFR_SOLID)) return false;
    vfr_sort_found(flooding->sampler);
    Block block = block_around(flood, from);
    int32_t x = block.first[0], y = block.first[1], layer = block.first[2];
    VfrBatch points;
    bool is_air[4];
    points.count = 4;
    for (int i = 0; i < 4; i++) {
        double at[3];
        vfr_flood_position(flood, x + i % 2, y + i / 2, layer, at);
        for (int k = 0; k < 3; k++) points.at[k][i] = at[k];
    }
    vfr_find_air(flooding->sampler, false, 0, &points, is_air);
    int nearest = -1;
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        double apart = fabs(points.at[0][i] - from[0]) + fabs(points.at[1][i] - from[1]);
        if (is_air[i] && apart < least) least = apart, nearest = i;
    }
    return nearest < 0 || pour_sample(flooding, x + nearest % 2, y + nearest / 2, layer);
}

// Each sample of the seeds gives the one at or below it. Which are sown does not depend on the rock, so more
// air never means less water.
static bool sow(Flooding *flooding, const VfrFloodRequest *request) {
    const VfrFlood *seeds = request->seeds;
    double level = flooding->flood->level;
    int32_t shift = (int32_t)-floor((seeds->level - level) / seeds->spacing);
    for (const VfrWaterBrick *brick = seeds->bricks.items; brick < seeds->bricks.items + seeds->bricks.count;
         brick++) {
        uint64_t water[2 * SIDE] = {0};
        memcpy(water + (shift & LAST), brick->wet, sizeof brick->wet);
        for (int half = 0; half < 2; half++)
            if (!pour(flooding, (int32_t[]){brick->at[0], brick->at[1], brick->at[2] + (shift >> 3) + half},
                      water + SIDE * half))
                return false;
    }
    const double *from = request->from;
    double top = VFR_MIN(level, seeds->level);
    if (level == seeds->level ||
        !vfr_flood_is_near(seeds, (double[]){from[0], from[1], VFR_MIN(from[2], top)}, 1))
        return true;
    Block block = block_around(flooding->flood, from);
    for (int i = 0; i < 4; i++)
        if (!pour_sample(flooding, block.first[0] + i % 2, block.first[1] + i / 2, block.first[2]))
            return false;
    return true;
}

// The samples that a change may have reached, and those beside them, from which water would come.
static bool block_of_change(const Flooding *flooding, const VfrBox *change, int32_t margin, Block *block) {
    *block = block_within(flooding->flood, change);
    for (int k = 0; k < 3; k++) {
        block->first[k] = VFR_MAX(block->first[k], flooding->within.first[k] - (k < 2));
        block->last[k] = VFR_MIN(block->last[k], flooding->within.last[k] + 1);
        if (block->first[k] > block->last[k]) return false;
        block->first[k] -= margin, block->last[k] += margin;
    }
    return true;
}

static bool knows_any_change(const Flooding *flooding, const VfrFlood *earlier, const VfrBoxList *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        Block block;
        const VfrWaterBrick *brick;
        if (!block_of_change(flooding, &changes->items[i], 0, &block)) continue;
        EACH_BRICK(brick, earlier, block)
            for (int layer = 0; layer < SIDE; layer++)
                if (brick->known[layer] & vfr_block_in_layer(&block, at, layer)) return true;
    }
    return false;
}

static bool copy_bricks(VfrFlood *flood, const VfrFlood *earlier, const VfrAllocator *allocator) {
    flood->slots = vfr_allocate(allocator, earlier->slot_count, sizeof *flood->slots);
    if (!flood->slots || !VFR_RESERVE(allocator, flood->bricks, earlier->bricks.count)) return false;
    flood->slot_count = earlier->slot_count, flood->bricks.count = earlier->bricks.count;
    memcpy(flood->slots, earlier->slots, flood->slot_count * sizeof *flood->slots);
    if (flood->bricks.count)
        memcpy(flood->bricks.items, earlier->bricks.items, flood->bricks.count * sizeof(VfrWaterBrick));
    return true;
}

static bool forget_changes(Flooding *flooding, const VfrBoxList *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        Block block, around;
        VfrWaterBrick *brick;
        if (!block_of_change(flooding, &changes->items[i], 0, &block)) continue;
        block_of_change(flooding, &changes->items[i], 1, &around);
        EACH_BRICK(brick, flooding->flood, around) {
            for (int layer = 0; layer < SIDE; layer++) {
                uint64_t changed = vfr_block_in_layer(&block, at, layer);
                brick->known[layer] &= ~changed, brick->air[layer] |= changed;
            }
            if (!enqueue(flooding, brick)) return false;
        }
    }
    return true;
}

// While all its water is still air, a flood stays connected, and one that escaped still does. Otherwise it
// starts again from its seeds, through rock that it knows.
static bool resume(Flooding *flooding, const VfrFlood *earlier, const VfrBoxList *changes) {
    VfrFlood *flood = flooding->flood;
    if (!copy_bricks(flood, earlier, &flooding->sampler->world->allocator) ||
        !forget_changes(flooding, changes))
        return false;
    uint64_t lost = 0;
    for (size_t i = 0; !lost && i < flooding->queue.count; i++) {
        VfrWaterBrick *brick = &flood->bricks.items[flooding->queue.items[i]];
        flooding->has_features = false;
        for (int layer = 0; layer < SIDE; layer++) {
            if (!evaluate_layer(flooding, brick, layer)) return false;
            lost |= brick->wet[layer] & ~brick->air[layer];
        }
    }
    for (size_t i = 0; lost && i < flood->bricks.count; i++)
        memset(flood->bricks.items[i].wet, 0, sizeof flood->bricks.items[i].wet);
    flood->has_escaped = earlier->has_escaped && !lost;
    return true;
}

static void measure(VfrFlood *flood) {
    for (size_t i = 0; i < flood->bricks.count; i++) {
        const VfrWaterBrick *brick = &flood->bricks.items[i];
        uint64_t any = 0, columns = 0;
        int deepest = 0;
        for (int layer = 0; layer < SIDE; layer++)
            if (brick->wet[layer]) any |= brick->wet[layer], deepest = layer;
        if (!any) continue;
        for (int y = 0; y < SIDE; y++) columns |= any >> SIDE * y & 0xff;
        VfrBox box;
        position_in(flood, brick, vfr_lowest_bit(columns) + (vfr_lowest_bit(any) & ~LAST), deepest, box.low);
        position_in(flood, brick, vfr_highest_bit(columns) + (vfr_highest_bit(any) & ~LAST), 0, box.high);
        box.high[2] = flood->level;
        vfr_box_include(&flood->box, &box);
        uint64_t hash = (VfrScalar){.as_WIDE = flood->level}.as_WORD;
        for (int k = 0; k < 3; k++) hash = vfr_hash_mix(hash, (uint32_t)brick->at[k]);
        flood->hash += vfr_checksum(brick->wet, sizeof brick->wet, hash);
        if (!brick->at[2]) flood->surface_samples += vfr_count_bits(brick->wet[0]);
    }
}

static bool spread(Flooding *flooding, const VfrFloodRequest *request, double escape[3]) {
    VfrFlood *flood = flooding->flood;
    if (!flood->has_escaped && !(request->seeds ? sow(flooding, request) : start(flooding, request->from)))
        return false;
    while (flooding->queue.count) {
        VfrWaterBrick *brick = &flood->bricks.items[flooding->queue.items[--flooding->queue.count]];
        brick->is_queued = false;
        VfrFloodOutcome outcome =
            flood->has_escaped ? VFR_FLOOD_ESCAPES : fill_brick(flooding, brick, escape);
        if (outcome == VFR_FLOOD_NO_MEMORY) return false;
        flood->has_escaped = outcome == VFR_FLOOD_ESCAPES;
        for (int layer = 0; layer < SIDE; layer++)
            brick->wet[layer] &= brick->known[layer] & brick->air[layer];
        if (!flood->has_escaped && !pour_into_neighbours(flooding, *brick)) return false;
    }
    if (!flood->has_escaped) measure(flood);
    return true;
}

static bool run(Flooding *flooding, const VfrFloodRequest *request, double escape[3]) {
    const VfrFloodMemory *memory = request->memory;
    VfrFlood *flood = flooding->flood;
    const VfrFlood *earlier = NULL;
    for (size_t i = 0; memory && i < memory->earlier.count; i++)
        if (memory->earlier.items[i].level == flood->level) earlier = &memory->earlier.items[i];
    if (earlier && !knows_any_change(flooding, earlier, &memory->changes))
        return *flood = vfr_flood_hold(earlier), true;
    if (!(flood->holds = vfr_allocate(&flooding->sampler->world->allocator, 1, sizeof *flood->holds)))
        return false;
    atomic_init(flood->holds, 1);
    return (!earlier || resume(flooding, earlier, &memory->changes)) && spread(flooding, request, escape);
}

VfrFloodOutcome vfr_flood(VfrFlood *flood, VfrSampler *sampler, const VfrFloodRequest *request,
                          double escape[3]) {
    const VfrAllocator *allocator = &sampler->world->allocator;
    int power;
    double spacing = vfr_water_spacing(sampler->world->layout.cell, &power), step = spacing / VFR_SHORE_STEPS;
    double steps = floor(request->level / step + 0.5);
    *flood = (VfrFlood){steps * step, spacing, steps / VFR_SHORE_STEPS, .box = VFR_EMPTY_BOX};
    for (int k = 0; k < 2; k++)
        flood->origin[k] = request->until
                               ? request->until->origin[k]
                               : floor(request->from[k] / spacing / VFR_TILE_CELLS) * VFR_TILE_CELLS;
    flood->key = (VfrTileKey){{(int32_t)(flood->origin[0] / VFR_TILE_CELLS),
                               (int32_t)(flood->origin[1] / VFR_TILE_CELLS),
                               (int32_t)floor(flood->level / spacing / VFR_TILE_CELLS)},
                              power};
    Flooding flooding = {flood, sampler, request->until, .within = block_within(flood, &request->within)};
    flooding.within.first[2] = 0;
    bool done = run(&flooding, request, escape) &&
                (!request->memory || VFR_PUSH(allocator, *request->memory->kept, *flood));
    vfr_free(allocator, flooding.queue.items);
    if (!done) return VFR_FLOOD_NO_MEMORY;
    if (request->memory) vfr_flood_hold(flood);
    return flood->has_escaped || (request->is_refused && request->is_refused(request->context, flood))
               ? VFR_FLOOD_ESCAPES
               : VFR_FLOOD_HOLDS;
}
