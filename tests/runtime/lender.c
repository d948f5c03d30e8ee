#include "tests/runtime/lender.h"

#include <malloc.h>
#include <stdlib.h>

void *lend(void *context, void *block, size_t size) {
    Lender *lender = context;
    size_t old_size = malloc_usable_size(block);
    if (!size) {
        lender->live_blocks--;
        lender->live_bytes -= old_size;
        free(block);
        return NULL;
    }
    size_t request = lender->requests++, largest = lender->largest;
    if (request >= lender->first_refused && request - lender->first_refused < lender->refusals) return NULL;
    lender->live_blocks += !block;
    while (size > largest && !atomic_compare_exchange_weak(&lender->largest, &largest, size)) continue;
    block = realloc(block, size);
    lender->live_bytes += malloc_usable_size(block) - old_size;
    return block;
}
