// What the parser's files share. An index counts tokens from the start of the top-level statement.
#ifndef VFR_LANG_SYNTAX_PARSER_STATE_H
#define VFR_LANG_SYNTAX_PARSER_STATE_H

#include "grammar.h"
#include "lang/syntax/tree_builder.h"

enum { MAX_BRACKETS = 100, KEYWORD_COUNT = 14 };
enum { MAX_LOOK_AHEAD = 20000 }; // tokens searched for a closing bracket after an error

typedef struct {
    Session *session;
    Lexer lexer;
    Tokens tokens;  // of this statement, and those looked at after it
    Tokens *record; // of what the grammar is fed; may be NULL
    Name words[KEYWORD_COUNT];
    void *grammar;
    TreeBuilder builder;
    size_t brackets[MAX_BRACKETS], depth; // the open ones, as indices of tokens
} Parser;

// tokens.c
void intern_keywords(Parser *parser);
Token token_at(Parser *parser, size_t index);
void drop_tokens(Parser *parser, size_t count);
int raw_kind(Parser *parser, size_t index); // every word is a name
int kind_at(Parser *parser, size_t index);  // with keywords told apart
bool is_word(Parser *parser, size_t index, const char *word);
bool can_start_statement(Parser *parser, size_t index);
bool touches_previous(Parser *parser, size_t index);
bool is_in_list(Parser *parser); // within ( ) or [ ]
bool follows_separator(Parser *parser, size_t index);
size_t start_of_line(Parser *parser, size_t index);
// Whether the line is more likely the next declaration than a part of the present one.
bool looks_like_declaration(Parser *parser, size_t index);

// mistakes.c
bool has_decimal_comma(Parser *parser, size_t index);
void report_decimal_comma(Parser *parser, size_t index);
void report_syntax_error(Parser *parser, size_t index);

#endif
