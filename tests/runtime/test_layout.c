// Layout code that no compiler would write is refused when it is read, or fails as it runs.
#include "tests/runtime/scene.h"

// The registers: four constants, and two to work with.
enum { ZERO, ONE, HUGE_NUMBER, FORGED, A, B, REGISTER_COUNT };

#define OP(name) VFR_LAYOUT_##name
#define END OP(RETURN), ZERO, ZERO, ZERO
#define CODE(...) (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__}))

typedef struct {
    const char *words; // of the error, or NULL for none
    uint32_t *code;
    uint32_t length;
} Case;

static Bytes module_of(Arena *arena, Case given) {
    // As a list it has 9 items, far up the heap.
    double constants[] = {0, 1, 1e300, (VfrScalar){.as_WORD = 9ull << 32 | 5000}.as_WIDE};
    VfrModule module = {.name = "by hand",
                        .texts = (const char *[]){"t3"},
                        .text_count = 1,
                        .site_count = 1,
                        .constants = constants,
                        .constant_count = COUNT_OF(constants),
                        .register_count = REGISTER_COUNT,
                        .code = given.code,
                        .code_length = given.length,
                        .functions = &(VfrLayoutFunction){.length = given.length},
                        .function_count = 1};
    return module_write(&module, arena);
}

static void run_cases(const Case *cases, size_t count, bool is_read) {
    for (size_t i = 0; i < count; i++) {
        Arena arena = {0};
        Scene scene;
        bool done = scene_open(&scene, module_of(&arena, cases[i]), (SceneOptions){0});
        const char *words = cases[i].words;
        if (done != !words ||
            (words && (!strstr(scene.error.message, words) || is_read != (scene.pool != NULL))))
            fail_msg("case %zu gave: %s", i, done ? "no error" : scene.error.message);
        scene_close(&scene);
        arena_free(&arena);
    }
}

static void the_reader_checks_indices_and_jumps(void **state) {
    (void)state;
    const char *invalid = "invalid layout code";
    const Case cases[] = {
        {NULL, CODE(OP(JUMP), 3, OP(MOVE), A, ONE, END)},
        {invalid, CODE(OP(JUMP), 1, OP(MOVE), A, ONE, END)},
        {invalid, CODE(OP(JUMP), 4, END)},
        {invalid, CODE(OP(NEXT), A, 5, ONE, END)},
        {invalid, CODE(OP(MOVE), REGISTER_COUNT, ONE, END)},
        {invalid, CODE(OP(MOVE), A, REGISTER_COUNT, END)},
        {invalid, CODE(OP(MOVE) | 1 << VFR_SITE_SHIFT, A, ONE, END)},
        {invalid, CODE(VFR_FORWARDING(OP(ADD), 1, 1), A, ONE, ONE, END)},
        {invalid, CODE(OP(MOVE), A, ONE)},
        {invalid, CODE(END, OP(RETURN), ZERO)},
        {invalid, CODE(OP(MAKE), A, 1, UINT32_MAX, END)},
        {invalid, CODE(OP(POLYNOMIAL), A, 1, ONE, END)},
        {invalid, CODE(OP(END_LIST), A, 0, ZERO, END)},
        {invalid, CODE(OP(CALL), A, A, A, 1, 0, 0, END)},
        {invalid, CODE(OP(CALL), A, A, A, 0, 0, 1, ONE, END)},
        {invalid, CODE(OP(DEFER), 0, 0, 0, END)},
        {invalid, CODE(OP(PLACE), 0, 0, 2, ZERO, ZERO, END)},
        {invalid, CODE(OP(PROGRAM), A, 0, ONE, ONE, ONE, ONE, END)},
        {invalid, CODE(OP(IS_GIVEN), A, 0, END)},
        {invalid, CODE(OP(ENTER), 0, 2, ONE, END)},
        {invalid, CODE(OP(FAIL), 0, 0, 1, 0, END)},
    };
    run_cases(cases, COUNT_OF(cases), false);
}

static void the_machine_checks_what_registers_hold(void **state) {
    (void)state;
    const char *malformed = "malformed";
    const Case cases[] = {
        {NULL, CODE(OP(MAKE), A, 1, 1, ONE, OP(LOAD), B, 0, A, END)},
        {malformed, CODE(OP(MAKE), A, 1, 1, ONE, OP(LOAD), B, 1, A, END)},
        {malformed, CODE(OP(MAKE), A, 1, 1, ONE, OP(RELEASE), ZERO, OP(LOAD), B, 0, A, END)},
        {malformed, CODE(OP(RELEASE), FORGED, OP(LOAD), B, 0, ZERO, END)},
        {malformed, CODE(OP(ITEM), A, 1, FORGED, ONE, OP(LOAD), B, 0, A, END)},
        {malformed, CODE(OP(COUNT_UP_TO), A, FORGED, ONE, END)},
        {malformed, CODE(OP(APPEND_ALL), 1, ZERO, FORGED, END)},
        {malformed, CODE(OP(END_LIST), A, 1, FORGED, END)},
        {malformed, CODE(OP(RUNNING_SUMS), A, FORGED, END)},
        {malformed, CODE(OP(SPREAD), A, FORGED, ONE, END)},
        {malformed, CODE(OP(WAYS), A, FORGED, ZERO, ONE, ONE, ONE, END)},
        {malformed, CODE(OP(WAYS), A, ZERO, FORGED, ONE, ONE, ONE, END)},
        {malformed, CODE(OP(MAKE), A, 1, 1, FORGED, OP(WAYS), A, A, ZERO, ONE, ONE, ONE, END)},
        {malformed, CODE(OP(CENTRE_LINE), FORGED, END)},
        {malformed, CODE(OP(WORLD), ONE, ONE, FORGED, END)},
        {malformed, CODE(OP(ROCK), ONE, END)},
        {malformed, CODE(OP(POST), ONE, ONE, ONE, ONE, ZERO, END)},
        {malformed, CODE(OP(ENTER), 1, 0, HUGE_NUMBER, END)},
        {malformed, CODE(OP(LEAVE), END)},
        {malformed, CODE(OP(FAIL), 0, 0, 0, 3, ZERO, ONE, ONE, END)},
        {"t3(1, 0, 1)", CODE(OP(FAIL), 0, 7, 0, 4, ZERO, ONE, ZERO, ONE, END)},
        {"too large", CODE(OP(POLYNOMIAL), A, 3, HUGE_NUMBER, HUGE_NUMBER, ONE, END)},
    };
    run_cases(cases, COUNT_OF(cases), true);
}

static void every_program_ends(void **state) {
    (void)state;
    const Case cases[] = {
        {"nest more than", CODE(OP(CALL), A, A, A, 0, 0, 0, END)},
        {"nest more than", CODE(OP(ENTER), 0, 0, ONE, OP(NEXT), A, 8, HUGE_NUMBER, END)},
        {"may have 1000000 items", CODE(OP(APPEND), 2, ZERO, ONE, OP(NEXT), A, 8, HUGE_NUMBER, END)},
        // What a jump skips is paid back, but no more than that.
        {"too many steps", CODE(OP(JUMP), 3, OP(MOVE), B, ONE, OP(REGION), B, OP(RELEASE), ZERO, OP(NEXT), A,
                                13, HUGE_NUMBER, END)},
    };
    run_cases(cases, COUNT_OF(cases), true);
}

// A jump that lands between two results must not take the one that it skipped from those at hand.
static void a_result_is_forwarded_only_along_every_way(void **state) {
    (void)state;
    const Case cases[] = {
        {"t3(2, 2, 2)", CODE(OP(ADD), A, ONE, ONE, OP(NEGATE), B, ONE, OP(UNLESS), 3, ZERO, OP(NEGATE), A, A,
                             OP(ADD), B, A, ZERO, OP(FAIL), 0, 0, 0, 4, ZERO, B, B, B, END)},
        {"t3(1, 1, 1)", CODE(OP(ADD), A, ONE, ONE, OP(MOVE), A, ONE, OP(ADD), B, A, ZERO, OP(FAIL), 0, 0, 0,
                             4, ZERO, B, B, B, END)},
    };
    run_cases(cases, COUNT_OF(cases), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reader_checks_indices_and_jumps),
        cmocka_unit_test(the_machine_checks_what_registers_hold),
        cmocka_unit_test(every_program_ends),
        cmocka_unit_test(a_result_is_forwarded_only_along_every_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
