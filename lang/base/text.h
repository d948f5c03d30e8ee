// A text that grows at its end.
#ifndef VFR_LANG_BASE_TEXT_H
#define VFR_LANG_BASE_TEXT_H

#include "lang/base/arena.h"

// Start with only `arena` set. Once anything is added, `bytes` ends with a zero.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *words);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);

static inline const char *text_of(const Text *text) {
    return text->bytes ? text->bytes : "";
}

#endif
