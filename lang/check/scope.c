// Names and what they are bound to. Large scopes share one table, keyed by scope and name.
#include "lang/check/checker.h"
#include "lang/check/units.h"
#include "lang/syntax/parser.h"

// Past this, a large recipe's further errors come without suggestions, so that they still come quickly.
enum { MAX_NAMES_CONSIDERED = 300000 };

// Most scopes hold one call's parameters, and searching so few costs less than entering them in the table.
enum { MOST_UNINDEXED = 16 };

typedef struct {
    const Scope *scope;
    Name name;
    size_t space;
} Key;

Scope *scope_open(Checker *checker, Scope *parent, Function *function) {
    Scope *scope = NEW(checker->arena, Scope);
    *scope = (Scope){.parent = parent, .function = function};
    return scope;
}

static Binding *find_within(const Checker *checker, const Scope *scope, Namespace space, Name name) {
    if (scope->count > MOST_UNINDEXED) {
        const TableEntry *entry = table_find(&checker->bindings, &(Key){scope, name, space}, sizeof(Key));
        return entry ? entry->pointer : NULL;
    }
    Binding *binding = name ? scope->newest : NULL;
    while (binding && (binding->name != name || binding->space != space)) binding = binding->older;
    return binding;
}

static void add_binding(Checker *checker, Scope *scope, Binding *binding) {
    scope->newest = binding;
    if (++scope->count <= MOST_UNINDEXED) return;
    for (const Binding *end = scope->count == MOST_UNINDEXED + 1 ? NULL : binding->older; binding != end;
         binding = binding->older)
        if (binding->name)
            table_enter(&checker->bindings, checker->arena, &(Key){scope, binding->name, binding->space},
                        sizeof(Key))
                ->pointer = binding;
}

// Something with no name, or with one that is taken, gets a binding that nothing can find.
Binding *scope_declare(Checker *checker, Scope *scope, Namespace space, Name name, Span span) {
    Binding *binding = NEW(checker->arena, Binding);
    const Binding *first = find_within(checker, scope, space, name);
    *binding = (Binding){first ? NULL : name, .scope = scope, .older = scope->newest, .type = checker->error,
                         .space = space};
    add_binding(checker, scope, binding);
    if (!name) return binding;
    note_declared(checker, name, span, binding);
    if (first && span.start && !(first->node && first->node->kind == NODE_BROKEN)) {
        Diagnostic *diagnostic = report(checker, E_DUPLICATE, span, "`%s` is declared twice", name);
        diagnostic->note = first->node ? "it is first declared here" : NULL;
        diagnostic->note_span = first->node ? first->node->name_span : (Span){0};
    }
    return binding;
}

Binding *scope_bind(Checker *checker, Scope *scope, const Node *named, const Type *type, uint32_t slot) {
    Binding *binding = scope_declare(checker, scope, VALUES, named->name, named->name_span);
    binding->state = BINDING_DONE;
    binding->node = named;
    binding->type = type;
    binding->slot = slot;
    return binding;
}

Binding *scope_find(const Checker *checker, const Scope *scope, Namespace space, Name name) {
    for (; scope; scope = scope->parent) {
        if (space == DEFINITIONS && !scope->is_global) continue;
        Binding *binding = find_within(checker, scope, space, name);
        if (!binding) continue;
        if (binding->node && binding->node->kind == NODE_UNREAD)
            parse_unread(checker->session, (Node *)binding->node);
        return binding;
    }
    return NULL;
}

const Expr *refer_to(Checker *checker, Scope *from, Binding *binding, Span span) {
    if (binding->state == BINDING_CHECKING) {
        Diagnostic *diagnostic =
            report(checker, E_CYCLE, span, "`%s` is defined by way of itself", binding->key);
        diagnostic->note = "it is declared here";
        diagnostic->note_span = binding->name ? binding->node->name_span : binding->node->first->span;
        return make_error(checker);
    }
    settle(checker, binding);
    if (binding->type->kind == TYPE_COUNT)
        return make_number(checker, checker->number, span, (double)binding->type->length);
    if (binding->argument) {
        const Expr *store, *held = binding->constant = hold(checker, from, *binding->argument, &store);
        *binding->argument = make_block(checker, CHILDREN(store, held));
        binding->argument = NULL;
    }
    if (binding->constant) return recast(checker, binding->constant, binding->type, span);
    ExprKind kind = binding->scope->is_global ? EXPR_GLOBAL : EXPR_LOCAL;
    return with_slot(make(checker, kind, binding->type, span, NULL, 0), binding->slot);
}

bool may_consider(Checker *checker) {
    return ++checker->names_considered < MAX_NAMES_CONSIDERED;
}

const Expr *unknown_name(Checker *checker, const Scope *scope, Namespace space, const Node *named,
                         const char *what) {
    Diagnostics *diagnostics = &checker->session->diagnostics;
    if (checker->names_are_missing || diagnostics_are_closed(diagnostics)) return make_error(checker);
    Suggestion suggestion = {.word = named->name};
    for (; scope; scope = scope->parent)
        for (const Binding *binding = scope->newest; binding && may_consider(checker);
             binding = binding->older)
            if (binding->name && binding->state != BINDING_CHECKING &&
                (space == VALUES || statement_kind(binding->node) == NODE_DEFINITION))
                suggestion_consider(&suggestion, binding->name);
    suggest_builtins(&suggestion);
    suggestion_consider(&suggestion, "true");
    suggestion_consider(&suggestion, "false");
    Diagnostic *diagnostic =
        report(checker, E_UNKNOWN_NAME, named->name_span, "there is no %s called `%s`", what, named->name);
    if (space == VALUES && unit_find(named->name))
        diagnostic->hint = arena_format(checker->arena, "a unit follows a number, as in `1 %s`", named->name);
    else
        suggestion_offer(&suggestion, diagnostics, diagnostic);
    return make_error(checker);
}
