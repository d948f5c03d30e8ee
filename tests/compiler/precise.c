#include "tests/compiler/precise.h"

#include "runtime/base/hash.h"

static VfrType widened(unsigned type) {
    return type == VFR_FLOAT ? VFR_WIDE : type;
}

static VfrScalar widen(VfrScalar value, unsigned type) {
    return type == VFR_FLOAT ? (VfrScalar){.as_WIDE = value.as_FLOAT} : value;
}

static VfrScalar operate(const VfrInstruction *code, uint32_t index, const VfrScalar *values) {
    const uint32_t *operands = code[index].operands;
    VfrType type = widened(code[index].type), from = widened(code[operands[0]].type);
    VfrScalar first = values[operands[0]];
    if (code[index].op == VFR_OP_BITS) return (VfrScalar){.as_WORD = vfr_float_bits((float)first.as_WIDE)};
    if (code[index].op == VFR_OP_CONVERT && type == VFR_WIDE)
        return from == VFR_INT ? (VfrScalar){.as_WIDE = (int32_t)first.as_INT} : first;
    return vfr_apply(VFR_FORM(code[index].op, type, from), first, values[operands[1]], values[operands[2]]);
}

// A huge sum can lose a short step in one of its terms, and a quotient by infinity has no derivative.
static bool hides_change(const VfrInstruction *instruction, VfrScalar value, const VfrScalar *values) {
    if (instruction->op == VFR_OP_DIVIDE) return isinf(values[instruction->operands[1]].as_WIDE);
    bool is_sum = instruction->op == VFR_OP_ADD || instruction->op == VFR_OP_SUBTRACT;
    return is_sum && widened(instruction->type) == VFR_WIDE && fabs(value.as_WIDE) > 0x1p34;
}

uint64_t run_precisely(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                       const double *inputs, double *outputs) {
    static VfrScalar values[VFR_MAX_PROGRAM_LENGTH];
    uint64_t steps = 0;
    for (uint32_t i = 0; i < program->length; i++) {
        const VfrInstruction *instruction = &program->code[i];
        uint32_t index = instruction->operands[0];
        switch (instruction->op) {
        case VFR_OP_CONSTANT: values[i] = widen(vfr_constant_value(instruction), instruction->type); break;
        case VFR_OP_UNIFORM: values[i] = widen(uniforms[index], instruction->type); break;
        case VFR_OP_SETTING: values[i].as_WIDE = settings[index]; break;
        case VFR_OP_INPUT: values[i].as_WIDE = inputs[index]; break;
        default: values[i] = operate(program->code, i, values);
        }
        if (instruction->op == VFR_OP_FLOOR || instruction->op == VFR_OP_BITS)
            steps = vfr_hash_mix(steps, values[i].as_WORD);
        for (int k = 0; k < 3 && hides_change(instruction, values[i], values); k++)
            steps = vfr_hash_mix(steps, (VfrScalar){.as_WIDE = inputs[k]}.as_WORD);
    }
    for (uint32_t i = 0; i < program->output_count; i++) outputs[i] = values[program->outputs[i]].as_WIDE;
    return steps;
}
