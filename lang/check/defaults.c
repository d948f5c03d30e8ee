// A default of the library's, as a function of the earlier parameters that it names. It is then checked and
// compiled once, and not again for each of a recipe's 100,000 chambers.
#include "lang/check/checker.h"

static bool names(const Node *node, Name name) {
    if (node->kind == NODE_NAME) return node->name == name;
    EACH_NODE(child, node->first) {
        if (names(child, name)) return true;
    }
    return false;
}

static const Function *check_default(Checker *checker, const Binding *definition, const Node *parameter,
                                     const Expr *const *values) {
    Function *function = NEW(checker->arena, Function);
    Scope *scope = scope_open(checker, definition->scope, function);
    for (const Node *earlier = first_parameter(definition->node); earlier != parameter;
         earlier = earlier->next, values++)
        if (names(parameter->first, earlier->name))
            scope_bind(checker, scope, earlier, (*values)->type, function->slot_count++);
    function->parameter_count = function->slot_count;
    function->body = check_expression(checker, scope, parameter->first);
    return function;
}

// Makes an argument leave its value in a slot, and gives what reads it from there.
static const Expr *share(Checker *checker, Scope *scope, const Expr **argument) {
    const Expr *store, *value = *argument;
    if (value->kind == EXPR_BLOCK && value->count && value->children[value->count - 1]->kind == EXPR_LOCAL)
        return value->children[value->count - 1];
    value = hold(checker, scope, value, &store);
    *argument = make_block(checker, CHILDREN(store, value));
    return value;
}

const Expr *library_default(Checker *checker, Scope *scope, const Binding *definition, const Node *parameter,
                            const Expr **values) {
    const Expr *few[4];
    ExprList arguments = {few, .capacity = COUNT_OF(few)};
    Span span = parameter->first->span;
    const Expr **given = values;
    checker->key[0] = parameter;
    for (const Node *earlier = first_parameter(definition->node); earlier != parameter;
         earlier = earlier->next, values++) {
        if (!names(parameter->first, earlier->name)) continue;
        const Expr *value = share(checker, scope, values);
        APPEND(checker->arena, arguments, recast(checker, value, (*values)->type, span));
        checker->key[arguments.count] = (*values)->type;
    }
    TableEntry *entry = table_enter(&checker->defaults, checker->arena, (const void *)checker->key,
                                    (1 + arguments.count) * sizeof *checker->key);
    if (!entry->pointer) entry->pointer = (void *)check_default(checker, definition, parameter, given);
    const Function *function = entry->pointer;
    bool is_plain = !function->body->count && function->body->kind != EXPR_LOCAL;
    return is_plain ? function->body : make_call(checker, function, span, arguments.items, arguments.count);
}
