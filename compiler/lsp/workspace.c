#include "compiler/lsp/workspace.h"

#include <stdlib.h>

static const char *copy_of(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

Document *workspace_find(const Workspace *workspace, const char *uri) {
    EACH_DOCUMENT(document, workspace) {
        if (!strcmp(document->draft.uri, uri)) return document;
    }
    return NULL;
}

Document *workspace_set(Workspace *workspace, const char *uri, const char *text, int version) {
    Document *document = workspace_find(workspace, uri);
    if (!document) {
        if (!(document = calloc(1, sizeof *document))) abort();
        document->next = workspace->first;
        workspace->first = document;
    }
    Arena older = document->arena, *arena = &document->arena;
    *arena = (Arena){0};
    uri = copy_of(arena, uri);
    document->draft = (Draft){{path_of_uri(arena, uri), copy_of(arena, text), strlen(text)}, uri};
    document->real_path = real_path(arena, document->draft.file.path);
    document->version = version;
    arena_free(&older);
    return document;
}

void workspace_close(Workspace *workspace, Document *document) {
    Document **link = &workspace->first;
    while (*link != document) link = &(*link)->next;
    *link = document->next;
    cJSON_Delete(document->findings);
    arena_free(&document->arena);
    free(document);
}

cJSON *findings_in(const Document *document, const char *real) {
    return cJSON_GetObjectItemCaseSensitive(document->findings, real);
}

Document *workspace_recipe_of(const Workspace *workspace, const char *real) {
    Document *best = NULL;
    EACH_DOCUMENT(document, workspace) {
        if (findings_in(document, real) &&
            (!best || cJSON_GetArraySize(document->findings) > cJSON_GetArraySize(best->findings)))
            best = document;
    }
    return best;
}

bool is_recipe_with(const Workspace *workspace, const Document *document, const char *real) {
    return findings_in(document, real) && workspace_recipe_of(workspace, document->real_path) == document;
}

static Draft *draft_for(Table *drafts, Arena *arena, const char *real) {
    TableEntry *entry = table_enter(drafts, arena, real, strlen(real));
    if (!entry->pointer) entry->pointer = NEW(arena, Draft);
    return entry->pointer;
}

void set_draft(Table *drafts, Arena *arena, const char *real, const char *text) {
    draft_for(drafts, arena, real)->file = (SourceText){NULL, copy_of(arena, text), strlen(text)};
}

Table *workspace_drafts(const Workspace *workspace, Arena *arena) {
    Table *drafts = NEW(arena, Table);
    EACH_DOCUMENT(document, workspace) {
        set_draft(drafts, arena, document->real_path, document->draft.file.text);
        draft_for(drafts, arena, document->real_path)->uri = copy_of(arena, document->draft.uri);
    }
    return drafts;
}
