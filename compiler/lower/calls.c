// Lowers calls, small ones in place, and works out which argument a failed requirement is to blame.
#include "compiler/lower/builder.h"

enum { MAX_INLINED_SIZE = 300, MAX_STEPS_TO_INLINE = 1000000 };

// Takes the size of an expression, with all that it calls, from `budget`, and stops when that runs out.
static void measure(const Expr *expr, int *budget) {
    if (--*budget < 0) return;
    for (uint32_t i = 0; i < expr->count && *budget >= 0; i++) measure(expr->children[i], budget);
    if (expr->kind == EXPR_CALL) measure(expr->function->body, budget);
}

static bool should_inline(Builder *builder, const Function *function) {
    enum { UNKNOWN, SMALL, LARGE };
    if (!builder->is_hot || builder->steps.count > MAX_STEPS_TO_INLINE) return false;
    size_t *size =
        &table_enter(&builder->sizes, builder->arena, (const void *)&function, sizeof(const Function *))
             ->number;
    int budget = MAX_INLINED_SIZE;
    if (*size == UNKNOWN) measure(function->body, &budget), *size = budget >= 0 ? SMALL : LARGE;
    return *size == SMALL;
}

typedef struct {
    Span span;
    uint32_t parameter; // 1 + its index, or 0
} Blame;

static void blame_argument(const Builder *builder, const Expr *argument, Blame *blame) {
    if (is_by_user(builder, argument->span)) blame->span = argument->span;
    blame->parameter = argument->kind == EXPR_LOCAL ? argument->slot + 1 : 0;
}

// Follows a parameter out through the calls that are inlined. The runtime follows it through the rest.
static void follow_blame(const Builder *builder, Blame *blame) {
    for (const Frame *frame = builder->frame; blame->parameter; frame = frame->caller) {
        if (blame->parameter > frame->function->parameter_count) blame->parameter = 0;
        if (!blame->parameter || !frame->call) return;
        blame_argument(builder, frame->call->children[blame->parameter - 1], blame);
    }
}

void lower_failure(Builder *builder, const Expr *expr) {
    Value **pieces = lower_children(builder, expr);
    char *forms = arena_allocate(builder->arena, expr->count + 1);
    for (uint32_t i = 0; i < expr->count; i++)
        forms[i] = (char)(pieces[i]->type->kind == TYPE_TEXT ? 't' : '0' + width_of(pieces[i]->type));
    Blame blame = {builder->steps.span, expr->slot};
    follow_blame(builder, &blame);
    builder->steps.span = blame.span;
    size_t count;
    const Reg *operands = spread_values(builder, pieces, expr->count, &count);
    steps_add(&builder->steps,
              (Step){VFR_LAYOUT_FAIL, .has_effect = true,
                     .immediates = {false, blame.parameter, text_index(builder, forms)}},
              operands, count);
}

// Gives the index of the first.
static uint32_t add_blames(Builder *builder, const Expr *call) {
    uint32_t first = (uint32_t)builder->blames.count;
    for (uint32_t i = call->kind == EXPR_DEFER; i < call->count; i++) {
        Blame blame = {.parameter = 0};
        blame_argument(builder, call->children[i], &blame);
        if (call->kind == EXPR_CALL) follow_blame(builder, &blame);
        VfrBlame kept = {steps_site(&builder->steps, blame.span), blame.parameter};
        APPEND(&builder->session->arena, builder->blames, kept);
    }
    return first;
}

static Value *lower_body(Builder *builder, const Function *function, const Expr *call,
                         Value *const *arguments, bool is_wanted) {
    Frame frame = {function, NEW_ARRAY(builder->arena, Value *, function->slot_count), call, builder->frame};
    for (uint32_t i = 0; i < function->parameter_count; i++) frame.slots[i] = arguments[i];
    if (!builder->globals) builder->globals = frame.slots;
    builder->frame = &frame;
    Value *value = lower_expression(builder, function->body, is_wanted);
    builder->frame = frame.caller;
    return value;
}

// `call` is NULL for the main function.
static uint32_t callee_index(Builder *builder, const Function *function, const Expr *call, bool is_wanted) {
    const char *key = (const char *)function + is_wanted;
    size_t *index =
        &table_enter(&builder->callee_indices, builder->arena, (const void *)&key, sizeof key)->number;
    if (!*index) {
        APPEND(builder->arena, builder->callees, ((Callee){function, call, is_wanted, builder->use}));
        *index = builder->callees.count;
    }
    return (uint32_t)*index - 1;
}

Value *lower_call(Builder *builder, const Expr *expr, bool is_wanted) {
    Steps *steps = &builder->steps;
    Value **arguments = lower_children(builder, expr);
    bool defers = expr->kind == EXPR_DEFER;
    if (!defers && should_inline(builder, expr->function))
        return lower_body(builder, expr->function, expr, arguments, is_wanted);
    is_wanted &= !defers;
    Step step = {
        defers ? VFR_LAYOUT_DEFER : VFR_LAYOUT_CALL, .has_effect = true,
        .allocates = is_wanted && is_reference(expr->type),
        .immediates = {callee_index(builder, expr->function, expr, is_wanted), add_blames(builder, expr)}};
    for (uint32_t k = 0; is_wanted && k < width_of(expr->type); k++) step.results[k] = steps_variable(steps);
    size_t count;
    const Reg *operands = spread_values(builder, arguments, expr->count, &count);
    steps_add(steps, step, operands, count);
    return is_wanted ? make_value(builder, expr->type, step.results) : NULL;
}

static Routine lower_routine(Builder *builder, Callee callee) {
    Steps *steps = &builder->steps;
    const Function *function = callee.function;
    Routine routine = {.body = steps_open(steps)};
    if (!callee.is_wanted || !is_reference(function->body->type))
        routine.body->heap_top = steps_variable(steps);
    Value **arguments = NEW_ARRAY(builder->arena, Value *, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Type *type = callee.call->children[i + (callee.call->kind == EXPR_DEFER)]->type;
        Reg regs[3];
        for (uint32_t k = 0; k < width_of(type); k++) regs[k] = steps_variable(steps);
        arguments[i] = make_value(builder, type, regs);
    }
    size_t count;
    routine.arguments = spread_values(builder, arguments, function->parameter_count, &count);
    routine.argument_count = (uint32_t)count;
    builder->use = callee.use;
    builder->is_hot = steps->routine > 0;
    const Value *value = lower_body(builder, function, NULL, arguments, callee.is_wanted);
    if (callee.is_wanted) memcpy(routine.results, value->regs, sizeof routine.results);
    steps_close(steps);
    return routine;
}

// The main function comes first, so that the rest know its values.
void lower_routines(Builder *builder, const Function *main) {
    Steps *steps = &builder->steps;
    callee_index(builder, main, NULL, false);
    for (steps->routine = 0; steps->routine < builder->callees.count; steps->routine++) {
        Routine routine = lower_routine(builder, builder->callees.items[steps->routine]);
        APPEND(builder->arena, steps->routines, routine);
    }
}
