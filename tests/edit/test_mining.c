// Volumes, materials, what cannot be dug, and what falls.
#include "tests/edit/digging.h"

static const char ore_body[] =
    "carve room { shape: sphere((-4, 0, 0) m, 4 m) }\n"
    "deposit { material: calcite, shape: box((2, 0, 0) m, (2.1, 1.1, 1.1) m) }\n"
    "fill boss { shape: box((2, 1.5, 0) m, (1.1, 0.6, 0.6) m), material: basalt }\n";

enum { ORE_POINTS = 9 * 5 * 5, BOSS_POINTS = 5 * 3 * 3 };

static size_t count_debris(const VfrEditResult *result, VfrDebrisKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < result->debris_count; i++) count += result->debris[i].kind == kind;
    return count;
}

static void each_point_is_mined_once(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, ore_body);
    uint32_t calcite = material_named(subject.cave, "calcite"),
             basalt = material_named(subject.cave, "basalt");
    VfrEdit whole = dig_at(VECTOR(2, 0, 0), 4);
    whole.is_dry_run = true;
    VfrEditResult planned = apply(subject.cave, whole);
    assert_true(planned.removed[calcite] == ORE_POINTS * CELL_VOLUME &&
                planned.removed[basalt] == BOSS_POINTS * CELL_VOLUME);
    assert_true(planned.revision == 0 && planned.byte_count == 0 && !is_air(&subject, VECTOR(2, 0, 0)));

    double sums[VFR_MATERIAL_SLOTS] = {0};
    Random random = {3, 0};
    whole.is_dry_run = false;
    for (int i = 0; i <= 200; i++) {
        VfrEditResult result =
            apply(subject.cave, i < 200 ? dig_at(random_point(&random, whole.at, 1.5), 0.5) : whole);
        for (int material = 0; material < VFR_MATERIAL_SLOTS; material++)
            sums[material] += result.removed[material];
    }
    assert_memory_equal(sums, planned.removed, sizeof sums);

    // Filling the hole does not bring the ore back.
    VfrEditResult filled = apply(subject.cave, fill_at(VECTOR(2, 0, 0), 2, VFR_OWN_ROCK)),
                  dug = apply(subject.cave, whole);
    assert_true(filled.added[0] > 30 && dug.removed[0] == filled.added[0] && dug.removed[calcite] == 0);
    VfrEditResult undone = apply(subject.cave, operation_on(VFR_UNDO, 0));
    assert_memory_equal(undone.added, dug.removed, sizeof dug.removed);
    subject_close(&subject);
}

static void a_dig_can_spare_materials(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, ore_body);
    uint32_t calcite = material_named(subject.cave, "calcite");
    double wall = subject_ray(&subject, VECTOR(-4, 0, 0), VECTOR(1, 0.3, 0.2), 9).distance;
    VfrEdit pick = dig_at(VECTOR(1, 0, 0), 3);
    pick.spared_materials[0] = ~((uint64_t)1 << calcite);
    VfrEditResult result = apply(subject.cave, pick);
    assert_true(result.outcome == VFR_CLIPPED && result.reason == VFR_SPARED_MATERIAL);
    assert_true(result.removed[calcite] == ORE_POINTS * CELL_VOLUME &&
                total_of(result.removed) == result.removed[calcite]);
    assert_true(is_air(&subject, VECTOR(2, 0.5, 0)) && !is_air(&subject, VECTOR(2, 0.75, 0)) &&
                !is_air(&subject, VECTOR(2, 1.5, 0)));
    assert_near(subject_ray(&subject, VECTOR(2, 0, 0), VECTOR(0, 0, 1), 9).distance, 0.625, 0.01);
    assert_near(subject_ray(&subject, VECTOR(-4, 0, 0), VECTOR(1, 0.3, 0.2), 9).distance, wall, 0.01);
    bake_cave(subject.cave);
    subject_close(&subject);
}

static void undiggable_rock_and_the_bounds_hold(void **state) {
    (void)state;
    Subject subject =
        subject_open(at_home, "world w { bounds: (-6, -6, -6) m .. (6, 6, 6) m }\n"
                              "undiggable vault { shape: sphere((2, 0, 0) m, 1 m), material: basalt }\n");
    VfrEdit dig = dig_at(VECTOR(0, 0, 0), 4);
    dig.refuses_clipping = true;
    VfrEditResult result = apply(subject.cave, dig);
    assert_true(result.outcome == VFR_REFUSED && result.reason == VFR_PROTECTED &&
                total_of(result.removed) == 0);
    assert_false(is_air(&subject, VECTOR(0, 0, 0)));
    dig.refuses_clipping = false;
    result = apply(subject.cave, dig);
    assert_true(result.outcome == VFR_CLIPPED && result.reason == VFR_PROTECTED && !result.debris_count);
    assert_true(result.removed[material_named(subject.cave, "basalt")] == 0);
    assert_near(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(1, 0, 0), 9).distance, 1, 0.002);

    result = apply(subject.cave, dig_at(VECTOR(-5, 0, 0), 3));
    assert_true(result.outcome == VFR_CLIPPED && result.reason == VFR_OUT_OF_BOUNDS);
    assert_near(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(-1, 0, 0), 20).distance, 6 - CELL / 2, 0.002);
    result = apply(subject.cave, dig_at(VECTOR(50, 0, 0), 3));
    assert_true(result.outcome == VFR_CLIPPED && total_of(result.removed) == 0 &&
                !is_air(&subject, VECTOR(50, 0, 0)));
    Random random = {4, 0};
    for (int i = 0; i < 80; i++)
        apply(subject.cave, dig_at(random_point(&random, (double[]){5, 5, 5}, 2), 1.5));
    bake_cave(subject.cave);
    subject_close(&subject);
}

static void pieces_that_are_cut_loose_fall_up_to_a_size(void **state) {
    (void)state;
    const struct {
        double length;
        bool falls;
    } cases[] = {{0.5, true}, {3.5, true}, {5, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        double end = 1.1 + cases[i].length;
        Subject subject = subject_open(
            at_home,
            arena_format(&arena,
                         "carve room { shape: box((5, 0, 0) m, (10, 6, 6) m) }\n"
                         "fill beam { shape: box((%g, 0, 0) m, (%g, 0.6, 0.6) m), material: basalt }\n"
                         "fill stone { shape: sphere((1, 1.3, 0) m, 30 cm) }\n",
                         end / 2, end));
        uint32_t basalt = material_named(subject.cave, "basalt");
        Baked before = bake_cave(subject.cave);
        VfrEdit saw = dig_at(VECTOR(0.7, 0, 0), 0);
        saw.shape = VFR_SHAPE_BOX, store(saw.sides, VECTOR(0.8, 1.5, 1.5));
        VfrEditResult result = apply(subject.cave, saw);
        assert_int_equal(result.debris_count, cases[i].falls);
        assert_int_equal(is_air(&subject, VECTOR(end - 0.01, 0.29, 0.29)), cases[i].falls);
        assert_false(is_air(&subject, VECTOR(1, 1.3, 0)));
        double piece = cases[i].falls * cases[i].length / CELL * 9 * CELL_VOLUME;
        assert_true(result.removed[basalt] == 3 * 9 * CELL_VOLUME + piece);
        if (cases[i].falls) {
            assert_true(result.debris->kind == VFR_DEBRIS_ROCK && result.debris->material == basalt &&
                        result.debris->volume == piece);
            assert_near(result.debris->position[0], 1.125 + cases[i].length / 2, 1e-9);
        }
        bake_cave(subject.cave);
        apply(subject.cave, operation_on(VFR_UNDO, 0));
        assert_int_equal(bake_cave(subject.cave).hash, before.hash);
        subject_close(&subject), arena_free(&arena);
    }
}

enum { SIDE = 27 };

// Empties the piece of rock that holds a point, and says whether it reaches the cube's faces or is too long
// to fall.
static bool flood(bool rock[SIDE][SIDE][SIDE], int x, int y, int z) {
    static int queue[SIDE * SIDE * SIDE][3];
    int low[3] = {x, y, z}, high[3] = {x, y, z}, count = 1;
    memcpy(queue[0], low, sizeof low);
    rock[x][y][z] = false;
    for (int next = 0; next < count; next++)
        for (int step = 0; step < 27; step++) {
            int way[3] = {step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1}, at[3];
            bool is_within = !(way[0] && way[1] && way[2]);
            for (int k = 0; k < 3; k++)
                at[k] = queue[next][k] + way[k], is_within &= at[k] >= 0 && at[k] < SIDE;
            if (!is_within || !rock[at[0]][at[1]][at[2]]) continue;
            rock[at[0]][at[1]][at[2]] = false;
            for (int k = 0; k < 3; k++) low[k] = VFR_MIN(low[k], at[k]), high[k] = VFR_MAX(high[k], at[k]);
            memcpy(queue[count++], at, sizeof at);
        }
    bool stays = false;
    for (int k = 0; k < 3; k++)
        stays |= !low[k] || high[k] == SIDE - 1 || high[k] - low[k] >= VFR_MOST_DEBRIS_IN_CELLS;
    return stays;
}

static void digging_at_random_leaves_no_crumb_and_counts_every_point(void **state) {
    (void)state;
    static bool rock[SIDE][SIDE][SIDE];
    const double middle[3] = {3.25, 3.25, 3.25};
    size_t pieces = 0;
    for (uint64_t seed = 0; seed < seed_count(2); seed++) {
        Subject subject = subject_open(at_home, "");
        Random random = {seed, 0};
        double removed = 0, missing = 0;
        for (int i = 0; i < 250; i++) {
            Vector at = random_point(&random, middle, 2);
            VfrEditResult result = apply(subject.cave, dig_at(at, random_between(&random, 0.3, 0.9)));
            removed += total_of(result.removed), pieces += result.debris_count;
        }
        for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            missing += (rock[x][y][z] = !is_air(&subject, scaled(VECTOR(x, y, z), CELL))) ? 0 : CELL_VOLUME;
        }
        assert_true(removed == missing);
        for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            assert_true(!rock[x][y][z] || flood(rock, x, y, z));
        }
        subject_close(&subject);
    }
    assert_true(pieces > 10);
}

static bool count_marker(void *count, const VfrMarker *marker) {
    return *(int *)count += !strcmp(marker->kind, "marker"), true;
}

static bool count_formation(void *count, const VfrFormation *formation) {
    (void)formation;
    return *(int *)count += 100, true;
}

// Formations count 100, and markers 1.
static int count_things(VfrCave *cave) {
    int count = 0;
    VfrVisitor visitor = {sizeof visitor, &count, .marker = count_marker, .formation = count_formation};
    assert_true(vfr_cave_visit(cave, &(VfrBox){{-9, -9, -9}, {9, 9, 9}}, &visitor, NULL));
    return count;
}

static void formations_and_markers_go_whole(void **state) {
    (void)state;
    Subject subject = subject_open(
        at_home,
        "carve room { shape: box((0, 0, 2) m, (10, 10, 4) m) }\n"
        "formation straw { profile: rod(5 mm), root: (0, 0, 4.1) m, tip: (1, 1, 1) m, widest: 1 cm }\n"
        "formation post { profile: rod(20 cm), root: (3, 0, -0.1) m, tip: (3, 0, 3) m, widest: 30 cm }\n"
        "marker torch { at: (-3, 0, 0) m }\nmarker spawn { at: (-3, 0, 0.9) m }\n");
    assert_int_equal(count_things(subject.cave), 202);
    assert_near(subject_ray(&subject, VECTOR(2, 0, 2.8), VECTOR(1, 0, 0), 9).distance, 0.8, 0.03);
    assert_int_equal(apply(subject.cave, dig_at(VECTOR(1, 0, 2.5), 0.5)).debris_count, 0);

    VfrEditResult result = apply(subject.cave, dig_at(VECTOR(0.55, 0.5, 2.5), 0.1));
    assert_true(result.debris_count == 1 && count_debris(&result, VFR_DEBRIS_FORMATION) == 1);
    assert_near(result.debris->position[2], 4.1, 1e-9);
    result = apply(subject.cave, dig_at(VECTOR(3, 0, -0.3), 0.4));
    assert_int_equal(count_debris(&result, VFR_DEBRIS_FORMATION), 1);
    assert_true(is_air(&subject, VECTOR(3, 0, 2.8)));
    assert_near(subject_ray(&subject, VECTOR(2, 0, 2.8), VECTOR(1, 0, 0), 9).distance, 3, 0.01);

    result = apply(subject.cave, dig_at(VECTOR(-3, 0, 0), 1));
    assert_true(result.debris_count == 1 && count_debris(&result, VFR_DEBRIS_MARKER) == 1 &&
                result.debris->position[2] == 0);
    assert_int_equal(count_things(subject.cave), 1);
    assert_int_equal(apply(subject.cave, dig_at(VECTOR(0, 0, 0), 3.5)).debris_count, 0);

    for (int i = 0; i < 4; i++) apply(subject.cave, operation_on(VFR_UNDO, 0));
    assert_int_equal(count_things(subject.cave), 202);
    assert_near(subject_ray(&subject, VECTOR(2, 0, 2.8), VECTOR(1, 0, 0), 9).distance, 0.8, 0.03);
    subject_close(&subject);
}

static void undiggable_rock_holds_its_formations(void **state) {
    (void)state;
    Subject subject = subject_open(
        at_home,
        "carve room { shape: box((0, 0, 2) m, (10, 10, 4) m) }\n"
        "undiggable { shape: box((0, 0, -1) m, (2, 2, 2) m) }\n"
        "for x in [0 m, 2 m] {\n"
        "  formation { profile: rod(20 cm), root: (x, 0 m, -10 cm), tip: (x, 0 m, 3 m), widest: 30 cm }\n"
        "}\n");
    VfrEditResult result = apply(subject.cave, dig_at(VECTOR(0, 0, -0.5), 0.45));
    assert_true(result.debris_count == 0 && total_of(result.removed) == 0);
    result = apply(subject.cave, dig_at(VECTOR(1, 0, 2), 1.5));
    assert_true(result.outcome == VFR_CLIPPED && result.reason == VFR_PROTECTED);
    assert_true(result.debris_count == 1 && result.debris->position[0] == 2);
    assert_true(!is_air(&subject, VECTOR(0, 0, 0.2)) && is_air(&subject, VECTOR(2, 0, 0.2)));
    assert_near(subject_ray(&subject, VECTOR(3, 0, 2), VECTOR(-1, 0, 0), 9).distance, 2.8, 0.03);
    subject_close(&subject);
}

static void rock_that_would_bury_a_body_is_refused(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "carve room { shape: sphere(origin, 6 m) }\n");
    VfrCapsule bodies[] = {{{0, 0, 0}, {0, 0, 0.54}, 0.34}, {{8, 0, 0}, {0, 0, 0.54}, 0.34}};
    VfrEdit fill = fill_at(VECTOR(0, 0, 1.6), 1, VFR_OWN_ROCK), undo = operation_on(VFR_UNDO, 0);
    fill.bodies = undo.bodies = bodies, fill.body_count = undo.body_count = 2;
    assert_int_equal(apply(subject.cave, fill).reason, VFR_WOULD_BURY);
    assert_true(is_air(&subject, VECTOR(0, 0, 1.6)));
    store(fill.at, VECTOR(1.7, 0, 0));
    assert_int_equal(apply(subject.cave, fill).outcome, VFR_APPLIED);
    apply(subject.cave, dig_at(VECTOR(8, 0, 0), 2));
    assert_int_equal(apply(subject.cave, undo).reason, VFR_WOULD_BURY);
    subject_close(&subject);
}

static const char blocked_way[] =
    "spot near { at: (-6, 0, 0) m }\nspot far { at: (6, 0, 0) m }\n"
    "passage way { from: near, to: far, section: tube(width: 4 m, height: 3.5 m), meander: 0 m }\n"
    "fill rockfall { shape: box((0, 0, 1) m, (1, 9, 9) m), material: basalt }\n"
    "route main { through: [near, far], digging: [rockfall], protected: %s }\n";

static void a_route_is_protected_but_its_plug_can_be_dug(void **state) {
    (void)state;
    for (int is_protected = 0; is_protected < 2; is_protected++) {
        Arena arena = {0};
        Subject subject =
            subject_open(at_home, arena_format(&arena, blocked_way, is_protected ? "true" : "false"));
        VfrCave *reference = twin_of(&subject, true);
        Vector eye = VECTOR(-3, 0, 1), east = VECTOR(1, 0, 0), down = VECTOR(0, 0, -1);
        VfrEditResult results[] = {apply(subject.cave, dig_at(VECTOR(-0.5, 0, 1), 0.6)), {0}, {0}, {0}};
        assert_true(results[0].outcome == VFR_APPLIED &&
                    results[0].removed[material_named(subject.cave, "basalt")] > 0.25);
        assert_near(subject_ray(&subject, eye, east, 9).distance, 3.1, 0.01);
        results[1] = apply(subject.cave, dig_at(VECTOR(0, 0, 0), 2.5));
        assert_true(subject_ray(&subject, eye, east, 7).outcome == VFR_CLEAR);
        assert_near(subject_ray(&subject, VECTOR(0, 0, 1), down, 9).distance, is_protected ? 1 : 3.5, 0.01);
        results[2] = apply(subject.cave, fill_at(VECTOR(4, 0, 1), 2.5, VFR_OWN_ROCK));
        assert_int_equal(is_air(&subject, VECTOR(4, 0, 1)), is_protected);
        for (int i = 1; i < 3; i++)
            assert_int_equal(results[i].reason, is_protected ? VFR_PROTECTED : VFR_NO_REASON);
        for (int i = 0; i < 3; i++)
            assert_int_equal(apply_sent(reference, &results[i]).hash, results[i].hash);
        if (is_protected) assert_int_equal(bake_cave(reference).hash, bake_cave(subject.cave).hash);
        vfr_cave_destroy(reference), subject_close(&subject), arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_point_is_mined_once),
        cmocka_unit_test(a_dig_can_spare_materials),
        cmocka_unit_test(undiggable_rock_and_the_bounds_hold),
        cmocka_unit_test(pieces_that_are_cut_loose_fall_up_to_a_size),
        cmocka_unit_test(digging_at_random_leaves_no_crumb_and_counts_every_point),
        cmocka_unit_test(formations_and_markers_go_whole),
        cmocka_unit_test(undiggable_rock_holds_its_formations),
        cmocka_unit_test(rock_that_would_bury_a_body_is_refused),
        cmocka_unit_test(a_route_is_protected_but_its_plug_can_be_dug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
