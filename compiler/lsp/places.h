// Between the compiler's paths and spans, and the protocol's URIs and positions, whose columns count UTF-16
// units.
#ifndef VFR_COMPILER_LSP_PLACES_H
#define VFR_COMPILER_LSP_PLACES_H

#include "lang/syntax/load.h"

#include <cJSON.h>

// What a session's drafts point to.
typedef struct {
    SourceText file;
    const char *uri; // as the client spells it; NULL if the file is not open
} Draft;

// What is not a file, such as an untitled buffer, has its URI for a path.
const char *path_of_uri(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);

// A file of the standard library is copied to the user's cache, where editors can open it. NULL if that
// fails.
const char *uri_of_source(Session *session, const Source *source);
bool is_library_copy(Arena *arena, const char *real);

bool is_position(const cJSON *position);
// What lies past the end of a line or of the text is at that end.
uint32_t place_of_position(const Session *session, const Source *source, const cJSON *position);
cJSON *range_of(const Session *session, Span span);
cJSON *location_of(Session *session, Span span); // NULL if it has no URI
cJSON *text_edit(const Session *session, Span span, const char *text);

#endif
