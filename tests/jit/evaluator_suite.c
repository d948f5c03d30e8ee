// Tries each form with its operands as constants, uniforms and inputs in every combination, then
// random programs. All the cases of a form share one program, in which a setting picks the case.
#include "tests/jit/evaluator_suite.h"

#include "runtime/base/memory.h"
#include "tests/jit/samples.h"
#include "tests/jit/testing.h"

#include <inttypes.h>

enum {
    RANDOM_SAMPLES = 16,  // for each operand, after its edge cases
    SELECT_CONSTANTS = 4, // a select only moves its operands, and has many more combinations
    MAX_CASES = 256,
    BATCH = 16 * VFR_MAX_LANES,
    EXPECTED_INPUT = 3,
    RANDOM_PROGRAMS = 24,
};

typedef enum { FROM_CONSTANT, FROM_UNIFORM, FROM_INPUT, SOURCE_COUNT } Source;

typedef struct {
    Source sources[3];
    size_t constant; // which sample the constants start from
} Case;

typedef struct {
    const BackEnd *back_end;
    const Form *form;
    unsigned operand_count;
    VfrEvaluator evaluator;
    Case cases[MAX_CASES];
    unsigned case_count;
    void *prepared;
} FormTest;

static void list_cases(FormTest *test) {
    unsigned combinations = 1;
    for (unsigned k = 0; k < test->operand_count; k++) combinations *= SOURCE_COUNT;
    size_t constants = test->operand_count == 3 ? SELECT_CONSTANTS : edge_count(test->form->operands[0]) + 2;
    for (unsigned combination = 0; combination < combinations; combination++) {
        Case next = {0};
        bool has_constant = false;
        for (unsigned k = 0, rest = combination; k < test->operand_count; k++, rest /= SOURCE_COUNT) {
            next.sources[k] = rest % SOURCE_COUNT;
            has_constant |= next.sources[k] == FROM_CONSTANT;
        }
        for (; next.constant < (has_constant ? constants : 1); next.constant++) {
            assert_true(test->case_count < MAX_CASES);
            test->cases[test->case_count++] = next;
        }
    }
}

// The last operands of a select on words share an input, as the span evaluator has only two.
static unsigned input_of(const FormTest *test, unsigned operand) {
    return VFR_MIN(operand, vfr_signatures[test->evaluator].input_count - 1);
}

// Two constants differ, so that their order shows.
static double constant_sample(const FormTest *test, const Case *c, unsigned operand) {
    bool follows_constant = operand > 0 && c->sources[operand - 1] == FROM_CONSTANT;
    return sample_at(test->form->operands[operand], c->constant + follows_constant);
}

static DraftValue draft_cases(const FormTest *test, Draft *draft) {
    const Form *form = test->form;
    DraftValue from[3][SOURCE_COUNT] = {{0}};
    for (unsigned k = 0; k < test->operand_count; k++) {
        DraftValue input = draft_add(draft, VFR_OP_INPUT, VFR_WIDE, input_of(test, k), 0, 0);
        from[k][FROM_INPUT] = draft_sample_value(draft, form->operands[k], k, input);
        from[k][FROM_UNIFORM] = draft_uniform(draft, form->operands[k], k);
    }
    DraftValue choice = draft_add(draft, VFR_OP_SETTING, VFR_WIDE, 0, 0, 0);
    DraftValue result = draft_number(draft, form->result, 0);
    for (unsigned i = 0; i < test->case_count; i++) {
        const Case *c = &test->cases[i];
        DraftValue operands[3] = {0};
        for (unsigned k = 0; k < test->operand_count; k++) {
            VfrType type = form->operands[k];
            operands[k] =
                c->sources[k] == FROM_CONSTANT
                    ? draft_constant(draft, type, sample_value(type, k, constant_sample(test, c, k)))
                    : from[k][c->sources[k]];
        }
        DraftValue value = draft_add(draft, form->op, form->result, operands[0], operands[1], operands[2]);
        DraftValue chosen =
            draft_add(draft, VFR_OP_EQUAL, VFR_BOOL, choice, draft_number(draft, VFR_WIDE, i), 0);
        result = draft_add(draft, VFR_OP_SELECT, form->result, chosen, value, result);
    }
    return result;
}

static DraftValue draft_bool_as_float(Draft *draft, DraftValue condition) {
    DraftValue one = draft_number(draft, VFR_FLOAT, 1), zero = draft_number(draft, VFR_FLOAT, 0);
    return draft_add(draft, VFR_OP_SELECT, VFR_FLOAT, condition, one, zero);
}

// Outputs are floats or words, so other types show as two floats: an int as its halves, and a wide
// as its rounding, which keeps a zero's sign, and whether it equals what is expected.
static void draft_outputs(Draft *draft, VfrType type, DraftValue result, DraftValue outputs[2]) {
    outputs[0] = outputs[1] = type == VFR_BOOL ? draft_bool_as_float(draft, result) : result;
    if (type == VFR_INT) {
        DraftValue low = draft_add(draft, VFR_OP_AND, type, result, draft_number(draft, type, 0xffff), 0);
        DraftValue high =
            draft_add(draft, VFR_OP_SHIFT_RIGHT, type, result, draft_number(draft, type, 16), 0);
        outputs[0] = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, low, 0, 0);
        outputs[1] = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, high, 0, 0);
    } else if (type == VFR_WIDE) {
        DraftValue expected = draft_add(draft, VFR_OP_INPUT, type, EXPECTED_INPUT, 0, 0);
        outputs[0] = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, result, 0, 0);
        outputs[1] =
            draft_bool_as_float(draft, draft_add(draft, VFR_OP_EQUAL, VFR_BOOL, result, expected, 0));
    }
}

static VfrScalar expected_output(VfrType type, VfrScalar result, unsigned output) {
    switch (type) {
    case VFR_BOOL: return sample_value(VFR_FLOAT, 0, result.as_BOOL != 0);
    case VFR_INT: return sample_value(VFR_FLOAT, 0, output ? result.as_INT >> 16 : result.as_INT & 0xffff);
    case VFR_WIDE: return sample_value(VFR_FLOAT, 0, output ? !isnan(result.as_WIDE) : result.as_WIDE);
    default: return result;
    }
}

static size_t sample_count(VfrType type) {
    return edge_count(type) + (type == VFR_BOOL ? 0 : RANDOM_SAMPLES);
}

// How many combinations of samples the operands from one source have.
static size_t tuple_count(const FormTest *test, const Case *c, Source source) {
    size_t count = 1;
    for (unsigned k = 0; k < test->operand_count; k++)
        if (c->sources[k] == source) count *= sample_count(test->form->operands[k]);
    return count;
}

// Sets the samples of the operands from one source to one of those combinations.
static void pick_tuple(const FormTest *test, const Case *c, Source source, size_t tuple, double samples[3]) {
    for (unsigned k = 0; k < test->operand_count; k++) {
        if (c->sources[k] != source) continue;
        VfrType type = test->form->operands[k];
        samples[k] = sample_at(type, tuple % sample_count(type));
        tuple /= sample_count(type);
    }
}

static void check_batch(const FormTest *test, unsigned case_index, size_t uniform_tuple, size_t first_tuple,
                        size_t count) {
    const Form *form = test->form;
    const Case *c = &test->cases[case_index];
    double samples[3] = {0};
    VfrScalar uniforms[DRAFT_UNIFORM_COUNT] = {0};
    pick_tuple(test, c, FROM_UNIFORM, uniform_tuple, samples);
    for (unsigned k = 0; k < test->operand_count; k++) {
        VfrType type = form->operands[k];
        uniforms[draft_uniform_index(type, k)] = sample_value(type, k, samples[k]);
        if (c->sources[k] == FROM_CONSTANT) samples[k] = constant_sample(test, c, k);
    }

    static double inputs[DRAFT_MAX_INPUTS][BATCH];
    static VfrScalar operands[BATCH][3], results[BATCH], outputs[2][BATCH];
    for (size_t lane = 0; lane < count; lane++) {
        pick_tuple(test, c, FROM_INPUT, first_tuple + lane, samples);
        for (unsigned k = 0; k < test->operand_count; k++)
            if (c->sources[k] == FROM_INPUT) inputs[input_of(test, k)][lane] = samples[k];
        VfrScalar *values = operands[lane];
        for (unsigned k = 0; k < test->operand_count; k++)
            values[k] =
                sample_value(form->operands[k], k,
                             c->sources[k] == FROM_INPUT ? inputs[input_of(test, k)][lane] : samples[k]);
        results[lane] =
            vfr_apply(VFR_FORM(form->op, form->result, form->operands[0]), values[0], values[1], values[2]);
        inputs[EXPECTED_INPUT][lane] = results[lane].as_WIDE;
    }

    const double *input_arrays[DRAFT_MAX_INPUTS];
    for (int i = 0; i < DRAFT_MAX_INPUTS; i++) input_arrays[i] = inputs[i];
    test->back_end->run(test->prepared, test->evaluator, uniforms, (double[DRAFT_MAX_SETTINGS]){case_index},
                        input_arrays, (void *[]){outputs[0], outputs[1]}, count);

    VfrType type = vfr_signatures[test->evaluator].output_type;
    for (size_t lane = 0; lane < count; lane++)
        for (unsigned i = 0; i < 2; i++) {
            VfrScalar actual = output_at(type, outputs[i], lane);
            VfrScalar expected = expected_output(form->result, results[lane], i);
            if (same_output(type, actual, expected)) continue;
            fail_msg("%s %s of %s %" PRIx64 ", %" PRIx64 " from sources %u%u%u: output %u is %" PRIx64
                     ", not %" PRIx64,
                     vfr_type_names[form->result], vfr_op_names[form->op], vfr_type_names[form->operands[0]],
                     operands[lane][0].as_WORD, operands[lane][1].as_WORD, c->sources[0], c->sources[1],
                     c->sources[2], i, actual.as_WORD, expected.as_WORD);
        }
}

static void check_case(const FormTest *test, unsigned case_index) {
    const Case *c = &test->cases[case_index];
    size_t lanes = (tuple_count(test, c, FROM_INPUT) + VFR_MAX_LANES - 1) / VFR_MAX_LANES * VFR_MAX_LANES;
    for (size_t tuple = 0; tuple < tuple_count(test, c, FROM_UNIFORM); tuple++)
        for (size_t first = 0; first < lanes; first += BATCH)
            check_batch(test, case_index, tuple, first, VFR_MIN(lanes - first, BATCH));
}

static void every_form_matches_the_table(void **state) {
    const BackEnd *back_end = *state;
    for (const Form *form = forms; form < forms + form_count; form++) {
        FormTest test = {.back_end = back_end,
                         .form = form,
                         .operand_count = vfr_op_operand_count[form->op],
                         .evaluator = form->result == VFR_WORD ? VFR_SPANS : VFR_BOUNDS};
        list_cases(&test);
        Draft *draft = draft_create();
        DraftValue outputs[2];
        draft_outputs(draft, form->result, draft_cases(&test, draft), outputs);
        draft_finish(draft, test.evaluator, outputs);
        test.prepared = back_end->prepare(back_end->options, draft_kernel(draft));
        for (unsigned i = 0; i < test.case_count; i++) check_case(&test, i);
        back_end->release(test.prepared);
        draft_destroy(draft);
    }
}

static void random_programs_match_the_reference(void **state) {
    const BackEnd *back_end = *state;
    for (uint32_t seed = 0; seed < RANDOM_PROGRAMS; seed++) {
        Draft *draft = random_kernel(seed, seed * seed / 2);
        void *prepared = back_end->prepare(back_end->options, draft_kernel(draft));
        assert_true(agrees_with_reference(back_end, prepared, draft_kernel(draft), seed));
        back_end->release(prepared);
        draft_destroy(draft);
    }
}

int evaluator_suite_run(const BackEnd *back_end) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_form_matches_the_table, (void *)back_end),
        cmocka_unit_test_prestate(random_programs_match_the_reference, (void *)back_end),
    };
    print_message("%s\n", back_end->name);
    return cmocka_run_group_tests_name(back_end->name, tests, NULL, NULL);
}
