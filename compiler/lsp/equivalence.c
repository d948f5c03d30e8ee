// A checked program has slots in place of names, and holds the keys of its random numbers as texts. So two
// that match node for node compute the same.
#include "compiler/lsp/equivalence.h"

typedef struct {
    Arena arena;
    Table met; // pairs of nodes, since a node may be shared
} Comparison;

static bool same_expressions(Comparison *comparison, const Expr *a, const Expr *b);

static bool same_functions(Comparison *comparison, const Function *a, const Function *b) {
    if (!a || !b) return a == b;
    return same_expressions(comparison, a->body, b->body) && same_functions(comparison, a->field, b->field);
}

static bool same_contents(Comparison *comparison, const Expr *a, const Expr *b) {
    switch (a->kind) {
    case EXPR_NUMBER:
        return a->numbers[0] == b->numbers[0] && a->numbers[1] == b->numbers[1] &&
               a->numbers[2] == b->numbers[2];
    case EXPR_TEXT: return !strcmp(a->text, b->text);
    case EXPR_SCOPE: return true; // its text only labels the feature; its first child is the key
    case EXPR_CALL:
    case EXPR_DEFER: return same_functions(comparison, a->function, b->function);
    default: return a->slot == b->slot;
    }
}

static bool same_expressions(Comparison *comparison, const Expr *a, const Expr *b) {
    const void *pair[] = {a, b};
    if (table_enter(&comparison->met, &comparison->arena, (const void *)pair, sizeof pair)->number++)
        return true;
    if (a->kind != b->kind || a->detail != b->detail || a->count != b->count ||
        !same_contents(comparison, a, b))
        return false;
    // Mail goes by the name of its record, which only has to be the same at both ends.
    bool is_mail = a->kind == EXPR_SERVICE && (a->detail == SERVICE_POST || a->detail == SERVICE_POSTED);
    for (uint32_t i = is_mail; a->kind != EXPR_FAIL && i < a->count; i++)
        if (!same_expressions(comparison, a->children[i], b->children[i])) return false;
    return true;
}

bool same_worlds(const Program *a, const Program *b) {
    Comparison comparison = {0};
    bool are_same = same_functions(&comparison, &a->main, &b->main);
    arena_free(&comparison.arena);
    return are_same;
}
