// Runs a program for one lane: for prologues, and for the layout's sines and noise.
#include "runtime/ir/program.h"

void vfr_program_run(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                     const double *inputs, VfrScalar *values) {
    values[0] = (VfrScalar){0};
    for (uint32_t i = 0; i < program->length; i++) {
        const uint32_t *operands = program->code[i].operands;
        switch (program->code[i].op) {
        case VFR_OP_CONSTANT: values[i] = vfr_constant_value(&program->code[i]); break;
        case VFR_OP_UNIFORM: values[i] = uniforms[operands[0]]; break;
        case VFR_OP_SETTING: values[i].as_WIDE = settings[operands[0]]; break;
        case VFR_OP_INPUT: values[i].as_WIDE = inputs[operands[0]]; break;
        default:
            values[i] = vfr_apply(vfr_instruction_form(program->code, i), values[operands[0]],
                                  values[operands[1]], values[operands[2]]);
        }
    }
}
