#include "tests/soak/game.h"

#include "tests/soak/players.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void give_up(const char *condition, const VfrError *error, const char *file, int line) {
    fprintf(stderr, "%s:%d: `%s` does not hold. %s\n", file, line, condition, error ? error->message : "");
    abort();
}

void wait_for(double seconds) {
    if (seconds > 0) nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

static bool happens_every(Game *game, double seconds) {
    return random_between(&game->random, 0, seconds * FRAMES_PER_SECOND) < 1;
}

static void pick_heading(Game *game, VfrViewer *viewer) {
    double angle = random_between(&game->random, 0, 2 * M_PI);
    double speed = game->level.speed * random_between(&game->random, 0.1, 1);
    viewer->velocity[0] = speed * cos(angle), viewer->velocity[1] = speed * sin(angle);
}

static void pick_error(Game *game, VfrViewer *viewer) {
    viewer->error = game->effort.least_error * random_magnitude(&game->random, 1, 4);
}

// Half the time it goes home, where edits pile up.
static void teleport(Game *game, VfrViewer *viewer) {
    double range = random_below(&game->random, 2) ? game->level.range : 2;
    for (int k = 0; k < 3; k++)
        viewer->position[k] =
            game->level.home[k] + random_between(&game->random, -1, 1) * (k < 2 ? range : 2);
    game->teleports++;
}

static void join(Game *game, Flyer *flyer) {
    flyer->viewer = viewer_at(0, 0, 0, game->effort.load_radius, 0);
    if (flyer == &game->flyers[MOST_FLYERS - 1]) flyer->viewer.load_radius = 0; // as on a server
    flyer->viewer.collision_radius = 4;
    teleport(game, &flyer->viewer);
    pick_heading(game, &flyer->viewer);
    pick_error(game, &flyer->viewer);
    assert_true(vfr_viewer_add(game->host.stream, &flyer->viewer, &flyer->id, NULL));
    flyer->is_present = true;
    game->joins++;
}

static void fly(Game *game, Flyer *flyer) {
    VfrViewer *viewer = &flyer->viewer;
    if (happens_every(game, 3)) pick_heading(game, viewer);
    if (happens_every(game, 4)) pick_error(game, viewer);
    bool has_strayed = distance_between(viewer->position, game->level.home) > 2 * game->level.range;
    if (has_strayed || happens_every(game, 15)) teleport(game, viewer);
    for (int k = 0; k < 3; k++) viewer->position[k] += viewer->velocity[k] / FRAMES_PER_SECOND;
    game->metres += distance_between(viewer->velocity, (double[3]){0}) / FRAMES_PER_SECOND;
    assert_true(vfr_viewer_update(game->host.stream, flyer->id, viewer, NULL));
}

static void play_frame(Game *game) {
    Host *host = &game->host;
    assert_true(
        vfr_set_tick(host->cave, (int64_t)game->frames++ * VFR_TICKS_PER_SECOND / FRAMES_PER_SECOND, NULL));
    for (Flyer *flyer = game->flyers; flyer < game->flyers + MOST_FLYERS; flyer++) {
        bool comes_or_goes = flyer > game->flyers && happens_every(game, 10);
        if (flyer->is_present && comes_or_goes) {
            assert_true(vfr_viewer_remove(host->stream, flyer->id, NULL));
            flyer->is_present = false;
        } else if (flyer->is_present) {
            fly(game, flyer);
        } else if (comes_or_goes) {
            join(game, flyer);
        }
    }
    VfrPollResult (*take)(VfrStream *, VfrTransaction *, VfrError *) =
        happens_every(game, 0.5) ? vfr_stream_catch_up : vfr_stream_poll;
    VfrTransaction change;
    VfrPollResult result;
    for (; (result = take(host->stream, &change, &host->error)) == VFR_POLL_CHANGED; take = vfr_stream_poll) {
        host_apply(host, &change);
        game->transactions++;
    }
    REQUIRE(result != VFR_POLL_FAILED, &host->error);
}

// The tiles' memory is as it was given, though workers are writing to the same pages.
static void check_tiles(const Host *host) {
    uint64_t sums[VFR_LAYER_WATER + 1] = {0};
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count) sums[tile->layer] += tile->hash;
    for (size_t layer = 0; layer < COUNT_OF(sums); layer++)
        assert_int_equal(host_hash(host, (VfrLayer)layer), sums[layer]);
}

void game_play_round(Game *game) {
    void *(*const roles[])(void *) = {mine, ask, ask};
    Player players[COUNT_OF(roles)];
    pthread_t threads[COUNT_OF(roles)];
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const Flyer *flyer = &game->flyers[random_below(&game->random, MOST_FLYERS)];
        players[i] = (Player){game, {random_below(&game->random, SIZE_MAX), 0}, {0}};
        memcpy(players[i].position, flyer->is_present ? flyer->viewer.position : game->level.home,
               sizeof players[i].position);
        assert_int_equal(pthread_create(&threads[i], NULL, roles[i], &players[i]), 0);
    }
    for (int frame = 0; frame < game->effort.frames_per_round; frame++) {
        play_frame(game);
        wait_for(1.0 / FRAMES_PER_SECOND);
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    check_tiles(&game->host);
    // An endless view has a rim, which a teleport can bring anywhere.
    if (!game->is_endless) assert_true(host_is_closed(&game->host, VFR_LAYER_VIEW, INFINITY));
}

static Bytes compile_example(Arena *arena, const char *name) {
    size_t size;
    const char *text = read_file(arena, arena_format(arena, "%s/%s.cave", EXAMPLES, name), 1 << 20, &size);
    assert_non_null(text);
    return compile_text(arena, text);
}

void game_open(Game *game, Level level, Effort effort) {
    *game = (Game){.level = level, .effort = effort, .random = {1, 0}, .save = "soak-XXXXXX"};
    Host *host = &game->host;
    Bytes bytes = compile_example(&host->arena, level.example);
    if (effort.has_jit) {
        VfrJitDefinition source = vfr_default_jit();
        source.bytes = bytes.items, source.byte_count = bytes.count;
        game->jit = vfr_jit_create(&source, &host->error);
        REQUIRE(game->jit, &host->error);
    }
    game->file = vfr_default_recipe();
    game->file.bytes = bytes.items, game->file.byte_count = bytes.count;
    game->file.kernels = vfr_jit_kernels(game->jit);
    game->file.allocator = (VfrAllocator){lend, &game->lender};
    REQUIRE(host_load(host, game->file, vfr_default_cave()), &host->error);
    game->is_endless = vfr_cave_info(host->cave).is_endless;

    assert_true(close(mkstemp(game->save)) == 0 && remove(game->save) == 0);
    VfrSaveDefinition save = vfr_default_save();
    save.path = game->save;
    REQUIRE(vfr_save_open(host->cave, &save, NULL, &host->error), &host->error);

    VfrStreamDefinition stream = with_workers(2);
    host->stream = vfr_stream_create(host->cave, &stream, NULL);
    game->collider = vfr_collider_create(host->cave, NULL, NULL);
    assert_true(host->stream && game->collider);
    VfrRecipeDefinition copy = game->file;
    copy.allocator.context = &game->client_lender;
    REQUIRE(host_load(&game->client, copy, vfr_default_cave()), &game->client.error);
    join(game, &game->flyers[0]);
    join(game, &game->flyers[MOST_FLYERS - 1]);
    host_settle(host);
}

void game_close(Game *game) {
    host_close(&game->client);
    vfr_collider_destroy(game->collider);
    host_close(&game->host);
    vfr_jit_destroy(game->jit);
    assert_int_equal(remove(game->save), 0);
    assert_int_equal(game->lender.live_bytes, 0);
    assert_int_equal(game->client_lender.live_bytes, 0);
}
