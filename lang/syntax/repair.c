#include "lang/syntax/repair.h"

#include "lang/base/text.h"
#include "lang/syntax/parser.h"
#include "lang/syntax/parser_state.h"

#define STAND_IN "_"

static Source *start_scratch(Session *session, const char *text) {
    static const Table no_drafts; // so that an editor's limits apply
    session_start(session);
    session->drafts = &no_drafts;
    return source_add(&session->sources, &session->arena, SOURCE_FILE, "", text, strlen(text));
}

Word word_at(const Source *source, uint32_t offset) {
    Session scratch;
    session_start(&scratch);
    // With a letter at the cursor, the lexer itself says where the word starts and ends.
    const char *text =
        arena_format(&scratch.arena, "%.*s" STAND_IN "%s", (int)offset, source->text, source->text + offset);
    const Source *marked = source_add(&scratch.sources, &scratch.arena, SOURCE_FILE, "", text, strlen(text));
    Lexer lexer = lexer_start(&scratch, marked);
    uint32_t place = marked->base + offset;
    Token before = {0}, token = lexer_next(&lexer);
    for (; token.kind != TOKEN_END && token.span.end <= place; token = lexer_next(&lexer)) before = token;
    Word word = {token.span.start - marked->base, token.span.end - marked->base - 1,
                 .is_first = before.kind == TOKEN_END, .starts_line = token.starts_line};
    bool ends_number = before.kind == TOKEN_NUMBER && before.span.end == place;
    word.is_possible = token.kind == TOKEN_NAME && token.span.start <= place && !ends_number;
    session_end(&scratch);
    return word;
}

// The statement that holds an offset.
typedef struct {
    bool parses;
    uint32_t start, next;
} Holder;

static Holder find_holder(const char *text, uint32_t offset) {
    Session scratch;
    const Source *source = start_scratch(&scratch, text);
    Holder holder = {.next = source->length};
    EACH_NODE(statement, parse_file(&scratch, source)) {
        if (!statement->span.start) break;
        uint32_t start = statement->span.start - source->base;
        if (start > offset) {
            holder.next = start;
            break;
        }
        holder.start = start;
        holder.parses = statement->kind != NODE_BROKEN && statement->span.end - source->base > offset;
    }
    session_end(&scratch);
    return holder;
}

// Closes what is open at the end of the statement. `tail` goes before the first brace.
static void close_brackets(Text *text, uint32_t statement_start, const char *tail) {
    Session scratch;
    Lexer lexer = lexer_start(&scratch, start_scratch(&scratch, text->bytes + statement_start));
    LIST(char) closers = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (is_open(token.kind))
            APPEND(&scratch.arena, closers,
                   token.kind == TOKEN_OPEN_ROUND    ? ')'
                   : token.kind == TOKEN_OPEN_SQUARE ? ']'
                                                     : '}');
        closers.count -= is_close(token.kind) && closers.count;
    }
    while (closers.count && closers.items[closers.count - 1] != '}')
        text_add_bytes(text, &closers.items[--closers.count], 1);
    text_add(text, tail);
    while (closers.count) text_add_bytes(text, &closers.items[--closers.count], 1);
    session_end(&scratch);
}

const char *repair_at(Arena *arena, const Source *source, Word word, const char *suffix) {
    static const char *const tails[] = {"", " {}", " = 0"};
    const char *head = arena_format(arena, "%.*s" STAND_IN "%s", (int)word.start, source->text, suffix);
    const char *whole = arena_format(arena, "%s%s", head, source->text + word.end);
    Holder holder = find_holder(whole, word.start);
    if (holder.parses) return whole;
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        Text text = {.arena = arena};
        text_add(&text, head);
        close_brackets(&text, holder.start, tails[i]);
        text_format(&text, "\n%s", whole + holder.next);
        if (find_holder(text.bytes, word.start).parses) return text.bytes;
    }
    return NULL;
}
