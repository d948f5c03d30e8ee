// Writes the parser's tokens again, deciding only what goes between each and the next.
#include "lang/format/format.h"

#include "lang/base/text.h"
#include "lang/syntax/parser.h"
#include "lang/syntax/parser_state.h"

// The top of the file, or the inside of a bracket.
typedef struct {
    int opener;
    bool is_tall;   // its contents and its closing bracket start lines
    bool has_comma; // so it is neither a comprehension, an index nor plain brackets
    int indent;     // of the lines that start an item
    int head;       // of the line with the item's start, or its latest `if` or `else`
} Level;

typedef struct {
    const Source *source;
    Tokens tokens;
    Text out;
    const char *line_end;
    Level levels[MAX_BRACKETS + 1], *level;
    int indent;   // of the line being written
    int previous; // the kind of the last token, or TOKEN_NEWLINE after a separator
    bool follows_sign;
    const char *written; // up to here in the source
} Formatter;

static bool is_separator(int kind) {
    return kind == TOKEN_NEWLINE || kind == TOKEN_END;
}

static bool starts_item(const Formatter *formatter) {
    int previous = formatter->previous;
    return previous == TOKEN_NEWLINE || previous == TOKEN_COMMA || is_open(previous);
}

static bool breaks_line_before(const Formatter *formatter, size_t index) {
    return formatter->tokens.items[index].starts_line;
}

static bool is_tall(const Formatter *formatter, size_t opener) {
    const Token *tokens = formatter->tokens.items;
    if (breaks_line_before(formatter, opener + 1)) return true;
    if (tokens[opener].kind != TOKEN_OPEN_CURLY) return false;
    for (size_t i = opener + 1, depth = 1; depth; i++) {
        bool divides = tokens[i].kind == TOKEN_NEWLINE || tokens[i].kind == TOKEN_COMMA ||
                       tokens[i - 1].kind == TOKEN_COMMA;
        if (depth == 1 && divides && breaks_line_before(formatter, i)) return true;
        depth += is_open(tokens[i].kind) - is_close(tokens[i].kind);
    }
    return false;
}

static int indent_of_contents(const Formatter *formatter, int kind) {
    const Level *level = formatter->level;
    bool is_clause = level->opener == TOKEN_OPEN_SQUARE && (kind == TOKEN_FOR || kind == TOKEN_IF) &&
                     can_end_value(formatter->previous);
    return level->indent + !(starts_item(formatter) || is_clause || is_close(kind));
}

static bool wants_space(const Formatter *formatter, int kind) {
    int previous = formatter->previous;
    if (previous == TOKEN_OPEN_CURLY) return kind != TOKEN_CLOSE_CURLY;
    if (is_open(previous) || previous == TOKEN_DOT || previous == TOKEN_CARET || formatter->follows_sign)
        return false;
    switch (kind) {
    case TOKEN_OPEN_ROUND:
    case TOKEN_OPEN_SQUARE: return !can_end_value(previous);
    case TOKEN_DOT: return previous == TOKEN_NUMBER; // or it would be a decimal point
    case TOKEN_CLOSE_ROUND:
    case TOKEN_CLOSE_SQUARE:
    case TOKEN_COMMA:
    case TOKEN_COLON:
    case TOKEN_CARET: return false;
    default: return true;
    }
}

static bool wants_line(const Formatter *formatter, size_t index) {
    int kind = formatter->tokens.items[index].kind, previous = formatter->previous;
    if (is_close(kind)) return formatter->level->is_tall && !is_open(previous);
    if (is_open(previous)) return formatter->level->is_tall;
    if (kind == TOKEN_OPEN_CURLY || kind == TOKEN_COLON || kind == TOKEN_COMMA) return false;
    // The level that has just closed is still there, above the present one.
    if (kind == TOKEN_ELSE && previous == TOKEN_CLOSE_CURLY && formatter->level[1].is_tall) return false;
    return previous == TOKEN_NEWLINE || breaks_line_before(formatter, index);
}

static void start_line(Formatter *formatter, int indent, bool after_blank) {
    for (int i = 0; formatter->out.length && i <= after_blank; i++)
        text_add(&formatter->out, formatter->line_end);
    for (int i = 0; i < indent; i++) text_add(&formatter->out, "  ");
    formatter->indent = indent;
}

// What lay between two tokens, after its last comment.
typedef struct {
    bool has_comment;
    int line_ends;
} Gap;

static Gap write_comments(Formatter *formatter, const char *until, int indent) {
    Gap gap = {0};
    for (const char *at = formatter->written; at < until; at++) {
        gap.line_ends += *at == '\n' || (*at == '\r' && at[1] != '\n');
        if (*at != '/') continue;
        if (gap.line_ends)
            start_line(formatter, indent,
                       gap.line_ends > 1 && (gap.has_comment || !is_open(formatter->previous)));
        else if (formatter->out.length)
            text_add(&formatter->out, " ");
        size_t whole = strcspn(at, "\r\n"), length = whole;
        while (at[length - 1] == ' ' || at[length - 1] == '\t') length--;
        text_add_bytes(&formatter->out, at, length);
        at += whole - 1;
        gap = (Gap){.has_comment = true};
    }
    formatter->written = until;
    return gap;
}

static void write_gap(Formatter *formatter, size_t index) {
    Token token = formatter->tokens.items[index];
    bool closes = is_close(token.kind);
    int indent = indent_of_contents(formatter, token.kind);
    Gap gap = write_comments(formatter, source_at(formatter->source, token.span.start), indent);
    bool may_be_blank =
        !closes && (gap.has_comment || (starts_item(formatter) && !is_open(formatter->previous)));
    if (gap.has_comment || wants_line(formatter, index))
        start_line(formatter, indent - closes, may_be_blank && gap.line_ends > 1);
    else if (wants_space(formatter, token.kind))
        text_add(&formatter->out, " ");
}

// A line end separates fields by itself, and the last item of a list has a comma only if the list is tall.
// A comma is written at once, before any comment that came before it.
static void write_comma(Formatter *formatter, size_t index) {
    Level *level = formatter->level;
    bool is_last = is_close(formatter->tokens.items[index + 1].kind);
    bool ends_line = breaks_line_before(formatter, index + 1) || breaks_line_before(formatter, index);
    bool is_kept = level->opener == TOKEN_OPEN_CURLY ? !is_last && !ends_line : !is_last || level->is_tall;
    if (is_kept) text_add(&formatter->out, ",");
    // A comma that started a line has moved to the end of the one before.
    formatter->tokens.items[index + 1].starts_line = ends_line;
    formatter->previous = TOKEN_COMMA;
    level->has_comma = true;
}

static void write_token(Formatter *formatter, size_t index) {
    Token token = formatter->tokens.items[index];
    Level *level = formatter->level;
    if (is_close(token.kind) && token.kind != TOKEN_CLOSE_CURLY && level->is_tall && level->has_comma &&
        formatter->previous != TOKEN_COMMA)
        text_add(&formatter->out, ",");
    write_gap(formatter, index);
    text_add_bytes(&formatter->out, formatter->written, token.span.end - token.span.start);
    formatter->written = source_at(formatter->source, token.span.end);

    if (starts_item(formatter) || token.kind == TOKEN_IF || token.kind == TOKEN_ELSE)
        level->head = formatter->indent;
    if (is_open(token.kind))
        *++formatter->level =
            (Level){token.kind, is_tall(formatter, index),
                    .indent = 1 + (token.kind == TOKEN_OPEN_CURLY ? level->head : formatter->indent)};
    formatter->level -= is_close(token.kind);
    formatter->follows_sign =
        (token.kind == TOKEN_MINUS || token.kind == TOKEN_PLUS) && !can_end_value(formatter->previous);
    formatter->previous = token.kind;
}

static const char *first_line_end(const char *text) {
    text += strcspn(text, "\r\n");
    return *text != '\r' ? "\n" : text[1] == '\n' ? "\r\n" : "\r";
}

static bool same_trees(const Node *a, const Node *b) {
    for (; a && b; a = a->next, b = b->next)
        if (a->kind != b->kind || a->detail != b->detail ||
            (a->kind == NODE_NUMBER ? a->number != b->number : a->name != b->name) ||
            !same_trees(a->first, b->first))
            return false;
    return a == b;
}

const char *format_source(Session *session, const Source *source) {
    Formatter formatter = {source, .out.arena = &session->arena, .line_end = first_line_end(source->text),
                           .previous = TOKEN_NEWLINE, .written = source->text};
    formatter.level = formatter.levels;
    size_t earlier = session->diagnostics.count;
    const Node *tree = parse_file_with_tokens(session, source, &formatter.tokens);
    if (session->diagnostics.count > earlier || diagnostics_are_closed(&session->diagnostics)) return NULL;

    for (size_t i = 0; i < formatter.tokens.count; i++) {
        int kind = formatter.tokens.items[i].kind;
        if (!session_goes_on(session, 0, formatter.tokens.items[i].span)) return NULL;
        if (is_separator(kind))
            formatter.previous = TOKEN_NEWLINE;
        else
            (kind == TOKEN_COMMA ? write_comma : write_token)(&formatter, i);
    }
    write_comments(&formatter, source->text + source->length, 0);
    text_add(&formatter.out, formatter.line_end);

    const Source *result = source_add(&session->sources, &session->arena, source->kind, source->path,
                                      formatter.out.bytes, formatter.out.length);
    if (same_trees(tree, parse_file(session, result)) && !session->diagnostics.has_stopped)
        return formatter.out.bytes;
    if (session->diagnostics.has_stopped) return NULL;
    session->diagnostics.count = earlier;
    diagnose(&session->diagnostics, E_UNFORMATTED, (Span){source->base, source->base},
             "formatting would change what this file means, so it is left as it is");
    return NULL;
}
