// What every stage of one compilation shares.
#ifndef VFR_LANG_SESSION_H
#define VFR_LANG_SESSION_H

#include "lang/base/table.h"
#include "lang/diagnostics/diagnostics.h"

#include <string.h>

// Interned text: two names are equal if their pointers are.
typedef const char *Name;

typedef struct {
    Arena arena;
    Sources sources;
    Table names;
    Diagnostics diagnostics;
    // For an editor; otherwise NULL.
    const Table *drafts;       // from a real path to the SourceText that stands in for that file
    struct Mentions *mentions; // which the checker fills
} Session;

static inline void session_start(Session *session) {
    *session = (Session){.diagnostics = {.arena = &session->arena, .sources = &session->sources}};
}

static inline void session_end(Session *session) {
    arena_free(&session->arena);
}

static inline Name intern_bytes(Session *session, const char *text, size_t length) {
    return table_enter(&session->names, &session->arena, text, length)->key;
}

static inline Name intern(Session *session, const char *text) {
    return intern_bytes(session, text, strlen(text));
}

#endif
