// A world's pools, once they are filled. They never change, so any number of threads may read them.
#ifndef VFR_WATER_WATERS_H
#define VFR_WATER_WATERS_H

#include "runtime/water/flood.h"

typedef struct {
    const VfrPoolPlan *plan;
    VfrFlood flood;
    VfrFlood highest;    // before any edit, at the highest of its watermarks, if the runtime paints those
    VfrFloodList trials; // that settled its level after the last edit, for the next to go on from
    VfrBox zone;         // outside which it changes no rock, and no point is water
    double wanted_level; // the recipe's, or an edit's
    bool spares_route;   // it stands lower than that, to keep a protected route dry
} VfrWater;

// Where the layout's pools can ever be, whatever the edits.
typedef struct {
    VfrIndex index;   // of a box for each plan, which holds its zone and a metre round its reach
    uint32_t *places; // for each plan, 1 + its place among the pools, or 0 if it made none
} VfrPoolMap;

typedef struct VfrWaters {
    atomic_uint holds; // snapshots share them
    const VfrPoolMap *map;
    size_t count;
    VfrWater pools[]; // in order of identity; edits may leave one with no water
} VfrWaters;

// As some edits leave them. NULL in a world with no pools.
static inline const VfrWaters *vfr_waters_in(const VfrWorld *world, const VfrEdits *edits) {
    return edits && edits->waters ? edits->waters : world->waters;
}

static inline const VfrWaters *vfr_waters_of(const VfrSampler *sampler) {
    return vfr_waters_in(sampler->world, sampler->edits);
}

// Gives each pool that could touch a box, in no stated order, and then NULL. The waters may be NULL.
typedef struct {
    const VfrWaters *waters;
    VfrIndexWalk walk;
} VfrWaterSearch;

const VfrWater *vfr_first_water_near(VfrWaterSearch *search, const VfrWaters *waters, const VfrBox *box);
const VfrWater *vfr_next_water_near(VfrWaterSearch *search);

#define VFR_EACH_WATER_NEAR(water, search, waters, box) \
    for (const VfrWater *water = vfr_first_water_near(search, waters, box); water; \
         water = vfr_next_water_near(search))

// The least length that the rock near a shore is measured by: a spacing, or a cell if that is larger.
static inline double vfr_shore_span(const VfrWorld *world) {
    int power;
    double spacing = vfr_water_spacing(world->layout.cell, &power);
    return VFR_MAX(spacing, world->layout.cell);
}

// Fills the layout's pools, of which there must be some. It fails if one leaks, starts in rock, meets another
// or drowns a route. It needs the runtime's floating-point mode. Release the result either way. Its map lies
// in the arena.
bool vfr_waters_create(VfrSampler *sampler, VfrArena *arena, VfrWaters **waters, VfrError *error);
void vfr_waters_release(VfrWaters *waters, const VfrAllocator *allocator);

// With one hold, and room for so many pools. NULL if memory runs out.
VfrWaters *vfr_waters_allocate(const VfrPoolMap *map, size_t count, const VfrAllocator *allocator);

// Gives a pool that has its flood its zone.
void vfr_find_zone(VfrWater *water, const VfrWorld *world);

// The first point of a route at which a flood is deeper than its walker wades, or NULL.
const double *vfr_find_drowning(const VfrFlood *flood, const VfrRoute *route);

// There must be one.
const VfrWater *vfr_water_with_id(const VfrWaters *waters, uint64_t id);

// The pool that fills a point, given that it is not rock, or NULL.
const VfrWater *vfr_water_at(const VfrWaters *waters, const double point[3]);

#endif
