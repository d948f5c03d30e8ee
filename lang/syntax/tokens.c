// What a word or a line end means depends on its neighbours, and is settled here so that the grammar
// stays plain.
#include "lang/syntax/parser_state.h"

enum { MOST_TOKENS_MOVED = 16 };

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

_Static_assert(COUNT_OF(keywords) == KEYWORD_COUNT, "the parser has room for each keyword");

void intern_keywords(Parser *parser) {
    for (size_t i = 0; i < KEYWORD_COUNT; i++) parser->words[i] = intern(parser->session, keywords[i].word);
}

Token token_at(Parser *parser, size_t index) {
    while (parser->tokens.count <= index) {
        Token token = lexer_next(&parser->lexer);
        APPEND(&parser->session->arena, parser->tokens, token);
    }
    return parser->tokens.items[index];
}

// Moving the rest down reuses the room, but would be slow after a long look ahead.
void drop_tokens(Parser *parser, size_t count) {
    parser->tokens.count -= count;
    if (parser->tokens.count > MOST_TOKENS_MOVED)
        parser->tokens.items += count, parser->tokens.capacity -= count;
    else
        memmove(parser->tokens.items, parser->tokens.items + count, parser->tokens.count * sizeof(Token));
}

int raw_kind(Parser *parser, size_t index) {
    return token_at(parser, index).kind;
}

bool is_word(Parser *parser, size_t index, const char *word) {
    return raw_kind(parser, index) == TOKEN_NAME && !strcmp(token_at(parser, index).name, word);
}

int kind_at(Parser *parser, size_t index) {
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

bool is_open(int kind) {
    return kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE || kind == TOKEN_OPEN_CURLY;
}

bool is_close(int kind) {
    return kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE || kind == TOKEN_CLOSE_CURLY;
}

bool can_end_value(int kind) {
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_TEXT || is_close(kind);
}

bool touches_previous(Parser *parser, size_t index) {
    return index && token_at(parser, index - 1).span.end == token_at(parser, index).span.start;
}

// At the start of a line, `-x` starts a value and `- x` goes on with the line before.
bool can_start_statement(Parser *parser, size_t index) {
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

bool is_in_list(Parser *parser) {
    return parser->depth && raw_kind(parser, parser->brackets[parser->depth - 1]) != TOKEN_OPEN_CURLY;
}

bool follows_separator(Parser *parser, size_t index) {
    return index && token_at(parser, index).starts_line && !is_in_list(parser) &&
           can_end_value(kind_at(parser, index - 1)) && can_start_statement(parser, index);
}

size_t start_of_line(Parser *parser, size_t index) {
    while (index && !token_at(parser, index).starts_line) index--;
    return index;
}

bool looks_like_declaration(Parser *parser, size_t index) {
    Token token = token_at(parser, index);
    if (!index || !token.starts_line || token.indent > token_at(parser, 0).indent || token.kind != TOKEN_NAME)
        return false;
    if (kind_at(parser, index) != TOKEN_NAME) return can_start_statement(parser, index);
    return !token_at(parser, index + 1).starts_line &&
           (kind_at(parser, index + 1) == TOKEN_NAME || raw_kind(parser, index + 1) == TOKEN_OPEN_CURLY);
}
