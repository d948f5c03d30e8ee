// The triangles around a short stretch of a route, and what a standing walker needs to know of them.
#ifndef VFR_ROUTE_SURROUNDINGS_H
#define VFR_ROUTE_SURROUNDINGS_H

#include "runtime/mesh/mesher.h"

typedef struct {
    VfrBox box;
    double corners[3][3];
    bool is_thin;
} VfrTriangle;

// Start with it zeroed but for the world.
typedef struct {
    const VfrWorld *world;
    VfrMesher *mesher;
    VfrTileBuffer buffer;
    VFR_ARRAY(VfrTriangle) triangles;
    VfrIndexList near; // the triangles that the questions below look at
} VfrSurroundings;

// Replaces the triangles with those that touch the box once the plugs are dug out.
bool vfr_surroundings_gather(VfrSurroundings *surroundings, const VfrBox *box, VfrError *error);
void vfr_surroundings_free(VfrSurroundings *surroundings);

// Picks the triangles within `reach` of the vertical line through the point.
void vfr_surroundings_focus(VfrSurroundings *surroundings, const double point[3], double reach);

// The height of the lattice's floor that is nearest to the point, from `below` under it to `above` over it.
// It is minus infinity if there is none.
double vfr_find_floor(const VfrSurroundings *surroundings, const double point[3], double below, double above);

// The height of the first roof straight over the point, or infinity.
double vfr_find_roof(const VfrSurroundings *surroundings, const double point[3]);

// An upright capsule's axis. What lies below `knee` is stepped over.
typedef struct {
    double foot[3], top, knee;
} VfrAxis;

// Distances from an axis: to a roof within 45 degrees of straight up from its top, and to all else.
typedef struct {
    double overhead, beside;
} VfrGaps;

// Lowers each gap to the distance of any triangle that is nearer.
void vfr_narrow_gaps(const VfrSurroundings *surroundings, const VfrAxis *axis, VfrGaps *gaps);

#endif
