// A flood's samples, and questions about them.
#include "runtime/base/bits.h"
#include "runtime/water/flood_bricks.h"

#include <string.h>

double vfr_water_spacing(double cell, int *power) {
    for (*power = 0; cell < 0.1875; ++*power) cell *= 2;
    for (; cell >= 0.375; --*power) cell /= 2;
    return cell;
}

VfrWaterBrick *vfr_enter_brick(VfrFlood *flood, const int32_t at[3], const VfrAllocator *allocator) {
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

VfrWaterBrick *vfr_next_brick(const VfrFlood *flood, const Block *block, int32_t at[3]) {
    for (;;) {
        int k = 0;
        for (; k < 3 && ++at[k] > block->last[k] >> 3; k++) at[k] = block->first[k] >> 3;
        if (k == 3) return NULL;
        VfrWaterBrick *brick = find_brick(flood, at);
        if (brick) return brick;
    }
}

uint64_t vfr_block_in_layer(const Block *block, const int32_t at[3], int layer) {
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

VfrFlood vfr_flood_hold(const VfrFlood *flood) {
    if (flood->holds) atomic_fetch_add_explicit(flood->holds, 1, memory_order_relaxed);
    return *flood;
}

void vfr_flood_free(VfrFlood *flood, const VfrAllocator *allocator) {
    if (flood->holds && atomic_fetch_sub_explicit(flood->holds, 1, memory_order_acq_rel) == 1) {
        vfr_free(allocator, flood->bricks.items);
        vfr_free(allocator, flood->slots);
        vfr_free(allocator, (void *)flood->holds);
    }
    *flood = (VfrFlood){.box = VFR_EMPTY_BOX};
}

void vfr_flood_drain(VfrFlood *flood, double level, const VfrAllocator *allocator) {
    VfrFlood old = *flood;
    *flood = (VfrFlood){
        level, old.spacing, level / old.spacing, {old.origin[0], old.origin[1]}, .box = VFR_EMPTY_BOX};
    vfr_flood_free(&old, allocator);
}

uint64_t vfr_wet_at_shore(const VfrFlood *flood, const VfrWaterBrick *brick) {
    uint64_t wet = brick->wet[0], beside[4]; // west, east, south and north
    if (brick->at[2] || !wet) return 0;
    for (int side = 0; side < 4; side++) {
        int32_t at[3] = {brick->at[0], brick->at[1], 0};
        at[side / 2] += side % 2 ? 1 : -1;
        const VfrWaterBrick *other = find_brick(flood, at);
        beside[side] = other ? other->wet[0] : 0;
    }
    return wet & ~(((wet & ~EAST_COLUMN) << 1 | (beside[0] & EAST_COLUMN) >> LAST) &
                   ((wet & ~WEST_COLUMN) >> 1 | (beside[1] & WEST_COLUMN) << LAST) &
                   (wet << SIDE | beside[2] >> SIDE * LAST) & (wet >> SIDE | beside[3] << SIDE * LAST));
}

bool vfr_is_wet(const VfrFlood *flood, int32_t x, int32_t y, int32_t layer) {
    const VfrWaterBrick *brick = find_brick(flood, (int32_t[]){x >> 3, y >> 3, layer >> 3});
    return brick && brick->wet[layer & LAST] >> ((x & LAST) + SIDE * (y & LAST)) & 1;
}

static int32_t round_down(double value) {
    int32_t whole = (int32_t)value;
    return whole - (whole > value);
}

bool vfr_flood_is_near(const VfrFlood *flood, const double point[3], double spacings) {
    VfrBox box = vfr_box_grown(&VFR_POINT_BOX(point), (spacings + 0.5) * flood->spacing);
    if (!vfr_boxes_touch(&box, &flood->box)) return false;
    double per_metre = 1 / flood->spacing,
           middle[3] = {point[0] * per_metre - flood->origin[0], point[1] * per_metre - flood->origin[1],
                        (flood->level - point[2]) * per_metre};
    // Most points that are near water have some straight above them.
    int32_t top = VFR_MAX(-round_down(spacings - middle[2]), 0), bottom = round_down(middle[2] + spacings);
    if (top > bottom) return false;
    if (vfr_is_wet(flood, round_down(middle[0] + 0.5), round_down(middle[1] + 0.5), top)) return true;
    Block block = {{-round_down(spacings - middle[0]), -round_down(spacings - middle[1]), top},
                   {round_down(middle[0] + spacings), round_down(middle[1] + spacings), bottom}};
    const VfrWaterBrick *brick;
    EACH_BRICK(brick, flood, block)
        for (int layer = 0; layer < SIDE; layer++)
            if (brick->wet[layer] && brick->wet[layer] & vfr_block_in_layer(&block, at, layer)) return true;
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
        position_in(lower, brick, vfr_lowest_bit(brick->wet[0]), 0, at);
        at[2] += higher->spacing / 2;
        if (vfr_flood_is_near(higher, at, 0.5)) return true;
    }
    return false;
}
