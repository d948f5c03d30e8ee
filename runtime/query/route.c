// Verifies a route a district at a time, so that memory does not grow with its length. Each piece runs on
// into its neighbours as far as the district is complete, so every stride lies whole in some piece.
#include "runtime/base/vector.h"
#include "runtime/motion/cuts.h"
#include "runtime/query/meaning.h"
#include "runtime/route/verify.h"

#define POINT_SPACING 0.25

// How far to the side the verifier looks, with its widening of the walker and a cell for the mesher.
static double view_of(const VfrWalker *walker, double cell) {
    return 1.1 * walker->radius + VFR_ROUTE_SIGHT + cell;
}

static bool lies_in(const VfrBox *box, const double point[3]) {
    return point[0] >= box->low[0] && point[0] <= box->high[0] && point[1] >= box->low[1] &&
           point[1] <= box->high[1];
}

static void give_fault(const VfrRoute *route, size_t first, VfrRouteReport *report,
                       VfrRouteVerdict *verdict) {
    for (size_t i = 0; i < first; i++)
        report->at_fault.distance +=
            length_of(minus(vector_of(route->points[i + 1]), vector_of(route->points[i])));
    verdict->holds = false;
    store(verdict->position, vector_of(report->at_fault.position));
    vfr_route_explain(route, report, &verdict->fault);
}

static bool verify_at(const VfrLease *lease, int64_t tick, const VfrRoute *route, VfrRouteReport *report,
                      VfrError *error) {
    VfrWorld world = *lease->world;
    VfrMoment moment = vfr_moment(lease->sampler, world.motion, lease->edits, tick);
    VfrCuts cuts;
    vfr_find_cuts(lease->edits, world.motion, &cuts);
    world.edits = cuts.count ? vfr_apply_cuts(&moment, &cuts) : vfr_edits_hold(lease->edits),
    world.tick = tick;
    bool done =
        cuts.count && !world.edits ? VFR_FAIL_MEMORY(error) : vfr_route_verify(&world, route, report, error);
    vfr_edits_release(world.edits);
    return done;
}

// Moves `next` past the points that are the district's own.
static bool judge_piece(const VfrLease *lease, int64_t tick, const VfrRoute *route, size_t *next,
                        VfrRouteVerdict *verdict, VfrError *error) {
    VfrBox seen = vfr_box_grown(&lease->complete, -view_of(&route->walker, lease->world->layout.cell));
    size_t first = *next, end = ++*next;
    while (*next < route->point_count && lies_in(&lease->column, route->points[*next])) end = ++*next;
    while (first > 0 && lies_in(&seen, route->points[first - 1])) first--;
    while (end < route->point_count && lies_in(&seen, route->points[end])) end++;
    if (end == route->point_count) *next = end;
    VfrRoute piece = *route;
    piece.points += first, piece.point_count = end - first;
    VfrRouteReport report;
    if (!verify_at(lease, tick, &piece, &report, error)) return false;
    if (!report.holds) give_fault(route, first, &report, verdict);
    return true;
}

bool vfr_judge_route(VfrAtlas *atlas, int64_t tick, const VfrRoute *route, VfrRouteVerdict *verdict,
                     VfrError *error) {
    const VfrLayout *layout = &vfr_atlas_home(atlas)->layout;
    const VfrWalker *walker = &route->walker;
    double stride = VFR_MAX(4 * walker->radius, walker->step / walker->grade);
    double needed = view_of(walker, layout->cell) + stride / 2 + POINT_SPACING;
    if (layout->is_partial && needed > VFR_REGION_MARGIN_IN_CELLS * layout->cell)
        return VFR_FAIL(error, VFR_ERROR_LIMIT,
                        "this walker needs %.3g m around it, and in an endless cave the limit is %d cells",
                        needed, VFR_REGION_MARGIN_IN_CELLS);
    *verdict = (VfrRouteVerdict){.holds = true};
    for (size_t next = 0; verdict->holds && next < route->point_count;) {
        VfrLease lease;
        if (!vfr_atlas_lease(atlas, route->points[next], &lease, error)) return false;
        bool done = judge_piece(&lease, tick, route, &next, verdict, error);
        vfr_atlas_release(atlas, &lease);
        if (!done) return false;
    }
    return true;
}
