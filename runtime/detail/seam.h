// Joins a tile to its coarser neighbours. Its outermost cells give way a little, and a layer of seam cells
// fills the gap, each with four of the tile's squares on one side and one of the neighbour's on the other. A
// seam is made from the two meshes and their rims alone, so it is closed however much the two levels
// disagree.
#ifndef VFR_DETAIL_SEAM_H
#define VFR_DETAIL_SEAM_H

#include "runtime/mesh/rim.h"

typedef struct {
    uint32_t vertex;
    float position[3]; // before it gave way
} VfrMovedVertex;

// A tile's mesh, with all that is needed to take its seams off again. Seams' triangles come first, and their
// vertices last.
typedef struct {
    VfrTileMesh mesh;
    size_t seam_vertex_count, seam_triangle_count;
    const VfrMovedVertex *moved; // in the vertices' order
    size_t moved_count;
    const VfrRim *rim; // NULL if all its samples are alike
    bool is_air;       // and if so, whether they are air
} VfrPatch;

// Rounds the vertices on the lines where tiles of two levels can meet, so that the two levels' vertices there
// are either the same or a whole margin apart, and stay so in a file of floats. Do it before a tile of a view
// is finished.
void vfr_align_edge_vertices(VfrTileBuffer *buffer);

// Whether there is any surface where a tile meets the coarser one across a face.
bool vfr_needs_seam(const VfrWorld *world, const VfrPatch *fine, int face, const VfrPatch *coarse);

// One thread's scratch memory. Start with it zeroed.
typedef struct {
    VfrTileBuffer buffer;
    VFR_ARRAY(VfrMovedVertex) moved;
    VFR_ARRAY(uint32_t) corners; // of the seams' triangles
} VfrSewing;

void vfr_sewing_free(VfrSewing *sewing, const VfrAllocator *allocator);

// Makes the tile again with seams to those of `coarser` that are not NULL, in place of any that it has. The
// result lies in the sewing's memory, and its hash in that buffer. False if memory runs out.
bool vfr_sew(VfrSewing *sewing, const VfrWorld *world, const VfrPatch *fine,
             const VfrPatch *const coarser[VFR_FACES], VfrPatch *sewn);

#endif
