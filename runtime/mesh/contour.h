// The one rule from which every cell's triangles follow, a cube's and a seam's alike: walking round a face,
// the contour cuts off each run of air corners by itself. Two cells that share a face therefore agree on it,
// and thin rock stays joined. The contours link into loops, which are filled with triangles.
#ifndef VFR_MESH_CONTOUR_H
#define VFR_MESH_CONTOUR_H

#include <stdint.h>

enum { VFR_MAX_LOOP = 20, VFR_MAX_CELL_CORNERS = 13 };

// An edge is named by its two corners, and is never 0.
typedef uint8_t VfrEdge;
enum { VFR_EDGE_NAMES = VFR_MAX_CELL_CORNERS * VFR_MAX_CELL_CORNERS };

static inline int vfr_low_corner(VfrEdge edge) {
    return edge % VFR_MAX_CELL_CORNERS;
}

static inline int vfr_high_corner(VfrEdge edge) {
    return edge / VFR_MAX_CELL_CORNERS;
}

// `ring` lists a face's corners counter-clockwise seen from outside the cell, and `air` has a bit for each
// corner of the cell. Sets the successor of the crossed edges at which this face's contours start.
void vfr_trace_face(unsigned air, const uint8_t *ring, int count, VfrEdge successors[VFR_EDGE_NAMES]);

typedef struct {
    VfrEdge edges[VFR_MAX_LOOP];
    int count;
    double costs[VFR_MAX_LOOP][VFR_MAX_LOOP]; // of the chord from one of its edges to a later one
    uint8_t triangles[VFR_MAX_LOOP - 2][3];   // places in `edges`
} VfrLoop;

// Takes the loop through an edge out of `successors`.
void vfr_take_loop(VfrLoop *loop, VfrEdge start, VfrEdge successors[VFR_EDGE_NAMES]);

// Finds the `count - 2` triangles whose chords cost least, wound counter-clockwise seen from the air.
void vfr_fill_loop(VfrLoop *loop);

#endif
