// Meshes one tile at a time. A mesher is one thread's scratch memory.
#ifndef VFR_MESH_MESHER_H
#define VFR_MESH_MESHER_H

#include "runtime/mesh/tile.h"
#include "runtime/world/sampler.h"
#include "runtime/world/tiles.h"

enum { VFR_MAX_OVERLAP = 4096 }; // features of the recipe whose extents may touch one tile

// Owns a mesh's memory, which is reused from tile to tile. Start with it zeroed.
typedef struct {
    VfrTileMesh mesh;
    uint64_t hash; // of the key, the cell, the vertices and the indices; 0 for an empty tile
    VFR_ARRAY(VfrVertex) vertices;
    VFR_ARRAY(VfrSurface) surfaces;
    VFR_ARRAY(uint32_t) indices;
} VfrTileBuffer;

static inline void vfr_point_mesh_at_buffer(VfrTileBuffer *buffer) {
    buffer->mesh.vertices = buffer->vertices.items;
    buffer->mesh.surfaces = buffer->surfaces.items;
    buffer->mesh.indices = buffer->indices.items;
}

void vfr_tile_buffer_free(VfrTileBuffer *buffer, const VfrAllocator *allocator);

typedef struct VfrMesher VfrMesher;

// NULL if memory runs out.
VfrMesher *vfr_mesher_create(const VfrWorld *world);
void vfr_mesher_destroy(VfrMesher *mesher);
VfrSampler *vfr_mesher_sampler(VfrMesher *mesher);

// The collision mesh is the lattice's triangles, without the thin shapes. Water is no mesher's work.
typedef enum { VFR_PART_ALL, VFR_PART_ROCK, VFR_PART_WATER, VFR_PART_COLLISION } VfrPart;

// A new mesher makes the rock.
void vfr_mesher_set_part(VfrMesher *mesher, VfrPart part);

// A finished mesh, with no seams, that was made with other edits or the same.
typedef struct {
    const VfrTileMesh *mesh;
    const VfrEdits *edits;
    bool is_air; // its first sample
} VfrEarlierTile;

// Until this is set to NULL, the mesher makes that tile alone, and only evaluates what the edits have
// changed. The bytes are the same.
void vfr_mesher_set_earlier(VfrMesher *mesher, const VfrEarlierTile *earlier);

// The result depends on the world, the part and the key alone. This and those below need the runtime's
// floating-point mode.
bool vfr_mesh_tile(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error);

// The same in two halves, so that a tile can be judged by its lattice before the rest is paid for.
bool vfr_mesh_lattice(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error);
bool vfr_mesh_finish(VfrMesher *mesher, VfrTileBuffer *buffer, VfrError *error);

// With no earlier mesh, the first half leaves the solids that it used in the sampler. This is for where none
// of them is.
bool vfr_mesher_starts_as_air(const VfrMesher *mesher);

// After the first half, leaves in the sampler the solids that bounds allow in that tile, which are the same
// for every back end, and says whether it is air where none of them is. False if memory runs out.
bool vfr_mesher_find_solids(VfrMesher *mesher, VfrTileKey key, bool *starts_as_air);

// Gives surfaces to loose vertices, each of which starts with its own feature's material. False if memory
// runs out.
bool vfr_mesh_paint(VfrMesher *mesher, VfrTileBuffer *buffer);

// The collision mesh in those of a tile's cells that touch a box, once the plugs are dug out. It has no
// surfaces and no hash.
bool vfr_mesh_unplugged(VfrMesher *mesher, VfrTileKey key, const VfrBox *box, VfrTileBuffer *buffer,
                        VfrError *error);

// One thin shape's shell, as its tile has it, with no hash. False if memory runs out.
bool vfr_mesh_thin_shape(VfrMesher *mesher, const VfrFeature *feature, VfrTileBuffer *buffer);

// Some of a lattice line's samples, one to a bit.
static inline uint64_t bits_from_to(int first, int last) {
    return ((uint64_t)2 << last) - ((uint64_t)1 << first);
}

// A coarse tile leaves out the thin shapes that are shorter than its cell.
static inline bool vfr_is_too_short(const VfrBox *extent, double cell) {
    return vfr_box_longest_side(extent) < cell;
}

// The cells of level 0 that lie wholly within the world's bounds. No level goes beyond them.
VfrBox vfr_meshed_bounds(const VfrLayout *layout);

// The bytes that it holds.
size_t vfr_mesher_size(const VfrMesher *mesher);
size_t vfr_tile_buffer_size(const VfrTileBuffer *buffer);

// The lattice points of a tile that lie within the world's bounds, from `first` to `last` along
// each axis, counted from the tile's corner, and the box that they span.
typedef struct {
    double cell;
    double corner[3]; // in cells
    int first[3], last[3];
    VfrBox box;
} VfrTileLattice;

// Which of those points are air, by the features that the sampler has found, in their order. The lattice's
// corner may be any. It gives a word for each line along X, whose bit x is that sample's, or NULL if memory
// runs out.
// Only the samples in `wanted`, which has such words too, are sure to be right.
enum { VFR_LINES_IN_LAYER = VFR_TILE_CELLS + 2 }; // line (y, z) is word y + z times this
const uint64_t *vfr_find_lattice_air(VfrMesher *mesher, const VfrTileLattice *lattice, const uint64_t *wanted,
                                     bool starts_as_air);

// The same for the points that one mark holds, which takes the place of what the sampler has found.
const uint64_t *vfr_find_lattice_mark(VfrMesher *mesher, const VfrTileLattice *lattice, VfrMark *mark);

// False if the tile has no cell within the bounds.
bool vfr_tile_lattice(const VfrWorld *world, VfrTileKey key, VfrTileLattice *lattice);

#endif
