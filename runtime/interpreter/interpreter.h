// The batch interpreter: runs each instruction over many lanes before the next, so that dispatch
// is cheap and every step is a loop that the C compiler vectorises.
#ifndef VFR_INTERPRETER_INTERPRETER_H
#define VFR_INTERPRETER_INTERPRETER_H

#include "runtime/base/memory.h"
#include "runtime/base/simd.h"
#include "runtime/ir/program.h"

enum { VFR_BATCH = 128 };

typedef struct {
    uint32_t form; // for an input: VFR_FORM(VFR_OP_INPUT, VFR_WIDE, VFR_NONE), its index in operands[0]
    uint32_t result, operands[3];
} VfrStep;

// A verified program with its values assigned to registers, which are reused to stay in cache.
typedef struct {
    const VfrProgram *program;
    VfrStep *steps;       // one for each instruction that varies by lane
    uint32_t *invariants; // the instructions whose values fill the first registers
    uint32_t *outputs;    // registers
    uint32_t invariant_count, register_count;
} VfrRoutine;

bool vfr_routine_prepare(VfrRoutine *routine, const VfrProgram *program, VfrArena *arena);

size_t vfr_routine_scratch_size(const VfrRoutine *routine);

// Takes the same arguments as a VfrNativeEvaluator, and scratch memory aligned for a double.
typedef void VfrInterpret(const VfrRoutine *routine, void *scratch, const VfrScalar *uniforms,
                          const double *settings, const double *const *inputs, void *const *outputs,
                          size_t count);
VFR_DECLARE_VARIANTS(VfrInterpret, vfr_interpret);

#endif
