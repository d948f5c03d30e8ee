// A pool's surface, as one mesh. Its edge is read from the conformed rock, so it has the very same vertices,
// whichever tiles and levels of detail that rock is in.
#ifndef VFR_WATER_SHEET_H
#define VFR_WATER_SHEET_H

#include "runtime/mesh/mesher.h"
#include "runtime/water/delaunay.h"
#include "runtime/water/waters.h"

// In steps from the pool's origin, with the water to its left.
typedef struct {
    VfrMapPoint ends[2];
} VfrShoreEdge;

typedef VFR_ARRAY(VfrShoreEdge) VfrShore;

// Adds the part of a pool's shore that a conformed tile has. This and the next are false if memory runs out.
bool vfr_gather_shore(VfrShore *shore, const VfrWater *water, const VfrTileMesh *mesh,
                      const VfrAllocator *allocator);

// The result does not depend on the order of the shore's edges. Each vertex's tone is the
// depth there, in units of VFR_DEPTH_OF_TONE. It needs the runtime's floating-point mode.
bool vfr_mesh_water(VfrSampler *sampler, const VfrWater *water, const VfrShore *shore, VfrTileBuffer *buffer);

#endif
