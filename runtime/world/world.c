#include "runtime/world/world.h"

#include "runtime/base/float_mode.h"
#include "runtime/world/extent.h"

// The layout may look at the world before it has made all of it, so extents are found in batches, in
// the order in which the features were made.
typedef struct {
    VfrWorld *world;
    VfrPool *pool;
    VfrSampler *sampler;
    VFR_ARRAY(VfrBox) extents; // by serial number
    size_t feature_count;      // that the batch under way brings it to
    bool failed[VFR_MAX_WORKERS];
} Survey;

static void find_extents(void *context, unsigned worker) {
    Survey *survey = context;
    const VfrLayout *layout = &survey->world->layout;
    size_t workers = survey->pool ? vfr_pool_size(survey->pool) : 1;
    VfrSampler *sampler = vfr_sampler_create(survey->world);
    bool done = sampler != NULL;
    for (size_t i = 0, turn = 0; done && i < layout->features.count; i++) {
        const VfrFeature *feature = &layout->features.items[i];
        if (feature->serial < survey->extents.count || feature->serial >= survey->feature_count) continue;
        if (turn++ / 8 % workers == worker)
            done = vfr_find_extent(sampler, feature, &survey->extents.items[feature->serial]);
    }
    vfr_sampler_destroy(sampler);
    survey->failed[worker] = !done;
}

static bool index_features(Survey *survey, size_t count) {
    VfrWorld *world = survey->world;
    world->extents = vfr_arena_allocate(&world->arena, count, sizeof *world->extents);
    if (!world->extents || !VFR_RESERVE(&world->allocator, survey->extents, count)) return false;
    survey->feature_count = count;
    if (survey->pool)
        vfr_pool_run(survey->pool, find_extents, survey);
    else
        find_extents(survey, 0);
    for (unsigned i = 0; i < VFR_MAX_WORKERS; i++)
        if (survey->failed[i]) return false;
    survey->extents.count = count;
    for (size_t i = 0; i < count; i++)
        world->extents[i] = survey->extents.items[world->layout.features.items[i].serial];
    return vfr_index_build(&world->index, world->extents, count, &world->arena);
}

static bool cast_for_layout(void *context, size_t feature_count, const VfrProbe *ray, VfrProbeHit *hit) {
    Survey *survey = context;
    if (!survey->sampler) survey->sampler = vfr_sampler_create(survey->world);
    return survey->sampler &&
           (feature_count == survey->extents.count || index_features(survey, feature_count)) &&
           vfr_probe(survey->sampler, ray, hit);
}

VfrWorld *vfr_world_create(const VfrWorldDefinition *definition, VfrError *error) {
    VfrWorld *world = vfr_allocate(&definition->allocator, 1, sizeof *world);
    if (!world) return (void)VFR_FAIL_MEMORY(error), NULL;
    world->module = definition->module;
    world->natives = definition->natives;
    world->routines = world->module->routines;
    world->scratch_size = world->natives ? 0 : world->module->scratch_size;
    world->instruction_set = vfr_instruction_set(definition->lanes);
    world->is_reference = definition->is_reference;
    world->allocator = world->arena.allocator = definition->allocator;

    VfrFloatMode host_mode = vfr_float_mode_enter();
    Survey survey = {.world = world, .pool = definition->pool};
    bool done = vfr_layout_run(&world->layout, world->module, &definition->overrides,
                               &(VfrProber){cast_for_layout, &survey}, &world->allocator, error) &&
                (index_features(&survey, world->layout.features.count) || VFR_FAIL_MEMORY(error));
    vfr_sampler_destroy(survey.sampler);
    vfr_free(&world->allocator, survey.extents.items);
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
