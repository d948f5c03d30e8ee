// The lexer, for re2c. It knows the look-alikes that word processors and other languages bring in,
// so that it can name the cause.
#include "lang/syntax/lexer.h"

#include "grammar.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { MAX_TOKEN_BYTES = 4096 };

typedef const unsigned char *Cursor;

Lexer lexer_start(Session *session, const Source *source) {
    return (Lexer){session, source, (Cursor)source->text, (Cursor)source->text, 0};
}

static Span span_from(const Lexer *lexer, Cursor start) {
    uint32_t offset = lexer->source->base + (uint32_t)(start - (Cursor)lexer->source->text);
    return (Span){offset, offset + (uint32_t)(lexer->cursor - start)};
}

static int refuse(Lexer *lexer, Cursor start, DiagnosticCode code, const char *message, const char *hint) {
    diagnose(&lexer->session->diagnostics, code, span_from(lexer, start), "%s", message)->hint = hint;
    return TOKEN_INVALID;
}

static int refuse_look_alike(Lexer *lexer, Cursor start, const char *what, const char *replacement) {
    Session *session = lexer->session;
    Diagnostic *diagnostic = diagnose(&session->diagnostics, E_CHARACTER, span_from(lexer, start), "%s", what);
    offer_replacements(&session->arena, diagnostic, replacement, NULL);
    return TOKEN_INVALID;
}

static int refuse_character(Lexer *lexer, Cursor start) {
    int32_t character;
    utf8proc_iterate(start, lexer->cursor - start, &character);
    diagnose(&lexer->session->diagnostics, E_CHARACTER, span_from(lexer, start),
             "the character `%.*s` (U+%04X) has no meaning here", (int)(lexer->cursor - start), start, character);
    return TOKEN_INVALID;
}

static void skip_line(Lexer *lexer) {
    lexer->cursor += strcspn((const char *)lexer->cursor, "\r\n");
}

// An accented letter can be typed as one character or two, and both must give one name.
static int accented_name(Lexer *lexer, Cursor start, Token *token) {
    uint8_t *composed = utf8proc_NFC(arena_copy(&lexer->session->arena, start, (size_t)(lexer->cursor - start)));
    if (!composed) return refuse(lexer, start, E_ENCODING, "this name is not valid UTF-8", NULL);
    token->name = intern(lexer->session, (const char *)composed);
    free(composed);
    return TOKEN_NAME;
}

static int number(Lexer *lexer, Cursor start, Token *token) {
    char digits[128] = "";
    if (lexer->cursor - start >= (ptrdiff_t)sizeof digits)
        return refuse(lexer, start, E_NUMBER, "this number has too many digits", NULL);
    token->number = strtod(memcpy(digits, start, (size_t)(lexer->cursor - start)), NULL);
    return isfinite(token->number) ? TOKEN_NUMBER : refuse(lexer, start, E_NUMBER, "this number is too large", NULL);
}

static int text(Lexer *lexer, Cursor start, Token *token) {
    char *content = arena_allocate(&lexer->session->arena, (size_t)(lexer->cursor - start)), *end = content;
    for (Cursor next = start + 1; next < lexer->cursor - 1; next++) {
        if (*next == '\\' && *++next != '"' && *next != '\\')
            return refuse(lexer, start, E_TEXT, "a backslash in a text must be followed by `\"` or `\\`",
                          "in a path, write `/`");
        *end++ = (char)*next;
    }
    token->name = intern(lexer->session, content);
    return TOKEN_TEXT;
}

// Returns -1 for what separates tokens.
static int scan(Lexer *lexer, Token *token) {
    Cursor start = lexer->cursor, marker;
    /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = "lexer->cursor";
        re2c:define:YYMARKER = "marker";
        re2c:yyfill:enable = 0;
        re2c:encoding:utf8 = 1;

        space = [ \t\f\x1a\u00a0\u2009\u200b\u202f\ufeff];
        in_line = [^\x00\r\n];
        letter = [A-Za-z_];
        accented = [\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7a3];
        digits = [0-9]+;
        curly = [\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb];
        content = ((in_line \ ["\\]) | [\\] in_line)*;

        "\x00" { lexer->cursor--; return TOKEN_END; }
        space+ { return -1; }
        [\r\n] { lexer->line_start = lexer->cursor; return -1; }
        "//" { skip_line(lexer); return -1; }

        letter (letter | [0-9])* {
            token->name = intern_bytes(lexer->session, (const char *)start, (size_t)(lexer->cursor - start));
            return TOKEN_NAME;
        }
        (letter | accented) (letter | accented | [0-9])* { return accented_name(lexer, start, token); }
        (digits | [0-9]* "." digits) ([eE] [+-]? digits)? { return number(lexer, start, token); }
        digits "." {
            lexer->cursor -= *lexer->cursor == '.'; // the point starts a range
            return number(lexer, start, token);
        }
        digits ([_' \u00a0\u2009\u2019\u202f] [0-9]{3})+ {
            return refuse(lexer, start, E_NUMBER, "a number's digits cannot be separated",
                          "write thousands without a gap, and a comma between two values");
        }
        ["] content ["] { return text(lexer, start, token); }

        "(" { return TOKEN_OPEN_ROUND; }
        ")" { return TOKEN_CLOSE_ROUND; }
        "[" { return TOKEN_OPEN_SQUARE; }
        "]" { return TOKEN_CLOSE_SQUARE; }
        "{" { return TOKEN_OPEN_CURLY; }
        "}" { return TOKEN_CLOSE_CURLY; }
        "," { return TOKEN_COMMA; }
        ":" { return TOKEN_COLON; }
        "=" { return TOKEN_ASSIGN; }
        "." { return TOKEN_DOT; }
        ".." { return TOKEN_RANGE; }
        "+" { return TOKEN_PLUS; }
        "-" { return TOKEN_MINUS; }
        "*" { return TOKEN_STAR; }
        "/" { return TOKEN_SLASH; }
        "^" { return TOKEN_CARET; }
        "<" { return TOKEN_LESS; }
        "<=" { return TOKEN_LESS_EQUAL; }
        ">" { return TOKEN_GREATER; }
        ">=" { return TOKEN_GREATER_EQUAL; }
        "==" { return TOKEN_EQUAL; }
        "!=" { return TOKEN_NOT_EQUAL; }

        curly ((in_line \ curly \ ["])* (curly | ["]))? | ["] (in_line \ curly \ ["])* curly {
            return refuse(lexer, start, E_CHARACTER, "these are curly quotes, as a word processor makes them",
                          "write straight quotes: \"...\"");
        }
        ['] (in_line \ ['])* ['] {
            return refuse(lexer, start, E_CHARACTER, "a text cannot be in single quotes", "write \"...\"");
        }
        ["] content {
            if (*lexer->cursor > 127) goto not_utf8;
            return refuse(lexer, start, E_TEXT, "this text has no closing quote", NULL);
        }
        [\u2010-\u2014\u2212] { return refuse_look_alike(lexer, start, "this is a dash, not a minus sign", "-"); }
        [\u00b0\u00ba] { return refuse_look_alike(lexer, start, "the degree sign is not a unit", "deg"); }
        [\u00d7] { return refuse_look_alike(lexer, start, "this is not the sign for multiplying", "*"); }
        [\u2026] | "..." { return refuse_look_alike(lexer, start, "a range has two dots", ".."); }
        "&&" { return refuse_look_alike(lexer, start, "there is no `&&`", "and"); }
        "||" { return refuse_look_alike(lexer, start, "there is no `||`", "or"); }
        "!" { return refuse_look_alike(lexer, start, "there is no `!`", "not"); }
        "%" { return refuse(lexer, start, E_CHARACTER, "there is no `%`", "write `modulo(a, b)`, or `0.5` for 50%"); }
        [\u00b2] { return refuse_look_alike(lexer, start, "a unit has no raised digits", "2"); }
        [\u00b3] { return refuse_look_alike(lexer, start, "a unit has no raised digits", "3"); }
        "**" { return refuse_look_alike(lexer, start, "there is no `**`", "^"); }
        ";" {
            return refuse(lexer, start, E_CHARACTER, "a semicolon has no meaning here",
                          "commas separate values, and a new line ends a statement");
        }
        "#" | "/*" {
            refuse_look_alike(lexer, start, "a comment starts with `//`", "//");
            const char *close = *start == '/' ? strstr((const char *)lexer->cursor, "*" "/") : NULL;
            if (close) lexer->cursor = (Cursor)close + 2; else skip_line(lexer);
            return -1;
        }
        [^] { return refuse_character(lexer, start); }
        * { goto not_utf8; }
    */
not_utf8:
    refuse(lexer, start, E_ENCODING, "this is not UTF-8; the file seems to be in an older encoding, such as Latin-1",
           "save the file as UTF-8");
    skip_line(lexer);
    return TOKEN_INVALID;
}

bool lexer_goes_on(const Lexer *lexer) {
    return lexer->source->kind == SOURCE_LIBRARY || session_goes_on(lexer->session, 0, span_from(lexer, lexer->cursor));
}

Token lexer_next(Lexer *lexer) {
    Token token = {0};
    Cursor start;
    int kind;
    do {
        start = lexer->cursor;
        kind = lexer_goes_on(lexer) ? scan(lexer, &token) : TOKEN_END;
    } while (kind < 0);
    if ((kind == TOKEN_NAME || kind == TOKEN_TEXT) && lexer->cursor - start > MAX_TOKEN_BYTES) {
        diagnose(&lexer->session->diagnostics, E_LIMIT, span_from(lexer, start),
                 "a name or a text may have %d bytes", MAX_TOKEN_BYTES);
        kind = TOKEN_INVALID;
    }
    token.kind = (uint8_t)kind;
    token.span = span_from(lexer, start);
    token.starts_line = lexer->line_start != NULL;
    if (token.starts_line) lexer->indent = (uint16_t)(start - lexer->line_start);
    token.indent = lexer->indent;
    lexer->line_start = NULL;
    return token;
}
