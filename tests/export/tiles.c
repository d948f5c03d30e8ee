// The tiles keep the mesher's rules: vertices lie on lattice edges, a margin or more from their ends.
#include "tests/export/tiles.h"

#include <stdlib.h>

const char *const mesh_paths[MESH_FORMAT_COUNT] = {
    [MESH_GLB] = "out.glb",
    [MESH_OBJ] = "out.obj",
    [MESH_PLY] = "out.ply",
    [MESH_STL] = "out.stl",
};

Tiles *tiles_create(double cell) {
    Tiles *tiles = calloc(1, sizeof *tiles);
    if (!tiles) abort();
    static const VfrMaterial rock = {"rock", {0.4f, 0.4f, 0.4f}, {0.3f, 0.3f, 0.3f}, .roughness = 0.9f};
    tiles->meaning = (MeshFileOptions){.materials = &rock, .material_count = 1};
    tiles->cell = cell;
    tiles->box = VFR_EMPTY_BOX;
    return tiles;
}

void tiles_destroy(Tiles *tiles) {
    vfr_arena_free(&tiles->arena);
    free(tiles);
}

static void add_tile(Tiles *tiles, VfrTileMesh tile) {
    if (tiles->count == MAX_TILES) abort();
    tile.cell = ldexp(tiles->cell, tile.key.level);
    tiles->tiles[tiles->count++] = tile;
    for (size_t i = 0; i < tile.vertex_count; i++) {
        VfrBox point;
        for (int k = 0; k < 3; k++)
            point.low[k] = point.high[k] = vfr_vertex_coordinate(&tile, &tile.vertices[i], k);
        vfr_box_include(&tiles->box, &point);
    }
}

void tiles_add_bubble(Tiles *tiles, const double metres[3], int level, const int arms[6]) {
    static const uint32_t windings[2][3] = {{0, 1, 2}, {0, 2, 1}};
    for (int octant = 0; octant < 8; octant++) {
        VfrVertex *vertices = vfr_arena_allocate(&tiles->arena, 3, sizeof *vertices);
        VfrTileMesh tile = {.key.level = level, .vertices = vertices, .vertex_count = 3, .triangle_count = 1};
        int mirrored = 0;
        for (int k = 0; k < 3; k++) {
            int side = octant >> k & 1;
            float sign = side ? 1 : -1;
            tile.key.position[k] =
                (int32_t)lrint(metres[k] / ldexp(tiles->cell * VFR_TILE_CELLS, level)) + side - 1;
            for (int i = 0; i < 3; i++) vertices[i].position[k] = side ? 0 : VFR_TILE_CELLS;
            vertices[k].position[k] += sign * (float)arms[2 * k + side] / VFR_EDGE_STEPS;
            vertices[k].normal[k] = -sign;
            mirrored ^= side;
        }
        tile.indices = windings[mirrored];
        add_tile(tiles, tile);
    }
}

void tiles_add_crowd(Tiles *tiles, size_t vertex_count, size_t triangle_count) {
    VfrVertex *vertices = vfr_arena_allocate(&tiles->arena, vertex_count, sizeof *vertices);
    uint32_t *indices = vfr_arena_allocate(&tiles->arena, 3 * triangle_count, sizeof *indices);
    for (size_t i = 0; i < vertex_count; i++) {
        size_t point = i / 3;
        vertices[i] = (VfrVertex){.normal = {-2.0f / 7, 3.0f / 7, 6.0f / 7}};
        for (int k = 0; k < 3; k++, point /= VFR_TILE_CELLS)
            vertices[i].position[k] = (float)(point % VFR_TILE_CELLS);
        vertices[i].position[i % 3] += (float)(VFR_EDGE_MARGIN + i * 7919 % 65000) / VFR_EDGE_STEPS;
    }
    for (size_t i = 1; i < 3 * triangle_count; i++)
        indices[i] = indices[i - 1] + 1 < vertex_count ? indices[i - 1] + 1 : 0;
    add_tile(tiles, (VfrTileMesh){.key.position = {(int32_t)tiles->count, -1, 2},
                                  .vertices = vertices,
                                  .indices = indices,
                                  .vertex_count = vertex_count,
                                  .triangle_count = triangle_count});
}

void tiles_add_splinters(Tiles *tiles, double east, size_t count, double side) {
    VfrVertex *vertices = vfr_arena_allocate(&tiles->arena, 3 * count, sizeof *vertices);
    uint32_t *indices = vfr_arena_allocate(&tiles->arena, 3 * count, sizeof *indices);
    for (uint32_t i = 0; i < 3 * count; i++) {
        uint32_t start = i / 3 * 7919;
        vertices[i] =
            (VfrVertex){{33 + (float)start / VFR_EDGE_STEPS, -(float)start / VFR_EDGE_STEPS, -20}, {0, 0, 1}};
        if (i % 3)
            vertices[i].position[i % 3 - 1] +=
                (float)ceil(side / tiles->cell * VFR_EDGE_STEPS) / VFR_EDGE_STEPS;
        indices[i] = i;
    }
    add_tile(tiles, (VfrTileMesh){.key.position = {(int32_t)(east / tiles->cell / VFR_TILE_CELLS)},
                                  .vertices = vertices,
                                  .indices = indices,
                                  .vertex_count = 3 * count,
                                  .triangle_count = count});
}

MeshFile *tiles_begin(const Tiles *tiles, MeshFormat format, const char *name, VfrError *error) {
    MeshFileOptions options = tiles->meaning;
    options.path = mesh_paths[format], options.format = format, options.name = name;
    options.box = tiles->box, options.cell = tiles->cell;
    return mesh_file_begin(&options, error);
}

bool tiles_write(const Tiles *tiles, MeshFormat format, const char *name, VfrError *error) {
    MeshFile *file = tiles_begin(tiles, format, name, error);
    if (!file) return false;
    for (size_t i = 0; i < tiles->count; i++) {
        if (mesh_file_add(file, &tiles->tiles[i], error)) continue;
        mesh_file_abandon(file);
        return false;
    }
    return mesh_file_finish(file, error);
}
