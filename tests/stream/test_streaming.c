// What a host sees of a stream while its viewers move.
#include "runtime/base/thread.h"
#include "tests/stream/host.h"

#include <stdlib.h>

// Its tunnels are left out of distant tiles, so some seams join levels that disagree entirely.
#define ENDLESS(seed) \
    "cave 1\nworld { seed: " #seed " }\n" \
    "shape above(p: point, key: number) { noise(level(p) / 60 m, key) * 6 m + displacement(rough(30 cm, 5 " \
    "m, 2), p) - p.z }\n" \
    "carve { shape: above(random()) }\n" \
    "for x in regions_east(96 m) { for y in regions_north(96 m) {\n" \
    "  let middle = (x + 0.5, y + 0.5, 0) * 96 m\n" \
    "  fill { shape: sphere(middle + up * random(5 m .. 40 m), random(4 m .. 12 m)) }\n" \
    "  if within_sight(24 m) { carve { shape: capsule(middle - (49, 0, 20) m, middle + (49, 0, -20) m, 3 " \
    "m) } }\n" \
    "} }\n"

enum { RADIUS = 400, ERROR = 24 };

static uint64_t cold_hash(const char *text, VfrViewer viewer) {
    Host host;
    host_open(&host, text, with_workers(0), viewer);
    host_settle(&host);
    uint64_t hash = host_hash(&host, VFR_LAYER_VIEW);
    assert_true(hash && hash == host_counters(&host).hash);
    host_close(&host);
    return hash;
}

static void the_view_is_closed_after_every_transaction(void **state) {
    (void)state;
    for (uint32_t workers = 0; workers <= 3; workers += 3) {
        Host host;
        host_open(&host, ENDLESS(1), with_workers(workers), viewer_at(-60, 44, 10, RADIUS, ERROR));
        host.viewer.velocity[0] = 20;
        VfrTransaction change;
        while (vfr_stream_wait(host.stream, &change, NULL) == VFR_POLL_CHANGED) {
            host_apply(&host, &change);
            assert_true(host_is_closed(&host, VFR_LAYER_VIEW, 48));
        }
        int transactions = 0;
        for (int step = 1; step <= 60; step++) {
            host_move(&host, -60 + 2 * step, 44 + step / 8.0, 10 - step / 2.0);
            // The round under way is always some moves behind.
            for (int i = 0; i < 150; i++) vfr_stream_work(host.stream);
            if (step % 4 || vfr_stream_wait(host.stream, &change, NULL) != VFR_POLL_CHANGED) continue;
            host_apply(&host, &change);
            transactions++;
            assert_true(host_is_closed(&host, VFR_LAYER_VIEW, RADIUS - 30));
        }
        assert_true(transactions >= 10);
        host_settle(&host);
        assert_true(host_is_closed(&host, VFR_LAYER_VIEW, RADIUS));
        assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), cold_hash(ENDLESS(1), host.viewer));
        host_close(&host);
    }
}

// A job system whose jobs the test runs itself, in any order.
typedef struct {
    struct {
        void (*run)(void *argument);
        void *argument;
    } jobs[16];
    size_t count, turns;
    VfrLock lock;
    bool is_closing;
} Jobs;

static void submit(void *context, void (*run)(void *argument), void *argument) {
    Jobs *jobs = context;
    vfr_lock(&jobs->lock);
    if (jobs->count == COUNT_OF(jobs->jobs)) abort();
    jobs->jobs[jobs->count].run = run;
    jobs->jobs[jobs->count++].argument = argument;
    vfr_wake(&jobs->lock);
    vfr_unlock(&jobs->lock);
}

static void serve_jobs(void *context) {
    Jobs *jobs = context;
    vfr_lock(&jobs->lock);
    while (!jobs->is_closing) {
        if (!jobs->count) {
            vfr_wait(&jobs->lock);
            continue;
        }
        size_t chosen = jobs->turns++ * 7 % jobs->count;
        void (*run)(void *argument) = jobs->jobs[chosen].run, *argument = jobs->jobs[chosen].argument;
        jobs->jobs[chosen] = jobs->jobs[--jobs->count];
        vfr_unlock(&jobs->lock);
        run(argument);
        vfr_lock(&jobs->lock);
    }
    vfr_unlock(&jobs->lock);
}

static void two_worlds_share_a_hosts_threads(void **state) {
    (void)state;
    Jobs jobs = {.count = 0};
    VfrThread threads[2];
    vfr_lock_start(&jobs.lock);
    for (int i = 0; i < 2; i++) assert_true(vfr_thread_start(&threads[i], serve_jobs, &jobs));
    VfrStreamDefinition stream = with_workers(4);
    stream.jobs = (VfrJobSystem){submit, &jobs};
    const char *texts[] = {ENDLESS(1), ENDLESS(2)};
    VfrViewer viewer = viewer_at(7, 40, 9, RADIUS, ERROR);
    Host hosts[2];
    for (int i = 0; i < 2; i++) host_open(&hosts[i], texts[i], stream, viewer);
    for (int settled = 0; settled < 2;) {
        VfrPollResult first = host_poll(&hosts[0]), second = host_poll(&hosts[1]);
        assert_true(first != VFR_POLL_FAILED && second != VFR_POLL_FAILED);
        settled = (first == VFR_POLL_SETTLED) + (second == VFR_POLL_SETTLED);
    }
    assert_int_not_equal(host_hash(&hosts[0], VFR_LAYER_VIEW), host_hash(&hosts[1], VFR_LAYER_VIEW));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(host_hash(&hosts[i], VFR_LAYER_VIEW), cold_hash(texts[i], viewer));
        host_move(&hosts[i], 5000, 0, 0); // so that it is destroyed with jobs under way
        host_close(&hosts[i]);
    }
    vfr_lock(&jobs.lock);
    assert_int_equal(jobs.count, 0);
    jobs.is_closing = true;
    vfr_wake(&jobs.lock);
    vfr_unlock(&jobs.lock);
    for (int i = 0; i < 2; i++) vfr_thread_join(&threads[i]);
    vfr_lock_end(&jobs.lock);
}

static void viewers_may_come_in_any_order(void **state) {
    (void)state;
    VfrViewer viewers[] = {viewer_at(0, 0, 9, RADIUS, ERROR), viewer_at(90, 48, -20, 100, 12),
                           viewer_at(-6e6, 6e6, 9, 200, ERROR)};
    uint64_t hashes[2];
    for (int order = 0; order < 2; order++) {
        Host host;
        VfrViewerId ids[2];
        host_open(&host, ENDLESS(1), with_workers(2), viewers[2 * order]);
        if (order) host_settle(&host);
        assert_true(vfr_viewer_add(host.stream, &viewers[1], &ids[0], NULL));
        assert_true(vfr_viewer_add(host.stream, &viewers[2 - 2 * order], &ids[1], NULL));
        host_settle(&host);
        hashes[order] = host_hash(&host, VFR_LAYER_VIEW);
        assert_true(host_is_closed(&host, VFR_LAYER_VIEW, host.viewer.load_radius));
        for (int i = 0; i < 2; i++) assert_true(vfr_viewer_remove(host.stream, ids[i], NULL));
        host_settle(&host);
        assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), cold_hash(ENDLESS(1), host.viewer));
        assert_true(vfr_viewer_remove(host.stream, host.viewer_id, NULL));
        host_settle(&host);
        assert_int_equal(host_counters(&host).tiles, 0);
        host_close(&host);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static bool has_floor_under(const Host *host) {
    VfrBox below = VFR_POINT_BOX(host->viewer.position);
    below.low[2] -= 4;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->layer == VFR_LAYER_COLLISION &&
            vfr_boxes_touch(&tile->bounds, &below))
            return true;
    return false;
}

static void after_a_teleport_collision_comes_first_and_old_work_is_dropped(void **state) {
    (void)state;
    Host host;
    VfrViewer viewer = viewer_at(3, 47, -20, 3000, 2);
    viewer.collision_radius = 12;
    host_open(&host, ENDLESS(1), with_workers(0), viewer);
    while (host_counters(&host).queued < 200)
        assert_true(vfr_stream_work(host.stream) || host_poll(&host) == VFR_POLL_CHANGED);
    while (host_poll(&host) == VFR_POLL_CHANGED) continue;
    uint64_t made = host_counters(&host).tiles_made;
    host_move(&host, 96003, 47, -20);
    while (!has_floor_under(&host))
        assert_true(host_poll(&host) == VFR_POLL_CHANGED || vfr_stream_work(host.stream));
    assert_in_range(host_counters(&host).tiles_made - made, 1, 2);
    // The next view is already of the new place.
    VfrTransaction change = {0};
    while (!change.added_count || change.added->layer != VFR_LAYER_VIEW) {
        assert_int_equal(vfr_stream_wait(host.stream, &change, NULL), VFR_POLL_CHANGED);
        host_apply(&host, &change);
    }
    assert_true(change.added->bounds.low[0] > 90000);
    assert_true(host_is_closed(&host, VFR_LAYER_COLLISION, 12));
    host_close(&host);
}

static void collision_is_the_lattice_and_a_view_may_be_too(void **state) {
    (void)state;
    const char *text =
        "cave 1\nchamber hall { at: (0, 0, 0) m, size: (14, 12, 6) m }\nstalactites { in: hall }\n";
    Host host;
    VfrViewer viewer = viewer_at(0, 0, 2, 0, 1);
    viewer.collision_radius = 30;
    host_open(&host, text, with_workers(2), viewer);
    host_settle(&host);
    VfrBakeReport baked =
        bake_bytes(compile_text(&host.arena, text), (SceneOptions){.selection.part = VFR_PART_COLLISION});
    assert_int_equal(host_hash(&host, VFR_LAYER_COLLISION), baked.hash);
    host_close(&host);

    for (int omits = 0; omits < 2; omits++) {
        VfrStreamDefinition stream = with_workers(0);
        stream.omits_formations = omits;
        host_open(&host, text, stream, viewer_at(0, 0, 2, 30, 100));
        host_settle(&host);
        size_t thin = 0;
        for (size_t i = 0; i < host.tiles.count; i++)
            thin += host.tiles.items[i].triangle_count > host.tiles.items[i].lattice_triangle_count;
        assert_int_equal(thin == 0, omits);
        host_close(&host);
    }
}

static bool shows_anything_east_of(const Host *host, double x) {
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->bounds.high[0] > x) return true;
    return false;
}

static void a_sealed_void_is_left_out_until_it_is_near(void **state) {
    (void)state;
    const char *text = "cave 1\ncarve { shape: box((0, 0, 0) m, (200, 12, 12) m) }\ncarve { shape: "
                       "sphere((115, 0, 0) m, 8 m) }\n";
    Host host;
    host_open(&host, text, with_workers(1), viewer_at(0, 0, 0, RADIUS, ERROR));
    const struct {
        double x, z;
        bool is_shown;
    } stops[] = {{0, 0, false}, {95, 0, true}, {60, 0, false}, {0, 100, true}};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        host_move(&host, stops[i].x, 0, stops[i].z);
        host_settle(&host);
        assert_int_equal(shows_anything_east_of(&host, 104), stops[i].is_shown);
        assert_true(host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
        assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), cold_hash(text, host.viewer));
    }
    host_close(&host);
}

static void a_budget_makes_the_view_coarser(void **state) {
    (void)state;
    const char *text = "cave 1\ncarve { shape: roughen(sphere((0, 0, 0) m, 30 m), rough(30 cm, 3 m, 2)) }\n";
    VfrStreamDefinition stream = with_workers(1);
    stream.memory_budget = 8 << 20;
    Host host;
    host_open(&host, text, stream, viewer_at(0, 0, 9, RADIUS, 0.1));
    host_settle(&host);
    VfrCounters counters = host_counters(&host);
    assert_true(counters.coarsening > 1 && counters.triangles > 20000 &&
                counters.mesh_bytes <= stream.memory_budget);
    assert_true(host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
    host.viewer.error = 100;
    host_move(&host, 0, 0, 9);
    host_settle(&host);
    assert_true(host_counters(&host).coarsening == 1);
    assert_int_equal(host_hash(&host, VFR_LAYER_VIEW), cold_hash(text, host.viewer));
    host_close(&host);

    stream.refuses_to_coarsen = true;
    host_open(&host, text, stream, viewer_at(0, 0, 9, RADIUS, 0.1));
    for (VfrTransaction change; vfr_stream_wait(host.stream, &change, &host.error) == VFR_POLL_CHANGED;)
        continue;
    assert_int_equal(host.error.status, VFR_ERROR_LIMIT);
    host_close(&host);
}

static void what_was_just_left_is_retained(void **state) {
    (void)state;
    uint64_t remade[2];
    for (int retains = 0; retains < 2; retains++) {
        Host host;
        VfrViewer viewer = viewer_at(0, 0, 140, 200, 1e6);
        viewer.retain_radius = retains ? 300 : 0;
        host_open(&host, ENDLESS(1), with_workers(0), viewer);
        for (int trip = 0; trip < 3; trip++) {
            remade[retains] = host_counters(&host).tiles_made;
            host_move(&host, trip % 2 * 30, 0, 140);
            host_settle(&host);
        }
        remade[retains] = host_counters(&host).tiles_made - remade[retains];
        host_close(&host);
    }
    assert_int_not_equal(remade[0], 0);
    assert_int_equal(remade[1], 0);
}

static void memory_stays_flat_on_a_long_flight(void **state) {
    (void)state;
    Host host;
    VfrViewer viewer = viewer_at(0, 0, 50, 250, 100);
    viewer.collision_radius = 8;
    host_open(&host, ENDLESS(1), with_workers(0), viewer);
    uint64_t most[2] = {0};
    for (int step = 0; step < 45; step++) {
        host_move(&host, 460 * step, 0, 50);
        host_settle(&host);
        VfrCounters counters = host_counters(&host);
        most[step >= 15] = VFR_MAX(most[step >= 15],
                                   counters.page_bytes + counters.structure_bytes + counters.scratch_bytes);
    }
    assert_true(most[1] < most[0] * 5 / 4);
    host_close(&host);
}

// Each stands at the corner of four districts, so between them they need more than are usually kept.
static void many_viewers_lay_no_district_out_twice(void **state) {
    (void)state;
    enum { VIEWERS = 80, DISTRICTS_EACH = 4 };
    Host host;
    host_open(&host, ENDLESS(1), with_workers(0), viewer_at(0, 0, -20, 4, 200));
    for (int i = 1; i < VIEWERS; i++) {
        VfrViewer viewer = viewer_at(192 * i, 0, -20, 4, 200);
        assert_true(vfr_viewer_add(host.stream, &viewer, &(VfrViewerId){0}, NULL));
    }
    host_settle(&host);
    assert_in_range(host_counters(&host).layouts, VIEWERS * DISTRICTS_EACH, VIEWERS * (DISTRICTS_EACH + 1));
    host_close(&host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_view_is_closed_after_every_transaction),
        cmocka_unit_test(many_viewers_lay_no_district_out_twice),
        cmocka_unit_test(two_worlds_share_a_hosts_threads),
        cmocka_unit_test(viewers_may_come_in_any_order),
        cmocka_unit_test(after_a_teleport_collision_comes_first_and_old_work_is_dropped),
        cmocka_unit_test(collision_is_the_lattice_and_a_view_may_be_too),
        cmocka_unit_test(a_sealed_void_is_left_out_until_it_is_near),
        cmocka_unit_test(a_budget_makes_the_view_coarser),
        cmocka_unit_test(what_was_just_left_is_retained),
        cmocka_unit_test(memory_stays_flat_on_a_long_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
