// The mesher gives neighbouring triangles one after another, so the tree needs no sorting.
#include "runtime/query/patch.h"

#include <string.h>

enum { FANOUT_BITS = 3, FANOUT = 1 << FANOUT_BITS, LEAF_TRIANGLES = 4 };

// Boxes are tested in floats. This many cells cover their rounding at the end of the longest reach.
#define SLACK (1.0 / 64)
#define STEEPEST 1e20 // in place of one over zero, so that no product is NaN

typedef struct VfrPatchNode {
    float low[3][FANOUT], high[3][FANOUT];
} Node;

static size_t groups_of(size_t count, size_t size) {
    return (count + size - 1) / size;
}

static void include_point(Node *node, size_t child, const float point[3], bool is_first) {
    for (int k = 0; k < 3; k++) {
        node->low[k][child] = is_first ? point[k] : VFR_MIN(node->low[k][child], point[k]);
        node->high[k][child] = is_first ? point[k] : VFR_MAX(node->high[k][child], point[k]);
    }
}

static void include_child(Node *node, size_t child, const Node *below, size_t index, bool is_first) {
    include_point(node, child, (float[]){below->low[0][index], below->low[1][index], below->low[2][index]},
                  is_first);
    include_point(node, child, (float[]){below->high[0][index], below->high[1][index], below->high[2][index]},
                  false);
}

// How many boxes a level of the tree has.
static size_t box_count(const VfrPatch *patch, uint32_t level) {
    return ((patch->triangle_count - 1) / LEAF_TRIANGLES >> FANOUT_BITS * level) + 1;
}

static bool build_tree(VfrPatch *patch, VfrArena *arena) {
    size_t total = 0;
    do {
        patch->level_start[patch->level_count] = (uint32_t)total;
        total += groups_of(box_count(patch, patch->level_count), FANOUT);
    } while (box_count(patch, patch->level_count++) > FANOUT);
    Node *nodes = vfr_arena_allocate(arena, total, sizeof *nodes);
    if (!nodes) return false;
    for (size_t i = 0; i < 3 * (size_t)patch->triangle_count; i++) {
        size_t leaf = i / (3 * LEAF_TRIANGLES);
        include_point(&nodes[leaf / FANOUT], leaf % FANOUT, patch->vertices[patch->indices[i]].position,
                      i % (3 * LEAF_TRIANGLES) == 0);
    }
    for (uint32_t level = 1; level < patch->level_count; level++) {
        Node *below = nodes + patch->level_start[level - 1], *above = nodes + patch->level_start[level];
        for (size_t i = 0; i < box_count(patch, level - 1); i++)
            include_child(&above[i / FANOUT / FANOUT], i / FANOUT % FANOUT, &below[i / FANOUT], i % FANOUT,
                          i % FANOUT == 0);
    }
    patch->nodes = nodes;
    return true;
}

static Vector position_of(const VfrPatch *patch, const VfrPatchVertex *vertex) {
    Vector position;
    for (int k = 0; k < 3; k++) position.at[k] = (patch->corner[k] + vertex->position[k]) * patch->cell;
    return position;
}

VfrPatch *vfr_patch_create(const VfrTileMesh *mesh, VfrArena *arena) {
    VfrPatch *patch = vfr_arena_allocate(arena, 1, sizeof *patch);
    VfrPatchVertex *vertices = vfr_arena_allocate(arena, mesh->vertex_count, sizeof *vertices);
    uint32_t *indices = vfr_arena_allocate(arena, 3 * mesh->triangle_count, sizeof *indices);
    if (!patch || !vertices || !indices) return NULL;
    *patch = (VfrPatch){.cell = mesh->cell,
                        .vertices = vertices,
                        .indices = memcpy(indices, mesh->indices, 3 * mesh->triangle_count * sizeof *indices),
                        .triangle_count = (uint32_t)mesh->triangle_count};
    for (int k = 0; k < 3; k++) patch->corner[k] = (double)mesh->key.position[k] * VFR_TILE_CELLS;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        memcpy(vertices[i].position, mesh->vertices[i].position, sizeof vertices[i].position);
    return build_tree(patch, arena) ? patch : NULL;
}

typedef struct {
    const VfrPatch *patch;
    const VfrPath *path;
    VfrMeetFacet *meet;
    void *context;
    float low[3], high[3], metres_per_cell[3]; // the box at its start, in cells, and its way along each axis
} Descent;

static void meet_leaf(const Descent *descent, size_t leaf) {
    const VfrPatch *patch = descent->patch;
    size_t end = VFR_MIN((leaf + 1) * LEAF_TRIANGLES, patch->triangle_count);
    for (size_t triangle = leaf * LEAF_TRIANGLES; triangle < end; triangle++) {
        VfrFacet facet;
        for (int i = 0; i < 3; i++) {
            facet.vertices[i] = &patch->vertices[patch->indices[3 * triangle + i]];
            facet.corners[i] = minus(position_of(patch, facet.vertices[i]), descent->path->from);
        }
        descent->meet(descent->context, &facet);
    }
}

static void descend(const Descent *descent, uint32_t level, size_t index) {
    const Node *node = &descent->patch->nodes[descent->patch->level_start[level] + index];
    float enters[FANOUT], leaves[FANOUT];
    for (int i = 0; i < FANOUT; i++) enters[i] = 0, leaves[i] = INFINITY;
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < FANOUT; i++) {
            float a = (node->low[k][i] - descent->high[k]) * descent->metres_per_cell[k];
            float b = (node->high[k][i] - descent->low[k]) * descent->metres_per_cell[k];
            float sooner = VFR_MIN(a, b), later = VFR_MAX(a, b);
            enters[i] = VFR_MAX(enters[i], sooner);
            leaves[i] = VFR_MIN(leaves[i], later);
        }
    }
    size_t first = index * FANOUT, count = VFR_MIN(box_count(descent->patch, level) - first, FANOUT);
    for (size_t i = 0; i < count; i++) {
        if (enters[i] > leaves[i] || enters[i] > descent->path->reach) continue;
        if (level)
            descend(descent, level - 1, first + i);
        else
            meet_leaf(descent, first + i);
    }
}

void vfr_patch_meet(const VfrPatch *patch, const VfrPath *path, VfrMeetFacet *meet, void *context) {
    Descent descent = {patch, path, meet, .context = context};
    double per_metre = 1 / patch->cell;
    for (int k = 0; k < 3; k++) {
        double from = path->from.at[k] * per_metre - patch->corner[k];
        double half = path->half_size.at[k] * per_metre + SLACK;
        descent.low[k] = (float)(from - half), descent.high[k] = (float)(from + half);
        descent.metres_per_cell[k] = (float)clamped(patch->cell / path->direction.at[k], -STEEPEST, STEEPEST);
    }
    descend(&descent, patch->level_count - 1, 0);
}
