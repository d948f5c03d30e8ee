// Lowers loops. A list's items are handed one at a time to what takes them, so a range, a filter or a join
// makes no list of its own, and neither does a sum or a count.
#include "compiler/lower/builder.h"
#include "compiler/lower/numbers.h"

#include <float.h>

typedef struct {
    const Expr *expr;      // EXPR_REDUCE or EXPR_COUNT, or else the list that is made
    Reg totals[3];         // or that list's start
    Reg has_items;         // if an empty list is an error
    bool holds_references; // so what is made on the heap meanwhile must stay
} Sink;

static void pour(Builder *builder, const Expr *list, Sink *sink);

static void accumulate(Steps *steps, VfrLayoutOp op, Reg total, Reg term) {
    steps_add(steps, (Step){(uint8_t)op, .results = {total}}, (Reg[]){total, term}, 2);
}

static void give(Builder *builder, const Value *item, const Sink *sink) {
    Steps *steps = &builder->steps;
    uint32_t width = width_of(item->type);
    point_at(builder, sink->expr);
    if (sink->expr->kind == EXPR_COUNT) {
        accumulate(steps, VFR_LAYOUT_ADD, sink->totals[0], steps_constant(steps, 1));
    } else if (sink->expr->kind == EXPR_REDUCE) {
        for (uint32_t k = 0; k < width; k++)
            accumulate(steps, lower_layout_operator(sink->expr->detail), sink->totals[k], item->regs[k]);
        if (sink->has_items) steps_move(steps, sink->has_items, steps_constant(steps, 1));
    } else {
        steps_add(steps, (Step){.op = VFR_LAYOUT_APPEND},
                  (Reg[]){sink->totals[0], item->regs[0], item->regs[1], item->regs[2]}, 1 + width);
    }
}

// `loop` is an EXPR_FOR, or NULL to hand on the item itself.
static void take_turn(Builder *builder, const Expr *loop, Value *item, Reg index, Sink *sink) {
    static const Type number = {TYPE_QUANTITY, .size = 1};
    if (loop) {
        builder->frame->slots[loop->slot] = item;
        builder->frame->slots[loop->slot + 1] = make_value(builder, &number, (Reg[3]){index});
    }
    if (!loop || loop->detail == LOOP_COLLECT)
        give(builder, loop ? lower_expression(builder, loop->children[1], true) : item, sink);
    else if (loop->detail == LOOP_CONCATENATE)
        pour(builder, loop->children[1], sink);
    else
        lower_expression(builder, loop->children[1], false);
}

static bool gives_its_item(const Expr *loop) {
    return loop->children[1]->kind == EXPR_LOCAL && loop->children[1]->slot == loop->slot;
}

// Whether the items go into another list as they are.
static bool copies(const Expr *loop, const Sink *sink) {
    return sink->expr->kind == EXPR_FOR && (!loop || (loop->detail == LOOP_COLLECT && gives_its_item(loop)));
}

static void go_through(Builder *builder, const Expr *list, const Expr *loop, Sink *sink) {
    Steps *steps = &builder->steps;
    const Value *items = NULL;
    Reg first = 0, count;
    list = lower_statements(builder, list);
    if (list->kind == EXPR_SEQUENCE) {
        Value **ends = lower_children(builder, list);
        first = steps_arithmetic(steps, VFR_LAYOUT_NEGATE, ends[0]->regs[0], 0);
        first = steps_arithmetic(steps, VFR_LAYOUT_NEGATE,
                                 steps_arithmetic(steps, VFR_LAYOUT_FLOOR, first, 0), 0);
        count = steps_compute(steps, VFR_LAYOUT_WHOLES, 0, (Reg[]){first, ends[1]->regs[0]}, 2);
    } else {
        items = lower_expression(builder, list, true);
        if (items->item_count == 1) take_turn(builder, loop, items->items[0], steps_constant(steps, 0), sink);
        if (items->item_count == 1 || list->type->kind != TYPE_LIST) return;
        if (copies(loop, sink)) {
            point_at(builder, sink->expr);
            steps_add(steps, (Step){VFR_LAYOUT_APPEND_ALL, .immediates = {width_of(list->type->item)}},
                      (Reg[]){sink->totals[0], items->regs[0]}, 2);
            return;
        }
        count = value_length(builder, items);
    }
    point_at(builder, loop ? loop : list);
    bool was_hot = builder->is_hot;
    builder->is_hot = true;
    Reg index = steps_open_loop(steps, count, !sink->holds_references);
    steps->is_by_user = false; // what picks the item cannot fail
    take_turn(builder, loop,
              items ? value_item(builder, list->type->item, items, index)
                    : make_value(builder, list->type->item,
                                 (Reg[3]){steps_arithmetic(steps, VFR_LAYOUT_ADD, first, index)}),
              index, sink);
    steps_close_loop(steps);
    builder->is_hot = was_hot;
}

static Value *pour_side(Builder *builder, const Expr *list, void *sink) {
    return pour(builder, list, sink), NULL;
}

static void pour(Builder *builder, const Expr *list, Sink *sink) {
    list = lower_statements(builder, list);
    const Expr *parts = list->kind == EXPR_FOR ? list->children[0] : NULL;
    if (parts && parts->kind == EXPR_LIST && list->detail == LOOP_CONCATENATE && gives_its_item(list))
        for (uint32_t i = 0; i < parts->count; i++) pour(builder, parts->children[i], sink);
    else if (parts)
        go_through(builder, parts, list, sink);
    else if (list->kind == EXPR_IF)
        lower_branches(builder, list, pour_side, sink);
    else if (list->kind != EXPR_LIST)
        go_through(builder, list, NULL, sink);
    for (uint32_t i = 0; list->kind == EXPR_LIST && i < list->count; i++)
        give(builder, lower_expression(builder, list->children[i], true), sink);
}

static Reg start_at(Steps *steps, double value) {
    Reg variable = steps_variable(steps);
    steps_move(steps, variable, steps_constant(steps, value));
    return variable;
}

static void refuse_empty(Builder *builder, const Sink *sink) {
    Steps *steps = &builder->steps;
    Region *regions[2] = {steps_open(steps)};
    steps_close(steps);
    regions[1] = steps_open(steps);
    point_at(builder, sink->expr);
    Reg message = steps_constant(steps, text_index(builder, "an empty list has no least or greatest item"));
    steps_add(steps,
              (Step){VFR_LAYOUT_FAIL, .has_effect = true, .immediates = {true, 0, text_index(builder, "t")}},
              &message, 1);
    steps_close(steps);
    steps_choose(steps, sink->has_items, regions, NULL, 0, NULL);
}

// The total starts at what the first item replaces.
static Value *lower_total(Builder *builder, const Expr *expr) {
    const Expr *list = expr->children[0];
    Operator operation = expr->kind == EXPR_COUNT ? OPERATOR_ADD : expr->detail;
    double start = operation == OPERATOR_MIN   ? DBL_MAX
                   : operation == OPERATOR_MAX ? -DBL_MAX
                                               : operation == OPERATOR_MULTIPLY;
    Sink sink = {.expr = expr};
    for (uint32_t k = 0; k < width_of(expr->type); k++) sink.totals[k] = start_at(&builder->steps, start);
    if ((operation == OPERATOR_MIN || operation == OPERATOR_MAX) && list->type->length <= 0)
        sink.has_items = start_at(&builder->steps, 0);
    pour(builder, list, &sink);
    if (sink.has_items) refuse_empty(builder, &sink);
    return make_value(builder, expr->type, sink.totals);
}

Value *lower_loop(Builder *builder, const Expr *expr) {
    Steps *steps = &builder->steps;
    if (expr->kind == EXPR_COUNT && expr->children[0]->kind != EXPR_FOR)
        return make_value(builder, expr->type,
                          (Reg[3]){value_length(builder, lower_children(builder, expr)[0])});
    if (expr->kind == EXPR_COUNT || expr->kind == EXPR_REDUCE) return lower_total(builder, expr);
    Sink sink = {.expr = expr};
    if (expr->kind == EXPR_FOR && expr->detail == LOOP_DISCARD) return pour(builder, expr, &sink), NULL;
    sink.holds_references = is_reference(expr->type->item);
    sink.totals[0] = steps_variable(steps);
    steps_add(steps, (Step){VFR_LAYOUT_START_LIST, .results = {sink.totals[0]}}, NULL, 0);
    pour(builder, expr, &sink);
    point_at(builder, expr);
    Step end = {VFR_LAYOUT_END_LIST, .allocates = true, .results = {steps_variable(steps)},
                .immediates = {width_of(expr->type->item)}};
    return make_value(builder, expr->type, steps_add(steps, end, sink.totals, 1)->results);
}
