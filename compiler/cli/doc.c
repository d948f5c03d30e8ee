// vfrc doc: the standard library's reference, from the declarations and comments that are built in.
#include "compiler/cli/authoring.h"
#include "lang/docs/describe.h"
#include "lang/docs/markdown.h"
#include "lang/syntax/parser.h"

static const Source *add_library_file(Session *session, size_t index) {
    const SourceText *file = &standard_library[index];
    return source_add(&session->sources, &session->arena, SOURCE_LIBRARY, file->path, file->text,
                      file->length);
}

static const char *topic_of(Arena *arena, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    return arena_copy(arena, name, strcspn(name, "."));
}

static void add_entry(Session *session, Text *page, const Node *statement) {
    markdown_block(page, arena_format(page->arena, "### `%s`", statement->name));
    markdown_code(page, signature_of(session, statement));
    markdown_prose(page, comment_on(session, declaring_span(statement)));
}

static void add_topic(Session *session, Text *page, const Source *source) {
    Tokens tokens = {0};
    const Node *statements = parse_file_with_tokens(session, source, &tokens);
    markdown_block(page, arena_format(page->arena, "## %s", topic_of(page->arena, source->path)));
    markdown_prose(page, comment_on(session, tokens.items[0].span));
    EACH_NODE(statement, statements) add_entry(session, page, statement);
}

static void add_reference(Session *session, Text *page) {
    markdown_block(page, "# Reference for the standard library");
    markdown_block(
        page, "`vfrc doc` makes this from the library's own comments. It includes the parts that the "
              "library is built from.\nA `group` is a kind of feature, and its parameters are the fields "
              "of a declaration.");
    text_add(page, "\n");
    for (size_t i = 0; i < standard_library_count; i++) {
        const char *topic = topic_of(page->arena, standard_library[i].path);
        text_format(page, "- [%s](#%s)\n", topic, topic);
    }
    for (size_t i = 0; i < standard_library_count; i++)
        add_topic(session, page, add_library_file(session, i));
}

// A value and a definition may share a name.
static bool add_name(Session *session, Text *page, const char *name) {
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < standard_library_count; i++) {
        EACH_NODE(statement, parse_file(session, add_library_file(session, i))) {
            if (!strcmp(statement->name, name)) add_entry(session, page, statement);
            suggestion_consider(&suggestion, statement->name);
        }
    }
    if (!page->length) markdown_block(page, builtin_description(page->arena, name));
    if (page->length) return true;
    diagnose(&session->diagnostics, E_UNKNOWN_NAME, (Span){0}, "the standard library has no `%s`", name)
        ->note = suggestion.best ? arena_format(page->arena, "did you mean `%s`?", suggestion.best)
                                 : "`vfrc doc` prints all of it";
    return false;
}

bool run_doc(Job *job) {
    Text page = {.arena = &job->session.arena};
    if (!job->options.operand)
        add_reference(&job->session, &page);
    else if (!add_name(&job->session, &page, job->options.operand))
        return false;
    fputs(page.bytes, stdout);
    return true;
}
