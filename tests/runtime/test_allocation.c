// Fails each of the runtime's allocations in turn. Each must give an error and leave nothing allocated.
#include "tests/runtime/lender.h"
#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

// It has lists, a program for the layout, an extent that needs subdividing, a fill, paint, a thin
// shape and a marker that is found by probing.
static const char features[] = "world { cell: 50 cm, bounds: (-9, -9, -9) m .. (20, 9, 9) m }\n"
                               "shape rod(u: direction) { (20 cm, 1 m, 0 m) }\n"
                               "let places = [origin + bearing(turn * 40 deg) * 4 m for turn in 0 .. 8]\n"
                               "for place in places { carve { shape: sphere(place, random(2 m .. 3 m)) } }\n"
                               "carve { shape: rotate(box(origin, (300, 2, 2) m), 10 deg) }\n"
                               "fill { shape: bumpy(sphere(places[0], 2 m), 50 cm, 2 m, 0) }\n"
                               "deposit { material: basalt, shape: sphere(places[3], 4 m) }\n"
                               "formation { profile: rod, root: places[2], tip: places[4], widest: 1 m }\n"
                               "marker { at: origin, on: floor }\n";

// Whether the run got as far as a refusal.
static bool run_with(Bytes bytes, SceneOptions options, Lender *lender, uint64_t hash) {
    Scene scene;
    bool is_air = false;
    options.allocator = (VfrAllocator){lend, lender};
    bool done = scene_open(&scene, bytes, options) && scene_bake(&scene, NULL, NULL) &&
                (vfr_query_point(scene.sampler, (double[3]){0}, &is_air) || VFR_FAIL_MEMORY(&scene.error));
    scene_close(&scene);
    assert_int_equal(lender->live_blocks, 0);
    bool was_refused = lender->requests > lender->first_refused;
    if (done == was_refused)
        fail_msg("refusing allocation %zu gave: %s", lender->first_refused,
                 done ? "no error" : scene.error.message);
    if (done)
        assert_true(is_air && scene.report.hash == hash);
    else
        assert_int_equal(scene.error.status, VFR_ERROR_MEMORY);
    return was_refused;
}

static void refuse_each(unsigned workers, bool stays_short) {
    Arena arena = {0};
    Bytes bytes = compile_text(
        &arena, arena_format(&arena, "%s%s", recipe_opening(&arena, (double[3]){0}, 1), features));
    uint64_t hash = bake_bytes(bytes, (SceneOptions){0}).hash;
    size_t first = 0;
    while (run_with(bytes, (SceneOptions){.workers = workers},
                    &(Lender){.first_refused = first, .refusals = stays_short ? SIZE_MAX : 1}, hash))
        first++;
    print_message("%zu allocations refused in turn\n", first);
    assert_true(first > 50);
    arena_free(&arena);
}

static void one_refusal(void **state) {
    (void)state;
    refuse_each(1, false);
}

static void lasting_shortage(void **state) {
    (void)state;
    refuse_each(1, true);
}

static void one_refusal_among_workers(void **state) {
    (void)state;
    refuse_each(3, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_refusal),
        cmocka_unit_test(lasting_shortage),
        cmocka_unit_test(one_refusal_among_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
