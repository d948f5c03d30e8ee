// What the name at the cursor is, where it is declared, and where it is used.
#include "compiler/lsp/server.h"

#include "lang/check/units.h"
#include "lang/docs/describe.h"

enum { HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3 };

cJSON *markup(const char *markdown) {
    cJSON *content = cJSON_CreateObject();
    cJSON_AddStringToObject(content, "kind", "markdown");
    cJSON_AddStringToObject(content, "value", markdown);
    return content;
}

static const char *describe_unit(Arena *arena, const Unit *unit) {
    if (!unit) return "";
    return arena_format(arena, "`1 %s` is %s: %g %s.", unit->symbol,
                        type_describe(arena, &(Type){TYPE_QUANTITY, 1, .dimension = unit->dimension}),
                        unit->times / unit->per, dimension_unit(arena, unit->dimension));
}

static const char *describe_mention(Analysis *analysis, const Mention *mention) {
    Arena *arena = &analysis->session.arena;
    if (mention->role == ROLE_UNIT) return describe_unit(arena, unit_find(mention->name));
    if (mention->role == ROLE_CALLEE && !mention->target) return builtin_description(arena, mention->name);
    return mention->target ? describe_node(analysis, mention->target, mention->type) : "";
}

cJSON *hover(Request *request) {
    const char *markdown = request->mention ? describe_mention(&request->analysis, request->mention) : "";
    if (!*markdown) return NULL;
    cJSON *result = cJSON_CreateObject();
    cJSON_AddItemToObject(result, "contents", markup(markdown));
    cJSON_AddItemToObject(result, "range", range_of(&request->analysis.session, request->mention->span));
    return result;
}

cJSON *definition(Request *request) {
    Analysis *analysis = &request->analysis;
    const Mention *first = request->mention;
    cJSON *locations = cJSON_CreateArray();
    for (size_t i = 0; first && i < analysis->mentions.all.count; i++) {
        const Mention *mention = &analysis->mentions.all.items[i];
        if (mention->target && mention->span.start == first->span.start)
            cJSON_AddItemToArray(locations, location_of(&analysis->session, mention->target->name_span));
    }
    return locations;
}

static void add_references(Request *request, Analysis *analysis, Origin origin, Table *seen,
                           cJSON *locations) {
    bool with_declaration = cJSON_IsTrue(json_at(request->params, "context.includeDeclaration"));
    for (size_t i = 0; i < analysis->mentions.all.count; i++) {
        const Mention *mention = &analysis->mentions.all.items[i];
        if (!refers_to(analysis, mention, origin) || (mention->role == ROLE_DECLARED && !with_declaration))
            continue;
        const Source *source = source_of(&analysis->session.sources, mention->span);
        const char *key =
            arena_format(&request->arena, "%u %s", mention->span.start - source->base, source->real_path);
        if (!table_enter(seen, &request->arena, key, strlen(key))->number++)
            cJSON_AddItemToArray(locations, location_of(&analysis->session, mention->span));
    }
}

cJSON *references(Request *request) {
    cJSON *locations = cJSON_CreateArray();
    if (!request->mention || !request->mention->target) return locations;
    Origin origin = origin_of(&request->analysis, request->mention->target);
    Table seen = {0};
    add_references(request, &request->analysis, origin, &seen, locations);
    EACH_DOCUMENT(recipe, &request->server->workspace) {
        if (recipe == request->recipe ||
            !is_recipe_with(&request->server->workspace, recipe, origin.real_path))
            continue;
        Analysis other;
        analysis_index(&other, recipe, request->drafts);
        add_references(request, &other, origin, &seen, locations);
        analysis_end(&other);
    }
    return locations;
}

cJSON *highlights(Request *request) {
    const Analysis *analysis = &request->analysis;
    const Node *target = request->mention ? request->mention->target : NULL;
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; target && i < analysis->mentions.all.count; i++) {
        const Mention *mention = &analysis->mentions.all.items[i];
        if (mention->target != target ||
            source_of(&analysis->session.sources, mention->span) != request->source)
            continue;
        cJSON *highlight = json_append_object(list);
        cJSON_AddItemToObject(highlight, "range", range_of(&analysis->session, mention->span));
        cJSON_AddNumberToObject(highlight, "kind",
                                mention->role == ROLE_DECLARED ? HIGHLIGHT_WRITE : HIGHLIGHT_READ);
    }
    return list;
}
