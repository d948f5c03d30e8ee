// A small mesh, kept with a tree of boxes so that a moving body meets only the triangles near its path.
#ifndef VFR_QUERY_PATCH_H
#define VFR_QUERY_PATCH_H

#include "runtime/mesh/tile.h"
#include "runtime/query/vector.h"

typedef struct {
    float position[3]; // as in a VfrVertex
    uint32_t material;
    uint64_t feature;
} VfrPatchVertex;

typedef struct {
    double corner[3], cell; // the corner is in cells
    VfrPatchVertex *vertices;
    const uint32_t *indices;
    const struct VfrPatchNode *nodes; // level by level, from the leaves up
    uint32_t triangle_count, level_count, level_start[8];
} VfrPatch;

// Copies a mesh that has triangles, and leaves its materials and features to the caller. NULL if memory runs
// out.
VfrPatch *vfr_patch_create(const VfrTileMesh *mesh, VfrArena *arena);

// A box that moves in a straight line.
typedef struct {
    Vector from, direction, half_size;
    double reach; // may be shortened while triangles are met
} VfrPath;

typedef struct {
    Vector corners[3]; // from the path's start; a vertex that patches share is the same to the bit
    const VfrPatchVertex *vertices[3];
} VfrFacet;

typedef void VfrMeetFacet(void *context, const VfrFacet *facet);

// Meets every triangle that the box touches on its way, and some others.
void vfr_patch_meet(const VfrPatch *patch, const VfrPath *path, VfrMeetFacet *meet, void *context);

#endif
