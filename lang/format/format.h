// Gives a recipe its usual spaces, indents and commas. Comments and the author's line breaks stay, as do the
// file's kind of line end and its byte-order mark.
#ifndef VFR_LANG_FORMAT_FORMAT_H
#define VFR_LANG_FORMAT_FORMAT_H

#include "lang/session.h"

// The new text, without the mark, or NULL after a diagnostic. It is parsed again before it is returned, and
// has the same syntax tree.
const char *format_source(Session *session, const Source *source);

#endif
