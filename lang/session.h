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

// An editor's limits are lower, since one of its questions may take several sessions at once.
static inline size_t session_text_limit(const Session *session) {
    return session->drafts ? MAX_EDITED_BYTES : MAX_SOURCE_BYTES;
}

static inline size_t session_memory_limit(const Session *session) {
    return (size_t)(session->drafts ? 180 : 850) << 20;
}

// Each stage asks this as it goes. `elsewhere` is the memory that it needs outside the session's arena.
static inline bool session_goes_on(Session *session, size_t elsewhere, Span span) {
    Diagnostics *diagnostics = &session->diagnostics;
    if (arena_demand(&session->arena) + elsewhere > session_memory_limit(session) &&
        !diagnostics_are_closed(diagnostics)) {
        Diagnostic *diagnostic =
            diagnose(diagnostics, E_LIMIT, span, "the recipe is too large to %s within %zu MB of memory",
                     session->drafts ? "check in an editor" : "compile", session_memory_limit(session) >> 20);
        diagnostic->hint =
            session->drafts ? "`vfrc check` takes larger ones" : "make what repeats with `for`";
        diagnostic->is_warning = session->drafts != NULL;
        diagnostics->has_stopped = true;
    }
    return !diagnostics_are_closed(diagnostics);
}

static inline Name intern_bytes(Session *session, const char *text, size_t length) {
    return table_enter(&session->names, &session->arena, text, length)->key;
}

static inline Name intern(Session *session, const char *text) {
    return intern_bytes(session, text, strlen(text));
}

#endif
