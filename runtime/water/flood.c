// Water spreads through bricks of 8 samples each way, a layer in each word operation. Bounds prove most
// bricks to be all air or all rock, and a layer is evaluated only once water reaches it.
#include "runtime/water/flood.h"

#include "runtime/base/hash.h"
#include "runtime/detail/batch.h"

#include <string.h>

enum { SIDE = VFR_BRICK_SAMPLES, LAST = SIDE - 1 };

#define WEST_COLUMN UINT64_C(0x0101010101010101)
#define EAST_COLUMN (WEST_COLUMN << LAST)

double vfr_water_spacing(double cell, int *power) {
    for (*power = 0; cell < 0.1875; ++*power) cell *= 2;
    for (; cell >= 0.375; --*power) cell /= 2;
    return cell;
}

static uint32_t *slot_of(const VfrFlood *flood, const int32_t at[3]) {
    uint32_t hash = ((uint32_t)at[0] + 1021u * (uint32_t)at[1] + 1048573u * (uint32_t)at[2]) * 0x9E3779B1u;
    for (size_t i = hash >> 8;; i++) {
        uint32_t *slot = &flood->slots[i & (flood->slot_count - 1)];
        if (!*slot || !memcmp(flood->bricks.items[*slot - 1].at, at, 3 * sizeof *at)) return slot;
    }
}

static const VfrWaterBrick *find_brick(const VfrFlood *flood, const int32_t at[3]) {
    uint32_t number = flood->slot_count ? *slot_of(flood, at) : 0;
    return number ? &flood->bricks.items[number - 1] : NULL;
}

static VfrWaterBrick *enter_brick(VfrFlood *flood, const int32_t at[3], const VfrAllocator *allocator) {
    if (2 * flood->bricks.count >= flood->slot_count) {
        size_t count = VFR_MAX(4 * flood->slot_count, 256);
        uint32_t *slots = vfr_allocate(allocator, count, sizeof *slots);
        if (!slots) return NULL;
        vfr_free(allocator, flood->slots);
        flood->slots = slots, flood->slot_count = count;
        for (uint32_t i = 0; i < flood->bricks.count; i++) *slot_of(flood, flood->bricks.items[i].at) = i + 1;
    }
    uint32_t *slot = slot_of(flood, at);
    if (!*slot) {
        VfrWaterBrick brick = {.at = {at[0], at[1], at[2]}};
        memset(brick.air, 0xff, sizeof brick.air);
        if (!VFR_PUSH(allocator, flood->bricks, brick)) return NULL;
        *slot = (uint32_t)flood->bricks.count;
    }
    return &flood->bricks.items[*slot - 1];
}

static void position_in(const VfrFlood *flood, const VfrWaterBrick *brick, int bit, int layer, double at[3]) {
    vfr_flood_position(flood, SIDE * brick->at[0] + bit % SIDE, SIDE * brick->at[1] + bit / SIDE,
                       SIDE * brick->at[2] + layer, at);
}

// A range of samples, from `first` to `last` along each axis.
typedef struct {
    int32_t first[3], last[3];
} Block;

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

static uint64_t block_in_layer(const Block *block, const int32_t at[3], int layer) {
    int32_t first[3], last[3];
    for (int k = 0; k < 3; k++) {
        first[k] = VFR_MAX(block->first[k] - SIDE * at[k], 0);
        last[k] = VFR_MIN(block->last[k] - SIDE * at[k], LAST);
        if (first[k] > last[k]) return 0;
    }
    if (layer < first[2] || layer > last[2]) return 0;
    uint64_t row = (2u << last[0]) - (1u << first[0]);
    return row * (WEST_COLUMN >> SIDE * (LAST - last[1] + first[1]) << SIDE * first[1]);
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
        VfrPoints points;
        bool is_air[SIDE * SIDE];
        points.count = SIDE * SIDE;
        for (int bit = 0; bit < SIDE * SIDE; bit++) {
            double at[3];
            position_in(flooding->flood, brick, bit, layer, at);
            for (int k = 0; k < 3; k++) points.at[k][bit] = at[k];
        }
        vfr_find_air(sampler, flooding->starts_as_air, 0, &points, is_air);
        air = 0;
        for (int bit = 0; bit < SIDE * SIDE; bit++) air |= (uint64_t)is_air[bit] << bit;
    }
    brick->air[layer] = flooding->until ? air & block_in_layer(&flooding->within, brick->at, layer) : air;
    brick->known |= (uint8_t)(1 << layer);
    return true;
}

// Water moves one sample at a time, so the first to escape lies right beside the rest.
static VfrFloodOutcome fill_brick(Flooding *flooding, VfrWaterBrick *brick, double escape[3]) {
    const VfrWaterBrick *other = flooding->until ? find_brick(flooding->until, brick->at) : NULL;
    uint64_t *wet = brick->wet, goals[SIDE];
    for (int layer = 0; layer < SIDE; layer++)
        goals[layer] = !flooding->until ? ~block_in_layer(&flooding->within, brick->at, layer)
                       : other          ? other->wet[layer]
                                        : 0;
    flooding->has_features = false;
    for (uint64_t gained = 1; gained;) {
        for (int layer = 0; layer < SIDE; layer++) {
            if (wet[layer] && !(brick->known >> layer & 1) && !evaluate_layer(flooding, brick, layer))
                return VFR_FLOOD_NO_MEMORY;
            uint64_t escaped = (wet[layer] &= brick->air[layer]) & goals[layer];
            if (!escaped) continue;
            position_in(flooding->flood, brick, __builtin_ctzll(escaped), layer, escape);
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

static bool pour(Flooding *flooding, const int32_t at[3], const uint64_t water[SIDE]) {
    const VfrAllocator *allocator = &flooding->sampler->world->allocator;
    uint64_t any = 0, gained = 0;
    for (int layer = 0; layer < SIDE; layer++) any |= water[layer];
    if (!any || at[2] < 0) return true;
    VfrWaterBrick *brick = enter_brick(flooding->flood, at, allocator);
    if (!brick) return false;
    for (int layer = 0; layer < SIDE; layer++) {
        gained |= water[layer] & brick->air[layer] & ~brick->wet[layer];
        brick->wet[layer] |= water[layer] & brick->air[layer];
    }
    if (!gained || brick->is_queued) return true;
    brick->is_queued = true;
    return VFR_PUSH(allocator, flooding->queue, (uint32_t)(brick - flooding->flood->bricks.items));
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

// Starts from the nearest sample of air, among the four around the point in the layer at or above it.
static bool start(Flooding *flooding, const double from[3]) {
    const VfrFlood *flood = flooding->flood;
    VfrBox around = vfr_box_grown(&VFR_POINT_BOX(from), 2 * flood->spacing);
    if (!vfr_find_features(flooding->sampler, &around, 1 << VFR_SOLID)) return false;
    vfr_sort_found(flooding->sampler);
    int32_t x = (int32_t)(floor(from[0] / flood->spacing) - flood->origin[0]),
            y = (int32_t)(floor(from[1] / flood->spacing) - flood->origin[1]),
            layer = (int32_t)VFR_MAX(floor((flood->level - from[2]) / flood->spacing), 0);
    VfrPoints points;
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
    if (nearest < 0) return true;
    x += nearest % 2, y += nearest / 2;
    uint64_t water[SIDE] = {0};
    water[layer % SIDE] = (uint64_t)1 << ((x & LAST) + SIDE * (y & LAST));
    return pour(flooding, (int32_t[]){x >> 3, y >> 3, layer >> 3}, water);
}

// Each sample of the seeds gives the one at or below it.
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
    return !vfr_flood_is_near(seeds, (double[]){from[0], from[1], VFR_MIN(from[2], top)}, 1) ||
           start(flooding, from);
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
        position_in(flood, brick, __builtin_ctzll(columns) + (__builtin_ctzll(any) & ~LAST), deepest,
                    box.low);
        position_in(flood, brick, 63 - __builtin_clzll(columns) + ((63 - __builtin_clzll(any)) & ~LAST), 0,
                    box.high);
        box.high[2] = flood->level;
        vfr_box_include(&flood->box, &box);
        uint64_t hash = (VfrScalar){.as_WIDE = flood->level}.as_WORD;
        for (int k = 0; k < 3; k++) hash = vfr_hash_mix(hash, (uint32_t)brick->at[k]);
        flood->hash += XXH3_64bits_withSeed(brick->wet, sizeof brick->wet, hash);
        if (!brick->at[2]) flood->surface_samples += (size_t)__builtin_popcountll(brick->wet[0]);
    }
}

VfrFloodOutcome vfr_flood(VfrFlood *flood, VfrSampler *sampler, const VfrFloodRequest *request,
                          double escape[3]) {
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
    bool has_started = request->seeds ? sow(&flooding, request) : start(&flooding, request->from);
    VfrFloodOutcome outcome = has_started ? VFR_FLOOD_HOLDS : VFR_FLOOD_NO_MEMORY;
    while (outcome == VFR_FLOOD_HOLDS && flooding.queue.count) {
        VfrWaterBrick *brick = &flood->bricks.items[flooding.queue.items[--flooding.queue.count]];
        brick->is_queued = false;
        outcome = fill_brick(&flooding, brick, escape);
        if (outcome == VFR_FLOOD_HOLDS && !pour_into_neighbours(&flooding, *brick))
            outcome = VFR_FLOOD_NO_MEMORY;
    }
    vfr_free(&sampler->world->allocator, flooding.queue.items);
    if (outcome != VFR_FLOOD_HOLDS) return outcome;
    measure(flood);
    return request->is_refused && request->is_refused(request->context, flood) ? VFR_FLOOD_ESCAPES : outcome;
}

void vfr_flood_free(VfrFlood *flood, const VfrAllocator *allocator) {
    vfr_free(allocator, flood->bricks.items);
    vfr_free(allocator, flood->slots);
    *flood = (VfrFlood){.box = VFR_EMPTY_BOX};
}

bool vfr_is_wet(const VfrFlood *flood, int32_t x, int32_t y, int32_t layer) {
    const VfrWaterBrick *brick = find_brick(flood, (int32_t[]){x >> 3, y >> 3, layer >> 3});
    return brick && brick->wet[layer & LAST] >> ((x & LAST) + SIDE * (y & LAST)) & 1;
}

bool vfr_flood_is_near(const VfrFlood *flood, const double point[3], double spacings) {
    VfrBox box = vfr_box_grown(&VFR_POINT_BOX(point), spacings * flood->spacing),
           all = vfr_box_grown(&flood->box, flood->spacing / 2);
    vfr_box_clip(&box, &all);
    if (vfr_box_is_empty(&box)) return false;
    Block block = block_within(flood, &box);
    // Most points that are near water have some in the middle of the block's top.
    if (block.first[0] > block.last[0] || block.first[1] > block.last[1] || block.first[2] > block.last[2])
        return false;
    if (vfr_is_wet(flood, (block.first[0] + block.last[0]) / 2, (block.first[1] + block.last[1]) / 2,
                   block.first[2]))
        return true;
    int32_t at[3];
    for (at[2] = block.first[2] >> 3; at[2] <= block.last[2] >> 3; at[2]++)
        for (at[1] = block.first[1] >> 3; at[1] <= block.last[1] >> 3; at[1]++)
            for (at[0] = block.first[0] >> 3; at[0] <= block.last[0] >> 3; at[0]++) {
                const VfrWaterBrick *brick = find_brick(flood, at);
                int last = VFR_MIN(block.last[2] - SIDE * at[2], LAST);
                for (int layer = VFR_MAX(block.first[2] - SIDE * at[2], 0); brick && layer <= last; layer++)
                    if (brick->wet[layer] & block_in_layer(&block, at, layer)) return true;
            }
    return false;
}

// All the lower one's water would lie within the higher one's, so a sample from each of its bricks tells.
bool vfr_floods_meet(const VfrFlood *a, const VfrFlood *b) {
    const VfrFlood *lower = a->level < b->level ? a : b, *higher = lower == a ? b : a;
    VfrBox near = vfr_box_grown(&higher->box, higher->spacing);
    for (size_t i = 0; vfr_boxes_touch(&near, &lower->box) && i < lower->bricks.count; i++) {
        const VfrWaterBrick *brick = &lower->bricks.items[i];
        if (brick->at[2] || !brick->wet[0]) continue;
        double at[3];
        position_in(lower, brick, __builtin_ctzll(brick->wet[0]), 0, at);
        at[2] += higher->spacing / 2;
        if (vfr_flood_is_near(higher, at, 0.5)) return true;
    }
    return false;
}
