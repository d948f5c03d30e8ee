// Wrong edits and damaged bytes: each is an error, and changes nothing.
#include "runtime/base/hash.h"
#include "tests/edit/digging.h"

static void assert_error(VfrCave *cave, VfrEdit edit, VfrStatus status, const char *words) {
    VfrError error;
    assert_false(vfr_edit(cave, &edit, NULL, &error));
    if (error.status != status || !strstr(error.message, words))
        fail_msg("%d: %s", error.status, error.message);
    assert_int_equal(state_of(cave).revision, 0);
}

#define assert_wrong(change, status, words) \
    do { \
        VfrEdit edit = dig_at(VECTOR(1, 2, 3), 1); \
        change; \
        assert_error(subject.cave, edit, VFR_ERROR_##status, words); \
    } while (0)

static void a_wrong_edit_is_explained(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "brush plane { shape: half_space(origin) }\n");
    assert_wrong(edit.at[1] = NAN, ARGUMENT, "`at`");
    assert_wrong(edit.at[2] = 1e9, ARGUMENT, "67,108 km");
    assert_wrong(edit.radius = NAN, ARGUMENT, "radius");
    assert_wrong(edit.radius = -1, ARGUMENT, "at least 0.01");
    assert_wrong(edit.radius = 0, ARGUMENT, "at least 0.01");
    assert_wrong(edit.radius = 33, LIMIT, "64 m");
    assert_wrong(edit.radius = INFINITY, LIMIT, "256 cells");
    assert_wrong(edit.operation = (VfrOperation)9, ARGUMENT, "no operation 9");
    assert_wrong(edit.shape = (VfrEditShape)9, ARGUMENT, "no shape 9");
    assert_wrong(edit.shape = VFR_SHAPE_BOX, ARGUMENT, "side");
    assert_wrong((edit.shape = VFR_SHAPE_CAPSULE, edit.to[0] = 1e7), LIMIT, "256 cells");
    assert_wrong((edit.shape = VFR_SHAPE_BRUSH, edit.turn[3] = 0), ARGUMENT, "quaternion");
    assert_wrong((edit.shape = VFR_SHAPE_BRUSH, edit.brush = vfr_brush_id("spade")), ARGUMENT,
                 "no such brush");
    assert_wrong((edit.shape = VFR_SHAPE_BRUSH, edit.brush = vfr_brush_id("plane")), LIMIT, "256 cells");
    assert_wrong((edit.operation = VFR_FILL, edit.material = 256), ARGUMENT, "no material 256");
    assert_wrong(edit.id = UINT64_MAX, ARGUMENT, "2^52");
    assert_wrong((edit.has_revision = true, edit.revision = (uint64_t)1 << 38), ARGUMENT, "2^38");
    assert_wrong(edit.is_provisional = true, ARGUMENT, "needs an id");
    assert_wrong(edit.body_count = 1, ARGUMENT, "NULL");
    assert_wrong(edit.size = 0, ARGUMENT, "vfr_default_");
    assert_false(vfr_edit(subject.cave, NULL, NULL, NULL) || vfr_edit_state(NULL, NULL, NULL) ||
                 vfr_save_open(subject.cave, NULL, NULL, NULL) ||
                 vfr_snapshot_read(subject.cave, NULL, 0, NULL));
    subject_close(&subject);
}

static void provisional_edits_have_a_limit(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "");
    VfrEdit edit = dig_at(VECTOR(0, 0, 0), VFR_LEAST_EDIT);
    edit.is_provisional = true;
    for (edit.id = 1; edit.id <= VFR_MOST_PROVISIONAL_EDITS; edit.id++)
        edit.at[0] = (double)edit.id, apply(subject.cave, edit);
    assert_error(subject.cave, edit, VFR_ERROR_LIMIT, "256 provisional edits");
    assert_true(vfr_edit_drop(subject.cave, 1, NULL) && vfr_edit(subject.cave, &edit, NULL, NULL));
    subject_close(&subject);
}

static void the_wire_form_survives_a_second_trip_and_no_damage(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, rough_room);
    Random random = {11, 0};
    for (int i = 0; i < 300; i++) {
        VfrEdit edit = random_edit(&random, subject.cave, i % 2 ? far_out : at_home, 50, 5),
                back = vfr_default_edit();
        if (i % 9 == 0)
            memset(edit.spared_materials, 0xff, sizeof edit.spared_materials), edit.radius = VFR_LEAST_EDIT;
        uint8_t bytes[VFR_MOST_EDIT_BYTES + 1] = {0}, again[VFR_MOST_EDIT_BYTES] = {0};
        size_t size = 0, size_again = 0, used = 0;
        assert_true(vfr_edit_encode(&edit, bytes, &size, NULL) &&
                    vfr_edit_decode(bytes, size + 1, &back, &used, NULL) &&
                    vfr_edit_encode(&back, again, &size_again, NULL) && size == used && size == size_again);
        assert_memory_equal(bytes, again, size);
        assert_near(back.at[0], edit.at[0], VFR_EDIT_QUANTUM / 2);
        assert_false(vfr_edit_decode(bytes, size + 1, &back, NULL, NULL));
        for (size_t at = 0; at < size; at++) {
            VfrError error;
            assert_false(vfr_edit_decode(bytes, at, &back, NULL, NULL));
            bytes[at] ^= (uint8_t)(1 << i % 8);
            assert_false(vfr_edit_decode(bytes, size, &back, NULL, &error));
            assert_int_equal(error.status, VFR_ERROR_FORMAT);
            bytes[at] = again[at];
        }
    }
    subject_close(&subject);
}

// With its checksum made right again, a damaged snapshot may be taken, and must then be safe to use.
static void a_damaged_snapshot_is_refused_or_harmless(void **state) {
    (void)state;
    Arena arena = {0};
    Subject subject = subject_open(at_home, "carve room { shape: sphere(origin, 1 m) }\n");
    Random random = {12, 0};
    for (int i = 0; i < 40; i++)
        apply(subject.cave, random_edit(&random, subject.cave, (double[]){1, 1, 1}, 0.5, 0.3));
    Bytes good = snapshot_of(subject.cave, &arena);
    uint8_t *bytes = arena_allocate(&arena, good.count);
    uint64_t taken = 0, trials = seed_count(400);
    for (uint64_t trial = 0; trial < trials; trial++) {
        memcpy(bytes, good.items, good.count);
        size_t at = random_below(&random, good.count - 8);
        bytes[at] ^= (uint8_t)(1 + random_below(&random, 255));
        uint64_t hash = state_of(subject.cave).hash, checksum = XXH3_64bits(bytes, good.count - 8);
        assert_false(vfr_snapshot_read(subject.cave, bytes, good.count, NULL) ||
                     vfr_snapshot_read(subject.cave, good.items, at, NULL));
        memcpy(bytes + good.count - 8, &checksum, 8);
        if (!vfr_snapshot_read(subject.cave, bytes, good.count, NULL)) {
            assert_int_equal(state_of(subject.cave).hash, hash);
            continue;
        }
        taken++;
        subject_ray(&subject, VECTOR(0, 0, 0), VECTOR(1, 1, 1), 3);
        VfrEdit undo = operation_on(VFR_UNDO, 0), dig = dig_at(VECTOR(1, 1, 1), 0.3);
        for (int i = 0; i < 12; i++) vfr_edit(subject.cave, i < 11 ? &undo : &dig, NULL, NULL);
    }
    assert_share("damaged snapshots taken", taken, trials, 0.2);
    subject_close(&subject), arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_edit_is_explained),
        cmocka_unit_test(provisional_edits_have_a_limit),
        cmocka_unit_test(the_wire_form_survives_a_second_trip_and_no_damage),
        cmocka_unit_test(a_damaged_snapshot_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
