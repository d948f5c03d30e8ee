// Levels of detail: a view is closed, as accurate as was asked, and loses nothing thin.
#include "runtime/api/handles.h"
#include "tests/runtime/recipes.h"
#include "tests/stream/accuracy.h"

#define HILLS(relief) \
    "cave 1\n" \
    "shape above(p: point) { noise(level(p) / 90 m) * 9 m + " relief " - p.z }\n" \
    "carve { shape: above }\n" \
    "fill { shape: ellipsoid((150, 40, 40) m, (30, 20, 9) m) }\n"
#define ROUGH_HILLS HILLS("displacement(rough(30 cm, 7 m, 2), p)")

static void assert_tiles_are_sound(const Host *host) {
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        for (size_t i = 0; i < tile->triangle_count; i++) {
            double normal[3], at[3];
            assert_true(
                VFR_MAX(tile->indices[3 * i], VFR_MAX(tile->indices[3 * i + 1], tile->indices[3 * i + 2])) <
                tile->vertex_count);
            tile_triangle_normal(tile, i, normal);
            tile_corner(tile, 3 * i, at);
            assert_true(normal[0] != 0 || normal[1] != 0 || normal[2] != 0);
            assert_true(vfr_box_holds(&tile->bounds, &VFR_POINT_BOX(at)));
        }
    }
}

static int count_levels(const Host *host) {
    uint64_t levels = 0;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count) levels |= (uint64_t)1 << (tile->key.level + 16);
    return __builtin_popcountll(levels);
}

static void views_of_random_solids_are_closed(void **state) {
    (void)state;
    static const Rule rules[] = {{'W', "carve { shape: $S }\n|carve { shape: $S }\nfill { shape: $T }\n"},
                                 {0}};
    uint64_t with_seams = 0, seeds = seed_count(40);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Arena arena = {0};
        Random random = {seed, 0};
        double origin[3];
        random_origin(&random, origin);
        const char *text = arena_format(&arena, "%s%s", recipe_opening(&arena, origin, 8),
                                        expand_pattern(&arena, &random, rules, "$W$W"));
        Host host;
        host_open(&host, text, with_workers(0), viewer_at(origin[0] + 3, origin[1], origin[2] + 2, 500, 30));
        host_settle(&host);
        if (!host_is_closed(&host, VFR_LAYER_VIEW, INFINITY)) fail_msg("this is not closed:\n%s", text);
        assert_tiles_are_sound(&host);
        with_seams += count_levels(&host) > 1;
        host_close(&host);
        arena_free(&arena);
    }
    assert_share("views with several levels", with_seams, seeds, 0.6);
}

// Flat floors on the lattice make the levels agree exactly, and odd bounds cut the coarse ones short.
static void planes_and_bounds_leave_no_cracks(void **state) {
    (void)state;
    const char *recipes[] = {
        "cave 1\ncarve { shape: box((0, 0, 32) m, (256, 256, 64) m) }\nfill { shape: sphere((3, 0, 0) m, 2 "
        "m) }\n",
        ROUGH_HILLS "world { bounds: (-41.25, -60, -3.5) m .. (70, 23.75, 50) m }\n",
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        Host host;
        host_open(&host, recipes[i], with_workers(0), viewer_at(0, 0, 3, 1000, 4));
        host_settle(&host);
        assert_true(host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
        assert_true(count_levels(&host) >= 3);
        assert_tiles_are_sound(&host);
        host_close(&host);
    }
}

static bool passes_audit(Host *host, VfrCave *truth) {
    Accuracy accuracy = measure_view(host, truth, 6000, 4);
    return accuracy.percentile_99 <= 1 && accuracy.worst_tile <= 1 &&
           host_is_closed(host, VFR_LAYER_VIEW, host->viewer.load_radius);
}

static VfrTile *largest_tile_within(Host *host, double radius) {
    VfrTile *largest = NULL;
    for (VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (distance_between(tile->bounds.low, host->viewer.position) < radius &&
            (!largest || tile->triangle_count > largest->triangle_count))
            largest = tile;
    return largest;
}

static void a_view_is_within_a_pixel_and_the_audit_can_fail(void **state) {
    (void)state;
    Host host, smooth;
    VfrViewer viewer = viewer_at(5, -3, 12, 400, 1);
    host_open(&host, ROUGH_HILLS, with_workers(1), viewer);
    host_settle(&host);
    assert_true(count_levels(&host) >= 3);
    assert_true(passes_audit(&host, host.cave));

    VfrTile *tile = largest_tile_within(&host, 200), whole = *tile;
    tile->triangle_count--;
    assert_false(host_is_closed(&host, VFR_LAYER_VIEW, viewer.load_radius));
    tile->triangle_count = 0;
    assert_false(passes_audit(&host, host.cave));
    *tile = whole;
    tile->key.position[2]++;
    assert_false(passes_audit(&host, host.cave));
    assert_true(measure_view(&host, host.cave, 6000, 4).worst_tile > 1);

    host_open(&smooth, HILLS("0 m"), with_workers(1), viewer);
    host_settle(&smooth);
    assert_true(passes_audit(&smooth, smooth.cave));
    assert_false(passes_audit(&smooth, host.cave));
    host_close(&smooth);
    host_close(&host);
}

static void a_swap_jumps_by_no_more_than_the_error(void **state) {
    (void)state;
    Host host;
    Random random = {2, 0};
    Readings jumps = {0};
    host_open(&host, ROUGH_HILLS, with_workers(1), viewer_at(0, 0, 14, 300, 1));
    host_settle(&host);
    for (int step = 1; step <= 12; step++) {
        host_move(&host, 2 * step, step, 14);
        for (VfrTransaction change; vfr_stream_wait(host.stream, &change, NULL) == VFR_POLL_CHANGED;
             host_apply(&host, &change))
            measure_jump(&host, &change, 250, &random, &jumps);
    }
    assert_true(jumps.count > 1000);
    assert_true(percentile(&jumps, 99) <= 1);
    host_close(&host);
}

// How many of a grid of upright lines through a square meet the view exactly twice within 20 m of a height.
static int count_lines_through(const Host *host, const double middle[3], double side) {
    enum { LINES = 24 };
    int meetings[LINES][LINES] = {{0}}, count = 0;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        for (size_t t = 0; t < tile->triangle_count; t++) {
            double at[3][3];
            VfrBox box = VFR_EMPTY_BOX;
            for (int c = 0; c < 3; c++) {
                tile_corner(tile, 3 * t + c, at[c]);
                for (int k = 0; k < 2; k++)
                    at[c][k] = (at[c][k] - middle[k]) / side * LINES + LINES / 2.0 - 0.4 - 0.0313 * k;
                vfr_box_include(&box, &VFR_POINT_BOX(at[c]));
            }
            for (int x = (int)fmax(ceil(box.low[0]), 0); x <= fmin(box.high[0], LINES - 1); x++) {
                for (int y = (int)fmax(ceil(box.low[1]), 0); y <= fmin(box.high[1], LINES - 1); y++) {
                    int left = 0;
                    for (int c = 0, d = 2; c < 3; d = c++)
                        left += (at[c][0] - x) * (at[d][1] - y) > (at[c][1] - y) * (at[d][0] - x);
                    meetings[x][y] += left % 3 == 0 && fabs(at[0][2] - middle[2]) < 20;
                }
            }
        }
    }
    for (int i = 0; i < LINES * LINES; i++) count += meetings[i / LINES][i % LINES] == 2;
    return 100 * count / (LINES * LINES);
}

static void a_thin_sheet_is_whole_at_a_kilometre(void **state) {
    (void)state;
    const char *sheets[] = {
        "sky {}\nfill { shape: box(at, (24, 24, 0.3) m) }",
        "sky {}\nfill { shape: rotate(box(at, (24, 24, 0.3) m), 20 deg, at, east) }",
        "sky {}\nsheet { at: at, size: (60, 60) m, thickness: 30 cm }",
        "carve { shape: box(at + (-500, 0, 40.15) m, (1100, 24, 80) m) }\ncarve { shape: box(at - up * 15.15 "
        "m, (24, 24, 30) m) }\n"
        "carve { shape: box(at + east * 14 m, (6, 24, 20) m) }",
    };
    for (size_t kind = 0; kind < COUNT_OF(sheets); kind++) {
        Host host = {0};
        Bytes bytes = compile_text(
            &host.arena, arena_format(&host.arena,
                                      "cave 1\nlet at = (1000, 0, 0) m + random((0, 0, 0) m .. (8, 8, 8) m)\n"
                                      "mark(\"marker\", \"\", at, up, (0, 0, 0) m)\n%s\n",
                                      sheets[kind]));
        VfrRecipeDefinition recipe = vfr_default_recipe();
        recipe.bytes = bytes.items, recipe.byte_count = bytes.count;
        for (uint64_t seed = 0; seed < 16; seed++) {
            Host one = {0};
            VfrCaveDefinition cave = vfr_default_cave();
            cave.has_seed = true, cave.seed = seed;
            assert_true(
                host_load(&one, recipe, cave) &&
                host_start(&one, with_workers(0), viewer_at(0, 4, 48, 1500, vfr_default_viewer().error)));
            host_settle(&one);
            const VfrMarker *marker = vfr_atlas_home(one.cave->atlas)->layout.markers.items;
            while (strcmp(marker->kind, "marker") != 0) marker++;
            int percent = count_lines_through(&one, marker->position, 18);
            if (percent < 100)
                fail_msg("with seed %d, only %d%% of this is there:\n%s", (int)seed, percent, sheets[kind]);
            for (size_t i = 0; !seed && i < one.tiles.count; i++) one.tiles.items[i].triangle_count /= 2;
            assert_true(seed || count_lines_through(&one, marker->position, 18) < 100);
            host_close(&one);
        }
        host_close(&host);
    }
}

static void a_cave_mouth_is_open_at_a_kilometre(void **state) {
    (void)state;
    for (int offset = 0; offset < 16; offset++) {
        Host host = {0};
        Arena arena = {0};
        double y = 0.53 * offset, z = 0.37 * offset;
        const char *text = arena_format(&arena,
                                        "cave 1\ncarve { shape: box((0, 0, 0) m, (2002, 300, 300) m) }\n"
                                        "carve { shape: capsule((990, %g, %g) m, (1030, %g, %g) m, 2 m) }\n",
                                        y, z, y, z);
        host_open(&host, text, with_workers(0), viewer_at(0, 0, 0, 1500, vfr_default_viewer().error));
        host_settle(&host);
        double deepest = 0;
        for (size_t i = 0; i < host.tiles.count; i++)
            if (host.tiles.items[i].triangle_count)
                deepest = fmax(deepest, host.tiles.items[i].bounds.high[0]);
        assert_true(deepest > 1029 && host_is_closed(&host, VFR_LAYER_VIEW, INFINITY));
        host_close(&host);
        arena_free(&arena);
    }
}

// Each is part of one shape with something much larger, or a gap between two, and lies at (x, 0, 60) m.
static void parts_of_shapes_are_not_lost(void **state) {
    (void)state;
    const struct {
        double x, reach;
        const char *text;
    } parts[] = {
        {2800, 16, "shape land(p: point) { max(-p.z, -sphere(p, at, 14 m)) }\ncarve { shape: land }"},
        {300, 4, "shape land(p: point) { max(-p.z, -sphere(p, at, 3 m)) }\ncarve { shape: land }"},
        {1000, 10, "shape land(p: point) { max(-p.z, -box(p, at, (60, 60, 0.3) m)) }\ncarve { shape: land }"},
        {300, 10,
         "sky {}\nshape tower(p: point) { min(box(p, at, (40, 40, 0.3) m), box(p, at + east * 35 m, (30, 30, "
         "120) m)) }\nfill { shape: tower }"},
        {1000, 10,
         "sky {}\nfill { shape: box(at + north * 63 m, (120, 120, 120) m) }\nfill { shape: box(at - north * "
         "63 m, (120, 120, 120) m) }"},
    };
    for (size_t i = 0; i < 4 * COUNT_OF(parts); i++) {
        Host host;
        Arena arena = {0};
        double shift = 2.3 * (double)(i % 4), at[3] = {parts[i / 4].x + shift, 5 + shift, 60 + shift};
        host_open(&host,
                  arena_format(&arena, "cave 1\nlet at = (%g, %g, %g) m\n%s\n", at[0], at[1], at[2],
                               parts[i / 4].text),
                  with_workers(0), viewer_at(0, 0, 2, 3000, vfr_default_viewer().error));
        host_settle(&host);
        double nearest = INFINITY, corner[3];
        for (const VfrTile *tile = host.tiles.items; tile < host.tiles.items + host.tiles.count; tile++)
            for (size_t c = 0; c < 3 * (size_t)tile->triangle_count; c++)
                tile_corner(tile, c, corner), nearest = fmin(nearest, distance_between(corner, at));
        if (nearest > parts[i / 4].reach)
            fail_msg("the mesh is %g m from %g, %g, %g in:\n%s", nearest, at[0], at[1], at[2],
                     parts[i / 4].text);
        host_close(&host);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_of_random_solids_are_closed),
        cmocka_unit_test(planes_and_bounds_leave_no_cracks),
        cmocka_unit_test(a_view_is_within_a_pixel_and_the_audit_can_fail),
        cmocka_unit_test(a_swap_jumps_by_no_more_than_the_error),
        cmocka_unit_test(a_thin_sheet_is_whole_at_a_kilometre),
        cmocka_unit_test(a_cave_mouth_is_open_at_a_kilometre),
        cmocka_unit_test(parts_of_shapes_are_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
