// Lists and loops. A loop over a mixed list is unrolled, so that each turn has its own types.
#include "lang/check/checker.h"

#include <math.h>

static const Expr *typed_list(Checker *checker, Span span, const Type *type, Expr *list) {
    if (type->height <= MAX_TYPE_HEIGHT) return list->type = type, list;
    report(checker, E_NESTING, span, "lists nest more than %d deep", MAX_TYPE_HEIGHT);
    return make_error(checker);
}

const Expr *make_list(Checker *checker, Span span, const Expr *const *items, size_t count) {
    const Type *common = count ? items[0]->type : NULL;
    const Type **types = NEW_ARRAY(checker->arena, const Type *, count);
    for (size_t i = 0; i < count; i++) {
        if (is_error(items[i])) return items[i];
        types[i] = items[i]->type;
        if (common) common = type_unify(&checker->types, common, types[i]);
        // Among quantities, a difference is a slip.
        if (!common && types[0]->kind == TYPE_QUANTITY)
            return units_disagree(checker, items[i]->span, "make a list of", items[0], items[i]);
    }
    const Type *type = common ? type_list(&checker->types, common, (int64_t)count)
                              : type_mixed(&checker->types, types, count);
    return typed_list(checker, span, type, make(checker, EXPR_LIST, type, span, items, count));
}

static uint32_t take_loop_slots(Scope *scope) {
    scope->function->slot_count += 2;
    return scope->function->slot_count - 2;
}

static const Expr *make_loop(Checker *checker, Span span, LoopMode mode, uint32_t slot, const Expr *list,
                             const Expr *body) {
    const Type *type = checker->nothing, *item = body->type;
    int64_t length = list->type->length;
    if (is_error(body)) return body;
    if (mode == LOOP_COLLECT) type = type_list(&checker->types, item, length);
    if (mode == LOOP_CONCATENATE && item->kind == TYPE_MIXED && !item->length) return body;
    if (mode == LOOP_CONCATENATE && item->kind != TYPE_LIST) {
        report(checker, E_TYPE, span, "a list that is filtered or joined must have items of one type");
        return make_error(checker);
    }
    if (mode == LOOP_CONCATENATE) {
        bool is_known = length >= 0 && item->length >= 0 && (double)length * (double)item->length < 1e9;
        type = type_list(&checker->types, item->item, is_known ? length * item->length : UNKNOWN_LENGTH);
    }
    return typed_list(
        checker, span, type,
        with_detail(with_slot(make(checker, EXPR_FOR, type, span, CHILDREN(list, body)), slot), mode));
}

static const Expr *flatten(Checker *checker, Scope *scope, Span span, const Expr *lists) {
    if (is_error(lists) || !lists->type->length) return lists;
    uint32_t slot = take_loop_slots(scope);
    const Type *item = lists->type->kind == TYPE_LIST ? lists->type->item : lists->type;
    return make_loop(checker, span, LOOP_CONCATENATE, slot, lists,
                     with_slot(make(checker, EXPR_LOCAL, item, span, NULL, 0), slot));
}

const Expr *join_lists(Checker *checker, Scope *scope, Span span, const Expr *a, const Expr *b) {
    enum { LONGEST_UNROLLED = 256 };
    const Expr *parts[2] = {a, b}, *stores[2];
    for (int k = 0; k < 2; k++)
        if (parts[k]->type->length < 0 || parts[k]->type->length > LONGEST_UNROLLED)
            return flatten(checker, scope, span, make_list(checker, span, parts, 2));
    ExprList items = {0};
    for (int k = 0; k < 2; k++) {
        const Expr *held = hold(checker, scope, parts[k], &stores[k]);
        for (uint32_t i = 0; i < held->type->length; i++)
            APPEND(checker->arena, items, make_member(checker, held, i, parts[k]->span));
    }
    return make_block(checker,
                      CHILDREN(stores[0], stores[1], make_list(checker, span, items.items, items.count)));
}

const Expr *list_of_range(Checker *checker, Scope *scope, const Expr *range) {
    if (!type_conform(&checker->types, checker->number, range->type->item)) {
        report(checker, E_TYPE, range->span,
               "only a range of plain numbers can be counted through, but this is %s",
               describe(checker, range->type))
            ->hint = "count with plain numbers, and multiply: `i * 2 m`";
        return make_error(checker);
    }
    const Expr *store = checker->empty, *ends[2];
    if (range->kind != EXPR_LIST) range = hold(checker, scope, range, &store);
    for (uint32_t k = 0; k < 2; k++)
        ends[k] = range->kind == EXPR_LIST ? range->children[k] : make_member(checker, range, k, range->span);
    int64_t length = UNKNOWN_LENGTH;
    if (ends[0]->kind == EXPR_NUMBER && ends[1]->kind == EXPR_NUMBER)
        length = (int64_t)fmin(fmax(floor(ends[1]->numbers[0]) - ceil(ends[0]->numbers[0]) + 1, 0), 1e9);
    const Type *type = type_list(&checker->types, checker->number, length);
    return make_block(checker, CHILDREN(store, make(checker, EXPR_SEQUENCE, type, range->span, ends, 2)));
}

static const Expr *unroll(Checker *checker, Scope *scope, const Node *loop, const Expr *list, LoopMode mode,
                          LoopBody *body, const void *context) {
    const Expr *store, *held = hold(checker, scope, list, &store);
    ExprList turns = {0};
    for (uint32_t i = 0; i < list->type->length && goes_on(checker, loop->span); i++) {
        Scope *inner = scope_open(checker, scope, scope->function);
        const Expr *item = make_member(checker, held, i, list->span);
        uint32_t slot = scope_bind(checker, inner, loop, item->type, scope->function->slot_count++)->slot;
        const Expr *turn =
            body(checker, inner, context, make_number(checker, checker->number, loop->span, i));
        APPEND(checker->arena, turns, make_block(checker, CHILDREN(make_store(checker, slot, item), turn)));
    }
    const Expr *result = mode == LOOP_DISCARD ? make_block(checker, turns.items, turns.count)
                                              : make_list(checker, loop->span, turns.items, turns.count);
    if (mode == LOOP_CONCATENATE) result = flatten(checker, scope, loop->span, result);
    return make_block(checker, CHILDREN(store, result));
}

const Expr *check_loop(Checker *checker, Scope *scope, const Node *loop, LoopMode mode, LoopBody *body,
                       const void *context) {
    const Expr *list = check_expression(checker, scope, loop->first);
    bool counts = list->type->kind == TYPE_RANGE;
    if (counts) list = list_of_range(checker, scope, list);
    note_empty_loop(checker, scope, loop, list->type, body, context);
    // A loop that is known to be empty is not checked, so it can index a list that is empty too.
    if (list->type->kind == TYPE_MIXED || (list->type->kind == TYPE_LIST && !list->type->length))
        return unroll(checker, scope, loop, list, mode, body, context);
    if (!is_error(list) && list->type->kind != TYPE_LIST) {
        report(checker, E_TYPE, list->span, "`for` goes through a list or a range, but this is %s",
               describe(checker, list->type));
        list = make_error(checker);
    }
    Scope *inner = scope_open(checker, scope, scope->function);
    uint32_t slot = take_loop_slots(scope);
    scope_bind(checker, inner, loop, is_error(list) ? checker->error : list->type->item, slot);
    // Through a range the number itself is the key, so that widening the range moves nothing.
    const Expr *key =
        with_slot(make(checker, EXPR_LOCAL, checker->number, loop->span, NULL, 0), slot + !counts);
    const Expr *turn = body(checker, inner, context, key);
    return is_error(list) ? list : make_loop(checker, loop->span, mode, slot, list, turn);
}

typedef struct {
    const Node *whole, *clause;
} Clauses;

static const Expr *check_item(Checker *checker, Scope *scope, const void *context, const Expr *key) {
    (void)key;
    const Clauses *clauses = context;
    return check_expression(checker, scope, clauses->whole->first);
}

// Gives the list that the remaining clauses make.
static const Expr *check_clauses(Checker *checker, Scope *scope, const void *context, const Expr *key) {
    const Clauses *clauses = context;
    const Node *clause = clauses->clause;
    Span span = clauses->whole->span;
    if (!clause) return make_list(checker, span, CHILDREN(check_item(checker, scope, context, key)));
    Clauses rest = {clauses->whole, clause->next};
    if (clause->kind == NODE_FOR_CLAUSE)
        return rest.clause ? check_loop(checker, scope, clause, LOOP_CONCATENATE, check_clauses, &rest)
                           : check_loop(checker, scope, clause, LOOP_COLLECT, check_item, &rest);
    const Expr *condition = coerce(checker, check_expression(checker, scope, clause->first), checker->truth,
                                   "a condition is", NULL);
    const Expr *kept = check_clauses(checker, scope, &rest, key), *none = make_list(checker, span, NULL, 0);
    const Type *type = type_unify(&checker->types, kept->type, none->type);
    return make(checker, EXPR_IF, type ? type : kept->type, span, CHILDREN(condition, kept, none));
}

const Expr *check_comprehension(Checker *checker, Scope *scope, const Node *node) {
    enum { MAX_CLAUSES = 16 };
    int count = 0;
    EACH_NODE(clause, node->first->next) count++;
    if (count > MAX_CLAUSES) {
        report(checker, E_NESTING, node->span, "a list can have at most %d `for` and `if` clauses",
               MAX_CLAUSES);
        return make_error(checker);
    }
    const Expr *list = check_clauses(checker, scope, &(Clauses){node, node->first->next}, NULL);
    return recast(checker, list, list->type, node->span);
}

const Expr *check_index(Checker *checker, Scope *scope, const Node *node) {
    const Expr *list = check_expression(checker, scope, node->first);
    const Expr *index = coerce(checker, check_expression(checker, scope, node->first->next), checker->number,
                               "an index is", NULL);
    if (is_error(list) || is_error(index)) return make_error(checker);
    int64_t length = list->type->length;
    bool is_fixed = index->kind == EXPR_NUMBER && length != UNKNOWN_LENGTH;
    double at = is_fixed ? index->numbers[0] : 0;
    if (!type_is_list(list->type))
        report(checker, E_TYPE, list->span, "only a list has items, but this is %s",
               describe(checker, list->type));
    else if (is_fixed && !(at >= 0 && at < (double)length && at == floor(at)))
        report(checker, E_ARITHMETIC, index->span, "there is no item %g in a list of %d; items count from 0",
               at, (int)length);
    else if (is_fixed)
        return make_member(checker, list, (uint32_t)at, node->span);
    else if (list->type->kind == TYPE_MIXED)
        report(checker, E_NOT_CONSTANT, index->span, "the index into %s must be a constant",
               describe(checker, list->type));
    else
        return make(checker, EXPR_ITEM, list->type->item, node->span, CHILDREN(list, index));
    return make_error(checker);
}
