// A small mesh, kept with a tree of boxes so that a moving body meets only the triangles near its path.
#ifndef VFR_QUERY_PATCH_H
#define VFR_QUERY_PATCH_H

#include "runtime/base/vector.h"
#include "runtime/mesh/tile.h"

typedef struct {
    float position[3]; // as in a VfrVertex
    uint32_t material;
    uint64_t feature;
} VfrPatchVertex;

typedef struct {
    double corner[3], cell; // the corner is in cells
    VfrPatchVertex *vertices;
    const uint32_t *indices;
    struct VfrPatchNode *nodes; // level by level, from the leaves up
    uint32_t vertex_count, triangle_count, level_count, level_start[8];
    double reach;                // of its motion; negative until that is known
    struct VfrPosedPatch *posed; // NULL until it is needed
} VfrPatch;

// Copies a mesh that has triangles, and leaves its materials and features to the caller. NULL if memory runs
// out.
VfrPatch *vfr_patch_create(const VfrTileMesh *mesh, VfrArena *arena);

// Its vertices at one moment. It is met through the tree at rest, with the path moved back by the middle of
// their shifts and widened by their spread, both in cells.
typedef struct VfrPosedPatch {
    uint64_t stamp;
    float shift[3], spread[3];
    float positions[][3];
} VfrPosedPatch;

VfrBox vfr_patch_box(const VfrPatch *patch);

static inline Vector vfr_patch_position(const VfrPatch *patch, const float at[3]) {
    Vector position;
    for (int k = 0; k < 3; k++) position.at[k] = (patch->corner[k] + at[k]) * patch->cell;
    return position;
}

// A box that moves in a straight line.
typedef struct {
    Vector from, direction, half_size;
    double reach; // may be shortened while triangles are met
} VfrPath;

typedef struct {
    Vector corners[3]; // from the path's start; a vertex that patches share is the same to the bit
    const VfrPatchVertex *vertices[3];
    const VfrPatch *patch;
} VfrFacet;

typedef void VfrMeetFacet(void *context, const VfrFacet *facet);

// Meets every triangle that the box touches on its way, and some others. `posed` is NULL for the patch at
// rest.
void vfr_patch_meet(const VfrPatch *patch, const VfrPosedPatch *posed, const VfrPath *path,
                    VfrMeetFacet *meet, void *context);

// Whether that could meet any, wherever the patch is within its reach.
bool vfr_patch_is_near(const VfrPatch *patch, const VfrPath *path);

#endif
