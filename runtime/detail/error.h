// How far a tile's mesh is from the true rock, which decides how near it may be seen. It is found from the
// tile alone, with no finer mesh.
#ifndef VFR_DETAIL_ERROR_H
#define VFR_DETAIL_ERROR_H

#include "runtime/mesh/mesher.h"

// Call it straight after vfr_mesh_lattice, which leaves the features in the sampler. The error is in metres,
// and infinite if the tile must not be shown at all. False if memory runs out.
bool vfr_measure_error(VfrSampler *sampler, const VfrTileBuffer *buffer, bool starts_as_air, float *error);

#endif
