// What the checkers of the built-in functions share.
#ifndef VFR_LANG_CHECK_BUILTINS_H
#define VFR_LANG_CHECK_BUILTINS_H

#include "lang/check/checker.h"

// One call, whose arguments are checked and are as many as the function takes.
typedef struct {
    Checker *checker;
    Scope *scope;
    Span span;
    const char *name;
    int detail;
    const Expr **arguments;
    size_t count;
} Use;

static inline const Expr *argument_as(const Use *use, size_t index, const Type *type) {
    return coerce(use->checker, use->arguments[index], type,
                  arena_format(use->checker->arena, "argument %zu of `%s` is", index + 1, use->name), NULL);
}

static inline const Expr *operate(const Use *use, Operator operation, const Expr *a, const Expr *b) {
    return apply_operator(use->checker, use->scope, operation, use->span, a, b);
}

static inline const Expr *constant(const Use *use, double value) {
    return make_number(use->checker, use->checker->number, use->span, value);
}

static inline const Expr *node_of(const Use *use, ExprKind kind, const Type *type,
                                  const Expr *const *children, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_error(children[i])) return children[i];
    return with_detail(make(use->checker, kind, type, use->span, children, count), use->detail);
}

static inline const Expr *wrong_type(const Use *use, const char *wanted) {
    report(use->checker, E_TYPE, use->arguments[0]->span, "`%s` takes %s, but this is %s", use->name, wanted,
           describe(use->checker, use->arguments[0]->type));
    return make_error(use->checker);
}

// services.c
const Expr *check_placement(const Use *use);
const Expr *check_service(const Use *use);
const Expr *check_post(const Use *use);
const Expr *check_search(const Use *use);
const Expr *check_posted(Checker *checker, Scope *scope, const Node *call);

#endif
