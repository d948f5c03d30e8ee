#include "tests/runtime/lender.h"

#include <malloc.h>
#include <stdlib.h>

bool lender_refuses(Lender *lender) {
    size_t request = lender->requests++;
    return request >= lender->first_refused && request - lender->first_refused < lender->refusals;
}

void *lend(void *context, void *block, size_t size) {
    Lender *lender = context;
    size_t old_size = malloc_usable_size(block);
    if (!size) {
        lender->live_blocks--;
        lender->live_bytes -= old_size;
        free(block);
        return NULL;
    }
    if (lender_refuses(lender)) return NULL;
    size_t largest = lender->largest;
    lender->live_blocks += !block;
    while (size > largest && !atomic_compare_exchange_weak(&lender->largest, &largest, size)) continue;
    void *moved = realloc(block, size);
    lender->live_bytes += malloc_usable_size(moved) - old_size;
    return moved;
}
