// The CPU times of posing and of queries, in the chamber of tests/bench/motion.py with or without its motion.
#include "tests/motion/posing.h"
#include "tests/timing/timing.h"

enum { VERTICES = 40000, QUERIES = 4096, ROUNDS = 9 };

static double time_posing(Stage *stage) {
    VfrVertex *posed = NEW_ARRAY(&stage->arena, VfrVertex, VERTICES);
    float *velocities = NEW_ARRAY(&stage->arena, float, 3 * VERTICES);
    double least = INFINITY;
    stage_mesh(stage, VFR_LAYER_COLLISION, VECTOR(0, 0, 0), 0);
    for (int round = 0; round < 20 * ROUNDS; round++) {
        double start = thread_ms();
        uint32_t done = 0;
        vfr_pose_set(stage->pose, TICKS(0.1 * round), NULL);
        for (size_t i = 0; i < stage->tiles.count && done < VERTICES; i++) {
            VfrTile tile = stage->tiles.items[i];
            tile.vertex_count = VFR_MIN(tile.vertex_count, VERTICES - done);
            vfr_pose_tile(stage->pose, &tile, posed + done, velocities + 3 * done, NULL);
            done += tile.vertex_count;
        }
        least = fmin(least, thread_ms() - start);
        assert_int_equal(done, VERTICES);
    }
    return least;
}

typedef enum { POINT, RAY, GROUND, SWEEP, CONTACT, KINDS } Kind;

static void ask(const Stage *stage, Kind kind, Vector at, Vector direction) {
    VfrCollider *collider = stage->subject.collider;
    VfrCapsule walker = walker_at(at);
    VfrPointInfo info;
    VfrHit hit;
    if (kind == POINT) vfr_query_points(stage->subject.cave, at.at, 1, &info, NULL);
    if (kind == RAY) vfr_cast_ray(collider, at.at, direction.at, 10, &hit, NULL);
    if (kind == GROUND) vfr_ground_below(collider, at.at, 10, &hit, NULL);
    if (kind == SWEEP) vfr_sweep(collider, &walker, direction.at, 1, &hit, NULL);
    if (kind == CONTACT) walker.radius += 0.4, vfr_find_contacts(collider, &walker, 1, &hit, NULL);
}

// From a walker's height within 3 m of one spot, as one player's queries are. The first round meshes the
// bricks.
static double time_queries(const Stage *stage, Random random, Kind kind, int in_each_tick) {
    static Vector starts[QUERIES], directions[QUERIES];
    int count = kind == CONTACT ? QUERIES / 16 : QUERIES;
    stage_set(stage, VFR_AT_REST);
    for (int i = 0; i < count; i++) {
        VfrHit floor =
            subject_ray(&stage->subject, random_point(&random, (double[]){6, 0, 0}, 3), VECTOR(0, 0, -1), 20);
        starts[i] = plus(vector_of(floor.position), VECTOR(0, 0, 1.25)),
        directions[i] = random_direction(&random);
    }
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = thread_ms();
        for (int i = 0; i < count; i++) {
            if (i % in_each_tick == 0) vfr_set_tick(stage->subject.cave, 1200 * (int64_t)i + round, NULL);
            ask(stage, kind, starts[i], directions[i]);
        }
        least = fmin(least, thread_ms() - start);
    }
    return least / count;
}

void run_trial(Trial *trial) {
    static const char *const names[KINDS] = {"point", "ray", "ground", "sweep", "contact"};
    double start = thread_ms();
    Stage stage = {.subject = open_subject(trial)};
    assert_non_null(stage.pose = vfr_pose_create(stage.subject.cave, NULL));
    report_number("load_ms", thread_ms() - start);
    for (Kind kind = 0; kind < KINDS; kind++)
        for (int in_each_tick = 256; in_each_tick; in_each_tick /= 16)
            report_number(arena_format(&trial->arena, "%s_%d_us", names[kind], in_each_tick),
                          1e3 * time_queries(&stage, trial->random, kind, in_each_tick));
    report_number("pose_ms", time_posing(&stage));
    stage_close(&stage);
}
