// The triangles around a short stretch of a route, and what a standing walker needs to know of them.
#ifndef VFR_ROUTE_SURROUNDINGS_H
#define VFR_ROUTE_SURROUNDINGS_H

#include "runtime/mesh/mesher.h"

typedef struct {
    VfrBox box;
    double corners[3][3];
    bool is_thin;
} VfrTriangle;

enum { VFR_PLOTS_ALONG_SIDE = 32, VFR_PLOT_COUNT = VFR_PLOTS_ALONG_SIDE * VFR_PLOTS_ALONG_SIDE };

// Start with it zeroed but for the world.
typedef struct {
    const VfrWorld *world;
    VfrMesher *mesher;
    VfrTileBuffer buffer;
    VFR_ARRAY(VfrTriangle) triangles;
    VfrIndexList order;         // the triangles, by the plot of the map that holds each one's low corner
    VfrIndexList plot_starts;   // in that order, row by row, and then its end
    double corner[2], scale[2]; // from the map to plots
    double widest[2];           // of the triangles
} VfrSurroundings;

// A rectangle of plots. Those of one row have one run of `order`.
typedef struct {
    int first[2], last[2];
} VfrPlots;

// The plots that hold every triangle within `reach` of the vertical line through the point.
VfrPlots vfr_plots_near(const VfrSurroundings *surroundings, const double point[3], double reach);

// Replaces the triangles with those that touch the box once the plugs are dug out.
bool vfr_surroundings_gather(VfrSurroundings *surroundings, const VfrBox *box, VfrError *error);
void vfr_surroundings_free(VfrSurroundings *surroundings);

// Readies the triangles for the questions below, as gathering does. False if memory runs out.
bool vfr_surroundings_sort(VfrSurroundings *surroundings, const VfrBox *box);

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
