// Decides which tiles of a world to mesh at one resolution, at a cost that follows its surface.
#ifndef VFR_BAKE_PLAN_H
#define VFR_BAKE_PLAN_H

#include "runtime/mesh/mesher.h"

#define VFR_MAX_TRIANGLES 1e9
#define VFR_MAX_TILES 2e7

typedef struct {
    const VfrBox *region;        // only the tiles that touch this; NULL for all
    uint32_t shard, shard_count; // only part `shard`, from 0, of so many disjoint ones; 0 parts for all
    VfrPart part;
} VfrSelection;

bool vfr_is_selected(VfrTileKey key, double cell, const VfrSelection *selection);

// A pool's water goes whole to one shard, and to any region that touches it.
bool vfr_is_water_selected(VfrTileKey key, const VfrBox *box, const VfrSelection *selection);

typedef struct {
    VFR_ARRAY(VfrTileKey) tiles; // in Morton order; some may prove empty
    VfrBox box;                  // holds every vertex
    VfrPart part;
    const struct VfrWaters *waters;
    VfrIndexList pools; // those of them whose water is wanted, in order
} VfrPlan;

// Refuses, quickly, a world with no end or one plainly past the limits above. Free the plan
// whether or not this succeeds.
bool vfr_plan_tiles(VfrPlan *plan, const VfrWorld *world, const VfrSelection *selection, VfrError *error);

// The same for a world that is taken piece by piece. It gives only `tiles`: the nodes of one level, under
// `top`, that may hold surface in the region. From the root, it too refuses a world with no end.
bool vfr_plan_nodes(VfrPlan *plan, const VfrWorld *world, const VfrBox *region, VfrTileKey top, int32_t level,
                    VfrError *error);

bool vfr_refuse_endless(const VfrLayout *layout, VfrError *error);

void vfr_plan_free(VfrPlan *plan, const VfrWorld *world);

#endif
