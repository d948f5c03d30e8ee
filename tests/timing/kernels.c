// Lays out and meshes a cave, at its own seed, with the given kernels and with the JIT's in turn. It gives
// the best time of each.
#include "tests/hosts/hosting.h"
#include "tests/timing/timing.h"

enum { GIVEN, JIT, SOURCE_COUNT, ROUNDS = 5 };

void run_trial(Trial *trial) {
    VfrJit *jit = start_jit(trial->recipe);
    const VfrKernels *kernels[SOURCE_COUNT] = {[GIVEN] = trial->recipe.kernels, [JIT] = vfr_jit_kernels(jit)};
    double best_ms[SOURCE_COUNT] = {INFINITY, INFINITY};
    for (int turn = 0; turn < ROUNDS * SOURCE_COUNT; turn++) {
        int which = turn % SOURCE_COUNT;
        VfrRecipe *recipe = load_with(trial->recipe, kernels[which]);
        double start = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        bake_recipe(recipe);
        best_ms[which] = fmin(best_ms[which], read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start);
        vfr_recipe_destroy(recipe);
    }
    report_number("given_ms", best_ms[GIVEN]);
    report_number("jit_ms", best_ms[JIT]);
    vfr_jit_destroy(jit);
}
