// The CPU times of edits and saves, which it leaves in the present folder. Miners start at the walls of
// chambers and passages, and each digs on from its last dig.
#include "runtime/api/handles.h"
#include "tests/edit/digging.h"
#include "tests/timing/timing.h"

enum { MANY_EDITS = 100000, FEW_EDITS = 1000, STRETCH = 10000, RUNS = 2 };

typedef struct {
    Arena *arena;
    const VfrCaveDefinition *definition;
    Subject subject;
    Random random;
    Spots spots;
    Vector faces[MOST_SPOTS], headings[MOST_SPOTS];
} Mine;

static void find_face(Mine *mine, size_t miner) {
    VfrHit hit = {0};
    for (int tries = 0; tries < 100 && hit.outcome != VFR_HIT; tries++) {
        mine->headings[miner] = random_direction(&mine->random);
        hit = subject_ray(&mine->subject, mine->spots.at[miner], mine->headings[miner], 60);
    }
    mine->faces[miner] = vector_of(hit.centre);
}

// A tunnel wanders on by 30 cm a dig, and now and then the miner starts another.
static VfrEdit next_dig(Mine *mine) {
    size_t miner = random_below(&mine->random, mine->spots.count);
    if (!random_below(&mine->random, 40)) find_face(mine, miner);
    mine->headings[miner] = unit(moved(mine->headings[miner], random_direction(&mine->random), 0.5));
    mine->faces[miner] = moved(mine->faces[miner], mine->headings[miner], 0.3);
    return dig_at(mine->faces[miner], 1);
}

static double edit_us(VfrCave *cave, VfrEdit edit) {
    double start = thread_ms();
    apply(cave, edit);
    return 1e3 * (thread_ms() - start);
}

static double tile_us(const Mine *mine, VfrMesher *mesher, const double point[3], VfrTileBuffer *buffer) {
    VfrLease lease;
    assert_true(vfr_atlas_lease(mine->subject.cave->atlas, point, &lease, NULL));
    VfrSampler *sampler = vfr_mesher_sampler(mesher), own = *sampler;
    sampler->world = lease.world, sampler->edits = lease.edits;
    double start = thread_ms();
    assert_true(vfr_mesh_tile(mesher, vfr_tile_holding(point, lease.world->layout.cell), buffer, NULL));
    double time = 1e3 * (thread_ms() - start);
    sampler->world = own.world, sampler->edits = own.edits;
    vfr_atlas_release(mine->subject.cave->atlas, &lease);
    return time;
}

static VfrCave *open_save(const Mine *mine, int edits, bool is_read_only) {
    VfrCave *cave = vfr_cave_create(mine->subject.recipe, mine->definition, NULL);
    VfrSaveDefinition save = vfr_default_save();
    save.path = arena_format(mine->arena, "%d.save", edits), save.is_read_only = is_read_only;
    VfrError error;
    if (!vfr_save_open(cave, &save, NULL, &error)) fail_msg("%s", error.message);
    return cave;
}

// The save is left with as many edits after its state as it has on average, which are replayed.
static void write_save(Mine *mine, int edits) {
    double start = thread_ms();
    Bytes snapshot = snapshot_of(mine->subject.cave, mine->arena);
    report_number(arena_format(mine->arena, "snapshot_%d_ms", edits), thread_ms() - start);
    report_number(arena_format(mine->arena, "snapshot_%d_mb", edits), (double)snapshot.count / 1e6);
    VfrCave *cave = open_save(mine, edits, false);
    assert_true(vfr_snapshot_read(cave, snapshot.items, snapshot.count, NULL));
    for (size_t i = 0; i < (64 + snapshot.count / 16384) / 2; i++) apply(cave, next_dig(mine));
    vfr_cave_destroy(cave);
}

// From the recipe to the whole view within 100 m of a player, with collision.
static void time_load(const Mine *mine, int edits) {
    double least[2] = {INFINITY, INFINITY};
    for (int run = 0; run < RUNS; run++) {
        double start = thread_ms();
        VfrCave *cave = open_save(mine, edits, true);
        least[0] = fmin(least[0], thread_ms() - start);
        VfrStreamDefinition definition = vfr_default_stream();
        definition.workers = 0;
        VfrStream *stream = vfr_stream_create(cave, &definition, NULL);
        VfrViewer viewer = vfr_default_viewer();
        store(viewer.position, mine->spots.at[0]);
        viewer.load_radius = viewer.retain_radius = 100;
        assert_true(vfr_viewer_add(stream, &viewer, NULL, NULL));
        VfrTransaction change;
        VfrPollResult result;
        while ((result = vfr_stream_wait(stream, &change, NULL)) == VFR_POLL_CHANGED) continue;
        assert_int_equal(result, VFR_POLL_SETTLED);
        least[1] = fmin(least[1], thread_ms() - start);
        vfr_stream_destroy(stream), vfr_cave_destroy(cave);
    }
    report_number(arena_format(mine->arena, "open_%d_ms", edits), least[0]);
    report_number(arena_format(mine->arena, "view_%d_ms", edits), least[1]);
}

static void time_blasts(Mine *mine, int radius) {
    Readings times = {0};
    for (size_t i = 0; i < mine->spots.count; i++) {
        VfrEdit blast = dig_at(mine->faces[i], radius);
        blast.shape = VFR_SHAPE_BLAST;
        APPEND(mine->arena, times, edit_us(mine->subject.cave, blast));
        apply(mine->subject.cave, operation_on(VFR_UNDO, 0));
    }
    report_spread(arena_format(mine->arena, "blast_%d_us", radius), &times);
}

static void time_mining(Mine *mine) {
    const VfrWorld *home = vfr_atlas_home(mine->subject.cave->atlas);
    VfrMesher *mesher = vfr_mesher_create(home);
    VfrTileBuffer buffer = {0};
    Readings accepts = {0}, tiles = {0};
    for (int done = 1; done <= MANY_EDITS; done++) {
        VfrEdit dig = next_dig(mine);
        APPEND(mine->arena, accepts, edit_us(mine->subject.cave, dig));
        if (done % 50 == 0) APPEND(mine->arena, tiles, tile_us(mine, mesher, dig.at, &buffer));
        if (done == FEW_EDITS || done == MANY_EDITS) write_save(mine, done);
        if (done % STRETCH) continue;
        report_spread(arena_format(mine->arena, "accept_%d_us", done), &accepts);
        report_spread(arena_format(mine->arena, "tile_%d_us", done), &tiles);
        accepts.count = tiles.count = 0;
    }
    vfr_tile_buffer_free(&buffer, &home->allocator);
    vfr_mesher_destroy(mesher);
}

void run_trial(Trial *trial) {
    Mine mine = {.arena = &trial->arena,
                 .definition = &trial->cave,
                 .subject = open_subject(trial),
                 .random = trial->random};
    mine.spots = find_spots(mine.subject.cave);
    for (size_t i = 0; i < mine.spots.count; i++) find_face(&mine, i);
    time_blasts(&mine, 5);
    time_blasts(&mine, 10);
    time_mining(&mine);
    time_load(&mine, FEW_EDITS);
    time_load(&mine, MANY_EDITS);
    subject_close(&mine.subject);
}
