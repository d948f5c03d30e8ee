// Drives the generated parser through one top-level statement at a time, and goes on after one that is wrong.
#include "lang/syntax/parser.h"

#include "lang/syntax/parser_state.h"

#include <stdlib.h>

static void record(Parser *parser, int kind, size_t index) {
    if (!parser->record) return;
    Token token = token_at(parser, index);
    token.kind = (uint8_t)kind;
    APPEND(&parser->session->arena, *parser->record, token);
}

static bool feed(Parser *parser, int kind, size_t index) {
    record(parser, kind, index);
    grammar(parser->grammar, kind, token_at(parser, index), &parser->builder);
    if (is_open(kind)) {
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
            return lexer_goes_on(&parser->lexer) && feed(parser, TOKEN_END, *index);
        if (kind == TOKEN_INVALID) return false;
        if (has_decimal_comma(parser, *index)) return report_decimal_comma(parser, *index), false;
        if ((separated && !feed(parser, TOKEN_NEWLINE, *index)) || !feed(parser, kind, *index)) return false;
    }
}

// Past the statement's own braces if they close, and on to what looks like the next one.
static size_t find_next_statement(Parser *parser, size_t fault) {
    size_t index = 0;
    int depth = 0;
    for (; raw_kind(parser, index) != TOKEN_END && index < fault + (depth > 0 ? MAX_LOOK_AHEAD : 0); index++)
        depth +=
            (raw_kind(parser, index) == TOKEN_OPEN_CURLY) - (raw_kind(parser, index) == TOKEN_CLOSE_CURLY);
    if (depth > 0 || index == fault) index = start_of_line(parser, fault);
    while (raw_kind(parser, index) != TOKEN_END && !looks_like_declaration(parser, index)) index++;
    return index;
}

static Node *broken_statement(Parser *parser) {
    return tree_node(&parser->builder, NODE_BROKEN, token_at(parser, 0).span, (Node *[]){NULL});
}

static void start_statement(Parser *parser) {
    parser->builder = (TreeBuilder){.arena = &parser->session->arena};
    parser->depth = 0;
    grammarInit(parser->grammar);
}

static bool has_too_many_parameters(Parser *parser, const Node *statement) {
    const Node *excess = statement->kind == NODE_DEFINITION ? statement->first->next : NULL;
    for (int i = 0; excess && i < MAX_PARAMETERS; i++) excess = excess->next;
    if (excess)
        diagnose(&parser->session->diagnostics, E_LIMIT, excess->name_span,
                 "a definition may have %d parameters", MAX_PARAMETERS)
            ->hint = "pass a list or a record";
    return excess != NULL;
}

static Node *parse_statement(Parser *parser) {
    start_statement(parser);
    size_t index = 0;
    Node *statement = feed_statement(parser, &index) ? parser->builder.result : NULL;
    if (!statement || has_too_many_parameters(parser, statement)) {
        statement = broken_statement(parser);
        // What has no name could have declared anything, and an import could have brought anything.
        bool is_named = raw_kind(parser, 1) == TOKEN_NAME && !token_at(parser, 1).starts_line &&
                        !is_word(parser, 0, "import");
        if (is_named) tree_name(statement, token_at(parser, 1));
        index = find_next_statement(parser, index);
    }
    drop_tokens(parser, index);
    return statement;
}

static bool is_text(Session *session, const Source *source) {
    const char *text = source->text;
    size_t zero = strlen(text);
    Span start = {source->base, source->base};
    if (source->length > session_text_limit(session)) {
        diagnose(&session->diagnostics, E_LIMIT, start, "a recipe may have %zu MB of text%s",
                 session_text_limit(session) >> 20, session->drafts ? " in an editor" : "");
        return session->diagnostics.has_stopped = true, false;
    }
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
        for (size_t i = 0; i < 3; i++) record(parser, i < 2 ? raw_kind(parser, i) : TOKEN_END, i);
        drop_tokens(parser, 2);
        return true;
    }
    return false;
}

static void start_parser(Parser *parser, Session *session, const Source *source) {
    *parser = (Parser){session, lexer_start(session, source), .grammar = grammarAlloc(malloc)};
    if (!parser->grammar) abort();
    intern_keywords(parser);
    start_statement(parser);
}

Node *parse_file(Session *session, const Source *source) {
    return parse_file_with_tokens(session, source, NULL);
}

Node *parse_file_with_tokens(Session *session, const Source *source, Tokens *tokens) {
    Parser parser;
    start_parser(&parser, session, source);
    parser.record = tokens;
    Siblings statements = {0};
    if (is_text(session, source) && parse_version(&parser))
        while (raw_kind(&parser, 0) != TOKEN_END)
            statements = siblings_add(statements, parse_statement(&parser));
    else
        statements.first = tree_node(&parser.builder, NODE_BROKEN, (Span){0}, (Node *[]){NULL});
    grammarFree(parser.grammar, free);
    return statements.first;
}

Node *skim_library(Session *session, const Source *source) {
    Siblings statements = {0};
    for (const char *line = strstr(source->text, "\ncave 1") + 1; (line = strchr(line, '\n'));) {
        if (*++line < 'a' || *line > 'z') continue;
        const char *name = strchr(line, ' ') + 1;
        uint32_t start = source->base + (uint32_t)(line - source->text);
        Node *statement = NEW(&session->arena, Node);
        *statement = (Node){NODE_UNREAD,
                            .span = {start, start},
                            {start, start},
                            .name = intern_bytes(session, name, strcspn(name, " (:"))};
        statement->detail = name[strcspn(name, " (:")] == '(';
        statements = siblings_add(statements, statement);
    }
    return statements.first;
}

void parse_unread(Session *session, Node *statement) {
    const Source *source = source_of(&session->sources, statement->span);
    Parser parser;
    start_parser(&parser, session, source);
    parser.lexer.cursor = parser.lexer.line_start += statement->span.start - source->base;
    *statement = *parse_statement(&parser);
    grammarFree(parser.grammar, free);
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
