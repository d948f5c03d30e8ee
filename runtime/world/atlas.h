// A whole cave, as the worlds that cover it. A bounded cave is one world. An endless one is cut into upright
// columns, its *districts*, each laid out when it is first needed and forgotten when it has long been unused.
// Any number of threads may use an atlas.
#ifndef VFR_WORLD_ATLAS_H
#define VFR_WORLD_ATLAS_H

#include "runtime/world/sampler.h"

// A district is as wide as a tile of its level. Tiles from VFR_FIRST_DISTANT_LEVEL up come from distant ones,
// which lack what the recipe makes only `within_sight`.
enum { VFR_NEAR_DISTRICT_LEVEL = 3, VFR_DISTANT_DISTRICT_LEVEL = 6, VFR_FIRST_DISTANT_LEVEL = 2 };

typedef struct VfrAtlas VfrAtlas;

// The definition's region is ignored, and its pool is used only during this call. NULL on failure.
VfrAtlas *vfr_atlas_create(const VfrWorldDefinition *definition, VfrError *error);
void vfr_atlas_destroy(VfrAtlas *atlas);

// A world that lasts as long as the atlas, for its settings and materials. It may lack any feature.
const VfrWorld *vfr_atlas_home(const VfrAtlas *atlas);

// A hold on one district.
typedef struct {
    const VfrWorld *world;
    VfrBox column;   // the points that belong to it, but for the high faces
    VfrBox complete; // it has every feature that touches this, which is 32 cells wider each way
    VfrSampler *sampler;
    struct VfrDistrict *district;
    bool is_new; // it was laid out for this lease
} VfrLease;

// Leases the near district that holds a point, with a sampler of it for this thread. It waits if another
// thread is laying the district out.
bool vfr_atlas_lease(VfrAtlas *atlas, const double point[3], VfrLease *lease, VfrError *error);

// Leases the district that a tile is made from, with no sampler. Unless it may wait for another thread, it
// then succeeds with no world. An endless cave has no tiles above VFR_DISTANT_DISTRICT_LEVEL.
bool vfr_atlas_lease_tile(VfrAtlas *atlas, VfrTileKey key, bool may_wait, VfrLease *lease, VfrError *error);

void vfr_atlas_release(VfrAtlas *atlas, VfrLease *lease);

// How many layouts it has run.
uint64_t vfr_atlas_layout_count(VfrAtlas *atlas);

#endif
