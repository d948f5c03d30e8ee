// A diagnostic is data: the terminal and JSON both show these.
#ifndef VFR_LANG_DIAGNOSTICS_DIAGNOSTICS_H
#define VFR_LANG_DIAGNOSTICS_DIAGNOSTICS_H

#include "lang/base/source.h"
#include "lang/diagnostics/codes.h"

#include <stdio.h>

enum { MAX_DIAGNOSTICS = 50 };

typedef struct {
    DiagnosticCode code;
    const char *message;
    Span span;
    const char *hint;        // shown beside the span; may be NULL, as may the three below
    const char *replacement; // text that would mend the fault in place of the span
    const char *alternative; // and another, where the author must choose
    const char *note;
    Span note_span;
    bool is_warning;
} Diagnostic;

typedef struct {
    Arena *arena;
    const Sources *sources;
    Diagnostic items[MAX_DIAGNOSTICS + 1]; // the last takes what is dropped
    size_t count;
    bool has_stopped; // at a limit, after which nothing more is looked at
} Diagnostics;

// Returns the diagnostic, so that the caller can add to it. One that repeats another's code and
// span is dropped, as are all once they are closed.
Diagnostic *diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4);
Diagnostic *diagnose_list(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                          va_list arguments);

static inline bool diagnostics_are_full(const Diagnostics *diagnostics) {
    return diagnostics->count == MAX_DIAGNOSTICS;
}

static inline bool diagnostics_are_closed(const Diagnostics *diagnostics) {
    return diagnostics->has_stopped || diagnostics_are_full(diagnostics);
}

// Sets both, and a hint to write one or the other. `alternative` may be NULL.
void offer_replacements(Arena *arena, Diagnostic *diagnostic, const char *replacement,
                        const char *alternative);

// Puts them in the order of the text.
void diagnostics_sort(Diagnostics *diagnostics);
void diagnostic_print(const Diagnostics *diagnostics, const Diagnostic *diagnostic, FILE *out,
                      bool in_colour);

// A copy in which control characters and bytes that are not UTF-8 are replaced.
const char *printable_text(Arena *arena, const char *text, size_t length);

// Finds what a misspelt word most likely meant. Start with only `word` set.
typedef struct {
    const char *word, *best;
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

// Adds the best candidate, if any was near enough, as the hint and the replacement.
bool suggestion_offer(const Suggestion *suggestion, Diagnostics *diagnostics, Diagnostic *diagnostic);

#endif
