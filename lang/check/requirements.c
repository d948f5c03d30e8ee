// `require condition else "message"`, with values written into the message as {name.field}.
#include "lang/check/checker.h"

static const Expr *check_path(Checker *checker, Scope *scope, Span span, const char *path, const char *end) {
    const Expr *value = NULL;
    do {
        size_t length = strcspn(path, ".}");
        Node named = {NODE_NAME, .span = span, span_in_text(checker, span, path, length),
                      .name = intern_bytes(checker->session, path, length)};
        value =
            value ? select_member(checker, scope, value, &named) : check_expression(checker, scope, &named);
        path += length + 1;
    } while (path <= end);
    if (is_error(value) || value->type->kind == TYPE_QUANTITY || value->type->kind == TYPE_TEXT) return value;
    report(checker, E_TYPE, span, "a message can show numbers, vectors and texts, but not %s",
           describe(checker, value->type));
    return make_error(checker);
}

static ExprList check_message(Checker *checker, Scope *scope, const Node *condition) {
    const Node *message = condition->next;
    ExprList pieces = {0};
    if (message->kind == NODE_ABSENT) {
        const char *words =
            arena_format(checker->arena, "`%s` does not hold", source_text(checker, condition->span));
        APPEND(checker->arena, pieces, make_text(checker, condition->span, intern(checker->session, words)));
        return pieces;
    }
    Span span = message->span;
    const char *text = message->name, *unit = "";
    for (;;) {
        const char *open = strchr(text, '{'), *close = open ? strchr(open, '}') : NULL;
        int length = (int)(close ? (size_t)(open - text) : strlen(text));
        const char *words = arena_format(checker->arena, "%s%s%.*s", *unit ? " " : "", unit, length, text);
        APPEND(checker->arena, pieces, make_text(checker, span, intern(checker->session, words)));
        if (!close) return pieces;
        const Expr *value = check_path(checker, scope, span, open + 1, close);
        APPEND(checker->arena, pieces, value);
        unit = dimension_unit(checker->arena, value->type->dimension);
        text = close + 1;
    }
}

// The first parameter that the condition mentions is taken to be its subject.
static uint32_t find_subject(Checker *checker, const Scope *scope, const Node *node) {
    const Binding *binding = node->kind == NODE_NAME ? scope_find(checker, scope, VALUES, node->name) : NULL;
    if (binding && binding->node->kind == NODE_PARAMETER) return binding->slot + 1;
    EACH_NODE(child, node->first) {
        uint32_t subject = find_subject(checker, scope, child);
        if (subject) return subject;
    }
    return 0;
}

const Expr *check_requirement(Checker *checker, Scope *scope, const Node *node) {
    const Expr *condition = coerce(checker, check_expression(checker, scope, node->first), checker->truth,
                                   "a condition is", NULL);
    ExprList pieces = check_message(checker, scope, node->first);
    Expr *failure = make(checker, EXPR_FAIL, checker->nothing, node->first->span, pieces.items, pieces.count);
    failure->slot = find_subject(checker, scope, node->first);
    return make(checker, EXPR_IF, checker->nothing, node->span, CHILDREN(condition, checker->empty, failure));
}
