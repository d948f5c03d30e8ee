// Derives how far a feature reaches from its bounds evaluator alone.
#ifndef VFR_WORLD_EXTENT_H
#define VFR_WORLD_EXTENT_H

#include "runtime/world/sampler.h"

// Replaces a guess, which may be anything, with a box outside which the feature is absent at every filter
// width. It is empty if the feature is, and reaches VFR_WORLD_LIMIT where no end can be proven. False if
// memory runs out.
bool vfr_find_extent(VfrSampler *sampler, const VfrFeature *feature, VfrBox *extent);

#endif
