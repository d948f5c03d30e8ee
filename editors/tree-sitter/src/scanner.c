// The tokens that depend on what follows them: line ends that separate, words that are names, and numbers,
// whose point may be the start of a range. The rules are those of lang/syntax/tokens.c. Editors compile this
// file by itself, so it can share no code with that one.
#include "tree_sitter/parser.h"

#include <string.h>

enum { SEPARATOR, IDENTIFIER, NUMBER, VERSION_NUMBER, STATEMENT_START, IN_RECOVERY };

static bool is_line_end(int32_t c) {
    return c == '\n' || c == '\r';
}

static bool is_space(int32_t c) {
    return c == ' ' || c == '\t' || c == '\f' || c == 0x1a || c == 0xa0 || c == 0x2009 || c == 0x200b ||
           c == 0x202f || c == 0xfeff;
}

static bool is_digit(int32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(int32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           (c >= 0xc0 && c <= 0x1fff && c != 0xd7 && c != 0xf7) || (c >= 0x3040 && c <= 0xd7a3);
}

static bool accept(TSLexer *lexer, int32_t c) {
    if (lexer->lookahead != c) return false;
    lexer->advance(lexer, false);
    return true;
}

typedef struct {
    bool has_line_end, has_comment;
} Gap;

// A slash that starts no comment is passed over too, and counts as one: nothing here can follow it.
static Gap pass_gap(TSLexer *lexer, bool is_before_token) {
    Gap gap = {false, false};
    for (;;) {
        for (; is_space(lexer->lookahead) || is_line_end(lexer->lookahead);
             lexer->advance(lexer, is_before_token))
            gap.has_line_end |= is_line_end(lexer->lookahead);
        if (!accept(lexer, '/')) return gap;
        if (lexer->lookahead != '/') return (Gap){false, true};
        gap.has_comment = true;
        while (!lexer->eof(lexer) && !is_line_end(lexer->lookahead)) lexer->advance(lexer, false);
    }
}

// Between spaces, to be looked for in a list. No keyword is long or accented.
typedef struct {
    char letters[12];
} Word;

static Word read_word(TSLexer *lexer) {
    Word word = {" "};
    size_t length = 1;
    for (; is_letter(lexer->lookahead) || is_digit(lexer->lookahead); lexer->advance(lexer, false))
        if (length < sizeof word.letters - 2)
            word.letters[length++] = lexer->lookahead < 128 ? (char)lexer->lookahead : '?';
    word.letters[length] = ' ';
    return word;
}

static bool is_among(const Word *word, const char *words) {
    return strstr(words, word->letters) != NULL;
}

static bool names_field(TSLexer *lexer) {
    pass_gap(lexer, false);
    return lexer->lookahead == ':';
}

// `-x` starts a statement, and `- x` goes on with the line before.
static bool starts_statement(TSLexer *lexer) {
    if (accept(lexer, '-'))
        return !is_space(lexer->lookahead) && !is_line_end(lexer->lookahead) && lexer->lookahead != '/';
    if (accept(lexer, '.')) return is_digit(lexer->lookahead);
    if (!is_letter(lexer->lookahead))
        return is_digit(lexer->lookahead) || lexer->lookahead == '"' || lexer->lookahead == '(' ||
               lexer->lookahead == '[';
    Word word = read_word(lexer);
    return !is_among(&word, " else and or ") || names_field(lexer);
}

static bool scan_identifier(TSLexer *lexer, bool at_statement_start) {
    Word word = read_word(lexer);
    lexer->mark_end(lexer);
    if (is_among(&word, " let if else for and or not require ")) return names_field(lexer);
    if (!at_statement_start) return true;
    while (is_space(lexer->lookahead)) lexer->advance(lexer, false);
    if (is_among(&word, " import ")) return lexer->lookahead != '"';
    return !is_among(&word, " param fn shape group record ") || !is_letter(lexer->lookahead);
}

static bool accept_digits(TSLexer *lexer) {
    if (!is_digit(lexer->lookahead)) return false;
    while (is_digit(lexer->lookahead)) lexer->advance(lexer, false);
    lexer->mark_end(lexer);
    return true;
}

static bool scan_number(TSLexer *lexer) {
    bool has_whole = accept_digits(lexer);
    if (accept(lexer, '.') && !accept_digits(lexer)) {
        if (has_whole && lexer->lookahead != '.') lexer->mark_end(lexer);
        return has_whole;
    }
    if (accept(lexer, 'e') || accept(lexer, 'E')) {
        if (!accept(lexer, '+')) accept(lexer, '-');
        accept_digits(lexer);
    }
    return true;
}

static bool scan_version_number(TSLexer *lexer) {
    lexer->result_symbol = VERSION_NUMBER;
    if (!accept(lexer, '1')) return false;
    lexer->mark_end(lexer);
    return !is_digit(lexer->lookahead) && lexer->lookahead != '.';
}

// A separator has no width, and lies at the end of the token before it.
bool tree_sitter_vfr_cave_external_scanner_scan(void *state, TSLexer *lexer, const bool *is_valid) {
    (void)state;
    lexer->mark_end(lexer);
    Gap gap = pass_gap(lexer, true);
    if (gap.has_line_end && is_valid[SEPARATOR] && !is_valid[IN_RECOVERY]) {
        lexer->result_symbol = SEPARATOR;
        return starts_statement(lexer);
    }
    if (gap.has_comment) return false;
    if (is_valid[VERSION_NUMBER] && !is_valid[IN_RECOVERY]) return scan_version_number(lexer);
    lexer->result_symbol = is_letter(lexer->lookahead) ? IDENTIFIER : NUMBER;
    if (!is_valid[lexer->result_symbol]) return false;
    if (is_letter(lexer->lookahead)) return scan_identifier(lexer, is_valid[STATEMENT_START]);
    return (is_digit(lexer->lookahead) || lexer->lookahead == '.') && scan_number(lexer);
}

// There is no state.
void *tree_sitter_vfr_cave_external_scanner_create(void) {
    return NULL;
}

void tree_sitter_vfr_cave_external_scanner_destroy(void *state) {
    (void)state;
}

unsigned tree_sitter_vfr_cave_external_scanner_serialize(void *state, char *bytes) {
    (void)state, (void)bytes;
    return 0;
}

void tree_sitter_vfr_cave_external_scanner_deserialize(void *state, const char *bytes, unsigned length) {
    (void)state, (void)bytes, (void)length;
}
