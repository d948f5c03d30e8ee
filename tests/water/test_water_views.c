// Water in streamed views: one shore across tiles and levels, published with its rock.
#include "tests/runtime/lender.h"
#include "tests/water/ponds.h"

// A long lake with an island, whose level lies on a border between tiles.
static const char lake[] =
    "cave 1\n"
    "carve { shape: roughen(ellipsoid((0, 0, 1) m, (60, 7, 4) m), rough(25 cm, 3 m, 2)) }\n"
    "fill { shape: ellipsoid((20, 0, -2) m, (4, 2, 2.6) m) }\n"
    "pool { at: (0, 0, -1) m, level: 0 m, reach: 70 m }\n";

static void a_shore_is_shared_across_levels(void **state) {
    (void)state;
    Host host;
    uint64_t levels = 0;
    host_open(&host, lake, with_workers(0), viewer_at(-50, 3, 1, 300, 16));
    host_settle(&host);
    for (int step = 0; step < 4; step++) {
        host_move(&host, -45 + 22 * step, 2, 1);
        host_settle(&host);
        assert_float_equal(assert_shore_is_shared(&host), 1225, 70);
        levels |= host_shore(&host).levels;
        assert_true(__builtin_popcountll(host_shore(&host).levels) >= 2);
    }
    assert_true(__builtin_popcountll(levels) >= 3);
    host_close(&host);
}

static void water_depends_on_the_viewer_alone_and_leaves_with_it(void **state) {
    (void)state;
    Host direct, roaming;
    host_open(&direct, lake, with_workers(0), viewer_at(10, 0, 1, 90, 32));
    host_open(&roaming, lake, with_workers(3), viewer_at(-40, 0, 1, 90, 32));
    host_settle(&direct), host_settle(&roaming);
    assert_true(host_hash(&roaming, VFR_LAYER_WATER) != host_hash(&direct, VFR_LAYER_WATER));
    host_move(&roaming, 5000, 0, 1);
    host_settle(&roaming);
    assert_true(host_hash(&roaming, VFR_LAYER_WATER) == 0);
    host_move(&roaming, 10, 0, 1);
    host_settle(&roaming);
    assert_true(host_hash(&roaming, VFR_LAYER_WATER) == host_hash(&direct, VFR_LAYER_WATER));
    assert_true(host_hash(&direct, VFR_LAYER_VIEW) == host_counters(&direct).hash);
    host_close(&direct), host_close(&roaming);
}

static void vertices_carry_depth_and_wetness(void **state) {
    (void)state;
    Host host;
    host_open(&host,
              "cave 1\ncarve { shape: sphere((0, 0, 0) m, 4 m) }\npool { at: (0, 0, -2) m, level: -1 m }\n",
              with_workers(0), viewer_at(0, 0, 0, 50, 4));
    host_settle(&host);
    VfrPointInfo water;
    assert_true(vfr_query_points(host.cave, (double[]){0, 0, -2}, 1, &water, NULL));
    size_t deep = 0, wet = 0, dry = 0;
    for (const VfrTile *tile = host.tiles.items; tile < host.tiles.items + host.tiles.count; tile++) {
        for (size_t i = 0; tile->layer != VFR_LAYER_COLLISION && i < 3 * (size_t)tile->triangle_count; i++) {
            double at[3];
            VfrSurface surface = tile->surfaces[tile->indices[i]];
            tile_corner(tile, i, at);
            if (tile->layer == VFR_LAYER_WATER) {
                double depth = sqrt(16 - at[0] * at[0] - at[1] * at[1]) - 1;
                assert_float_equal(surface.tone * VFR_DEPTH_OF_TONE, depth, 0.025);
                deep += depth > 2;
            } else if (at[2] <= -1) {
                assert_true(surface.other == water.material && surface.share == 127);
                wet++;
            } else if (at[2] > -0.899) {
                assert_int_equal(surface.share, 0);
                dry++;
            }
        }
    }
    assert_true(deep && wet && dry);
    host_close(&host);
}

static bool play(Host *host, VfrRecipeDefinition recipe) {
    VfrEdit dig = edit_at(VFR_DIG, 2, 0, -0.5, 1), raise = edit_at(VFR_SET_LEVEL, 0, 0, 0.2, 0);
    VfrTransaction change;
    if (!host_load(host, recipe, vfr_default_cave()) || !vfr_edit(host->cave, &dig, NULL, &host->error) ||
        !vfr_edit(host->cave, &raise, NULL, &host->error) ||
        !host_start(host, with_workers(0), viewer_at(0, 0, 0, 20, 64)))
        return false;
    VfrPollResult result;
    while ((result = vfr_stream_wait(host->stream, &change, &host->error)) == VFR_POLL_CHANGED) continue;
    return result == VFR_POLL_SETTLED;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    Arena arena = {0};
    Bytes bytes = compile_text(&arena, "cave 1\nworld { cell: 50 cm }\n"
                                       "carve { shape: sphere((0, 0, 0) m, 2 m) }\n"
                                       "pool { at: (0, 0, -1) m, level: -0.5 m, reach: 2.5 m }\n");
    size_t failures = 0;
    // The first run refuses nothing, and counts the requests.
    for (size_t turn = 0, requests = 0; turn <= requests; turn++) {
        Lender lender = {.first_refused = turn - 1, .refusals = turn > 0};
        VfrRecipeDefinition recipe = vfr_default_recipe();
        recipe.bytes = bytes.items, recipe.byte_count = bytes.count;
        recipe.allocator = (VfrAllocator){lend, &lender};
        Host host = {0};
        if (!play(&host, recipe)) {
            assert_int_equal(host.error.status, VFR_ERROR_MEMORY);
            failures++;
        }
        host_close(&host);
        assert_int_equal(lender.live_blocks, 0);
        if (!turn) requests = lender.requests;
    }
    assert_true(failures > 100);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shore_is_shared_across_levels),
        cmocka_unit_test(water_depends_on_the_viewer_alone_and_leaves_with_it),
        cmocka_unit_test(vertices_carry_depth_and_wetness),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
