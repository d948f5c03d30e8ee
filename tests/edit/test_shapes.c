// What edits do to the rock, as queries and meshes see it.
#include "runtime/api/handles.h"
#include "runtime/world/query.h"
#include "tests/edit/digging.h"

#define PI 3.14159265358979

static const char two_caves[] = "carve upper { shape: box(origin + (0, 0, 2) m, (12, 12, 4) m) }\n"
                                "carve lower { shape: box(origin + (0, 0, -12) m, (16, 16, 8) m) }\n";

static VfrEdit blast_at(Vector at, double radius) {
    VfrEdit edit = dig_at(at, radius);
    edit.shape = VFR_SHAPE_BLAST;
    return edit;
}

static double fall(const Subject *subject, Vector from) {
    VfrCast cast = {{{from.at[0], from.at[1], from.at[2]}, {0, 0, 0.54}, 0.34}, {0, 0, -1}, 50, false};
    VfrHit hit = subject_cast(subject, cast);
    assert_int_equal(hit.outcome, VFR_HIT);
    return hit.distance;
}

static void the_next_sweep_falls_through_a_blast(void **state) {
    (void)state;
    for (int is_far = 0; is_far < 2; is_far++) {
        Vector origin = vector_of(is_far ? far_out : at_home), walker = plus(origin, VECTOR(0, 0, 0.9));
        Subject subject = subject_open(origin.at, two_caves);
        assert_near(fall(&subject, walker), 0.02, 0.01);
        Baked before = bake_cave(subject.cave);

        apply(subject.cave, blast_at(origin, 5));
        assert_near(fall(&subject, walker), 4.3, 0.75);
        Baked pitted = bake_cave(subject.cave);
        assert_true(pitted.air_volume > before.air_volume + 100);

        apply(subject.cave, blast_at(plus(origin, VECTOR(0, 0, -1)), 10));
        assert_near(fall(&subject, walker), 16.02, 0.01);
        assert_true(bake_cave(subject.cave).air_volume > pitted.air_volume + 1000);

        for (int i = 0; i < 2; i++) apply(subject.cave, operation_on(VFR_UNDO, 0));
        assert_near(fall(&subject, walker), 0.02, 0.01);
        assert_int_equal(bake_cave(subject.cave).hash, before.hash);
        subject_close(&subject);
    }
}

// Every ray from the middle of one blast must reach the far wall of the union, and meet nothing on the way.
static void overlapping_blasts_leave_no_inner_walls(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "");
    apply(subject.cave, blast_at(VECTOR(0, 0, 0), 3));
    Baked once = bake_cave(subject.cave);
    VfrEditResult again = apply(subject.cave, blast_at(VECTOR(0, 0, 0), 3));
    assert_true(total_of(again.removed) == 0);
    assert_int_equal(bake_cave(subject.cave).hash, once.hash);

    apply(subject.cave, blast_at(VECTOR(3, 0, 0), 3));
    apply(subject.cave, blast_at(VECTOR(1.5, 0, 0), 3));
    bake_cave(subject.cave);
    Random random = {1, 0};
    for (int i = 0; i < 500; i++) {
        Vector direction = random_direction(&random);
        VfrHit hit = subject_ray(&subject, VECTOR(0, 0, 0), direction, 20);
        assert_int_equal(hit.outcome, VFR_HIT);
        assert_true(hit.distance > 3 * 0.72 - 0.05);
        Vector behind = moved(vector_of(hit.position), vector_of(hit.normal), -0.2);
        assert_false(is_air(&subject, behind));
    }
    assert_true(subject_ray(&subject, VECTOR(-2, 0, 0), VECTOR(1, 0, 0), 20).distance > 7);
    subject_close(&subject);
}

static void each_shape_has_its_volume_and_its_place(void **state) {
    (void)state;
    VfrEdit capsule = dig_at(VECTOR(1, 2, 3), 1.5), box = capsule, brush = capsule;
    capsule.shape = VFR_SHAPE_CAPSULE, store(capsule.to, VECTOR(4, 6, 3));
    box.shape = VFR_SHAPE_BOX, store(box.sides, VECTOR(6, 2, 3.1));
    brush.shape = VFR_SHAPE_BRUSH, brush.brush = vfr_brush_id("peg"), brush.scale = 2;
    // An eighth of a turn, from east toward north.
    box.turn[2] = brush.turn[2] = 0.3826834, box.turn[3] = brush.turn[3] = 0.9238795;
    const struct {
        VfrEdit edit;
        double volume;
        Vector inside, outside;
    } cases[] = {
        {dig_at(VECTOR(1, 2, 3), 2), 4 * PI / 3 * 8, {{2.99, 2, 3}}, {{3.01, 2, 3}}},
        {capsule, PI * 2.25 * (5 + 2), {{4, 6, 4.49}}, {{4, 2, 3}}},
        {box, 6 * 2 * 3.1, {{3, 4, 3}}, {{3, 0, 3}}},
        {brush, 8 * PI * 0.49 * (2 + 4 * 0.7 / 3), {{4.5, 5.5, 3}}, {{-0.5, 0.5, 3}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Subject subject =
            subject_open(at_home, "brush peg { shape: capsule((0, 0, 0) m, (2, 0, 0) m, 70 cm) }\n");
        assert_false(is_air(&subject, VECTOR(1, 0, 0)));
        VfrEdit edit = cases[i].edit;
        VfrEditResult result = apply(subject.cave, edit);
        assert_int_equal(result.outcome, VFR_APPLIED);
        assert_near(result.removed[0], cases[i].volume, 0.06 * cases[i].volume);
        assert_near(bake_cave(subject.cave).air_volume, cases[i].volume, 0.025 * cases[i].volume);
        assert_true(is_air(&subject, cases[i].inside));
        assert_false(is_air(&subject, cases[i].outside));

        edit.operation = VFR_FILL;
        assert_true(apply(subject.cave, edit).added[0] == result.removed[0]);
        assert_int_equal(bake_cave(subject.cave).triangles, 0);
        subject_close(&subject);
    }
}

static void a_digs_wall_has_its_normal_and_the_material_that_it_cuts(void **state) {
    (void)state;
    Subject subject =
        subject_open(at_home, "fill boss { shape: box((10, 0, 0) m, (20, 40, 40) m), material: basalt }\n"
                              "deposit { material: calcite, shape: sphere((-2, 0, 0) m, 1 m) }\n");
    uint32_t basalt = material_named(subject.cave, "basalt"),
             calcite = material_named(subject.cave, "calcite");
    apply(subject.cave, dig_at(VECTOR(0, 0, 0), 2));
    apply(subject.cave, dig_at(VECTOR(12, 4, 4), 2));
    assert_int_equal(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(1, 0.1, 0), 5).material, basalt);
    assert_int_equal(subject_ray(&subject, VECTOR(12, 4, 4), VECTOR(1, 0.1, 0), 5).material, basalt);
    assert_int_equal(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(-1, 0.1, 0), 5).material, calcite);
    assert_int_equal(subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(-1, 2, 0), 5).material, 0);
    VfrHit hit;
    assert_true(vfr_find_contacts(subject.collider, &(VfrCapsule){{1.7, 0, 0}, {0}, 0.4}, 1, &hit, NULL));
    assert_near(hit.depth, 0.1, 1e-4);
    assert_near(hit.normal[0], -1, 1e-3);
    assert_int_equal(hit.material, basalt);
    subject_close(&subject);
}

static void a_world_edited_step_by_step_is_the_cold_one_and_the_reference(void **state) {
    (void)state;
    Arena arena = {0};
    const char *features = arena_format(
        &arena, "%sbrush egg { shape: ellipsoid((0, 0, 0.3) m, (1, 0.6, 0.8) m) }\n", rough_room);
    for (uint64_t seed = 0; seed < seed_count(1); seed++) {
        const double *origin = seed % 2 ? at_home : far_out;
        Subject subject = subject_open(origin, features);
        VfrCave *reference = twin_of(&subject, true), *cold = twin_of(&subject, false);
        Random random = {seed, 0};
        Baked first = bake_cave(subject.cave);
        uint64_t first_hash = state_of(subject.cave).hash;
        enum { EDITS = 250 };
        for (int i = 0; i < EDITS; i++) {
            VfrEdit edit = random_edit(&random, subject.cave, origin, 5, 1.2);
            if (i % 10 == 0) edit.shape = VFR_SHAPE_BRUSH, edit.brush = vfr_brush_id("egg");
            VfrEditResult result = apply(subject.cave, edit), twin = apply_sent(reference, &result);
            assert_int_equal(twin.hash, result.hash);
            assert_memory_equal(twin.removed, result.removed, sizeof result.removed);
            assert_memory_equal(twin.added, result.added, sizeof result.added);
            // The collider remembers these bricks, and must forget them when a later edit comes.
            subject_cast(&subject, random_cast(&random, (size_t)i, random_point(&random, origin, 4), 6));
        }
        Bytes snapshot = snapshot_of(subject.cave, &arena);
        assert_true(vfr_snapshot_read(cold, snapshot.items, snapshot.count, NULL));
        assert_int_equal(state_of(cold).hash, state_of(subject.cave).hash);
        Baked last = bake_cave(subject.cave);
        assert_int_not_equal(last.hash, first.hash);
        assert_int_equal(bake_cave(reference).hash, last.hash);
        assert_int_equal(bake_cave(cold).hash, last.hash);

        Subject fresh = {NULL, cold, vfr_collider_create(cold, NULL, NULL)};
        for (size_t i = 0; i < 300; i++) {
            VfrCast cast = random_cast(&random, i, random_point(&random, origin, 5), 6);
            VfrHit remembered = subject_cast(&subject, cast), made = subject_cast(&fresh, cast);
            assert_memory_equal(&remembered, &made, sizeof made);
        }

        for (int i = 0; i < EDITS; i++)
            assert_int_equal(apply(cold, operation_on(VFR_UNDO, 0)).outcome, VFR_APPLIED);
        assert_int_equal(state_of(cold).hash, first_hash);
        assert_int_equal(bake_cave(cold).hash, first.hash);
        for (int i = 0; i < EDITS; i++)
            assert_int_not_equal(apply(cold, operation_on(VFR_REDO, 0)).outcome, VFR_REFUSED);
        assert_int_equal(state_of(cold).hash, state_of(subject.cave).hash);
        assert_int_equal(bake_cave(cold).hash, last.hash);
        subject_close(&fresh), vfr_cave_destroy(reference), subject_close(&subject);
    }
    arena_free(&arena);
}

typedef struct {
    VfrSampler *sampler;
    Random random;
    uint64_t boxes, decided, samples, settled;
} Audit;

static bool holds_at(const Audit *audit, const VfrMark *mark, Vector point) {
    return vfr_feature_holds(audit->sampler, &mark->feature, point.at);
}

static void audit_box(Audit *audit, const VfrMark *mark, Vector middle, double size) {
    VfrBox box = vfr_box_grown(&VFR_POINT_BOX(middle.at), size);
    uint8_t verdict;
    vfr_judge_boxes(audit->sampler, &mark->feature, (double[]){CELL, CELL}, &box, 1, &verdict);
    audit->boxes++, audit->decided += verdict != VFR_UNDECIDED;
    for (int i = 0; i < 16 && verdict != VFR_UNDECIDED; i++) {
        Vector point = random_point(&audit->random, middle.at, size);
        for (int k = 0; k < 3 && i < 8; k++) point.at[k] = i >> k & 1 ? box.high[k] : box.low[k];
        assert_int_equal(holds_at(audit, mark, point), verdict == VFR_INSIDE);
    }
}

static void audit_line(Audit *audit, const VfrMark *mark, Vector near, double cell) {
    double first = floor(near.at[0] / cell) - 16, y[VFR_MAX_LANES] = {floor(near.at[1] / cell) * cell},
           z[VFR_MAX_LANES] = {floor(near.at[2] / cell) * cell};
    uint64_t inside[VFR_MAX_LANES], outside[VFR_MAX_LANES];
    vfr_evaluate(audit->sampler, &mark->feature, VFR_SPANS,
                 (double[]){CELL, first * cell, (first + 32) * cell}, (const double *[]){y, z},
                 (void *[]){inside, outside}, 1);
    for (int x = 0; x < VFR_LINE_SAMPLES; x++) {
        bool holds = holds_at(audit, mark, VECTOR((first + x) * cell, y[0], z[0]));
        assert_false((holds ? outside[0] : inside[0]) >> x & 1);
        audit->samples++, audit->settled += (inside[0] | outside[0]) >> x & 1;
    }
}

static bool audit_mark(void *context, VfrMark *mark) {
    Audit *audit = context;
    double side = vfr_box_longest_side(&mark->extent);
    Vector middle = scaled(plus(vector_of(mark->extent.low), vector_of(mark->extent.high)), 0.5);
    for (int i = 0; i < 96; i++) {
        Vector point = random_point(&audit->random, middle.at, side * 0.55);
        assert_true(vfr_box_holds(&mark->extent, &VFR_POINT_BOX(point.at)) || !holds_at(audit, mark, point));
        audit_box(audit, mark, point, side * random_magnitude(&audit->random, 0.002, 0.2));
        if (i % 8 == 0) audit_line(audit, mark, point, ldexp(CELL, i / 8 % 6 - 3));
    }
    return true;
}

static void bounds_and_spans_of_marks_hold_their_values(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < seed_count(2); seed++) {
        const double *origin = seed % 2 ? far_out : at_home;
        Subject subject = subject_open(
            origin, "world w { cell: 25 cm, bounds: origin - (4, 4, 4) m .. origin + (4, 4, 4) m }\n"
                    "deposit { material: calcite, shape: sphere(origin, 2 m) }\n"
                    "brush egg { shape: ellipsoid((0, 0, 0.3) m, (1, 0.6, 0.8) m) }\n");
        Audit audit = {vfr_sampler_create(vfr_atlas_near(subject.cave->atlas)), .random = {seed, 0}};
        for (int i = 0; i < 200; i++) {
            VfrEdit edit = random_edit(&audit.random, subject.cave, origin, 3, 1.5);
            if (i % 10 == 0) edit.shape = VFR_SHAPE_BRUSH, edit.brush = vfr_brush_id("egg");
            apply(subject.cave, edit);
        }
        audit.sampler->edits = vfr_atlas_hold_edits(subject.cave->atlas);
        vfr_edits_search(audit.sampler->edits, false, &VFR_WHOLE_WORLD, audit_mark, &audit);
        assert_share("boxes decided", audit.decided, audit.boxes, 0.5);
        assert_share("samples settled", audit.settled, audit.samples, 0.5);
        vfr_edits_release(audit.sampler->edits), vfr_sampler_destroy(audit.sampler), subject_close(&subject);
    }
}

static void an_edit_across_districts_is_whole(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, endless_grid);
    VfrEditResult result = apply(subject.cave, dig_at(VECTOR(64, -64, -30), 12));
    assert_near(result.removed[0], 4 * PI / 3 * 12 * 12 * 12, 20);
    Random random = {2, 0};
    for (int i = 0; i < 100; i++)
        assert_near(subject_ray(&subject, VECTOR(64, -64, -30), random_direction(&random), 20).distance, 12,
                    0.01);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_sweep_falls_through_a_blast),
        cmocka_unit_test(overlapping_blasts_leave_no_inner_walls),
        cmocka_unit_test(each_shape_has_its_volume_and_its_place),
        cmocka_unit_test(a_digs_wall_has_its_normal_and_the_material_that_it_cuts),
        cmocka_unit_test(a_world_edited_step_by_step_is_the_cold_one_and_the_reference),
        cmocka_unit_test(bounds_and_spans_of_marks_hold_their_values),
        cmocka_unit_test(an_edit_across_districts_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
