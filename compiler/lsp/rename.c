// Renaming. Names seed random numbers, so a feature is given its old identity as `id`. The edited recipe is
// then checked, and the rename is refused unless every name means what it did and the world is the same.
#include "compiler/lsp/equivalence.h"
#include "compiler/lsp/server.h"
#include "lang/base/text.h"
#include "lang/syntax/parser.h"

#include <stdlib.h>

typedef struct {
    Span span;
    const char *text;
} Edit;

// Of one recipe. Several may import the file where the name is declared.
typedef struct {
    Request *request;
    Origin origin;
    Name old_name;
    const char *new_name;
    Analysis index, checked, new_index, new_checked;
    LIST(Edit) edits;
} Renaming;

static bool is_renamable(Request *request) {
    const Mention *mention = request->mention;
    if (!mention)
        return refuse(request, RPC_REQUEST_FAILED, "there is no name here that can be renamed"), false;
    const Source *source =
        mention->target ? source_of(&request->analysis.session.sources, mention->target->span) : NULL;
    if (source && source->kind == SOURCE_FILE && !is_library_copy(&request->arena, source->real_path))
        return true;
    return refuse(request, RPC_REQUEST_FAILED, "`%s` is not declared in this recipe", mention->name), false;
}

cJSON *prepare_rename(Request *request) {
    return is_renamable(request) ? range_of(&request->analysis.session, request->mention->span) : NULL;
}

static bool is_name(const char *word) {
    Session session;
    session_start(&session);
    const char *text = arena_format(&session.arena, "cave 1\nlet %s = 0", word);
    const Node *statement = parse_file(
        &session, source_add(&session.sources, &session.arena, SOURCE_FILE, "", text, strlen(text)));
    bool is_one_word =
        statement->kind == NODE_LET && statement->name_span.end - statement->name_span.start == strlen(word);
    session_end(&session);
    return is_one_word;
}

static void keep_identity(Renaming *renaming, const Node *feature, Name key) {
    Session *session = &renaming->index.session;
    const Node *first = feature->first->next;
    EACH_NODE(field, first) {
        if (!strcmp(field->name, "id")) return;
    }
    uint32_t place = first ? first->span.start : feature->span.end - 1;
    const Source *source = source_of(&session->sources, feature->span);
    const char *at = source_at(source, place), *line = at;
    while (line[-1] == ' ' || line[-1] == '\t') line--;
    // On a line of its own if the first field is, with that line's indent and kind of line end.
    bool starts_line = line[-1] == '\n' || line[-1] == '\r';
    if (starts_line) line -= 1 + (line[-1] == '\n' && line[-2] == '\r');
    const char *after = starts_line ? arena_copy(&session->arena, line, (size_t)(at - line))
                        : first     ? ", "
                                    : " ";
    const char *text =
        arena_format(&session->arena, "%sid: \"%s\"%s", !first && line == at ? " " : "", key, after);
    APPEND(&session->arena, renaming->edits, ((Edit){{place, place}, text}));
}

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left, *b = right;
    return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static bool plan_edits(Renaming *renaming) {
    Analysis *index = &renaming->index;
    const Node *target = renaming->request->mention->target,
               *owner = definition_around(&renaming->request->analysis, target);
    bool may_be_member =
        owner && owner->detail != DEFINES_FUNCTION && member_of(owner, target->name) == target;
    for (size_t i = 0; i < index->mentions.all.count; i++) {
        const Mention *mention = &index->mentions.all.items[i];
        bool is_unknown = mention->role == ROLE_MEMBER && mention->base->kind == TYPE_ERROR &&
                          !strcmp(mention->name, renaming->old_name);
        if (is_unknown && may_be_member)
            return refuse(renaming->request, RPC_REQUEST_FAILED,
                          "`.%s` on line %u is in code that nothing uses, so what it means is not known",
                          mention->name, source_locate(&index->session.sources, mention->span).line),
                   false;
        if (!refers_to(index, mention, renaming->origin)) continue;
        APPEND(&index->session.arena, renaming->edits, ((Edit){mention->span, renaming->new_name}));
        if (mention->role == ROLE_DECLARED && mention->target->kind == NODE_DECLARATION)
            keep_identity(renaming, mention->target, mention->name);
        if (mention->feature && !mention->feature->name)
            keep_identity(renaming, mention->feature, mention->key);
    }
    if (renaming->edits.count)
        qsort(renaming->edits.items, renaming->edits.count, sizeof(Edit), compare_edits);
    return true;
}

static const Table *edited_drafts(const Renaming *renaming) {
    Arena *arena = &renaming->request->arena;
    Table *drafts = workspace_drafts(&renaming->request->server->workspace, arena);
    const Edit *edits = renaming->edits.items;
    for (size_t i = 0; i < renaming->edits.count;) {
        const Source *source = source_of(&renaming->index.session.sources, edits[i].span);
        Text text = {.arena = arena};
        uint32_t copied = source->base;
        for (; i < renaming->edits.count && edits[i].span.start < source->base + source->length; i++) {
            text_add_bytes(&text, source_at(source, copied), edits[i].span.start - copied);
            text_add(&text, edits[i].text);
            copied = edits[i].span.end;
        }
        text_add(&text, source_at(source, copied));
        set_draft(drafts, arena, source->real_path, text.bytes);
    }
    return drafts;
}

// The target of each mention that has one, numbered in the order that they are met, which edits do not move.
typedef LIST(size_t) Meanings;

static Meanings meanings_of(Analysis *analysis) {
    Arena *arena = &analysis->session.arena;
    Meanings meanings = {0};
    Table numbers = {0};
    for (size_t i = 0; i < analysis->mentions.all.count; i++) {
        const Node *target = analysis->mentions.all.items[i].target;
        if (!target) continue;
        size_t *number = &table_enter(&numbers, arena, &target->span, sizeof target->span)->number;
        if (!*number) *number = numbers.count;
        APPEND(arena, meanings, *number);
    }
    return meanings;
}

static bool verify(Renaming *renaming, const Document *recipe) {
    Request *request = renaming->request;
    const Table *drafts = edited_drafts(renaming);
    analysis_check(&renaming->new_checked, recipe, drafts);
    analysis_index(&renaming->new_index, recipe, drafts);
    Meanings before = meanings_of(&renaming->index), after = meanings_of(&renaming->new_index);
    if (!renaming->new_checked.program)
        refuse(request, RPC_REQUEST_FAILED, "the recipe would no longer compile: %s",
               renaming->new_checked.session.diagnostics.items[0].message);
    else if (before.count != after.count ||
             (before.count && memcmp(before.items, after.items, before.count * sizeof(size_t)) != 0))
        refuse(request, RPC_REQUEST_FAILED, "`%s` already means something else where this is seen",
               renaming->new_name);
    else if (!same_worlds(renaming->checked.program, renaming->new_checked.program))
        refuse(request, RPC_REQUEST_FAILED,
               "random numbers are drawn under the name `%s`, so renaming it would reshape the cave",
               renaming->old_name);
    return !request->error;
}

static void add_changes(Renaming *renaming, Table *seen, cJSON *changes) {
    Session *session = &renaming->index.session;
    Arena *arena = &renaming->request->arena;
    for (size_t i = 0; i < renaming->edits.count; i++) {
        Edit edit = renaming->edits.items[i];
        const Source *source = source_of(&session->sources, edit.span);
        const char *uri = uri_of_source(session, source);
        const char *key = arena_format(arena, "%u %s", edit.span.start - source->base, uri);
        if (table_enter(seen, arena, key, strlen(key))->number++) continue;
        cJSON *list = cJSON_GetObjectItemCaseSensitive(changes, uri);
        cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(changes, uri),
                             text_edit(session, edit.span, edit.text));
    }
}

static void rename_in(Renaming renaming, const Document *recipe, Table *seen, cJSON *changes) {
    Request *request = renaming.request;
    analysis_check(&renaming.checked, recipe, request->drafts);
    analysis_index(&renaming.index, recipe, request->drafts);
    if (!renaming.checked.program)
        refuse(request, RPC_REQUEST_FAILED, "mend the errors in `%s` first, since they may hide uses of `%s`",
               renaming.checked.session.sources.items[0]->name, renaming.old_name);
    else if (plan_edits(&renaming) && verify(&renaming, recipe))
        add_changes(&renaming, seen, changes);
    Analysis *analyses[] = {&renaming.index, &renaming.checked, &renaming.new_index, &renaming.new_checked};
    for (size_t i = 0; i < COUNT_OF(analyses); i++) analysis_end(analyses[i]);
}

cJSON *rename_symbol(Request *request) {
    const char *new_name = json_text_at(request->params, "newName");
    if (!new_name) return refuse(request, RPC_INVALID_PARAMS, "`newName` must be a string");
    if (!is_name(new_name)) return refuse(request, RPC_REQUEST_FAILED, "`%s` cannot be a name", new_name);
    if (!is_renamable(request)) return NULL;
    const Mention *mention = request->mention;
    if (!strcmp(mention->name, new_name)) return NULL;
    Renaming renaming = {request, origin_of(&request->analysis, mention->target), mention->name,
                         .new_name = new_name};
    const Workspace *workspace = &request->server->workspace;
    cJSON *result = cJSON_CreateObject(), *changes = cJSON_AddObjectToObject(result, "changes");
    Table seen = {0};
    EACH_DOCUMENT(recipe, workspace) {
        if (!request->error &&
            (recipe == request->recipe || is_recipe_with(workspace, recipe, renaming.origin.real_path)))
            rename_in(renaming, recipe, &seen, changes);
    }
    if (!request->error) return result;
    cJSON_Delete(result);
    return NULL;
}
