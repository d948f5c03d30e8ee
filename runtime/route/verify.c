// Stands the walker at stations evenly spaced in plan, on the floor that the mesh really has. The route is
// meshed a short stretch at a time, so memory does not grow with its length.
#include "runtime/route/verify.h"

#include "runtime/base/float_mode.h"
#include "runtime/route/surroundings.h"

enum { STRETCH_STATIONS = 32, TRAIL_STATIONS = 128 };

#define LEAST_SPACING 0.01
#define MOST_SPACING 0.125
#define USUAL_STRAY 0.05   // of a sound floor from the path
#define CORRIDOR_SLACK 0.5 // by which the library's corridor may pass a walker, besides some cells
#define MOST_STRETCH_CELLS 0x1p27

typedef struct {
    double position[3], distance;
    double across[2]; // level, and of unit length
    double floor;
} Station;

// A place on the path: the segment that starts at `point`, and the lengths of all before it.
typedef struct {
    size_t point;
    double run, distance;
} Cursor;

typedef struct {
    const VfrRoute *route;
    VfrRouteReport *report;
    VfrSurroundings surroundings;
    double spacing, radius;        // the radius is widened to cover the sweep between stations
    double depth, lift;            // how far below and above the path a floor is looked for
    size_t step_span, stride_span; // in stations
    Station trail[TRAIL_STATIONS]; // the latest that had a floor
    size_t trail_count;            // since the last that had none
    bool is_blocked;               // rock was in the way, so a missing floor is no hole
    bool has_strayed;              // a floor in this stretch was further from the path than is usual
    double distance, fault_end;    // the walker's, and where the first fault is taken to be over
} Walk;

static double segment_length(const VfrRoute *route, size_t point, int axes) {
    double sum = 0;
    for (int k = 0; k < axes; k++) {
        double change = route->points[point + 1][k] - route->points[point][k];
        sum += change * change;
    }
    return sqrt(sum);
}

static double path_length(const VfrRoute *route, int axes) {
    double length = 0;
    for (size_t i = 0; i + 1 < route->point_count; i++) length += segment_length(route, i, axes);
    return length;
}

static Station station_at(const VfrRoute *route, Cursor *cursor, double run) {
    double level = segment_length(route, cursor->point, 2);
    while (cursor->point + 2 < route->point_count && cursor->run + level <= run) {
        cursor->run += level;
        cursor->distance += segment_length(route, cursor->point, 3);
        level = segment_length(route, ++cursor->point, 2);
    }
    const double *from = route->points[cursor->point], *to = route->points[cursor->point + 1];
    double share = level > 0 ? VFR_MIN((run - cursor->run) / level, 1) : 1;
    Station station = {.distance = cursor->distance + share * segment_length(route, cursor->point, 3),
                       .across = {1, 0}};
    for (int k = 0; k < 3; k++) station.position[k] = from[k] + (to[k] - from[k]) * share;
    if (level > 0)
        station.across[0] = (from[1] - to[1]) / level, station.across[1] = (to[0] - from[0]) / level;
    return station;
}

static bool is_least_limit(VfrMeasure measure) {
    return measure == VFR_MEASURE_BOUNDS || measure == VFR_MEASURE_HEADROOM ||
           measure == VFR_MEASURE_CLEARANCE;
}

// The capsule meets a step or a lintel before its axis does, so a fault is named by the gravest
// measure that breaks within the next few radii.
static void record(Walk *walk, VfrMeasure measure, const Station *at, double value, double limit) {
    VfrRouteReport *report = walk->report;
    VfrReading reading = {value,
                          limit,
                          is_least_limit(measure) ? value - limit : limit - value,
                          {at->position[0], at->position[1], at->position[2]},
                          at->distance};
    if (reading.margin < report->least[measure].margin) report->least[measure] = reading;
    if (reading.margin >= 0 || walk->distance > walk->fault_end) return;
    if (report->holds) walk->fault_end = walk->distance + 3 * walk->radius;
    if (report->holds || measure < report->fault ||
        (measure == report->fault && reading.margin < report->at_fault.margin))
        report->fault = measure, report->at_fault = reading;
    report->holds = false;
}

static VfrBox box_around(const Station *station, double reach, double below, double above) {
    const double *at = station->position;
    return (VfrBox){{at[0] - reach, at[1] - reach, at[2] - below},
                    {at[0] + reach, at[1] + reach, at[2] + above}};
}

static void measure_bounds(Walk *walk, const Station *station) {
    const VfrBox *bounds = &walk->surroundings.world->layout.bounds;
    VfrBox body = box_around(station, walk->radius, 0, walk->route->walker.height);
    double inside = VFR_ROUTE_SIGHT;
    for (int k = 0; k < 3; k++)
        inside = VFR_MIN(inside, VFR_MIN(body.low[k] - bounds->low[k], bounds->high[k] - body.high[k]));
    record(walk, VFR_MEASURE_BOUNDS, station, inside, 0);
}

// Only a gap that is a fault, or the least so far, need be found.
static double reach_for(const Walk *walk, VfrMeasure measure) {
    return walk->radius + VFR_MIN(VFR_MAX(walk->report->least[measure].margin, 0), VFR_ROUTE_SIGHT);
}

// The axis starts where the capsule clears the steepest floor allowed, or at the height of a step.
static void measure_room(Walk *walk, const Station *station) {
    const VfrWalker *walker = &walk->route->walker;
    double x = station->position[0], y = station->position[1], floor = station->floor;
    double top = VFR_MAX(walker->height - walker->radius, walker->height / 2);
    double foot = VFR_MAX(walker->step, walk->radius * sqrt(1 + walker->grade * walker->grade));
    VfrAxis axis = {{x, y, floor + VFR_MIN(foot, top)}, floor + top, floor + walker->step};
    VfrGaps reach = {reach_for(walk, VFR_MEASURE_HEADROOM), reach_for(walk, VFR_MEASURE_CLEARANCE)};
    VfrGaps gaps = reach;
    vfr_narrow_gaps(&walk->surroundings, &axis, &gaps);
    double roof = vfr_find_roof(&walk->surroundings, (double[]){x, y, floor}) - floor;
    if (gaps.overhead < reach.overhead) roof = VFR_MIN(roof, walker->height + gaps.overhead - walk->radius);
    record(walk, VFR_MEASURE_HEADROOM, station, VFR_MIN(roof, walker->height + VFR_ROUTE_SIGHT),
           walker->height);
    record(walk, VFR_MEASURE_CLEARANCE, station,
           gaps.beside < reach.beside ? gaps.beside : walk->radius + VFR_ROUTE_SIGHT, walk->radius);
    walk->is_blocked = gaps.beside < walk->radius;
}

static double floor_under(Walk *walk, const double point[3]) {
    double floor = vfr_find_floor(&walk->surroundings, point, walk->depth, walk->lift);
    walk->has_strayed |= fabs(floor - point[2]) > USUAL_STRAY;
    return floor;
}

// Under the walker's middle, and under each of its sides.
static void measure_support(Walk *walk, const Station *station) {
    const double *at = station->position;
    double lowest = station->floor;
    for (int side = -1; side <= 1; side += 2) {
        double offset = side * walk->route->walker.radius;
        double edge[3] = {at[0] + offset * station->across[0], at[1] + offset * station->across[1], at[2]};
        double floor = floor_under(walk, edge);
        lowest = VFR_MIN(lowest, floor);
    }
    if (isinf(lowest) && walk->is_blocked) return;
    record(walk, VFR_MEASURE_SUPPORT, station, VFR_MIN(at[2] - lowest, walk->depth),
           walk->route->walker.step);
}

static const Station *behind(const Walk *walk, size_t stations) {
    return &walk->trail[(walk->trail_count - 1 - stations) % TRAIL_STATIONS];
}

static double rise_over(const Walk *walk, size_t stations) {
    return fabs(behind(walk, 0)->floor - behind(walk, stations)->floor);
}

// What the floor climbs only to fall again, which is nothing on a slope or at a single step.
static double ripple_over(const Walk *walk, size_t stations) {
    double travel = 0;
    for (size_t i = 0; i < stations; i++) travel += fabs(behind(walk, i)->floor - behind(walk, i + 1)->floor);
    return (travel - rise_over(walk, stations)) / 2;
}

// A slope that the walker may climb is neither a step nor, at its crest, a ripple.
static void measure_floor(Walk *walk, const Station *station) {
    const VfrWalker *walker = &walk->route->walker;
    walk->trail[walk->trail_count++ % TRAIL_STATIONS] = *station;
    size_t step = VFR_MIN(walk->step_span, walk->trail_count - 1);
    size_t span = VFR_MIN(walk->stride_span, walk->trail_count - 1);
    double stride = walk->report->stride;
    record(walk, VFR_MEASURE_STEP, behind(walk, step / 2), rise_over(walk, step),
           VFR_MAX(walker->step, walker->grade * walk->spacing * (double)walk->step_span));
    record(walk, VFR_MEASURE_GRADE, behind(walk, span / 2), rise_over(walk, span) / stride, walker->grade);
    record(walk, VFR_MEASURE_RIPPLE, behind(walk, span / 2), ripple_over(walk, span),
           VFR_MAX(walker->step, walker->grade * stride / 2));
}

static void stand_at(Walk *walk, Station *station) {
    walk->distance = station->distance;
    measure_bounds(walk, station);
    station->floor = floor_under(walk, station->position);
    if (isinf(station->floor)) {
        walk->trail_count = 0;
    } else {
        measure_room(walk, station);
        measure_floor(walk, station);
    }
    measure_support(walk, station);
}

// Meshes enough for floors from `depth` below the path to `lift` above it.
static bool try_stretch(Walk *walk, Station *stations, size_t count, double depth, double lift,
                        VfrError *error) {
    double cell = walk->surroundings.world->layout.cell, cells = 1;
    double above = lift + walk->route->walker.height + VFR_ROUTE_SIGHT;
    VfrBox box = VFR_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        VfrBox around = box_around(&stations[i], walk->radius + VFR_ROUTE_SIGHT, depth, above);
        vfr_box_include(&box, &around);
    }
    for (int k = 0; k < 3; k++) cells *= (box.high[k] - box.low[k]) / cell + 1;
    if (!(cells <= MOST_STRETCH_CELLS)) {
        vfr_error_set(
            error, VFR_ERROR_LIMIT,
            "route `%.60s` has %.3g cells around its walker, and the limit is %.3g; use a larger cell "
            "or a smaller walker",
            walk->route->name, cells, MOST_STRETCH_CELLS);
        error->site = walk->route->site;
        return false;
    }
    if (!vfr_surroundings_gather(&walk->surroundings, &box, error)) return false;
    for (size_t i = 0; i < count; i++) stand_at(walk, &stations[i]);
    return true;
}

// Most floors lie on the path and need little meshed. Where one does not, the stretch is walked again with
// more.
static bool walk_stretch(Walk *walk, Station *stations, size_t count, VfrError *error) {
    walk->has_strayed = false;
    Walk before = *walk;
    VfrRouteReport report = *walk->report;
    if (!try_stretch(walk, stations, count, USUAL_STRAY, USUAL_STRAY, error)) return false;
    if (!walk->has_strayed) return true;
    before.surroundings = walk->surroundings;
    *walk = before;
    *walk->report = report;
    return try_stretch(walk, stations, count, walk->depth, walk->lift, error);
}

static size_t span_of(const Walk *walk, double run) {
    double stations = ceil(run / walk->spacing - 1e-6);
    return stations < TRAIL_STATIONS ? (size_t)VFR_MAX(stations, 1) : TRAIL_STATIONS - 1;
}

// The stride is long enough that one step within the limit is not too steep a grade.
static void prepare(Walk *walk) {
    const VfrWalker *walker = &walk->route->walker;
    walk->spacing = VFR_MIN(VFR_MAX(walker->radius / 3, LEAST_SPACING), MOST_SPACING);
    walk->radius = sqrt(walker->radius * walker->radius + walk->spacing * walk->spacing / 4);
    walk->depth = walker->step + VFR_ROUTE_SIGHT;
    walk->lift = VFR_MAX(walk->depth, walker->height / 2);
    walk->step_span = span_of(walk, walker->radius);
    walk->stride_span = span_of(walk, VFR_MAX(4 * walker->radius, walker->step / walker->grade));
    *walk->report = (VfrRouteReport){.holds = true,
                                     .length = path_length(walk->route, 3),
                                     .stride = walk->spacing * (double)walk->stride_span};
    for (int i = 0; i < VFR_MEASURE_COUNT; i++) walk->report->least[i].margin = INFINITY;
}

static bool walk_route(Walk *walk, VfrError *error) {
    prepare(walk);
    double end = path_length(walk->route, 2), cell = walk->surroundings.world->layout.cell;
    size_t most = (size_t)VFR_MIN(VFR_MAX(VFR_TILE_CELLS * cell / walk->spacing, 4), STRETCH_STATIONS);
    Cursor cursor = {0};
    bool has_arrived = false;
    for (uint64_t next = 0; !has_arrived;) {
        Station stations[STRETCH_STATIONS];
        size_t count = 0;
        while (count < most && !has_arrived) {
            double run = (double)next++ * walk->spacing;
            has_arrived = run >= end;
            stations[count++] = station_at(walk->route, &cursor, VFR_MIN(run, end));
        }
        if (!walk_stretch(walk, stations, count, error)) return false;
    }
    return true;
}

// Two ways cut each other where one's corridor reaches the other's floor. The route itself is such a way,
// away from the fault.
static void find_crossing(const VfrLayout *layout, const VfrRoute *route, VfrRouteReport *report) {
    const double *fault = report->at_fault.position;
    double nearest = INFINITY;
    for (size_t i = 0; i < layout->routes.count; i++) {
        const VfrRoute *other = &layout->routes.items[i];
        double room = 3 * layout->cell + CORRIDOR_SLACK, distance = 0;
        double reach = route->walker.radius + other->walker.radius + room;
        for (size_t k = 0; k < other->point_count; k++) {
            const double *point = other->points[k];
            double x = point[0] - fault[0], y = point[1] - fault[1], drop = fault[2] - point[2];
            double aside = sqrt(x * x + y * y);
            if (k) distance += segment_length(other, k - 1, 3);
            if (other == route && fabs(distance - report->at_fault.distance) < 4 * reach) continue;
            if (aside >= VFR_MIN(reach, nearest) || drop > other->walker.height + room || drop < -room)
                continue;
            nearest = aside;
            report->crossing = fabs(drop) > USUAL_STRAY ? other : NULL;
            report->crossing_drop = drop;
        }
    }
}

bool vfr_route_verify(const VfrWorld *world, const VfrRoute *route, VfrRouteReport *report, VfrError *error) {
    VfrFloatMode host_mode = vfr_float_mode_enter();
    Walk walk = {route, report, .surroundings = {.world = world}, .fault_end = INFINITY};
    bool done = walk_route(&walk, error);
    if (done && !report->holds && report->fault != VFR_MEASURE_BOUNDS)
        find_crossing(&world->layout, route, report);
    vfr_surroundings_free(&walk.surroundings);
    vfr_float_mode_leave(host_mode);
    return done;
}
