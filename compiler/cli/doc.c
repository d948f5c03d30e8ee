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

static void add_entry(Session *session, Text *page, const Node *statement) {
    markdown_block(page, arena_format(page->arena, "### `%s`", statement->name));
    markdown_code(page, signature_of(session, statement));
    markdown_prose(page, comment_on(session, declaring_span(statement)));
}

// False, with nothing added, if it holds only helpers.
static bool add_topic(Session *session, Text *page, const Source *source) {
    Tokens tokens = {0};
    bool has_started = false;
    EACH_NODE(statement, parse_file_with_tokens(session, source, &tokens)) {
        if (is_helper(session, statement)) continue;
        if (!has_started) {
            markdown_block(page, arena_format(page->arena, "## %s", stem_of(page->arena, source->path)));
            markdown_prose(page, comment_on(session, tokens.items[0].span));
        }
        has_started = true;
        add_entry(session, page, statement);
    }
    return has_started;
}

static void add_reference(Session *session, Text *page) {
    Text topics = {.arena = page->arena};
    markdown_block(page, "# Reference for the standard library");
    markdown_block(
        page, "`vfrc doc` makes this from the library's own comments. `vfrc doc NAME` also describes its "
              "helpers.\nA `group` is a kind of feature, and its parameters are the fields "
              "of a declaration.");
    text_add(page, "\n");
    for (size_t i = 0; i < standard_library_count; i++) {
        const char *topic = stem_of(page->arena, standard_library[i].path);
        if (add_topic(session, &topics, add_library_file(session, i)))
            text_format(page, "- [%s](#%s)\n", topic, topic);
    }
    text_format(page, "\n%s", topics.bytes);
}

// A value and a definition may share a name. A topic is shown only if nothing else has its name.
static bool add_name(Session *session, Text *page, const char *name) {
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < standard_library_count; i++) {
        EACH_NODE(statement, parse_file(session, add_library_file(session, i))) {
            if (!strcmp(statement->name, name)) add_entry(session, page, statement);
            if (!is_helper(session, statement)) suggestion_consider(&suggestion, statement->name);
        }
    }
    if (!page->length) markdown_block(page, builtin_description(page->arena, name));
    for (size_t i = 0; i < standard_library_count && !page->length; i++) {
        const char *topic = stem_of(page->arena, standard_library[i].path);
        if (!strcmp(topic, name)) add_topic(session, page, add_library_file(session, i));
        suggestion_consider(&suggestion, topic);
    }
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
