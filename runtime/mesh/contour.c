#include "runtime/mesh/contour.h"

static VfrEdge edge_between(int corner, int other) {
    return (VfrEdge)(corner < other ? corner + other * VFR_MAX_CELL_CORNERS
                                    : other + corner * VFR_MAX_CELL_CORNERS);
}

void vfr_trace_face(unsigned air, const uint8_t *ring, int count, VfrEdge successors[VFR_EDGE_NAMES]) {
    for (int last = 0; last < count; last++) {
        int after = ring[(last + 1) % count], first = last;
        if (!(air >> ring[last] & 1) || air >> after & 1) continue;
        while (air >> ring[(first + count - 1) % count] & 1) first = (first + count - 1) % count;
        successors[edge_between(ring[last], after)] =
            edge_between(ring[first], ring[(first + count - 1) % count]);
    }
}

void vfr_take_loop(VfrLoop *loop, VfrEdge start, VfrEdge successors[VFR_EDGE_NAMES]) {
    loop->count = 0;
    for (VfrEdge edge = start, next; (next = successors[edge]); edge = next) {
        loop->edges[loop->count++] = edge;
        successors[edge] = 0;
    }
}

// `apexes` has the third corner of the best triangle on each chord.
static int list_triangles(VfrLoop *loop, uint8_t apexes[][VFR_MAX_LOOP], int from, int to, int count) {
    if (to - from < 2) return count;
    uint8_t *corners = loop->triangles[count];
    corners[0] = (uint8_t)from, corners[1] = apexes[from][to], corners[2] = (uint8_t)to;
    return list_triangles(loop, apexes, corners[1], to,
                          list_triangles(loop, apexes, from, corners[1], count + 1));
}

void vfr_fill_loop(VfrLoop *loop) {
    double totals[VFR_MAX_LOOP][VFR_MAX_LOOP];
    uint8_t apexes[VFR_MAX_LOOP][VFR_MAX_LOOP] = {{0}};
    for (int from = 0; from + 1 < VFR_MAX_LOOP; from++) totals[from][from + 1] = 0;
    for (int span = 2; span < loop->count; span++) {
        for (int from = 0, to = span; to < loop->count; from++, to++) {
            int best = from + 1;
            for (int k = from + 2; k < to; k++)
                if (totals[from][k] + totals[k][to] < totals[from][best] + totals[best][to]) best = k;
            apexes[from][to] = (uint8_t)best;
            totals[from][to] = totals[from][best] + totals[best][to] + loop->costs[from][to];
        }
    }
    list_triangles(loop, apexes, 0, loop->count - 1, 0);
}
