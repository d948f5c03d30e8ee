// The texts of a compilation. They share one space of offsets, so that a span is two numbers.
#ifndef VFR_LANG_BASE_SOURCE_H
#define VFR_LANG_BASE_SOURCE_H

#include "lang/base/files.h"

#include <stdbool.h>
#include <stdint.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Bytes from `start` up to `end`. A zeroed span is nowhere.
typedef struct {
    uint32_t start, end;
} Span;

typedef struct {
    uint32_t characters, utf16_units;
} TextLength;

// What a byte of UTF-8 adds.
static inline uint32_t utf16_units_of(char byte) {
    return ((byte & 0xc0) != 0x80) + ((byte & 0xf8) == 0xf0);
}

typedef enum { SOURCE_FILE, SOURCE_LIBRARY, SOURCE_COMMAND_LINE } SourceKind;

typedef struct {
    const char *path;      // as messages show it
    const char *name;      // relative to the first file's folder, and so the same on every machine
    const char *real_path; // of a recipe or an import
    const char *text;      // ends in a zero byte, and has no byte-order mark
    SourceKind kind;
    bool had_mark; // a byte-order mark came before the text
    uint32_t index, base, length;
    uint32_t *line_starts, line_count;
    TextLength *before; // each block of the text, so that a long line costs no more
} Source;

typedef LIST(Source *) Sources;

// Lines and columns count from 1, and columns and the length count characters.
typedef struct {
    const Source *source;
    uint32_t line, column, length;
} Location;

// `text` must outlive the source, and be followed by a zero byte.
Source *source_add(Sources *sources, Arena *arena, SourceKind kind, const char *path, const char *text,
                   size_t length);

const Source *source_of(const Sources *sources, Span span);
Location source_locate(const Sources *sources, Span span);
Span source_span_at(Location location);
TextLength source_length_before(const Source *source, uint32_t offset);

static inline const char *source_at(const Source *source, uint32_t place) {
    return source->text + (place - source->base);
}

static inline Span span_join(Span first, Span last) {
    return (Span){first.start, last.end};
}

#endif
