// The radix sort orders as a comparison does, and is stable.
#include "runtime/base/memory.h"
#include "runtime/base/sort.h"
#include "tests/jit/testing.h"
#include "tests/runtime/random.h"

#include <stdlib.h>

static int compare_entries(const void *left, const void *right) {
    const VfrSortEntry *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->item > b->item) - (a->item < b->item);
}

static void agrees_with_qsort(void **state) {
    (void)state;
    enum { MOST = 9000 };
    static const size_t counts[] = {0, 1, 32, 33, 700, MOST};
    static const uint64_t masks[] = {0, 3, 0xff00, 0x8000100000000101, UINT64_MAX};
    static VfrSortEntry entries[MOST], spare[MOST], expected[MOST];
    for (size_t trial = 0; trial < VFR_COUNT_OF(counts) * VFR_COUNT_OF(masks); trial++) {
        Random random = {.seed = trial};
        size_t count = counts[trial / VFR_COUNT_OF(masks)];
        for (uint32_t i = 0; i < count; i++) {
            uint64_t key = 0;
            for (int part = 0; part < 4; part++) key = key << 16 | random_below(&random, 1 << 16);
            expected[i] = entries[i] = (VfrSortEntry){key & masks[trial % VFR_COUNT_OF(masks)], i};
        }
        vfr_sort_by_key(entries, spare, count);
        qsort(expected, count, sizeof *expected, compare_entries);
        for (size_t i = 0; i < count; i++) assert_int_equal(compare_entries(&entries[i], &expected[i]), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_qsort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
