// Reads type annotations, and fits values to them.
#include "lang/check/checker.h"

#include <math.h>

enum { MAX_COUNT = 1000000 };

static const struct {
    const char *name;
    Type type;
} named_types[] = {
    {"number", {TYPE_QUANTITY, 1, .dimension = {0, 0, 0}}},
    {"length", {TYPE_QUANTITY, 1, .dimension = {1, 0, 0}}},
    {"area", {TYPE_QUANTITY, 1, .dimension = {2, 0, 0}}},
    {"volume", {TYPE_QUANTITY, 1, .dimension = {3, 0, 0}}},
    {"angle", {TYPE_QUANTITY, 1, .dimension = {0, 1, 0}}},
    {"time", {TYPE_QUANTITY, 1, .dimension = {0, 0, 1}}},
    {"point", {TYPE_QUANTITY, 3, .is_point = true, .dimension = {1, 0, 0}}},
    {"vector", {TYPE_QUANTITY, 3, .dimension = {1, 0, 0}}},
    {"direction", {TYPE_QUANTITY, 3, .dimension = {0, 0, 0}}},
    {"count", {TYPE_COUNT, .length = UNKNOWN_LENGTH}},
    {"bool", {.kind = TYPE_BOOL}},
    {"text", {.kind = TYPE_TEXT}},
    {"shape", {.kind = PATTERN_SHAPE}},
    {"any", {.kind = PATTERN_ANY}},
};

const char *type_name(size_t index) {
    return index < COUNT_OF(named_types) ? named_types[index].name : NULL;
}

static const Type *named_type(Checker *checker, const Scope *scope, const Node *node) {
    for (size_t i = 0; i < COUNT_OF(named_types); i++)
        if (!strcmp(named_types[i].name, node->name))
            return type_intern(&checker->types, &named_types[i].type);
    const Binding *binding = scope_find(checker, scope, DEFINITIONS, node->name);
    note_name(checker, scope, ROLE_TYPE, node, binding);
    if (binding && binding->node->kind == NODE_DEFINITION && binding->node->detail != DEFINES_FUNCTION)
        return type_intern(&checker->types, &(Type){PATTERN_DEFINITION, .definition = binding->node});
    if (checker->names_are_missing || (binding && binding->node->kind == NODE_BROKEN)) return checker->error;
    Suggestion suggestion = {.word = node->name};
    for (size_t i = 0; i < COUNT_OF(named_types); i++) suggestion_consider(&suggestion, named_types[i].name);
    Diagnostic *diagnostic =
        report(checker, E_UNKNOWN_NAME, node->span, "there is no type called `%s`", node->name);
    if (!suggestion_offer(&suggestion, &checker->session->diagnostics, diagnostic))
        diagnostic->hint = "the usual types are number, length, angle, point, vector and shape";
    return checker->error;
}

static const Type *tuple_type(Checker *checker, const Scope *scope, const Node *node) {
    const Type *component = check_annotation(checker, scope, node->first);
    int size = 0;
    EACH_NODE(child, node->first) {
        if (++size > 3 || check_annotation(checker, scope, child) != component) return NULL;
    }
    if (component->kind == TYPE_ERROR) return component;
    return component->size == 1 ? type_quantity(&checker->types, component->dimension, size) : NULL;
}

const Type *check_annotation(Checker *checker, const Scope *scope, const Node *node) {
    const Node *first = node->first;
    const Type *type = NULL;
    if (node->kind == NODE_ABSENT) return type_plain(&checker->types, PATTERN_ANY);
    if (node->kind == NODE_NAME) return named_type(checker, scope, node);
    if (node->kind == NODE_TUPLE) type = tuple_type(checker, scope, node);
    if (node->kind == NODE_LIST && first && !first->next)
        type = type_list(&checker->types, check_annotation(checker, scope, first), UNKNOWN_LENGTH);
    if (node->kind == NODE_CALL && first->kind == NODE_NAME && !strcmp(first->name, "range") && first->next &&
        !first->next->next)
        type = type_range(&checker->types, check_annotation(checker, scope, first->next->first));
    if (type) return type;
    report(checker, E_TYPE, node->span, "this is not a type")->hint =
        "types look like `length`, `(length, length)`, `[point]` and `range(length)`";
    return checker->error;
}

static bool lacks_unit(const Expr *value, const Type *wanted) {
    return wanted->kind == TYPE_QUANTITY && value->type->kind == TYPE_QUANTITY &&
           dimensions_equal(value->type->dimension, DIMENSIONLESS) &&
           !dimensions_equal(wanted->dimension, DIMENSIONLESS);
}

static void suggest_unit(Checker *checker, Diagnostic *diagnostic, const Expr *value, const Type *wanted) {
    const char *text = source_text(checker, value->span),
               *unit = dimension_unit(checker->arena, wanted->dimension);
    bool is_literal = !text[strspn(text, "0123456789.e-+(), ")] && !strstr(text, "..."),
         is_length = !strcmp(unit, "m");
    if (!is_literal || strpbrk(unit, " -"))
        diagnostic->hint = "multiply it by a quantity with the right unit";
    else
        offer_replacements(checker->arena, diagnostic, arena_format(checker->arena, "%s %s", text, unit),
                           is_length && value->type->size == 1 ? arena_format(checker->arena, "%s cm", text)
                                                               : NULL);
}

const Expr *units_disagree(Checker *checker, Span span, const char *action, const Expr *a, const Expr *b) {
    const Expr *bare = lacks_unit(a, b->type)   ? a
                       : lacks_unit(b, a->type) ? b
                                                : NULL,
               *other = bare == a ? b : a;
    if (bare && bare->kind == EXPR_NUMBER) {
        suggest_unit(checker,
                     report(checker, E_MISSING_UNIT, bare->span, "%s has no unit, but it goes with %s",
                            source_text(checker, bare->span), describe(checker, other->type)),
                     bare, other->type);
    } else {
        bool are_alike = a->type->kind == TYPE_QUANTITY && b->type->kind == TYPE_QUANTITY &&
                         !dimensions_equal(a->type->dimension, b->type->dimension);
        report(checker, are_alike ? E_DIMENSION : E_TYPE, span, "cannot %s %s and %s", action,
               describe(checker, a->type), describe(checker, b->type));
    }
    return make_error(checker);
}

static const char *hint_for(const Type *pattern, const Type *type) {
    if (pattern->kind == TYPE_LIST && !type_is_list(type)) return "a list goes in square brackets";
    if (pattern->kind == TYPE_RANGE) return "a range is written `low .. high`";
    if (pattern->size == 3 && type->size != 3) return "write three values in brackets, such as `(1, 2, 3) m`";
    if (pattern->size == 1 && pattern->dimension.length == 1 && type->size == 1 && type->dimension.length > 1)
        return "take a root, or divide by a length such as `1 m`";
    if (pattern->kind == PATTERN_SHAPE && type->size == 1)
        return "leave out the point, to get the shape itself";
    if (pattern->size == 1 && type_is_shape(type))
        return "apply the shape to a point, as in `sphere(...)(p)`";
    return NULL;
}

static const Expr *mismatch(Checker *checker, const Expr *value, const Type *pattern, const char *subject,
                            Name name) {
    const char *start = name ? arena_format(checker->arena, "%s`%s` is", subject, name) : subject;
    const char *wanted = describe(checker, pattern);
    bool same_size = pattern->kind == TYPE_QUANTITY && pattern->size == value->type->size;
    if (same_size && lacks_unit(value, pattern))
        suggest_unit(checker,
                     report(checker, E_MISSING_UNIT, value->span, "%s %s, but %s has no unit", start, wanted,
                            source_text(checker, value->span)),
                     value, pattern);
    else
        report(checker, same_size ? E_DIMENSION : E_TYPE, value->span, "%s %s, but this is %s", start, wanted,
               describe(checker, value->type))
            ->hint = hint_for(pattern, value->type);
    return make_error(checker);
}

static const Expr *coerce_count(Checker *checker, const Expr *value, const char *subject, Name name) {
    value = coerce(checker, value, checker->number, subject, name);
    if (is_error(value)) return value;
    double count = value->kind == EXPR_NUMBER ? value->numbers[0] : 0;
    if (value->kind != EXPR_NUMBER)
        report(checker, E_NOT_CONSTANT, value->span, "a count must be known to the compiler, and this is not")
            ->hint = "use a number, or a `param` of type `count`";
    else if (count != floor(count) || count < 0 || count > MAX_COUNT)
        report(checker, E_TYPE, value->span, "a count is a whole number from 0 to %d, but this is %g",
               MAX_COUNT, count);
    else
        return recast(checker, value,
                      type_intern(&checker->types, &(Type){TYPE_COUNT, .length = (int64_t)count}),
                      value->span);
    return make_error(checker);
}

// Goes into a list or a range that is written out, so that a message points at the item.
static const Expr *coerce_items(Checker *checker, const Expr *value, const Type *pattern, Name name) {
    const Expr **items = NEW_ARRAY(checker->arena, const Expr *, value->count);
    const char *subject = pattern->kind == TYPE_RANGE ? "each end of " : "each item of ";
    for (uint32_t i = 0; i < value->count; i++) {
        items[i] = coerce(checker, value->children[i], pattern->item, name ? subject : "each item is", name);
        if (is_error(items[i])) return items[i];
    }
    if (pattern->kind == TYPE_LIST) return make_list(checker, value->span, items, value->count);
    return make(checker, EXPR_LIST, type_range(&checker->types, items[0]->type), value->span, items, 2);
}

// A random value goes through a function, so that it is drawn once for both ends.
static const Expr *range_of_one(Checker *checker, const Expr *value, const Type *pattern, Name name) {
    const Expr *end = value->is_random ? make(checker, EXPR_LOCAL, value->type, value->span, NULL, 0) : value;
    const Expr *range = coerce_items(
        checker, make(checker, EXPR_LIST, pattern, value->span, CHILDREN(end, end)), pattern, name);
    if (!value->is_random) return range;
    Function *function = NEW(checker->arena, Function);
    *function = (Function){.body = range, .parameter_count = 1, .slot_count = 1};
    return make_call(checker, function, value->span, CHILDREN(value));
}

const Expr *coerce(Checker *checker, const Expr *value, const Type *pattern, const char *subject, Name name) {
    const Type *type = type_conform(&checker->types, pattern, value->type);
    if (type) return recast(checker, value, type, value->span);
    if (pattern->kind == TYPE_COUNT) return coerce_count(checker, value, subject, name);
    bool same_kind = pattern->kind == TYPE_RANGE ? value->type->kind == TYPE_RANGE
                                                 : pattern->kind == TYPE_LIST && type_is_list(value->type);
    if (same_kind && value->kind == EXPR_LIST) return coerce_items(checker, value, pattern, name);
    if (pattern->kind == TYPE_RANGE && value->type->size == 1 && pattern->item->size == 1)
        return range_of_one(checker, value, pattern, name);
    return mismatch(checker, value, pattern, subject, name);
}
