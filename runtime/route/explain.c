// The words for a route's measures and faults.
#include "runtime/route/verify.h"

#include <stdio.h>

#define DEGREES_PER_RADIAN 57.29577951308232

const char *vfr_measure_name(VfrMeasure measure) {
    static const char *const names[VFR_MEASURE_COUNT] = {"bounds",    "support", "step",  "headroom",
                                                         "clearance", "grade",   "ripple"};
    return names[measure];
}

VfrReading vfr_reading_for_display(VfrMeasure measure, VfrReading reading) {
    if (measure != VFR_MEASURE_GRADE) return reading;
    reading.value = atan(reading.value) * DEGREES_PER_RADIAN;
    reading.limit = atan(reading.limit) * DEGREES_PER_RADIAN;
    reading.margin = reading.limit - reading.value;
    return reading;
}

static void describe_fault(const VfrRouteReport *report, char *text, size_t size) {
    VfrReading reading = vfr_reading_for_display(report->fault, report->at_fault);
    double value = reading.value, limit = reading.limit;
    switch (report->fault) {
    case VFR_MEASURE_BOUNDS:
        snprintf(text, size, "the walker is %.2f m outside the world's bounds; widen `bounds`", -value);
        break;
    case VFR_MEASURE_SUPPORT:
        snprintf(text, size,
                 "there is no floor for at least %.2f m below the path, and the walker steps down %.2f m; "
                 "move what cuts the floor away",
                 value, limit);
        break;
    case VFR_MEASURE_STEP:
        snprintf(text, size,
                 "the floor has a step of %.2f m, and the walker manages %.2f m; move what makes the step",
                 value, limit);
        break;
    case VFR_MEASURE_HEADROOM:
        snprintf(text, size, "the headroom is %.2f m, and the walker needs %.2f m; move what hangs there",
                 value, limit);
        break;
    case VFR_MEASURE_CLEARANCE:
        snprintf(text, size,
                 "rock is %.2f m from the walker's axis, which needs a clearance of %.2f m; move what stands "
                 "there",
                 value, limit);
        break;
    case VFR_MEASURE_GRADE:
        snprintf(text, size,
                 "the grade is %.1f deg over %.2f m, and the limit is %.1f deg; ease the slope or raise "
                 "`max_grade`",
                 value, report->stride, limit);
        break;
    default:
        snprintf(text, size,
                 "the floor ripples by %.2f m within %.2f m, and the limit is %.2f m; smooth what lies on it",
                 value, report->stride, limit);
    }
}

static void describe_crossing(const VfrRouteReport *report, char *text, size_t size) {
    snprintf(text, size,
             "route `%.60s` passes %.2f m %s here, and they cut each other's floor; move them apart, or let "
             "them meet at a `junction`",
             report->crossing->name, fabs(report->crossing_drop),
             report->crossing_drop > 0 ? "lower" : "higher");
}

void vfr_route_explain(const VfrRoute *route, const VfrRouteReport *report, VfrError *error) {
    const VfrReading *reading = &report->at_fault;
    char fault[200];
    (report->crossing ? describe_crossing : describe_fault)(report, fault, sizeof fault);
    bool is_cell_a_remedy = report->fault != VFR_MEASURE_BOUNDS && !report->crossing;
    vfr_error_set(error, VFR_ERROR_ROUTE, "route `%.60s` fails %.1f m along, at (%.2f, %.2f, %.2f) m: %s%s",
                  route->name, reading->distance, reading->position[0], reading->position[1],
                  reading->position[2], fault, is_cell_a_remedy ? ", or use a finer cell" : "");
    error->site = route->site;
}
