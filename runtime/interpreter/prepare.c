// Pairs instructions up and assigns their registers, in a few passes, as a program has no branches.
#include "runtime/interpreter/interpreter.h"

typedef struct {
    uint32_t reads; // still to come, by varying instructions and as an output
    uint32_t operands[3];
    uint8_t operand_count, kind;
    bool is_inner; // of a pair, so that it has no step
    uint32_t offset;
    uint32_t next_free; // 1 + the value that gave up a register of this size before it
} Value;

static void count_reads(const VfrProgram *program, Value *values) {
    for (uint32_t i = program->invariant_length; i < program->length; i++) {
        const VfrInstruction *instruction = &program->code[i];
        Value *value = &values[i];
        memcpy(value->operands, instruction->operands, sizeof value->operands);
        value->operand_count = vfr_op_operand_count[instruction->op];
        value->kind =
            value->operand_count ? vfr_dense_forms[vfr_instruction_form(program->code, i)] : VFR_STEP_INPUT;
        for (int k = 0; k < value->operand_count; k++) values[value->operands[k]].reads++;
    }
    for (uint32_t i = 0; i < program->output_count; i++) values[program->outputs[i]].reads++;
}

// 0 if they make no pair.
static uint8_t kind_of_pair(unsigned outer, unsigned side, unsigned inner) {
#define KEY(outer, side, inner) ((2 * (outer) + (side)) << 8 | (inner))
    switch (KEY(outer, side, inner)) {
#define X(outer, side, inner, T) \
    case KEY(VFR_FORM_##outer##_##T##_##T, side, VFR_FORM_##inner##_##T##_##T): \
        return VFR_PAIR_##outer##_##side##_##inner;
        VFR_PAIRS(X)
#undef X
    default: return 0;
    }
}

// A pair's operands are the outer instruction's other one, and then the inner one's.
static void pair_up(const VfrProgram *program, Value *values, uint32_t index) {
    Value *outer = &values[index];
    VfrOp op = program->code[index].op;
    bool commutes = op == VFR_OP_ADD || op == VFR_OP_MULTIPLY || op == VFR_OP_XOR;
    for (unsigned side = 0; side < 2 && outer->operand_count == 2; side++) {
        Value *inner = &values[outer->operands[side]];
        if (outer->operands[side] < program->invariant_length || inner->reads != 1) continue;
        uint8_t kind = kind_of_pair(outer->kind, commutes ? 0 : side, inner->kind);
        if (!kind) continue;
        *outer = (Value){outer->reads,
                         {outer->operands[!side], inner->operands[0], inner->operands[1]},
                         .operand_count = inner->operand_count + 1,
                         kind};
        inner->is_inner = true;
        return;
    }
}

static void assign_registers(VfrRoutine *routine, Value *values) {
    const VfrInstruction *code = routine->program->code;
    uint32_t first = routine->program->invariant_length, last_freed[2] = {0};
    VfrStep *step = routine->steps;
    for (uint32_t i = first; i < routine->program->length; i++) {
        Value *value = &values[i];
        if (value->is_inner) continue;
        // The result takes its register before the operands give up theirs, so no step overlaps itself.
        uint32_t size = vfr_lane_size(code[i].type), *freed = &last_freed[size / 8];
        value->offset = *freed ? values[*freed - 1].offset : routine->register_bytes;
        if (*freed)
            *freed = values[*freed - 1].next_free;
        else // an odd number of lines, so that short batches do not crowd into a few of the cache's sets
            routine->register_bytes += VFR_BATCH * size + VFR_CACHE_LINE;
        *step = (VfrStep){value->offset, {value->operands[0]}, .kind = value->kind};
        for (int k = 0; k < value->operand_count; k++) {
            uint32_t operand = value->operands[k];
            size = vfr_lane_size(code[operand].type);
            step->operands[k] = values[operand].offset;
            step->strides[k] = operand < first ? 0 : (uint8_t)(VFR_MAX_LANES * size);
            if (operand < first || --values[operand].reads) continue;
            values[operand].next_free = last_freed[size / 8];
            last_freed[size / 8] = operand + 1;
        }
        // A pair always loads three, and none may be its own result.
        if (value->operand_count == 2) step->operands[2] = step->operands[1];
        step++;
    }
    step->kind = VFR_STEP_END;
}

bool vfr_routine_prepare(VfrRoutine *routine, const VfrProgram *program, VfrArena *arena) {
    uint32_t first = program->invariant_length;
    *routine = (VfrRoutine){
        .program = program,
        .steps = vfr_arena_allocate(arena, program->length - first + 1, sizeof(VfrStep)),
        .invariants = vfr_arena_allocate(arena, first, sizeof(uint32_t)),
        .outputs = vfr_arena_allocate(arena, program->output_count, sizeof(uint32_t)),
    };
    Value *values = vfr_allocate(&arena->allocator, program->length, sizeof *values);
    if (!routine->steps || !routine->invariants || !routine->outputs || !values)
        return vfr_free(&arena->allocator, values), false;
    count_reads(program, values);
    for (uint32_t i = first; i < program->length; i++) pair_up(program, values, i);
    for (uint32_t i = 0; i < first; i++) {
        if (!values[i].reads) continue;
        routine->invariants[routine->invariant_count++] = i;
        values[i].offset = routine->register_bytes;
        routine->register_bytes += VFR_MAX_LANES * vfr_lane_size(program->code[i].type);
    }
    assign_registers(routine, values);
    for (uint32_t i = 0; i < program->output_count; i++)
        routine->outputs[i] = values[program->outputs[i]].offset;
    vfr_free(&arena->allocator, values);
    return true;
}

size_t vfr_routine_scratch_size(const VfrRoutine *routine) {
    // One line leaves room to align the registers, and another for the last invariant's excess.
    return (routine->program->invariant_length + 1) * sizeof(VfrScalar) + 2 * VFR_CACHE_LINE +
           routine->register_bytes;
}
