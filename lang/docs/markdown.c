#include "lang/docs/markdown.h"

#include <string.h>

void markdown_block(Text *page, const char *markdown) {
    if (*markdown) text_format(page, "%s%s\n", page->length ? "\n" : "", markdown);
}

// No line of a recipe can start with a backtick, so none ends the block.
void markdown_code(Text *page, const char *code) {
    markdown_block(page, arena_format(page->arena, "```vfr_cave\n%s\n```", code));
}

void markdown_prose(Text *page, const char *comment) {
    Text prose = {.arena = page->arena};
    for (const char *at = comment; *at; at++) {
        size_t code = *at == '`' ? strcspn(at + 1, "`\n") : 0;
        if (code && at[code + 1] == '`' && at[code + 2] != '`') {
            text_add_bytes(&prose, at, code + 2);
            at += code + 1;
            continue;
        }
        if (strchr("\\`<>[]&#|~_", *at)) text_add(&prose, "\\");
        text_add_bytes(&prose, at, 1);
    }
    markdown_block(page, text_of(&prose));
}
