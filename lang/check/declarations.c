// The top of a file and the body of a group: statements in any order, each checked when it is first
// needed and listed after everything that it refers to.
#include "lang/check/checker.h"

// What has no name is told apart by its kind and its place among those of that kind.
static Name ordinal_key(Checker *checker, const Scope *scope, Name kind) {
    const void *key[] = {scope, kind};
    size_t ordinal = ++table_enter(&checker->ordinals, checker->arena, (const void *)key, sizeof key)->number;
    return intern(checker->session, arena_format(checker->arena, "%s%s #%zu",
                                                 scope->branch ? scope->branch : "", kind, ordinal));
}

Binding *declare_statement(Checker *checker, Scope *scope, const Node *statement) {
    NodeKind kind = statement_kind(statement);
    bool is_named = kind == NODE_LET || kind == NODE_PARAM || kind == NODE_DECLARATION ||
                    kind == NODE_BROKEN || (kind == NODE_DEFINITION && scope->is_global);
    Name name = is_named ? statement->name : NULL;
    Span span = kind == NODE_BROKEN ? (Span){0} : statement->name_span;
    if (kind == NODE_BROKEN) scope_declare(checker, scope, DEFINITIONS, name, span)->node = statement;
    checker->names_are_missing |=
        !name && (kind == NODE_BROKEN || kind == NODE_DEFINITION || kind == NODE_IMPORT);
    Binding *binding =
        scope_declare(checker, scope, kind == NODE_DEFINITION ? DEFINITIONS : VALUES, name, span);
    binding->node = statement;
    binding->key = name;
    if (kind == NODE_BROKEN || (kind == NODE_DEFINITION && name)) binding->state = BINDING_DONE;
    if (kind == NODE_DECLARATION && !name) binding->key = ordinal_key(checker, scope, statement->first->name);
    if (kind == NODE_FOR || kind == NODE_IF)
        binding->key = ordinal_key(checker, scope, intern(checker->session, kind == NODE_FOR ? "for" : "if"));
    return binding;
}

bool declares_world(const Checker *checker, const Binding *binding) {
    if (binding->node->kind != NODE_DECLARATION || strcmp(binding->node->first->name, "world") != 0)
        return false;
    const Binding *kind = scope_find(checker, binding->scope, DEFINITIONS, binding->node->first->name);
    return kind && kind->scope == &checker->library;
}

const Expr *check_every(Checker *checker, Scope *scope, const Node *call) {
    const Node *argument = call->first->next, *kind = argument && !argument->next ? argument->first : NULL;
    const Binding *definition =
        kind && kind->kind == NODE_NAME ? scope_find(checker, scope, DEFINITIONS, kind->name) : NULL;
    if (kind && kind->kind == NODE_NAME) note_name(checker, scope, ROLE_KIND, kind, definition);
    if (!definition) {
        report(checker, E_ARGUMENTS, call->span,
               "`every` takes the name of a kind of feature, as in `every(fault)`");
        return make_error(checker);
    }
    LIST(Binding *) newest_first = {0};
    for (Binding *binding = checker->recipe.newest; binding; binding = binding->older, checker->steps_left--)
        if (binding->node->kind == NODE_DECLARATION && binding->node->first->name == kind->name &&
            scope_find(checker, binding->scope, DEFINITIONS, kind->name) == definition)
            APPEND(checker->arena, newest_first, binding);
    ExprList features = {0};
    while (newest_first.count--) {
        const Expr *feature = refer_to(checker, scope, newest_first.items[newest_first.count], call->span);
        APPEND(checker->arena, features, feature);
    }
    return make_list(checker, call->span, features.items, features.count);
}

static const Expr *misplaced(Checker *checker, Span span, const char *message, const char *hint) {
    report(checker, E_MISPLACED, span, "%s", message)->hint = hint;
    return make_error(checker);
}

static const Expr *refuse_bare_shape(Checker *checker, const Node *shape) {
    return misplaced(checker, shape->span, "a shape does nothing until it is carved or filled",
                     arena_format(checker->arena, "write `carve name { shape: %s(...) }`", shape->name));
}

static const Expr *refuse_expression(Checker *checker, const Scope *scope, const Node *node) {
    const Node *callee = node->kind == NODE_CALL && node->first->kind == NODE_NAME ? node->first : NULL;
    const Binding *definition = callee ? scope_find(checker, scope, DEFINITIONS, callee->name) : NULL;
    if (definition && definition->node->detail == DEFINES_SHAPE) return refuse_bare_shape(checker, callee);
    if (definition && definition->node->detail == DEFINES_GROUP) return refuse_group_call(checker, callee);
    return misplaced(checker, node->span, "this is not a declaration",
                     "write `kind name { key: value }` or `let name = value`");
}

static const Expr *check_feature(Checker *checker, const Binding *binding) {
    const Node *kind = binding->node->first;
    Scope *scope = binding->scope;
    Binding *definition = scope_find(checker, scope, DEFINITIONS, kind->name);
    note_feature(checker, binding, definition);
    if (!definition) {
        EACH_NODE(field, kind->next) check_expression(checker, scope, field->first);
        return unknown_name(checker, scope, DEFINITIONS, kind, "kind of feature");
    }
    if (definition->node->kind == NODE_BROKEN) return make_error(checker);
    if (definition->node->detail == DEFINES_SHAPE) return refuse_bare_shape(checker, kind);
    if (definition->node->detail == DEFINES_FUNCTION)
        return misplaced(checker, kind->span, "a function is called, and not declared", NULL);
    if (!scope->is_global && declares_world(checker, binding))
        return misplaced(checker, kind->span, "the world is declared at the top of a file", NULL);
    return place_definition(checker, scope, definition, binding->node, binding->key);
}

static const Expr *check_param(Checker *checker, const Binding *binding) {
    const Expr *value = check_let(checker, binding->scope, binding->node);
    if (!binding->override || is_error(value)) return value;
    const Node *given = binding->override->first;
    // A shell takes the quotes off -D label="hall".
    if (value->type->kind == TYPE_TEXT && given->kind == NODE_NAME)
        return make_text(checker, given->span, given->name);
    return coerce(checker, check_expression(checker, binding->scope, given),
                  check_annotation(checker, binding->scope, binding->node->first->next), "",
                  binding->node->name);
}

static const Expr *list_param(Checker *checker, const Binding *binding, const Expr *value) {
    Program *program = checker->program;
    APPEND(checker->arena, program->parameters, ((Member){binding->node->name, value->type, binding->node}));
    if (!type_is_settable(value->type)) return value;
    return with_slot(make(checker, EXPR_PARAMETER, value->type, value->span, CHILDREN(value)),
                     (uint32_t)program->parameters.count - 1);
}

static const Expr *check_inner_block(Checker *checker, Scope *scope, const Node *block, Name branch) {
    if (!descend(checker, block->span)) return make_error(checker);
    Scope *inner = scope_open(checker, scope, scope->function);
    inner->statements = NEW(checker->arena, ExprList);
    inner->branch = branch;
    check_declarations(checker, inner, block);
    checker->depth--;
    return make(checker, EXPR_BLOCK, checker->nothing, block->span, inner->statements->items,
                inner->statements->count);
}

static const Expr *check_turn(Checker *checker, Scope *scope, const void *block, const Expr *key) {
    return make_scope(checker, key, check_inner_block(checker, scope, block, NULL));
}

static const Expr *check_conditional(Checker *checker, Scope *scope, const Node *node, Name key) {
    if (node->kind != NODE_IF) return check_inner_block(checker, scope, node, key);
    const Expr *condition = coerce(checker, check_expression(checker, scope, node->first), checker->truth,
                                   "a condition is", NULL);
    const Expr *then = check_inner_block(checker, scope, node->first->next, key);
    const Expr *otherwise = check_conditional(checker, scope, node->first->next->next, key);
    return make(checker, EXPR_IF, checker->nothing, node->span, CHILDREN(condition, then, otherwise));
}

static const Expr *check_statement(Checker *checker, const Binding *binding) {
    const Node *node = binding->node, *owner = binding->scope->function->definition;
    Scope *scope = binding->scope;
    bool is_in_record = !scope->is_global && owner && owner->detail == DEFINES_RECORD;
    if (node->kind == NODE_REQUIRE) return check_requirement(checker, scope, node);
    if (node->kind == NODE_LET || (node->kind == NODE_PARAM && scope->is_global)) {
        const Expr *value = check_param(checker, binding);
        if (node->kind == NODE_PARAM) value = list_param(checker, binding, value);
        if (is_in_record || !value->is_random) return value;
        return make_scope(checker, make_text(checker, node->name_span, binding->key), value);
    }
    if (node->kind == NODE_NAME) note_name(checker, scope, ROLE_STATEMENT, node, NULL);
    if (is_in_record)
        return misplaced(checker, node->span, "a record holds only `let` and `require`", "use a `group`");
    switch (node->kind) {
    case NODE_DECLARATION: return check_feature(checker, binding);
    case NODE_IF: return check_conditional(checker, scope, node, binding->key);
    case NODE_FOR:
        return make_scope(checker, make_text(checker, node->span, binding->key),
                          check_loop(checker, scope, node, LOOP_DISCARD, check_turn, node->first->next));
    case NODE_IMPORT:
    case NODE_PARAM:
    case NODE_DEFINITION: return misplaced(checker, node->span, "this belongs at the top of a file", NULL);
    default:
        return is_builtin_statement(node) ? call_builtin(checker, scope, node)
                                          : refuse_expression(checker, scope, node);
    }
}

void settle(Checker *checker, Binding *binding) {
    if (binding->state != BINDING_PENDING || binding->node->kind == NODE_BROKEN) return;
    Scope *scope = binding->scope;
    binding->state = BINDING_CHECKING;
    const Expr *statement = check_statement(checker, binding);
    binding->state = BINDING_DONE;
    if (binding->name || (scope == &checker->recipe && binding->node->kind == NODE_DECLARATION)) {
        // A param stays a value of the layout, so that setting it does not make new kernels.
        if (statement->kind == EXPR_NUMBER && binding->node->kind == NODE_LET) binding->constant = statement;
        binding->type = statement->type;
        binding->slot = scope->function->slot_count++;
        statement = make_store(checker, binding->slot, statement);
    }
    APPEND(checker->arena, *scope->statements, statement);
}

static void push_mentioned(Checker *checker, const Scope *scope, const Node *node, Bindings *stack) {
    Binding *binding = node->kind == NODE_NAME ? scope_find(checker, scope, VALUES, node->name) : NULL;
    if (binding && binding->scope == scope && binding->state == BINDING_PENDING && !binding->is_visited)
        APPEND(checker->arena, *stack, binding);
    EACH_NODE(child, node->first) push_mentioned(checker, scope, child, stack);
}

// Settles what a statement mentions before the statement, with a stack of its own, so that a chain of
// any length in any order needs no deep recursion.
void settle_in_order(Checker *checker, Binding *first, Bindings *stack) {
    stack->count = 0;
    APPEND(checker->arena, *stack, first);
    while (stack->count && goes_on(checker, first->node->span)) {
        Binding *top = stack->items[stack->count - 1];
        if (top->state == BINDING_PENDING && !top->is_visited) {
            top->is_visited = true;
            push_mentioned(checker, top->scope, top->node, stack);
        } else {
            settle(checker, top);
            stack->count--;
        }
    }
}

void check_declarations(Checker *checker, Scope *scope, const Node *block) {
    Bindings bindings = {0}, stack = {0};
    for (const Node *statement = block->first; statement && goes_on(checker, statement->span);
         statement = statement->next)
        APPEND(checker->arena, bindings, declare_statement(checker, scope, statement));
    for (size_t i = 0; i < bindings.count; i++) settle_in_order(checker, bindings.items[i], &stack);
}
