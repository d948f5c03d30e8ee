// Edits in moving rock: holes that travel, cuts that stay, and waves.
#include "runtime/edit/bytes.h"
#include "tests/edit/digging.h"
#include "tests/motion/posing.h"
#include "tests/runtime/lender.h"

#include <stdio.h>

#define DOWN VECTOR(0, 0, -1)

static VfrEdit at_tick(VfrEdit edit, int64_t tick) {
    edit.has_tick = true, edit.tick = tick;
    return edit;
}

static VfrEdit blast(Vector at, int64_t tick, double strength) {
    VfrEdit edit = at_tick(dig_at(at, 0.7), tick);
    edit.shape = VFR_SHAPE_BLAST, edit.wave = strength;
    return edit;
}

static VfrEdit cut_at(Vector at, double radius) {
    VfrEdit edit = dig_at(at, radius);
    edit.is_fixed = true;
    return edit;
}

// How many of some points of the slab at rest are missing although the dig did not hold them at its tick, or
// the reverse. Those within 3 cm of its surface may be either.
static size_t count_wrong_material(const Stage *stage, const VfrEdit *dig, int64_t dug_at, int64_t now) {
    Random random = {5, 0};
    size_t wrong = 0;
    for (int i = 0; i < 400; i++) {
        Vector resting = random_point(&random, dig->at, 1.6);
        resting.at[2] = random_between(&random, -0.5, 0.5);
        stage_set(stage, dug_at);
        double outside =
            distance_between(posed_point(stage, resting, NULL), vector_of(dig->at)) - dig->radius;
        stage_set(stage, now);
        wrong += fabs(outside) > 0.03 &&
                 is_air(&stage->subject, posed_point(stage, resting, NULL)) != (outside < 0);
    }
    return wrong;
}

static void check_hole(Stage *stage, const VfrEdit *dig) {
    Triangles triangles = posed_triangles(stage);
    size_t through = 0;
    assert_true(is_closed(triangles));
    for (int i = 0; i < 60; i++) {
        Vector from =
            VECTOR(dig->at[0] + 0.028 * i * cos(2.4 * i), dig->at[1] + 0.028 * i * sin(2.4 * i), 3.5);
        VfrHit hit = subject_ray(&stage->subject, from, DOWN, 10);
        assert_near(hit.distance, distance_along(triangles, from, DOWN), 1e-4);
        through += hit.position[2] < -2;
    }
    assert_true(through > 20 && through < 50);
    VfrCast ball = {{{dig->at[0], dig->at[1], 3}, .radius = 0.7}, {0, 0, -1}, 10, false};
    assert_true(subject_cast(&stage->subject, ball).centre[2] < -2);
    ball.body.radius = 1.3;
    assert_true(subject_cast(&stage->subject, ball).centre[2] > -1);
}

// The hole is off the middle, where the slab is steep, so its shape at rest is no sphere.
static void a_hole_travels_with_the_slab(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    const int64_t bent = TICKS(1), ticks[] = {bent, TICKS(2), VFR_AT_REST, TICKS(3), TICKS(4.4), bent + YEAR};
    stage_set(&stage, bent);
    Vector middle = posed_point(&stage, VECTOR(2, 0, 0), NULL);
    assert_true(middle.at[2] > 0.6);
    VfrEdit dig = dig_at(middle, 1.2);
    assert_int_equal(apply(stage.subject.cave, dig).outcome, VFR_APPLIED);
    stage_mesh(&stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 2), 0);
    uint64_t made = tiles_made(&stage), hash = posed_hash(&stage);
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        assert_int_equal(count_wrong_material(&stage, &dig, bent, ticks[i]), 0);
        stage_mesh(&stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 2), 0);
        check_hole(&stage, &dig);
    }
    assert_true(posed_hash(&stage) == hash && tiles_made(&stage) == made);
    // Neither a dig that ignores the motion nor one that only has its middle moved takes the same rock.
    for (int i = 0; i < 2; i++) {
        apply(stage.subject.cave, operation_on(VFR_UNDO, 0));
        apply(stage.subject.cave, at_tick(dig_at(i ? VECTOR(2, 0, 0) : middle, 1.2), VFR_AT_REST));
        assert_true(count_wrong_material(&stage, &dig, bent, bent) > 3);
    }
    stage_close(&stage);
}

static void a_fixed_cut_stays_where_it_is(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    VfrEdit cut = cut_at(VECTOR(0, 0, 1.6), 1);
    stage_mesh(&stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 2), 0);
    uint64_t whole = posed_hash(&stage);
    assert_int_equal(apply(stage.subject.cave, cut).outcome, VFR_APPLIED);
    stage_mesh(&stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 2), 0);
    assert_true(posed_hash(&stage) == whole);
    for (int i = 0; i < 16; i++) {
        stage_set(&stage, TICKS(0.3 * i));
        double top = posed_point(&stage, VECTOR(0, 0, 0.55), NULL).at[2], floor = fmin(top, 0.6);
        assert_near(subject_ray(&stage.subject, VECTOR(0.01, 0.01, 3), DOWN, 10).position[2], floor, 0.02);
        VfrCast ball = {{{0, 0, 3}, .radius = 0.3}, {0, 0, -1}, 10, false};
        assert_near(subject_cast(&stage.subject, ball).centre[2], floor + 0.3, 0.03);
        assert_true(is_air(&stage.subject, VECTOR(0, 0, floor + 0.02)) &&
                    !is_air(&stage.subject, VECTOR(0, 0, floor - 0.02)));
    }
    stage_set(&stage, TICKS(1));
    VfrHit wall = subject_ray(&stage.subject, VECTOR(0.01, 0.01, 3), DOWN, 10);
    assert_true(wall.feature &&
                vfr_feature_name(stage.subject.cave, wall.feature, wall.position, (char[1]){0}, 1, NULL));
    apply(stage.subject.cave, operation_on(VFR_UNDO, 0));
    assert_near(subject_ray(&stage.subject, VECTOR(0.01, 0.01, 4), DOWN, 10).position[2], 1.55, 0.01);
    stage_close(&stage);

    Arena arena = {0};
    stage = stage_open(at_home, arena_format(&arena, "%sundiggable { shape: sphere(origin, 40 cm) }", slab));
    VfrEditResult result = apply(stage.subject.cave, cut);
    assert_true(result.outcome == VFR_REFUSED && result.reason == VFR_PROTECTED);
    stage_close(&stage);
    arena_free(&arena);
}

static void a_cut_carries_no_one_and_keeps_its_id(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    apply(stage.subject.cave, cut_at(VECTOR(0, 0, 1.6), 1));
    uint64_t id = subject_point(&stage.subject, VECTOR(0, 0, 1.6)).feature;
    for (int i = 0; i < 3; i++) {
        stage_set(&stage, TICKS(0.3 + 0.2 * i));
        VfrHit hits[2] = {subject_ray(&stage.subject, VECTOR(0.01, 0.01, 3), DOWN, 10)};
        VfrCapsule ball = {{0, 0, 0.85}, .radius = 0.3};
        assert_true(vfr_find_contacts(stage.subject.collider, &ball, 1, &hits[1], NULL));
        for (int k = 0; k < 2; k++) {
            assert_near(hits[k].position[2], 0.6, 0.02);
            assert_near(length_of(vector_of(hits[k].velocity)), 0, 0);
            assert_true(hits[k].feature == id);
        }
        assert_true(subject_ray(&stage.subject, VECTOR(1.5, 0, 3), DOWN, 10).velocity[2] > 0.3);
    }
    stage_close(&stage);
}

// Pulling a cut back to rest needs memory, so the requests show when that is done.
static void a_cut_costs_nothing_far_from_it(void **state) {
    (void)state;
    Arena arena = {0};
    Lender lender = {0};
    const char *hall = arena_format(&arena, "%scarve { shape: sphere((40, 0, 0) m, 3 m) }", slab);
    Subject subject = subject_load(compile_at(&arena, at_home, hall), NULL, (VfrAllocator){lend, &lender});
    apply(subject.cave, cut_at(VECTOR(0, 0, 1.6), 1));
    for (int i = 0; i < 3; i++) {
        size_t requests = lender.requests;
        assert_true(vfr_set_tick(subject.cave, TICKS(0.5 + 0.2 * i), NULL));
        assert_near(subject_ray(&subject, VECTOR(40, 0, 0), DOWN, 10).distance, 3, 0.02);
        assert_true(!i || lender.requests == requests);
    }
    for (int i = 0; i < 2; i++) {
        size_t requests = lender.requests;
        assert_near(subject_ray(&subject, VECTOR(0.01, 0.01, 3), DOWN, 10).position[2], 0.6, 0.02);
        subject_ray(&subject, VECTOR(40, 0, 0), DOWN, 10);
        assert_true(!i || lender.requests == requests);
    }
    subject_close(&subject);
    arena_free(&arena);
}

static void another_player_may_make_the_last_cut(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    VfrCave *client = stage.subject.cave, *server = twin_of(&stage.subject, false);
    VfrEdit own = cut_at(VECTOR(0, 3, 0), 0.4);
    own.id = 1, own.is_provisional = true;
    apply(client, own);
    VfrEditResult result;
    for (int i = 0; i < VFR_MOST_FIXED_CUTS; i++) {
        assert_true(is_air(&stage.subject, VECTOR(0, 3, 0)));
        result = apply(server, cut_at(VECTOR(0.5 * i - 4, 0, 0), 0.4));
        assert_true(apply_sent(client, &result).hash == result.hash);
    }
    assert_false(is_air(&stage.subject, VECTOR(0, 3, 0)));
    assert_true(vfr_edit_drop(client, own.id, NULL));
    vfr_cave_destroy(server);
    stage_close(&stage);
}

static double shift_at(const Stage *stage, Vector point, int64_t tick) {
    stage_set(stage, tick);
    return posed_point(stage, point, NULL).at[0] - point.at[0];
}

static void waves_spread_die_away_and_share_a_limit(void **state) {
    (void)state;
    Stage stage =
        stage_open(at_home, "living { at: origin, size: (40, 40, 40) m, waves: [shock(amplitude: 10 cm)] }");
    VfrCave *cave = stage.subject.cave;
    const int64_t start = YEAR;
    assert_true(apply(cave, blast(VECTOR(0, 0, 0), start, 0.75)).wave == 0.75);
    double peaks[2] = {0}, times[2] = {0};
    for (int i = 0; i < 2; i++) {
        Vector point = VECTOR(3 + 4 * i, 0, 0);
        assert_true(shift_at(&stage, point, start - 1) == 0 &&
                    shift_at(&stage, point, start + TICKS(4)) == 0);
        assert_near(shift_at(&stage, point, start + TICKS(0.001)), 0, 1e-5);
        assert_near(shift_at(&stage, point, start + TICKS(3.99)), 0, 1e-5);
        for (int step = 0; step < 200; step++) {
            double shift = shift_at(&stage, point, start + TICKS(0.02 * step));
            if (fabs(shift) > peaks[i]) peaks[i] = fabs(shift), times[i] = 0.02 * step;
        }
    }
    assert_true(peaks[0] > 0.03 && peaks[0] < 0.075 && peaks[1] > 0.01 && peaks[1] < peaks[0] &&
                times[1] > times[0]);
    // Earlier ones count too, if they would still be under way.
    assert_true(apply(cave, blast(VECTOR(5, 0, 0), start + TICKS(1), 1)).wave == 0.25);
    assert_true(apply(cave, blast(VECTOR(9, 0, 0), start - TICKS(2), 1)).wave == 0);
    assert_true(apply(cave, blast(VECTOR(9, 5, 0), start + TICKS(4), 1)).wave == 0.75);
    assert_true(apply(cave, blast(VECTOR(30, 0, 0), start + TICKS(20), 1)).wave == 0);
    for (int i = 0; i <= VFR_MOST_WAVES; i++)
        assert_true(apply(cave, blast(VECTOR(i, -9, 0), start + TICKS(30), 0.0625)).wave ==
                    (i < VFR_MOST_WAVES ? 0.0625 : 0));
    apply(cave, blast(VECTOR(0, 9, 0), 0, 1));
    assert_true(shift_at(&stage, VECTOR(3, 9, 0), TICKS(1)) != 0);
    apply(cave, operation_on(VFR_UNDO, 0));
    assert_true(shift_at(&stage, VECTOR(3, 9, 0), TICKS(1)) == 0);
    stage_close(&stage);
}

static void old_waves_are_forgotten(void **state) {
    (void)state;
    Stage stage =
        stage_open(at_home, "living { at: origin, size: (40, 40, 40) m, waves: [shock(amplitude: 10 cm)] }");
    VfrCave *cave = stage.subject.cave;
    uint64_t first = apply(cave, blast(VECTOR(0, 0, 0), 0, 1)).id;
    for (int late = 0; late < 2; late++) {
        apply(cave, blast(VECTOR(9, 5 * late, 0), TICKS(64) + late, 0.5));
        assert_int_equal(shift_at(&stage, VECTOR(3, 0, 0), TICKS(1)) == 0, late);
    }
    // Its dig can still be undone, and alike by a player who joins now.
    VfrCave *twin = twin_of(&stage.subject, false);
    Bytes snapshot = snapshot_of(cave, &stage.arena);
    assert_true(vfr_snapshot_read(twin, snapshot.items, snapshot.count, NULL));
    VfrEditResult undone = apply(cave, operation_on(VFR_UNDO, first));
    assert_true(undone.outcome == VFR_APPLIED && apply_sent(twin, &undone).hash == undone.hash);
    assert_false(is_air(&stage.subject, VECTOR(0, 0, 0)));
    vfr_cave_destroy(twin);
    stage_close(&stage);
}

static uint64_t hash_at(Stage *stage, int64_t tick) {
    Random random = {6, 0};
    stage_set(stage, tick);
    stage_mesh(stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 0), 0);
    uint64_t hash = posed_hash(stage) + state_of(stage->subject.cave).hash;
    for (size_t i = 0; i < 60; i++) {
        VfrHit hit =
            subject_cast(&stage->subject, random_cast(&random, i, random_point(&random, at_home, 2), 20));
        hash = vfr_checksum(&hit, sizeof hit, hash);
    }
    return hash;
}

// The server runs at 60 Hz, and interprets. The clients run at other rates, or not at all, with machine code.
static void every_player_has_the_same_rock(void **state) {
    (void)state;
    Arena arena = {0};
    Bytes bytes = compile_at(&arena, at_home, living_room);
    VfrJitDefinition definition = vfr_default_jit();
    definition.bytes = bytes.items, definition.byte_count = bytes.count, definition.lanes = 4;
    VfrJit *jit = vfr_jit_create(&definition, NULL);
    assert_non_null(jit);
    Stage server = stage_load(bytes, NULL), client = stage_load(bytes, vfr_jit_kernels(jit)),
          late = stage_load(bytes, vfr_jit_kernels(jit));
    Random random = {7, 0};
    const int64_t end = YEAR + TICKS(3);
    for (int64_t tick = YEAR, frame = 0; tick < end; tick += VFR_TICKS_PER_SECOND / 60, frame++) {
        stage_set(&server, tick);
        stage_set(&client, YEAR + (int64_t)random_below(&random, TICKS(3)));
        VfrHit hit = subject_ray(&server.subject, VECTOR(0, 0, 0), random_direction(&random), 20);
        subject_ray(&client.subject, VECTOR(0, 0, 0), random_direction(&random), 20);
        if (frame % 25) continue;
        VfrEdit edit =
            frame == 50 ? fill_at(vector_of(hit.position), 0.8, 0) : dig_at(vector_of(hit.position), 0.9);
        edit.wave = 0.125, edit.is_fixed = frame == 100;
        VfrEditResult result = apply(server.subject.cave, edit);
        assert_true(result.wave == 0.125 && apply_sent(client.subject.cave, &result).hash == result.hash);
    }
    uint64_t unjoined = hash_at(&late, end), hash = hash_at(&server, end);
    Bytes snapshot = snapshot_of(server.subject.cave, &arena);
    assert_true(vfr_snapshot_read(late.subject.cave, snapshot.items, snapshot.count, NULL));
    assert_true(hash_at(&client, end) == hash && hash_at(&late, end) == hash);
    // A minute later the patterns are as they were, and only the waves are gone.
    assert_true(unjoined != hash && hash_at(&server, end + TICKS(60)) != hash);
    assert_true(hash_at(&server, end + TICKS(60)) == hash_at(&late, end + TICKS(120)));
    stage_close(&server), stage_close(&client), stage_close(&late);
    vfr_jit_destroy(jit);
    arena_free(&arena);
}

static void bodies_and_formations_are_where_the_tick_has_them(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    VfrCapsule body = {{0, 0, 3.2}, .radius = 0.3};
    VfrEdit fill = at_tick(fill_at(VECTOR(0, 0, 2.6), 0.6, 0), TICKS(1));
    fill.bodies = &body, fill.body_count = 1, fill.is_dry_run = true;
    assert_int_equal(apply(stage.subject.cave, fill).reason, VFR_WOULD_BURY);
    body.centre[2] = 1.2; // where the fill is at rest
    assert_int_equal(apply(stage.subject.cave, fill).outcome, VFR_APPLIED);
    stage_close(&stage);

    stage = stage_open(at_home, living_room);
    stage_set(&stage, TICKS(5));
    Vector resting = VECTOR(-3, 1.1, 1.1);
    assert_int_equal(apply(stage.subject.cave, dig_at(resting, 0.03)).debris_count, 0);
    VfrEditResult result = apply(stage.subject.cave, dig_at(posed_point(&stage, resting, NULL), 0.03));
    assert_int_equal(result.debris_count, 1);
    assert_near(
        distance_between(vector_of(result.debris->position), posed_point(&stage, VECTOR(-3, 1, 4), NULL)), 0,
        1e-9);
    stage_close(&stage);
}

// The digs' boxes touch, and their balls are 83 cm apart, which the slab's motion could close.
static void edits_conflict_only_as_far_as_their_rock_moves(void **state) {
    (void)state;
    Stage stage = stage_open(at_home, slab);
    stage_set(&stage, TICKS(1));
    for (int is_far = 0; is_far < 2; is_far++) {
        uint64_t first = apply(stage.subject.cave, dig_at(VECTOR(50 * is_far, 0, 0), 1)).id;
        apply(stage.subject.cave, dig_at(VECTOR(50 * is_far + 2, 2, 0), 1));
        assert_int_equal(apply(stage.subject.cave, operation_on(VFR_UNDO, first)).reason,
                         is_far ? VFR_NO_REASON : VFR_CONFLICT);
    }
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hole_travels_with_the_slab),
        cmocka_unit_test(a_fixed_cut_stays_where_it_is),
        cmocka_unit_test(a_cut_carries_no_one_and_keeps_its_id),
        cmocka_unit_test(a_cut_costs_nothing_far_from_it),
        cmocka_unit_test(another_player_may_make_the_last_cut),
        cmocka_unit_test(waves_spread_die_away_and_share_a_limit),
        cmocka_unit_test(every_player_has_the_same_rock),
        cmocka_unit_test(bodies_and_formations_are_where_the_tick_has_them),
        cmocka_unit_test(edits_conflict_only_as_far_as_their_rock_moves),
        cmocka_unit_test(old_waves_are_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
