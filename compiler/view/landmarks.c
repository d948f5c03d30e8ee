#include "compiler/view/landmarks.h"

#include "compiler/render/places.h"
#include "compiler/view/copies.h"

#define ENDLESS_REACH 96.0 // metres

static const VfrAllocator c_library = {0};

typedef struct {
    Landmarks *landmarks;
    bool has_room;
} Gathering;

static bool keep_marker(void *context, const VfrMarker *lent) {
    Gathering *gathering = context;
    Landmarks *landmarks = gathering->landmarks;
    VfrMarker marker = *lent;
    landmarks->has_sky |= is_kind(lent, "sky");
    return gathering->has_room =
               copy_text(&landmarks->copies, &marker.name) && copy_text(&landmarks->copies, &marker.kind) &&
               copy_text(&landmarks->copies, &marker.tag) && VFR_PUSH(&c_library, landmarks->markers, marker);
}

static bool keep_route(void *context, const VfrRoute *lent) {
    Gathering *gathering = context;
    Landmarks *landmarks = gathering->landmarks;
    VfrRoute route = *lent;
    route.points = copy_of(&landmarks->copies, route.points, route.point_count * sizeof *route.points);
    return gathering->has_room = route.points && copy_text(&landmarks->copies, &route.name) &&
                                 VFR_PUSH(&c_library, landmarks->routes, route);
}

bool landmarks_refresh(Landmarks *landmarks, VfrCave *cave, Vector eye, VfrError *error) {
    if (landmarks->are_gathered && is_within(&landmarks->good_for, eye)) return true;
    landmarks_free(landmarks);
    double reach = vfr_cave_info(cave).is_endless ? ENDLESS_REACH : INFINITY;
    VfrBox box = box_around(eye, reach);
    box.low[2] = -INFINITY, box.high[2] = INFINITY;
    landmarks->good_for = box_around(eye, reach / 2);
    landmarks->are_gathered = true;
    Gathering gathering = {landmarks, true};
    VfrVisitor visitor = vfr_default_visitor();
    visitor.context = &gathering, visitor.marker = keep_marker, visitor.route = keep_route;
    return vfr_cave_visit(cave, &box, &visitor, error) && (gathering.has_room || VFR_FAIL_MEMORY(error));
}

void landmarks_free(Landmarks *landmarks) {
    vfr_free(&c_library, landmarks->markers.items);
    vfr_free(&c_library, landmarks->routes.items);
    vfr_arena_free(&landmarks->copies);
    *landmarks = (Landmarks){0};
}

const VfrMarker *landmarks_find(const Landmarks *landmarks, const char *name) {
    return chief_marker(&(VfrLayout){.markers = {landmarks->markers.items, landmarks->markers.count, 0}},
                        name);
}

const VfrMarker *landmarks_next(const Landmarks *landmarks, uint64_t id, int step) {
    const VfrMarker *markers = landmarks->markers.items;
    size_t count = landmarks->markers.count, at = 0;
    while (at < count && markers[at].id != id) at++;
    for (size_t tried = 0; tried < count; tried++) {
        at = (at + (step > 0 ? 1 : count - 1)) % count;
        const VfrMarker *marker = &markers[at];
        if (is_room(marker) || is_kind(marker, "entrance") || is_middle_station(marker)) return marker;
    }
    return NULL;
}
