#include "tests/runtime/lender.h"

#include <stdlib.h>

void *lend(void *context, void *block, size_t size) {
    Lender *lender = context;
    if (!size) {
        lender->live_blocks--;
        free(block);
        return NULL;
    }
    size_t request = lender->requests++, largest = lender->largest;
    if (request >= lender->first_refused && request - lender->first_refused < lender->refusals) return NULL;
    lender->live_blocks += !block;
    while (size > largest && !atomic_compare_exchange_weak(&lender->largest, &largest, size)) continue;
    return realloc(block, size);
}
