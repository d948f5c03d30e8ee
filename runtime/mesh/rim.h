// Which samples on a tile's six faces are air: all that a seam needs to know besides the vertices.
#ifndef VFR_MESH_RIM_H
#define VFR_MESH_RIM_H

#include "runtime/mesh/mesher.h"

// Face 2 * axis is the low one, and the next the high one.
enum { VFR_FACES = 6 };

// A face's own axes, of which u is the lower.
static inline int vfr_face_axis(int face, int which) {
    return which ? (face / 2 == 2 ? 1 : 2) : (face / 2 == 0 ? 1 : 0);
}

typedef struct {
    uint64_t air[VFR_FACES][VFR_TILE_CELLS + 1]; // bit u of word v
} VfrRim;

// These tell of the tile that vfr_mesh_lattice has just made. The second is for one with no lattice
// triangles.
void vfr_mesher_rim(const VfrMesher *mesher, VfrRim *rim);
bool vfr_mesher_is_air(const VfrMesher *mesher);

#endif
