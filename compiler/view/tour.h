// Steers a walking body along a route, as a player would.
#ifndef VFR_COMPILER_VIEW_TOUR_H
#define VFR_COMPILER_VIEW_TOUR_H

#include "compiler/view/body.h"

typedef struct {
    const VfrRoute *route; // NULL while there is no tour
    size_t aim;            // the point that it makes for
    double wasted;         // metres that it has tried to go since it last reached one
} Tour;

typedef enum { TOUR_GOES_ON, TOUR_ENDS, TOUR_IS_STUCK } TourState;

// Stands the body at the route's start, as the route's own walker.
Tour tour_start(const VfrRoute *route, Body *body, VfrCollider *collider);
TourState tour_advance(Tour *tour, Body *body, VfrCollider *collider, double speed, double seconds);

#endif
