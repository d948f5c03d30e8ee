// Finds what a region must leave alone: routes, doorways, pools, and whatever the recipe holds still.
#include "runtime/base/vector.h"
#include "runtime/motion/motion.h"
#include "runtime/water/waters.h"

#include <string.h>

// In metres.
#define CORRIDOR 0.45  // by which a route's corridor, worn as it is, can be larger than its walker
#define MOST_BEND 0.3  // of the part of a route that one box holds
#define ALLOWANCE 0.05 // on a route that is not protected: half the room that its corridor is sure to spare
#define DOOR_FRAME 0.3

enum { MOST_POINTS_IN_BOX = 128, MOST_GUARDS = 1024 };

typedef struct {
    const VfrAllocator *allocator;
    Vector anchor;
    VfrBox near;   // beyond which a guard has no effect
    double margin; // a cell's diagonal, so that every triangle that touches what is guarded lies in the guard
    VFR_ARRAY(VfrGuard) guards;
    bool has_failed;
} Search;

// `local` is along the frame's axes, from `origin`.
static void add_guard(Search *search, Vector origin, Frame frame, const VfrBox *local, VfrGuard guard) {
    const Vector axes[3] = {frame.aside, frame.above, frame.ahead};
    Vector middle = origin;
    double reach[3] = {0};
    for (int k = 0; k < 3; k++) {
        store(guard.axes[k], axes[k]);
        guard.half_size[k] = (local->high[k] - local->low[k]) / 2 + search->margin;
        middle = moved(middle, axes[k], (local->low[k] + local->high[k]) / 2);
        for (int j = 0; j < 3; j++) reach[j] += fabs(axes[k].at[j]) * guard.half_size[k];
    }
    VfrBox box = vfr_box_around(middle.at, reach);
    store(guard.middle, minus(middle, search->anchor));
    if (vfr_boxes_touch(&box, &search->near))
        search->has_failed |= !VFR_PUSH(search->allocator, search->guards, guard);
}

// Only the part nearby is kept, since the fade is worked out in floats.
static void add_box(Search *search, VfrBox box, const char *kind, const char *name) {
    VfrBox near = vfr_box_grown(&search->near, search->margin);
    vfr_box_clip(&box, &near);
    if (!vfr_box_is_empty(&box))
        add_guard(search, (Vector){{0}}, (Frame){{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, &box,
                  (VfrGuard){.kind = kind, .name = name});
}

static Frame frame_for(Vector way) {
    return frame_along(dot(way, way) > 0 ? unit(way) : (Vector){{1, 0, 0}});
}

// The box, in a frame along their chord, of some of a route's points.
static VfrBox fit_points(const double (*points)[3], size_t count, Frame *frame) {
    VfrBox box = VFR_EMPTY_BOX;
    *frame = frame_for(minus(vector_of(points[count - 1]), vector_of(points[0])));
    for (size_t i = 0; i < count; i++) {
        Vector offset = minus(vector_of(points[i]), vector_of(points[0]));
        double local[3] = {dot(offset, frame->aside), dot(offset, frame->above), dot(offset, frame->ahead)};
        vfr_box_include(&box, &VFR_POINT_BOX(local));
    }
    return box;
}

static void add_route(Search *search, const VfrRoute *route) {
    double radius = route->walker.radius + CORRIDOR, half_height = route->walker.height / 2 + CORRIDOR;
    for (size_t first = 0, count; first + 1 < route->point_count; first += count - 1) {
        const double(*points)[3] = route->points + first;
        Frame frame;
        VfrBox box;
        for (count = VFR_MIN(route->point_count - first, MOST_POINTS_IN_BOX);; count -= (count + 3) / 4) {
            box = fit_points(points, count, &frame);
            if (count == 2 || VFR_MAX(box.high[0] - box.low[0], box.high[1] - box.low[1]) <= MOST_BEND) break;
        }
        const Vector axes[3] = {frame.aside, frame.above, frame.ahead};
        for (int k = 0; k < 3; k++) { // by an upright cylinder's reach along that axis
            double rise = fabs(axes[k].at[2]),
                   reach = half_height * rise + radius * sqrt(VFR_MAX(1 - rise * rise, 0));
            box.low[k] -= reach, box.high[k] += reach;
        }
        add_guard(search, plus(vector_of(points[0]), (Vector){{0, 0, route->walker.height / 2}}), frame, &box,
                  (VfrGuard){.allowance = route->is_protected ? 0 : ALLOWANCE,
                             .kind = "the route",
                             .name = route->name});
    }
}

static void add_doorway(Search *search, const VfrMarker *mouth) {
    double half = mouth->size[0] / 2.0;
    VfrBox opening = {{-half, 0, 0}, {half, mouth->size[2], 0}}, box = vfr_box_grown(&opening, DOOR_FRAME);
    add_guard(search, vector_of(mouth->position),
              frame_for((Vector){{mouth->facing[0], mouth->facing[1], 0}}), &box,
              (VfrGuard){.kind = "a doorway of", .name = mouth->name});
}

static void search_layout(Search *search, const VfrWorld *world) {
    const VfrLayout *layout = &world->layout;
    for (size_t i = 0; i < layout->routes.count; i++) add_route(search, &layout->routes.items[i]);
    for (size_t i = 0; i < layout->markers.count; i++)
        if (!strcmp(layout->markers.items[i].kind, "mouth")) add_doorway(search, &layout->markers.items[i]);
    for (size_t i = 0; world->waters && i < world->waters->count; i++)
        add_box(search, world->waters->pools[i].zone, "the pool", world->waters->pools[i].plan->name);
    for (size_t i = 0; i < layout->stills.count; i++) {
        const VfrStill *still = &layout->stills.items[i];
        add_box(search, vfr_box_around(still->middle, still->half_size), "what is held still by",
                still->name);
    }
}

// A product of floats depends on their order, so that must not follow the order of the declarations.
static bool comes_first(const VfrGuard *a, const VfrGuard *b) {
    if (a->allowance != b->allowance) return a->allowance < b->allowance;
    for (int k = 0; k < 6; k++) {
        double x = k < 3 ? a->middle[k] : a->half_size[k - 3], y = k < 3 ? b->middle[k] : b->half_size[k - 3];
        if (x != y) return x < y;
    }
    return false;
}

bool vfr_find_guards(VfrWorld *world, VfrRegion *region, VfrError *error) {
    const VfrMotionPlan *plan = region->plan;
    Search search = {&world->allocator, vector_of(plan->anchor),
                     vfr_box_grown(&region->proven->box, plan->fade), .margin = 1.75 * world->layout.cell};
    search_layout(&search, world);
    VfrGuard *guards = vfr_arena_allocate(&world->layout.names, search.guards.count + 1, sizeof *guards);
    for (size_t i = 0; guards && i < VFR_MIN(search.guards.count, MOST_GUARDS); i++) {
        size_t place = region->guard_count++;
        for (; place && comes_first(&search.guards.items[i], &guards[place - 1]); place--)
            guards[place] = guards[place - 1];
        guards[place] = search.guards.items[i];
        region->fading_count += plan->role == VFR_PATTERNS && guards[place].allowance == 0;
    }
    region->guards = guards;
    vfr_free(search.allocator, search.guards.items);
    if (!guards || search.has_failed) return VFR_FAIL_MEMORY(error);
    return search.guards.count <= MOST_GUARDS ||
           VFR_FAIL(error, VFR_ERROR_LIMIT,
                    "this motion must keep clear of %zu boxes, and the limit is %d; divide it into regions",
                    search.guards.count, MOST_GUARDS);
}
