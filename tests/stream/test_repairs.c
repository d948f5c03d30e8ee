// Edits as a stream publishes them: whole, at once, and as a cold load would show them.
#include "tests/runtime/random.h"
#include "tests/stream/host.h"

#include <stdlib.h>
#include <unistd.h>

// A hall over a sealed cellar, which is out of reach.
static const char hall[] =
    "cave 1\n"
    "carve { shape: roughen(box((0, 0, 10) m, (120, 40, 20) m), rough(20 cm, 4 m, 2)) }\n"
    "carve { shape: sphere((0, 0, -55) m, 12 m) }\n";

// Its floor needs tiles much finer than the cell.
static const char rough_hall[] =
    "cave 1\ncarve { shape: roughen(box((0, 0, 4) m, (70, 16, 8) m), rough(25 cm, 80 cm, 3)) }\n";

static VfrViewer player(void) {
    VfrViewer viewer = viewer_at(0, 0, 1.7, 300, 24);
    viewer.collision_radius = 14;
    return viewer;
}

static VfrEdit edit_at(VfrOperation operation, double x, double y, double z, double radius) {
    VfrEdit edit = vfr_default_edit();
    edit.operation = operation;
    edit.at[0] = x, edit.at[1] = y, edit.at[2] = z;
    edit.radius = radius;
    return edit;
}

static void apply(Host *host, VfrEdit edit) {
    VfrEditResult result = vfr_default_edit_result();
    if (!vfr_edit(host->cave, &edit, &result, &host->error)) fail_msg("%s", host->error.message);
    assert_int_not_equal(result.outcome, VFR_REFUSED);
}

static void assert_closed(const Host *host) {
    assert_true(host_is_closed(host, VFR_LAYER_VIEW, INFINITY));
    assert_true(host_is_closed(host, VFR_LAYER_COLLISION, 6));
}

// A second stream on the same cave is loaded cold.
static void assert_as_if_cold(Host *host) {
    host_settle(host);
    Host cold = {.cave = host->cave};
    assert_true(host_start(&cold, with_workers(0), host->viewer));
    host_settle(&cold);
    assert_int_equal(host_hash(host, VFR_LAYER_VIEW), host_hash(&cold, VFR_LAYER_VIEW));
    // The first may have retained more collision on its way.
    assert_true(host_counters(&cold).collision_tiles > 0);
    for (const VfrTile *tile = cold.tiles.items; tile < cold.tiles.items + cold.tiles.count; tile++) {
        bool is_matched = !tile->triangle_count || tile->layer != VFR_LAYER_COLLISION;
        for (const VfrTile *own = host->tiles.items; own < host->tiles.items + host->tiles.count; own++)
            is_matched |= own->triangle_count && own->layer == tile->layer && own->hash == tile->hash;
        assert_true(is_matched);
    }
    cold.cave = NULL;
    host_close(&cold);
}

static double lowest(const Host *host, VfrLayer layer) {
    double least = INFINITY;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->layer == layer) least = fmin(least, tile->bounds.low[2]);
    return least;
}

static void a_blast_arrives_whole_in_one_transaction(void **state) {
    (void)state;
    Host host;
    host_open(&host, hall, with_workers(2), player());
    host_settle(&host);
    uint64_t before = host_hash(&host, VFR_LAYER_VIEW), tiles = host_counters(&host).tiles;
    VfrEdit blast = edit_at(VFR_DIG, 0, 0, 0, 10);
    blast.shape = VFR_SHAPE_BLAST;
    apply(&host, blast);
    VfrTransaction change;
    assert_int_equal(vfr_stream_catch_up(host.stream, &change, NULL), VFR_POLL_CHANGED);
    host_apply(&host, &change);
    assert_closed(&host);
    assert_true(lowest(&host, VFR_LAYER_VIEW) < -7 && lowest(&host, VFR_LAYER_COLLISION) < -7);
    assert_true(change.removed_count < tiles);
    while (vfr_stream_wait(host.stream, &change, NULL) == VFR_POLL_CHANGED)
        host_apply(&host, &change), assert_closed(&host);
    assert_as_if_cold(&host);

    apply(&host, edit_at(VFR_UNDO, 0, 0, 0, 0));
    host_settle(&host);
    assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), before);
    host_close(&host);
}

static void a_dig_into_a_sealed_void_shows_it_at_once(void **state) {
    (void)state;
    Host host;
    host_open(&host, hall, with_workers(0), player());
    host_settle(&host);
    assert_true(lowest(&host, VFR_LAYER_VIEW) > -1);
    VfrEdit shaft = edit_at(VFR_DIG, 0, 0, 1, 2);
    shaft.shape = VFR_SHAPE_CAPSULE;
    shaft.to[2] = -46;
    apply(&host, shaft);
    VfrTransaction change;
    assert_int_equal(vfr_stream_catch_up(host.stream, &change, NULL), VFR_POLL_CHANGED);
    host_apply(&host, &change);
    assert_closed(&host);
    assert_true(lowest(&host, VFR_LAYER_VIEW) < -65 && lowest(&host, VFR_LAYER_COLLISION) < -7);
    assert_as_if_cold(&host);
    host_close(&host);
}

static int finest_level_near(const Host *host, const double point[3]) {
    int finest = VFR_ROOT_LEVEL;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        VfrBox near = vfr_box_grown(&tile->bounds, 0.25);
        if (tile->triangle_count && tile->layer == VFR_LAYER_VIEW &&
            vfr_box_holds(&near, &VFR_POINT_BOX(point)))
            finest = VFR_MIN(finest, tile->key.level);
    }
    return finest;
}

static void fine_tiles_are_withdrawn_only_if_there_are_many(void **state) {
    (void)state;
    for (int is_withdrawn = 0; is_withdrawn < 2; is_withdrawn++) {
        Host host;
        VfrStreamDefinition stream = with_workers(0);
        if (is_withdrawn) stream.most_fine_repairs = 0;
        host_open(&host, rough_hall, stream, player());
        host_settle(&host);
        VfrEdit dig = edit_at(VFR_DIG, 1, 1, 0, 0.5);
        assert_true(finest_level_near(&host, dig.at) < -1);
        apply(&host, dig);
        VfrTransaction change;
        assert_int_equal(vfr_stream_catch_up(host.stream, &change, NULL), VFR_POLL_CHANGED);
        host_apply(&host, &change);
        assert_closed(&host);
        assert_int_equal(finest_level_near(&host, dig.at) == 0, is_withdrawn);
        assert_as_if_cold(&host);
        assert_true(finest_level_near(&host, dig.at) < -1);
        host_close(&host);
    }
}

// Its tile turns from air to rock, and looks the same.
static void a_buried_formation_gets_no_seam(void **state) {
    (void)state;
    Host host;
    VfrViewer viewer = player();
    viewer.position[0] = -3, viewer.position[1] = viewer.position[2] = 4, viewer.collision_radius = 40;
    host_open(&host,
              "cave 1\nshape rod(u: direction) { (20 cm, 1 m, 0 m) }\n"
              "carve { shape: box((0, 0, 0) m, (190, 190, 190) m) }\n"
              "formation { profile: rod, root: (4.5, 4.5, 5.5) m, tip: (4.5, 4.5, 3) m, widest: 25 cm }\n",
              with_workers(0), viewer);
    host_settle(&host);
    VfrEdit fill = edit_at(VFR_FILL, 4, 4, 4, 0);
    fill.shape = VFR_SHAPE_BOX;
    fill.sides[0] = fill.sides[1] = fill.sides[2] = 58;
    apply(&host, fill);
    host_settle(&host);
    host_move(&host, -2, 4, 4);
    assert_as_if_cold(&host);
    host_close(&host);
}

static void a_small_dig_remakes_only_its_own_tiles(void **state) {
    (void)state;
    Host host;
    host_open(&host, hall, with_workers(0), player());
    host_settle(&host);
    uint64_t made = host_counters(&host).tiles_made;
    apply(&host, edit_at(VFR_DIG, 11, 3, 0, 0.5));
    VfrTransaction change;
    assert_int_equal(vfr_stream_catch_up(host.stream, &change, NULL), VFR_POLL_CHANGED);
    assert_in_range(change.added_count, 2, 6);
    assert_in_range(host_counters(&host).tiles_made - made, 2, 12);
    host_apply(&host, &change);
    assert_int_equal(vfr_stream_catch_up(host.stream, &change, NULL), VFR_POLL_WORKING);
    host_close(&host);
}

// Edits come at every stage of the work, and the viewer moves too.
static void rapid_edits_never_show_a_crack(void **state) {
    (void)state;
    for (uint32_t run = 0; run < 3; run++) {
        Host host;
        Random random = {run, 0};
        VfrStreamDefinition stream = with_workers(run == 1 ? 2 : 0);
        if (run == 2) stream.most_fine_repairs = 3;
        host_open(&host, run == 2 ? rough_hall : hall, stream, player());
        host_settle(&host);
        int transactions = 0;
        for (int step = 0; step < 120; step++) {
            double x = step / 4.0, y = random_between(&random, -3, 3);
            host_move(&host, x, 0, 1.7);
            apply(&host,
                  edit_at(step % 5 ? VFR_DIG : VFR_FILL, x + 2, y, 0, random_between(&random, 0.3, 1.5)));
            for (size_t jobs = random_below(&random, run == 2 ? 90 : 300);
                 jobs && vfr_stream_work(host.stream);)
                jobs--;
            for (; host_poll(&host) == VFR_POLL_CHANGED; transactions++)
                assert_true(host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
        }
        assert_true(transactions > 0);
        assert_as_if_cold(&host);
        host_close(&host);
    }
}

static void an_edit_may_come_before_anything_is_shown(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers < 2; workers++) {
        Host host;
        host_open(&host, hall, with_workers(workers), player());
        assert_true(vfr_viewer_remove(host.stream, host.viewer_id, NULL));
        apply(&host, edit_at(VFR_DIG, 0, 0, 0, 3));
        if (workers) host_settle(&host);
        assert_true(vfr_viewer_add(host.stream, &host.viewer, &host.viewer_id, NULL));
        assert_as_if_cold(&host);
        assert_true(lowest(&host, VFR_LAYER_COLLISION) < -2);
        host_close(&host);
    }
}

static bool shows_east_of(const Host *host, VfrLayer layer, double x) {
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->layer == layer && tile->bounds.low[0] > x) return true;
    return false;
}

// There is barely time to repair each dig, and none to spare for the newcomer.
static void steady_digs_starve_no_other_viewer(void **state) {
    (void)state;
    Host host;
    host_open(
        &host,
        "cave 1\ncarve { shape: roughen(box((0, 0, 10) m, (12000, 40, 20) m), rough(20 cm, 4 m, 2)) }\n",
        with_workers(0), player());
    host_settle(&host);
    VfrViewer newcomer = player();
    newcomer.position[0] = 5000;
    apply(&host, edit_at(VFR_DIG, 0, 0, 0, 1));
    assert_true(vfr_viewer_add(host.stream, &newcomer, NULL, NULL));
    int steps = 0, frames = 0;
    for (; !shows_east_of(&host, VFR_LAYER_COLLISION, 4000); steps++)
        assert_true(host_poll(&host) == VFR_POLL_CHANGED || vfr_stream_work(host.stream));
    assert_in_range(steps, 1, 30);
    for (; frames < 200 && !shows_east_of(&host, VFR_LAYER_VIEW, 4000); frames++) {
        apply(&host, edit_at(VFR_DIG, frames % 7, frames % 5, -frames / 50.0, 1));
        for (int i = 0; i < 40; i++) vfr_stream_work(host.stream);
        while (host_poll(&host) == VFR_POLL_CHANGED) continue;
    }
    assert_in_range(frames, 1, 199);
    assert_true(lowest(&host, VFR_LAYER_COLLISION) < -1);
    host_close(&host);
}

typedef struct {
    struct {
        void (*run)(void *argument);
        void *argument;
    } jobs[8];
    size_t count;
} HeldJobs;

static void hold_job(void *context, void (*run)(void *argument), void *argument) {
    HeldJobs *held = context;
    assert_in_range(held->count, 0, COUNT_OF(held->jobs) - 1);
    held->jobs[held->count].run = run;
    held->jobs[held->count++].argument = argument;
}

static void release_any(HeldJobs *held, Random *random) {
    size_t chosen = random_below(random, held->count);
    void (*run)(void *argument) = held->jobs[chosen].run, *argument = held->jobs[chosen].argument;
    held->jobs[chosen] = held->jobs[--held->count];
    run(argument);
}

static void jobs_that_are_held_back_undo_no_dig(void **state) {
    (void)state;
    Host host;
    HeldJobs held = {.count = 0};
    Random random = {4, 0};
    VfrStreamDefinition stream = with_workers(4);
    stream.jobs = (VfrJobSystem){hold_job, &held};
    host_open(&host, "cave 1\ncarve { shape: box((0, 0, 3) m, (12, 12, 6) m) }\n", stream, player());
    for (int step = 0; step < 30; step++) {
        apply(&host, edit_at(step % 4 == 3 ? VFR_FILL : VFR_DIG, 2 + step % 3 * 0.3, 2, -0.1 * step, 1));
        assert_true(held.count > 0);
        if (step % 3 == 2) release_any(&held, &random);
        while (host_poll(&host) == VFR_POLL_CHANGED)
            assert_true(host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
    }
    while (held.count || host_poll(&host) == VFR_POLL_CHANGED)
        if (held.count) release_any(&held, &random);
    assert_true(lowest(&host, VFR_LAYER_VIEW) < -3.5 && lowest(&host, VFR_LAYER_COLLISION) < -3.5);
    assert_as_if_cold(&host);
    while (held.count) release_any(&held, &random);
    host_close(&host);
}

static void a_dig_outlasts_its_district_and_its_cave(void **state) {
    (void)state;
    static const char rooms[] =
        "cave 1\nfor x in regions_east(64 m) { carve { shape: sphere((64 * x, 0, 2) m, 3 m) } }\n";
    char path[] = "/tmp/vfr-repairs-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    VfrSaveDefinition save = vfr_default_save();
    save.path = path;
    Host host;
    host_open(&host, rooms, with_workers(0), viewer_at(0, 0, 2, 20, 50));
    assert_true(vfr_save_open(host.cave, &save, NULL, NULL));
    host_settle(&host);
    uint64_t whole = host_hash(&host, VFR_LAYER_VIEW);
    apply(&host, edit_at(VFR_DIG, 1, 1, -1, 1));
    host_settle(&host);
    uint64_t dug = host_hash(&host, VFR_LAYER_VIEW);
    assert_int_not_equal(dug, whole);

    host_move(&host, 6400, 0, 2);
    host_settle(&host);
    for (int x = 1; x < 600; x++)
        assert_true(vfr_query_points(host.cave, (double[]){64 * x, 0, 0}, 1, &(VfrPointInfo){0}, NULL));
    uint64_t layouts = host_counters(&host).layouts;
    host_move(&host, 0, 0, 2);
    host_settle(&host);
    assert_true(host_counters(&host).layouts > layouts);
    assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), dug);
    host_close(&host);

    host_open(&host, rooms, with_workers(0), viewer_at(0, 0, 2, 20, 50));
    assert_true(vfr_save_open(host.cave, &save, NULL, NULL));
    host_settle(&host);
    assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), dug);
    host_close(&host);
    remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blast_arrives_whole_in_one_transaction),
        cmocka_unit_test(a_dig_into_a_sealed_void_shows_it_at_once),
        cmocka_unit_test(an_edit_may_come_before_anything_is_shown),
        cmocka_unit_test(steady_digs_starve_no_other_viewer),
        cmocka_unit_test(fine_tiles_are_withdrawn_only_if_there_are_many),
        cmocka_unit_test(a_buried_formation_gets_no_seam),
        cmocka_unit_test(a_small_dig_remakes_only_its_own_tiles),
        cmocka_unit_test(rapid_edits_never_show_a_crack),
        cmocka_unit_test(jobs_that_are_held_back_undo_no_dig),
        cmocka_unit_test(a_dig_outlasts_its_district_and_its_cave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
