#include "runtime/atlas/district.h"

#include "runtime/base/float_mode.h"
#include "runtime/base/thread.h"
#include "runtime/motion/motion.h"
#include "runtime/water/refill.h"

// The last snapshot that was asked for, which the next goes on from.
typedef struct VfrLocalWater {
    VfrLock lock;
    VfrEdits *edits;
} LocalWater;

static bool add_pools(VfrWorld *world, VfrError *error) {
    if (world->layout.is_partial) {
        if (!(world->local_water = vfr_allocate(&world->allocator, 1, sizeof(LocalWater))))
            return VFR_FAIL_MEMORY(error);
        vfr_lock_start(&world->local_water->lock);
    }
    VfrSampler *sampler = vfr_sampler_create(world);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done =
        sampler ? vfr_waters_create(sampler, &world->arena, &world->waters, error) : VFR_FAIL_MEMORY(error);
    vfr_float_mode_leave(host_mode);
    vfr_sampler_destroy(sampler);
    return done;
}

VfrWorld *vfr_world_create(const VfrWorldDefinition *definition, VfrError *error) {
    VfrWorld *world = vfr_dry_world_create(definition, error);
    if (!world ||
        ((!world->layout.pools.count || add_pools(world, error)) && vfr_motion_create(world, error)))
        return world;
    vfr_world_destroy(world);
    return NULL;
}

void vfr_world_destroy(VfrWorld *world) {
    if (!world) return;
    if (world->local_water) {
        vfr_edits_release(world->local_water->edits);
        vfr_lock_end(&world->local_water->lock);
        vfr_free(&world->allocator, world->local_water);
    }
    vfr_waters_release(world->waters, &world->allocator);
    vfr_dry_world_destroy(world);
}

static bool follow(LocalWater *local, const VfrWorld *world, const VfrEdits *edits) {
    const VfrEdits *last = local->edits;
    if (last && last->roots[0] == edits->roots[0] && last->roots[1] == edits->roots[1]) return true;
    VfrEdits *next = vfr_edits_copy(edits);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = next && vfr_refill(next, last, world);
    vfr_float_mode_leave(host_mode);
    vfr_edits_release(done ? last : next);
    if (done) local->edits = next;
    return done;
}

bool vfr_add_local_water(const VfrWorld *world, const VfrEdits **edits) {
    LocalWater *local = world->local_water;
    if (!local || !*edits) return true;
    vfr_lock(&local->lock);
    bool done = follow(local, world, *edits);
    const VfrEdits *wet = done ? vfr_edits_hold(local->edits) : NULL;
    vfr_unlock(&local->lock);
    if (done) vfr_edits_release(*edits), *edits = wet;
    return done;
}
