// xxHash, from its header alone so that nothing is linked.
#ifndef VFR_BASE_HASH_H
#define VFR_BASE_HASH_H

#include "runtime/base/simd.h"

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// XXH3 takes kilobytes wherever it is inlined with a size that is not a small constant, so call this there.
typedef uint64_t VfrHashBytes(const void *bytes, size_t size, uint64_t seed);
VFR_DECLARE_VARIANTS(VfrHashBytes, vfr_hash_bytes);

static inline uint64_t vfr_checksum(const void *bytes, size_t size, uint64_t seed) {
    return VFR_VARIANT(vfr_hash_bytes)(bytes, size, seed);
}

// Folds a number into a hash, the same way whatever the byte order.
uint64_t vfr_hash_mix(uint64_t hash, uint64_t number);

#endif
