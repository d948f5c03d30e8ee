// Kernels from the JIT and from a linked object: they give the interpreter's bytes, and the wrong ones are
// refused.
#include "compiler/jit/jit.h"
#include "runtime/format/kernels.h"
#include "tests/hosts/hosting.h"
#include "tests/runtime/scene.h"

extern const VfrKernels vfr_kernels_sample;

static Arena arena;
static VfrRecipeDefinition sample;
static VfrBakeReport interpreted;

static int start(void **state) {
    (void)state;
    sample = read_recipe(&arena, SAMPLE);
    VfrRecipe *recipe = load_with(sample, NULL);
    interpreted = bake_recipe(recipe);
    vfr_recipe_destroy(recipe);
    return interpreted.triangles < 10000;
}

static int finish(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

static void assert_same_mesh(const VfrKernels *kernels) {
    VfrRecipe *recipe = load_with(sample, kernels);
    assert_non_null(recipe->natives);
    assert_int_equal(bake_recipe(recipe).hash, interpreted.hash);
    vfr_recipe_destroy(recipe);
}

static void assert_refused(VfrRecipeDefinition file, const VfrKernels *kernels, const char *reason) {
    VfrError error;
    file.kernels = kernels;
    assert_null(vfr_recipe_load(&file, NULL));
    assert_null(vfr_recipe_load(&file, &error));
    assert_int_equal(error.status, VFR_ERROR_KERNELS);
    if (!strstr(error.message, reason)) fail_msg("%s", error.message);
}

static VfrKernels only_variant(VfrInstructionSet set) {
    VfrKernels kernels = {.header = vfr_kernels_sample.header};
    kernels.variants[set] = vfr_kernels_sample.variants[set];
    assert_non_null(kernels.variants[set]);
    return kernels;
}

static VfrRecipeDefinition ball_times(const char *factor) {
    Bytes bytes = compile_text(
        &arena, arena_format(&arena,
                             "cave 1\nshape ball(p: point) { (length(p - (0, 0, 0) m) - 2 m) * %s }\n"
                             "carve { shape: ball() }\n",
                             factor));
    VfrRecipeDefinition file = vfr_default_recipe();
    file.bytes = bytes.items, file.byte_count = bytes.count;
    return file;
}

static void the_jit_gives_the_interpreters_bytes(void **state) {
    (void)state;
    VfrJitDefinition source = jit_for(sample);
    source.lanes = 8;
    VfrJit *jit = vfr_jit_create(&source, NULL);
    assert_non_null(jit);
    assert_int_equal(jit_report(jit).lanes, 8);
    assert_same_mesh(vfr_jit_kernels(jit));
    vfr_jit_destroy(jit);
}

static void each_of_an_objects_variants_gives_them_too(void **state) {
    (void)state;
    for (VfrInstructionSet set = VFR_BASELINE; set <= vfr_instruction_set(0); set++) {
        VfrKernels kernels = only_variant(set);
        assert_same_mesh(&kernels);
    }
}

static void a_processor_gets_the_best_that_it_runs(void **state) {
    (void)state;
    VfrRecipe *recipe = load_with(sample, &vfr_kernels_sample);
    assert_ptr_equal(recipe->natives, vfr_kernels_sample.variants[vfr_instruction_set(0)]);
#ifdef VFR_HAS_X86_VARIANTS
    VfrError error;
    for (VfrInstructionSet needed = VFR_BASELINE; needed <= VFR_AVX512; needed++) {
        VfrKernels one = only_variant(needed);
        assert_ptr_equal(vfr_choose_kernels(&vfr_kernels_sample, &recipe->module, needed, &error),
                         one.variants[needed]);
        assert_ptr_equal(vfr_choose_kernels(&one, &recipe->module, VFR_AVX512, &error), one.variants[needed]);
        if (needed == VFR_BASELINE) continue;
        assert_null(vfr_choose_kernels(&one, &recipe->module, needed - 1, &error));
        assert_int_equal(error.status, VFR_ERROR_KERNELS);
        assert_non_null(strstr(error.message, needed == VFR_AVX2 ? "need AVX2" : "need AVX-512"));
    }
#endif
    vfr_recipe_destroy(recipe);
}

static void another_recipes_kernels_are_refused(void **state) {
    (void)state;
    VfrRecipeDefinition ball = ball_times("3");
    assert_refused(ball, &vfr_kernels_sample, "another recipe");
    VfrJitDefinition source = jit_for(ball);
    VfrJit *jit = vfr_jit_create(&source, NULL);
    assert_non_null(jit);
    assert_refused(sample, vfr_jit_kernels(jit), "another recipe");
    assert_refused(ball_times("5"), vfr_jit_kernels(jit), "another recipe");
    vfr_recipe_destroy(load_with(ball, vfr_jit_kernels(jit)));
    vfr_jit_destroy(jit);
}

static void another_versions_or_systems_are_refused(void **state) {
    (void)state;
    VfrKernels changed[] = {vfr_kernels_sample, vfr_kernels_sample, vfr_kernels_sample, vfr_kernels_sample};
    changed[0].header.magic++;
    assert_refused(sample, &changed[0], "came from neither");
    changed[1].header.version++;
    assert_refused(sample, &changed[1], "another version");
    changed[2].header.format_version++;
    assert_refused(sample, &changed[2], "another version");
    changed[3].header.is_for_windows = !VFR_IS_WINDOWS;
    assert_refused(sample, &changed[3], "another system");
}

static void assert_jit_fails(const VfrJitDefinition *source, VfrStatus status) {
    VfrError error;
    assert_null(vfr_jit_create(source, NULL));
    assert_null(vfr_jit_create(source, &error));
    assert_int_equal(error.status, status);
}

static void the_jit_refuses_bad_definitions(void **state) {
    (void)state;
    VfrJitDefinition bad[] = {jit_for(sample), jit_for(sample), jit_for(sample)};
    bad[0].size = 0;
    assert_jit_fails(&bad[0], VFR_ERROR_ARGUMENT);
    bad[1].lanes = 5;
    assert_jit_fails(&bad[1], VFR_ERROR_ARGUMENT);
    bad[2].byte_count--;
    assert_jit_fails(&bad[2], VFR_ERROR_FORMAT);
    assert_jit_fails(NULL, VFR_ERROR_ARGUMENT);
    assert_null(vfr_jit_kernels(NULL));
    vfr_jit_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_jit_gives_the_interpreters_bytes),
        cmocka_unit_test(each_of_an_objects_variants_gives_them_too),
        cmocka_unit_test(a_processor_gets_the_best_that_it_runs),
        cmocka_unit_test(another_recipes_kernels_are_refused),
        cmocka_unit_test(another_versions_or_systems_are_refused),
        cmocka_unit_test(the_jit_refuses_bad_definitions),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
