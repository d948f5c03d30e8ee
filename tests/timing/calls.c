// The C side of bindings/csharp/Benchmark, which loads it. Each job returns a sum that both sides must agree
// on.
#include "runtime/include/vfr.h"
#include "tests/timing/clock.h"

extern const VfrKernels vfr_kernels_sample;

typedef double Job(int count);
Job views, edits, rays, points;
double cpu_ms(void);
bool open_sample(const void *bytes, size_t byte_count);

static VfrRecipe *recipe;
static VfrCave *cave;
static VfrCollider *collider;
static VfrError error;

double cpu_ms(void) {
    return thread_ms();
}

bool open_sample(const void *bytes, size_t byte_count) {
    VfrRecipeDefinition file = vfr_default_recipe();
    file.bytes = bytes, file.byte_count = byte_count, file.kernels = &vfr_kernels_sample;
    recipe = vfr_recipe_load(&file, &error);
    cave = vfr_cave_create(recipe, NULL, &error);
    collider = vfr_collider_create(cave, NULL, &error);
    return collider;
}

static void spread(int i, double at[3]) {
    at[0] = i % 13 - 6, at[1] = i % 11 - 5, at[2] = i % 7 / 2.0 - 1.75;
}

double points(int count) {
    double sum = 0, at[3];
    VfrPointInfo answer;
    for (int i = 0; i < count; i++) {
        spread(i, at);
        if (vfr_query_points(cave, at, 1, &answer, &error)) sum += answer.substance;
    }
    return sum;
}

double rays(int count) {
    double sum = 0, direction[3];
    VfrHit hit;
    for (int i = 0; i < count; i++) {
        spread(i, direction);
        if (vfr_cast_ray(collider, (double[3]){0}, direction, 10, &hit, &error)) sum += hit.distance;
    }
    return sum;
}

double edits(int count) {
    VfrCave *dug = vfr_cave_create(recipe, NULL, &error);
    VfrEditResult result = vfr_default_edit_result();
    for (int i = 0; i < count; i++) {
        VfrEdit dig = vfr_default_edit();
        spread(i, dig.at);
        dig.radius = 1;
        vfr_edit(dug, &dig, &result, &error);
    }
    vfr_cave_destroy(dug);
    return (uint32_t)result.hash;
}

double views(int count) {
    uint64_t sum = 0;
    for (int view = 0; view < count; view++) {
        VfrStreamDefinition settings = vfr_default_stream();
        settings.workers = 0;
        VfrStream *stream = vfr_stream_create(cave, &settings, &error);
        VfrViewer viewer = vfr_default_viewer();
        viewer.error = 128;
        vfr_viewer_add(stream, &viewer, NULL, &error);
        VfrTransaction change;
        while (vfr_stream_wait(stream, &change, &error) == VFR_POLL_CHANGED)
            for (size_t i = 0; i < change.added_count; i++)
                for (size_t k = 0; k < 3 * (size_t)change.added[i].triangle_count; k++)
                    sum += change.added[i].indices[k];
        vfr_stream_destroy(stream);
    }
    return (double)sum;
}
