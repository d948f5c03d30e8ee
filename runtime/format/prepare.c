// Derives from a verified module what all its worlds share.
#include "runtime/format/module.h"

// Makes a prologue's arguments inputs, so that only its constants are the same in every lane.
static bool prepare_prologue(VfrRoutine *routine, const VfrProgram *scalar, VfrReach reach, VfrArena *arena) {
    VfrProgram *program = vfr_arena_allocate(arena, 1, sizeof *program);
    VfrInstruction *code = vfr_arena_allocate(arena, scalar->length, sizeof *code);
    uint32_t *outputs = vfr_arena_allocate(arena, scalar->output_count + VFR_REACH_SIZE, sizeof *outputs);
    uint32_t *places =
        program && code && outputs ? vfr_allocate(&arena->allocator, scalar->length, sizeof *places) : NULL;
    if (!places) return false;
    *program = (VfrProgram){code, outputs, .output_count = scalar->output_count};
    for (int varies = 0; varies < 2; varies++) {
        program->invariant_length = program->length;
        for (uint32_t i = 0; i < scalar->length; i++) {
            VfrInstruction instruction = scalar->code[i];
            if ((instruction.op != VFR_OP_CONSTANT) != varies) continue;
            if (instruction.op == VFR_OP_UNIFORM) instruction.op = VFR_OP_INPUT;
            for (int k = 0; k < vfr_op_operand_count[instruction.op]; k++)
                instruction.operands[k] = places[instruction.operands[k]];
            code[places[i] = program->length++] = instruction;
        }
    }
    for (uint32_t i = 0; i < scalar->output_count; i++) outputs[i] = places[scalar->outputs[i]];
    for (int k = 0; k < VFR_REACH_SIZE; k++) outputs[program->output_count++] = places[reach.corners[k]];
    vfr_free(&arena->allocator, places);
    return vfr_routine_prepare(routine, program, arena);
}

static bool prepare_kernel(VfrModule *module, uint32_t index) {
    const VfrKernel *kernel = &module->kernels[index];
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        VfrRoutine *routine = &module->routines[index * VFR_EVALUATOR_COUNT + e];
        if (!vfr_routine_prepare(routine, &kernel->evaluators[e], &module->arena)) return false;
        module->scratch_size = VFR_MAX(module->scratch_size, vfr_routine_scratch_size(routine));
    }
    return prepare_prologue(&module->prologues[index], &kernel->prologue, module->reaches[index],
                            &module->arena);
}

static uint32_t age_of(const uint32_t at_hand[3], uint32_t operand) {
    for (uint32_t age = 1; age <= 3; age++)
        if (at_hand[age - 1] == operand) return age;
    return 0;
}

static void forward_results(uint32_t *code, uint32_t length, bool *is_target) {
    VfrLayoutInstruction instruction;
    for (const uint32_t *at = code; at < code + length; at = instruction.end) {
        instruction = vfr_layout_decode(at);
        if (vfr_layout_jumps(instruction.op))
            is_target[instruction.end - code + vfr_layout_jump(&instruction)] = true;
    }
    uint32_t at_hand[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX}; // registers, the latest first
    for (uint32_t at = 0; at < length; at = (uint32_t)(instruction.end - code)) {
        instruction = vfr_layout_decode(code + at);
        if (is_target[at] || !vfr_layout_keeps_results(instruction.op)) memset(at_hand, 0xff, sizeof at_hand);
        bool forwards = instruction.op <= VFR_LAYOUT_MAX;
        if (forwards)
            code[at] +=
                VFR_FORWARDING(instruction.op, age_of(at_hand, instruction.operands[0]),
                               instruction.operand_count > 1 ? age_of(at_hand, instruction.operands[1]) : 0) -
                instruction.op;
        for (int k = 0; k < 3 && vfr_layout_shapes[instruction.op].results; k++)
            if (at_hand[k] == instruction.results[0]) at_hand[k] = UINT32_MAX;
        if (forwards) at_hand[2] = at_hand[1], at_hand[1] = at_hand[0], at_hand[0] = instruction.results[0];
    }
}

static bool prepare_code(VfrModule *module) {
    bool *is_target = vfr_allocate(&module->arena.allocator, module->code_length, sizeof *is_target);
    if (is_target) forward_results(module->code, module->code_length, is_target);
    vfr_free(&module->arena.allocator, is_target);
    return is_target != NULL;
}

double vfr_parameter_scale(const VfrDeclaredParameter *parameter) {
    const double degrees_per_radian = 57.29577951308232;
    double scale = 1;
    for (int32_t i = 0; i < parameter->exponents[1]; i++) scale *= degrees_per_radian;
    for (int32_t i = 0; i > parameter->exponents[1]; i--) scale /= degrees_per_radian;
    return scale;
}

static bool list_settable(VfrModule *module) {
    module->settable = vfr_arena_allocate(&module->arena, module->parameter_count, sizeof *module->settable);
    for (uint32_t i = 0; module->settable && i < module->parameter_count; i++) {
        const VfrDeclaredParameter *declared = &module->parameters[i];
        if (declared->kind == VFR_PARAMETER_FIXED) continue;
        VfrParameter *listed = &module->settable[module->settable_count++];
        *listed = (VfrParameter){declared->name, .count = declared->size};
        for (uint32_t k = 0; k < declared->size; k++)
            listed->value[k] = declared->is_known ? declared->usual[k] / vfr_parameter_scale(declared) : NAN;
    }
    return module->settable != NULL;
}

bool vfr_module_prepare(VfrModule *module) {
    VfrArena *arena = &module->arena;
    module->routines =
        vfr_arena_allocate(arena, (size_t)module->kernel_count * VFR_EVALUATOR_COUNT, sizeof(VfrRoutine));
    module->prologues = vfr_arena_allocate(arena, module->kernel_count, sizeof(VfrRoutine));
    bool done = module->routines && module->prologues;
    for (uint32_t i = 0; done && i < module->kernel_count; i++) done = prepare_kernel(module, i);
    return done && prepare_code(module) && list_settable(module);
}
