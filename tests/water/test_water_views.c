// Water in streamed views: one shore across tiles and levels, published with its rock.
#include "tests/runtime/random.h"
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

static void over_many_seeds_water_ends_at_rock_and_the_audit_can_fail(void **state) {
    (void)state;
    Arena arena = {0};
    Bytes bytes = compile_text(
        &arena, "cave 1\n"
                "shape bowl(p: point, key: number) { length(p) - 4 m + noise(p / 1.5 m, key) * 50 cm }\n"
                "carve { shape: bowl(random()) }\n"
                "fill { shape: sphere(random((2, -1, -3) m .. (3, 1, -1) m), random(50 cm .. 1.5 m)) }\n"
                "pool { at: (-1, 0, -2.5) m, level: random(-2.2 m .. 1 m), reach: 9 m }\n");
    for (uint64_t seed = 0; seed < seed_count(24); seed++) {
        Host host = {0};
        assert_true(host_load(&host,
                              (VfrRecipeDefinition){sizeof(VfrRecipeDefinition), bytes.items, bytes.count,
                                                    .kernels = NULL},
                              (VfrCaveDefinition){sizeof(VfrCaveDefinition), true, .seed = seed}) &&
                    host_start(&host, with_workers(0), viewer_at(0, 0, 1.5, 20, 100)));
        host_settle(&host);
        assert_true(assert_shore_is_shared(&host) > 10);
        for (VfrTile *tile = host.tiles.items; !seed && tile < host.tiles.items + host.tiles.count; tile++)
            if (tile->layer == VFR_LAYER_WATER) tile->cell *= 0.999;
        assert_true(seed || host_shore(&host).strays > 0);
        host_close(&host);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shore_is_shared_across_levels),
        cmocka_unit_test(water_depends_on_the_viewer_alone_and_leaves_with_it),
        cmocka_unit_test(vertices_carry_depth_and_wetness),
        cmocka_unit_test(over_many_seeds_water_ends_at_rock_and_the_audit_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
