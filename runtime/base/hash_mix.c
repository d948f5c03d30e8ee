#include "runtime/base/hash.h"

// Not inline, as each file that used it would keep a copy of XXH3's table.
uint64_t vfr_hash_mix(uint64_t hash, uint64_t number) {
    XXH64_canonical_t bytes;
    XXH64_canonicalFromHash(&bytes, number);
    return XXH3_64bits_withSeed(&bytes, sizeof bytes, hash);
}
