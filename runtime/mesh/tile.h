// A tile: 32 cells each way, the unit in which the world is meshed.
#ifndef VFR_MESH_TILE_H
#define VFR_MESH_TILE_H

#include "runtime/include/vfr.h"

enum {
    VFR_EDGE_STEPS = 1 << 16, // a vertex lies on a lattice edge, at a multiple of one step
    VFR_EDGE_MARGIN = 1 << 8, // and this many steps or more from its ends, so that no triangle is flat
};

// Triangles wind counter-clockwise seen from the air. Every vertex is used.
typedef struct {
    VfrTileKey key;
    double cell; // the width of this tile's cells in metres
    const VfrVertex *vertices;
    const VfrSurface *surfaces; // one for each vertex
    const uint32_t *indices;
    size_t vertex_count, triangle_count;
    size_t lattice_vertex_count,
        lattice_triangle_count; // these come first; the rest are closed shells of thin shapes
    const char *pool;           // the name of the pool whose water this is, or NULL for rock
} VfrTileMesh;

// A streamed tile, as the exporters and the renderer take it. Its pool has no name.
static inline VfrTileMesh vfr_mesh_of_tile(const VfrTile *tile) {
    return (VfrTileMesh){tile->key,
                         tile->cell,
                         tile->vertices,
                         tile->surfaces,
                         tile->indices,
                         tile->vertex_count,
                         tile->triangle_count,
                         .lattice_triangle_count = tile->lattice_triangle_count,
                         .pool = tile->layer == VFR_LAYER_WATER ? "" : NULL};
}

// A vertex's coordinate in metres. The sum is exact, so tiles that share a vertex agree to the bit.
static inline double vfr_vertex_coordinate(const VfrTileMesh *mesh, const VfrVertex *vertex, int axis) {
    return ((double)mesh->key.position[axis] * VFR_TILE_CELLS + vertex->position[axis]) * mesh->cell;
}

#endif
