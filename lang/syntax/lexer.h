// Splits a source into tokens, whose kinds the grammar numbers.
#ifndef VFR_LANG_SYNTAX_LEXER_H
#define VFR_LANG_SYNTAX_LEXER_H

#include "lang/session.h"

enum { TOKEN_END = 0, TOKEN_INVALID = 255 }; // an invalid token has been reported already

// Every word is a TOKEN_NAME here: whether it is a keyword depends on where it stands.
typedef struct {
    uint8_t kind;
    bool starts_line;
    uint16_t indent; // of its line
    Span span;
    union {
        Name name; // or a text's content
        double number;
    };
} Token;

typedef LIST(Token) Tokens;

typedef struct {
    Session *session;
    const Source *source;
    const unsigned char *cursor, *line_start;
    uint16_t indent;
} Lexer;

Lexer lexer_start(Session *session, const Source *source);

// False once the diagnostics are closed, but never in the standard library, whose statements must stay whole.
bool lexer_goes_on(const Lexer *lexer);

// After that, and at the end of the source, it keeps giving TOKEN_END.
Token lexer_next(Lexer *lexer);

// tokens.c: kinds of token
bool is_open(int kind);
bool is_close(int kind);
bool can_end_value(int kind);

#endif
