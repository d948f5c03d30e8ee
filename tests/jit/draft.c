// Invariant and varying instructions collect in two lists, which are joined at the end.
#include "tests/jit/draft.h"

#include "runtime/base/memory.h"
#include "tests/jit/testing.h"

#include <stdlib.h>

enum { VARYING = 1 << 30 }; // the bit of a DraftValue that picks the second list

struct Draft {
    VfrKernel kernel;
    VfrArena arena;
    VFR_ARRAY(VfrInstruction) lists[2];
};

static DraftValue append(Draft *draft, VfrInstruction instruction, bool varying) {
    assert_true(VFR_PUSH(&draft->arena.allocator, draft->lists[varying], instruction));
    return (DraftValue)(draft->lists[varying].count - 1) | (varying ? VARYING : 0);
}

DraftValue draft_constant(Draft *draft, VfrType type, VfrScalar value) {
    VfrInstruction constant = {VFR_OP_CONSTANT, type, {value.as_INT, value.as_WORD >> 32}};
    return append(draft, constant, false);
}

DraftValue draft_number(Draft *draft, VfrType type, double number) {
    VfrScalar value = {0};
    switch (type) {
    case VFR_FLOAT: value.as_FLOAT = (float)number; break;
    case VFR_WIDE: value.as_WIDE = number; break;
    default: value.as_WORD = (uint64_t)number;
    }
    return draft_constant(draft, type, value);
}

DraftValue draft_uniform(Draft *draft, VfrType type, uint32_t nth) {
    return draft_add(draft, VFR_OP_UNIFORM, type, draft_uniform_index(type, nth), 0, 0);
}

DraftValue draft_add(Draft *draft, VfrOp op, VfrType type, DraftValue a, DraftValue b, DraftValue c) {
    unsigned count = vfr_op_operand_count[op];
    b = count > 1 ? b : 0;
    c = count > 2 ? c : 0;
    return append(draft, (VfrInstruction){op, type, {a, b, c}}, op == VFR_OP_INPUT || (a | b | c) & VARYING);
}

static uint32_t final_index(const Draft *draft, DraftValue value) {
    return value & VARYING ? value - VARYING + draft->lists[0].count : value;
}

static VfrProgram take_program(Draft *draft, const DraftValue *values, uint32_t output_count) {
    uint32_t invariant_length = draft->lists[0].count, length = invariant_length + draft->lists[1].count;
    VfrInstruction *code = vfr_arena_allocate(&draft->arena, length, sizeof *code);
    uint32_t *outputs = vfr_arena_allocate(&draft->arena, output_count, sizeof *outputs);
    if (!code || !outputs) abort();
    for (uint32_t i = 0; i < length; i++) {
        code[i] =
            i < invariant_length ? draft->lists[0].items[i] : draft->lists[1].items[i - invariant_length];
        for (unsigned k = 0; k < vfr_op_operand_count[code[i].op]; k++)
            code[i].operands[k] = final_index(draft, code[i].operands[k]);
    }
    for (uint32_t i = 0; i < output_count; i++) outputs[i] = final_index(draft, values[i]);
    draft->lists[0].count = draft->lists[1].count = 0;
    return (VfrProgram){code, outputs, length, output_count, invariant_length};
}

Draft *draft_create(void) {
    Draft *draft = calloc(1, sizeof *draft);
    if (!draft) abort();
    draft->kernel.name = "draft";
    // The prologue only gives the uniforms their types: tests pass values of their own.
    DraftValue uniforms[DRAFT_UNIFORM_COUNT];
    for (uint32_t i = 0; i < DRAFT_UNIFORM_COUNT; i++)
        uniforms[i] = draft_number(draft, i / DRAFT_UNIFORMS_PER_TYPE, 0);
    draft->kernel.prologue = take_program(draft, uniforms, DRAFT_UNIFORM_COUNT);
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        DraftValue zero = draft_number(draft, vfr_signatures[e].output_type, 0);
        DraftValue zeros[DRAFT_MAX_OUTPUTS] = {zero, zero, zero, zero, zero, zero};
        draft->kernel.evaluators[e] = take_program(draft, zeros, vfr_signatures[e].output_count);
    }
    return draft;
}

void draft_destroy(Draft *draft) {
    for (int i = 0; i < 2; i++) vfr_free(&draft->arena.allocator, draft->lists[i].items);
    vfr_arena_free(&draft->arena);
    free(draft);
}

void draft_finish(Draft *draft, VfrEvaluator evaluator, const DraftValue *outputs) {
    draft->kernel.evaluators[evaluator] =
        take_program(draft, outputs, vfr_signatures[evaluator].output_count);
    VfrError error;
    if (!vfr_kernel_verify(&draft->kernel, &error)) fail_msg("%s", error.message);
}

const VfrKernel *draft_kernel(const Draft *draft) {
    return &draft->kernel;
}
