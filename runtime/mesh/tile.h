// A tile: 32 cells each way, the unit in which the world is meshed.
#ifndef VFR_MESH_TILE_H
#define VFR_MESH_TILE_H

#include <stddef.h>
#include <stdint.h>

enum {
    VFR_TILE_CELLS = 32,
    VFR_EDGE_STEPS = 1 << 16, // a vertex lies on a lattice edge, at a multiple of one step
    VFR_EDGE_MARGIN = 1 << 8, // and this many steps or more from its ends, so that no triangle is flat
};

// A tile's cells are 2^level world cells wide, and its position counts tiles of that size.
typedef struct {
    int32_t position[3];
    int32_t level;
} VfrTileKey;

typedef struct {
    float position[3]; // in cells from the tile's corner, and exact; 0 to 32 but for thin shapes
    float normal[3];   // of unit length, into the air
} VfrVertex;

// What a vertex is made of. Where two materials meet it is a mixture, so that their border is smooth.
typedef struct {
    uint8_t material, other; // among the world's
    uint8_t share;           // of `other`, in 255ths; at most 127
    uint8_t tone;            // of the finish's pattern, from its colour at 0 to its accent at 255
} VfrSurface;

// Triangles wind counter-clockwise seen from the air. Every vertex is used.
typedef struct {
    VfrTileKey key;
    double cell; // the width of this tile's cells in metres
    const VfrVertex *vertices;
    const VfrSurface *surfaces; // one for each vertex
    const uint32_t *indices;
    size_t vertex_count, triangle_count;
    size_t lattice_triangle_count; // these come first; the rest are closed shells of thin shapes
} VfrTileMesh;

// A vertex's coordinate in metres. The sum is exact, so tiles that share a vertex agree to the bit.
static inline double vfr_vertex_coordinate(const VfrTileMesh *mesh, const VfrVertex *vertex, int axis) {
    return ((double)mesh->key.position[axis] * VFR_TILE_CELLS + vertex->position[axis]) * mesh->cell;
}

#endif
