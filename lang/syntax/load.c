#include "lang/syntax/load.h"

#include "lang/syntax/parser.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_IMPORT_DEPTH = 100 };
enum { UNSEEN, OPEN, CLOSED };

typedef struct {
    Session *session;
    Syntax syntax;
    Table files; // from a real path to its state
    size_t bytes_left;
    int depth;
} Loader;

// One file under two paths is one file. What has no real path, such as a pipe, goes by the given one.
static TableEntry *file_state(Loader *loader, const char *path) {
    char *real = realpath(path, NULL);
    const char *key = real ? real : path;
    TableEntry *entry = table_enter(&loader->files, &loader->session->arena, key, strlen(key));
    free(real);
    return entry;
}

static const char *beside(Arena *arena, const char *file, const char *path) {
    const char *slash = strrchr(file, '/');
    return !slash || path[0] == '/' ? path : arena_format(arena, "%.*s/%s", (int)(slash - file), file, path);
}

static void load_source(Loader *loader, const Source *source);

static bool import_file(Loader *loader, const Source *from, const Node *import) {
    Session *session = loader->session;
    const char *path = beside(&session->arena, from->path, import->name);
    int state = (int)file_state(loader, path)->number;
    if (state == CLOSED) return true;
    if (state == OPEN) {
        diagnose(&session->diagnostics, E_IMPORT_CYCLE, import->name_span,
                 "this makes an import cycle, as `%s` itself leads to this file", import->name)
            ->hint = "move what both need into a third file";
        return true;
    }
    if (loader->depth == MAX_IMPORT_DEPTH) {
        diagnose(&session->diagnostics, E_LIMIT, import->name_span, "imports nest more than %d deep",
                 MAX_IMPORT_DEPTH);
        return false;
    }
    size_t length;
    const char *text = read_file(&session->arena, path, loader->bytes_left, &length);
    if (!text) {
        diagnose(&session->diagnostics, E_UNREADABLE, import->name_span, "%s",
                 read_failure(&session->arena, path, errno));
        return false;
    }
    Source *source = source_add(&session->sources, &session->arena, SOURCE_FILE, path, text, length);
    source->name = beside(&session->arena, from->name, import->name);
    load_source(loader, source);
    return true;
}

static void load_source(Loader *loader, const Source *source) {
    TableEntry *state = file_state(loader, source->path);
    state->number = OPEN;
    loader->bytes_left -= source->length < loader->bytes_left ? source->length : loader->bytes_left;
    loader->depth++;
    for (Node *statement = parse_file(loader->session, source); statement; statement = statement->next) {
        if (statement->kind == NODE_IMPORT) {
            if (import_file(loader, source, statement)) continue;
            statement->kind = NODE_BROKEN;
            statement->name = NULL;
        }
        APPEND(&loader->session->arena, loader->syntax.statements, statement);
    }
    loader->depth--;
    state->number = CLOSED;
}

static Source *add_text(Session *session, SourceKind kind, SourceText text) {
    return source_add(&session->sources, &session->arena, kind, text.path, text.text, text.length);
}

Syntax load_recipe(Session *session, const RecipeInput *input) {
    Loader loader = {session, .bytes_left = MAX_SOURCE_BYTES};
    Source *recipe = add_text(session, SOURCE_FILE, input->recipe);
    const char *slash = strrchr(recipe->path, '/');
    recipe->name = slash ? slash + 1 : recipe->path;
    for (size_t i = 0; i < input->library_count; i++)
        EACH_NODE(statement, skim_library(session, add_text(session, SOURCE_LIBRARY, input->library[i])))
    APPEND(&session->arena, loader.syntax.library, statement);
    load_source(&loader, recipe);
    for (size_t i = 0; i < input->assignment_count; i++) {
        SourceText text = {"-D", input->assignments[i], strlen(input->assignments[i])};
        const Node *assignment = parse_assignment(session, add_text(session, SOURCE_COMMAND_LINE, text));
        if (assignment) APPEND(&session->arena, loader.syntax.assignments, assignment);
    }
    return loader.syntax;
}
