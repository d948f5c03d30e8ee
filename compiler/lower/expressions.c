// Lowers the layout's expressions by their kind.
#include "compiler/lower/builder.h"
#include "compiler/lower/numbers.h"

enum { MAX_DEPTH = 2000 };

Value **lower_children(Builder *builder, const Expr *expr) {
    Value **values = NEW_ARRAY(builder->arena, Value *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) values[i] = lower_expression(builder, expr->children[i], true);
    point_at(builder, expr);
    return values;
}

const Expr *lower_statements(Builder *builder, const Expr *expr) {
    for (; expr->kind == EXPR_BLOCK && expr->count; expr = expr->children[expr->count - 1])
        for (uint32_t i = 0; i + 1 < expr->count; i++) lower_expression(builder, expr->children[i], false);
    return expr;
}

Value *lower_branches(Builder *builder, const Expr *expr, Branch *branch, void *context) {
    Steps *steps = &builder->steps;
    Reg condition = lower_expression(builder, expr->children[0], true)->regs[0], results[3];
    double known;
    if (steps_value(steps, condition, &known))
        return branch(builder, expr->children[known != 0 ? 1 : 2], context);
    Region *regions[2];
    const Value *values[2];
    for (int side = 0; side < 2; side++) {
        regions[side] = steps_open(steps);
        values[side] = branch(builder, expr->children[1 + side], context);
        steps_close(steps);
    }
    point_at(builder, expr);
    if (!values[0] || !values[1]) return steps_choose(steps, condition, regions, NULL, 0, NULL), NULL;
    steps_choose(steps, condition, regions, (const Reg *[]){values[0]->regs, values[1]->regs},
                 width_of(expr->type), results);
    return make_value(builder, expr->type, results);
}

static Value *lower_side(Builder *builder, const Expr *expr, void *is_wanted) {
    Value *value = lower_expression(builder, expr, *(const bool *)is_wanted);
    return *(const bool *)is_wanted ? value : NULL;
}

// A number beside a vector stands for each component. The last goes first, and so shows first in a message.
static Value *lower_components(Builder *builder, const Expr *expr, Value *const *operands) {
    VfrLayoutOp op = lower_layout_operator(expr->detail);
    const Value *a = operands[0], *b = expr->count > 1 ? operands[1] : NULL;
    Reg regs[3];
    for (uint32_t k = width_of(expr->type); k--;)
        regs[k] = steps_arithmetic(&builder->steps, op, a->regs[a->type->size > 1 ? k : 0],
                                   b ? b->regs[b->type->size > 1 ? k : 0] : 0);
    return make_value(builder, expr->type, regs);
}

static Value *lower_scope(Builder *builder, const Expr *expr, bool is_wanted) {
    const Value *key = lower_expression(builder, expr->children[0], true);
    point_at(builder, expr);
    uint32_t name = expr->text ? 1 + text_index(builder, expr->text) : 0;
    steps_add(
        &builder->steps,
        (Step){VFR_LAYOUT_ENTER, .has_effect = true, .immediates = {key->type->kind == TYPE_TEXT, name}},
        key->regs, 1);
    Value *value = lower_expression(builder, expr->children[1], is_wanted);
    steps_add(&builder->steps, (Step){VFR_LAYOUT_LEAVE, .has_effect = true}, NULL, 0);
    return value;
}

static Value *lower_service(Builder *builder, const Expr *expr, VfrLayoutOp op) {
    Steps *steps = &builder->steps;
    size_t count;
    const Reg *operands = spread_values(builder, lower_children(builder, expr), expr->count, &count);
    if (op == VFR_LAYOUT_COUNT_UP_TO)
        return make_value(builder, expr->type, (Reg[3]){steps_compute(steps, op, 0, operands, count)});
    Step step = {(uint8_t)op, .has_effect = true, .allocates = is_reference(expr->type)};
    if (vfr_layout_shapes[op].results) step.results[0] = steps_variable(steps);
    steps_add(steps, step, operands, count);
    return make_value(builder, expr->type, step.results[0] ? step.results : NULL);
}

// The default is worked out only if the host gives no value.
static Value *lower_parameter(Builder *builder, const Expr *expr) {
    Steps *steps = &builder->steps;
    VfrDeclaredParameter *declared = &builder->parameters[expr->slot];
    Reg is_given = steps_compute(steps, VFR_LAYOUT_IS_GIVEN, expr->slot, NULL, 0), results[3];
    steps->registers.items[is_given].has_usual = true;
    Step given = {VFR_LAYOUT_GIVEN, .immediates = {expr->slot}};
    Region *regions[2] = {steps_open(steps)};
    for (uint32_t k = 0; k < declared->size; k++) given.results[k] = steps_variable(steps);
    steps_add(steps, given, NULL, 0);
    steps_close(steps);
    regions[1] = steps_open(steps);
    builder->is_hot = true;
    const Value *usual = lower_expression(builder, expr->children[0], true);
    builder->is_hot = false;
    steps_close(steps);
    steps_choose(steps, is_given, regions, (const Reg *[]){given.results, usual->regs}, declared->size,
                 results);
    declared->is_known = true;
    for (uint32_t k = 0; k < declared->size; k++) {
        declared->is_known &= steps->registers.items[results[k]].has_usual;
        declared->usual[k] = steps->registers.items[results[k]].usual;
    }
    return make_value(builder, expr->type, results);
}

// The expressions that are a function of their children's values.
static Value *lower_operation(Builder *builder, const Expr *expr) {
    Value **operands = lower_children(builder, expr);
    Reg regs[VFR_MAX_PROGRAM_ARGUMENTS] = {0};
    switch (expr->kind) {
    case EXPR_ARITHMETIC: return lower_components(builder, expr, operands);
    case EXPR_LIST: return make_record(builder, expr->type, operands, expr->count);
    case EXPR_MEMBER: return value_member(builder, operands[0], expr->slot);
    case EXPR_ITEM: return value_item(builder, expr->type, operands[0], operands[1]->regs[0]);
    default:
        for (uint32_t k = 0; k < expr->count; k++) regs[k] = operands[k]->regs[0];
        if (expr->kind == EXPR_INTRINSIC) regs[0] = lower_program(builder, expr, regs);
        return make_value(builder, expr->type, regs);
    }
}

// NULL for what has no value.
static Value *lower_by_kind(Builder *builder, const Expr *expr, bool is_wanted) {
    static const VfrLayoutOp services[] = {
        [SERVICE_WORLD] = VFR_LAYOUT_WORLD,
        [SERVICE_ROCK] = VFR_LAYOUT_ROCK,
        [SERVICE_MATERIAL] = VFR_LAYOUT_MATERIAL,
        [SERVICE_MARK] = VFR_LAYOUT_MARK,
        [SERVICE_POST] = VFR_LAYOUT_POST,
        [SERVICE_POSTED] = VFR_LAYOUT_POSTED,
        [SERVICE_WAYS] = VFR_LAYOUT_WAYS,
        [SERVICE_CENTRE_LINE] = VFR_LAYOUT_CENTRE_LINE,
        [SERVICE_ROUTE] = VFR_LAYOUT_ROUTE,
        [SERVICE_RUNNING_SUMS] = VFR_LAYOUT_RUNNING_SUMS,
        [SERVICE_COUNT_UP_TO] = VFR_LAYOUT_COUNT_UP_TO,
        [SERVICE_REGION] = VFR_LAYOUT_REGION,
        [SERVICE_SIGHT] = VFR_LAYOUT_SIGHT,
        [SERVICE_PROBE] = VFR_LAYOUT_PROBE,
        [SERVICE_SPREAD] = VFR_LAYOUT_SPREAD,
        [SERVICE_POOL] = VFR_LAYOUT_POOL,
        [SERVICE_STILL] = VFR_LAYOUT_STILL,
    };
    Reg regs[3];
    switch (expr->kind) {
    case EXPR_NUMBER:
        for (uint32_t k = 0; k < width_of(expr->type); k++)
            regs[k] = steps_constant(&builder->steps, expr->numbers[k]);
        return make_value(builder, expr->type, regs);
    case EXPR_TEXT:
        return make_value(builder, expr->type,
                          (Reg[3]){steps_constant(&builder->steps, text_index(builder, expr->text))});
    case EXPR_LOCAL: return builder->frame->slots[expr->slot];
    case EXPR_GLOBAL: return builder->globals[expr->slot];
    case EXPR_STORE:
        builder->frame->slots[expr->slot] = lower_expression(builder, expr->children[0], true);
        return NULL;
    case EXPR_BLOCK:
        return expr->count ? lower_expression(builder, lower_statements(builder, expr), is_wanted) : NULL;
    case EXPR_IF: return lower_branches(builder, expr, lower_side, &is_wanted);
    case EXPR_DEFER:
    case EXPR_CALL: return lower_call(builder, expr, is_wanted);
    case EXPR_COUNT:
    case EXPR_SEQUENCE:
    case EXPR_FOR:
    case EXPR_REDUCE: return lower_loop(builder, expr);
    case EXPR_SCOPE: return lower_scope(builder, expr, is_wanted);
    case EXPR_RANDOM: return lower_service(builder, expr, VFR_LAYOUT_RANDOM);
    case EXPR_SERVICE: return lower_service(builder, expr, services[expr->detail]);
    case EXPR_FAIL: return lower_failure(builder, expr), NULL;
    case EXPR_PLACE: return lower_placement(builder, expr), NULL;
    case EXPR_PARAMETER: return lower_parameter(builder, expr);
    default: return lower_operation(builder, expr);
    }
}

Value *lower_expression(Builder *builder, const Expr *expr, bool is_wanted) {
    Span use = builder->use, user_call = builder->user_call;
    bool by_user = is_by_user(builder, expr->span);
    bool calls = expr->kind == EXPR_CALL || expr->kind == EXPR_DEFER || expr->kind == EXPR_PLACE;
    if (by_user) builder->use = expr->span;
    if (by_user && calls) builder->user_call = expr->span;
    Value *value = NULL;
    if (++builder->depth > MAX_DEPTH && !builder->session->diagnostics.count)
        diagnose(&builder->session->diagnostics, E_LIMIT, builder->use, "expressions nest more than %d deep",
                 MAX_DEPTH);
    // Assembling and writing the steps takes up to half as much memory again.
    if (builder->depth <= MAX_DEPTH &&
        session_goes_on(builder->session, builder->arena->size / 2 * 3, builder->use))
        value = lower_by_kind(builder, expr, is_wanted);
    builder->depth--;
    builder->use = use;
    builder->user_call = user_call;
    if (!value) return is_wanted ? make_value(builder, expr->type, NULL) : NULL;
    if (by_user && is_wanted && (calls || expr->kind == EXPR_FOR || expr->kind == EXPR_REDUCE))
        keep_value(builder, value);
    return value;
}
