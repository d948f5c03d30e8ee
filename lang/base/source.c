#include "lang/base/source.h"

#include <string.h>

enum { BLOCK = 64 };

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static void count_byte(TextLength *length, char byte) {
    length->characters += starts_character(byte);
    length->utf16_units += utf16_units_of(byte);
}

Source *source_add(Sources *sources, Arena *arena, SourceKind kind, const char *path, const char *text,
                   size_t length) {
    bool had_mark = !strncmp(text, BYTE_ORDER_MARK, 3);
    if (had_mark) text += 3, length -= 3;
    const Source *previous = sources->count ? sources->items[sources->count - 1] : NULL;
    Source *source = NEW(arena, Source);
    *source = (Source){path,
                       path,
                       path,
                       text,
                       kind,
                       had_mark,
                       (uint32_t)sources->count,
                       previous ? previous->base + previous->length + 1 : 1,
                       (uint32_t)length,
                       .before = NEW_ARRAY(arena, TextLength, length / BLOCK + 1)};
    source->line_count = 1;
    for (size_t i = 0; i < length; i++) source->line_count += ends_line(text + i);
    source->line_starts = NEW_ARRAY(arena, uint32_t, source->line_count);
    TextLength before = {0};
    for (uint32_t i = 0, line = 0; i <= length; count_byte(&before, text[i++])) {
        if (i % BLOCK == 0) source->before[i / BLOCK] = before;
        if (ends_line(text + i)) source->line_starts[++line] = i + 1;
    }
    APPEND(arena, *sources, source);
    return source;
}

const Source *source_of(const Sources *sources, Span span) {
    if (!span.start) return NULL;
    size_t low = 0;
    for (size_t high = sources->count, middle; middle = (low + high) / 2, middle > low;)
        *(sources->items[middle]->base <= span.start ? &low : &high) = middle;
    return sources->items[low];
}

TextLength source_length_before(const Source *source, uint32_t offset) {
    TextLength length = source->before[offset / BLOCK];
    for (uint32_t i = offset / BLOCK * BLOCK; i < offset; i++) count_byte(&length, source->text[i]);
    return length;
}

static uint32_t characters_before(const Source *source, uint32_t offset) {
    return source_length_before(source, offset).characters;
}

Location source_locate(const Sources *sources, Span span) {
    const Source *source = source_of(sources, span);
    if (!source) return (Location){0};
    uint32_t offset = span.start - source->base, before = characters_before(source, offset);
    const uint32_t *starts = source->line_starts;
    size_t line = 0;
    for (size_t high = source->line_count, middle; middle = (line + high) / 2, middle > line;)
        *(starts[middle] <= offset ? &line : &high) = middle;
    return (Location){source, (uint32_t)line + 1, before - characters_before(source, starts[line]) + 1,
                      characters_before(source, span.end - source->base) - before};
}

static uint32_t skip_characters(const Source *source, uint32_t offset, uint32_t count) {
    for (; count && offset < source->length; count--)
        for (offset++; !starts_character(source->text[offset]);) offset++;
    return offset;
}

Span source_span_at(Location location) {
    const Source *source = location.source;
    uint32_t start = skip_characters(source, source->line_starts[location.line - 1], location.column - 1);
    return (Span){source->base + start, source->base + skip_characters(source, start, location.length)};
}
