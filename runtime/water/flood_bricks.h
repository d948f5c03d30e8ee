// How a flood keeps its samples: in bricks of 8 each way, found by a hash table.
#ifndef VFR_WATER_FLOOD_BRICKS_H
#define VFR_WATER_FLOOD_BRICKS_H

#include "runtime/water/flood.h"

enum { SIDE = VFR_BRICK_SAMPLES, LAST = SIDE - 1 };

#define WEST_COLUMN UINT64_C(0x0101010101010101)
#define EAST_COLUMN (WEST_COLUMN << LAST)

static inline uint32_t *slot_of(const VfrFlood *flood, const int32_t at[3]) {
    int32_t x = at[0], y = at[1], z = at[2];
    for (size_t i = ((uint32_t)x + 1021u * (uint32_t)y + 1048573u * (uint32_t)z) * 0x9E3779B1u >> 12;; i++) {
        uint32_t *slot = &flood->slots[i & (flood->slot_count - 1)];
        if (!*slot) return slot;
        const int32_t *own = flood->bricks.items[*slot - 1].at;
        if (!((own[0] ^ x) | (own[1] ^ y) | (own[2] ^ z))) return slot;
    }
}

static inline VfrWaterBrick *find_brick(const VfrFlood *flood, const int32_t at[3]) {
    uint32_t number = flood->slot_count ? *slot_of(flood, at) : 0;
    return number ? &flood->bricks.items[number - 1] : NULL;
}

static inline void position_in(const VfrFlood *flood, const VfrWaterBrick *brick, int bit, int layer,
                               double at[3]) {
    vfr_flood_position(flood, SIDE * brick->at[0] + bit % SIDE, SIDE * brick->at[1] + bit / SIDE,
                       SIDE * brick->at[2] + layer, at);
}

// A range of samples, from `first` to `last` along each axis.
typedef struct {
    int32_t first[3], last[3];
} Block;

// Adds the brick if it is new. NULL if memory runs out.
VfrWaterBrick *vfr_enter_brick(VfrFlood *flood, const int32_t at[3], const VfrAllocator *allocator);

// Steps through the bricks that a block touches. Start with `at` just before the first.
VfrWaterBrick *vfr_next_brick(const VfrFlood *flood, const Block *block, int32_t at[3]);

#define EACH_BRICK(brick, flood, block) \
    for (int32_t at[3] = {((block).first[0] >> 3) - 1, (block).first[1] >> 3, (block).first[2] >> 3}; \
         ((brick) = vfr_next_brick(flood, &(block), at));)

uint64_t vfr_block_in_layer(const Block *block, const int32_t at[3], int layer);

#endif
