#include "tests/water/ponds.h"

#include "lang/base/table.h"

typedef struct {
    double ends[2][3];
} Side;

static Side side_of(const VfrTile *tile, size_t corner, bool is_reversed) {
    Side side;
    tile_corner(tile, corner, side.ends[is_reversed]);
    tile_corner(tile, corner - corner % 3 + (corner + 1) % 3, side.ends[!is_reversed]);
    for (int k = 0; k < 6; k++) side.ends[k / 3][k % 3] += 0.0; // no negative zeros
    return side;
}

static Side start_of(Side side) {
    return (Side){{{side.ends[0][0], side.ends[0][1], side.ends[0][2]}}};
}

static TableEntry *enter(Table *table, Arena *arena, Side side) {
    return table_enter(table, arena, arena_copy(arena, &side, sizeof side), sizeof side);
}

Shore host_shore(const Host *host) {
    Arena arena = {0};
    Table water = {0}, rock = {0};
    Shore shore = {0};
    const VfrTile *first = host->tiles.items, *end = first + host->tiles.count;
    for (const VfrTile *tile = first; tile < end; tile++) {
        for (size_t i = 0; tile->layer != VFR_LAYER_COLLISION && i < 3 * (size_t)tile->triangle_count; i++) {
            Side side = side_of(tile, i, false);
            if (tile->layer == VFR_LAYER_WATER)
                enter(&water, &arena, side)->pointer = (void *)tile;
            else if (side.ends[0][2] == side.ends[1][2])
                enter(&rock, &arena, start_of(side))->pointer = (void *)tile;
        }
    }
    for (const VfrTile *tile = first; tile < end; tile++) {
        for (size_t i = 0; tile->layer == VFR_LAYER_WATER && i < 3 * (size_t)tile->triangle_count; i++) {
            Side side = side_of(tile, i, false);
            shore.level = side.ends[0][2];
            shore.area += (side.ends[0][0] * side.ends[1][1] - side.ends[0][1] * side.ends[1][0]) / 2;
            if (enter(&water, &arena, side_of(tile, i, true))->pointer) continue;
            const VfrTile *bank = enter(&rock, &arena, start_of(side))->pointer;
            shore.edge_count++;
            shore.strays += !bank;
            if (bank) shore.levels |= (uint64_t)1 << (bank->key.level + 16);
        }
    }
    arena_free(&arena);
    return shore;
}

double assert_shore_is_shared(const Host *host) {
    Shore shore = host_shore(host);
    assert_true(host_is_closed(host, VFR_LAYER_VIEW, 1e4));
    assert_true(shore.edge_count > 0);
    assert_int_equal(shore.strays, 0);
    return shore.area;
}

VfrEdit edit_at(VfrOperation operation, double x, double y, double z, double radius) {
    VfrEdit edit = vfr_default_edit();
    edit.operation = operation, edit.radius = radius;
    edit.at[0] = x, edit.at[1] = y, edit.at[2] = z;
    return edit;
}

VfrWaterInfo water_at(const Host *host, double x, double y, double z) {
    VfrWaterInfo info;
    VfrPointInfo point;
    assert_true(vfr_query_water(host->cave, (double[]){x, y, z}, 1, &info, NULL));
    assert_true(vfr_query_points(host->cave, (double[]){x, y, z}, 1, &point, NULL));
    assert_int_equal(info.is_water, point.substance == VFR_WATER);
    return info;
}
