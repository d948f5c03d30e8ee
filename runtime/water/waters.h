// A world's pools, once they are filled. They never change, so any number of threads may read them.
#ifndef VFR_WATER_WATERS_H
#define VFR_WATER_WATERS_H

#include "runtime/water/flood.h"

typedef struct {
    double ends[2][2];
} VfrShoreLeg;

typedef struct {
    const VfrPoolPlan *plan;
    VfrFlood flood;
    VfrBox zone;                    // outside which it changes no rock, and no point is water
    VFR_ARRAY(VfrShoreLeg) outline; // the shore, once a spacing, for queries
    double wanted_level;            // the recipe's, or an edit's
    bool is_full;                   // it has water, at that level
    atomic_uint *holds;             // on its arrays, which snapshots share
} VfrWater;

typedef struct VfrWaters {
    size_t count;
    VfrWater pools[]; // in order of identity; edits may leave one with no water
} VfrWaters;

// As the sampler's edits leave them. NULL in a world with no pools.
static inline const VfrWaters *vfr_waters_in(const VfrWorld *world, const VfrEdits *edits) {
    return edits && edits->waters ? edits->waters : world->waters;
}

static inline const VfrWaters *vfr_waters_of(const VfrSampler *sampler) {
    return vfr_waters_in(sampler->world, sampler->edits);
}

// The least length that the rock near a shore is measured by: a spacing, or a cell if that is larger.
static inline double vfr_shore_span(const VfrWorld *world) {
    int power;
    double spacing = vfr_water_spacing(world->layout.cell, &power);
    return VFR_MAX(spacing, world->layout.cell);
}

// Fills the layout's pools, of which there must be some. It fails if one leaks, starts in rock, meets another
// or drowns a route. It needs the runtime's floating-point mode. Destroy the result either way.
bool vfr_waters_create(VfrSampler *sampler, VfrWaters **waters, VfrError *error);
void vfr_waters_destroy(VfrWaters *waters, const VfrAllocator *allocator);

// Gives a pool that has its flood all the rest. False if memory runs out.
bool vfr_survey_shore(VfrWater *water, VfrSampler *sampler);

// The pool that fills a point, given that it is not rock, or NULL.
const VfrWater *vfr_water_at(const VfrWaters *waters, const double point[3]);

// On the map.
double vfr_distance_to_shore(const VfrWater *water, const double point[3]);

#endif
