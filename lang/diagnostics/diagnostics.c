#include "lang/diagnostics/diagnostics.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

Diagnostic *diagnose_list(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format,
                          va_list arguments) {
    bool dropped = diagnostics_are_closed(diagnostics);
    for (size_t i = 0; i < diagnostics->count; i++) {
        const Diagnostic *other = &diagnostics->items[i];
        dropped |= other->code == code && span.start && !memcmp(&other->span, &span, sizeof span);
    }
    Diagnostic *diagnostic = &diagnostics->items[dropped ? MAX_DIAGNOSTICS : diagnostics->count++];
    *diagnostic = (Diagnostic){code, arena_format_list(diagnostics->arena, format, arguments), .span = span};
    return diagnostic;
}

Diagnostic *diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnose_list(diagnostics, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void offer_replacements(Arena *arena, Diagnostic *diagnostic, const char *replacement,
                        const char *alternative) {
    diagnostic->replacement = replacement;
    diagnostic->alternative = alternative;
    diagnostic->hint = alternative ? arena_format(arena, "write `%s` or `%s`", replacement, alternative)
                                   : arena_format(arena, "write `%s`", replacement);
}

// By insertion, which keeps the order of those at one place.
void diagnostics_sort(Diagnostics *diagnostics) {
    Diagnostic *items = diagnostics->items;
    for (size_t i = 1; i < diagnostics->count; i++) {
        Diagnostic moving = items[i];
        size_t k = i;
        for (; k && items[k - 1].span.start > moving.span.start; k--) items[k] = items[k - 1];
        items[k] = moving;
    }
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Letters added, dropped, changed or swapped with a neighbour; case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t k = 0; k <= b_length; k++) {
            cost[i][k] = i + k;
            if (!i || !k) continue;
            cost[i][k] = least(least(cost[i - 1][k], cost[i][k - 1]) + 1,
                               cost[i - 1][k - 1] + !same_letter(a[i - 1], b[k - 1]));
            if (i > 1 && k > 1 && same_letter(a[i - 1], b[k - 2]) && same_letter(a[i - 2], b[k - 1]))
                cost[i][k] = least(cost[i][k], cost[i - 2][k - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->word), other = strlen(candidate), allowed = (length + 1) / 3;
    if (length > LONGEST_WORD || other > LONGEST_WORD || other > length + allowed ||
        length > other + allowed || !strcmp(candidate, suggestion->word))
        return;
    size_t distance = edit_distance(suggestion->word, length, candidate, other);
    if (distance > allowed || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

bool suggestion_offer(const Suggestion *suggestion, Diagnostics *diagnostics, Diagnostic *diagnostic) {
    if (!suggestion->best) return false;
    diagnostic->hint = arena_format(diagnostics->arena, "did you mean `%s`?", suggestion->best);
    diagnostic->replacement = suggestion->best;
    return true;
}
