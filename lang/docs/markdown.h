// Puts a recipe's words into Markdown, so that they stay words: no link, picture or tag comes of them.
#ifndef VFR_LANG_DOCS_MARKDOWN_H
#define VFR_LANG_DOCS_MARKDOWN_H

#include "lang/base/text.h"

// Each adds a block, after a blank line if it is not the first, and nothing for an empty text.
void markdown_block(Text *page, const char *markdown);
void markdown_code(Text *page, const char *code);
void markdown_prose(Text *page, const char *comment); // which keeps its `code` and *emphasis*

#endif
