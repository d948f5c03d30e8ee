// Checks a whole recipe: the world first, since it sets the seed, then the rest in their order. The
// standard library is checked only as far as it is used.
#include "lang/check/checker.h"

enum { BASE_STEPS = 3000000 };

static void apply_assignment(Checker *checker, const Node *assignment) {
    Binding *binding = scope_find(checker, &checker->recipe, VALUES, assignment->name);
    if (binding && binding->node->kind == NODE_PARAM) binding->override = assignment;
    if (checker->names_are_missing || (binding && (binding->override || binding->node->kind == NODE_BROKEN)))
        return;
    Suggestion suggestion = {.word = assignment->name};
    for (binding = checker->recipe.newest; binding; binding = binding->older)
        if (binding->name && binding->node->kind == NODE_PARAM)
            suggestion_consider(&suggestion, binding->name);
    suggestion_offer(&suggestion, &checker->session->diagnostics,
                     report(checker, E_UNKNOWN_NAME, assignment->name_span,
                            "the recipe has no `param` called `%s`", assignment->name));
}

static Binding *find_world(Checker *checker, const Bindings *bindings) {
    Binding *world = NULL;
    for (size_t i = 0; i < bindings->count; i++) {
        Binding *binding = bindings->items[i];
        if (!declares_world(checker, binding)) continue;
        if (!world) world = binding;
        if (world == binding || (binding->node->name && !binding->name)) continue;
        Diagnostic *diagnostic =
            report(checker, E_DUPLICATE, binding->node->first->span, "a recipe has only one world");
        diagnostic->note = "the first is here";
        diagnostic->note_span = world->node->first->span;
    }
    return world;
}

static void start_checker(Checker *checker, Session *session, Program *program, ExprList *statements) {
    const Source *last = session->sources.items[session->sources.count - 1];
    *checker = (Checker){session, &session->arena, .types.arena = &session->arena,
                         .steps_left = BASE_STEPS + 2 * (int64_t)last->base};
    checker->program = program;
    checker->library = (Scope){.function = &program->main, .statements = statements, .is_global = true};
    checker->recipe = checker->library;
    checker->recipe.parent = &checker->library;
    checker->error = type_plain(&checker->types, TYPE_ERROR);
    checker->nothing = type_plain(&checker->types, TYPE_NOTHING);
    checker->truth = type_plain(&checker->types, TYPE_BOOL);
    checker->number = type_quantity(&checker->types, DIMENSIONLESS, 1);
    checker->length = type_quantity(&checker->types, LENGTH, 1);
    checker->point = type_point(&checker->types);
    checker->wrong = make(checker, EXPR_BLOCK, checker->error, (Span){0}, NULL, 0);
    checker->empty = make(checker, EXPR_BLOCK, checker->nothing, (Span){0}, NULL, 0);
}

const Program *check_recipe(Session *session, const Syntax *syntax) {
    Program *program = NEW(&session->arena, Program);
    ExprList statements = {0};
    Checker *checker = NEW(&session->arena, Checker);
    start_checker(checker, session, program, &statements);
    if (session->mentions) session->mentions->checker = checker;
    Bindings bindings = {0}, stack = {0};
    for (size_t i = 0; i < syntax->library.count; i++)
        declare_statement(checker, &checker->library, syntax->library.items[i]);
    for (size_t i = 0; i < syntax->statements.count && goes_on(checker, syntax->statements.items[i]->span);
         i++)
        APPEND(checker->arena, bindings,
               declare_statement(checker, &checker->recipe, syntax->statements.items[i]));
    for (size_t i = 0; i < syntax->assignments.count; i++)
        apply_assignment(checker, syntax->assignments.items[i]);

    Binding *world = find_world(checker, &bindings);
    if (world) settle_in_order(checker, world, &stack);
    for (size_t i = 0; i < bindings.count; i++) settle_in_order(checker, bindings.items[i], &stack);
    for (size_t i = 0; i < bindings.count; i++)
        if (bindings.items[i]->node->kind == NODE_DEFINITION)
            check_unused_definition(checker, bindings.items[i]);

    program->name = world && world->name ? world->name : "cave";
    program->main.body = make_block(checker, statements.items, statements.count);
    return session->diagnostics.count ? NULL : program;
}
