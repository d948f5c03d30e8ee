// Bad input gives an error, and leaves the cave and its stream usable.
#include "runtime/base/hash.h"
#include "tests/stream/host.h"

static const char recipe_text[] = "cave 1\n"
                                  "for x in regions_east(64 m) {\n"
                                  "  require x < 100 else \"this is too far east\"\n"
                                  "  carve { shape: sphere((64 * x + 9, 9, 9) m, 7 m) }\n"
                                  "  fill { shape: sphere((64 * x + 9, 9, 2) m, 1 m) }\n"
                                  "}\n";

static VfrViewer near_viewer(void) {
    VfrViewer viewer = viewer_at(9, 9, 4, 30, 20);
    viewer.collision_radius = 3;
    return viewer;
}

static void assert_refused(bool done, const VfrError *error, VfrStatus status, const char *words) {
    assert_false(done);
    assert_int_equal(error->status, status);
    if (!strstr(error->message, words)) fail_msg("`%s` does not say `%s`", error->message, words);
}

static void damaged_recipes_are_refused(void **state) {
    (void)state;
    Arena arena = {0};
    Bytes bytes = compile_text(&arena, recipe_text);
    VfrError error;
    VfrRecipeDefinition file = vfr_default_recipe();
    assert_refused(vfr_recipe_load(&file, &error), &error, VFR_ERROR_ARGUMENT, "NULL");
    file.bytes = bytes.items;
    for (file.byte_count = 0; file.byte_count < bytes.count; file.byte_count += 1 + file.byte_count / 8)
        assert_refused(vfr_recipe_load(&file, &error), &error, VFR_ERROR_FORMAT, "");
    file.byte_count = bytes.count;
    bytes.items[bytes.count / 2] ^= 1;
    assert_refused(vfr_recipe_load(&file, &error), &error, VFR_ERROR_FORMAT, "damaged");
    assert_null(vfr_recipe_load(&file, NULL));
    bytes.items[VFR_MAGIC_SIZE]++;
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes.items, bytes.count - sizeof checksum));
    memcpy(bytes.items + bytes.count - sizeof checksum, &checksum, sizeof checksum);
    assert_refused(vfr_recipe_load(&file, &error), &error, VFR_ERROR_FORMAT, "has format");
    file.size = 0;
    assert_refused(vfr_recipe_load(&file, &error), &error, VFR_ERROR_ARGUMENT, "vfr_default_");
    arena_free(&arena);
}

static void bad_viewers_change_nothing(void **state) {
    (void)state;
    Host host;
    VfrError error;
    host_open(&host, recipe_text, with_workers(1), near_viewer());
    host_settle(&host);
    VfrViewer viewer;
    double *fields[] = {&viewer.position[1],   &viewer.velocity[2],      &viewer.load_radius,
                        &viewer.retain_radius, &viewer.collision_radius, &viewer.error};
    const double values[] = {NAN, INFINITY, -1e30};
    for (size_t i = 0; i < COUNT_OF(fields) * COUNT_OF(values); i++) {
        viewer = near_viewer();
        *fields[i / COUNT_OF(values)] = values[i % COUNT_OF(values)];
        assert_refused(vfr_viewer_update(host.stream, host.viewer_id, &viewer, &error), &error,
                       VFR_ERROR_ARGUMENT, "a viewer's");
        assert_false(vfr_viewer_add(host.stream, &viewer, NULL, NULL));
    }
    VfrViewerId old, fresh;
    viewer = near_viewer();
    assert_true(vfr_viewer_add(host.stream, &viewer, &old, NULL) &&
                vfr_viewer_remove(host.stream, old, NULL));
    assert_true(vfr_viewer_add(host.stream, &viewer, &fresh, NULL) && fresh.index == old.index);
    assert_refused(vfr_viewer_update(host.stream, old, &viewer, &error), &error, VFR_ERROR_STALE,
                   "no viewer");
    assert_refused(vfr_viewer_remove(host.stream, (VfrViewerId){0, 0}, &error), &error, VFR_ERROR_STALE,
                   "no viewer");
    assert_refused(vfr_viewer_remove(host.stream, (VfrViewerId){99, 1}, &error), &error, VFR_ERROR_STALE,
                   "no viewer");
    assert_refused(vfr_viewer_remove(NULL, fresh, &error), &error, VFR_ERROR_ARGUMENT, "NULL");
    VfrTransaction change;
    assert_int_equal(vfr_stream_wait(host.stream, &change, NULL), VFR_POLL_SETTLED);
    host_close(&host);
}

static void defaults_stop_at_the_end_of_an_older_hosts_struct(void **state) {
    (void)state;
    VfrViewer viewer = {.size = offsetof(VfrViewer, error), .error = -7};
    vfr_reset_viewer(&viewer);
    assert_int_equal(viewer.size, offsetof(VfrViewer, error));
    assert_true(viewer.load_radius == vfr_default_viewer().load_radius && viewer.load_radius > 0 &&
                viewer.error == -7);
}

static void a_shorter_struct_keeps_the_later_defaults(void **state) {
    (void)state;
    Host host;
    VfrViewer viewer = near_viewer();
    viewer.size = offsetof(VfrViewer, error);
    viewer.error = NAN;
    host_open(&host, recipe_text, with_workers(0), viewer);
    host_settle(&host);
    VfrCounters counters = {offsetof(VfrCounters, hash), .hash = 7};
    assert_true(vfr_stream_counters(host.stream, &counters, NULL));
    assert_true(counters.triangles > 0 && counters.hash == 7);
    host_close(&host);
}

static void a_place_that_cannot_be_laid_out_is_an_error_and_stops_no_other(void **state) {
    (void)state;
    Host host;
    host_open(&host, recipe_text, with_workers(2), near_viewer());
    host_settle(&host);
    uint64_t hashes[2] = {host_hash(&host, VFR_LAYER_VIEW), host_hash(&host, VFR_LAYER_COLLISION)};
    VfrViewer lost = near_viewer();
    lost.position[0] = 9000;
    assert_true(vfr_viewer_add(host.stream, &lost, NULL, NULL));
    host_move(&host, 73, 9, 4);
    VfrTransaction change;
    for (VfrPollResult result;
         (result = vfr_stream_wait(host.stream, &change, &host.error)) != VFR_POLL_SETTLED;)
        if (result == VFR_POLL_CHANGED) host_apply(&host, &change);
    assert_refused(false, &host.error, VFR_ERROR_REQUIREMENT, "too far east");
    assert_int_equal(host.error.site.line, 3);
    assert_string_equal(vfr_recipe_file(host.recipe, host.error.site), "test.cave");
    for (int layer = 0; layer < 2; layer++)
        assert_true(host_hash(&host, (VfrLayer)layer) && host_hash(&host, (VfrLayer)layer) != hashes[layer]);
    host_close(&host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_recipes_are_refused),
        cmocka_unit_test(bad_viewers_change_nothing),
        cmocka_unit_test(defaults_stop_at_the_end_of_an_older_hosts_struct),
        cmocka_unit_test(a_shorter_struct_keeps_the_later_defaults),
        cmocka_unit_test(a_place_that_cannot_be_laid_out_is_an_error_and_stops_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
