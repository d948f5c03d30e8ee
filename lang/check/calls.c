// Calls: finds what is called, matches arguments to parameters and fills in defaults.
#include "lang/base/text.h"
#include "lang/check/checker.h"

typedef struct {
    const Node *node;
    const Expr *value;
} Argument;

typedef struct {
    Checker *checker;
    Scope *scope;
    Binding *definition;
    Span span;
    bool are_fields, is_wrong;
    size_t count; // of parameters, and of `values`
    const Expr **values;
    const Expr *point; // at which a shape is to be evaluated at once
    const Expr *id, *phase;
} Call;

static const Expr *apply_shape(Checker *checker, Scope *scope, Span span, const Expr *shape,
                               const Expr *point) {
    if (is_error(shape)) return shape;
    const Function *field = shape->type->function->field;
    bool is_map = field_kind(field) == FIELD_MAP;
    point = coerce(checker, point, is_map ? type_quantity(&checker->types, DIMENSIONLESS, 3) : checker->point,
                   "a shape is applied to", NULL);
    if (is_error(point)) return point;
    const Expr *store, *held = hold(checker, scope, shape, &store);
    const Expr **arguments = NEW_ARRAY(checker->arena, const Expr *, field->parameter_count);
    arguments[0] = point;
    for (uint32_t i = 1; i < field->parameter_count; i++)
        arguments[i] = make_member(checker, held, i - 1, shape->span);
    return make_block(checker,
                      CHILDREN(store, make_call(checker, field, span, arguments, field->parameter_count)));
}

static int parameter_index(const Call *call, Name name) {
    int index = 0;
    EACH_NODE(parameter, first_parameter(call->definition->node)) {
        if (parameter->name == name) return index;
        index++;
    }
    return -1;
}

// Whether the first argument is the sample point, as in `sphere(p, at, radius)`. It is if the call
// makes no sense otherwise.
static bool starts_with_point(const Call *call, const Argument *arguments, size_t count) {
    const Node *parameter = first_parameter(call->definition->node);
    if (call->definition->node->detail != DEFINES_SHAPE || arguments[0].node->name) return false;
    size_t unnamed = 0;
    while (unnamed < count && !arguments[unnamed].node->name) unnamed++;
    for (size_t i = unnamed; i < count; i++)
        if (parameter_index(call, arguments[i].node->name) == (int)unnamed - 1) return true;
    if (unnamed > call->count) return true;
    Types *types = &call->checker->types;
    const Type *pattern = check_annotation(call->checker, call->definition->scope, parameter->first->next);
    return arguments[0].value->type->is_point && !type_conform(types, pattern, call->checker->point);
}

static void unknown_parameter(Call *call, const Node *argument) {
    Checker *checker = call->checker;
    Suggestion suggestion = {.word = argument->name};
    const char *names = "it takes";
    EACH_NODE(parameter, first_parameter(call->definition->node)) {
        suggestion_consider(&suggestion, parameter->name);
        if (strlen(names) < 200) names = arena_format(checker->arena, "%s `%s`", names, parameter->name);
    }
    Diagnostic *diagnostic =
        report(checker, E_UNKNOWN_FIELD, argument->name_span, "`%s` has no %s `%s`",
               call->definition->node->name, call->are_fields ? "field" : "parameter", argument->name);
    if (!suggestion_offer(&suggestion, &checker->session->diagnostics, diagnostic) && call->count)
        diagnostic->hint = names;
    call->is_wrong = true;
}

// Returns where the argument goes, or NULL after reporting why it goes nowhere.
static const Expr **destination(Call *call, const Node *argument, size_t position, bool follows_named) {
    const Node *definition = call->definition->node;
    if (!argument->name) {
        if (position < call->count && !follows_named) return &call->values[position];
        if (call->is_wrong) return NULL;
        if (follows_named)
            report(call->checker, E_ARGUMENTS, argument->span,
                   "an argument that follows a named one needs a name too");
        else
            report(call->checker, E_ARGUMENTS, argument->span,
                   "`%s` takes %zu argument%s, and this is one too many", definition->name, call->count,
                   call->count == 1 ? "" : "s");
        return call->is_wrong = true, NULL;
    }
    note_field(call->checker, call->definition, argument);
    int index = parameter_index(call, argument->name);
    if (index >= 0) return &call->values[index];
    if (call->are_fields && !strcmp(argument->name, "id")) return &call->id;
    if (call->are_fields && !strcmp(argument->name, "phase")) return &call->phase;
    if (definition->detail == DEFINES_SHAPE && definition->first->next &&
        definition->first->next->name == argument->name)
        return &call->point;
    return unknown_parameter(call, argument), NULL;
}

static void match_arguments(Call *call, const Node *first) {
    Checker *checker = call->checker;
    Argument few[8];
    LIST(Argument) arguments = {few, .capacity = COUNT_OF(few)};
    EACH_NODE(node, first) {
        Argument argument = {node, check_expression(checker, call->scope, node->first)};
        APPEND(checker->arena, arguments, argument);
    }
    size_t start = arguments.count && starts_with_point(call, arguments.items, arguments.count);
    if (start) call->point = arguments.items[0].value;
    bool follows_named = false;
    for (size_t i = start; i < arguments.count; i++) {
        const Node *node = arguments.items[i].node;
        const Expr **value = destination(call, node, i - start, follows_named);
        follows_named |= node->name != NULL;
        if (value && *value) report(checker, E_DUPLICATE, node->name_span, "`%s` is given twice", node->name);
        if (value) *value = arguments.items[i].value;
    }
}

// A default is evaluated by the caller, but sees the definition's names and the earlier parameters.
static void complete_arguments(Call *call) {
    Checker *checker = call->checker;
    const Node *parameter = first_parameter(call->definition->node);
    bool shares_defaults =
        call->definition->scope == &checker->library && !is_in_library(checker, call->span);
    bool needs_defaults = false;
    for (size_t i = 0; i < call->count && !shares_defaults; i++) needs_defaults |= !call->values[i];
    Scope *defaults =
        needs_defaults ? scope_open(checker, call->definition->scope, call->scope->function) : NULL;
    Text missing = {.arena = checker->arena};
    for (size_t i = 0; i < call->count; i++, parameter = parameter->next) {
        const Expr *value = call->values[i];
        if (!value && parameter->first->kind == NODE_ABSENT) {
            text_format(&missing, "%s`%s`", missing.length ? " and " : "", parameter->name);
            value = make_error(checker);
        }
        if (!value)
            value = shares_defaults
                        ? library_default(checker, call->scope, call->definition, parameter, call->values)
                        : check_expression(checker, defaults, parameter->first);
        value =
            coerce(checker, value, check_annotation(checker, call->definition->scope, parameter->first->next),
                   "", parameter->name);
        if (call->are_fields && value->is_random)
            value = make_scope(checker, make_text(checker, value->span, parameter->name), value);
        call->values[i] = value;
        if (defaults) scope_bind(checker, defaults, parameter, value->type, 0)->argument = &call->values[i];
    }
    // After a misspelt name, that one is missing too.
    if (missing.length && !call->is_wrong)
        report(checker, E_ARGUMENTS, call->span, "`%s` needs %s", call->definition->node->name,
               missing.bytes);
    for (size_t i = 0; i < call->count; i++) call->is_wrong |= is_error(call->values[i]);
}

static const Expr *finish_call(Call *call) {
    Checker *checker = call->checker;
    Binding *definition = call->definition;
    if (definition->state == BINDING_CHECKING) {
        report(checker, E_CYCLE, call->span, "`%s` is defined by way of itself", definition->node->name)
            ->hint = "repeat things with `for`";
        return make_error(checker);
    }
    Span user_call = checker->user_call;
    bool is_from_user = !is_in_library(checker, call->span);
    if (is_from_user) checker->user_call = call->span, checker->lacking = NULL;
    definition->state = BINDING_CHECKING;
    size_t before_defaults = checker->session->diagnostics.count;
    complete_arguments(call);
    size_t reported = checker->session->diagnostics.count;
    const Function *function = call->is_wrong ? NULL : instantiate_for(checker, definition, call->values);
    note_call(checker, definition, call->span, reported);
    if (is_from_user) blame_argument(checker, definition->node, call->values, call->span, before_defaults);
    definition->state = BINDING_DONE;
    checker->user_call = user_call;
    return make_call(checker, function, call->span, call->values, call->count);
}

static Call start_call(Checker *checker, Scope *scope, Binding *definition, Span span) {
    Call call = {checker, scope, definition, .span = span};
    call.count = count_parameters(definition->node);
    call.values = NEW_ARRAY(checker->arena, const Expr *, call.count);
    checker->steps_left -= (int64_t)call.count;
    return call;
}

const Expr *call_definition(Checker *checker, Scope *scope, Binding *definition, const Node *arguments,
                            Span span) {
    if (definition->node->kind == NODE_BROKEN) return make_error(checker);
    Call call = start_call(checker, scope, definition, span);
    match_arguments(&call, arguments);
    const Expr *result = finish_call(&call);
    return call.point ? apply_shape(checker, scope, span, result, call.point) : result;
}

// The arguments are evaluated now, and the call waits for its phase, so it gives no value.
static const Expr *defer(Checker *checker, const Expr *phase, const Expr *call) {
    if (is_error(phase) || is_error(call)) return make_error(checker);
    ExprList children = {0};
    APPEND(checker->arena, children, phase);
    for (uint32_t i = 0; i < call->count; i++) APPEND(checker->arena, children, call->children[i]);
    Expr *deferred = make(checker, EXPR_DEFER, checker->nothing, call->span, children.items, children.count);
    deferred->function = call->function;
    return deferred;
}

const Expr *place_definition(Checker *checker, Scope *scope, Binding *definition, const Node *declaration,
                             Name key) {
    const Node *kind = declaration->first;
    Call call = start_call(checker, scope, definition,
                           declaration->name ? span_join(kind->span, declaration->name_span) : kind->span);
    call.are_fields = true;
    match_arguments(&call, kind->next);
    const Expr *id = call.id ? call.id : make_text(checker, call.span, key);
    if (id->type->kind != TYPE_TEXT) id = coerce(checker, id, checker->number, "an `id` is a text or", NULL);
    const Expr *made = finish_call(&call);
    if (call.phase)
        made = defer(checker, coerce(checker, call.phase, checker->number, "a `phase` is", NULL), made);
    Expr *scoped = make(checker, EXPR_SCOPE, made->type, made->span, CHILDREN(id, made));
    scoped->text = declaration->name;
    return scoped;
}

static const Expr *call_value(Checker *checker, Scope *scope, const Node *node) {
    const Node *argument = node->first->next;
    const Expr *callee = check_expression(checker, scope, node->first);
    if (is_error(callee)) return callee;
    if (!type_is_shape(callee->type))
        report(checker, E_TYPE, callee->span, "only a function or a shape can be called, but this is %s",
               describe(checker, callee->type))
            ->hint = "is a comma or an operator missing?";
    else if (!argument || argument->next)
        report(checker, E_ARGUMENTS, node->span, "a shape that has its arguments is applied to one point");
    else
        return apply_shape(checker, scope, node->span, callee,
                           check_expression(checker, scope, argument->first));
    return make_error(checker);
}

const Expr *refuse_group_call(Checker *checker, const Node *callee) {
    report(checker, E_MISPLACED, callee->span, "`%s` is a kind of feature, which is declared and not called",
           callee->name)
        ->hint = arena_format(checker->arena, "write `%s name { ... }`", callee->name);
    return make_error(checker);
}

// A parameter or a local name that holds a shape comes first, then definitions, then other values.
const Expr *check_call(Checker *checker, Scope *scope, const Node *node) {
    const Node *callee = node->first;
    if (callee->kind != NODE_NAME) return call_value(checker, scope, node);
    Binding *value = scope_find(checker, scope, VALUES, callee->name);
    Binding *definition = scope_find(checker, scope, DEFINITIONS, callee->name);
    bool is_local = value && (!value->scope->statements || value->node->kind == NODE_PARAMETER);
    if (is_local && type_is_shape(value->type)) return call_value(checker, scope, node);
    note_name(checker, scope, ROLE_CALLEE, callee, definition);
    if (definition && definition->node->detail == DEFINES_GROUP) return refuse_group_call(checker, callee);
    if (definition) return call_definition(checker, scope, definition, callee->next, node->span);
    if (is_builtin_statement(node)) {
        report(checker, E_MISPLACED, callee->span, "`%s` gives no value; it is a statement of a `group`",
               callee->name);
        return make_error(checker);
    }
    if (is_builtin(callee->name)) return call_builtin(checker, scope, node);
    if (value) return call_value(checker, scope, node);
    EACH_NODE(argument, callee->next) check_expression(checker, scope, argument->first);
    return unknown_name(checker, scope, DEFINITIONS, callee, "function or shape");
}
