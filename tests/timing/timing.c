#include "tests/timing/timing.h"

#include "tests/hosts/hosting.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

double next_number(Trial *trial) {
    assert_non_null(*trial->arguments);
    return strtod(*trial->arguments++, NULL);
}

Subject open_subject(const Trial *trial) {
    Subject subject = {.recipe = load_with(trial->recipe, trial->recipe.kernels)};
    VfrError error;
    if (!(subject.cave = vfr_cave_create(subject.recipe, &trial->cave, &error)) ||
        !(subject.collider = vfr_collider_create(subject.cave, NULL, &error)))
        fail_msg("%s", error.message);
    return subject;
}

VfrJit *start_jit(VfrRecipeDefinition recipe) {
    VfrJitDefinition source = jit_for(recipe);
    source.cache_folder = getenv("VFR_CACHE");
    VfrError error;
    VfrJit *jit = vfr_jit_create(&source, &error);
    if (!jit) fail_msg("%s", error.message);
    return jit;
}

static bool add_spot(void *context, const VfrMarker *marker) {
    Spots *spots = context;
    if (!strcmp(marker->kind, "chamber") || !strcmp(marker->tag, "half"))
        spots->at[spots->count++] = plus(vector_of(marker->position), VECTOR(0, 0, 1.3));
    return spots->count < MOST_SPOTS;
}

Spots find_spots(VfrCave *cave) {
    Spots spots = {.count = 0};
    VfrVisitor visitor = {sizeof visitor, &spots, .marker = add_spot};
    assert_true(vfr_cave_visit(cave, &(VfrBox){{-100, -100, -100}, {100, 100, 100}}, &visitor, NULL));
    if (!spots.count) fail_msg("the cave has no chamber or passage near the origin");
    return spots;
}

VfrCapsule walker_at(Vector centre) {
    return (VfrCapsule){{centre.at[0], centre.at[1], centre.at[2]}, {0, 0, 0.54}, 0.34};
}

static void start_member(const char *name) {
    static const char *separator = "{";
    printf("%s\"%s\": ", separator, name);
    separator = ",\n ";
}

void report_number(const char *name, double value) {
    start_member(name);
    printf("%g", value);
}

void report_rounds(const char *name, double first, double next) {
    start_member(name);
    printf("{\"first\": %g, \"next\": %g}", first, next);
}

void report_spread(const char *name, Readings *readings) {
    double total = 0;
    for (size_t i = 0; i < readings->count; i++) total += readings->items[i];
    start_member(name);
    printf("{\"median\": %g, \"mean\": %g, \"95th\": %g, \"99th\": %g, \"worst\": %g}",
           percentile(readings, 50), total / (double)readings->count, percentile(readings, 95),
           percentile(readings, 99), percentile(readings, 100));
}

static const VfrKernels *load_kernels(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    const VfrKernels *kernels = library ? dlsym(library, "vfr_kernels_timed") : NULL;
    if (!kernels) fail_msg("%s", dlerror());
    return kernels;
}

int main(int count, char **arguments) {
    if (count < 4) return fputs("usage: see tests/timing/timing.h\n", stderr), 2;
    // Outside a test, cmocka says why an assertion failed only if it is to abort.
    setenv("CMOCKA_TEST_ABORT", "1", true);
    Trial trial = {.cave = vfr_default_cave(), .arguments = arguments + 4};
    trial.cave.has_seed = true;
    trial.random.seed = trial.cave.seed = strtoull(arguments[3], NULL, 10);
    trial.recipe = read_recipe(&trial.arena, arguments[1]);
    VfrJit *jit = strcmp(arguments[2], "jit") ? NULL : start_jit(trial.recipe);
    if (jit)
        trial.recipe.kernels = vfr_jit_kernels(jit);
    else if (strcmp(arguments[2], "interp") != 0)
        trial.recipe.kernels = load_kernels(arguments[2]);
    run_trial(&trial);
    puts("}");
    vfr_jit_destroy(jit);
    arena_free(&trial.arena);
    return 0;
}
