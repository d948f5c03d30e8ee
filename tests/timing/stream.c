// Measures a stream through vfr.h. Its own arguments are one of:
//
//   accuracy|walk|teleports|flight X Y Z [ERROR]
//   edits X Y Z SECONDS
#include "tests/stream/accuracy.h"
#include "tests/timing/timing.h"

#include <sys/resource.h>

enum { FRAME_NS = 1000000000 / 90 };

static void rest(long nanoseconds) {
    nanosleep(&(struct timespec){0, nanoseconds}, NULL);
}

static void move_by(Host *host, double east, double north) {
    const double *at = host->viewer.position;
    host_move(host, at[0] + east, at[1] + north, at[2]);
}

static void run_accuracy(Host *host, Random random) {
    host_settle(host);
    VfrCounters counters = host_counters(host);
    Accuracy accuracy = measure_view(host, host->cave, 30000, 4 * host->viewer.error);
    assert_true(host_is_closed(host, VFR_LAYER_VIEW, host->viewer.load_radius));
    Readings jumps = {0};
    for (int step = 0; step < 3; step++) {
        move_by(host, 1, 0.5);
        for (VfrTransaction change; vfr_stream_wait(host->stream, &change, NULL) == VFR_POLL_CHANGED;
             host_apply(host, &change))
            measure_jump(host, &change, host->viewer.load_radius - 600, &random, &jumps);
    }
    size_t within = 0;
    for (size_t i = 0; i < jumps.count; i++) within += jumps.items[i] <= host->viewer.error;
    report_number("million_triangles", (double)counters.triangles / 1e6);
    report_number("median", accuracy.median);
    report_number("99th", fmin(accuracy.percentile_99, 1e9));
    report_number("jumps_past_error", 100 - 100 * (double)within / (double)jumps.count);
}

// A game thread at 90 Hz, from a cold start, at 10 m a second.
static void run_walk(Host *host) {
    Readings polls = {0};
    host->viewer.velocity[0] = 10;
    for (int frame = 0; frame < 900; frame++) {
        move_by(host, 10.0 / 90, 0);
        for (VfrPollResult result = VFR_POLL_CHANGED; result == VFR_POLL_CHANGED;) {
            VfrTransaction change;
            double start = wall_ms();
            result = vfr_stream_poll(host->stream, &change, NULL);
            APPEND(&host->arena, polls, wall_ms() - start);
            if (result == VFR_POLL_CHANGED) host_apply(host, &change);
        }
        rest(FRAME_NS);
    }
    report_spread("poll_ms", &polls);
}

static bool has_collision_at(const Host *host, const double point[3]) {
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        VfrBox near = vfr_box_grown(&tile->bounds, tile->cell);
        if (tile->triangle_count && tile->layer == VFR_LAYER_COLLISION &&
            vfr_box_holds(&near, &VFR_POINT_BOX(point)))
            return true;
    }
    return false;
}

// Each lands over the ground, far from the last, while the workers are still making that one's view.
// Another cave finds the ground, so that this one is cold.
static void run_teleports(Host *host, const VfrCaveDefinition *cave) {
    VfrCave *other = vfr_cave_create(host->recipe, cave, NULL);
    VfrCollider *scout = vfr_collider_create(other, NULL, NULL);
    VfrCollider *collider = vfr_collider_create(host->cave, NULL, NULL);
    Readings sweeps = {0}, arrivals = {0};
    for (int i = 0; i < 40; i++) {
        rest(3 * FRAME_NS);
        double top[3] = {host->viewer.position[0] + 9001, host->viewer.position[1] + 37, 100};
        VfrHit ground, support;
        assert_true(vfr_ground_below(scout, top, 200, &ground, NULL) && ground.outcome == VFR_HIT);
        const double *at = ground.position;
        double start = wall_ms();
        host_move(host, at[0], at[1], at[2] + 2);
        if (i % 2) {
            VfrCapsule body = walker_at(VECTOR(at[0], at[1], at[2] + 2));
            assert_true(vfr_sweep(collider, &body, (double[]){0, 0, -1}, 5, &support, NULL) &&
                        support.outcome != VFR_CLEAR);
            APPEND(&host->arena, sweeps, wall_ms() - start);
            continue;
        }
        while (!has_collision_at(host, at))
            if (host_poll(host) != VFR_POLL_CHANGED) rest(100000);
        APPEND(&host->arena, arrivals, wall_ms() - start);
    }
    vfr_collider_destroy(collider);
    vfr_collider_destroy(scout);
    vfr_cave_destroy(other);
    report_spread("sweep_ms", &sweeps);
    report_spread("collision_ms", &arrivals);
}

// 100 km, with a whole view every 500 m.
static void run_flight(Host *host) {
    for (int step = 1; step <= 200; step++) {
        move_by(host, 400, 300);
        host_settle(host);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        if (step == 40 || step == 200)
            report_number(step == 40 ? "first_peak_mb" : "last_peak_mb",
                          (double)usage.ru_maxrss * 1024 / 1e6);
    }
}

// From the edit's call to the transaction that has it. This thread is one of the two workers.
static void time_edit(Host *host, VfrCollider *collider, Random *random, VfrEditShape shape, double radius,
                      Readings *times) {
    VfrHit hit = {.outcome = VFR_CLEAR};
    for (int tries = 0; tries < 100 && hit.outcome != VFR_HIT; tries++) {
        double direction[3];
        for (int k = 0; k < 3; k++) direction[k] = random_between(random, -1, 1);
        assert_true(vfr_cast_ray(collider, host->viewer.position, direction, 30, &hit, NULL));
    }
    VfrEdit edit = vfr_default_edit();
    edit.shape = shape, edit.radius = radius;
    memcpy(edit.at, hit.position, sizeof edit.at);
    double start = wall_ms();
    assert_true(vfr_edit(host->cave, &edit, NULL, NULL));
    VfrTransaction change;
    while (vfr_stream_catch_up(host->stream, &change, NULL) == VFR_POLL_CHANGED) host_apply(host, &change);
    APPEND(&host->arena, *times, wall_ms() - start);
}

// Digs 1 m across and blasts 10 m across at the rock in sight, each undone again; and then 100 digs a second.
static void run_edits(Host *host, Random random, double seconds) {
    VfrCollider *collider = vfr_collider_create(host->cave, NULL, NULL);
    Readings digs = {0}, blasts = {0}, steady[10] = {0};
    VfrEdit undo = vfr_default_edit();
    undo.operation = VFR_UNDO;
    for (int i = 0; i < 80; i++) {
        host_settle(host);
        time_edit(host, collider, &random, i < 60 ? VFR_SHAPE_SPHERE : VFR_SHAPE_BLAST, i < 60 ? 0.5 : 5,
                  i < 60 ? &digs : &blasts);
        assert_true(vfr_edit(host->cave, &undo, NULL, NULL));
    }
    host_settle(host);
    int count = (int)fmax(100 * seconds, 10);
    double start = wall_ms();
    for (int i = 0; i < count; i++) {
        time_edit(host, collider, &random, VFR_SHAPE_SPHERE, 0.5, &steady[10 * i / count]);
        double spare = start + 10.0 * (i + 1) - wall_ms();
        if (spare > 0) rest((long)(spare * 1e6));
    }
    vfr_collider_destroy(collider);
    report_number("digs_a_second", count * 1e3 / (wall_ms() - start));
    report_spread("dig_ms", &digs);
    report_spread("blast_ms", &blasts);
    report_spread("first_tenth_ms", &steady[0]);
    report_spread("last_tenth_ms", &steady[9]);
}

void run_trial(Trial *trial) {
    const char *mode = *trial->arguments++;
    assert_non_null(mode);
    bool edits = !strcmp(mode, "edits");
    VfrStreamDefinition stream = with_workers(edits ? 1 : 2);
    VfrViewer viewer = vfr_default_viewer();
    for (int k = 0; k < 3; k++) viewer.position[k] = next_number(trial);
    if (!edits && *trial->arguments) viewer.error = next_number(trial), stream.memory_budget = SIZE_MAX;
    Host host = {0};
    if (!host_load(&host, trial->recipe, trial->cave) || !host_start(&host, stream, viewer))
        fail_msg("%s", host.error.message);
    if (!strcmp(mode, "accuracy")) run_accuracy(&host, trial->random);
    if (!strcmp(mode, "walk")) run_walk(&host);
    if (!strcmp(mode, "teleports")) run_teleports(&host, &trial->cave);
    if (!strcmp(mode, "flight")) run_flight(&host);
    if (edits) run_edits(&host, trial->random, next_number(trial));
    host_close(&host);
}
