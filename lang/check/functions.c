// Checks a definition's body, once for each set of argument types. That is all there is to generic
// code: `clamp` works on any unit, and `rotate` on any shape.
#include "lang/check/checker.h"

const Node *first_parameter(const Node *definition) {
    const Node *first = definition->first->next;
    return first && definition->detail == DEFINES_SHAPE ? first->next : first;
}

size_t count_parameters(const Node *definition) {
    size_t count = 0;
    EACH_NODE(parameter, first_parameter(definition)) count++;
    return count;
}

static Scope *open_function(Checker *checker, const Binding *definition, const Node *point,
                            const Type *point_type, const Type *const *types) {
    Function *function = NEW(checker->arena, Function);
    Scope *scope = scope_open(checker, definition->scope, function);
    function->definition = definition->node;
    if (point) scope_bind(checker, scope, point, point_type, function->slot_count++);
    EACH_NODE(parameter, first_parameter(definition->node))
    scope_bind(checker, scope, parameter, *types++, function->slot_count++);
    function->parameter_count = function->slot_count;
    return scope;
}

static const Function *check_field(Checker *checker, const Binding *definition, const Type *const *types) {
    const Node *block = definition->node->first, *point = block->next;
    const Type *type = point ? check_annotation(checker, definition->scope, point->first->next) : NULL;
    // A map is like a shape, but goes from three plain numbers to a vector.
    bool is_map = type == type_quantity(&checker->types, DIMENSIONLESS, 3);
    bool takes_point =
        type && (is_map || type->is_point || type->kind == PATTERN_ANY || type->kind == TYPE_ERROR);
    Scope *scope = open_function(checker, definition, point, is_map ? type : checker->point, types);
    if (!takes_point)
        report(checker, E_TYPE, point ? point->span : definition->node->name_span,
               "a shape's first parameter is the sample point")
            ->hint = "start with `p: point`";
    const Expr *body = takes_point ? check_block(checker, scope, block, true) : make_error(checker);
    // A pattern goes from a point to three plain numbers.
    bool is_pattern = !is_map && body->type == type_quantity(&checker->types, DIMENSIONLESS, 3);
    scope->function->body =
        is_pattern || !takes_point
            ? body
            : coerce(checker, body, type_quantity(&checker->types, LENGTH, is_map ? 3 : 1),
                     is_map ? "a map's value is" : "a shape's value is", NULL);
    return scope->function;
}

// Ends the function's statements with a list of everything that it names.
static const Expr *gather_members(Checker *checker, Scope *scope) {
    Function *function = scope->function;
    LIST(const Binding *) named = {0};
    for (const Binding *binding = scope->newest; binding; binding = binding->older)
        if (binding->name) APPEND(checker->arena, named, binding);
    ExprList members = {0};
    while (named.count--) {
        const Binding *binding = named.items[named.count];
        APPEND(checker->arena, function->members, ((Member){binding->name, binding->type, binding->node}));
        APPEND(checker->arena, members,
               with_slot(make(checker, EXPR_LOCAL, binding->type, (Span){0}, NULL, 0), binding->slot));
    }
    const Type *type = type_intern(&checker->types, &(Type){TYPE_RECORD, .function = function});
    APPEND(checker->arena, *scope->statements,
           make(checker, EXPR_LIST, type, (Span){0}, members.items, members.count));
    return make_block(checker, scope->statements->items, scope->statements->count);
}

static const Function *check_definition(Checker *checker, const Binding *definition,
                                        const Type *const *types) {
    const Node *block = definition->node->first;
    Scope *scope = open_function(checker, definition, NULL, NULL, types);
    Function *function = scope->function;
    if (definition->node->detail == DEFINES_FUNCTION) {
        function->body = check_block(checker, scope, block, false);
        return function;
    }
    scope->statements = NEW(checker->arena, ExprList);
    bool is_wrong = false;
    if (definition->node->detail == DEFINES_SHAPE) {
        // A shape's requirements are checked when it is made, so they see its parameters alone.
        EACH_NODE(node, block->first) {
            if (node->kind == NODE_REQUIRE)
                APPEND(checker->arena, *scope->statements, check_requirement(checker, scope, node));
        }
        function->field = check_field(checker, definition, types);
        is_wrong = is_error(function->field->body);
    } else {
        check_declarations(checker, scope, block);
    }
    function->body = gather_members(checker, scope);
    if (is_wrong || function->members.count < function->parameter_count ||
        (function->field && function->members.count != function->parameter_count))
        function->body = make_error(checker);
    return function;
}

// For the types that are in the checker's `key`.
static const Function *instantiate(Checker *checker, Binding *definition) {
    size_t count = count_parameters(definition->node);
    checker->key[count] = definition;
    TableEntry *entry = table_enter(&checker->functions, checker->arena, (const void *)checker->key,
                                    (count + 1) * sizeof *checker->key);
    if (entry->pointer) return entry->pointer;
    const Type *const *types = (const Type *const *)entry->key;
    definition->is_visited = true;
    if (!descend(checker, definition->node->name_span)) return NULL;
    entry->pointer = (void *)check_definition(checker, definition, types);
    checker->depth--;
    return entry->pointer;
}

const Function *instantiate_for(Checker *checker, Binding *definition, const Expr *const *arguments) {
    for (size_t i = count_parameters(definition->node); i--;) checker->key[i] = arguments[i]->type;
    return instantiate(checker, definition);
}

static const Function *instantiate_with(Checker *checker, Binding *definition, const Type *const *types) {
    for (size_t i = count_parameters(definition->node); i--;) checker->key[i] = types[i];
    return instantiate(checker, definition);
}

static bool is_concrete(const Type *pattern) {
    if (pattern->kind == TYPE_LIST || pattern->kind == TYPE_RANGE) return is_concrete(pattern->item);
    return pattern->kind < PATTERN_ANY && pattern->kind != TYPE_COUNT;
}

bool is_generic(Checker *checker, const Binding *definition) {
    EACH_NODE(parameter, first_parameter(definition->node)) {
        if (!is_concrete(check_annotation(checker, definition->scope, parameter->first->next))) return true;
    }
    return false;
}

static const Type *only_type_for(Checker *checker, const Type *pattern) {
    if (pattern->kind == PATTERN_DEFINITION) return only_type_of(checker, pattern->definition);
    const Type *item = pattern->kind == TYPE_LIST ? only_type_for(checker, pattern->item) : NULL;
    return item ? type_list(&checker->types, item, UNKNOWN_LENGTH)
           : is_concrete(pattern) && pattern->kind != TYPE_ERROR ? pattern
                                                                 : NULL;
}

const Type *only_type_of(Checker *checker, const Node *node) {
    Scope *scope = is_in_library(checker, node->name_span) ? &checker->library : &checker->recipe;
    Binding *definition = scope_find(checker, scope, DEFINITIONS, node->name);
    if (definition->state == BINDING_CHECKING || !descend(checker, node->name_span)) return NULL;
    definition->state = BINDING_CHECKING;
    LIST(const Type *) types = {0};
    bool is_only = true;
    EACH_NODE(parameter, first_parameter(node)) {
        const Type *type = only_type_for(checker, check_annotation(checker, scope, parameter->first->next));
        APPEND(checker->arena, types, type);
        is_only &= type != NULL;
    }
    const Function *function = is_only ? instantiate_with(checker, definition, types.items) : NULL;
    definition->state = BINDING_DONE;
    checker->depth--;
    return function && !is_error(function->body) ? function->body->type : NULL;
}

// Parameters that could have many types get the error type, which leaves their uses unjudged.
void check_unused_definition(Checker *checker, Binding *definition) {
    if (definition->is_visited && !checker->session->mentions) return; // an editor needs its unused defaults
    const Type **types = NEW_ARRAY(checker->arena, const Type *, count_parameters(definition->node)),
               **next = types;
    Scope *defaults = scope_open(checker, definition->scope, NEW(checker->arena, Function));
    definition->state = BINDING_CHECKING;
    EACH_NODE(parameter, first_parameter(definition->node)) {
        const Type *pattern = check_annotation(checker, definition->scope, parameter->first->next);
        *next = is_concrete(pattern) ? pattern : checker->error;
        if (parameter->first->kind != NODE_ABSENT)
            coerce(checker, check_expression(checker, defaults, parameter->first), pattern, "",
                   parameter->name);
        scope_bind(checker, defaults, parameter, *next++, 0);
    }
    instantiate_with(checker, definition, types);
    definition->state = BINDING_DONE;
}
