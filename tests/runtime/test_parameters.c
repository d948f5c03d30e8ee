// A host lists a recipe's params and sets them.
#include "tests/runtime/scene.h"

static const char recipe[] =
    "cave 1\n"
    "param radius: length = 250 cm\n"
    "param rooms: count = 1\n"
    "param at: point = (1, 0, 0) * 2 * radius\n"
    "param turn: angle = 30 deg\n"
    "param lit: bool = true\n"
    "param luck: number = random()\n"
    "require radius > 0 else \"the radius is {radius}\"\n"
    "let lift = if lit { 1 m } else { 0 m }\n"
    "mark(\"marker\", \"\", at + (turn / 1 deg * 1 m, radius, lift), up, (0, 0, 0) m)\n";

static void they_are_listed_with_their_defaults(void **state) {
    Bytes bytes = compile_text(*state, recipe);
    VfrRecipeDefinition definition = vfr_default_recipe();
    definition.bytes = bytes.items;
    definition.byte_count = bytes.count;
    VfrRecipe *loaded = vfr_recipe_load(&definition, NULL);
    size_t count;
    const VfrParameter *listed = vfr_recipe_parameters(loaded, &count);
    const VfrParameter expected[] = {
        {"radius", {2.5}, 1}, {"at", {5, 0, 0}, 3}, {"turn", {0.5235987755982988}, 1}, {"lit", {1}, 1}};
    assert_int_equal(count, COUNT_OF(expected) + 1);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(listed[i].name, expected[i].name);
        assert_int_equal(listed[i].count, expected[i].count);
        for (int k = 0; k < 3; k++) assert_true(listed[i].value[k] == expected[i].value[k]);
    }
    assert_true(!strcmp(listed[4].name, "luck") && isnan(listed[4].value[0]));
    vfr_recipe_destroy(loaded);
}

static bool open_with(Scene *scene, Bytes bytes, const VfrParameter *given) {
    return scene_open(scene, bytes, (SceneOptions){.overrides = {.parameters = given, .parameter_count = 1}});
}

static void a_value_reaches_what_depends_on_it(void **state) {
    static const struct {
        VfrParameter given;
        double position[3];
    } cases[] = {
        {{"radius", {4}, 1}, {38, 4, 1}},
        {{"at", {1, 2, 3}, 3}, {31, 4.5, 4}},
        {{"turn", {1}, 1}, {5 + 57.29577951308232, 2.5, 1}},
        {{"turn", {0.5235987755982988}, 1},
         {35, 2.5, 1}}, // the default, which times 180 / pi is not quite 30
        {{"lit", {0}, 1}, {35, 2.5, 0}},
    };
    Bytes bytes = compile_text(*state, recipe);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene;
        assert_true(open_with(&scene, bytes, &cases[i].given));
        for (int k = 0; k < 3; k++)
            assert_true(scene.world->layout.markers.items->position[k] == cases[i].position[k]);
        scene_close(&scene);
    }
}

static void a_wrong_one_is_refused(void **state) {
    static const struct {
        VfrParameter given;
        VfrStatus status;
        const char *words;
    } cases[] = {
        {{"raduis", {4}, 1}, VFR_ERROR_ARGUMENT, "no `param` called `raduis`"},
        {{NULL, {4}, 1}, VFR_ERROR_ARGUMENT, "needs a name"},
        {{"rooms", {4}, 1}, VFR_ERROR_ARGUMENT, "`rooms` was fixed"},
        {{"at", {4}, 1}, VFR_ERROR_ARGUMENT, "takes 3 numbers, but is given 1"},
        {{"at", {4, 0, NAN}, 3}, VFR_ERROR_ARGUMENT, "NaN"},
        {{"turn", {1e308}, 1}, VFR_ERROR_ARGUMENT, "too large"},
        {{"lit", {0.5}, 1}, VFR_ERROR_ARGUMENT, "0 or 1"},
        {{"radius", {-1}, 1}, VFR_ERROR_REQUIREMENT, "the radius is -1 m"},
    };
    Bytes bytes = compile_text(*state, recipe);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene;
        assert_false(open_with(&scene, bytes, &cases[i].given));
        if (scene.error.status != cases[i].status || !strstr(scene.error.message, cases[i].words))
            fail_msg("case %zu gave: %s", i, scene.error.message);
        scene_close(&scene);
    }
}

int main(void) {
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(they_are_listed_with_their_defaults, &arena),
        cmocka_unit_test_prestate(a_value_reaches_what_depends_on_it, &arena),
        cmocka_unit_test_prestate(a_wrong_one_is_refused, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
