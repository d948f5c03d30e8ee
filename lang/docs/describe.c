#include "lang/docs/describe.h"

#include "lang/base/text.h"
#include "lang/syntax/load.h"

enum { MOST_VALUE_LINES = 12 };

extern const SourceText specification[], public_names[];

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *line_at(const Source *source, uint32_t line) {
    return source->text + source->line_starts[line - 1];
}

static void add_trimmed(Text *text, const char *start, const char *end) {
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) end--;
    text_add(text, printable_text(text->arena, start, (size_t)(end - start)));
}

Span declaring_span(const Node *node) {
    Span span = node->span;
    if (node->kind == NODE_DEFINITION) span.end = node->first->span.start;
    if (node->kind == NODE_FOR) span.end = node->first->span.end;
    if (node->kind == NODE_BROKEN) span.end = node->name_span.end;
    if (node->kind == NODE_PARAMETER && node->first->next->span.end > span.end)
        span.end = node->first->next->span.end;
    return span;
}

const char *signature_of(Session *session, const Node *node) {
    Span span = declaring_span(node);
    Location location = source_locate(&session->sources, span);
    const char *at = source_at(location.source, span.start), *end = source_at(location.source, span.end);
    size_t indent = strspn(line_at(location.source, location.line), " \t");
    Text text = {.arena = &session->arena};
    for (int line = 1;; line++) {
        const char *line_end = at;
        while (line_end < end && *line_end != '\r' && *line_end != '\n') line_end++;
        add_trimmed(&text, at, line_end);
        at = line_end + strspn(line_end, "\r\n");
        if (line_end == end || skip_blanks(at) >= end) return text_of(&text);
        text_add(&text, "\n");
        if (line == MOST_VALUE_LINES && node->kind != NODE_DEFINITION)
            return text_add(&text, "  ..."), text.bytes;
        for (size_t i = 0; i < indent && (*at == ' ' || *at == '\t'); i++) at++;
    }
}

static bool is_comment(const char *line) {
    return !strncmp(skip_blanks(line), "//", 2);
}

static void add_comment_line(Text *text, const char *line) {
    const char *words = skip_blanks(line + strspn(line, " \t/")), *end = words + strcspn(words, "\r\n");
    bool is_within = text->length && text->bytes[text->length - 1] != '\n';
    if (is_within) text_add(text, words == end ? "\n\n" : " ");
    add_trimmed(text, words, end);
}

const char *comment_on(Session *session, Span span) {
    Location location = source_locate(&session->sources, span);
    const Source *source = location.source;
    uint32_t first = location.line;
    if (skip_blanks(line_at(source, first)) == source_at(source, span.start))
        while (first > 1 && is_comment(line_at(source, first - 1))) first--;
    Text text = {.arena = &session->arena};
    for (uint32_t line = first; line < location.line; line++) add_comment_line(&text, line_at(source, line));
    const char *after = source_at(source, span.end);
    after += *after == ',';
    if (!text.length && is_comment(after)) add_comment_line(&text, after);
    return text_of(&text);
}

const char *comment_about(Session *session, const Node *definition, Name name) {
    const char *quoted = arena_format(&session->arena, "`%s`", name);
    Text text = {.arena = &session->arena};
    for (const char *at = comment_on(session, definition->span); *at; at += strspn(at, " \n")) {
        size_t length = 1;
        while (at[length] && at[length] != '\n' && !(at[length - 1] == '.' && at[length] == ' ')) length++;
        const char *sentence = arena_copy(&session->arena, at, length);
        if (strstr(sentence, quoted)) text_format(&text, "%s%s", text.length ? " " : "", sentence);
        at += length;
    }
    return text_of(&text);
}

bool is_helper(const Session *session, const Node *statement) {
    if (source_of(&session->sources, statement->span)->kind != SOURCE_LIBRARY) return false;
    const char *name = statement->name;
    size_t length = strlen(name);
    for (const char *at = strchr(public_names->text, '\n'); (at = strstr(at, name)); at += length)
        if (strchr(" \n", at[-1]) && strchr(" \r\n", at[length])) return false;
    return true;
}

// Each is in the first cell of a table's row.
const char *builtin_description(Arena *arena, const char *name) {
    const char *call = arena_format(arena, "`%s(", name);
    for (const char *row = specification->text; (row = strstr(row, "\n| `")); row++) {
        char *first = arena_copy(arena, row + 3, strcspn(row + 3, "\r\n")), *second = strstr(first, " | ");
        if (!second) continue;
        *second = '\0', second += 3;
        if (strstr(first, call))
            return arena_format(arena, "%s\n\n%.*s", first, (int)strlen(second) - 2, second);
    }
    return "";
}
