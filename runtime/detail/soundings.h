// Looks for what a lattice cannot hold. Equal signs at its samples can hide a sheet, a wall between two
// cavities or a narrow passage, and the mesh then says nothing of them.
#ifndef VFR_DETAIL_SOUNDINGS_H
#define VFR_DETAIL_SOUNDINGS_H

#include "runtime/mesh/mesher.h"

// The error in metres that comes of what a feature, which is among the sampler's found ones, makes in the
// tile that is thinner than a cell.
double vfr_sound_feature(VfrSampler *sampler, uint32_t feature, bool starts_as_air,
                         const VfrTileLattice *lattice);

#endif
