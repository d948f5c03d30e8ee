// Turns what goes wrong inside a definition into a message about the call that caused it.
#include "lang/check/checker.h"
#include "lang/docs/describe.h"

// A body whose types come from its arguments may be right for one call and wrong for another.
void note_call(Checker *checker, const Binding *definition, Span call, size_t first) {
    Diagnostics *diagnostics = &checker->session->diagnostics;
    for (size_t i = first; i < diagnostics->count; i++) {
        Diagnostic *diagnostic = &diagnostics->items[i];
        bool is_about_types = diagnostic->code >= E_TYPE && diagnostic->code <= E_MISSING_UNIT;
        if (diagnostic->note || !(is_about_types || diagnostic->code == E_UNKNOWN_FIELD) ||
            !is_generic(checker, definition))
            continue;
        diagnostic->note =
            arena_format(checker->arena, "`%s` is given its types here", definition->node->name);
        diagnostic->note_span = call;
    }
}

// The library's kinds of feature that work out a field of this name.
static const char *kinds_with(Checker *checker, Name field) {
    const char *kinds = NULL;
    for (const Binding *kind = checker->library.newest; kind; kind = kind->older) {
        const Binding *read = scope_find(checker, &checker->library, DEFINITIONS, kind->name);
        if (read != kind) continue;
        const Node *node = kind->node;
        if (node->detail != DEFINES_GROUP && node->detail != DEFINES_RECORD) continue;
        EACH_NODE(statement, node->first->first) {
            if (statement->kind != NODE_LET || statement->name != field) continue;
            kinds = arena_format(checker->arena, " `%s`%s", node->name, kinds ? kinds : "");
        }
    }
    return kinds ? arena_format(checker->arena, "it can be one of%s", kinds) : NULL;
}

// The value itself or, in a list that is written out, its first item of that type.
static const Expr *part_of_type(const Expr *value, const Type *type) {
    if (value->type == type) return value;
    for (uint32_t i = 0; value->kind == EXPR_LIST && i < value->count; i++)
        if (value->children[i]->type == type) return value->children[i];
    return NULL;
}

// A field that the library misses is the fault of the argument that lacks it.
void blame_argument(Checker *checker, const Node *definition, const Expr *const *arguments, Span call,
                    size_t first) {
    Diagnostics *diagnostics = &checker->session->diagnostics;
    Diagnostic *diagnostic = &diagnostics->items[first];
    if (first == diagnostics->count || diagnostic->code != E_UNKNOWN_FIELD ||
        diagnostic->span.start != call.start)
        return;
    const Node *parameter = first_parameter(definition);
    for (size_t i = 0; parameter; i++, parameter = parameter->next) {
        const Expr *value = part_of_type(arguments[i], checker->lacking);
        if (!value || is_in_library(checker, value->span)) continue;
        bool is_item = value != arguments[i];
        diagnostic->span = value->span;
        diagnostic->message =
            arena_format(checker->arena, "`%s` cannot %s %s, which has no field `%s`", parameter->name,
                         is_item ? "list" : "be", describe(checker, value->type), checker->lacked);
        const char *said = is_item ? comment_about(checker->session, definition, parameter->name) : "";
        if (*said)
            diagnostic->hint = said;
        else if (!type_is_shape(value->type))
            diagnostic->hint = kinds_with(checker, checker->lacked);
        return;
    }
}
