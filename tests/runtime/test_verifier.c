// The verifier takes a small kernel that is right, and refuses it with any one thing wrong.
#include "runtime/base/memory.h"
#include "runtime/ir/program.h"
#include "tests/jit/testing.h"

enum { UNIFORM, SETTING, TRUTH, NUMBER, WORD, INPUT, SUM, NARROWED, CHOICE, LENGTH, FIRST_VARYING = INPUT };
enum { MOST_OUTPUTS = 16 };

typedef struct {
    VfrInstruction prologue[2], point[LENGTH], others[LENGTH];
    uint32_t prologue_output, outputs[VFR_EVALUATOR_COUNT][MOST_OUTPUTS];
    VfrKernel kernel;
} Specimen;

// The point evaluator has code of its own, for the tests to change.
static void make_specimen(Specimen *specimen) {
    *specimen = (Specimen){
        .prologue = {{VFR_OP_UNIFORM, VFR_WIDE, {1}}, {VFR_OP_CONVERT, VFR_FLOAT, {0}}},
        .point = {[UNIFORM] = {VFR_OP_UNIFORM, VFR_FLOAT, {0}},
                  [SETTING] = {VFR_OP_SETTING, VFR_WIDE, {0}},
                  [TRUTH] = {VFR_OP_CONSTANT, VFR_BOOL, {UINT32_MAX}},
                  [NUMBER] = {VFR_OP_CONSTANT, VFR_FLOAT, {1}},
                  [WORD] = {VFR_OP_CONSTANT, VFR_WORD, {1, 1}},
                  [INPUT] = {VFR_OP_INPUT, VFR_WIDE, {0}},
                  [SUM] = {VFR_OP_ADD, VFR_WIDE, {INPUT, SETTING}},
                  [NARROWED] = {VFR_OP_CONVERT, VFR_FLOAT, {SUM}},
                  [CHOICE] = {VFR_OP_SELECT, VFR_FLOAT, {TRUTH, NARROWED, UNIFORM}}},
        .prologue_output = 1,
        .kernel = {"specimen", 2, .prologue = {specimen->prologue, &specimen->prologue_output, 2, 1, 2}},
    };
    memcpy(specimen->others, specimen->point, sizeof specimen->others);
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        for (int i = 0; i < MOST_OUTPUTS; i++)
            specimen->outputs[e][i] = vfr_signatures[e].output_type == VFR_WORD ? WORD : CHOICE;
        specimen->kernel.evaluators[e] =
            (VfrProgram){e == VFR_POINT ? specimen->point : specimen->others, specimen->outputs[e], LENGTH,
                         vfr_signatures[e].output_count, FIRST_VARYING};
    }
    VfrError error;
    assert_true(vfr_kernel_verify(&specimen->kernel, &error));
}

// Leaves the specimen right again.
static void assert_refused(Specimen *specimen, const char *message) {
    VfrError error;
    if (vfr_kernel_verify(&specimen->kernel, &error)) fail_msg("expected: %s", message);
    assert_int_equal(error.status, VFR_ERROR_FORMAT);
    assert_string_equal(error.message, message);
    make_specimen(specimen);
}

static void bad_instructions_are_refused(void **state) {
    (void)state;
    const VfrSignature *signature = &vfr_signatures[VFR_POINT];
    const struct {
        uint32_t place;
        VfrInstruction instruction;
    } faults[] = {
        {SUM, {VFR_OP_COUNT, VFR_WIDE, {INPUT, SETTING}}},                 // no such operation
        {NUMBER, {VFR_OP_CONSTANT, VFR_NONE, {0}}},                        // no such type
        {SUM, {VFR_OP_ADD, VFR_WIDE, {INPUT, SUM}}},                       // reads itself
        {SUM, {VFR_OP_CONVERT, VFR_WIDE, {NARROWED}}},                     // reads ahead
        {SUM, {VFR_OP_ADD, VFR_WIDE, {UINT32_MAX, SETTING}}},              // reads past the end
        {SUM, {VFR_OP_NEGATE, VFR_WIDE, {INPUT, SETTING}}},                // an operand too many
        {SUM, {VFR_OP_ADD, VFR_WIDE, {INPUT, NUMBER}}},                    // mixed types
        {SUM, {VFR_OP_ADD, VFR_FLOAT, {INPUT, SETTING}}},                  // the wrong result
        {SUM, {VFR_OP_ADD, VFR_WORD, {WORD, WORD}}},                       // not for this type
        {SUM, {VFR_OP_CONVERT, VFR_WIDE, {INPUT}}},                        // converts nothing
        {CHOICE, {VFR_OP_SELECT, VFR_FLOAT, {NUMBER, NARROWED, UNIFORM}}}, // not a condition
        {CHOICE, {VFR_OP_SELECT, VFR_FLOAT, {TRUTH, NARROWED, SUM}}},      // sides differ
        {TRUTH, {VFR_OP_CONSTANT, VFR_BOOL, {1}}},                         // neither true nor false
        {NUMBER, {VFR_OP_CONSTANT, VFR_FLOAT, {0, 1}}},                    // too many bits
        {WORD, {VFR_OP_CONSTANT, VFR_WORD, {0, 0, 1}}},                    // likewise
        {UNIFORM, {VFR_OP_UNIFORM, VFR_FLOAT, {1}}},                       // no such uniform
        {UNIFORM, {VFR_OP_UNIFORM, VFR_WIDE, {0}}},                        // not the prologue's type
        {UNIFORM, {VFR_OP_UNIFORM, VFR_FLOAT, {0, 1}}},                    // a leaf with an operand
        {SETTING, {VFR_OP_SETTING, VFR_WIDE, {signature->setting_count}}}, // no such setting
        {SETTING, {VFR_OP_SETTING, VFR_FLOAT, {0}}},                       // settings are wide
        {INPUT, {VFR_OP_INPUT, VFR_WIDE, {signature->input_count}}},       // no such input
        {INPUT, {VFR_OP_INPUT, VFR_FLOAT, {0}}},                           // inputs are wide
        {SETTING, {VFR_OP_INPUT, VFR_WIDE, {0}}},                          // an input in the invariant part
        {INPUT, {VFR_OP_SETTING, VFR_WIDE, {0}}},                          // another leaf in the varying part
    };
    Specimen specimen;
    make_specimen(&specimen);
    for (size_t i = 0; i < VFR_COUNT_OF(faults); i++) {
        VfrError expected;
        vfr_error_set(&expected, VFR_ERROR_FORMAT, "instruction %u of the point program is invalid",
                      faults[i].place);
        specimen.point[faults[i].place] = faults[i].instruction;
        assert_refused(&specimen, expected.message);
    }
}

static void bad_prologues_are_refused(void **state) {
    (void)state;
    static const VfrInstruction leaves[] = {{VFR_OP_UNIFORM, VFR_WIDE, {2}},
                                            {VFR_OP_UNIFORM, VFR_FLOAT, {0}},
                                            {VFR_OP_SETTING, VFR_WIDE, {0}},
                                            {VFR_OP_INPUT, VFR_WIDE, {0}}};
    Specimen specimen;
    make_specimen(&specimen);
    for (size_t i = 0; i < VFR_COUNT_OF(leaves); i++) {
        specimen.prologue[0] = leaves[i];
        assert_refused(&specimen, "instruction 0 of the scalar program is invalid");
    }
    specimen.prologue_output = 2;
    assert_refused(&specimen, "output 0 of the scalar program is invalid");
}

static void bad_lengths_and_outputs_are_refused(void **state) {
    (void)state;
    Specimen specimen;
    VfrProgram *programs = specimen.kernel.evaluators;
    make_specimen(&specimen);
    programs[VFR_POINT].length = VFR_MAX_PROGRAM_LENGTH + 1;
    assert_refused(&specimen, "the point program has an impossible length");
    programs[VFR_BOUNDS].invariant_length = LENGTH + 1;
    assert_refused(&specimen, "the bounds program has an impossible length");
    programs[VFR_SPANS].output_count = UINT32_MAX;
    assert_refused(&specimen, "the spans program has an impossible length");
    specimen.outputs[VFR_GRADIENT][3] = LENGTH;
    assert_refused(&specimen, "output 3 of the gradient program is invalid");
    programs[VFR_GRADIENT].output_count--;
    assert_refused(&specimen, "the gradient program has the wrong outputs");
    programs[VFR_POINT].output_count++;
    assert_refused(&specimen, "the point program has the wrong outputs");
    specimen.outputs[VFR_BOUNDS][1] = SUM;
    assert_refused(&specimen, "the bounds program has the wrong outputs");
    specimen.outputs[VFR_SPANS][0] = CHOICE;
    assert_refused(&specimen, "the spans program has the wrong outputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_instructions_are_refused),
        cmocka_unit_test(bad_prologues_are_refused),
        cmocka_unit_test(bad_lengths_and_outputs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
