// Measures how far a view is from the true rock, and how far it jumps. Errors are taken along triangles'
// normals, at random points of random triangles, in units of what one pixel allows there: 2 cm out to 32 m,
// and 0.000614 rad beyond.
#ifndef VFR_TESTS_STREAM_ACCURACY_H
#define VFR_TESTS_STREAM_ACCURACY_H

#include "tests/runtime/random.h"
#include "tests/stream/host.h"
#include "tests/stream/readings.h"

typedef struct {
    double median, percentile_99;
    double worst_tile; // the greatest of the tiles' own medians
} Accuracy;

// Looks for the sign changes of `truth`, at width 0, as far as `furthest` pixels each way.
Accuracy measure_view(Host *host, VfrCave *truth, size_t samples, double furthest);

// Adds readings from the tiles that a transaction removes to what is shown after it, within `radius` of the
// viewer. Call it before the transaction is applied. Tiles that only get other seams are left out, as they
// hardly move.
void measure_jump(Host *host, const VfrTransaction *change, double radius, Random *random,
                  Readings *readings);

#endif
