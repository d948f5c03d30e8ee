// Shows a diagnostic with its source line. A recipe's text stays text: nothing in it reaches the
// terminal as a control character.
#include "lang/diagnostics/diagnostics.h"

#include <string.h>
#include <utf8proc.h>

enum { BYTES_BEFORE = 100, BYTES_SHOWN = 200 }; // of a very long line

typedef struct {
    const char *mark, *frame, *strong, *plain;
} Style;

const char *printable_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, 4 * length + 1), *next = copy;
    for (const char *end = text + length; text < end;) {
        int32_t character;
        ptrdiff_t size = utf8proc_iterate((const uint8_t *)text, end - text, &character);
        bool is_safe = size > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC;
        if (character == '\t')
            next = (char *)memset(next, ' ', 4) + 4;
        else
            next += utf8proc_encode_char(is_safe ? character : 0xfffd, (uint8_t *)next);
        text += size < 1 ? 1 : size;
    }
    return copy;
}

static const char *printable(Arena *arena, const char *text) {
    return printable_text(arena, text, strlen(text));
}

static int columns_of(const char *text) {
    int columns = 0;
    for (int32_t character; *text; columns += utf8proc_charwidth(character))
        text += utf8proc_iterate((const uint8_t *)text, -1, &character);
    return columns;
}

static void print_snippet(const Diagnostics *diagnostics, Span span, const char *hint, const Style *style,
                          FILE *out) {
    Arena *arena = diagnostics->arena;
    Location location = source_locate(diagnostics->sources, span);
    const Source *source = location.source;
    int margin = snprintf(NULL, 0, "%u", location.line);
    fprintf(out, "%s%*s-->%s %s:%u:%u\n", style->frame, margin, "", style->plain,
            printable(arena, source->path), location.line, location.column);

    const char *line = source->text + source->line_starts[location.line - 1];
    const char *start = source->text + (span.start - source->base), *end = start + (span.end - span.start);
    const char *from = start - line > BYTES_BEFORE ? start - BYTES_BEFORE : line;
    const char *line_end = start + strcspn(start, "\r\n");
    const char *to = line_end - from > BYTES_SHOWN ? from + BYTES_SHOWN : line_end;
    const char *dots = from > line ? "..." : "";
    int indent = (int)strlen(dots) + columns_of(printable_text(arena, from, (size_t)(start - from)));
    int width = columns_of(printable_text(arena, start, (size_t)((end < to ? end : to) - start)));
    fprintf(out, "%s%*s |\n%u |%s %s%s%s\n", style->frame, margin, "", location.line, style->plain, dots,
            printable_text(arena, from, (size_t)(to - from)), to < line_end ? "..." : "");
    fprintf(out, "%s%*s |%s %*s%s^", style->frame, margin, "", style->plain, indent, "", style->mark);
    while (--width > 0) fputc('^', out);
    fprintf(out, "%s%s%s\n", hint ? " " : "", hint ? printable(arena, hint) : "", style->plain);
}

void diagnostic_print(const Diagnostics *diagnostics, const Diagnostic *diagnostic, FILE *out,
                      bool in_colour) {
    Style style = {"", "", "", ""};
    if (in_colour)
        style =
            (Style){diagnostic->is_warning ? "\033[1;33m" : "\033[1;31m", "\033[1;34m", "\033[1m", "\033[0m"};
    fprintf(out, "%s%s[E%04d]%s%s: %s%s\n", style.mark, diagnostic->is_warning ? "warning" : "error",
            diagnostic->code, style.plain, style.strong, printable(diagnostics->arena, diagnostic->message),
            style.plain);
    if (diagnostic->span.start) print_snippet(diagnostics, diagnostic->span, diagnostic->hint, &style, out);
    if (!diagnostic->note) return;
    fprintf(out, "%snote%s: %s\n", style.strong, style.plain,
            printable(diagnostics->arena, diagnostic->note));
    style.mark = style.frame;
    if (diagnostic->note_span.start) print_snippet(diagnostics, diagnostic->note_span, NULL, &style, out);
}
