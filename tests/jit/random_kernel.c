// Seeded random kernels, and their comparison with vfr_program_run.
#include "runtime/base/hash.h"
#include "tests/jit/evaluator_suite.h"
#include "tests/jit/samples.h"
#include "tests/jit/testing.h"

#include <inttypes.h>

enum { POOL_SIZE = 24, CALLS = 4 };

// Operands come from a pool for each type. A value that leaves it unread is folded into a digest,
// and so reaches an output.
typedef struct {
    Draft *draft;
    const VfrSignature *signature;
    uint64_t random;
    struct Slot {
        DraftValue value;
        bool unread;
    } pools[VFR_TYPE_COUNT][POOL_SIZE];
    DraftValue digest, word_digest;
} Generator;

static uint32_t below(uint64_t *random, size_t limit) {
    *random = vfr_hash_mix(*random, limit);
    return (uint32_t)(*random % limit);
}

// One in eight is an edge case: more would drown the rest in NaNs.
static double random_sample(uint64_t *random, VfrType type) {
    return sample_at(type, below(random, below(random, 8) ? UINT32_MAX : edge_count(type)));
}

static VfrScalar random_value(uint64_t *random, VfrType type) {
    unsigned variant = below(random, UINT32_MAX);
    return sample_value(type, variant, random_sample(random, type));
}

static DraftValue random_leaf(Generator *g, VfrType type) {
    unsigned kind = below(&g->random, 4);
    if (kind == 0) return draft_constant(g->draft, type, random_value(&g->random, type));
    if (kind == 1) return draft_uniform(g->draft, type, below(&g->random, DRAFT_UNIFORMS_PER_TYPE));
    bool setting = !below(&g->random, 4);
    uint32_t index = below(&g->random, setting ? g->signature->setting_count : g->signature->input_count);
    DraftValue wide = draft_add(g->draft, setting ? VFR_OP_SETTING : VFR_OP_INPUT, VFR_WIDE, index, 0, 0);
    return draft_sample_value(g->draft, type, kind, wide);
}

static void digest(Generator *g, VfrType type, DraftValue value) {
    Draft *draft = g->draft;
    if (type == VFR_WORD) {
        g->word_digest = draft_add(draft, VFR_OP_XOR, type, g->word_digest, value, 0);
        return;
    }
    if (type == VFR_BOOL) {
        DraftValue set = draft_number(draft, VFR_INT, 0x85ebca6b), clear = draft_number(draft, VFR_INT, 0);
        value = draft_add(draft, VFR_OP_SELECT, VFR_INT, value, set, clear);
    }
    if (type == VFR_WIDE) value = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, value, 0, 0);
    if (type == VFR_WIDE || type == VFR_FLOAT) value = draft_add(draft, VFR_OP_BITS, VFR_INT, value, 0, 0);
    DraftValue odd = draft_number(draft, VFR_INT, 0x9e3779b1);
    DraftValue stirred = draft_add(draft, VFR_OP_MULTIPLY, VFR_INT, g->digest, odd, 0);
    g->digest = draft_add(draft, VFR_OP_ADD, VFR_INT, stirred, value, 0);
}

static void add_random_operation(Generator *g) {
    const Form *form = &forms[below(&g->random, form_count)];
    DraftValue operands[3] = {0};
    for (unsigned k = 0; k < vfr_op_operand_count[form->op]; k++) {
        struct Slot *slot = &g->pools[form->operands[k]][below(&g->random, POOL_SIZE)];
        operands[k] = slot->value;
        slot->unread = false;
    }
    struct Slot *slot = &g->pools[form->result][below(&g->random, POOL_SIZE)];
    if (slot->unread) digest(g, form->result, slot->value);
    *slot = (struct Slot){draft_add(g->draft, form->op, form->result, operands[0], operands[1], operands[2]),
                          true};
}

// The bits of the digest under a mask, after a shift, as a float.
static DraftValue digest_field(Generator *g, unsigned shift, unsigned mask) {
    Draft *draft = g->draft;
    DraftValue bits =
        draft_add(draft, VFR_OP_SHIFT_RIGHT, VFR_INT, g->digest, draft_number(draft, VFR_INT, shift), 0);
    bits = draft_add(draft, VFR_OP_AND, VFR_INT, bits, draft_number(draft, VFR_INT, mask), 0);
    return draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT, bits, 0, 0);
}

static void add_random_evaluator(Generator *g, VfrEvaluator evaluator, uint32_t length) {
    g->signature = &vfr_signatures[evaluator];
    g->digest = draft_number(g->draft, VFR_INT, 0);
    g->word_digest = draft_number(g->draft, VFR_WORD, 0);
    for (VfrType type = 0; type < VFR_TYPE_COUNT; type++)
        for (int i = 0; i < POOL_SIZE; i++) g->pools[type][i] = (struct Slot){random_leaf(g, type), false};
    for (uint32_t i = 0; i < length; i++) add_random_operation(g);
    for (VfrType type = 0; type < VFR_TYPE_COUNT; type++)
        for (int i = 0; i < POOL_SIZE; i++)
            if (g->pools[type][i].unread) digest(g, type, g->pools[type][i].value);

    DraftValue outputs[DRAFT_MAX_OUTPUTS];
    for (int i = 0; i < DRAFT_MAX_OUTPUTS; i++) outputs[i] = g->pools[VFR_FLOAT][i].value;
    if (g->signature->output_type == VFR_WORD) {
        outputs[0] = draft_add(g->draft, VFR_OP_LOW_ONES, VFR_WORD, digest_field(g, 26, 63), 0, 0);
        outputs[1] = g->word_digest;
    } else {
        outputs[0] = digest_field(g, 8, 0xffffff);
        outputs[1] = digest_field(g, 0, 0xffffff);
    }
    draft_finish(g->draft, evaluator, outputs);
}

Draft *random_kernel(uint64_t seed, uint32_t length) {
    Generator generator = {.draft = draft_create(), .random = seed};
    for (VfrEvaluator e = 0; e < VFR_EVALUATOR_COUNT; e++) add_random_evaluator(&generator, e, length);
    return generator.draft;
}

static bool call_agrees(const BackEnd *back_end, void *prepared, const VfrKernel *kernel,
                        VfrEvaluator evaluator, size_t count, uint64_t *random) {
    const VfrProgram *program = &kernel->evaluators[evaluator];
    VfrType type = vfr_signatures[evaluator].output_type;
    VfrScalar uniforms[DRAFT_UNIFORM_COUNT];
    for (int i = 0; i < DRAFT_UNIFORM_COUNT; i++)
        uniforms[i] = random_value(random, i / DRAFT_UNIFORMS_PER_TYPE);
    double settings[DRAFT_MAX_SETTINGS];
    for (int i = 0; i < DRAFT_MAX_SETTINGS; i++) settings[i] = random_sample(random, VFR_WIDE);

    // Rows of an odd length put the arrays at many alignments, and leave room to see an overrun.
    enum { ROW = CALLS * VFR_MAX_LANES + 1 };
    double input_rows[DRAFT_MAX_INPUTS][ROW];
    VfrScalar output_rows[DRAFT_MAX_OUTPUTS][ROW] = {0};
    const double *inputs[DRAFT_MAX_INPUTS];
    void *outputs[DRAFT_MAX_OUTPUTS];
    for (int i = 0; i < DRAFT_MAX_INPUTS; i++) {
        for (size_t lane = 0; lane < ROW; lane++) input_rows[i][lane] = random_sample(random, VFR_WIDE);
        inputs[i] = input_rows[i];
    }
    for (int i = 0; i < DRAFT_MAX_OUTPUTS; i++) outputs[i] = output_rows[i];
    back_end->run(prepared, evaluator, uniforms, settings, inputs, outputs, count);

    static VfrScalar values[VFR_MAX_PROGRAM_LENGTH];
    for (size_t lane = 0; lane <= count; lane++) {
        double lane_inputs[DRAFT_MAX_INPUTS];
        for (int i = 0; i < DRAFT_MAX_INPUTS; i++) lane_inputs[i] = inputs[i][lane];
        vfr_program_run(program, uniforms, settings, lane_inputs, values);
        for (uint32_t i = 0; i < program->output_count; i++) {
            VfrScalar actual = output_at(type, outputs[i], lane);
            VfrScalar expected = lane < count ? values[program->outputs[i]] : (VfrScalar){0};
            if (same_output(type, actual, expected)) continue;
            print_error("%s output %u, lane %zu of %zu, is %" PRIx64 ", not %" PRIx64 "\n",
                        vfr_signatures[evaluator].name, i, lane, count, actual.as_WORD, expected.as_WORD);
            return false;
        }
    }
    return true;
}

bool agrees_with_reference(const BackEnd *back_end, void *prepared, const VfrKernel *kernel, uint64_t seed) {
    uint64_t random = ~seed;
    for (VfrEvaluator e = 0; e < VFR_EVALUATOR_COUNT; e++)
        for (size_t call = 1; call <= CALLS; call++)
            if (!call_agrees(back_end, prepared, kernel, e, call * VFR_MAX_LANES, &random)) {
                print_error("with seed %" PRIu64 "\n", seed);
                return false;
            }
    return true;
}
