// Checks an expression by its kind, and the blocks that functions and shapes are made of.
#include "lang/check/checker.h"
#include "lang/check/units.h"

enum { MAX_DEPTH = 1000 };

static const Expr *check_number(Checker *checker, const Node *node) {
    Type type = {TYPE_QUANTITY, 1, .is_zero = node->number == 0};
    return make_number(checker, type_intern(&checker->types, &type), node->span, node->number);
}

static const Expr *check_name(Checker *checker, Scope *scope, const Node *node) {
    Binding *value = scope_find(checker, scope, VALUES, node->name);
    note_name(checker, scope, ROLE_VALUE, node, value);
    if (value) return refer_to(checker, scope, value, node->span);
    if (!strcmp(node->name, "true") || !strcmp(node->name, "false"))
        return make_number(checker, checker->truth, node->span, node->name[0] == 't');
    // A shape or a record that needs no arguments needs no brackets.
    Binding *definition = scope_find(checker, scope, DEFINITIONS, node->name);
    note_name(checker, scope, ROLE_VALUE, node, definition);
    if (definition &&
        (definition->node->detail == DEFINES_SHAPE || definition->node->detail == DEFINES_RECORD))
        return call_definition(checker, scope, definition, NULL, node->span);
    if (!definition && !is_builtin(node->name)) return unknown_name(checker, scope, VALUES, node, "value");
    report(checker, E_TYPE, node->span, "`%s` is not a value", node->name)->hint =
        definition && definition->node->detail == DEFINES_GROUP
            ? "it is a kind of feature; name one of that kind"
            : "call it, with its arguments in brackets";
    return make_error(checker);
}

static const Expr *apply_unit(Checker *checker, const Expr *value, const Unit *unit, const Node *node) {
    if (is_error(value)) return value;
    if (value->type->kind != TYPE_QUANTITY || !dimensions_equal(value->type->dimension, DIMENSIONLESS)) {
        report(checker, E_DIMENSION, node->name_span, "a unit follows plain numbers, but this follows %s",
               describe(checker, value->type))
            ->hint = "give the unit once";
        return make_error(checker);
    }
    const Type *type = type_quantity(&checker->types, unit->dimension, value->type->size);
    if (unit->times == unit->per) return recast(checker, value, type, node->span);
    const Expr *factor = make_number(checker, checker->number, node->span, unit->times * unit->per);
    return make_arithmetic(checker, unit->per > 1 ? OPERATOR_DIVIDE : OPERATOR_MULTIPLY, type, node->span,
                           value, factor);
}

static const Expr *check_unit(Checker *checker, Scope *scope, const Node *node) {
    const Expr *value = check_expression(checker, scope, node->first);
    const Unit *unit = unit_find(node->name);
    note_name(checker, scope, ROLE_UNIT, node, NULL);
    if (!unit) {
        Diagnostic *diagnostic =
            report(checker, E_UNKNOWN_UNIT, node->name_span, "there is no unit called `%s`", node->name);
        if (scope_find(checker, scope, VALUES, node->name))
            diagnostic->hint = "to multiply, write `*`";
        else if (!suggestion_offer(&(Suggestion){.best = unit_suggest(node->name)},
                                   &checker->session->diagnostics, diagnostic))
            diagnostic->hint = "the units are mm, cm, m, km, m2, m3, deg, rad, ms and s";
        return make_error(checker);
    }
    if (value->type->kind != TYPE_RANGE) return apply_unit(checker, value, unit, node);
    const Expr *store, *range = hold(checker, scope, value, &store), *ends[2];
    for (uint32_t k = 0; k < 2; k++)
        ends[k] = apply_unit(checker, make_member(checker, range, k, node->span), unit, node);
    return make_block(checker, CHILDREN(store, apply_operator(checker, scope, OPERATOR_RANGE, node->span,
                                                              ends[0], ends[1])));
}

static const Expr *make_vector(Checker *checker, Span span, const Expr *const *components, size_t count) {
    const Expr *typical = components[0];
    bool is_constant = true;
    for (size_t k = 0; k < count; k++) {
        const Expr *component = components[k];
        if (is_error(component)) return component;
        if (component->type->size != 1) {
            report(checker, E_TYPE, component->span,
                   "a vector's component is a single number, but this is %s",
                   describe(checker, component->type));
            return make_error(checker);
        }
        if (!type_unify(&checker->types, typical->type, component->type))
            return units_disagree(checker, span, "make a vector of", typical, component);
        if (typical->type->is_zero) typical = component;
        is_constant &= component->kind == EXPR_NUMBER;
    }
    Type type = *typical->type;
    type.size = (uint8_t)count;
    Expr *vector = make(checker, is_constant ? EXPR_NUMBER : EXPR_VECTOR, type_intern(&checker->types, &type),
                        span, components, is_constant ? 0 : count);
    for (size_t k = 0; is_constant && k < count; k++) vector->numbers[k] = components[k]->numbers[0];
    return vector;
}

static const Expr *check_items(Checker *checker, Scope *scope, const Node *node) {
    const Expr *few[4];
    ExprList items = {few, .capacity = COUNT_OF(few)};
    EACH_NODE(child, node->first) {
        const Expr *item = check_expression(checker, scope, child);
        APPEND(checker->arena, items, item);
    }
    if (node->kind == NODE_LIST) return make_list(checker, node->span, items.items, items.count);
    if (items.count == 1) return recast(checker, items.items[0], items.items[0]->type, node->span);
    if (items.count == 2 || items.count == 3)
        return make_vector(checker, node->span, items.items, items.count);
    report(checker, E_TYPE, node->span, "a vector has two or three components, but this has %zu", items.count)
        ->hint = "is one of these commas a decimal comma? The decimal mark is a point";
    return make_error(checker);
}

static const Expr *swizzle(Checker *checker, Scope *scope, const Expr *vector, Name letters, Span span) {
    if (!letters[1]) return make_member(checker, vector, (uint32_t)(letters[0] - 'x'), span);
    const Expr *store, *held = hold(checker, scope, vector, &store), *components[3];
    size_t count = strlen(letters);
    for (size_t k = 0; k < count; k++)
        components[k] = make_member(checker, held, (uint32_t)(letters[k] - 'x'), span);
    return make_block(checker, CHILDREN(store, make_vector(checker, span, components, count)));
}

static size_t *member_entry(Checker *checker, const Member *members, Name name) {
    const void *key[] = {members, name};
    return &table_enter(&checker->members, checker->arena, (const void *)key, sizeof key)->number;
}

// 1 + its index, or 0. The first search indexes all the members, since a group may have very many.
static size_t find_member(Checker *checker, const Member *members, size_t count, Name name) {
    if (!(*member_entry(checker, members, NULL))++)
        for (size_t i = 0; i < count; i++)
            *member_entry(checker, members, intern(checker->session, members[i].name)) = i + 1;
    return *member_entry(checker, members, name);
}

const Expr *select_member(Checker *checker, Scope *scope, const Expr *value, const Node *named) {
    static const Member range_members[] = {{.name = "low"}, {.name = "high"}};
    static const Member components[] = {{.name = "x"}, {.name = "y"}, {.name = "z"}};
    const Type *type = value->type;
    const Member *members = type->kind == TYPE_RANGE ? range_members : components;
    size_t count = type->kind == TYPE_RANGE ? 2
                   : type->size > 1         ? type->size
                                            : 0,
           letters = strlen(named->name);
    if (type->kind == TYPE_RECORD)
        members = type->function->members.items, count = type->function->members.count;
    size_t index = count && !type->size ? find_member(checker, members, count, named->name) : 0;
    note_member(checker, type, named, index ? &members[index - 1] : NULL);
    if (is_error(value)) return value;
    if (type->size > 1 && letters <= 3 && strspn(named->name, type->size == 2 ? "xy" : "xyz") == letters)
        return swizzle(checker, scope, value, named->name, named->span);
    if (index) return make_member(checker, value, (uint32_t)index - 1, named->span);
    Suggestion suggestion = {.word = named->name};
    for (uint32_t i = 0; i < count && may_consider(checker); i++)
        suggestion_consider(&suggestion, members[i].name);
    if (!checker->lacking) checker->lacking = type, checker->lacked = named->name;
    Diagnostic *diagnostic = report(checker, E_UNKNOWN_FIELD, named->name_span, "%s has no field `%s`",
                                    describe(checker, type), named->name);
    if (!suggestion_offer(&suggestion, &checker->session->diagnostics, diagnostic))
        for (uint32_t i = 0; i < count && i < 16; i++)
            diagnostic->hint =
                arena_format(checker->arena, "%s `%s`", i ? diagnostic->hint : "it has", members[i].name);
    return make_error(checker);
}

static const Expr *check_binary(Checker *checker, Scope *scope, const Node *node) {
    const Expr *left = check_expression(checker, scope, node->first);
    const Expr *right = check_expression(checker, scope, node->first->next);
    if (node->detail != OPERATOR_POWER || node->first->kind != NODE_UNIT)
        return apply_operator(checker, scope, node->detail, node->span, left, right);
    report(checker, E_SYNTAX, node->span, "this could raise the unit or the whole quantity")->hint =
        "write `3 m2` for an area, or `(3 m)^2`";
    return make_error(checker);
}

static const Expr *check_choice(Checker *checker, Scope *scope, const Node *node) {
    const Node *then = node->first->next, *otherwise = then->next;
    const Expr *condition = coerce(checker, check_expression(checker, scope, node->first), checker->truth,
                                   "a condition is", NULL);
    const Expr *yes = check_expression(checker, scope, then);
    if (otherwise->kind == NODE_ABSENT) {
        report(checker, E_TYPE, node->span, "an `if` that gives a value needs an `else`");
        return make_error(checker);
    }
    const Expr *no = check_expression(checker, scope, otherwise);
    const Type *type = type_unify(&checker->types, yes->type, no->type);
    if (!type) return units_disagree(checker, node->span, "choose between", yes, no);
    return make(checker, EXPR_IF, type, node->span, CHILDREN(condition, yes, no));
}

const Expr *check_let(Checker *checker, Scope *scope, const Node *node) {
    const Type *pattern = check_annotation(checker, scope, node->first->next);
    return coerce(checker, check_expression(checker, scope, node->first), pattern, "", node->name);
}

static bool is_expression(const Node *node) {
    return node->kind <= NODE_BLOCK;
}

const Expr *check_block(Checker *checker, Scope *scope, const Node *block, bool skips_requirements) {
    ExprList statements = {0};
    Scope *inner = scope_open(checker, scope, scope->function);
    const Expr *result = NULL;
    bool is_misplaced = false;
    EACH_NODE(node, block->first) {
        if (!goes_on(checker, node->span)) return make_error(checker);
        if (node->kind == NODE_LET) {
            const Expr *value = check_let(checker, inner, node);
            Binding *binding = scope_bind(checker, inner, node, value->type, scope->function->slot_count++);
            if (value->kind == EXPR_NUMBER) binding->constant = value;
            APPEND(checker->arena, statements, make_store(checker, binding->slot, value));
        } else if (node->kind == NODE_REQUIRE) {
            if (!skips_requirements)
                APPEND(checker->arena, statements, check_requirement(checker, inner, node));
        } else if (is_expression(node) && !node->next) {
            result = check_expression(checker, inner, node);
        } else {
            report(checker, E_MISPLACED, node->span,
                   is_expression(node) ? "this value is not used"
                                       : "only `let` and `require` can come before a value")
                ->hint = is_expression(node) ? "only the last line gives the result" : NULL;
            is_misplaced = true;
            if (is_expression(node)) note_skipped(checker, inner, node);
        }
    }
    if (!result && !is_misplaced)
        report(checker, E_MISPLACED, (Span){block->span.end - 1, block->span.end},
               "this block gives no value")
            ->hint = "its last line must be an expression";
    if (!result) return make_error(checker);
    APPEND(checker->arena, statements, result);
    return make_block(checker, statements.items, statements.count);
}

static const Expr *check_by_kind(Checker *checker, Scope *scope, const Node *node) {
    switch (node->kind) {
    case NODE_NUMBER: return check_number(checker, node);
    case NODE_TEXT: return make_text(checker, node->span, node->name);
    case NODE_NAME: return check_name(checker, scope, node);
    case NODE_UNIT: return check_unit(checker, scope, node);
    case NODE_TUPLE:
    case NODE_LIST: return check_items(checker, scope, node);
    case NODE_COMPREHENSION: return check_comprehension(checker, scope, node);
    case NODE_UNARY:
        return apply_operator(checker, scope, node->detail, node->span,
                              check_expression(checker, scope, node->first), NULL);
    case NODE_BINARY: return check_binary(checker, scope, node);
    case NODE_MEMBER:
        return select_member(checker, scope, check_expression(checker, scope, node->first), node);
    case NODE_INDEX: return check_index(checker, scope, node);
    case NODE_CALL: return check_call(checker, scope, node);
    case NODE_IF: return check_choice(checker, scope, node);
    default: return check_block(checker, scope, node, false);
    }
}

bool goes_on(Checker *checker, Span span) {
    return session_goes_on(checker->session, 0, checker->user_call.start ? checker->user_call : span);
}

bool descend(Checker *checker, Span span) {
    if (!goes_on(checker, span)) return false;
    if (--checker->steps_left >= 0 && checker->depth < MAX_DEPTH) return checker->depth++, true;
    report(checker, E_LIMIT, span,
           checker->steps_left < 0 ? "the recipe's functions and lists multiply into too much to check"
                                   : "calls and expressions nest too deeply to check");
    checker->session->diagnostics.has_stopped = true;
    return false;
}

const Expr *check_expression(Checker *checker, Scope *scope, const Node *node) {
    if (!descend(checker, node->span)) return make_error(checker);
    const Expr *expr = check_by_kind(checker, scope, node);
    checker->depth--;
    return expr;
}
