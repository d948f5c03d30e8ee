// Where the layout meets the IR: the kernels that it places, and the programs for its sines and noise.
#include "compiler/graph/build.h"
#include "compiler/graph/expand.h"
#include "compiler/graph/schedule.h"
#include "compiler/lower/builder.h"
#include "compiler/lower/motion.h"
#include "compiler/lower/numbers.h"
#include "compiler/lower/shape.h"

enum { MAX_SHAPE_OPERATIONS = 8000000 };

typedef struct {
    uint32_t kernel;
    const ValuePath *const *arguments;
} Placer;

// NULL after a diagnostic.
static const Placer *placer_for(Builder *builder, const Type *shapes, VfrRole role) {
    Session *session = builder->session;
    const char *key = (const char *)shapes + role;
    TableEntry *entry = table_enter(&builder->shapes, builder->arena, (const void *)&key, sizeof key);
    if (entry->pointer) return entry->pointer;
    bool are_too_many = builder->kernels.count == VFR_MAX_KERNELS;
    if ((are_too_many || builder->shape_operations > MAX_SHAPE_OPERATIONS) && !session->diagnostics.count)
        diagnose(&session->diagnostics, E_LIMIT, builder->use, "a recipe may have %d %s",
                 are_too_many ? VFR_MAX_KERNELS : MAX_SHAPE_OPERATIONS,
                 are_too_many ? "kinds of shape" : "operations in all its kinds of shape")
            ->hint = "let shapes differ in their arguments, which costs nothing";
    LoweredShape lowered;
    if (session->diagnostics.count ||
        !lower_shape(session, shapes, vfr_kernel_kind_for(role), builder->use, &lowered))
        return NULL;
    builder->shape_operations += lowered.operations;
    Placer placer = {(uint32_t)builder->kernels.count, lowered.arguments};
    APPEND(&session->arena, builder->kernels, lowered.kernel);
    APPEND(&session->arena, builder->reaches, lowered.reach);
    return entry->pointer = arena_copy(builder->arena, &placer, sizeof placer);
}

static const Value *follow_path(Builder *builder, const Value *shapes, const ValuePath *path) {
    if (!path->parent) return path->is_global ? builder->globals[path->index] : shapes;
    return value_member(builder, follow_path(builder, shapes, path->parent), path->index);
}

void lower_placement(Builder *builder, const Expr *expr) {
    static const VfrRole roles[] = {
        [PLACE_SOLID] = VFR_SOLID,   [PLACE_THIN] = VFR_THIN,   [PLACE_DEPOSIT] = VFR_DEPOSIT,
        [PLACE_TINT] = VFR_TINT,     [PLACE_BRUSH] = VFR_BRUSH, [PLACE_MOTION] = VFR_PATTERNS,
        [PLACE_SHEARS] = VFR_SHEARS, [PLACE_WAVES] = VFR_WAVES, [PLACE_FLOW] = VFR_FLOW};
    Value **lists = lower_children(builder, expr);
    const Placer *placer = placer_for(builder, expr->children[0]->type, roles[expr->detail]);
    if (!placer || builder->session->diagnostics.count) return;
    size_t setting_count, argument_count = builder->kernels.items[placer->kernel].argument_count;
    const Reg *settings = spread_values(builder, lists[1]->items, lists[1]->item_count, &setting_count);
    Reg *operands = NEW_ARRAY(builder->arena, Reg, setting_count + argument_count);
    memcpy(operands, settings, setting_count * sizeof *settings);
    for (size_t i = 0; i < argument_count; i++)
        operands[setting_count + i] = follow_path(builder, lists[0], placer->arguments[i])->regs[0];
    steps_add(
        &builder->steps,
        (Step){VFR_LAYOUT_PLACE, .has_effect = true, .immediates = {placer->kernel, roles[expr->detail]}},
        operands, setting_count + argument_count);
}

typedef struct {
    VfrProgram program;
    bool is_arithmetic; // on wide numbers alone, so it can be the layout's own steps
    uint32_t index;     // among the module's, otherwise
} Expansion;

// The layout runs the same expansions that kernels do. It has no lattice, so its filter width is zero.
static const Expansion *expansion_of(Builder *builder, const Expr *expr) {
    TableEntry *entry = table_enter(&builder->intrinsics, builder->arena, &expr->detail, sizeof expr->detail);
    if (entry->pointer) return entry->pointer;
    Graph graph;
    graph_start(&graph, &builder->session->arena);
    Ref arguments[4] = {0};
    for (uint32_t k = 0; k < expr->count; k++) arguments[k] = graph_argument(&graph, k);
    Ref root =
        expr->count ? lower_intrinsic(&graph, expr->detail, arguments) : graph_real(&graph, VFR_WIDE, 0);
    graph_expand(&graph, &root, 1);
    Expansion made = {schedule_scalar(&graph, &root, 1), true, (uint32_t)builder->programs.count};
    for (uint32_t i = 0; i < made.program.length; i++)
        made.is_arithmetic &= made.program.code[i].type == VFR_WIDE && made.program.code[i].op <= VFR_OP_MAX;
    if (!made.is_arithmetic) APPEND(&builder->session->arena, builder->programs, made.program);
    return entry->pointer = arena_copy(builder->arena, &made, sizeof made);
}

Reg lower_program(Builder *builder, const Expr *expr, const Reg *arguments) {
    Steps *steps = &builder->steps;
    if (reads_time(expr->detail)) {
        if (!builder->session->diagnostics.count)
            diagnose(&builder->session->diagnostics, E_MOTION, builder->use, TIME_IS_FOR_MOTION);
        return steps_constant(steps, 0);
    }
    const Expansion *expansion = expansion_of(builder, expr);
    steps->is_by_user = false; // the arguments are finite, and then so is all the rest
    if (!expansion->is_arithmetic) {
        Reg padded[VFR_MAX_PROGRAM_ARGUMENTS];
        for (uint32_t k = 0; k < COUNT_OF(padded); k++)
            padded[k] = k < expr->count ? arguments[k] : steps_constant(steps, 0);
        return steps_compute(steps, VFR_LAYOUT_PROGRAM, expansion->index, padded, COUNT_OF(padded));
    }
    const VfrProgram *program = &expansion->program;
    Reg *values = NEW_ARRAY(builder->arena, Reg, program->length);
    for (uint32_t i = 0; i < program->length; i++) {
        const VfrInstruction *instruction = &program->code[i];
        const uint32_t *operands = instruction->operands;
        if (instruction->op == VFR_OP_CONSTANT)
            values[i] = steps_constant(steps, vfr_constant_value(instruction).as_WIDE);
        else if (instruction->op == VFR_OP_UNIFORM)
            values[i] = arguments[operands[0]];
        else
            values[i] = steps_arithmetic(steps, vfr_layout_op_for(instruction->op), values[operands[0]],
                                         vfr_op_operand_count[instruction->op] > 1 ? values[operands[1]] : 0);
    }
    return values[program->outputs[0]];
}
