// An allocator that counts, and refuses a chosen run of requests. Zeroed, it refuses none.
#ifndef VFR_TESTS_RUNTIME_LENDER_H
#define VFR_TESTS_RUNTIME_LENDER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    atomic_size_t requests, live_blocks, live_bytes, largest;
    size_t first_refused, refusals; // requests are numbered from 0
} Lender;

// Counts a request.
bool lender_refuses(Lender *lender);

// The function of a VfrAllocator whose context is a Lender.
void *lend(void *context, void *block, size_t size);

#endif
