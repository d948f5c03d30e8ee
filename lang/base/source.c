#include "lang/base/source.h"

#include <string.h>

enum { BLOCK = 64 };

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static TextLength extended(TextLength length, const char *bytes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        length.characters += starts_character(bytes[i]);
        length.utf16_units += utf16_units_of(bytes[i]);
    }
    return length;
}

// Counts them, and fills `starts` unless it is NULL.
static uint32_t find_lines(const char *text, size_t length, uint32_t *starts) {
    uint32_t count = 1;
    for (size_t i = 0; (i += strcspn(text + i, "\r\n")) < length; i++) {
        if (!text[i] || (text[i] == '\r' && text[i + 1] == '\n')) continue;
        if (starts) starts[count] = (uint32_t)i + 1;
        count++;
    }
    return count;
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
    source->line_count = find_lines(text, length, NULL);
    source->line_starts = NEW_ARRAY(arena, uint32_t, source->line_count);
    find_lines(text, length, source->line_starts);
    for (size_t i = 0; i < length / BLOCK; i++)
        source->before[i + 1] = extended(source->before[i], text + i * BLOCK, BLOCK);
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
    return extended(source->before[offset / BLOCK], source->text + offset / BLOCK * BLOCK, offset % BLOCK);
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
