#ifndef VFR_TESTS_TIMING_CLOCK_H
#define VFR_TESTS_TIMING_CLOCK_H

#include <time.h>

static inline double read_clock_ms(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static inline double wall_ms(void) {
    return read_clock_ms(CLOCK_MONOTONIC);
}

static inline double thread_ms(void) {
    return read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

#endif
