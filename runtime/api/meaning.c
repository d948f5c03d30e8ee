// The entry points for a cave's places and routes.
#include "runtime/query/meaning.h"

#include "runtime/api/handles.h"
#include "runtime/base/vector.h"

#define MOST_SPACING 0.2500001 // with room for rounding

static bool check_box(const VfrBox *box, const VfrLayout *layout, VfrError *error) {
    if (vfr_box_is_empty(box))
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT,
                        "a box must be numbers, and go from its low corner to its high one");
    for (int k = 0; k < 2; k++)
        if (layout->is_partial && !(box->high[k] - box->low[k] <= VFR_MOST_VISIT_IN_CELLS * layout->cell))
            return VFR_FAIL(error, VFR_ERROR_LIMIT,
                            "the box is %g m across, and in an endless cave the limit is %d cells, or %g m",
                            box->high[k] - box->low[k], VFR_MOST_VISIT_IN_CELLS,
                            VFR_MOST_VISIT_IN_CELLS * layout->cell);
    return true;
}

bool vfr_cave_visit(VfrCave *cave, const VfrBox *box, const VfrVisitor *visitor, VfrError *error) {
    VfrError unwanted;
    VfrVisitor own = vfr_default_visitor();
    if (!cave || !box || !visitor)
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the cave, the box or the visitor is NULL");
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = vfr_take_definition(&own, visitor, error) &&
                check_box(box, &vfr_atlas_home(cave->atlas)->layout, error) &&
                vfr_visit(cave->atlas, box, &own, host_mode, error ? error : &unwanted);
    vfr_float_mode_leave(host_mode);
    return done;
}

static bool check_route(const VfrRoute *route, VfrError *error) {
    const VfrWalker *walker = &route->walker;
    if (!route->name || !route->points || route->point_count < 2)
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "a route needs a name, and two points or more");
    if (!vfr_walker_can_stand(walker) || !isfinite(walker->grade))
        return VFR_FAIL(
            error, VFR_ERROR_ARGUMENT,
            "a walker needs a radius and a grade above zero, a height from twice its radius to %d m, "
            "and a step from zero up to its height",
            VFR_MOST_WALKER_HEIGHT);
    for (size_t i = 0; i < route->point_count; i++) {
        if (!vfr_check_point(route->points[i], "a route's point", error)) return false;
        if (i &&
            length_of(minus(vector_of(route->points[i]), vector_of(route->points[i - 1]))) > MOST_SPACING)
            return VFR_FAIL(error, VFR_ERROR_ARGUMENT,
                            "a route's point %zu is over 25 cm from the one before", i);
    }
    return true;
}

bool vfr_route_check(VfrCave *cave, const VfrRoute *route, VfrRouteVerdict *verdict, VfrError *error) {
    VfrError unwanted;
    if (!cave || !route || !verdict)
        return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the cave, the route or the verdict is NULL");
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = check_route(route, error) &&
                vfr_judge_route(cave->atlas, vfr_tick(cave), route, verdict, error ? error : &unwanted);
    vfr_float_mode_leave(host_mode);
    return done;
}
