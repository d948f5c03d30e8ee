// Walks a capsule along a route over the triangles that a host collides with. It trusts nothing of how
// the route was built but its path and its walker. docs/routes.md defines each measure.
#ifndef VFR_ROUTE_VERIFY_H
#define VFR_ROUTE_VERIFY_H

#include "runtime/world/world.h"

#define VFR_ROUTE_SIGHT 0.5 // metres beyond the walker that are looked at, which caps the margins

// One fault often breaks several measures, and the earliest here names it.
typedef enum {
    VFR_MEASURE_BOUNDS,
    VFR_MEASURE_SUPPORT,
    VFR_MEASURE_STEP,
    VFR_MEASURE_HEADROOM,
    VFR_MEASURE_CLEARANCE,
    VFR_MEASURE_GRADE,
    VFR_MEASURE_RIPPLE,
    VFR_MEASURE_COUNT
} VfrMeasure;

// In metres, but a grade is rise over run.
typedef struct {
    double value, limit;
    double margin;                // below zero where the limit is broken
    double position[3], distance; // on the path, and along it
} VfrReading;

typedef struct {
    bool holds;
    double length, stride;
    VfrReading least[VFR_MEASURE_COUNT]; // where each margin is least; infinite if there is never a floor
    VfrMeasure fault;                    // unless it holds: the first fault on the way
    VfrReading at_fault;
    const VfrRoute *crossing; // a route that passes the fault at another height, and so is its likely cause
    double crossing_drop;     // how much lower that is
} VfrRouteReport;

// False only if the walk could not be made; a broken route is told by the report. Any thread may call it,
// and it sets the floating-point mode itself.
bool vfr_route_verify(const VfrWorld *world, const VfrRoute *route, VfrRouteReport *report, VfrError *error);

const char *vfr_measure_name(VfrMeasure measure);

// The reading as people give it: a grade in degrees, and all else as it is.
VfrReading vfr_reading_for_display(VfrMeasure measure, VfrReading reading);

// Puts a broken route's fault in words, with a remedy, at the route's site.
void vfr_route_explain(const VfrRoute *route, const VfrRouteReport *report, VfrError *error);

#endif
