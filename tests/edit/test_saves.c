// Saves, with the writer stopped at each write in turn.
#include "tests/edit/digging.h"

#include <stdlib.h>
#include <unistd.h>

// Enough for a state to be written after the records, and another before them.
enum { EDITS = 200 };

static const char features[] = "carve room { shape: sphere(origin, 2 m) }\n"
                               "deposit { material: calcite, shape: sphere((2, 0, 0) m, 1 m) }\n"
                               "brush pick { shape: box(origin, (1, 0.3, 0.6) m) }\n";

static Arena arena;
static char folder[] = "/tmp/vfr-saves-XXXXXX";
static const char *path, *copy_path;

typedef struct {
    Bytes file;
    uint64_t acknowledged;
} Moment;

static struct {
    bool is_watched;
    LIST(Moment) moments;
    uint64_t acknowledged;
} disk;

static Bytes read_whole(const char *name) {
    FILE *file = fopen(name, "rb");
    if (!file) abort();
    static uint8_t bytes[1 << 20];
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return (Bytes){arena_copy(&arena, bytes, count), count, count};
}

static void write_whole(const char *name, const uint8_t *bytes, size_t count) {
    FILE *file = fopen(name, "wb");
    assert_true(file && fwrite(bytes, 1, count, file) == count && !fclose(file));
}

static void assert_holds(const char *name, Bytes bytes) {
    Bytes now = read_whole(name);
    assert_int_equal(now.count, bytes.count);
    assert_memory_equal(now.items, bytes.items, bytes.count);
}

ssize_t __real_pwrite64(int file, const void *bytes, size_t size, off_t offset);
ssize_t __wrap_pwrite64(int file, const void *bytes, size_t size, off_t offset);
int __wrap_fsync(int file);

// Each write takes two calls, so that it can be stopped in the middle.
ssize_t __wrap_pwrite64(int file, const void *bytes, size_t size, off_t offset) {
    static bool is_second_half;
    ssize_t count = __real_pwrite64(file, bytes, is_second_half ? size : (size + 1) / 2, offset);
    is_second_half = !is_second_half;
    if (disk.is_watched) APPEND(&arena, disk.moments, ((Moment){read_whole(path), disk.acknowledged}));
    return count;
}

int __wrap_fsync(int file) {
    (void)file;
    return 0;
}

static bool open_save(VfrCave *cave, const char *name, bool is_read_only, VfrError *error) {
    return vfr_save_open(cave, &(VfrSaveDefinition){sizeof(VfrSaveDefinition), name, is_read_only, false},
                         NULL, error);
}

static VfrEdit edit_number(const VfrCave *cave, uint64_t number) {
    Random random = {number, 0};
    VfrEdit edit = random_edit(&random, cave, (double[]){2, 1, 1}, 1, 0.4);
    if (number % 5 == 1) edit.shape = VFR_SHAPE_BRUSH, edit.brush = vfr_brush_id("pick");
    // Undoing most keeps the state small, so that a later one fits before an earlier.
    if (number > 60 && number % 4) edit = operation_on(number % 8 == 3 ? VFR_REDO : VFR_UNDO, 0);
    edit.id = number + 1;
    return edit;
}

static VfrEditState state_in(const Subject *subject, const char *name) {
    VfrCave *cave = twin_of(subject, false);
    VfrError error;
    if (!open_save(cave, name, true, &error)) fail_msg("%s", error.message);
    VfrEditState state = state_of(cave);
    vfr_cave_destroy(cave);
    return state;
}

static void stopped_at_any_write_it_has_all_that_was_acknowledged(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    uint64_t hashes[EDITS + 2] = {state_of(subject.cave).hash};
    remove(path);
    disk.is_watched = true;
    assert_true(open_save(subject.cave, path, false, NULL));
    for (uint64_t number = 0; disk.acknowledged < EDITS; number++) {
        VfrEditResult result = apply(subject.cave, edit_number(subject.cave, number));
        hashes[disk.acknowledged = result.revision] = result.hash;
    }
    disk.is_watched = false;
    size_t shrinkings = 0;
    for (size_t i = 0; i < disk.moments.count; i++) {
        const Moment *moment = &disk.moments.items[i];
        shrinkings += i && moment->file.count < moment[-1].file.count;
        // Appends are all alike, so only some are tried.
        if (i >= 20 && i % 16 > 1 && moment->acknowledged == moment[-2].acknowledged + 1) continue;
        write_whole(copy_path, moment->file.items, moment->file.count);
        VfrCave *cave = twin_of(&subject, false);
        assert_true(open_save(cave, copy_path, false, NULL));
        VfrEditState found = state_of(cave);
        assert_in_range(found.revision, moment->acknowledged, moment->acknowledged + 1);
        assert_int_equal(found.hash, hashes[found.revision]);
        uint64_t hash = apply(cave, dig_at(VECTOR(9, 9, 9), 0.3)).hash;
        assert_int_equal(state_in(&subject, copy_path).hash, hash);
        vfr_cave_destroy(cave);
    }
    assert_true(shrinkings > 0);
    subject_close(&subject);
}

// Stopped between the header's two slots, and then again in the middle of the next state's first.
static void stopped_twice_it_still_has_all(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    Bytes start = {0};
    for (int life = 0; life < 2; life++) {
        VfrCave *cave = twin_of(&subject, false);
        write_whole(path, start.items ? start.items : (const uint8_t *)"", start.count);
        disk.moments.count = 0, disk.is_watched = true, disk.acknowledged = 0;
        assert_true(open_save(cave, path, false, NULL));
        if (life) {
            disk.acknowledged = apply(cave, dig_at(VECTOR(3, 0, 0), 0.3)).revision;
            Bytes snapshot = snapshot_of(cave, &arena);
            assert_true(vfr_snapshot_read(cave, snapshot.items, snapshot.count, NULL));
        }
        disk.is_watched = false;
        start = disk.moments.items[disk.moments.count - 3].file;
        vfr_cave_destroy(cave);
    }
    for (size_t i = 0; i < disk.moments.count; i++) {
        write_whole(copy_path, disk.moments.items[i].file.items, disk.moments.items[i].file.count);
        assert_true(state_in(&subject, copy_path).revision >= disk.moments.items[i].acknowledged);
    }
    subject_close(&subject);
}

static void a_second_writer_is_refused_and_a_reader_is_not(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    remove(path);
    uint64_t hash = apply(subject.cave, dig_at(VECTOR(3, 0, 0), 1)).hash;
    assert_true(open_save(subject.cave, path, false, NULL));
    VfrCave *other = twin_of(&subject, false);
    VfrError error;
    assert_false(open_save(other, path, false, &error));
    assert_non_null(strstr(error.message, "another writer"));
    assert_int_equal(state_in(&subject, path).hash, hash);
    apply(other, dig_at(VECTOR(5, 0, 0), 1));
    assert_false(open_save(other, path, true, &error));
    assert_non_null(strstr(error.message, "edits of its own"));
    vfr_cave_destroy(other), subject_close(&subject);
}

static void damage_is_refused_unless_it_is_in_the_last_edit(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    remove(path);
    apply(subject.cave, dig_at(VECTOR(2, 0, 0), 0.3));
    assert_true(open_save(subject.cave, path, false, NULL));
    for (int i = 0; i < 2; i++) apply(subject.cave, dig_at(VECTOR(3 + i, 0, 0), 0.3));
    size_t last = read_whole(path).count, refused = 0;
    apply(subject.cave, dig_at(VECTOR(0, 3, 0), 0.3));
    Bytes bytes = read_whole(path);
    for (size_t i = 0; i < bytes.count; i++) {
        bytes.items[i] ^= 4;
        write_whole(copy_path, bytes.items, bytes.count);
        VfrCave *cave = twin_of(&subject, false);
        VfrError error;
        if (open_save(cave, copy_path, false, &error))
            assert_int_equal(state_of(cave).revision, i < last ? 4 : 3);
        else
            assert_true(++refused && error.status == VFR_ERROR_FORMAT && state_of(cave).revision == 0);
        vfr_cave_destroy(cave);
        assert_holds(copy_path, bytes);
        bytes.items[i] ^= 4;
    }
    assert_share("damage refused", refused, bytes.count, 0.6);
    subject_close(&subject);
}

static void another_caves_save_is_refused_or_carried_over(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    remove(path);
    uint32_t calcite = material_named(subject.cave, "calcite");
    VfrEdit pick = dig_at(VECTOR(0, 9, 0), 0);
    pick.shape = VFR_SHAPE_BRUSH, pick.brush = vfr_brush_id("pick");
    // One of each is in the state, and one in the records.
    for (int i = 0; i < 2; i++) {
        apply(subject.cave, pick), apply(subject.cave, dig_at(VECTOR(5 + 3 * i, 0, 0), 1));
        apply(subject.cave, fill_at(VECTOR(0, 0, i - 0.5), 0.4, calcite));
        if (!i) assert_true(open_save(subject.cave, path, false, NULL));
    }
    uint64_t hash = state_of(subject.cave).hash;
    subject_close(&subject);
    Bytes saved = read_whole(path);

    subject = subject_open(at_home, arena_format(&arena, "// Only a comment.\n\n%s", features));
    assert_int_equal(state_in(&subject, path).hash, hash);
    subject_close(&subject);

    const char *patches[] = {"deposit { material: basalt, shape: sphere((9, 9, 0) m, 1 m) }\n"
                             "deposit { material: calcite, shape: sphere((2, 0, 0) m, 1 m) }\n",
                             ""};
    for (int lacks_calcite = 0; lacks_calcite < 2; lacks_calcite++) {
        write_whole(path, saved.items, saved.count);
        subject =
            subject_open(at_home, arena_format(&arena,
                                               "carve room { shape: sphere(origin, 2.5 m) }\n"
                                               "formation post { profile: rod(10 cm), root: (5, 0, 2) m, "
                                               "tip: (5, 0, 0) m, widest: 20 cm, material: basalt }\n%s",
                                               patches[lacks_calcite]));
        VfrError error;
        assert_false(open_save(subject.cave, path, false, &error));
        assert_int_equal(error.status, VFR_ERROR_STALE);
        assert_non_null(strstr(error.message, lacks_calcite ? "material `calcite`" : "another recipe"));
        assert_holds(path, saved);
        VfrSaveReport report = {.size = sizeof report};
        assert_true(vfr_save_open(
            subject.cave, &(VfrSaveDefinition){sizeof(VfrSaveDefinition), path, false, true}, &report, NULL));
        assert_true(report.was_carried_over && report.dropped_edits == 2 && report.broken_formations == 1 &&
                    report.without_material == 2u * lacks_calcite);
        for (int i = 0; i < 2; i++) {
            VfrPointInfo fill = subject_point(&subject, VECTOR(0, 0, i - 0.5));
            assert_true(is_air(&subject, VECTOR(5 + 3 * i, 0, 0.5)) && fill.substance == VFR_ROCK);
            assert_int_equal(fill.material, lacks_calcite ? 0 : material_named(subject.cave, "calcite"));
        }
        while (apply(subject.cave, operation_on(VFR_UNDO, 0)).outcome != VFR_REFUSED) continue;
        assert_false(is_air(&subject, VECTOR(5, 0, 0)));
        Bytes snapshot = snapshot_of(subject.cave, &arena);
        assert_true(vfr_snapshot_read(subject.cave, snapshot.items, snapshot.count, NULL));
        assert_int_equal(state_in(&subject, path).hash, state_of(subject.cave).hash);
        subject_close(&subject);
    }
}

static VfrCave *carried_to_cell(const Subject *subject, double cell) {
    VfrCaveDefinition definition = vfr_default_cave();
    definition.cell = cell;
    VfrCave *cave = vfr_cave_create(subject->recipe, &definition, NULL);
    assert_true(
        vfr_save_open(cave, &(VfrSaveDefinition){sizeof(VfrSaveDefinition), path, false, true}, NULL, NULL));
    return cave;
}

// Enough to be compacted twice. They are written as a snapshot, and so are not replayed.
static void dig_and_save(const Subject *subject, Vector at) {
    VfrCave *cave = twin_of(subject, false);
    for (int i = 0; i < 64; i++) apply(cave, dig_at(moved(at, VECTOR(0, 1, 0), i / 64.0), 0.5));
    remove(path);
    assert_true(open_save(cave, path, false, NULL));
    vfr_cave_destroy(cave);
}

static void compacted_digs_can_be_undone_with_another_cell(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    dig_and_save(&subject, VECTOR(42, 2, 2));
    Subject finer = {.cave = carried_to_cell(&subject, CELL / 2)};
    assert_true(is_air(&finer, VECTOR(42, 2, 2)));
    for (int i = 0; i < 64; i++)
        assert_int_equal(apply(finer.cave, operation_on(VFR_UNDO, 0)).outcome, VFR_APPLIED);
    assert_false(is_air(&finer, VECTOR(42, 2, 2)) || is_air(&finer, VECTOR(42, 3, 2)));
    vfr_cave_destroy(finer.cave), subject_close(&subject);
}

// With half the cell, a cube half as far out has the old cube's numbers.
static void digs_far_apart_are_not_compacted_together_with_another_cell(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, features);
    dig_and_save(&subject, VECTOR(164, 2, 2));
    VfrCave *finer = carried_to_cell(&subject, CELL / 2);
    for (int i = 0; i < 32; i++) apply(finer, dig_at(VECTOR(82, 2, 2), 0.3));
    Bytes snapshot = snapshot_of(finer, &arena);
    assert_true(vfr_snapshot_read(finer, snapshot.items, snapshot.count, NULL));
    assert_true(is_air(&(Subject){.cave = finer}, VECTOR(164, 2, 2)));
    vfr_cave_destroy(finer), subject_close(&subject);
}

int main(void) {
    if (!mkdtemp(folder)) return 1;
    path = arena_format(&arena, "%s/cave.save", folder),
    copy_path = arena_format(&arena, "%s/copy.save", folder);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopped_at_any_write_it_has_all_that_was_acknowledged),
        cmocka_unit_test(stopped_twice_it_still_has_all),
        cmocka_unit_test(a_second_writer_is_refused_and_a_reader_is_not),
        cmocka_unit_test(damage_is_refused_unless_it_is_in_the_last_edit),
        cmocka_unit_test(another_caves_save_is_refused_or_carried_over),
        cmocka_unit_test(compacted_digs_can_be_undone_with_another_cell),
        cmocka_unit_test(digs_far_apart_are_not_compacted_together_with_another_cell),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove(path), remove(copy_path), rmdir(folder);
    arena_free(&arena);
    return failures;
}
