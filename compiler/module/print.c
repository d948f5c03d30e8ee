// A module as text, for `vfrc dump`.
#include "compiler/module/module.h"

#include <inttypes.h>

static void print_constant(const VfrInstruction *constant, FILE *out) {
    VfrScalar value = vfr_constant_value(constant);
    switch (constant->type) {
    case VFR_FLOAT: fprintf(out, " %.9g", value.as_FLOAT); break;
    case VFR_WIDE: fprintf(out, " %.17g", value.as_WIDE); break;
    case VFR_BOOL: fputs(value.as_BOOL ? " true" : " false", out); break;
    default: fprintf(out, " 0x%" PRIx64, value.as_WORD);
    }
}

static void print_program(const char *name, const VfrProgram *program, FILE *out) {
    fprintf(out, "  %s: %u instructions, %u for each lane\n", name, program->length,
            program->length - program->invariant_length);
    for (uint32_t i = 0; i < program->length; i++) {
        const VfrInstruction *instruction = &program->code[i];
        unsigned count = vfr_op_operand_count[instruction->op];
        if (i == program->invariant_length) fputs("   each lane:\n", out);
        fprintf(out, "    %%%u: %s = %s", i, vfr_type_names[instruction->type],
                vfr_op_names[instruction->op]);
        if (instruction->op == VFR_OP_CONSTANT)
            print_constant(instruction, out);
        else if (!count)
            fprintf(out, " %u", instruction->operands[0]);
        for (unsigned k = 0; k < count; k++) fprintf(out, " %%%u", instruction->operands[k]);
        fputc('\n', out);
    }
    fputs("    output", out);
    for (uint32_t i = 0; i < program->output_count; i++) fprintf(out, " %%%u", program->outputs[i]);
    fputc('\n', out);
}

static void print_name(const char *name, FILE *out) {
    Arena arena = {0};
    fputs(printable_text(&arena, name, strlen(name)), out);
    arena_free(&arena);
}

void module_print_kernels(const VfrModule *module, FILE *out) {
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const VfrKernel *kernel = &module->kernels[i];
        fprintf(out, "kernel %u, with %u arguments: ", i, kernel->argument_count);
        print_name(kernel->name, out);
        fputc('\n', out);
        print_program("prologue", &kernel->prologue, out);
        for (int e = 0; e < VFR_EVALUATOR_COUNT; e++)
            print_program(vfr_signatures[e].name, &kernel->evaluators[e], out);
    }
}

void module_print_layout(const VfrModule *module, FILE *out) {
    static const char *const names[] = {
#define X(name, least, most) #name,
        VFR_LAYOUT_OPS(X)
#undef X
    };
    for (uint32_t i = 0; i < module->function_count; i++)
        fprintf(out, "function %u, with %u slots: @%u\n", i, module->functions[i].slot_count,
                module->functions[i].root);
    for (uint32_t i = 0; i < module->node_count; i++) {
        const VfrLayoutNode *node = &module->nodes[i];
        fprintf(out, "  @%u = %s ", i, names[node->op]);
        if (node->op == VFR_LAYOUT_NUMBER)
            for (int k = 0; k < node->detail; k++)
                fprintf(out, "%s%.17g", k ? ", " : "", module->constants[node->operand + k]);
        else if (node->op == VFR_LAYOUT_TEXT)
            print_name(module->texts[node->operand], out);
        else if (node->op == VFR_LAYOUT_ARITHMETIC || node->op == VFR_LAYOUT_REDUCE)
            fputs(vfr_op_names[node->detail], out);
        else
            fprintf(out, "%u", node->operand);
        for (uint32_t k = 0; k < node->child_count; k++)
            fprintf(out, " @%u", module->children[node->first_child + k]);
        fputc('\n', out);
    }
}
