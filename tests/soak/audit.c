#include "tests/soak/audit.h"

static void assert_same_edits(VfrCave *cave, VfrCave *other) {
    VfrEditState expected = {0}, found = {0};
    assert_true(vfr_edit_state(cave, &expected, NULL) && vfr_edit_state(other, &found, NULL));
    assert_int_equal(found.revision, expected.revision);
    assert_int_equal(found.hash, expected.hash);
    assert_int_equal(found.provisional_count, 0);
}

static void assert_same_view(Game *game, Host *fresh) {
    VfrStreamDefinition stream = with_workers(0);
    fresh->stream = vfr_stream_create(fresh->cave, &stream, NULL);
    for (const Flyer *flyer = game->flyers; flyer < game->flyers + MOST_FLYERS; flyer++)
        if (flyer->is_present) assert_true(vfr_viewer_add(fresh->stream, &flyer->viewer, NULL, NULL));
    host_settle(fresh);
    assert_true(host_counters(fresh).triangles > 0);
    assert_int_equal(host_counters(&game->host).hash, host_hash(fresh, VFR_LAYER_VIEW));
    assert_int_equal(host_hash(&game->host, VFR_LAYER_VIEW), host_hash(fresh, VFR_LAYER_VIEW));
    assert_int_equal(host_hash(&game->host, VFR_LAYER_WATER), host_hash(fresh, VFR_LAYER_WATER));
}

// The game's collider remembers what it has made, and must have forgotten what was edited.
static void assert_same_rays(Game *game, VfrCave *fresh) {
    VfrCollider *collider = vfr_collider_create(fresh, NULL, NULL);
    assert_true(vfr_set_tick(fresh, vfr_tick(game->host.cave), NULL));
    for (int ray = 0; ray < 40; ray++) {
        double direction[3];
        for (int k = 0; k < 3; k++) direction[k] = random_between(&game->random, -1, 1);
        VfrHit expected, found;
        assert_true(vfr_cast_ray(collider, game->level.home, direction, 20, &expected, NULL));
        assert_true(vfr_cast_ray(game->collider, game->level.home, direction, 20, &found, NULL));
        assert_true(found.outcome == expected.outcome && found.distance == expected.distance &&
                    found.feature == expected.feature && found.material == expected.material);
    }
    vfr_collider_destroy(collider);
}

static void read_snapshot(void *cave, const void *bytes, size_t byte_count) {
    assert_true(vfr_snapshot_read(cave, bytes, byte_count, NULL));
}

// A late joiner holds the edits and nothing else, since a snapshot is taken with no replay.
static size_t weigh_edits(Game *game, const VfrRecipe *recipe, const Lender *lender) {
    VfrCave *joiner = vfr_cave_create(recipe, NULL, NULL);
    assert_true(vfr_edit_state(joiner, &(VfrEditState){0}, NULL));
    size_t unedited = lender->live_bytes;
    assert_true(vfr_snapshot_write(game->host.cave, read_snapshot, joiner, NULL));
    size_t bytes = lender->live_bytes - unedited;
    assert_same_edits(game->host.cave, joiner);
    vfr_cave_destroy(joiner);
    return bytes;
}

Holdings game_audit(Game *game) {
    host_settle(&game->host);
    Lender lender = {0};
    VfrRecipeDefinition file = game->file;
    file.allocator.context = &lender;
    Host fresh = {0};
    VfrSaveDefinition save = vfr_default_save();
    save.path = game->save, save.is_read_only = true;
    REQUIRE(host_load(&fresh, file, vfr_default_cave()) &&
                vfr_save_open(fresh.cave, &save, NULL, &fresh.error),
            &fresh.error);
    assert_same_edits(game->host.cave, fresh.cave);
    assert_same_edits(game->host.cave, game->client.cave);
    assert_same_view(game, &fresh);
    assert_same_rays(game, fresh.cave);

    Holdings holdings = {weigh_edits(game, fresh.recipe, &lender), host_counters(&game->host).page_bytes, 0};
    holdings.rest = game->lender.live_bytes - holdings.edits - holdings.pages;
    host_close(&fresh);
    return holdings;
}
