// Tiles made by hand, so that the writers are tested without the mesher.
#ifndef VFR_TESTS_EXPORT_TILES_H
#define VFR_TESTS_EXPORT_TILES_H

#include "compiler/export/mesh_file.h"

enum { MAX_TILES = 256 };

typedef struct {
    double cell;
    VfrBox box;
    VfrTileMesh tiles[MAX_TILES];
    size_t count;
    MeshFileOptions meaning; // the materials and markers: at first, one grey rock
    VfrArena arena;
} Tiles;

extern const char *const mesh_paths[MESH_FORMAT_COUNT];

Tiles *tiles_create(double cell);
void tiles_destroy(Tiles *tiles);

// One point of air at the corner of the tile nearest to `metres`: an octahedron with one triangle in
// each of eight tiles. Its arms, in steps, point to -X, +X, -Y, +Y, -Z and +Z.
void tiles_add_bubble(Tiles *tiles, const double metres[3], int level, const int arms[6]);

// A tile with many different vertices, which its triangles use in turn.
void tiles_add_crowd(Tiles *tiles, size_t vertex_count, size_t triangle_count);

// Small level triangles that lie beside and below their tile, which is this far east.
void tiles_add_splinters(Tiles *tiles, double east, size_t count, double side);

MeshFile *tiles_begin(const Tiles *tiles, MeshFormat format, const char *name, VfrError *error);
bool tiles_write(const Tiles *tiles, MeshFormat format, const char *name, VfrError *error);

#endif
