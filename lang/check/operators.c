// The types of arithmetic, comparisons and ranges.
#include "lang/check/checker.h"

#include <math.h>
#include <stdlib.h>

static const char *const spellings[] = {
#define X(name, spelling) spelling,
    OPERATORS(X)
#undef X
};

// Each of a's exponents times `a_factor`, plus b's times `b_factor`. NULL if that is no dimension.
static const Type *combined_type(Checker *checker, Span span, const Type *a, double a_factor, const Type *b,
                                 double b_factor) {
    double exponents[] = {a->dimension.length * a_factor + b->dimension.length * b_factor,
                          a->dimension.angle * a_factor + b->dimension.angle * b_factor,
                          a->dimension.time * a_factor + b->dimension.time * b_factor};
    for (int k = 0; k < 3; k++) {
        if (exponents[k] != floor(exponents[k]))
            report(checker, E_DIMENSION, span, "cannot take the square root of %s", describe(checker, a))
                ->hint = "the root of an area is a length";
        else if (fabs(exponents[k]) > MAX_EXPONENT)
            report(checker, E_DIMENSION, span, "a unit can be raised to a power of at most %d", MAX_EXPONENT);
        else
            continue;
        return checker->error;
    }
    return type_quantity(&checker->types,
                         (Dimension){(int8_t)exponents[0], (int8_t)exponents[1], (int8_t)exponents[2]},
                         a->size > b->size ? a->size : b->size);
}

static const Expr *unary(Checker *checker, Operator operation, Span span, const Expr *a) {
    const Type *type = a->type->is_point ? type_quantity(&checker->types, LENGTH, 3) : a->type;
    if (operation == OPERATOR_SQRT) type = combined_type(checker, span, a->type, 0.5, a->type, 0);
    if (operation == OPERATOR_FLOOR && !dimensions_equal(type->dimension, DIMENSIONLESS)) {
        report(checker, E_DIMENSION, a->span, "`floor` takes a plain number, but this is %s",
               describe(checker, type))
            ->hint = "divide it by the step to round to";
        return make_error(checker);
    }
    return make_arithmetic(checker, operation, type, span, a, NULL);
}

static const char *action_of(Operator operation) {
    if (operation == OPERATOR_RANGE) return "make a range of";
    return operation == OPERATOR_ADD ? "add" : operation == OPERATOR_SUBTRACT ? "subtract" : "compare";
}

// For operands of one dimension, of which one may be a number beside a vector.
static const Expr *alike(Checker *checker, Operator operation, Span span, const Expr *a, const Expr *b) {
    const Type *x = a->type, *y = b->type;
    bool is_sum = operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT;
    if ((!x->is_zero && !y->is_zero && !dimensions_equal(x->dimension, y->dimension)) ||
        (is_sum && (x->is_point || y->is_point) && x->size != y->size))
        return units_disagree(checker, span, action_of(operation), a, b);
    Type type = x->is_zero ? *y : *x;
    type.size = x->size > y->size ? x->size : y->size;
    type.is_point = is_sum && x->is_point != y->is_point && (x->is_point || operation == OPERATOR_ADD);
    return make_arithmetic(checker, operation, type_intern(&checker->types, &type), span, a, b);
}

static const Expr *choose(Checker *checker, Span span, const Expr *condition, const Expr *yes,
                          const Expr *no) {
    return make(checker, EXPR_IF, checker->truth, span, CHILDREN(condition, yes, no));
}

static const Expr *logic(Checker *checker, Operator operation, Span span, const Expr *a, const Expr *b) {
    const char *subject = arena_format(checker->arena, "`%s` takes", spellings[operation]);
    const Expr *yes = make_number(checker, checker->truth, span, 1),
               *no = make_number(checker, checker->truth, span, 0);
    a = coerce(checker, a, checker->truth, subject, NULL);
    if (operation == OPERATOR_NOT) return choose(checker, span, a, no, yes);
    b = coerce(checker, b, checker->truth, subject, NULL);
    return operation == OPERATOR_AND ? choose(checker, span, a, b, no) : choose(checker, span, a, yes, b);
}

static const Expr *comparison(Checker *checker, Operator operation, Span span, const Expr *a, const Expr *b) {
    if (a->type->size != 1 || b->type->size != 1) {
        report(checker, E_TYPE, span, "cannot compare vectors by size")->hint =
            "compare a component, or `min` or `max` of one";
        return make_error(checker);
    }
    if (!type_unify(&checker->types, a->type, b->type)) return units_disagree(checker, span, "compare", a, b);
    switch (operation) {
    case OPERATOR_GREATER: return make_arithmetic(checker, OPERATOR_LESS, checker->truth, span, b, a);
    case OPERATOR_GREATER_EQUAL:
        return make_arithmetic(checker, OPERATOR_LESS_EQUAL, checker->truth, span, b, a);
    default: return make_arithmetic(checker, operation, checker->truth, span, a, b);
    }
}

static const Expr *equality(Checker *checker, Scope *scope, Span span, const Expr *a, const Expr *b) {
    const Type *type = type_unify(&checker->types, a->type, b->type);
    if (!type || !(type->size || type->kind == TYPE_TEXT || type == checker->truth))
        return units_disagree(checker, span, "compare", a, b);
    if (type->size == 1 || type->kind == TYPE_TEXT)
        return make_arithmetic(checker, OPERATOR_EQUAL, checker->truth, span, a, b);
    const Expr *stores[2], *equal = NULL;
    a = hold(checker, scope, a, &stores[0]);
    b = hold(checker, scope, b, &stores[1]);
    if (type == checker->truth)
        equal = choose(checker, span, a, b, logic(checker, OPERATOR_NOT, span, b, NULL));
    for (uint32_t k = 0; k < type->size; k++) {
        const Expr *component = equality(checker, scope, span, make_member(checker, a, k, span),
                                         make_member(checker, b, k, span));
        equal = k ? logic(checker, OPERATOR_AND, span, equal, component) : component;
    }
    return make_block(checker, CHILDREN(stores[0], stores[1], equal));
}

// By squaring, so that an even power's bounds are never negative.
static const Expr *constant_power(Checker *checker, Scope *scope, Span span, const Expr *base, int exponent) {
    if (exponent == 1) return base;
    const Expr *store,
        *held = hold(checker, scope,
                     exponent % 2 ? base : constant_power(checker, scope, span, base, exponent / 2), &store);
    const Expr *other = exponent % 2 ? constant_power(checker, scope, span, held, exponent - 1) : held;
    return make_block(checker,
                      CHILDREN(store, apply_operator(checker, scope, OPERATOR_MULTIPLY, span, held, other)));
}

static const Expr *power(Checker *checker, Scope *scope, Span span, const Expr *base, const Expr *exponent) {
    exponent = coerce(checker, exponent, checker->number, "a power is", NULL);
    if (is_error(exponent)) return exponent;
    double whole = exponent->kind == EXPR_NUMBER ? exponent->numbers[0] : NAN;
    if (!(whole == floor(whole) && fabs(whole) <= 64)) {
        report(checker, E_NOT_CONSTANT, exponent->span,
               "a power must be a constant whole number from -64 to 64")
            ->hint = "`sqrt` gives a root, and `power(x, n)` takes any whole number";
        return make_error(checker);
    }
    const Expr *one =
        make_number(checker, type_quantity(&checker->types, DIMENSIONLESS, base->type->size), span, 1);
    const Expr *result = whole == 0 ? one : constant_power(checker, scope, span, base, abs((int)whole));
    return whole < 0 ? apply_operator(checker, scope, OPERATOR_DIVIDE, span, one, result) : result;
}

static const Expr *range(Checker *checker, Span span, const Expr *low, const Expr *high) {
    const Type *item = type_unify(&checker->types, low->type, high->type);
    if (!item) return units_disagree(checker, span, action_of(OPERATOR_RANGE), low, high);
    return make(checker, EXPR_LIST, type_range(&checker->types, item), span, CHILDREN(low, high));
}

static bool is_quantity(Checker *checker, Operator operation, const Expr *operand) {
    if (operand->type->kind == TYPE_QUANTITY) return true;
    report(checker, E_TYPE, operand->span, "`%s` needs a number or a vector, but this is %s",
           spellings[operation], describe(checker, operand->type))
        ->hint = type_is_shape(operand->type)
                     ? "combine shapes with `union` and `subtract`, or apply one to a point: `sphere(...)(p)`"
                     : NULL;
    return false;
}

const Expr *apply_operator(Checker *checker, Scope *scope, Operator operation, Span span, const Expr *a,
                           const Expr *b) {
    if (is_error(a) || (b && is_error(b))) return make_error(checker);
    if (operation == OPERATOR_AND || operation == OPERATOR_OR || operation == OPERATOR_NOT)
        return logic(checker, operation, span, a, b);
    if (operation == OPERATOR_EQUAL) return equality(checker, scope, span, a, b);
    if (operation == OPERATOR_NOT_EQUAL)
        return apply_operator(checker, scope, OPERATOR_NOT, span, equality(checker, scope, span, a, b), NULL);
    if (operation == OPERATOR_ADD && type_is_list(a->type) && b && type_is_list(b->type))
        return join_lists(checker, scope, span, a, b);
    if (!is_quantity(checker, operation, a) || (b && !is_quantity(checker, operation, b)))
        return make_error(checker);
    if (!b) return unary(checker, operation, span, a);
    if (a->type->size != b->type->size && a->type->size != 1 && b->type->size != 1)
        return units_disagree(checker, span, "combine", a, b);
    switch (operation) {
    case OPERATOR_MULTIPLY:
    case OPERATOR_DIVIDE: {
        const Type *type =
            combined_type(checker, span, a->type, 1, b->type, operation == OPERATOR_DIVIDE ? -1 : 1);
        return make_arithmetic(checker, operation, type, span, a, b);
    }
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
    case OPERATOR_MIN:
    case OPERATOR_MAX: return alike(checker, operation, span, a, b);
    case OPERATOR_POWER: return power(checker, scope, span, a, b);
    case OPERATOR_RANGE: return range(checker, span, a, b);
    default: return comparison(checker, operation, span, a, b);
    }
}
