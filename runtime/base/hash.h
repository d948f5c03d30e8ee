// xxHash, inlined so that each instruction set gets its own vector code and nothing is linked.
#ifndef VFR_BASE_HASH_H
#define VFR_BASE_HASH_H

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Folds a number into a hash, the same way whatever the byte order.
static inline uint64_t vfr_hash_mix(uint64_t hash, uint64_t number) {
    XXH64_canonical_t bytes;
    XXH64_canonicalFromHash(&bytes, number);
    return XXH3_64bits_withSeed(&bytes, sizeof bytes, hash);
}

#endif
