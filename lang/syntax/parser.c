// Drives the generated parser through one top-level statement at a time. What a word or a line end
// means depends on its neighbours, and is settled here so that the grammar stays plain.
#include "lang/syntax/parser.h"

#include "grammar.h"
#include "lang/syntax/tree_builder.h"

#include <stdlib.h>

enum { MAX_BRACKETS = 100 };

static const struct {
    const char *word;
    uint8_t kind;
    uint8_t only_before; // it is a keyword only at the start of a statement, and before this token
} keywords[] = {
    {"let", TOKEN_LET, 0},
    {"if", TOKEN_IF, 0},
    {"else", TOKEN_ELSE, 0},
    {"for", TOKEN_FOR, 0},
    {"and", TOKEN_AND, 0},
    {"or", TOKEN_OR, 0},
    {"not", TOKEN_NOT, 0},
    {"require", TOKEN_REQUIRE, 0},
    {"import", TOKEN_IMPORT, TOKEN_TEXT},
    {"param", TOKEN_PARAM, TOKEN_NAME},
    {"fn", TOKEN_FN, TOKEN_NAME},
    {"shape", TOKEN_SHAPE, TOKEN_NAME},
    {"group", TOKEN_GROUP, TOKEN_NAME},
    {"record", TOKEN_RECORD, TOKEN_NAME},
};

typedef struct {
    Session *session;
    Lexer lexer;
    LIST(Token) tokens; // of this statement, and those looked at after it
    Name words[COUNT_OF(keywords)];
    void *grammar;
    TreeBuilder builder;
    size_t brackets[MAX_BRACKETS], depth; // the open ones, as indices of tokens
} Parser;

static Token token_at(Parser *parser, size_t index) {
    while (parser->tokens.count <= index) {
        Token token = lexer_next(&parser->lexer);
        APPEND(&parser->session->arena, parser->tokens, token);
    }
    return parser->tokens.items[index];
}

static int raw_kind(Parser *parser, size_t index) {
    return token_at(parser, index).kind;
}

static bool is_word(Parser *parser, size_t index, const char *word) {
    return raw_kind(parser, index) == TOKEN_NAME && !strcmp(token_at(parser, index).name, word);
}

static int kind_at(Parser *parser, size_t index) {
    Token token = token_at(parser, index);
    if (token.kind != TOKEN_NAME) return token.kind;
    if (index >= 2 && is_word(parser, index - 2, "for") && raw_kind(parser, index - 1) == TOKEN_NAME &&
        is_word(parser, index, "in"))
        return TOKEN_IN;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (token.name != parser->words[i]) continue;
        int before = index ? raw_kind(parser, index - 1) : TOKEN_OPEN_CURLY;
        Token after = token_at(parser, index + 1);
        if (before == TOKEN_DOT || after.kind == TOKEN_COLON) break;
        bool starts_statement = token.starts_line || before == TOKEN_OPEN_CURLY;
        if (!keywords[i].only_before ||
            (starts_statement && after.kind == keywords[i].only_before && !after.starts_line))
            return keywords[i].kind;
    }
    return TOKEN_NAME;
}

static bool is_close(int kind) {
    return kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE || kind == TOKEN_CLOSE_CURLY;
}

static bool can_end_value(int kind) {
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_TEXT || is_close(kind);
}

static bool touches_previous(Parser *parser, size_t index) {
    return index && token_at(parser, index - 1).span.end == token_at(parser, index).span.start;
}

// At the start of a line, `-x` starts a value and `- x` goes on with the line before.
static bool can_start_statement(Parser *parser, size_t index) {
    switch (kind_at(parser, index)) {
    case TOKEN_NAME:
    case TOKEN_NUMBER:
    case TOKEN_TEXT:
    case TOKEN_INVALID:
    case TOKEN_OPEN_ROUND:
    case TOKEN_OPEN_SQUARE: return true;
    case TOKEN_MINUS: return touches_previous(parser, index + 1);
    case TOKEN_ELSE:
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_IN: return false;
    default: return raw_kind(parser, index) == TOKEN_NAME;
    }
}

static bool is_in_list(Parser *parser) {
    return parser->depth && raw_kind(parser, parser->brackets[parser->depth - 1]) != TOKEN_OPEN_CURLY;
}

static bool follows_separator(Parser *parser, size_t index) {
    return index && token_at(parser, index).starts_line && !is_in_list(parser) &&
           can_end_value(kind_at(parser, index - 1)) && can_start_statement(parser, index);
}

// Looks for `2,5` where the comma cannot be meant to separate two values.
static bool has_decimal_comma(Parser *parser, size_t index) {
    if (raw_kind(parser, index) != TOKEN_NUMBER || raw_kind(parser, index + 1) != TOKEN_COMMA ||
        raw_kind(parser, index + 2) != TOKEN_NUMBER || !touches_previous(parser, index + 1) ||
        !touches_previous(parser, index + 2))
        return false;
    size_t start = index - (index && raw_kind(parser, index - 1) == TOKEN_MINUS);
    int before = start ? raw_kind(parser, start - 1) : TOKEN_END;
    if (!is_in_list(parser) || before == TOKEN_COLON) return true;
    if (before == TOKEN_COMMA && touches_previous(parser, start)) return false;
    return kind_at(parser, index + 3) == TOKEN_NAME;
}

static const char *spelling(Parser *parser, Span span) {
    const Source *source = parser->lexer.source;
    int length = span.end - span.start > 40 ? 40 : (int)(span.end - span.start);
    return arena_format(&parser->session->arena, "%.*s", length, source->text + (span.start - source->base));
}

static void report_decimal_comma(Parser *parser, size_t index) {
    Span whole = token_at(parser, index).span, fraction = token_at(parser, index + 2).span;
    const char *before = spelling(parser, whole), *after = spelling(parser, fraction);
    Session *session = parser->session;
    Diagnostic *diagnostic =
        diagnose(&session->diagnostics, E_NUMBER, span_join(whole, fraction),
                 "`%s,%s` has a decimal comma, but the decimal mark is a point", before, after);
    const char *mended = arena_format(&session->arena, "%s.%s", before, after);
    bool may_be_thousands = strlen(after) == 3;
    diagnostic->replacement = may_be_thousands ? NULL : mended;
    diagnostic->hint = may_be_thousands ? arena_format(&session->arena, "write `%s`, or `%s%s` for thousands",
                                                       mended, before, after)
                                        : arena_format(&session->arena, "write `%s`", mended);
}

// Whether the line is more likely the next declaration than a part of the present one.
static bool looks_like_declaration(Parser *parser, size_t index) {
    Token token = token_at(parser, index);
    if (!index || !token.starts_line || token.indent > token_at(parser, 0).indent || token.kind != TOKEN_NAME)
        return false;
    int kind = kind_at(parser, index);
    if (kind != TOKEN_NAME) return can_start_statement(parser, index);
    return raw_kind(parser, index + 1) == TOKEN_NAME && raw_kind(parser, index + 2) == TOKEN_OPEN_CURLY;
}

static const char *hint_for(Parser *parser, size_t index) {
    int kind = kind_at(parser, index), before = index ? kind_at(parser, index - 1) : TOKEN_END;
    if (kind == TOKEN_ASSIGN && before == TOKEN_NAME)
        return parser->depth ? "a field is written `name: value`"
                             : "a value is named with `let name = value`";
    if (kind == TOKEN_COLON && before == TOKEN_NAME)
        return "is a comma or a value missing before this field?";
    if (kind == TOKEN_NAME && before == TOKEN_NAME && raw_kind(parser, index + 1) == TOKEN_COLON)
        return "a comma or a new line separates fields";
    if (kind != TOKEN_NAME && raw_kind(parser, index) == TOKEN_NAME && before != TOKEN_NUMBER)
        return "this word is a keyword";
    if (!can_end_value(before)) return index ? "a value or a name is missing before this" : NULL;
    return can_start_statement(parser, index) ? "is a comma, a colon or an operator missing before this?"
                                              : NULL;
}

static void report_syntax_error(Parser *parser, size_t index) {
    Diagnostics *diagnostics = &parser->session->diagnostics;
    Token token = token_at(parser, index);
    size_t line_start = index;
    while (line_start && !token_at(parser, line_start).starts_line) line_start--;
    bool has_ended = token.kind == TOKEN_END || looks_like_declaration(parser, line_start);
    if (parser->builder.is_too_deep) {
        diagnose(diagnostics, E_NESTING, token.span, "this is nested too deeply")->hint =
            "name the parts with `let`";
    } else if (parser->depth && has_ended) {
        Span open = token_at(parser, parser->brackets[parser->depth - 1]).span;
        diagnose(diagnostics, E_SYNTAX, open, "this `%s` is never closed", spelling(parser, open))->hint =
            token.kind == TOKEN_END ? "the file ends first; is it cut off?" : NULL;
    } else if (has_ended || (token.starts_line && index && !is_in_list(parser))) {
        Span last = token_at(parser, (token.kind == TOKEN_END || !has_ended ? index : line_start) - 1).span;
        diagnose(diagnostics, E_SYNTAX, last, "something is missing after `%s`", spelling(parser, last))
            ->hint = token.kind == TOKEN_END ? "the file ends here; is it cut off?" : NULL;
    } else {
        Diagnostic *diagnostic = diagnose(diagnostics, E_SYNTAX, token.span, "`%s` is not expected here",
                                          spelling(parser, token.span));
        diagnostic->hint = hint_for(parser, index);
        if (!is_close(token.kind) || !parser->depth) return;
        diagnostic->note = "the bracket that is open is this one";
        diagnostic->note_span = token_at(parser, parser->brackets[parser->depth - 1]).span;
    }
}

static bool feed(Parser *parser, int kind, size_t index) {
    grammar(parser->grammar, kind, token_at(parser, index), &parser->builder);
    if (kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE || kind == TOKEN_OPEN_CURLY) {
        parser->builder.is_too_deep |= parser->depth == MAX_BRACKETS;
        if (!parser->builder.is_too_deep && !parser->builder.is_wrong)
            parser->brackets[parser->depth++] = index;
    }
    if (parser->builder.is_wrong || parser->builder.is_too_deep)
        return report_syntax_error(parser, index), false;
    parser->depth -= is_close(kind);
    return true;
}

// Leaves in `index` the token after the statement, or the one at fault.
static bool feed_statement(Parser *parser, size_t *index) {
    for (;; ++*index) {
        int kind = kind_at(parser, *index);
        bool separated = follows_separator(parser, *index);
        if (kind == TOKEN_END || (separated && !parser->depth))
            return !diagnostics_are_full(&parser->session->diagnostics) && feed(parser, TOKEN_END, *index);
        if (kind == TOKEN_INVALID) return false;
        if (has_decimal_comma(parser, *index)) return report_decimal_comma(parser, *index), false;
        if ((separated && !feed(parser, TOKEN_NEWLINE, *index)) || !feed(parser, kind, *index)) return false;
    }
}

static void drop_tokens(Parser *parser, size_t count) {
    parser->tokens.count -= count;
    memmove(parser->tokens.items, parser->tokens.items + count, parser->tokens.count * sizeof(Token));
}

static Node *broken_statement(Parser *parser) {
    return tree_node(&parser->builder, NODE_BROKEN, token_at(parser, 0).span, (Node *[]){NULL});
}

static void start_statement(Parser *parser) {
    parser->builder = (TreeBuilder){.arena = &parser->session->arena};
    parser->depth = 0;
    grammarInit(parser->grammar);
}

static Node *parse_statement(Parser *parser) {
    start_statement(parser);
    size_t index = 0;
    Node *statement = feed_statement(parser, &index) ? parser->builder.result : NULL;
    if (!statement) {
        statement = broken_statement(parser);
        // What has no name could have declared anything, and an import could have brought anything.
        bool is_named = raw_kind(parser, 1) == TOKEN_NAME && !token_at(parser, 1).starts_line;
        if (is_named) tree_name(statement, token_at(parser, 1));
        while (index && !token_at(parser, index).starts_line) index--;
        while (raw_kind(parser, index) != TOKEN_END && !looks_like_declaration(parser, index)) index++;
    }
    drop_tokens(parser, index);
    return statement;
}

static bool is_text(Session *session, const Source *source) {
    const char *text = source->text;
    size_t zero = strlen(text);
    Span start = {source->base, source->base};
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2) || (zero < 2 && source->length > 2))
        diagnose(&session->diagnostics, E_ENCODING, start, "this file is UTF-16, but a recipe must be UTF-8")
            ->hint = "save it as UTF-8";
    else if (zero < source->length)
        diagnose(&session->diagnostics, E_ENCODING, (Span){start.start + zero, start.start + zero},
                 "this file holds a zero byte, so it is not a text file, or it is damaged");
    else
        return true;
    return false;
}

// Returns whether what follows is worth parsing.
static bool parse_version(Parser *parser) {
    Diagnostics *diagnostics = &parser->session->diagnostics;
    Token first = token_at(parser, 0);
    if (first.kind == TOKEN_END) {
        diagnose(diagnostics, E_VERSION, first.span, "this file is empty")->hint =
            "a recipe starts with `cave 1`";
    } else if (!is_word(parser, 0, "cave") || raw_kind(parser, 1) != TOKEN_NUMBER) {
        if (first.kind != TOKEN_INVALID)
            diagnose(diagnostics, E_VERSION, first.span, "a recipe starts with `cave 1`");
    } else if (token_at(parser, 1).number != 1) {
        diagnose(diagnostics, E_VERSION, token_at(parser, 1).span,
                 "this recipe is for version %g of the language, and this vfrc reads version 1",
                 token_at(parser, 1).number);
    } else if (raw_kind(parser, 2) == TOKEN_END) {
        diagnose(diagnostics, E_VERSION, span_join(first.span, token_at(parser, 1).span),
                 "this recipe is empty")
            ->hint = "nothing follows; is the file cut off?";
    } else {
        drop_tokens(parser, 2);
        return true;
    }
    return false;
}

static void start_parser(Parser *parser, Session *session, const Source *source) {
    *parser = (Parser){session, lexer_start(session, source), .grammar = grammarAlloc(malloc)};
    if (!parser->grammar) abort();
    for (size_t i = 0; i < COUNT_OF(keywords); i++) parser->words[i] = intern(session, keywords[i].word);
    start_statement(parser);
}

Node *parse_file(Session *session, const Source *source) {
    Parser parser;
    start_parser(&parser, session, source);
    Siblings statements = {0};
    if (is_text(session, source) && parse_version(&parser))
        while (raw_kind(&parser, 0) != TOKEN_END)
            statements = siblings_add(statements, parse_statement(&parser));
    else
        statements.first = tree_node(&parser.builder, NODE_BROKEN, (Span){0}, (Node *[]){NULL});
    grammarFree(parser.grammar, free);
    return statements.first;
}

Node *parse_assignment(Session *session, const Source *source) {
    Parser parser;
    start_parser(&parser, session, source);
    size_t index = 0;
    bool done = feed(&parser, TOKEN_LET, 0) && feed_statement(&parser, &index);
    if (done && raw_kind(&parser, index) != TOKEN_END) done = false, report_syntax_error(&parser, index);
    grammarFree(parser.grammar, free);
    return done ? parser.builder.result : NULL;
}
