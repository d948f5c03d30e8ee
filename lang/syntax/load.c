#include "lang/syntax/load.h"

#include "lang/syntax/parser.h"

#include <errno.h>

enum { MAX_IMPORT_DEPTH = 100, MAX_FILES = 1000 };
enum { UNSEEN, OPEN, CLOSED };

typedef struct {
    Session *session;
    Syntax syntax;
    Table files; // from a real path to its state
    size_t bytes_left;
    int depth, file_count;
} Loader;

static TableEntry *file_state(Loader *loader, const char *real) {
    return table_enter(&loader->files, &loader->session->arena, real, strlen(real));
}

const SourceText *find_draft(const Session *session, const char *real) {
    const TableEntry *entry = session->drafts ? table_find(session->drafts, real, strlen(real)) : NULL;
    return entry ? entry->pointer : NULL;
}

// An editor is never left waiting on a pipe, such as the one that it talks through.
static bool read_import(Loader *loader, const char *real, SourceText *file) {
    Session *session = loader->session;
    const SourceText *draft = find_draft(session, real);
    if (draft) return errno = EFBIG, draft->length <= loader->bytes_left;
    if (session->drafts && path_status(file->path).kind == PATH_STREAM) return errno = ESPIPE, false;
    file->text = read_file(&session->arena, file->path, loader->bytes_left, &file->length);
    return file->text != NULL;
}

static Source *add_text(Session *session, SourceKind kind, SourceText text) {
    return source_add(&session->sources, &session->arena, kind, text.path, text.text, text.length);
}

static Source *add_file(Session *session, const char *real, SourceText file) {
    const SourceText *draft = find_draft(session, real);
    Source *source =
        add_text(session, SOURCE_FILE, draft ? (SourceText){file.path, draft->text, draft->length} : file);
    source->real_path = real;
    return source;
}

static const char *beside(Arena *arena, const char *file, const char *path) {
    const char *slash = strrchr(file, '/');
    return !slash || is_absolute_path(path) ? path
                                            : arena_format(arena, "%.*s/%s", (int)(slash - file), file, path);
}

static void load_source(Loader *loader, const Source *source);

static bool import_file(Loader *loader, const Source *from, const Node *import) {
    Session *session = loader->session;
    const char *path = beside(&session->arena, from->path, import->name);
    const char *real = real_path(&session->arena, path);
    int state = (int)file_state(loader, real)->number;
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
    if (loader->file_count == MAX_FILES) {
        diagnose(&session->diagnostics, E_LIMIT, import->name_span, "a recipe may have %d files", MAX_FILES);
        session->diagnostics.has_stopped = true;
        return false;
    }
    SourceText file = {.path = path};
    if (!read_import(loader, real, &file)) {
        diagnose(&session->diagnostics, E_UNREADABLE, import->name_span, "%s",
                 read_failure(&session->arena, path, errno));
        return false;
    }
    Source *source = add_file(session, real, file);
    source->name = beside(&session->arena, from->name, import->name);
    load_source(loader, source);
    return true;
}

static void load_source(Loader *loader, const Source *source) {
    TableEntry *state = file_state(loader, source->real_path);
    state->number = OPEN;
    loader->bytes_left -= source->length < loader->bytes_left ? source->length : loader->bytes_left;
    loader->depth++, loader->file_count++;
    for (Node *statement = parse_file(loader->session, source); statement; statement = statement->next) {
        if (statement->kind == NODE_IMPORT) {
            if (session_goes_on(loader->session, 0, statement->span) &&
                import_file(loader, source, statement))
                continue;
            statement->kind = NODE_BROKEN;
            statement->name = NULL;
        }
        APPEND(&loader->session->arena, loader->syntax.statements, statement);
    }
    loader->depth--;
    state->number = CLOSED;
}

Syntax load_recipe(Session *session, const RecipeInput *input) {
    Loader loader = {session, .bytes_left = MAX_SOURCE_BYTES};
    Source *recipe = add_file(session, real_path(&session->arena, input->recipe.path), input->recipe);
    recipe->name = base_name(recipe->path);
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
