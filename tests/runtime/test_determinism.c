// A mesh depends on the recipe alone: not on skipping work by bounds and spans, on workers or lanes, on
// the order of requests or on another world.
#include "tests/runtime/audit.h"
#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

#include <inttypes.h>

// `$F` is a feature, `$Q` a material and `$G` a stage.
static const Rule scene_rules[] = {
    {'F', "carve { shape: $S }|carve { shape: $S }|fill { shape: $S }|staged { shape: $S, stage: $G }|"
          "staged { shape: sphere($P, size * 2), stage: $G }|fill { shape: $T, material: $Q }|"
          "deposit { shape: $S, material: $Q }"},
    {'Q', "basalt|shale"},
    {'G', "0|1|2|3|4|5|14|15"},
    {0},
};

// It is a few tiles wide. One with bounds is cut open by them, and may have shapes with no end.
static Bytes random_scene(Arena *arena, uint64_t seed, bool has_bounds) {
    static const double cells[] = {0.25, 0.1, 1, 0.3, 1.0 / 3, 0.0071, 37.7};
    Random random = {.seed = seed};
    double origin[3], cell = cells[random_below(&random, COUNT_OF(cells))];
    random_origin(&random, origin);
    const char *text =
        arena_format(arena,
                     "%sgroup staged(shape: shape, stage: number) { place(shape, stage) }\n"
                     "world { cell: %.17g m%s }\n",
                     recipe_opening(arena, origin, cell * (double)(16 + 8 * random_below(&random, 3))), cell,
                     has_bounds ? ", bounds: origin - $V * 2 .. origin + $V * 2" : "");
    if (has_bounds && random_below(&random, 2))
        text = arena_format(
            arena, "%sstaged { shape: bumpy(half_space($P, $D), $L, $L * 2, 0), stage: $G }\n", text);
    for (size_t count = 1 + random_below(&random, 8); count; count--)
        text = arena_format(arena, "%s$F\n", text);
    return compile_text(arena, expand_pattern(arena, &random, scene_rules,
                                              arena_format(arena, "%scarve { shape: $T }\n", text)));
}

static void the_fast_path_equals_the_reference(void **state) {
    (void)state;
    static const unsigned workers[] = {1, 2, 7}, lanes[] = {4, 8, 16};
    uint64_t seeds = seed_count(36), with_surface = 0, evaluations = 0, reference_evaluations = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Arena arena = {0};
        Bytes bytes = random_scene(&arena, seed, seed % 2);
        VfrBakeReport reference = bake_bytes(bytes, (SceneOptions){.is_reference = true});
        with_surface += reference.triangles > 1000;
        // Each three seeds go through all nine pairs.
        for (uint64_t i = 0; i < 3; i++) {
            SceneOptions options = {.workers = workers[i], .lanes = lanes[(seed + i) % 3]};
            VfrBakeReport fast = bake_bytes(bytes, options);
            if (fast.hash != reference.hash || fast.triangles != reference.triangles)
                fail_msg("seed %" PRIu64 " differs with %u workers and %u lanes", seed, options.workers,
                         options.lanes);
            evaluations += fast.field_evaluations, reference_evaluations += reference.field_evaluations;
        }
        arena_free(&arena);
    }
    assert_share("scenes of over 1,000 triangles", with_surface, seeds, 0.7);
    assert_true(evaluations < reference_evaluations);
    assert_share("evaluations skipped", reference_evaluations - evaluations, reference_evaluations, 0.8);
}

// The reference shares the plan and the extents, so this is what shows that they lose no tile.
static void scenes_without_bounds_are_closed(void **state) {
    (void)state;
    uint64_t seeds = seed_count(16), with_surface = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Audit audit = {0};
        Scene scene;
        assert_true(
            scene_open(&scene, random_scene(&audit.arena, seed, false), (SceneOptions){.workers = 2}));
        assert_true(scene_bake(&scene, audit_add_tile, &audit));
        const char *fault = audit_fault(&audit);
        if (fault) fail_msg("%s for seed %" PRIu64, fault, seed);
        with_surface += audit_volume(&audit) > 0;
        scene_close(&scene);
        arena_free(&audit.arena);
    }
    assert_share("scenes that enclose air", with_surface, seeds, 0.8);
}

typedef struct {
    Scene scene;
    VfrMesher *mesher;
    size_t tiles_left;
    uint64_t hash;
} Requester;

static void request_any_tile(Requester *requester, Random *random, VfrTileBuffer *buffer) {
    VfrTileKey *tiles = requester->scene.plan.tiles.items,
               *chosen = &tiles[random_below(random, requester->tiles_left)];
    assert_true(vfr_mesh_tile(requester->mesher, *chosen, buffer, &requester->scene.error));
    requester->hash += buffer->hash;
    *chosen = tiles[--requester->tiles_left];
}

static void order_and_other_worlds_change_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < seed_count(12); seed += 2) {
        Arena arena = {0};
        Random random = {.seed = seed};
        Requester pair[2] = {0};
        VfrTileBuffer buffer = {0};
        for (int i = 0; i < 2; i++) {
            assert_true(scene_open(&pair[i].scene, random_scene(&arena, seed + i, i), (SceneOptions){0}));
            assert_true(scene_bake(&pair[i].scene, NULL, NULL));
            pair[i].mesher = vfr_mesher_create(pair[i].scene.world);
            pair[i].tiles_left = pair[i].scene.plan.tiles.count;
        }
        assert_true(pair[0].scene.report.hash != pair[1].scene.report.hash);
        for (size_t left; (left = pair[0].tiles_left + pair[1].tiles_left);)
            request_any_tile(&pair[random_below(&random, left) >= pair[0].tiles_left], &random, &buffer);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(pair[i].hash, pair[i].scene.report.hash);
            vfr_mesher_destroy(pair[i].mesher);
            scene_close(&pair[i].scene);
        }
        vfr_tile_buffer_free(&buffer, &(VfrAllocator){0});
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_path_equals_the_reference),
        cmocka_unit_test(scenes_without_bounds_are_closed),
        cmocka_unit_test(order_and_other_worlds_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
