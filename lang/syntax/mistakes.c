// Says what is wrong where the grammar stops, by recognising the mistakes that people make.
#include "lang/check/units.h"
#include "lang/syntax/parser_state.h"

// Looks for `2,5` where the comma cannot be meant to separate two values.
bool has_decimal_comma(Parser *parser, size_t index) {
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

void report_decimal_comma(Parser *parser, size_t index) {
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

// The innermost statement or field that holds the token.
static size_t start_of_statement(Parser *parser, size_t index) {
    while (index && !token_at(parser, index).starts_line && raw_kind(parser, index - 1) != TOKEN_OPEN_CURLY)
        index--;
    return index;
}

static bool is_comparison(int kind) {
    return kind == TOKEN_LESS || kind == TOKEN_LESS_EQUAL || kind == TOKEN_GREATER ||
           kind == TOKEN_GREATER_EQUAL || kind == TOKEN_EQUAL || kind == TOKEN_NOT_EQUAL;
}

static const char *hint_for_equals_sign(Parser *parser, size_t start, size_t index) {
    for (size_t i = index; i-- > start && raw_kind(parser, i) != TOKEN_COMMA;)
        if (kind_at(parser, i) == TOKEN_IF || kind_at(parser, i) == TOKEN_REQUIRE)
            return "to compare, write `==`";
    bool is_in_fields = parser->depth > 0;
    if (is_in_fields && !is_in_list(parser)) {
        size_t header = start_of_statement(parser, parser->brackets[parser->depth - 1]);
        is_in_fields = kind_at(parser, header) == TOKEN_NAME;
    }
    return is_in_fields ? "a field is written `name: value`" : "a value is named with `let name = value`";
}

static const char *hint_for_statement(Parser *parser, size_t start, size_t index) {
    if (is_word(parser, start, "import")) return "write `import \"path\"`, with the quotes";
    if (kind_at(parser, start) != TOKEN_PARAM) return NULL;
    for (size_t i = start; i < index; i++)
        if (raw_kind(parser, i) == TOKEN_ASSIGN) return NULL;
    return "write `param name: type = value`";
}

static const char *hint_for_token(Parser *parser, size_t start, size_t index) {
    int kind = kind_at(parser, index), before = index ? kind_at(parser, index - 1) : TOKEN_END;
    bool is_name = kind == TOKEN_NAME;
    if (kind == TOKEN_ASSIGN && can_end_value(before)) return hint_for_equals_sign(parser, start, index);
    if (kind == TOKEN_COLON && before == TOKEN_NAME)
        return "is a comma or a value missing before this field?";
    if (is_name && can_end_value(before) && raw_kind(parser, index + 1) == TOKEN_COLON)
        return is_in_list(parser) ? "a comma separates arguments" : "a comma or a new line separates fields";
    if (!is_name && raw_kind(parser, index) == TOKEN_NAME && before != TOKEN_NUMBER)
        return "this word is a keyword";
    if (!can_end_value(before)) return index ? "a value or a name is missing before this" : NULL;
    if (is_comparison(kind)) return "join two comparisons with `and`";
    if (is_name && unit_find(token_at(parser, index).name))
        return arena_format(&parser->session->arena, "a unit follows a number; multiply with `* 1 %s`",
                            token_at(parser, index).name);
    if (kind_at(parser, start) == TOKEN_NAME && index <= start + 2 &&
        raw_kind(parser, index + 1) == TOKEN_OPEN_CURLY)
        return "a feature's name is one word, without quotes";
    return can_start_statement(parser, index) ? "is a comma, a colon or an operator missing before this?"
                                              : NULL;
}

static Diagnostic *unexpected(Parser *parser, size_t index) {
    Span span = token_at(parser, index).span;
    return diagnose(&parser->session->diagnostics, E_SYNTAX, span, "`%s` is not expected here",
                    spelling(parser, span));
}

// The grammar takes an unknown keyword for a kind of feature, and so stops a little after it.
static bool report_unknown_keyword(Parser *parser, size_t start, size_t index) {
    if (is_word(parser, start, "return"))
        return unexpected(parser, start)->hint = "the last line gives the result", true;
    int kind = raw_kind(parser, index);
    if (index != start + 2 || kind_at(parser, start) != TOKEN_NAME ||
        kind_at(parser, start + 1) != TOKEN_NAME ||
        (kind != TOKEN_COLON && kind != TOKEN_ASSIGN && kind != TOKEN_OPEN_ROUND))
        return false;
    Suggestion suggestion = {.word = token_at(parser, start).name};
    for (size_t i = 0; i < KEYWORD_COUNT; i++) suggestion_consider(&suggestion, parser->words[i]);
    Diagnostic *diagnostic = unexpected(parser, start);
    if (!suggestion_offer(&suggestion, &parser->session->diagnostics, diagnostic))
        diagnostic->hint = kind == TOKEN_OPEN_ROUND
                               ? "a definition starts with `fn`, `shape`, `group` or `record`"
                               : "a value is named with `let` or `param`";
    return true;
}

static void report_unexpected(Parser *parser, size_t index) {
    size_t start = start_of_statement(parser, index);
    if (report_unknown_keyword(parser, start, index)) return;
    // In `seed: 1 cell: 2 m`, the grammar takes `cell` for a unit.
    if (index >= start + 3 && raw_kind(parser, index) == TOKEN_COLON &&
        raw_kind(parser, index - 1) == TOKEN_NAME && can_end_value(kind_at(parser, index - 2)))
        index--;
    bool closes = is_close(raw_kind(parser, index));
    Diagnostic *diagnostic = unexpected(parser, index);
    diagnostic->hint =
        closes && !parser->depth ? "no bracket is open" : hint_for_statement(parser, start, index);
    if (!diagnostic->hint) diagnostic->hint = hint_for_token(parser, start, index);
    if (!closes || !parser->depth || diagnostic->hint) return;
    diagnostic->note = "the bracket that is open is this one";
    diagnostic->note_span = token_at(parser, parser->brackets[parser->depth - 1]).span;
}

static void report_missing(Parser *parser, size_t last) {
    Span span = token_at(parser, last).span;
    const char *hint = hint_for_statement(parser, start_of_statement(parser, last), last + 1);
    if (!hint && raw_kind(parser, last + 1) == TOKEN_END && parser->lexer.source->kind == SOURCE_FILE)
        hint = "the file ends here; is it cut off?";
    diagnose(&parser->session->diagnostics, E_SYNTAX, span, "something is missing after `%s`",
             spelling(parser, span))
        ->hint = hint;
}

// A body that is not indented looks like the next declaration, but for its closing bracket.
static bool is_closed_later(Parser *parser, size_t fault) {
    int depth = 0;
    for (size_t i = parser->brackets[parser->depth - 1];
         i < fault + MAX_LOOK_AHEAD && raw_kind(parser, i) != TOKEN_END; i++) {
        depth += is_open(raw_kind(parser, i)) - is_close(raw_kind(parser, i));
        if (!depth) return (raw_kind(parser, i) != TOKEN_CLOSE_CURLY) == is_in_list(parser);
    }
    return false;
}

void report_syntax_error(Parser *parser, size_t index) {
    Diagnostics *diagnostics = &parser->session->diagnostics;
    Token token = token_at(parser, index);
    size_t line_start = start_of_line(parser, index);
    bool is_end = token.kind == TOKEN_END, has_ended = is_end || looks_like_declaration(parser, line_start);
    bool is_stray = is_close(token.kind) && !parser->depth;
    if (parser->builder.is_too_deep) {
        diagnose(diagnostics, E_NESTING, token.span, "this is nested too deeply")->hint =
            "name the parts with `let`";
    } else if (parser->depth && has_ended && (is_end || !is_closed_later(parser, index))) {
        Span open = token_at(parser, parser->brackets[parser->depth - 1]).span;
        diagnose(diagnostics, E_SYNTAX, open, "this `%s` is never closed", spelling(parser, open))->hint =
            is_end && parser->lexer.source->kind == SOURCE_FILE ? "the file ends first; is it cut off?"
                                                                : NULL;
    } else if (has_ended && !parser->depth) {
        report_missing(parser, (is_end ? index : line_start) - 1);
    } else if (line_start && index == line_start + 1 && token.kind == TOKEN_COLON &&
               raw_kind(parser, line_start - 1) == TOKEN_COLON) {
        report_missing(parser, line_start - 1); // the next field's name was taken for the value
    } else if (token.starts_line && index && !is_in_list(parser) && !is_stray) {
        report_missing(parser, index - 1);
    } else {
        report_unexpected(parser, index);
    }
}
