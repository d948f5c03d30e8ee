// What rays and sweeps promise, on shapes whose answers are known.
#include "tests/query/subject.h"

enum { OFFSETS = 16 };

static const char hall[] =
    "carve hall { shape: box(origin + up * 5.1 m, (20.2, 20.2, 10) m) }\n"
    "fill pier { shape: box(origin + east * 5 m, (2.2, 2.2, 4.2) m), material: basalt }\n"
    "deposit { material: calcite, shape: sphere(origin - east * 6 m, 2 m) }\n"
    "formation post { profile: rod(30 cm), root: origin + (0, 5, -1) m,\n"
    "  tip: origin + (0, 5, 3) m, widest: 40 cm }\n";

// Sheets lie 100 m apart, each a sixteenth of a cell further along its normal. Counts the casts from one side
// that end on the other.
static size_t count_leaks(const double origin[3], Vector normal, double thickness) {
    Arena arena = {0};
    normal = unit(normal);
    Subject subject = subject_open(
        origin,
        arena_format(&arena,
                     "shape sheet(p: point, at: point, normal: direction, thickness: length) {\n"
                     "  max(abs(dot(p - at, normal)) - thickness / 2, length(p - at) - 30 m) * 1000\n}\n"
                     "let normal = (%.17g, %.17g, %.17g)\n"
                     "for step in 0 .. 15 {\n"
                     "  let at = origin + east * step * 100 m + normal * step * 25 cm / 16\n"
                     "  carve { shape: sphere(at, 20 m) }\n"
                     "  fill { shape: sheet(at, normal, %g m) }\n}\n",
                     normal.at[0], normal.at[1], normal.at[2], thickness));
    Frame frame = frame_along(normal);
    Random random = {0};
    size_t leaks = 0, hits = 0, count = 0;
    for (int step = 0; step < OFFSETS; step++) {
        Vector middle =
            moved(moved(vector_of(origin), VECTOR(100, 0, 0), step), normal, step * 0.25 / OFFSETS);
        for (size_t i = 0; i < 60; i++, count++) {
            // From square on, down to 3 degrees. Some aim at lattice points, and so along edges.
            double side = i % 2 ? 1 : -1, run = i < 12 ? 0 : random_magnitude(&random, 0.1, 8);
            Vector target = random_point(&random, middle.at, 1);
            target = moved(target, normal, -dot(minus(target, middle), normal));
            for (int k = 0; k < 3 && i % 4 < 2; k++) target.at[k] = floor(target.at[k] * 4 + 0.5) / 4;
            Vector from = moved(moved(target, normal, side * 0.5), frame.aside, run);
            VfrCast cast = {.body.radius = i % 3 ? 0.001 * (double)i : 0, .reach = 2 * run + 2};
            store(cast.body.centre, from), store(cast.direction, minus(target, from));
            if (i % 3 == 2) store(cast.body.half_axis, scaled(frame.above, 0.5));
            VfrHit hit = subject_cast(&subject, cast);
            hits += hit.outcome == VFR_HIT;
            leaks += side * dot(minus(vector_of(hit.centre), middle), normal) < 0;
        }
    }
    if (!leaks) assert_int_equal(hits, count);
    subject_close(&subject);
    arena_free(&arena);
    return leaks;
}

static void nothing_passes_through_a_sheet(void **state) {
    (void)state;
    assert_int_equal(count_leaks(at_home, VECTOR(0, 0, 1), 0.3), 0);
    assert_int_equal(count_leaks(at_home, VECTOR(1, 1, 1), 0.3), 0);
    assert_int_equal(count_leaks(far_out, VECTOR(1, 0.02, -0.3), 0.3), 0);
}

static void a_sheet_that_is_thinner_than_a_cell_leaks(void **state) {
    (void)state;
    assert_true(count_leaks(at_home, VECTOR(0, 0, 1), 0.1) > 100);
}

static void nothing_passes_through_a_thin_formation(void **state) {
    (void)state;
    Subject subject = subject_open(
        far_out, "carve { shape: sphere(origin, 9 m) }\n"
                 "formation { profile: rod(2 mm), root: origin - (3, 3, 3) m, tip: origin + (3, 3, 3) m,\n"
                 "  widest: 1 cm }");
    Random random = {0};
    for (size_t i = 0; i < 600; i++) {
        Vector target = moved(vector_of(far_out), VECTOR(1, 1, 1), random_between(&random, -2, 2));
        VfrCast cast = random_cast(&random, i, target, 4);
        if (fabs(dot(vector_of(cast.direction), unit(VECTOR(1, 1, 1)))) > 0.8) continue;
        store(cast.body.centre, moved(target, vector_of(cast.direction), -3));
        VfrHit hit = subject_cast(&subject, cast);
        assert_true(hit.outcome == VFR_HIT && hit.distance < 3);
        cast.ignores_formations = true;
        assert_int_equal(subject_cast(&subject, cast).outcome, VFR_CLEAR);
    }
    subject_close(&subject);
}

static void expect_hit(const Subject *subject, VfrHit hit, double distance, Vector normal,
                       const char *material, const char *feature) {
    char name[16];
    assert_int_equal(hit.outcome, VFR_HIT);
    assert_near(hit.distance, distance, 0.002);
    assert_near(dot(vector_of(hit.normal), normal), 1, 0.02);
    assert_string_equal(vfr_cave_info(subject->cave).materials[hit.material].name, material);
    assert_true(vfr_feature_name(subject->cave, hit.feature, hit.position, name, sizeof name, NULL));
    assert_string_equal(name, feature);
}

static void a_hit_tells_what_it_met(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, hall);
    const char *rock =
        vfr_cave_info(subject.cave).materials[subject_point(&subject, VECTOR(0, 0, -1)).material].name;
    VfrHit hit;
    assert_true(vfr_ground_below(subject.collider, (double[]){0, 0, 2}, 10, &hit, NULL));
    expect_hit(&subject, hit, 1.9, VECTOR(0, 0, 1), rock, "hall");
    assert_near(hit.position[2], 0.1, 1e-5);
    assert_near(hit.centre[2] - hit.position[2], VFR_SKIN, 1e-12);
    expect_hit(&subject, subject_ray(&subject, VECTOR(-6, 0, 2), VECTOR(0, 0, -1e-300), 9), 1.9,
               VECTOR(0, 0, 1), "calcite", "hall");
    expect_hit(&subject, subject_ray(&subject, VECTOR(0, 0, 1), VECTOR(1e300, 0, 0), 9), 3.9,
               VECTOR(-1, 0, 0), "basalt", "pier");
    expect_hit(&subject, subject_ray(&subject, VECTOR(3, 0, 1), VECTOR(0, 0, -1), 9), 0.9, VECTOR(0, 0, 1),
               rock, "hall");
    VfrCapsule walker = {{0, 0, 1.5}, {0, 0, 0.54}, 0.34};
    assert_true(vfr_sweep(subject.collider, &walker, (double[]){0, 1, 0}, 9, &hit, NULL));
    expect_hit(&subject, hit, 5 - 0.3 - 0.34 + 0.001, VECTOR(0, -1, 0), "calcite", "post");
    assert_true(vfr_sweep(subject.collider, &walker, (double[]){0, 0, -1}, 9, &hit, NULL));
    expect_hit(&subject, hit, 1.5 - 0.88 - 0.1, VECTOR(0, 0, 1), rock, "hall");
    hit = subject_ray(&subject, VECTOR(0, 0, 2), VECTOR(0, 0, -1), 1.89);
    assert_true(hit.outcome == VFR_CLEAR && hit.distance == 1.89 && hit.centre[2] == 2 - 1.89);
    subject_close(&subject);
}

static void starting_in_rock(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, hall);
    const Vector buried[] = {{{0, 0, -50}}, {{0, 0, 0.09}}, {{5, 0, 1}},
                             {{0, 5, 1}},   {{1, 1, -1}},   {{2, 2, 0}}};
    for (size_t i = 0; i < VFR_COUNT_OF(buried); i++) {
        VfrCast cast = {.body.radius = 0.01, .direction = {0, 0, 1}, .reach = 100};
        store(cast.body.centre, buried[i]);
        VfrHit hit = subject_cast(&subject, cast);
        assert_true(hit.outcome == VFR_BURIED && hit.distance == 0 && hit.centre[2] == buried[i].at[2]);
        assert_int_equal(subject_ray(&subject, buried[i], VECTOR(0, 0, 1), 100).outcome, VFR_BURIED);
    }
    VfrCast cast = {{{0, 0, 0.9}, {0, 0, 0.54}, 0.34}, {0, 0, 1}, .reach = 0};
    VfrHit hit = subject_cast(&subject, cast);
    assert_true(hit.outcome == VFR_OVERLAPPING && hit.distance == 0 && hit.normal[2] == 1);
    assert_near(hit.depth, 0.08, 1e-5);
    cast.body.centre[2] += hit.depth + VFR_SKIN;
    assert_int_equal(subject_cast(&subject, cast).outcome, VFR_CLEAR);
    cast.body.centre[2] = 0.5;
    assert_int_equal(subject_cast(&subject, cast).outcome, VFR_BURIED);
    subject_close(&subject);
}

static void a_body_slides_over_a_level_floor(void **state) {
    (void)state;
    Subject subject = subject_open(far_out, hall);
    VfrCast cast = {{.half_axis = {0, 0, 0.54}, .radius = 0.34}, {0, 0, -1}, .reach = 5};
    store(cast.body.centre, plus(vector_of(far_out), VECTOR(0, 0, 2)));
    store(cast.body.centre, vector_of(subject_cast(&subject, cast).centre));
    assert_near(subject_cast(&subject, cast).distance, 0, 1e-8);
    store(cast.direction, VECTOR(-1, -0.37, 0));
    assert_int_equal(subject_cast(&subject, cast).outcome, VFR_CLEAR);
    subject_close(&subject);
}

// Each cast starts where the last stopped, and half of them run along the surface that it stopped at.
static void a_body_never_ends_in_rock(void **state) {
    (void)state;
    Subject subject = subject_open(far_out, rough_room);
    Random random = {0};
    size_t hits = 0, count = 0;
    for (size_t kind = 0; kind < 6; kind++) {
        VfrCast cast = random_cast(&random, kind, vector_of(far_out), 3);
        for (uint64_t step = 0; step < seed_count(1000); step++, count++) {
            VfrHit hit = subject_cast(&subject, cast);
            assert_in_range(hit.outcome, VFR_CLEAR, VFR_HIT);
            hits += hit.outcome == VFR_HIT;
            Vector next = random_direction(&random), normal = vector_of(hit.normal);
            store(cast.direction, step % 2 ? next : moved(next, normal, -dot(next, normal)));
            store(cast.body.centre, vector_of(hit.centre));
        }
    }
    assert_share("casts that hit", hits, count, 0.4);
    subject_close(&subject);
}

static void a_long_ray_crosses_many_districts(void **state) {
    (void)state;
    Arena arena = {0};
    Subject subject = subject_open(
        at_home, arena_format(&arena, "%sfill { shape: box((701.1, 0, 0) m, (2, 9, 9) m) }", endless_grid));
    VfrHit hit = subject_ray(&subject, VECTOR(-300, 0, 0), VECTOR(1, 0, 0), 4096);
    assert_int_equal(hit.outcome, VFR_HIT);
    assert_near(hit.distance, 1000.1, 1e-4);
    subject_close(&subject);
    arena_free(&arena);
}

static void casts_ignore_the_bounds(void **state) {
    (void)state;
    Subject subject = subject_open(
        at_home,
        "world { cell: 30 cm, bounds: (-1, -1, -1) m .. (1, 1, 1) m }\ncarve { shape: sphere(origin, 5 m) }");
    assert_near(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(-1, 0, 0), 9).distance, 5, 1e-3);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_through_a_sheet),
        cmocka_unit_test(a_sheet_that_is_thinner_than_a_cell_leaks),
        cmocka_unit_test(nothing_passes_through_a_thin_formation),
        cmocka_unit_test(a_hit_tells_what_it_met),
        cmocka_unit_test(starting_in_rock),
        cmocka_unit_test(a_body_slides_over_a_level_floor),
        cmocka_unit_test(a_body_never_ends_in_rock),
        cmocka_unit_test(a_long_ray_crosses_many_districts),
        cmocka_unit_test(casts_ignore_the_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
