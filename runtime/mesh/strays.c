// A .vfr from anywhere may have evaluators that disagree with each other, and then an edge can be crossed
// with no member crossing it. Its vertex must still lie on it, as the later passes rely on that.
#include "runtime/base/bits.h"
#include "runtime/mesh/scratch.h"

void vfr_place_strays(const VfrMesher *mesher, VfrTileBuffer *buffer) {
    size_t next = 0;
    for (int line = 0; line < 3 * PLANE; line++) {
        int axis = line / PLANE, y = line % PLANE % ROW, z = line % PLANE / ROW;
        for (uint64_t edges = mesher->crossed[line]; edges; edges &= edges - 1, next++) {
            if (vfr_is_placed(mesher->air_starts.items[next])) continue;
            VfrVertex *vertex = &buffer->vertices.items[next];
            *vertex = (VfrVertex){.position = {(float)vfr_lowest_bit(edges), (float)y, (float)z}};
            vertex->position[axis] += 0.5f;
            vertex->normal[axis] = 1;
            buffer->surfaces.items[next] = (VfrSurface){VFR_HOST_ROCK, VFR_HOST_ROCK, 0, 0};
        }
    }
}
