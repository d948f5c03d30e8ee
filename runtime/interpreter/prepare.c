// Assigns registers in one backward and one forward pass, as a program has no branches.
#include "runtime/interpreter/interpreter.h"

// Finds the last varying instruction that reads each value: 0 if none does, and past the end for
// an output.
static void find_last_uses(const VfrProgram *program, uint32_t *last_use) {
    for (uint32_t i = program->invariant_length; i < program->length; i++)
        for (int k = 0; k < vfr_op_operand_count[program->code[i].op]; k++)
            last_use[program->code[i].operands[k]] = i;
    for (uint32_t i = 0; i < program->output_count; i++) last_use[program->outputs[i]] = program->length;
}

bool vfr_routine_prepare(VfrRoutine *routine, const VfrProgram *program, VfrArena *arena) {
    uint32_t length = program->length, first = program->invariant_length, free_count = 0;
    *routine = (VfrRoutine){
        .program = program,
        .steps = vfr_arena_allocate(arena, length - first, sizeof(VfrStep)),
        .invariants = vfr_arena_allocate(arena, first, sizeof(uint32_t)),
        .outputs = vfr_arena_allocate(arena, program->output_count, sizeof(uint32_t)),
    };
    uint32_t *last_use = vfr_allocate(&arena->allocator, 3 * (size_t)length, sizeof *last_use);
    if (!routine->steps || !routine->invariants || !routine->outputs || !last_use)
        return vfr_free(&arena->allocator, last_use), false;
    uint32_t *register_of = last_use + length, *free_registers = register_of + length;
    find_last_uses(program, last_use);

    for (uint32_t i = 0; i < first; i++)
        if (last_use[i]) routine->invariants[register_of[i] = routine->invariant_count++] = i;
    routine->register_count = routine->invariant_count;
    for (uint32_t i = first; i < length; i++) {
        const VfrInstruction *instruction = &program->code[i];
        VfrStep *step = &routine->steps[i - first];
        // The result takes its register before the operands give up theirs, so no step overlaps itself.
        step->result = register_of[i] = free_count ? free_registers[--free_count] : routine->register_count++;
        if (instruction->op == VFR_OP_INPUT) {
            step->form = VFR_FORM(VFR_OP_INPUT, VFR_WIDE, VFR_NONE);
            step->operands[0] = instruction->operands[0];
            continue;
        }
        step->form = vfr_instruction_form(program->code, i);
        for (int k = 0; k < vfr_op_operand_count[instruction->op]; k++) {
            uint32_t operand = instruction->operands[k];
            step->operands[k] = register_of[operand];
            if (operand < first || last_use[operand] != i) continue;
            free_registers[free_count++] = register_of[operand];
            last_use[operand] = 0;
        }
    }
    for (uint32_t i = 0; i < program->output_count; i++)
        routine->outputs[i] = register_of[program->outputs[i]];
    vfr_free(&arena->allocator, last_use);
    return true;
}

size_t vfr_routine_scratch_size(const VfrRoutine *routine) {
    // One register more leaves room to align them to a cache line.
    return ((size_t)(routine->register_count + 1) * VFR_BATCH + routine->program->invariant_length + 1) *
           sizeof(VfrScalar);
}
