// Seeded random numbers for tests. C leaves the order of a call's arguments open, so draw at most
// once in an expression, or a seed will mean something else under another compiler.
#ifndef VFR_TESTS_RUNTIME_RANDOM_H
#define VFR_TESTS_RUNTIME_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t seed, draws;
} Random;

size_t random_below(Random *random, size_t limit);
double random_between(Random *random, double low, double high);

// Evenly spread over the orders of magnitude between two positive numbers.
double random_magnitude(Random *random, double least, double most);

// How many seeds to try: `usual`, times the environment's VFR_TEST_EFFORT if that is set.
uint64_t seed_count(uint64_t usual);

#endif
