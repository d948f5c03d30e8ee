#include "tests/runtime/random.h"

#include "runtime/base/hash.h"

#include <math.h>
#include <stdlib.h>

static uint64_t draw(Random *random) {
    return vfr_hash_mix(vfr_hash_mix(0, random->seed), random->draws++);
}

size_t random_below(Random *random, size_t limit) {
    return (size_t)(draw(random) % limit);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(draw(random) >> 11) * 0x1p-53);
}

double random_magnitude(Random *random, double least, double most) {
    return exp2(random_between(random, log2(least), log2(most)));
}

uint64_t seed_count(uint64_t usual) {
    const char *text = getenv("VFR_TEST_EFFORT");
    uint64_t effort = text ? strtoull(text, NULL, 10) : 0;
    return effort ? usual * effort : usual;
}
