// Runs a program for one lane: for what an evaluator's lanes share, and for the layout's hashes and noise.
#include "runtime/ir/program.h"

const uint8_t vfr_dense_forms[VFR_FORM(VFR_OP_COUNT, 0, 0)] = {
#define X(op, R, A, B, C, value) [VFR_FORM(VFR_OP_##op, VFR_##R, VFR_##A)] = VFR_FORM_##op##_##R##_##A,
    VFR_FORMS(X)
#undef X
};

void vfr_program_run(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                     const double *inputs, VfrScalar *values) {
    const VfrInstruction *code = program->code;
    values[0] = (VfrScalar){0};
    for (uint32_t i = 0, length = program->length; i < length; i++) {
        const uint32_t *operands = code[i].operands;
        if (code[i].op < VFR_OP_ADD) {
            values[i] =
                code[i].op == VFR_OP_CONSTANT ? vfr_constant_value(&code[i])
                : code[i].op == VFR_OP_UNIFORM
                    ? uniforms[operands[0]]
                    : (VfrScalar){.as_WIDE = (code[i].op == VFR_OP_SETTING ? settings : inputs)[operands[0]]};
            continue;
        }
        switch (vfr_dense_forms[vfr_instruction_form(code, i)]) {
#define X(op, R, A, B, C, value) \
    case VFR_FORM_##op##_##R##_##A: \
        values[i] = vfr_apply(VFR_FORM(VFR_OP_##op, VFR_##R, VFR_##A), values[operands[0]], \
                              values[operands[1]], values[operands[2]]); \
        break;
            VFR_FORMS(X)
#undef X
        default: break;
        }
    }
}
