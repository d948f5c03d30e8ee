// What the tests of water ask of a host. A failure fails the test.
#ifndef VFR_TESTS_WATER_PONDS_H
#define VFR_TESTS_WATER_PONDS_H

#include "runtime/include/vfr.h"
#include "tests/stream/host.h"

typedef struct {
    double area, level;
    size_t edge_count, strays; // the water's edges, and those that start at no vertex of the view
    uint64_t levels;           // a bit for each level of detail that has such a vertex
} Shore;

Shore host_shore(const Host *host);

// The view is closed, and has every vertex of the water's edge. Gives the water's area.
double assert_shore_is_shared(const Host *host);

VfrEdit edit_at(VfrOperation operation, double x, double y, double z, double radius);
VfrWaterInfo water_at(const Host *host, double x, double y, double z);

#endif
