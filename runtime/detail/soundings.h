// Looks for what a lattice cannot hold. Equal signs at its samples can hide a sheet, a wall between two
// cavities or a narrow passage, and the mesh then says nothing of them.
#ifndef VFR_DETAIL_SOUNDINGS_H
#define VFR_DETAIL_SOUNDINGS_H

#include "runtime/mesh/mesher.h"

// Whether a feature, which is among the sampler's found ones, makes rock or air in the tile that is thinner
// than a cell.
bool vfr_is_too_thin(VfrSampler *sampler, uint32_t feature, bool starts_as_air,
                     const VfrTileLattice *lattice);

#endif
