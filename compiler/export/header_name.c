// Keeps letters, digits and a little punctuation, and escapes the rest.
#include "compiler/export/header_name.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_plain(const char *at, HeaderEncoding encoding) {
    unsigned char byte = *at;
    if (byte >= 0x80) return encoding == HEADER_UTF8;
    // Many PLY readers find the end of the header by searching for this word.
    if (!strncmp(at, "end_header", strlen("end_header"))) return false;
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           strchr(" _-.,'()", byte);
}

void header_name(const char *name, HeaderEncoding encoding, char *text, size_t size) {
    size_t length = 0, whole = 0;
    for (const char *at = name; *at; at++) {
        bool plain = is_plain(at, encoding);
        size_t width = plain ? 1 : 3;
        if (length + width >= size) break;
        snprintf(text + length, size - length, plain ? "%c" : "%%%02X", (unsigned char)*at);
        length += width;
        if ((at[1] & 0xc0) != 0x80) whole = length;
    }
    text[whole] = '\0';
}
