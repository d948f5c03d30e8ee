// Refuses each allocation of the runtime in turn, and each read, write and flush of a save.
#include "tests/edit/digging.h"
#include "tests/faults/acts.h"

// A dig at the beam's root brings it down, with the post and the marker.
#define ROOM \
    "world { cell: 50 cm }\n" \
    "param radius: length = 2 m\n" \
    "brush pick { shape: box(origin, (1, 0.6, 0.6) m) }\n" \
    "group furnished(at: point) {\n" \
    "  carve room { shape: sphere(at, radius) }\n" \
    "  fill beam { shape: box(at + (-1, 0, 1) m, (2.4, 0.6, 0.6) m), material: basalt }\n" \
    "  deposit { material: basalt, shape: sphere(at + (0, -2.5, 0) m, 70 cm) }\n" \
    "  undiggable { shape: box(at + (3, 0, 0) m, (1, 1, 1) m) }\n" \
    "  formation post { profile: rod(10 cm), root: at + (-0.5, 0, 1) m, tip: at - east * 50 cm, widest: 20 " \
    "cm }\n" \
    "  marker { at: at + (-0.5, 0, 1.5) m, on: floor }\n" \
    "  add_centre_line([at, at + east * 1 m, at + (1, 1, 0) m])\n" \
    "}\n"

#define POOL "pool { at: (0, 0, -1) m, level: -0.5 m, reach: 3.5 m }\n"

typedef enum {
    FLOODED,
    LIVING,
    ENDLESS,
    GEOLOGY,
    SOLVERS,
    BARE_ENDLESS,
    ISLETS,
    SOLIDS,
    RECIPE_COUNT
} RecipeName;

static const char *const texts[RECIPE_COUNT] = {
    [FLOODED] = ROOM "furnished { at: origin }\n" POOL,
    [LIVING] = ROOM
    "furnished { at: origin }\n"
    "living { at: origin, size: (12, 12, 12) m, amplitude: 10 cm, patterns: [heave], waves: [shock(2 cm)] }\n"
    "still { at: (3, 3, 3) m, size: (1, 1, 1) m }\n"
    "flow { at: origin, size: (6, 6, 6) m, along: [rising] }\n",
    [ENDLESS] = ROOM "for x in regions_east(400 m) { if x == 0 {\n  furnished { at: origin }\n" POOL "} }\n",
    [GEOLOGY] = "world { cell: 1 m }\n"
                "chamber hall { at: (0, 0, -2) m, size: (9, 8, 5) m }\n"
                "spot landing { at: (11, 0, -2) m }\n"
                "passage { from: hall, to: landing }\n"
                "route { through: [hall, landing], protected: true }\n"
                "stalactites { in: hall, spacing: 3 m }\n"
                "carve { shape: box((0, 30, 1.5) m, (12, 12, 3) m) }\n"
                "pool { at: (0, 30, 0) m, level: -60 cm, size: (5, 5) m, depth: 1.2 m, banks: [undercut], "
                "watermarks: [-40 cm] }\n",
    [SOLVERS] = "record link(from: point, to: point, cost: number) {}\n"
                "let spots = [origin + east * 3 m * step for step in 0 .. 3]\n"
                "let ways = cheapest_ways([link(spots[0], spots[1], 1), link(spots[1], spots[2], 1)], "
                "[spots[0]], spots[2])\n"
                "for index in ways[1] + spread(spots, 4 m) { carve { shape: sphere(spots[index], 2 m) } }\n",
    [BARE_ENDLESS] =
        "for x in regions_east(64 m) { carve { shape: sphere(origin + east * 64 m * x, 2 m) } }\n",
    // Rock that breaks the water between the lattice's samples.
    [ISLETS] = "world { cell: 50 cm }\ncarve { shape: sphere(origin, 2 m) }\n"
               "fill { shape: capsule((0.25, 0.25, -2.5) m, (0.25, 0.25, 0) m, 15 cm) }\n"
               "formation { profile: rod(10 cm), root: (-0.7, 0, -2.2) m, tip: (-0.7, 0, 0) m, widest: 20 cm "
               "}\n" POOL,
    // An extent that needs subdividing, and lists.
    [SOLIDS] = "world { cell: 50 cm, bounds: (-9, -9, -9) m .. (20, 9, 9) m }\n"
               "let places = [origin + bearing(turn * 40 deg) * 4 m for turn in 0 .. 8]\n"
               "for place in places { carve { shape: sphere(place, random(2 m .. 3 m)) } }\n"
               "carve { shape: rotate(box(origin, (300, 2, 2) m), 10 deg) }\n"
               "fill { shape: roughen(sphere(places[0], 2 m), rough(50 cm, 2 m, 1)) }\n",
};

typedef struct {
    const char *name;
    Act *act;
    RecipeName recipe;
    bool may_do_without; // as when a save cannot be tidied, and is left as it is
} Case;

#define CASE(act, recipe, may_do_without) {#act " " #recipe, act, recipe, may_do_without}

static const Case cases[] = {
    CASE(load, FLOODED, false),    CASE(load, LIVING, false),      CASE(load, ENDLESS, false),
    CASE(load, GEOLOGY, false),    CASE(load, SOLVERS, false),     CASE(bake, FLOODED, false),
    CASE(bake, ISLETS, false),     CASE(bake, SOLIDS, false),      CASE(bake_on_threads, SOLIDS, false),
    CASE(ask, FLOODED, false),     CASE(ask, LIVING, false),       CASE(ask, ENDLESS, false),
    CASE(edit, FLOODED, false),    CASE(edit, LIVING, false),      CASE(edit, ENDLESS, false),
    CASE(compact, ENDLESS, false), CASE(join_late, FLOODED, true), CASE(save, BARE_ENDLESS, true),
    CASE(reopen, FLOODED, true),   CASE(stream, FLOODED, false),   CASE(stream, BARE_ENDLESS, true),
};

static Arena arena;

static void run_case(void **state) {
    static Bytes recipes[RECIPE_COUNT];
    const Case *chosen = *state;
    Bytes *recipe = &recipes[chosen->recipe];
    if (!recipe->count) *recipe = compile_at(&arena, at_home, texts[chosen->recipe]);
    Verdict verdict = refuse_each(chosen->act, *recipe);
    assert_true(verdict.refused > 10);
    assert_true(verdict.unreported == 0 || chosen->may_do_without);
}

int main(int count, char **arguments) {
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] = (struct CMUnitTest){cases[i].name, run_case, .initial_state = (void *)&cases[i]};
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
