// How far a tile's mesh is from the true rock, which decides how near it may be seen. It is found from the
// tile alone, with no finer mesh.
#ifndef VFR_DETAIL_ERROR_H
#define VFR_DETAIL_ERROR_H

#include "runtime/mesh/mesher.h"

// Makes the tile's lattice, as vfr_mesh_lattice does, and aligns it for a view.
bool vfr_mesh_view_lattice(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error);

// The same, and finds its error in metres. That is infinite if the tile must not be shown at all. As soon as
// it is known to be past the tolerance, this stops, with an error that may be too small and perhaps with no
// lattice.
bool vfr_mesh_and_measure(VfrMesher *mesher, VfrTileKey key, float tolerance, VfrTileBuffer *buffer,
                          float *error, VfrError *failure);

#endif
