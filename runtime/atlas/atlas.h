// A whole cave, as the worlds that cover it. A bounded cave is one world. An endless one is cut into upright
// columns, its *districts*, each laid out when it is first needed and forgotten when it has long been unused.
// Any number of threads may use an atlas.
#ifndef VFR_ATLAS_ATLAS_H
#define VFR_ATLAS_ATLAS_H

#include "runtime/atlas/district.h"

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
    const VfrEdits *edits; // that the sampler was given
    struct VfrDistrict *district;
    bool is_new; // it was laid out for this lease
} VfrLease;

// Leases the near district that holds a point, with a sampler of it and of the current edits for this thread.
// It waits if another thread is laying the district out.
bool vfr_atlas_lease(VfrAtlas *atlas, const double point[3], VfrLease *lease, VfrError *error);

// Leases the district that a tile is made from, with no sampler. Unless it may wait for another thread, it
// then succeeds with no world. An endless cave has no tiles above VFR_DISTANT_DISTRICT_LEVEL.
bool vfr_atlas_lease_tile(VfrAtlas *atlas, VfrTileKey key, bool may_wait, VfrLease *lease, VfrError *error);

void vfr_atlas_release(VfrAtlas *atlas, VfrLease *lease);

// Changes one user's share of the districts that are kept. Give it back before the atlas is destroyed.
void vfr_atlas_reserve(VfrAtlas *atlas, size_t *reserved, size_t wanted);

// The current snapshot of the edits, provisional ones included, with a hold that vfr_edits_release gives up.
// It is NULL until the first edit. Give it to a sampler as its `edits`. runtime/marks/edits.h can compare two
// snapshots, and say whether a dig touches a box. Release every hold before the atlas is destroyed.
const VfrEdits *vfr_atlas_hold_edits(VfrAtlas *atlas);

// Makes a snapshot the current one, with a hold of the atlas's own, and then tells the listeners.
void vfr_atlas_set_edits(VfrAtlas *atlas, const VfrEdits *edits);

// `changed` is called on the editing thread after each new snapshot, one call at a time. It may use any
// function here but the three that concern listeners, and may not edit.
typedef struct VfrListener {
    void (*changed)(void *context);
    void *context;
    struct VfrListener *next;
} VfrListener;

// The listener must stay where it is until it is removed. Removing it waits for a call that is under way, so
// hold no lock that `changed` takes.
void vfr_atlas_add_listener(VfrAtlas *atlas, VfrListener *listener);
void vfr_atlas_remove_listener(VfrAtlas *atlas, VfrListener *listener);

// The layout that has all of a bounded cave's features; for an endless cave, its home.
const VfrWorld *vfr_atlas_near(const VfrAtlas *atlas);
const VfrOverrides *vfr_atlas_overrides(const VfrAtlas *atlas);

// How many layouts it has run.
uint64_t vfr_atlas_layout_count(VfrAtlas *atlas);

#endif
