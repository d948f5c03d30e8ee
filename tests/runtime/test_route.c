// The verifier's geometry against brute force, and its conduct inside a host: memory and float mode.
#include "runtime/route/surroundings.h"
#include "runtime/route/verify.h"
#include "tests/runtime/lender.h"
#include "tests/runtime/random.h"
#include "tests/runtime/scene.h"

#include <fenv.h>

enum { GRID = 120, MOST_POINTS = 4001 };

static double sampled_gap(const VfrTriangle *triangle, const VfrAxis *axis) {
    double least = INFINITY;
    for (int u = 0; u <= GRID; u++)
        for (int v = 0; u + v <= GRID; v++) {
            double at[3];
            for (int k = 0; k < 3; k++)
                at[k] = (triangle->corners[0][k] * u + triangle->corners[1][k] * v +
                         triangle->corners[2][k] * (GRID - u - v)) /
                        GRID;
            if (at[2] < axis->knee) continue;
            double rise = at[2] - fmin(fmax(at[2], axis->foot[2]), axis->top);
            least = fmin(least, sqrt(at[0] * at[0] + at[1] * at[1] + rise * rise));
        }
    return least;
}

static VfrTriangle random_triangle(Random *random, double spread, double size) {
    VfrTriangle triangle = {.box = VFR_EMPTY_BOX};
    double middle[3];
    for (int k = 0; k < 3; k++) middle[k] = random_between(random, -1, 1) * spread;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) triangle.corners[i][k] = middle[k] + random_between(random, -size, size);
        vfr_box_include(&triangle.box, &VFR_POINT_BOX(triangle.corners[i]));
    }
    return triangle;
}

static VfrGaps gaps_among(const VfrTriangle *triangles, size_t count, const VfrAxis *axis, double reach) {
    static const VfrWorld world;
    VfrSurroundings surroundings = {.world = &world};
    for (size_t i = 0; i < count; i++)
        assert_true(VFR_PUSH(&world.allocator, surroundings.triangles, triangles[i]));
    assert_true(vfr_surroundings_sort(&surroundings, &(VfrBox){{-1, -1, -1}, {1, 1, 1}}));
    VfrGaps gaps = {reach, reach};
    vfr_narrow_gaps(&surroundings, axis, &gaps);
    vfr_surroundings_free(&surroundings);
    return gaps;
}

static void no_triangle_within_reach_is_passed_over(void **state) {
    (void)state;
    Random random = {.seed = 2};
    int found = 0;
    for (int turn = 0; turn < 300; turn++) {
        VfrTriangle triangles[30];
        VfrAxis axis = {{random_between(&random, -1, 1), random_between(&random, -1, 1), -0.2}, 0.2, -0.3};
        double reach = 0.3, least = reach;
        for (size_t i = 0; i < VFR_COUNT_OF(triangles); i++) {
            triangles[i] = random_triangle(&random, 1.2, 0.2);
            VfrGaps alone = gaps_among(&triangles[i], 1, &axis, 9);
            least = fmin(least, fmin(alone.overhead, alone.beside));
        }
        VfrGaps gaps = gaps_among(triangles, VFR_COUNT_OF(triangles), &axis, reach);
        assert_true(fmin(gaps.overhead, gaps.beside) == least);
        found += least < reach;
    }
    assert_share("axes with a triangle within reach", (uint64_t)found, 300, 0.3);
}

static void gaps_match_brute_force(void **state) {
    (void)state;
    Random random = {.seed = 1};
    const VfrAxis axis = {{0, 0, -0.5}, 0, -0.6};
    int pierced = 0, overhead = 0;
    for (int turn = 0; turn < 1000; turn++) {
        VfrTriangle triangle = random_triangle(&random, 0, 1);
        VfrGaps gaps = gaps_among(&triangle, 1, &axis, 9);
        double gap = fmin(gaps.overhead, gaps.beside), sampled = sampled_gap(&triangle, &axis);
        if (isinf(sampled)) {
            assert_true(gap == 9);
            continue;
        }
        assert_true(gap <= sampled + 1e-12 && sampled - gap < 3.0 / GRID);
        pierced += gap == 0, overhead += gaps.overhead < 9;
    }
    assert_share("triangles that the axis pierces", (uint64_t)pierced, 1000, 0.05);
    assert_share("triangles overhead", (uint64_t)overhead, 1000, 0.02);
}

static const char tunnel[] =
    "cave 1\n"
    "carve { shape: box((500, 0, 1.1) m, (1010, 1.2, 2) m) }\n"
    "shape rod(u: direction) { (4 cm, 1 m, 0 m) }\n"
    "formation { profile: rod, root: (3, 0.5, 2.2) m, tip: (3, 0.5, 1) m, widest: 5 cm }\n";

// Walks so many metres of the tunnel, in a copy of the world that allocates from the lender.
static bool walk(const Scene *scene, size_t metres, Lender *lender, VfrRouteReport *report, VfrError *error) {
    static double points[MOST_POINTS][3];
    for (int i = 0; i < MOST_POINTS; i++) points[i][0] = i / 4.0, points[i][2] = 0.1;
    VfrRoute route = {"main", .walker = {0.34, 1.76, 0.35, 0.25}, .points = (const double(*)[3])points,
                      .point_count = 4 * metres + 1};
    VfrWorld world = *scene->world;
    world.allocator = (VfrAllocator){lend, lender};
    bool done = vfr_route_verify(&world, &route, report, error);
    assert_int_equal(lender->live_blocks, 0);
    return done;
}

static void memory_does_not_grow_with_the_route(void **state) {
    VfrRouteReport report;
    VfrError error;
    Lender short_way = {0}, long_way = {0};
    assert_true(walk(*state, 50, &short_way, &report, &error));
    assert_true(walk(*state, 1000, &long_way, &report, &error) && report.holds && report.length == 1000);
    assert_true(long_way.largest == short_way.largest && long_way.requests <= short_way.requests + 4);
}

static void margins_are_true_in_any_rounding_mode(void **state) {
    VfrRouteReport usual, upward;
    VfrError error;
    assert_true(walk(*state, 10, &(Lender){0}, &usual, &error));
    assert_true(fabs(usual.least[VFR_MEASURE_HEADROOM].value - 2) < 0.01);
    assert_true(fabs(usual.least[VFR_MEASURE_CLEARANCE].value - 0.46) < 0.01);
    fesetround(FE_UPWARD);
    bool done = walk(*state, 10, &(Lender){0}, &upward, &error);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_true(done && mode == FE_UPWARD);
    assert_memory_equal(usual.least, upward.least, sizeof usual.least);
}

static int open_tunnel(void **state) {
    static Scene scene;
    scene_open_text(&scene, tunnel);
    *state = &scene;
    return 0;
}

static int close_tunnel(void **state) {
    scene_close(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_match_brute_force),
        cmocka_unit_test(no_triangle_within_reach_is_passed_over),
        cmocka_unit_test(memory_does_not_grow_with_the_route),
        cmocka_unit_test(margins_are_true_in_any_rounding_mode),
    };
    return cmocka_run_group_tests(tests, open_tunnel, close_tunnel);
}
