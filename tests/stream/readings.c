#include "tests/stream/readings.h"

#include <math.h>
#include <stdlib.h>

static int compare_readings(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(Readings *readings, double percent) {
    if (!readings->count) return NAN;
    qsort(readings->items, readings->count, sizeof(double), compare_readings);
    return readings->items[(size_t)((double)(readings->count - 1) * percent / 100 + 0.5)];
}
