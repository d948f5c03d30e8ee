// Lays out and meshes the showcase with an object's kernels and with the JIT's in turn, and gives the best
// processor time of each.
#include "tests/hosts/hosting.h"

#include <stdio.h>
#include <time.h>

enum { OBJECT, JIT, SOURCE_COUNT, ROUNDS = 9 };
static const double target = 1.05;

extern const VfrKernels vfr_kernels_showcase;

int main(void) {
    Arena arena = {0};
    VfrRecipeDefinition file = read_recipe(&arena, SHOWCASE);
    VfrJitDefinition source = jit_for(file);
    VfrJit *jit = vfr_jit_create(&source, NULL);
    assert_non_null(jit);
    const VfrKernels *kernels[SOURCE_COUNT] = {
        [OBJECT] = &vfr_kernels_showcase, [JIT] = vfr_jit_kernels(jit)};
    double best_ms[SOURCE_COUNT] = {INFINITY, INFINITY};
    for (int turn = 0; turn < ROUNDS * SOURCE_COUNT; turn++) {
        int which = turn % SOURCE_COUNT;
        VfrRecipe *recipe = load_with(file, kernels[which]);
        clock_t start = clock();
        bake_recipe(recipe);
        best_ms[which] = fmin(best_ms[which], (double)(clock() - start) * 1000 / CLOCKS_PER_SEC);
        vfr_recipe_destroy(recipe);
    }
    printf("object %.1f ms, JIT %.1f ms: %.3f times, against a target of at most %.2f\n", best_ms[OBJECT],
           best_ms[JIT], best_ms[OBJECT] / best_ms[JIT], target);
    vfr_jit_destroy(jit);
    arena_free(&arena);
    return 0;
}
