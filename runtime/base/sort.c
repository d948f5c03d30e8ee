// A radix sort from the highest digit in which the keys differ, which leaves short runs to insertion.
#include "runtime/base/sort.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, SHORT_RUN = 32 };

static void sort_by_insertion(VfrSortEntry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        VfrSortEntry entry = entries[i];
        size_t place = i;
        for (; place && entries[place - 1].key > entry.key; place--) entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

// Sorts all but the runs that are short.
static void distribute(VfrSortEntry *entries, VfrSortEntry *spare, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) differing |= entries[i].key ^ entries[0].key;
    if (!differing) return;
    int shift = 0;
    while (differing >> shift >= DIGITS) shift++;
    uint32_t ends[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) ends[(entries[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) ends[digit + 1] += ends[digit];
    for (size_t i = 0; i < count; i++) spare[ends[(entries[i].key >> shift) % DIGITS]++] = entries[i];
    memcpy(entries, spare, count * sizeof *entries);
    for (uint32_t digit = 0, start = 0; digit < DIGITS; start = ends[digit++])
        if (ends[digit] - start > SHORT_RUN) distribute(entries + start, spare, ends[digit] - start);
}

void vfr_sort_by_key(VfrSortEntry *entries, VfrSortEntry *spare, size_t count) {
    if (count > SHORT_RUN) distribute(entries, spare, count);
    sort_by_insertion(entries, count);
}
