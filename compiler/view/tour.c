#include "compiler/view/tour.h"

#include "runtime/base/memory.h"

#define STRIDE 0.05 // metres
#define NEAR_ENOUGH 0.2
#define PATIENCE 3.0

enum { POINTS_LOOKED_AHEAD = 16 };

static Vector level_way(const Body *body, const VfrRoute *route, size_t point) {
    Vector way = minus(VECTOR_OF(route->points[VFR_MIN(point, route->point_count - 1)]), body->eye);
    return (Vector){way.x, way.y, 0};
}

Tour tour_start(const VfrRoute *route, Body *body, VfrCollider *collider) {
    body->walker = route->walker;
    body->walks = true;
    body_place(body, collider, VECTOR_OF(route->points[0]));
    body_face(body, level_way(body, route, POINTS_LOOKED_AHEAD));
    return (Tour){.route = route};
}

static void look_ahead(const Tour *tour, Body *body, double metres) {
    Vector ahead = level_way(body, tour->route, tour->aim + POINTS_LOOKED_AHEAD);
    body_turn(body, remainder(atan2(ahead.x, ahead.y) - body->bearing, 2 * M_PI) * metres, 0);
}

TourState tour_advance(Tour *tour, Body *body, VfrCollider *collider, double speed, double seconds) {
    const VfrRoute *route = tour->route;
    int strides = 1 + (int)(speed * seconds / STRIDE);
    double metres = speed * seconds / strides;
    for (int i = 0; i < strides; i++) {
        while (length(level_way(body, route, tour->aim)) < NEAR_ENOUGH &&
               fabs(body_feet(body).z - route->points[tour->aim][2]) < route->walker.height) {
            if (++tour->aim == route->point_count) return TOUR_ENDS;
            tour->wasted = 0;
        }
        if (!body->walks || (tour->wasted += metres) > PATIENCE) return TOUR_IS_STUCK;
        body_walk(body, collider, scaled(unit(level_way(body, route, tour->aim)), speed), seconds / strides);
        look_ahead(tour, body, metres);
    }
    return TOUR_GOES_ON;
}
