// Straight-line programs in SSA form, and the kernel that groups a shape's programs.
#ifndef VFR_IR_PROGRAM_H
#define VFR_IR_PROGRAM_H

#include "runtime/base/error.h"
#include "runtime/ir/ops.h"

#include <stddef.h>

enum {
    VFR_MAX_PROGRAM_LENGTH = 1 << 16,
    VFR_MAX_OUTPUTS = 6,
    VFR_MAX_LANES = 16,    // the count in a call of an evaluator is a multiple of this
    VFR_LINE_SAMPLES = 33, // samples on a line that the span evaluator judges
};

// An instruction's value is named by its index, and its operands are earlier instructions.
// Unused operands are zero, and the struct has no padding, so its bytes can be hashed.
typedef struct {
    uint16_t op;   // VfrOp
    uint16_t type; // VfrType
    uint32_t operands[3];
} VfrInstruction;

typedef struct {
    const VfrInstruction *code;
    const uint32_t *outputs;
    uint32_t length, output_count;
    uint32_t invariant_length; // this many instructions come first and depend on no input
} VfrProgram;

// The evaluators that are derived from a shape. `width` is the filter width: the lattice spacing
// that the answer is for.
//
//           settings                inputs                    outputs
// point     width                   x, y, z                   float value
// gradient  width                   x, y, z                   float value, d/dx, d/dy, d/dz
// bounds    least and most width    low x, y, z, high x, y, z float low, high (infinite if it may be NaN)
// spans     width, first x, last x  y, z                      word surely inside, surely outside
// surface   width                   u, v                      float offset x, y, z, normal x, y, z
//
// Only a thin shape has a surface; any other's is all zeros.
typedef enum {
    VFR_POINT,
    VFR_GRADIENT,
    VFR_BOUNDS,
    VFR_SPANS,
    VFR_SURFACE,
    VFR_EVALUATOR_COUNT
} VfrEvaluator;

typedef struct {
    const char *name;
    uint32_t setting_count, input_count, output_count;
    VfrType output_type;
} VfrSignature;

extern const VfrSignature vfr_signatures[VFR_EVALUATOR_COUNT];

// One kind of shape. The prologue does the work that is the same for a whole instance: its
// uniforms are the instance's wide arguments, and its outputs are the evaluators' uniforms.
typedef struct {
    const char *name;
    uint32_t argument_count;
    VfrProgram prologue;
    VfrProgram evaluators[VFR_EVALUATOR_COUNT];
} VfrKernel;

// An evaluator in machine code. Each input and output is an array of `count` values, with no
// alignment beyond its type's, and no output overlaps another array. `count` is a positive
// multiple of VFR_MAX_LANES.
typedef void (*VfrNativeEvaluator)(const VfrScalar *uniforms, const double *settings,
                                   const double *const *inputs, void *const *outputs, size_t count);

typedef struct {
    VfrNativeEvaluator evaluators[VFR_EVALUATOR_COUNT];
} VfrNativeKernel;

static inline VfrScalar vfr_constant_value(const VfrInstruction *constant) {
    return (VfrScalar){.as_WORD = constant->operands[0] | (uint64_t)constant->operands[1] << 32};
}

// The form of an instruction that has operands.
static inline unsigned vfr_instruction_form(const VfrInstruction *code, uint32_t index) {
    return VFR_FORM(code[index].op, code[index].type, code[code[index].operands[0]].type);
}

// A verified program is well typed and reads nothing but its own arguments, whoever wrote it.
bool vfr_kernel_verify(const VfrKernel *kernel, VfrError *error);

// The same for a program from wide arguments to outputs of any type, such as a prologue.
bool vfr_scalar_program_verify(const VfrProgram *program, uint32_t argument_count, VfrError *error);

// Runs a verified program for one lane, leaving each instruction's result in `values`.
// `settings` and `inputs` may be NULL if it reads none.
void vfr_program_run(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                     const double *inputs, VfrScalar *values);

#endif
