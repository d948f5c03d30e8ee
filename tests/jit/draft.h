// Kernels written by tests, one instruction at a time, with no folding to hide a case.
#ifndef VFR_TESTS_JIT_DRAFT_H
#define VFR_TESTS_JIT_DRAFT_H

#include "runtime/ir/program.h"

enum {
    DRAFT_UNIFORMS_PER_TYPE = 3,
    DRAFT_UNIFORM_COUNT = DRAFT_UNIFORMS_PER_TYPE * VFR_TYPE_COUNT,
    // The most of any evaluator.
    DRAFT_MAX_SETTINGS = 3,
    DRAFT_MAX_INPUTS = 6,
    DRAFT_MAX_OUTPUTS = VFR_MAX_OUTPUTS,
};

typedef struct Draft Draft;
typedef uint32_t DraftValue;

// Starts a kernel whose evaluators all give zeros.
Draft *draft_create(void);
void draft_destroy(Draft *draft);

// Which of the kernel's uniforms is the nth of a type.
static inline uint32_t draft_uniform_index(VfrType type, uint32_t nth) {
    return type * DRAFT_UNIFORMS_PER_TYPE + nth;
}

DraftValue draft_constant(Draft *draft, VfrType type, VfrScalar value);
DraftValue draft_number(Draft *draft, VfrType type, double number);
DraftValue draft_uniform(Draft *draft, VfrType type, uint32_t nth);

// For an operation, the operands that it does not take are ignored. For a setting or an input,
// `a` is its index.
DraftValue draft_add(Draft *draft, VfrOp op, VfrType type, DraftValue a, DraftValue b, DraftValue c);

// Makes all that was added since the last call into one evaluator, and verifies the kernel.
void draft_finish(Draft *draft, VfrEvaluator evaluator, const DraftValue *outputs);

// Valid until draft_destroy.
const VfrKernel *draft_kernel(const Draft *draft);

#endif
