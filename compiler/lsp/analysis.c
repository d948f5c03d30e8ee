#include "compiler/lsp/analysis.h"

#include "compiler/module/module.h"
#include "lang/check/units.h"
#include "lang/docs/describe.h"
#include "lang/docs/markdown.h"

static void load(Analysis *analysis, const Document *recipe, const Table *drafts) {
    *analysis = (Analysis){0};
    session_start(&analysis->session);
    analysis->session.drafts = drafts;
    RecipeInput input = {recipe->draft.file, standard_library, .library_count = standard_library_count};
    analysis->syntax = load_recipe(&analysis->session, &input);
    for (size_t i = 0; i < analysis->syntax.statements.count; i++) {
        const Node *statement = analysis->syntax.statements.items[i];
        if (statement->kind == NODE_DEFINITION)
            APPEND(&analysis->session.arena, analysis->definitions, statement);
    }
}

void analysis_check(Analysis *analysis, const Document *recipe, const Table *drafts) {
    load(analysis, recipe, drafts);
    analysis->program = check_recipe(&analysis->session, &analysis->syntax);
}

void analysis_index(Analysis *analysis, const Document *recipe, const Table *drafts) {
    load(analysis, recipe, drafts);
    find_mentions(&analysis->session, &analysis->syntax, &analysis->mentions);
}

void analysis_end(Analysis *analysis) {
    session_end(&analysis->session);
}

const Source *analysis_source(const Analysis *analysis, const char *real) {
    const Sources *sources = &analysis->session.sources;
    for (size_t i = 0; i < sources->count; i++)
        if (!strcmp(sources->items[i]->real_path, real)) return sources->items[i];
    return NULL;
}

Origin origin_of(const Analysis *analysis, const Node *target) {
    const Source *source = source_of(&analysis->session.sources, target->name_span);
    return (Origin){source->real_path, target->name_span.start - source->base};
}

bool refers_to(const Analysis *analysis, const Mention *mention, Origin origin) {
    if (!mention->target) return false;
    Origin own = origin_of(analysis, mention->target);
    return own.offset == origin.offset && !strcmp(own.real_path, origin.real_path);
}

const Node *definition_around(const Analysis *analysis, const Node *node) {
    bool is_in_library = source_of(&analysis->session.sources, node->span)->kind == SOURCE_LIBRARY;
    const NodeList *statements = is_in_library ? &analysis->syntax.library : &analysis->definitions;
    for (size_t i = 0; i < statements->count; i++) {
        const Node *statement = statements->items[i];
        if (statement->kind == NODE_DEFINITION && statement->span.start < node->span.start &&
            node->span.start < statement->span.end)
            return statement;
    }
    return NULL;
}

static const char *describe_type(Arena *arena, const Type *type) {
    if (!type || type->kind == PATTERN_ANY || type->kind == TYPE_NOTHING) return "";
    Text text = {.arena = arena};
    text_format(&text, "This is %s", type_describe(arena, type));
    while (type->kind == TYPE_RANGE || type->kind == TYPE_LIST) type = type->item;
    const char *lead = ", in";
    const Unit *unit;
    for (size_t i = 0; type->kind == TYPE_QUANTITY && (unit = unit_at(i)); i++)
        if (dimensions_equal(unit->dimension, type->dimension))
            text_format(&text, "%s `%s`", lead, unit->symbol), lead = " or";
    text_add(&text, ".");
    return text.bytes;
}

const char *describe_node(Analysis *analysis, const Node *node, const Type *type) {
    Session *session = &analysis->session;
    Text page = {.arena = &session->arena};
    bool may_be_inner = node->kind != NODE_DEFINITION && node->kind != NODE_PARAM;
    const Node *owner = may_be_inner ? definition_around(analysis, node) : NULL;
    const char *comment = comment_on(session, declaring_span(node));
    if (!*comment && owner) comment = comment_about(session, owner, node->name);
    markdown_code(&page, signature_of(session, node));
    if (node->kind != NODE_DECLARATION) markdown_block(&page, describe_type(&session->arena, type));
    markdown_prose(&page, comment);
    return page.bytes;
}
