// How the world is cut into tiles.
#ifndef VFR_WORLD_TILES_H
#define VFR_WORLD_TILES_H

#include "runtime/layout/layout.h"

// The tile of level 0 that holds a point, or the nearest within the world's limit.
static inline VfrTileKey vfr_tile_holding(const double point[3], double cell) {
    VfrTileKey key = {.level = 0};
    for (int k = 0; k < 3; k++) {
        double within = VFR_MIN(VFR_MAX(point[k], -VFR_WORLD_LIMIT), VFR_WORLD_LIMIT);
        key.position[k] = (int32_t)floor(within / cell / VFR_TILE_CELLS);
    }
    return key;
}

// The root is no tile itself. Its children are the eight around the origin, which hold the whole world at any
// cell.
enum { VFR_ROOT_LEVEL = 30 };

static inline VfrTileKey vfr_child_key(VfrTileKey key, int octant) {
    VfrTileKey child = {.level = key.level - 1};
    for (int k = 0; k < 3; k++)
        child.position[k] = 2 * key.position[k] + (octant >> k & 1) - (key.level == VFR_ROOT_LEVEL);
    return child;
}

static inline VfrBox vfr_tile_box(VfrTileKey key, double cell) {
    double side = ldexp(VFR_TILE_CELLS, key.level);
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = key.position[k] * side * cell;
        box.high[k] = (key.position[k] + 1.0) * side * cell;
    }
    return box;
}

#endif
