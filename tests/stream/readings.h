#ifndef VFR_TESTS_STREAM_READINGS_H
#define VFR_TESTS_STREAM_READINGS_H

#include "lang/base/arena.h"

typedef LIST(double) Readings;

// Sorts them. NaN if there are none.
double percentile(Readings *readings, double percent);

#endif
