// Sorts by 64-bit keys, several times as fast as by comparing.
#ifndef VFR_BASE_SORT_H
#define VFR_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t item;
} VfrSortEntry;

// Entries with equal keys stay in their order. `spare` has room for as many.
void vfr_sort_by_key(VfrSortEntry *entries, VfrSortEntry *spare, size_t count);

#endif
