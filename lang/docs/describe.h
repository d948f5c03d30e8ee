// What a name's source and comments say of it, for editors and for `vfrc doc`. All of it is printable UTF-8.
#ifndef VFR_LANG_DOCS_DESCRIBE_H
#define VFR_LANG_DOCS_DESCRIBE_H

#include "lang/syntax/tree.h"

// All of a node but the body of a definition or a loop.
Span declaring_span(const Node *node);

// How it is declared, without a definition's body or the rest of a long value.
const char *signature_of(Session *session, const Node *node);

// The comment just above a span, or else after it on its line, as paragraphs; "" if there is none.
const char *comment_on(Session *session, Span span);

// The sentences of a definition's comment that speak of `name`.
const char *comment_about(Session *session, const Node *definition, Name name);

// The specification's Markdown on a built-in function; "" if there is none.
const char *builtin_description(Arena *arena, const char *name);

// Whether a statement is the standard library's, and not meant for recipes.
bool is_helper(const Session *session, const Node *statement);

#endif
