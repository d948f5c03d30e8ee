// The batch interpreter: runs each instruction over many lanes before the next, so that dispatch
// is cheap and every step is a loop that the C compiler vectorises.
#ifndef VFR_INTERPRETER_INTERPRETER_H
#define VFR_INTERPRETER_INTERPRETER_H

#include "runtime/base/memory.h"
#include "runtime/base/simd.h"
#include "runtime/ir/program.h"

enum { VFR_BATCH = 128, VFR_CACHE_LINE = 64 };

// Storing a result costs more than computing it, so the commonest pairs of operations are one step when
// nothing else reads the first. Both still round.
// X(outer operation, which of its operands the inner one is, inner operation, type)
#define VFR_PAIRS_IN(X, outer, side) \
    X(outer, side, ADD, FLOAT) X(outer, side, SUBTRACT, FLOAT) X(outer, side, MULTIPLY, FLOAT)
#define VFR_PAIRS(X) \
    VFR_PAIRS_IN(X, ADD, 0) \
    VFR_PAIRS_IN(X, MULTIPLY, 0) \
    VFR_PAIRS_IN(X, SUBTRACT, 0) \
    VFR_PAIRS_IN(X, SUBTRACT, 1) \
    VFR_PAIRS_IN(X, MAX, 0) \
    X(SUBTRACT, 1, FLOOR, FLOAT) \
    X(MAX, 0, MAX, FLOAT) \
    X(MIN, 0, MAX, FLOAT) \
    X(MIN, 0, MIN, FLOAT) \
    X(MIN, 0, ADD, FLOAT) \
    X(XOR, 0, SHIFT_RIGHT, INT)

// A step's kind is a dense form, or one of these. An input's index is operands[0].
enum {
    VFR_STEP_INPUT = VFR_FORM_COUNT,
    VFR_STEP_END,
#define X(outer, side, inner, T) VFR_PAIR_##outer##_##side##_##inner,
    VFR_PAIRS(X)
#undef X
};

// Values are named by their offsets in the scratch. One that is the same in every lane holds a single vector,
// and has a stride of 0.
typedef struct {
    uint32_t result, operands[3];
    uint8_t strides[3], kind;
} VfrStep;

// A verified program with its values assigned to registers, which are reused to stay in cache.
typedef struct {
    const VfrProgram *program;
    VfrStep *steps;       // for the instructions that vary by lane, and then the end
    uint32_t *invariants; // the instructions whose vectors start the scratch
    uint32_t *outputs;    // offsets
    uint32_t invariant_count, register_bytes;
} VfrRoutine;

static inline uint32_t vfr_lane_size(VfrType type) {
    return type == VFR_WIDE || type == VFR_WORD ? 8 : 4;
}

bool vfr_routine_prepare(VfrRoutine *routine, const VfrProgram *program, VfrArena *arena);

size_t vfr_routine_scratch_size(const VfrRoutine *routine);

// Takes the same arguments as a VfrNativeEvaluator, and scratch memory aligned for a double.
typedef void VfrInterpret(const VfrRoutine *routine, void *scratch, const VfrScalar *uniforms,
                          const double *settings, const double *const *inputs, void *const *outputs,
                          size_t count);
VFR_DECLARE_VARIANTS(VfrInterpret, vfr_interpret);

#endif
