#include "runtime/world/world.h"

#include "runtime/base/float_mode.h"
#include "runtime/world/extent.h"

static bool prepare_routines(VfrWorld *world) {
    size_t count = (size_t)world->module->kernel_count * VFR_EVALUATOR_COUNT;
    world->routines = vfr_arena_allocate(&world->arena, count, sizeof *world->routines);
    for (size_t i = 0; world->routines && i < count; i++) {
        const VfrKernel *kernel = &world->module->kernels[i / VFR_EVALUATOR_COUNT];
        if (!vfr_routine_prepare(&world->routines[i], &kernel->evaluators[i % VFR_EVALUATOR_COUNT],
                                 &world->arena))
            return false;
        world->scratch_size = VFR_MAX(world->scratch_size, vfr_routine_scratch_size(&world->routines[i]));
    }
    return world->routines != NULL;
}

typedef struct {
    VfrWorld *world;
    unsigned workers;
    bool failed[VFR_MAX_WORKERS];
} ExtentJob;

static void find_extents(void *context, unsigned worker) {
    ExtentJob *job = context;
    VfrWorld *world = job->world;
    size_t count = world->layout.features.count;
    VfrSampler *sampler = vfr_sampler_create(world);
    bool done = sampler != NULL;
    for (size_t i = count * worker / job->workers; done && i < count * (worker + 1) / job->workers; i++)
        done = vfr_find_extent(sampler, &world->layout.features.items[i], &world->extents[i]);
    vfr_sampler_destroy(sampler);
    job->failed[worker] = !done;
}

static bool index_features(VfrWorld *world, VfrPool *pool) {
    size_t count = world->layout.features.count;
    world->extents = vfr_arena_allocate(&world->arena, count, sizeof *world->extents);
    if (!world->extents) return false;
    ExtentJob job = {.world = world, .workers = vfr_pool_size(pool)};
    vfr_pool_run(pool, find_extents, &job);
    for (unsigned i = 0; i < job.workers; i++)
        if (job.failed[i]) return false;
    return vfr_index_build(&world->index, world->extents, count, &world->arena);
}

VfrWorld *vfr_world_create(const VfrWorldDefinition *definition, VfrError *error) {
    VfrWorld *world = vfr_allocate(&definition->allocator, 1, sizeof *world);
    if (!world) return (void)VFR_FAIL_MEMORY(error), NULL;
    world->module = definition->module;
    world->natives = definition->natives;
    world->instruction_set = vfr_instruction_set(definition->lanes);
    world->is_reference = definition->is_reference;
    world->allocator = world->arena.allocator = definition->allocator;

    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done =
        vfr_layout_run(&world->layout, world->module, &definition->overrides, &world->allocator, error);
    if (done && !((world->natives || prepare_routines(world)) && index_features(world, definition->pool)))
        done = VFR_FAIL_MEMORY(error);
    vfr_float_mode_leave(host_mode);
    if (done) return world;
    vfr_world_destroy(world);
    return NULL;
}

void vfr_world_destroy(VfrWorld *world) {
    if (!world) return;
    VfrAllocator allocator = world->allocator;
    vfr_layout_free(&world->layout, &allocator);
    vfr_arena_free(&world->arena);
    vfr_free(&allocator, world);
}
