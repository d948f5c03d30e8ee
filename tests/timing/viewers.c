// Measures one stream with many viewers, who stand on the ground some way apart and then all walk. Its own
// argument is their number.
#include "tests/stream/host.h"
#include "tests/timing/timing.h"

enum { MOST_VIEWERS = 64, IN_ROW = 8, STEPS = 8 };

#define APART 150.0 // metres
#define LOAD_RADIUS 200.0

static VfrViewer viewer_on_ground(VfrCollider *collider, Random *random, int index) {
    int column = index % IN_ROW, row = index / IN_ROW;
    double top[3] = {(column + random_between(random, 0, 0.5)) * APART,
                     (row + random_between(random, 0, 0.5)) * APART, 20};
    VfrHit ground;
    assert_true(vfr_ground_below(collider, top, 200, &ground, NULL) && ground.outcome != VFR_CLEAR);
    VfrViewer viewer = vfr_default_viewer();
    memcpy(viewer.position, ground.position, sizeof viewer.position);
    viewer.position[2] += 1.7;
    viewer.error *= 3;
    viewer.load_radius = viewer.retain_radius = LOAD_RADIUS;
    return viewer;
}

void run_trial(Trial *trial) {
    int count = (int)next_number(trial);
    assert_in_range(count, 1, MOST_VIEWERS);
    VfrViewer viewers[MOST_VIEWERS] = {0};
    VfrViewerId ids[MOST_VIEWERS];
    Host host = {0};
    assert_true(host_load(&host, trial->recipe, trial->cave));
    VfrCollider *collider = vfr_collider_create(host.cave, NULL, NULL);
    for (int i = 0; i < count; i++) viewers[i] = viewer_on_ground(collider, &trial->random, i);
    vfr_collider_destroy(collider);

    VfrStreamDefinition stream = with_workers(0);
    stream.memory_budget = SIZE_MAX;
    double start = thread_ms();
    assert_true(host_start(&host, stream, viewers[0]));
    ids[0] = host.viewer_id;
    for (int i = 1; i < count; i++) assert_true(vfr_viewer_add(host.stream, &viewers[i], &ids[i], NULL));
    host_settle(&host);
    report_number("mesh_cpu_ms", thread_ms() - start);
    report_number("layouts", (double)host_counters(&host).layouts);
    report_number("triangles", (double)host_counters(&host).triangles);

    start = thread_ms();
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < count; i++) {
            viewers[i].position[0] += 1;
            assert_true(vfr_viewer_update(host.stream, ids[i], &viewers[i], NULL));
        }
        host_settle(&host);
    }
    report_number("step_cpu_ms", (thread_ms() - start) / STEPS);
    host_close(&host);
}
