// A feature's extent holds every point that is inside it, and not much more.
#include "runtime/world/extent.h"
#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

enum { BATCH = 256 };

static void open_shape(Scene *scene, const double origin[3], double size, const char *shape) {
    Arena arena = {0};
    scene_open_text(
        scene, arena_format(&arena, "%scarve { shape: %s }\n", recipe_opening(&arena, origin, size), shape));
    arena_free(&arena);
}

// Asks the feature itself, since a query would trust the extent. Widens `hull` by the points inside.
static void sample_box(Scene *scene, Random *random, VfrBox box, double width, VfrBox *hull) {
    double points[3][BATCH];
    float values[BATCH];
    for (int i = 0; i < 3 * BATCH; i++)
        points[i % 3][i / 3] = random_between(random, box.low[i % 3], box.high[i % 3]);
    vfr_evaluate(scene->sampler, scene->world->layout.features.items, VFR_POINT, &width,
                 (const double *[]){points[0], points[1], points[2]}, (void *[]){values}, BATCH);
    for (int i = 0; i < BATCH; i++) {
        VfrBox point = {{points[0][i], points[1][i], points[2][i]},
                        {points[0][i], points[1][i], points[2][i]}};
        if (values[i] < 0) vfr_box_include(hull, &point);
    }
}

// Samples all around, and then thin slabs just beyond each face of what has been found so far.
static VfrBox find_inside(Scene *scene, Random *random, const double origin[3], double size) {
    VfrBox around, hull = VFR_EMPTY_BOX;
    for (int k = 0; k < 3; k++) around.low[k] = origin[k] - 3 * size, around.high[k] = origin[k] + 3 * size;
    for (int i = 0; i < 40; i++) sample_box(scene, random, around, i % 2 * size, &hull);
    for (int i = 0; i < 120 && !vfr_box_is_empty(&hull); i++) {
        VfrBox slab = hull;
        double *face = i % 2 ? hull.high : hull.low, depth = size * random_magnitude(random, 1e-3, 0.5);
        int axis = i / 2 % 3;
        slab.low[axis] = face[axis] - depth, slab.high[axis] = face[axis] + depth;
        sample_box(scene, random, slab, i / 6 % 2 * size, &hull);
    }
    return hull;
}

static void random_solids_lie_within_theirs(void **state) {
    (void)state;
    uint64_t seeds = seed_count(120), found = 0, tight = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Random random = {.seed = seed};
        Arena arena = {0};
        Scene scene;
        double origin[3], size = random_magnitude(&random, 1, 1e3);
        random_origin(&random, origin);
        const char *shape = expand_pattern(&arena, &random, NULL, "$S");
        open_shape(&scene, origin, size, shape);
        const VfrBox *extent = scene.world->extents;
        VfrBox hull = find_inside(&scene, &random, origin, size);
        if (vfr_reaches_world_limit(extent)) fail_msg("no end was found for %s", shape);
        if (!vfr_box_is_empty(&hull)) {
            if (!vfr_box_holds(extent, &hull)) fail_msg("the extent misses part of %s", shape);
            found++;
            tight += vfr_box_longest_side(extent) <= 2 * vfr_box_longest_side(&hull);
        }
        scene_close(&scene);
        arena_free(&arena);
    }
    assert_share("solids that sampling found", found, seeds, 0.75);
    assert_share("extents within twice the solid's length", tight, found, 0.85);
}

static void known_shapes_have_tight_ones(void **state) {
    (void)state;
    static const struct {
        const char *shape;
        double half[3], slack; // the true reach from `origin`, and how much further the extent may go
    } cases[] = {
        {"sphere(origin, 10 m)", {10, 10, 10}, 2},
        {"sphere(origin, 1 cm)", {0.01, 0.01, 0.01}, 0.25},
        {"sphere(origin, 5 km)", {5000, 5000, 5000}, 1000},
        {"box(origin, (200, 200, 0.1) m)", {100, 100, 0.05}, 15},
        {"torus(origin, 20 m, 1 m)", {21, 21, 1}, 4},
        {"rotate(box(origin, (20, 20, 2) m), 45 deg, origin)", {14.14, 14.14, 1}, 7},
        {"rotate(ellipsoid(origin, (30, 1, 1) m), 90 deg, origin, north)", {1, 1, 30}, 6},
        {"rotate(box(origin, (400, 400, 0.1) m), 45 deg, origin, east)", {200, 141.4, 141.4}, 70},
        {"capsule(origin - (300, 300, 300) m, origin + (300, 300, 300) m, 50 cm)",
         {300.5, 300.5, 300.5},
         150},
        {"union([sphere(origin - east * 3 km, 2 m), sphere(origin + east * 3 km, 2 m)])", {3002, 2, 2}, 600},
    };
    static const double origins[][3] = {{0, 0, 0}, {-6e6, 5999999.5, -123.25}};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(origins); i++) {
        const double *origin = origins[i / COUNT_OF(cases)], *half = cases[i % COUNT_OF(cases)].half;
        const char *shape = cases[i % COUNT_OF(cases)].shape;
        Scene scene;
        open_shape(&scene, origin, 1, shape);
        for (int face = 0; face < 6; face++) {
            int k = face / 2;
            double reach = face % 2 ? scene.world->extents->high[k] - origin[k]
                                    : origin[k] - scene.world->extents->low[k];
            // A thin side must stay thin.
            double slack = fmin(cases[i % COUNT_OF(cases)].slack, half[k] + 1);
            if (!(reach >= half[k] * (1 - 1e-6) && reach <= half[k] + slack))
                fail_msg("%s reaches %g along axis %d, but its extent %g", shape, half[k], k, reach);
        }
        scene_close(&scene);
    }
}

static void a_shape_with_no_end_reaches_the_limit(void **state) {
    (void)state;
    static const char *const shapes[] = {
        "half_space(origin)",
        "half_space(origin, (1, 2, 3))",
        "hollow(half_space(origin, (1, 1, 1)), 1 m)",
        "subtract(half_space(origin), sphere(origin, 9 m))",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Scene scene;
        open_shape(&scene, (double[]){0, 0, 0}, 1, shapes[i]);
        assert_true(vfr_reaches_world_limit(scene.world->extents));
        assert_true(scene_is_air(&scene, (double[]){3e6, -3e6, -0.25}));
        assert_false(scene_bake(&scene, NULL, NULL));
        assert_int_equal(scene.error.status, VFR_ERROR_UNBOUNDED);
        scene_close(&scene);
    }
}

static void a_shape_that_is_nowhere_has_an_empty_one(void **state) {
    (void)state;
    Scene scene;
    open_shape(&scene, (double[]){0, 0, 0}, 1,
               "intersect([sphere(origin, 2 m), sphere(origin + up * 9 m, 2 m)])");
    assert_true(vfr_box_is_empty(scene.world->extents));
    assert_true(scene_bake(&scene, NULL, NULL));
    assert_int_equal(scene.report.triangles, 0);
    scene_close(&scene);
}

static void the_compiler_guesses_what_is_aligned(void **state) {
    (void)state;
    static const struct {
        const char *shape;
        VfrBox reach;
    } cases[] = {
        {"sphere((5, 0, 0) m, 2 m)", {{3, -2, -2}, {7, 2, 2}}},
        {"box((0, 0, 1) m, (2, 4, 6) m)", {{-1, -2, -2}, {1, 2, 4}}},
        {"union([sphere((9, 0, 0) m, 1 m), sphere((0, 0, 0) m, 2 m)])", {{-2, -2, -2}, {10, 2, 2}}},
        {"intersect([rotate(box((0, 0, 0) m, (9, 1, 1) m), 9 deg), sphere((0, 0, 0) m, 3 m)])",
         {{-3, -3, -3}, {3, 3, 3}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        Scene scene;
        VfrLayout layout;
        scene_open_text(&scene, arena_format(&arena, "cave 1\ncarve { shape: %s }\n", cases[i].shape));
        assert_true(
            vfr_layout_run(&layout, &scene.module, &(VfrOverrides){0}, NULL, &scene.options.allocator, NULL));
        VfrBox loose = vfr_box_grown(&cases[i].reach, 1e-6), tight = vfr_box_grown(&cases[i].reach, -1e-6);
        if (!vfr_box_holds(&loose, layout.reaches.items) || !vfr_box_holds(layout.reaches.items, &tight))
            fail_msg("the guess for %s is off", cases[i].shape);
        vfr_layout_free(&layout, &scene.options.allocator);
        scene_close(&scene);
        arena_free(&arena);
    }
}

static void a_wrong_guess_costs_only_time(void **state) {
    (void)state;
    static const VfrBox truth = {{-10, -10, -10}, {10, 10, 10}};
    static const VfrBox guesses[] = {
        {{-10, -10, -10}, {10, 10, 10}}, {{-12, -13, -14}, {15, 16, 11}},
        {{-9, -10, -10}, {10, 10, 9}},   {{20, 20, 20}, {30, 30, 30}},
        {{10, 10, 10}, {-10, -10, -10}}, {{NAN, -10, -10}, {10, INFINITY, 10}},
    };
    Scene scene;
    open_shape(&scene, (double[]){0, 0, 0}, 1, "sphere(origin, 10 m)");
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        VfrBox extent = guesses[i], loose = vfr_box_grown(&truth, 2);
        assert_true(vfr_find_extent(scene.sampler, scene.world->layout.features.items, &extent));
        if (!vfr_box_holds(&extent, &truth) || !vfr_box_holds(&loose, &extent))
            fail_msg("guess %zu shows", i);
    }
    scene_close(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_solids_lie_within_theirs),
        cmocka_unit_test(known_shapes_have_tight_ones),
        cmocka_unit_test(a_shape_with_no_end_reaches_the_limit),
        cmocka_unit_test(a_shape_that_is_nowhere_has_an_empty_one),
        cmocka_unit_test(the_compiler_guesses_what_is_aligned),
        cmocka_unit_test(a_wrong_guess_costs_only_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
