// Makes typed expressions, folding constants so that counts and indices can be known while checking.
#include "lang/check/checker.h"

#include <math.h>

bool is_in_library(const Checker *checker, Span span) {
    const Source *source = source_of(&checker->session->sources, span);
    return source && source->kind == SOURCE_LIBRARY;
}

// A fault that shows inside the standard library is put at the user's call.
Diagnostic *report(Checker *checker, DiagnosticCode code, Span span, const char *format, ...) {
    bool moves = checker->user_call.start && is_in_library(checker, span);
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnose_list(&checker->session->diagnostics, code,
                                           moves ? checker->user_call : span, format, arguments);
    va_end(arguments);
    if (!moves) return diagnostic;
    diagnostic->note = "this shows inside the standard library, here";
    diagnostic->note_span = span;
    return &checker->session->diagnostics.items[MAX_DIAGNOSTICS]; // a hint would be about the library's text
}

// For quoting in a message, so only the start of a long or broken line.
const char *source_text(Checker *checker, Span span) {
    const Source *source = source_of(&checker->session->sources, span);
    if (!source) return "";
    const char *text = source->text + (span.start - source->base);
    int length = 0, whole = (int)(span.end - span.start);
    while (length < whole && !strchr("\r\n", text[length]) && (length < 60 || (text[length] & 0xc0) == 0x80))
        length++;
    return arena_format(checker->arena, "%.*s%s", length, text, length < whole ? "..." : "");
}

Expr *make(Checker *checker, ExprKind kind, const Type *type, Span span, const Expr *const *children,
           size_t count) {
    Expr *expr = arena_allocate(checker->arena, sizeof *expr + count * sizeof(Expr *));
    *expr = (Expr){(uint8_t)kind, .is_random = kind == EXPR_RANDOM,     (uint32_t)count, span,
                   type,          .children = (const Expr **)(expr + 1)};
    for (size_t i = 0; i < count; i++) {
        expr->children[i] = children[i];
        expr->is_random |= children[i]->is_random;
    }
    checker->steps_left -= (int64_t)count;
    return expr;
}

Expr *with_slot(Expr *expr, uint32_t slot) {
    expr->slot = slot;
    return expr;
}

Expr *with_detail(Expr *expr, int detail) {
    expr->detail = (uint8_t)detail;
    return expr;
}

const Expr *make_error(Checker *checker) {
    return checker->wrong;
}

const Expr *make_number(Checker *checker, const Type *type, Span span, double value) {
    Expr *expr = make(checker, EXPR_NUMBER, type, span, NULL, 0);
    for (int k = 0; k < 3; k++) expr->numbers[k] = value;
    return expr;
}

const Expr *make_text(Checker *checker, Span span, Name text) {
    Expr *expr = make(checker, EXPR_TEXT, type_plain(&checker->types, TYPE_TEXT), span, NULL, 0);
    expr->text = text;
    return expr;
}

const Expr *make_store(Checker *checker, uint32_t slot, const Expr *value) {
    return with_slot(make(checker, EXPR_STORE, checker->nothing, (Span){0}, CHILDREN(value)), slot);
}

static bool is_empty_block(const Expr *expr) {
    return expr->kind == EXPR_BLOCK && !expr->count;
}

const Expr *make_block(Checker *checker, const Expr *const *children, size_t count) {
    while (count > 1 && is_empty_block(children[0])) children++, count--;
    if (count <= 1) return count ? children[0] : checker->empty;
    return make(checker, EXPR_BLOCK, children[count - 1]->type, children[count - 1]->span, children, count);
}

const Expr *make_scope(Checker *checker, const Expr *key, const Expr *body) {
    return make(checker, EXPR_SCOPE, body->type, body->span, CHILDREN(key, body));
}

const Expr *make_call(Checker *checker, const Function *function, Span span, const Expr *const *arguments,
                      size_t count) {
    if (!function || is_error(function->body)) return make_error(checker);
    Expr *call = make(checker, EXPR_CALL, function->body->type, span, arguments, count);
    call->function = function;
    call->is_random |= function->body->is_random;
    return call;
}

const Expr *recast(Checker *checker, const Expr *expr, const Type *type, Span span) {
    if (expr->type == type && !memcmp(&expr->span, &span, sizeof span)) return expr;
    Expr *copy = NEW(checker->arena, Expr);
    *copy = *expr;
    copy->type = type;
    copy->span = span;
    return copy;
}

const Expr *hold(Checker *checker, Scope *scope, const Expr *value, const Expr **store) {
    *store = checker->empty;
    if (value->kind == EXPR_NUMBER || value->kind == EXPR_LOCAL || value->kind == EXPR_GLOBAL) return value;
    uint32_t slot = scope->function->slot_count++;
    *store = make_store(checker, slot, value);
    return with_slot(make(checker, EXPR_LOCAL, value->type, value->span, NULL, 0), slot);
}

const Expr *make_member(Checker *checker, const Expr *from, uint32_t index, Span span) {
    bool is_component = from->type->kind == TYPE_QUANTITY;
    const Type *type = is_component ? type_quantity(&checker->types, from->type->dimension, 1)
                                    : type_member(from->type, index);
    if (type->kind == TYPE_COUNT) return make_number(checker, checker->number, span, (double)type->length);
    if (from->kind == EXPR_NUMBER) return make_number(checker, type, span, from->numbers[index]);
    return with_slot(make(checker, EXPR_MEMBER, type, span, CHILDREN(from)), index);
}

// NaN for what is left to the layout, which also reports what has no result.
static double fold(Operator operation, double a, double b) {
    switch (operation) {
    case OPERATOR_ADD: return a + b;
    case OPERATOR_SUBTRACT: return a - b;
    case OPERATOR_MULTIPLY: return a * b;
    case OPERATOR_DIVIDE: return a / b;
    case OPERATOR_NEGATE: return -a;
    default: return NAN;
    }
}

// A constant number fills all three components, so it needs no special case beside a vector.
const Expr *make_arithmetic(Checker *checker, Operator operation, const Type *type, Span span, const Expr *a,
                            const Expr *b) {
    bool folds = a->kind == EXPR_NUMBER && (!b || b->kind == EXPR_NUMBER);
    double numbers[3];
    for (int k = 0; folds && k < 3; k++) {
        int component = k < type->size ? k : 0;
        numbers[k] = fold(operation, a->numbers[component], b ? b->numbers[component] : 0);
        folds = isfinite(numbers[k]);
    }
    if (!folds)
        return with_detail(make(checker, EXPR_ARITHMETIC, type, span, (const Expr *[]){a, b}, b ? 2 : 1),
                           operation);
    Expr *constant = make(checker, EXPR_NUMBER, type, span, NULL, 0);
    memcpy(constant->numbers, numbers, sizeof numbers);
    return constant;
}
