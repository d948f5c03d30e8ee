// Workers take tiles in order. Whichever finishes the oldest one delivers it, and those after it
// that are ready, while the others go on meshing up to a window ahead.
#include "runtime/bake/shores.h"

enum { WINDOW_PER_WORKER = 32 };

typedef struct Slot {
    VfrTileBuffer buffer;
    VfrError error;
    bool failed;
    struct Slot *next_free;
} Slot;

// All that changes is guarded by the pool's lock, but for the report, which the deliverer owns.
typedef struct {
    const VfrWorld *world;
    const VfrPlan *plan;
    VfrPool *pool;
    VfrTileSink *sink;
    void *context;
    VfrBakeReport *report;
    VfrError *error;
    VfrBakedShore *shores;
    Slot **ready; // by tile number, modulo the window
    Slot *free;   // the most recently used first, as it is still in cache
    size_t window, taken, delivered;
    uint64_t field_evaluations, paint_evaluations;
    bool delivering, failed;
} Bake;

// A tile's failure is reported in its turn, so that the message does not depend on timing.
static bool deliver(Bake *bake, Slot *slot) {
    const VfrTileMesh *mesh = &slot->buffer.mesh;
    if (slot->failed) return false;
    vfr_count_mesh(bake->report, mesh, slot->buffer.hash);
    return vfr_read_shores(bake->shores, bake->world, bake->plan, mesh, &slot->error) &&
           bake->sink(bake->context, mesh, &slot->error);
}

static void fail(Bake *bake, const VfrError *error) {
    if (!bake->failed) *bake->error = *error;
    bake->failed = true;
    vfr_pool_wake(bake->pool);
}

static void deliver_ready(Bake *bake) {
    bake->delivering = true;
    while (!bake->failed && bake->ready[bake->delivered % bake->window]) {
        Slot *slot = bake->ready[bake->delivered % bake->window];
        vfr_pool_unlock(bake->pool);
        bool done = deliver(bake, slot);
        vfr_pool_lock(bake->pool);
        if (!done) fail(bake, &slot->error);
        if (!bake->free) vfr_pool_wake(bake->pool);
        bake->ready[bake->delivered++ % bake->window] = NULL;
        slot->next_free = bake->free;
        bake->free = slot;
    }
    bake->delivering = false;
}

static void work(void *context, unsigned worker) {
    (void)worker;
    Bake *bake = context;
    VfrMesher *mesher = vfr_bake_mesher(bake->world, bake->plan);
    VfrConformer conformer = {0};
    vfr_pool_lock(bake->pool);
    if (!mesher) fail(bake, &(VfrError){.status = VFR_ERROR_MEMORY, .message = "out of memory"});
    while (!bake->failed && bake->taken < bake->plan->tiles.count) {
        Slot *slot = bake->free;
        if (!slot) {
            vfr_pool_wait(bake->pool);
            continue;
        }
        bake->free = slot->next_free;
        size_t tile = bake->taken++;
        vfr_pool_unlock(bake->pool);
        slot->failed = !vfr_bake_tile(mesher, &conformer, bake->plan->part, bake->plan->tiles.items[tile],
                                      &slot->buffer, &slot->error);
        vfr_pool_lock(bake->pool);
        bake->ready[tile % bake->window] = slot;
        if (!bake->delivering) deliver_ready(bake);
    }
    if (mesher) {
        bake->field_evaluations += vfr_mesher_sampler(mesher)->field_evaluations;
        bake->paint_evaluations += vfr_mesher_sampler(mesher)->paint_evaluations;
    }
    vfr_pool_unlock(bake->pool);
    vfr_conformer_free(&conformer, &bake->world->allocator);
    vfr_mesher_destroy(mesher);
}

bool vfr_bake(const VfrWorld *world, const VfrPlan *plan, VfrPool *pool, VfrTileSink *sink, void *context,
              VfrBakeReport *report, VfrError *error) {
    *report = (VfrBakeReport){0};
    Bake bake = {world,   plan,   pool,  sink,
                 context, report, error, .window = (size_t)vfr_pool_size(pool) * WINDOW_PER_WORKER};
    Slot *slots = vfr_allocate(&world->allocator, bake.window, sizeof *slots);
    bake.ready = (Slot **)vfr_allocate(&world->allocator, bake.window, sizeof(Slot *));
    if (plan->pools.count)
        bake.shores = vfr_allocate(&world->allocator, plan->pools.count, sizeof *bake.shores);
    if (slots && bake.ready && (bake.shores || !plan->pools.count)) {
        for (size_t i = 0; i < bake.window; i++) slots[i].next_free = bake.free, bake.free = &slots[i];
        vfr_pool_run(pool, work, &bake);
        for (size_t i = 0; i < bake.window; i++) vfr_tile_buffer_free(&slots[i].buffer, &world->allocator);
    } else {
        bake.failed = !VFR_FAIL_MEMORY(error);
    }
    vfr_free(&world->allocator, slots);
    vfr_free(&world->allocator, (void *)bake.ready);
    report->field_evaluations = bake.field_evaluations;
    report->paint_evaluations = bake.paint_evaluations;
    bool done = !bake.failed &&
                (!bake.shores || vfr_bake_water(bake.shores, world, plan, sink, context, report, error));
    vfr_baked_shores_free(bake.shores, world, plan);
    return done;
}
