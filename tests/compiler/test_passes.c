// Folding, common subexpressions, dead code and hoisting, as they show in a recipe's programs.
#include "tests/compiler/subject.h"

typedef struct {
    unsigned per_instance, per_call, per_sample;
} Counts;

static unsigned count_in(const VfrProgram *program, uint32_t first, uint32_t end, VfrOp op) {
    unsigned count = 0;
    for (uint32_t i = first; i < end; i++) count += program->code[i].op == op;
    return count;
}

// How often an operation is in the prologue and in the two parts of the point evaluator.
static Counts count_operations(const char *expression, VfrOp op) {
    Subject subject;
    subject_from_expression(&subject, expression);
    const VfrKernel *kernel = &subject.module.kernels[0];
    const VfrProgram *point = &kernel->evaluators[VFR_POINT];
    Counts counts = {count_in(&kernel->prologue, 0, kernel->prologue.length, op),
                     count_in(point, 0, point->invariant_length, op),
                     count_in(point, point->invariant_length, point->length, op)};
    subject_free(&subject);
    return counts;
}

static bool have_one_program(const char *expression, const char *other) {
    Subject subjects[2];
    subject_from_expression(&subjects[0], expression);
    subject_from_expression(&subjects[1], other);
    const VfrProgram *first = subjects[0].routines[VFR_POINT].program,
                     *second = subjects[1].routines[VFR_POINT].program;
    bool are_equal = first->length == second->length && first->outputs[0] == second->outputs[0] &&
                     !memcmp(first->code, second->code, first->length * sizeof *first->code);
    for (int i = 0; i < 2; i++) subject_free(&subjects[i]);
    return are_equal;
}

static void what_changes_no_value_is_folded(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"x * length((3, 4))", "x * 5"},
        {"1 * (0 + x - 0) * 1", "x"},
        {"x / 4", "x * 0.25"},
        {"-(-x)", "x"},
        {"abs(-x)", "abs(x)"},
        {"abs(x * x + sqrt(y))", "x * x + sqrt(y)"},
        {"min(x, x)", "x"},
        {"if x < y { z } else { z }", "z"},
        {"if length((3, 4)) < 6 { x } else { sqrt(y) }", "x"},
        {"if not (x < y) { x } else { z }", "if x < y { z } else { x }"},
        {"if x < y and x < y { x } else { z }", "if x < y { x } else { z }"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!have_one_program(pairs[i][0], pairs[i][1])) fail_msg("%s is not %s", pairs[i][0], pairs[i][1]);
}

static void what_could_change_a_value_is_kept(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"x * 0 + y", "y"},
        {"x - x + y", "y"},
        {"x / x * y", "y"},
        {"x / 3", "x * (1 / 3)"},
        {"x + 1 + 2", "x + 3"},
        {"sqrt(x) ^ 2", "x"},
        {"min(x, 1)", "min(1, x)"},
        {"abs(max(x * x, y))", "max(x * x, y)"},
        {"if not (x < y) { x } else { z }", "if y <= x { x } else { z }"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (have_one_program(pairs[i][0], pairs[i][1])) fail_msg("%s became %s", pairs[i][0], pairs[i][1]);
}

static void equal_parts_are_computed_once(void **state) {
    (void)state;
    assert_int_equal(count_operations("sqrt(x + y) * z + sqrt(x + y)", VFR_OP_SQRT).per_sample, 1);
    assert_int_equal(count_operations("sqrt(x + y) * z + sqrt(x + z)", VFR_OP_SQRT).per_sample, 2);
    assert_int_equal(count_operations("length(q) + distance(origin, p) / 1 m", VFR_OP_SQRT).per_sample, 1);
    // Two noises at one position share its lattice cell.
    assert_int_equal(count_operations("noise(q, 1) + noise(q, 2)", VFR_OP_FLOOR).per_sample, 3);
}

static void nothing_is_computed_and_not_used(void **state) {
    (void)state;
    assert_true(have_one_program("(x, sqrt(y), noise(q)).x", "x"));
    assert_int_equal(count_operations("y", VFR_OP_INPUT).per_sample, 1);

    Subject subject;
    subject_from_expression(&subject, "(noise(q * a) + length(q) - b, sin(c)).x");
    const VfrKernel *kernel = &subject.module.kernels[0];
    for (int e = -1; e < VFR_EVALUATOR_COUNT; e++) {
        const VfrProgram *program = e < 0 ? &kernel->prologue : &kernel->evaluators[e];
        bool *is_used = NEW_ARRAY(&subject.arena, bool, program->length);
        for (uint32_t i = 0; i < program->output_count; i++) is_used[program->outputs[i]] = true;
        for (int k = 0; e < 0 && k < 6; k++) is_used[subject.module.reaches[0].corners[k]] = true;
        for (uint32_t i = program->length; i--;) {
            assert_true(is_used[i]);
            for (int k = 0; k < vfr_op_operand_count[program->code[i].op]; k++)
                is_used[program->code[i].operands[k]] = true;
        }
    }
    subject_free(&subject);
}

static void each_value_is_computed_as_seldom_as_it_changes(void **state) {
    (void)state;
    const char *expression = "x * floor(a * b) + floor(width * a) + floor(width + b) + floor(y)";
    Counts counts = count_operations(expression, VFR_OP_FLOOR);
    assert_int_equal(counts.per_instance, 1);
    assert_int_equal(counts.per_call, 2);
    assert_int_equal(counts.per_sample, 1);

    // A rotation's sine and cosine, and the length of its axis.
    expression = "rotate(p, box(origin, (1, 2, 3) m), a * 1 deg, origin, (a, b, c)) / 1 m";
    for (VfrOp op = VFR_OP_SQRT; op <= VFR_OP_FLOOR; op++) {
        counts = count_operations(expression, op);
        assert_int_equal(counts.per_instance, op == VFR_OP_SQRT ? 1 : 2);
        assert_int_equal(counts.per_call + counts.per_sample, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_changes_no_value_is_folded),
        cmocka_unit_test(what_could_change_a_value_is_kept),
        cmocka_unit_test(equal_parts_are_computed_once),
        cmocka_unit_test(nothing_is_computed_and_not_used),
        cmocka_unit_test(each_value_is_computed_as_seldom_as_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
