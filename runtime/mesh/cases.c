// The rule: walking round a face, the contour cuts off each run of air corners by itself. Two cells
// that share a face therefore agree on it, and thin rock stays joined. The contours link into loops,
// each of which is triangulated with the shortest diagonals that do not lie in a face, where a
// neighbour might use them too.
#include "runtime/mesh/cases.h"

#include <stdbool.h>
#include <string.h>

// An edge is named by its midpoint, in half cells: x + 3y + 9z.
enum { EDGE_NAMES = 27, MAX_LOOP = 12, FORBIDDEN = 1000 };

static const int name_step[3] = {1, 3, 9};

static int coordinate(int edge, int axis) {
    return edge / name_step[axis] % 3;
}

static int edge_between(int corner, int other) {
    int edge = 0;
    for (int k = 0; k < 3; k++) edge += ((corner >> k & 1) + (other >> k & 1)) * name_step[k];
    return edge;
}

static int row_of(int edge) {
    int y = coordinate(edge, 1), z = coordinate(edge, 2);
    return y == 1 ? 4 + z / 2 : z == 1 ? 6 + y / 2 : y / 2 + z;
}

// Sets successor[edge] for each crossed edge, so that air lies to the left seen from outside.
static void trace_faces(int code, int successor[EDGE_NAMES]) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, base = face % 2 << axis, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
        int ring[4] = {base, base | (face % 2 ? u : v), base | u | v, base | (face % 2 ? v : u)};
        for (int last = 0; last < 4; last++) {
            if (!(code >> ring[last] & 1) || code >> ring[(last + 1) % 4] & 1) continue;
            int first = last;
            while (code >> ring[(first + 3) % 4] & 1) first = (first + 3) % 4;
            successor[edge_between(ring[last], ring[(last + 1) % 4])] =
                edge_between(ring[first], ring[(first + 3) % 4]);
        }
    }
}

static int diagonal_cost(int a, int b) {
    int cost = 0;
    for (int k = 0; k < 3; k++) {
        int from = coordinate(a, k), to = coordinate(b, k);
        if (from == to && from != 1) return FORBIDDEN;
        cost += (from - to) * (from - to);
    }
    return cost;
}

typedef struct {
    int edges[MAX_LOOP], count;
    int apex[MAX_LOOP][MAX_LOOP]; // the third corner of the best triangle on the chord between two
} Loop;

static void choose_triangles(Loop *loop) {
    int cost[MAX_LOOP][MAX_LOOP] = {{0}};
    for (int span = 2; span < loop->count; span++) {
        for (int from = 0, to = span; to < loop->count; from++, to++) {
            int best = from + 1;
            for (int k = from + 2; k < to; k++)
                if (cost[from][k] + cost[k][to] < cost[from][best] + cost[best][to]) best = k;
            loop->apex[from][to] = best;
            cost[from][to] =
                cost[from][best] + cost[best][to] + diagonal_cost(loop->edges[from], loop->edges[to]);
        }
    }
}

static void add_triangles(VfrCases *cases, int code, const Loop *loop, int from, int to) {
    if (to - from < 2) return;
    int corners[3] = {from, loop->apex[from][to], to};
    for (int k = 0; k < 3; k++) {
        int edge = loop->edges[corners[k]], row = row_of(edge);
        bool follows_another = coordinate(edge, 0) == 2 && cases->advance[code][row];
        cases->corners[code][cases->corner_count[code]++] = (uint8_t)(row + 16 * follows_another);
    }
    add_triangles(cases, code, loop, from, corners[1]);
    add_triangles(cases, code, loop, corners[1], to);
}

void vfr_derive_cases(VfrCases *cases) {
    memset(cases, 0, sizeof *cases);
    for (int code = 0; code < 256; code++) {
        int successor[EDGE_NAMES] = {0}; // 0 names a corner, so no edge
        trace_faces(code, successor);
        for (int edge = 0; edge < EDGE_NAMES; edge++) {
            if (!successor[edge]) continue;
            cases->advance[code][row_of(edge)] += coordinate(edge, 0) < 2;
            cases->advance[code + VFR_LAST_IN_ROW][row_of(edge)]++;
        }
        for (int start = 0; start < EDGE_NAMES; start++) {
            if (!successor[start]) continue;
            Loop loop = {.count = 0};
            for (int edge = start; successor[edge];) {
                int next = successor[edge];
                loop.edges[loop.count++] = edge;
                successor[edge] = 0;
                edge = next;
            }
            choose_triangles(&loop);
            add_triangles(cases, code, &loop, 0, loop.count - 1);
        }
    }
}
