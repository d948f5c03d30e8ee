// A host's floating-point mode changes no result, and is the same after each call as before it.
#include "runtime/base/float_mode.h"
#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

#include <fenv.h>

#ifdef __aarch64__
#define FLUSH_TO_ZERO (1u << 24)
#define STATUS_FLAGS 0u
#else
#define FLUSH_TO_ZERO 0x8040u // for results and for operands
#define STATUS_FLAGS 0x3fu
#endif

// The first sphere's values are all subnormal, and the rest depends on how every step is rounded.
static const char features[] =
    "world { cell: 30 cm, bounds: (-9, -9, -9) m .. (9, 9, 7.3) m }\n"
    "carve { shape: magnified(sphere(origin, 5 m), 1e-41) }\n"
    "for step in 1 .. 3 {\n"
    "  carve { shape: bumpy(sphere(origin + up * 2.1 m * step, random(1 m .. 3 m)), 1 m / 3, 2.3 m, 0) }\n"
    "}\n";
static const double in_subnormal_sphere[3] = {0, 0, -3};

static VfrFloatMode current_mode(void) {
    VfrFloatMode mode = vfr_float_mode_enter();
    vfr_float_mode_leave(mode);
    return mode & ~(VfrFloatMode)STATUS_FLAGS;
}

static int restore_mode(void **state) {
    (void)state;
    vfr_float_mode_enter();
    return 0;
}

static void check_mode(int rounding, bool flushes) {
    Arena arena = {0};
    Bytes bytes = compile_text(
        &arena, arena_format(&arena, "%s%s", recipe_opening(&arena, (double[3]){0}, 1), features));
    VfrBakeReport expected = bake_bytes(bytes, (SceneOptions){0});
    assert_true(expected.triangles > 1000);

    assert_int_equal(fesetround(rounding), 0);
    if (flushes) vfr_float_mode_leave(current_mode() | FLUSH_TO_ZERO);
    volatile float tiny = 1e-41f, one = 1;
    assert_int_equal(tiny * one == 0, flushes);
    assert_int_equal(one + 1e-9f != one || one - 1e-9f != one, rounding != FE_TONEAREST);
    VfrFloatMode mode = current_mode();

    for (unsigned workers = 1; workers <= 3; workers += 2) {
        Scene scene;
        assert_true(scene_open(&scene, bytes, (SceneOptions){.workers = workers}));
        assert_int_equal(current_mode(), mode);
        assert_true(scene_is_air(&scene, in_subnormal_sphere));
        assert_int_equal(current_mode(), mode);
        assert_true(scene_bake(&scene, NULL, NULL));
        assert_int_equal(current_mode(), mode);
        assert_int_equal(scene.report.hash, expected.hash);
        scene_close(&scene);

        assert_false(scene_open(&scene, bytes, (SceneOptions){.workers = workers, .overrides.cell = 1e-9}));
        assert_int_equal(current_mode(), mode);
        scene_close(&scene);
    }
    restore_mode(NULL);
    arena_free(&arena);
}

static void flushing_to_zero(void **state) {
    (void)state;
    check_mode(FE_TONEAREST, true);
}

static void other_roundings(void **state) {
    (void)state;
    check_mode(FE_UPWARD, false);
    check_mode(FE_DOWNWARD, false);
    check_mode(FE_TOWARDZERO, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(flushing_to_zero, restore_mode),
        cmocka_unit_test_teardown(other_roundings, restore_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
