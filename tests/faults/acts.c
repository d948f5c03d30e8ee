#include "tests/faults/acts.h"

#include "runtime/include/vfr_motion.h"
#include "tests/edit/digging.h"

// One short of a compaction, and of a save's new snapshot.
enum { EDITS_BEFORE_COMPACTION = 31, EDITS_BEFORE_SNAPSHOT = 63 };

static void create_cave(Trial *trial, uint64_t seed) {
    Host *host = &trial->host;
    size_t count;
    VfrCaveDefinition cave = vfr_default_cave();
    cave.parameters = vfr_recipe_parameters(host->recipe, &count), cave.parameter_count = count;
    cave.has_seed = true, cave.seed = seed;
    vfr_cave_destroy(host->cave);
    PERSIST(trial, host->cave = vfr_cave_create(host->recipe, &cave, trial->error));
    assert_true(vfr_set_tick(host->cave, VFR_TICKS_PER_SECOND, NULL));
}

static void open_cave(Trial *trial) {
    VfrRecipeDefinition file = vfr_default_recipe();
    file.bytes = trial->recipe.items, file.byte_count = trial->recipe.count;
    file.allocator = (VfrAllocator){lend, &trial->lender};
    PERSIST(trial, trial->host.recipe = vfr_recipe_load(&file, trial->error));
    create_cave(trial, 1);
}

static void observe_bytes(void *trial, const void *bytes, size_t byte_count) {
    trial_observe(trial, bytes, byte_count);
}

static void observe_edits(Trial *trial) {
    VfrEditState state;
    PERSIST(trial, vfr_edit_state(trial->host.cave, &state, trial->error));
    OBSERVE(trial, state);
    PERSIST(trial, vfr_snapshot_write(trial->host.cave, observe_bytes, trial, trial->error));
}

static void observe_points(Trial *trial) {
    const double points[][3] = {{0, 0, -1}, {2.4, 0, -0.7}, {0, 0, -2.4}, {-1, 0, 1}, {0, -2.2, 0}};
    VfrPointInfo answers[COUNT_OF(points)];
    VfrWaterInfo water;
    PERSIST(trial, vfr_query_points(trial->host.cave, points[0], COUNT_OF(points), answers, trial->error));
    PERSIST(trial, vfr_query_water(trial->host.cave, points[0], 1, &water, trial->error));
    OBSERVE(trial, answers), OBSERVE(trial, water.depth), OBSERVE(trial, water.shore_distance);
}

void load(Trial *trial) {
    trial_begin(trial);
    open_cave(trial);
    observe_edits(trial);
    observe_points(trial);
}

static bool try_baking(Trial *trial, unsigned workers) {
    Scene scene;
    bool done =
        scene_open(&scene, trial->recipe, (SceneOptions){workers, .allocator = {lend, &trial->lender}}) &&
        scene_bake(&scene, NULL, NULL);
    scene_close(&scene);
    if (done) OBSERVE(trial, scene.report.hash);
    trial->host.error = scene.error;
    return done;
}

void bake(Trial *trial) {
    trial_begin(trial);
    PERSIST(trial, try_baking(trial, 1));
}

void bake_on_threads(Trial *trial) {
    trial_begin(trial);
    PERSIST(trial, try_baking(trial, 3));
}

// ---- Questions ----

static bool see_marker(void *sum, const VfrMarker *marker) {
    return *(uint64_t *)sum += marker->id, true;
}

static bool see_place(void *sum, const VfrPlace *place) {
    return *(uint64_t *)sum += place->id, true;
}

static bool see_passage(void *sum, const VfrPassage *passage) {
    return *(uint64_t *)sum += passage->id, true;
}

static bool see_formation(void *sum, const VfrFormation *formation) {
    return *(uint64_t *)sum += formation->id, true;
}

static void observe_meaning(Trial *trial) {
    VfrCave *cave = trial->host.cave;
    uint64_t sum;
    VfrVisitor visitor = {sizeof visitor, &sum, see_marker, see_place, see_passage, NULL, see_formation};
    PERSIST(trial,
            (sum = 0, vfr_cave_visit(cave, &(VfrBox){{-5, -5, -5}, {5, 5, 5}}, &visitor, trial->error)));
    char name[64] = "";
    PERSIST(trial, vfr_name_at(cave, at_home, name, sizeof name, trial->error));
    static const double path[][3] = {{-0.2, 0.1, -2}, {0, 0.1, -2}, {0.2, 0.1, -2}};
    VfrRoute route = {"short", .walker = {0.2, 0.8, 0.35, 0.5}, .points = path,
                      .point_count = COUNT_OF(path)};
    VfrRouteVerdict verdict;
    PERSIST(trial, vfr_route_check(cave, &route, &verdict, trial->error));
    OBSERVE(trial, sum), OBSERVE(trial, name), OBSERVE(trial, verdict.holds);
}

static void observe_collision(Trial *trial, VfrCollider *collider) {
    const VfrCast casts[] = {{{{0.1, 0.1, 0}, {0}, 0}, {0, 0, -1}, 5, false},
                             {{{0.1, 0.1, 0}, {0, 0, 0.3}, 0.2}, {-1, 0.1, 0.1}, 5, false}};
    VfrHit hits[COUNT_OF(casts)], contact;
    PERSIST(trial, vfr_cast_many(collider, casts, COUNT_OF(casts), hits, trial->error));
    assert_int_equal(hits[0].outcome, VFR_HIT);
    VfrCapsule body = {{0.1, 0.1, hits[0].position[2] + 0.2}, .radius = 0.4};
    PERSIST(trial, vfr_find_contacts(collider, &body, 1, &contact, trial->error));
    char name[64] = "";
    PERSIST(trial, vfr_feature_name(trial->host.cave, hits[0].feature, hits[0].position, name, sizeof name,
                                    trial->error));
    OBSERVE(trial, hits), OBSERVE(trial, contact), OBSERVE(trial, name);
}

static void observe_pose(Trial *trial) {
    VfrPose *pose;
    const float *table;
    size_t rows;
    PERSIST(trial, pose = vfr_pose_create(trial->host.cave, trial->error));
    assert_true(vfr_pose_set(pose, VFR_TICKS_PER_SECOND, NULL));
    PERSIST(trial, table = vfr_pose_table(pose, at_home, &rows, trial->error));
    trial_observe(trial, table, 4 * rows * sizeof *table);
    vfr_pose_destroy(pose);
}

// Away from motion, the dig starts no wave and the cut is a plain dig.
static VfrEdit blast(void) {
    VfrEdit edit = dig_at(VECTOR(2, 0, -0.5), 1);
    edit.shape = VFR_SHAPE_BLAST, edit.wave = 0.5;
    return edit;
}

static VfrEdit cut(void) {
    VfrEdit edit = dig_at(VECTOR(0.3, 0, -2), 0.5);
    edit.is_fixed = true;
    return edit;
}

// The collider remembers some bricks, which the edits then spoil.
void ask(Trial *trial) {
    open_cave(trial);
    trial_begin(trial);
    VfrCollider *collider;
    PERSIST(trial, collider = vfr_collider_create(trial->host.cave, NULL, trial->error));
    observe_collision(trial, collider);
    observe_meaning(trial);
    Lender paused = trial_pause(trial);
    apply(trial->host.cave, blast()), apply(trial->host.cave, cut());
    trial_resume(trial, &paused);
    observe_points(trial);
    observe_collision(trial, collider);
    observe_pose(trial);
    vfr_collider_destroy(collider);
}

// ---- Edits ----

static void observe_edit(Trial *trial, VfrEdit edit) {
    VfrDebris debris[4] = {0};
    VfrEditResult result = vfr_default_edit_result();
    result.debris = debris, result.debris_capacity = COUNT_OF(debris);
    PERSIST(trial, vfr_edit(trial->host.cave, &edit, &result, trial->error));
    assert_int_not_equal(result.outcome, VFR_REFUSED);
    OBSERVE(trial, result.hash), OBSERVE(trial, result.removed), OBSERVE(trial, result.added);
    OBSERVE(trial, debris);
}

static VfrEdit provisional(VfrEdit edit, uint64_t id) {
    edit.id = id, edit.is_provisional = true;
    return edit;
}

static bool has_pool(Trial *trial) {
    Lender paused = trial_pause(trial);
    VfrWaterInfo water = {0};
    assert_true(vfr_query_water(trial->host.cave, (double[]){0, 0, -1}, 1, &water, NULL));
    trial_resume(trial, &paused);
    return water.is_water;
}

static void make_each_kind_of_mark(Trial *trial) {
    VfrEdit sparing = dig_at(VECTOR(0, -2, 0), 0.9), pick = dig_at(VECTOR(0, 2, 0), 0);
    sparing.spared_materials[0] = (uint64_t)1 << material_named(trial->host.cave, "basalt");
    pick.shape = VFR_SHAPE_BRUSH, pick.brush = vfr_brush_id("pick");
    VfrEdit raise = operation_on(VFR_SET_LEVEL, 0);
    raise.at[2] = -0.3;
    if (has_pool(trial)) observe_edit(trial, raise);
    observe_edit(trial, dig_at(VECTOR(-1.5, 0, 1), 0.7));
    observe_edit(trial, sparing);
    observe_edit(trial, pick);
    observe_edit(trial, cut());
    observe_edit(trial, blast());
    observe_edit(trial, operation_on(VFR_UNDO, 0));
}

void edit(Trial *trial) {
    open_cave(trial);
    trial_begin(trial);
    make_each_kind_of_mark(trial);
    observe_edit(trial, provisional(dig_at(VECTOR(0, 0, 2), 0.5), 1));
    observe_edit(trial, provisional(fill_at(VECTOR(1, 1, 1), 0.5, 0), 2));
    observe_edit(trial, operation_on(VFR_REDO, 0));
    PERSIST(trial, vfr_edit_drop(trial->host.cave, 1, trial->error));
    observe_edits(trial);
    observe_points(trial);
}

static VfrEdit small_edit(int number) {
    Vector at = VECTOR(4 + number % 4 * 0.2, 4 + number % 3 * 0.2, 4);
    return number % 5 ? dig_at(at, 0.4) : fill_at(at, 0.4, VFR_OWN_ROCK);
}

static void make_small_edits(Trial *trial, int count) {
    for (int i = 0; i < count; i++) apply(trial->host.cave, small_edit(i));
}

void compact(Trial *trial) {
    open_cave(trial);
    make_small_edits(trial, EDITS_BEFORE_COMPACTION);
    trial_begin(trial);
    observe_edit(trial, small_edit(1));
    observe_edit(trial, operation_on(VFR_UNDO, 0));
    observe_edit(trial, operation_on(VFR_REDO, 0));
    observe_edits(trial);
}

// ---- Snapshots and saves ----

// All trials of an act would make the same history, so the sound one makes it for the rest.
static Bytes history_for(Trial *trial) {
    static uint8_t bytes[1 << 16];
    static size_t count;
    if (trial->turn == SOUND) {
        make_small_edits(trial, EDITS_BEFORE_COMPACTION + 1);
        make_each_kind_of_mark(trial);
        Bytes snapshot = snapshot_of(trial->host.cave, &trial->host.arena);
        assert_in_range(count = snapshot.count, 1, sizeof bytes);
        memcpy(bytes, snapshot.items, count);
        create_cave(trial, 1);
        trial->observations = 0;
    }
    return (Bytes){bytes, count, count};
}

static void open_save(Trial *trial, bool carries_over) {
    VfrSaveDefinition save = vfr_default_save();
    save.path = trial->path, save.carries_over = carries_over;
    PERSIST(trial, vfr_save_open(trial->host.cave, &save, NULL, trial->error));
}

// What another process would find, if this one were killed now.
static void assert_saved(Trial *trial) {
    Lender paused = trial_pause(trial);
    VfrCaveDefinition same = vfr_default_cave();
    same.parameters = vfr_recipe_parameters(trial->host.recipe, &same.parameter_count);
    same.has_seed = true, same.seed = vfr_cave_info(trial->host.cave).seed;
    VfrCave *reader = vfr_cave_create(trial->host.recipe, &same, NULL);
    VfrSaveDefinition save = vfr_default_save();
    save.path = trial->path, save.is_read_only = true;
    VfrError error;
    if (!vfr_save_open(reader, &save, NULL, &error)) fail_msg("request %zu: %s", trial->turn, error.message);
    assert_int_equal(state_of(reader).hash, state_of(trial->host.cave).hash);
    vfr_cave_destroy(reader);
    trial_resume(trial, &paused);
}

void join_late(Trial *trial) {
    open_cave(trial);
    Bytes history = history_for(trial);
    trial_begin(trial);
    open_save(trial, false);
    observe_edit(trial, provisional(dig_at(VECTOR(0, 0, 2), 0.5), 1));
    PERSIST(trial, vfr_snapshot_read(trial->host.cave, history.items, history.count, trial->error));
    assert_saved(trial);
    observe_edits(trial);
    observe_points(trial);
}

// The second edit is followed by a snapshot.
void save(Trial *trial) {
    open_cave(trial);
    open_save(trial, false);
    make_small_edits(trial, EDITS_BEFORE_SNAPSHOT - 1);
    trial_begin(trial);
    for (int i = 0; i < 4; i++) {
        VfrEdit dig = dig_at(VECTOR(-4, i, 0), 0.4);
        while (!vfr_edit(trial->host.cave, &dig, NULL, trial->error)) {
            trial_note_failure(trial);
            // A disk that takes a whole record, but can neither flush it nor cut it off, keeps it for now.
            if (!trial->is_lasting) assert_saved(trial);
        }
    }
    assert_saved(trial);
    observe_edits(trial);
}

// As it is, with an edit to replay, and then carried over to another seed.
void reopen(Trial *trial) {
    open_cave(trial);
    Bytes history = history_for(trial);
    assert_true(vfr_snapshot_read(trial->host.cave, history.items, history.count, NULL));
    open_save(trial, false);
    apply(trial->host.cave, blast());
    trial_begin(trial);
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Lender paused = trial_pause(trial);
        create_cave(trial, seed);
        trial_resume(trial, &paused);
        open_save(trial, seed > 1);
        observe_edits(trial);
    }
    assert_saved(trial);
}

// ---- Streams ----

static void observe_view(Trial *trial) {
    Host *host = &trial->host;
    VfrTransaction change;
    for (VfrPollResult result;
         (result = vfr_stream_wait(host->stream, &change, trial->error)) != VFR_POLL_SETTLED;) {
        if (result == VFR_POLL_CHANGED)
            host_apply(host, &change);
        else
            trial_note_failure(trial);
    }
    uint64_t hashes[] = {host_hash(host, VFR_LAYER_VIEW), host_hash(host, VFR_LAYER_COLLISION),
                         host_hash(host, VFR_LAYER_WATER)};
    assert_true(hashes[0] && hashes[1]);
    OBSERVE(trial, hashes);
}

// A cold start, a repair, a repair that withdraws fine tiles, and a move. These are dear, so a
// trial ends once the view has recovered.
void stream(Trial *trial) {
    Host *host = &trial->host;
    open_cave(trial);
    trial_begin(trial);
    VfrStreamDefinition settings = with_workers(0);
    settings.most_fine_repairs = 1;
    PERSIST(trial, host->stream = vfr_stream_create(host->cave, &settings, trial->error));
    host->viewer = viewer_at(1, 1, 0, 6, 250);
    host->viewer.collision_radius = 2;
    PERSIST(trial, vfr_viewer_add(host->stream, &host->viewer, &host->viewer_id, trial->error));
    observe_view(trial);
    const VfrEdit edits[] = {dig_at(VECTOR(1.2, 1.2, 1.2), 0.3), blast()};
    for (size_t i = 0; i < COUNT_OF(edits) && !trial->failures; i++) {
        Lender paused = trial_pause(trial);
        apply(host->cave, edits[i]);
        trial_resume(trial, &paused);
        observe_view(trial);
    }
    if (trial->failures) return;
    host_move(host, 1, 1, 4);
    observe_view(trial);
}
