// Operations on one value at a time: for prologues, the layout program and constant folding.
#include "runtime/ir/program.h"

VfrScalar vfr_apply(unsigned form, VfrScalar first, VfrScalar second, VfrScalar third) {
    VfrScalar result = {0};
    switch (form) {
#define X(op, R, A, B, C, value) \
    case VFR_FORM(VFR_OP_##op, VFR_##R, VFR_##A): { \
        Vfr##A a = first.as_##A; \
        Vfr##B b = second.as_##B; \
        Vfr##C c = third.as_##C; \
        (void)b, (void)c; \
        result.as_##R = (value); \
        break; \
    }
        VFR_FORMS(X)
#undef X
    default: break;
    }
    return result;
}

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
