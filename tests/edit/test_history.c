// Undoing and redoing, compaction, and what differs between two snapshots.
#include "runtime/api/handles.h"
#include "runtime/mesh/mesher.h"
#include "tests/edit/digging.h"

static size_t mark_count(VfrCave *cave) {
    const VfrEdits *edits = vfr_atlas_hold_edits(cave->atlas);
    size_t count = edits->mark_count;
    vfr_edits_release(edits);
    return count;
}

static void undoing_by_id_needs_no_later_edit_to_overlap(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "");
    VfrCave *cave = subject.cave;
    assert_int_equal(apply(cave, operation_on(VFR_UNDO, 0)).reason, VFR_NO_SUCH_EDIT);
    uint64_t first = apply(cave, dig_at(VECTOR(0, 0, 0), 1)).id,
             over = apply(cave, dig_at(VECTOR(1.5, 0, 0), 1)).id;
    apply(cave, dig_at(VECTOR(-2, 2, 0), 1));
    VfrEditResult result = apply(cave, operation_on(VFR_UNDO, first));
    assert_true(result.outcome == VFR_REFUSED && result.reason == VFR_CONFLICT && result.other_id == over &&
                result.revision == 3);
    assert_int_equal(apply(cave, operation_on(VFR_UNDO, over)).other_id, over);
    assert_int_equal(apply(cave, operation_on(VFR_UNDO, first)).outcome, VFR_APPLIED);
    assert_int_equal(apply(cave, operation_on(VFR_UNDO, first)).reason, VFR_NO_SUCH_EDIT);
    assert_true(!is_air(&subject, VECTOR(0, 0, 0)) && is_air(&subject, VECTOR(-2, 2, 0)));

    uint64_t since = apply(cave, fill_at(VECTOR(3, 0, 0), 1, 0)).id;
    assert_int_equal(apply(cave, operation_on(VFR_REDO, 0)).other_id, first);
    result = apply(cave, operation_on(VFR_REDO, 0));
    assert_true(result.reason == VFR_CONFLICT && result.other_id == since);
    assert_true(is_air(&subject, VECTOR(0, 0, 0)) && !is_air(&subject, VECTOR(2, 0, 0)));
    subject_close(&subject);
}

static void undoing_reaches_back_to_the_horizon(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "");
    Random random = {5, 0};
    uint64_t hash = 0;
    for (int i = 0; i < 100 + VFR_UNDO_HORIZON; i++) {
        if (i == 100) hash = state_of(subject.cave).hash;
        apply(subject.cave, dig_at(random_point(&random, (double[]){4, 4, 4}, 3), 0.4));
    }
    assert_true(mark_count(subject.cave) < 64);
    for (int i = 0; i < VFR_UNDO_HORIZON; i++)
        assert_int_equal(apply(subject.cave, operation_on(VFR_UNDO, 0)).outcome, VFR_APPLIED);
    assert_int_equal(state_of(subject.cave).hash, hash);
    assert_int_equal(apply(subject.cave, operation_on(VFR_UNDO, 0)).reason, VFR_NO_SUCH_EDIT);
    subject_close(&subject);
}

enum { EDITS = 400 };

typedef struct {
    VfrEdit edit;
    uint64_t id;
    bool stands;
} Sphere;

static double sphere_distance(const VfrEdit *edit, Vector point) {
    return length_of(minus(point, vector_of(edit->at))) - edit->radius;
}

// Exact in floats, and no lattice point lies on it.
static VfrEdit random_sphere(Random *random, double reach) {
    VfrEdit edit =
        dig_at(random_point(random, at_home, reach), floor(random_between(random, 6, 16)) / 16 + 1.0 / 1024);
    for (int k = 0; k < 3; k++) edit.at[k] = floor(edit.at[k] * 16) / 16;
    if (random_below(random, 3) == 0)
        edit.operation = VFR_FILL, edit.material = (uint32_t)random_below(random, 3);
    return edit;
}

// Where spheres cut no rock loose, the last to hold a point decides it, however they have been merged or
// undone.
static void compaction_changes_no_lattice_point(void **state) {
    (void)state;
    static Sphere spheres[EDITS];
    Subject subject =
        subject_open(at_home, "deposit { material: calcite, shape: sphere((99, 0, 0) m, 1 m) }\n"
                              "deposit { material: basalt, shape: sphere((99, 0, 0) m, 2 m) }\n");
    Random random = {6, 0};
    size_t undone = 0;
    for (size_t count = 0; count < EDITS;) {
        VfrEdit edit = random_sphere(&random, 4);
        edit.is_dry_run = true;
        if (apply(subject.cave, edit).debris_count) continue;
        edit.is_dry_run = false;
        spheres[count++] = (Sphere){edit, apply(subject.cave, edit).id, true};
        Sphere *earlier = &spheres[random_below(&random, count)];
        if (count % 2 == 0 && apply(subject.cave, operation_on(VFR_UNDO, earlier->id)).outcome == VFR_APPLIED)
            earlier->stands = false, undone++;
    }
    assert_true(undone > 10 && mark_count(subject.cave) < EDITS / 2);
    for (int i = 0; i < 5000; i++) {
        Vector point = random_point(&random, at_home, 5);
        for (int k = 0; k < 3; k++) point.at[k] = floor(point.at[k] / CELL) * CELL;
        const VfrEdit *last = NULL;
        for (size_t j = 0; j < EDITS; j++)
            if (spheres[j].stands && sphere_distance(&spheres[j].edit, point) < 0) last = &spheres[j].edit;
        VfrPointInfo info = subject_point(&subject, point);
        assert_int_equal(info.substance, last && last->operation == VFR_DIG ? VFR_AIR : VFR_ROCK);
        assert_int_equal(info.material, last && last->operation == VFR_FILL ? last->material : 0);
    }
    bake_cave(subject.cave);
    subject_close(&subject);
}

static void compaction_moves_a_wall_by_little(void **state) {
    (void)state;
    enum { RAYS = 2000 };
    static double before[RAYS];
    Subject subject = subject_open(at_home, "");
    Vector middle = VECTOR(4, 4, 4);
    Random random = {7, 0};
    apply(subject.cave, dig_at(middle, 2.5));
    while (mark_count(subject.cave) < 31)
        apply(subject.cave, dig_at(moved(middle, random_direction(&random), 2), 1));
    Random rays = {8, 0};
    for (int i = 0; i < RAYS; i++)
        before[i] = subject_ray(&subject, middle, random_direction(&rays), 9).distance;
    apply(subject.cave, dig_at(middle, 1));
    assert_int_equal(mark_count(subject.cave), 1);
    double total = 0, worst = 0;
    rays.draws = 0;
    for (int i = 0; i < RAYS; i++) {
        Vector direction = random_direction(&rays);
        VfrHit hit = subject_ray(&subject, middle, direction, 9);
        double shift = fabs((hit.distance - before[i]) * dot(direction, vector_of(hit.normal)));
        total += shift, worst = fmax(worst, shift);
    }
    print_message("the wall moved by %.1f mm on average, and at most %.1f mm\n", total / RAYS * 1000,
                  worst * 1000);
    assert_true(total > 0 && total / RAYS < CELL / 25 && worst < CELL / 2);
    subject_close(&subject);
}

typedef struct {
    VfrBox boxes[256];
    size_t count, calls;
} Changes;

static void add_box(void *context, const VfrBox *box) {
    Changes *changes = context;
    assert_true(changes->count < COUNT_OF(changes->boxes));
    changes->boxes[changes->count++] = *box;
}

static void count_call(void *changes) {
    ((Changes *)changes)->calls++;
}

static uint64_t hash_tile(VfrMesher *mesher, const VfrEdits *edits, VfrTileKey key, VfrTileBuffer *buffer) {
    vfr_mesher_sampler(mesher)->edits = edits;
    assert_true(vfr_mesh_tile(mesher, key, buffer, NULL));
    return buffer->hash;
}

static void the_boxes_between_two_snapshots_cover_each_tile_that_differs(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, rough_room);
    VfrAtlas *atlas = subject.cave->atlas;
    VfrMesher *mesher = vfr_mesher_create(vfr_atlas_near(atlas));
    VfrTileBuffer buffer = {0};
    Changes changes = {.calls = 0};
    VfrListener listener = {count_call, &changes, NULL};
    vfr_atlas_add_listener(atlas, &listener);
    Random random = {9, 0};
    uint64_t spared = 0, differing = 0;
    enum { STEPS = 140, KEYS = 4 };
    for (int step = 0; step < STEPS; step++) {
        const VfrEdits *old = vfr_atlas_hold_edits(atlas);
        VfrEdit edit =
            step % 7 == 6 ? operation_on(VFR_UNDO, 0) : random_edit(&random, subject.cave, at_home, 5, 1);
        apply(subject.cave, edit);
        const VfrEdits *edits = vfr_atlas_hold_edits(atlas);
        changes.count = 0;
        vfr_edits_compare(old, edits, add_box, &changes);
        for (int i = 0; i < KEYS; i++) {
            int level = i % 3 - 1;
            VfrTileKey key = vfr_tile_holding(random_point(&random, edit.at, 3).at, ldexp(CELL, level));
            key.level = level;
            VfrBox box = vfr_tile_box(key, CELL);
            bool is_touched = false;
            for (size_t b = 0; b < changes.count; b++) is_touched |= vfr_boxes_touch(&box, &changes.boxes[b]);
            if (is_touched && differing > 20) continue;
            bool differs = hash_tile(mesher, old, key, &buffer) != hash_tile(mesher, edits, key, &buffer);
            assert_true(is_touched || !differs);
            spared += !is_touched, differing += differs;
        }
        vfr_edits_release(old), vfr_edits_release(edits);
    }
    assert_share("tiles spared", spared, STEPS * KEYS, 0.1);
    assert_true(differing > 20 && changes.calls == STEPS);
    vfr_atlas_remove_listener(atlas, &listener);
    apply(subject.cave, fill_at(VECTOR(50, 0, 0), 1, 0)), apply(subject.cave, dig_at(VECTOR(60, 0, 0), 1));
    const VfrEdits *edits = vfr_atlas_hold_edits(atlas);
    assert_true(changes.calls == STEPS && vfr_edits_dig_touches(edits, &(VfrBox){{45, 0, 0}, {59.5, 1, 1}}) &&
                !vfr_edits_dig_touches(edits, &(VfrBox){{45, 0, 0}, {58, 1, 1}}));
    vfr_edits_release(edits);
    vfr_tile_buffer_free(&buffer, &(VfrAllocator){0});
    vfr_mesher_destroy(mesher);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoing_by_id_needs_no_later_edit_to_overlap),
        cmocka_unit_test(undoing_reaches_back_to_the_horizon),
        cmocka_unit_test(compaction_changes_no_lattice_point),
        cmocka_unit_test(compaction_moves_a_wall_by_little),
        cmocka_unit_test(the_boxes_between_two_snapshots_cover_each_tile_that_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
