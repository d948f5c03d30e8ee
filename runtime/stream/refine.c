// Finds the target cut: the least one in which no leaf's error is past the tolerance where it lies, and
// neighbours across a face are at most one level apart. Both rules only ever split, so the order of the jobs
// cannot matter.
#include "runtime/stream/planning.h"

#include <float.h>

#define FINEST_CELL 0.03 // metres

// What the round's viewers ask of a box.
typedef struct {
    bool is_in_range;
    double distance, tolerance;
    double widest; // side of a tile, so that the view's rim lies near its radius
} Need;

static Need need_of(const VfrPlanner *planner, const VfrBox *box) {
    Need need = {false, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < planner->round_eyes.count; i++) {
        const VfrEye *eye = &planner->round_eyes.items[i];
        double distance = vfr_distance_to_box(eye->at, box);
        if (distance >= eye->radius) continue;
        distance = VFR_MIN(distance, vfr_distance_to_box(eye->ahead, box));
        need = (Need){true, VFR_MIN(need.distance, distance), VFR_MIN(need.tolerance, distance * eye->error),
                      VFR_MIN(need.widest, eye->load_radius / 2)};
    }
    need.tolerance = VFR_MAX(need.tolerance, VFR_LEAST_ERROR) * planner->coarsening;
    return need;
}

double vfr_tolerance(const VfrPlanner *planner, const VfrBox *box) {
    return need_of(planner, box).tolerance;
}

static bool is_in_range(const VfrPlanner *planner, VfrTileKey key) {
    VfrBox box = vfr_tile_box(key, planner->home->layout.cell);
    for (size_t i = 0; i < planner->round_eyes.count; i++)
        if (vfr_distance_to_box(planner->round_eyes.items[i].at, &box) < planner->round_eyes.items[i].radius)
            return vfr_is_within_bounds(planner, &box);
    return false;
}

static size_t bytes_of(const VfrNode *node) {
    return node->made ? vfr_range_bytes(&node->made->range) : 0;
}

static bool split(VfrPlanner *planner, VfrNode *node);

// Puts the tile across a face into the cut, at this node's level.
static bool balance(VfrPlanner *planner, VfrNode *node, int face) {
    VfrTileKey key = vfr_key_across(node->key, face);
    if (!is_in_range(planner, key)) return true;
    for (VfrNode *above = vfr_node_above(node, key); above->key.level > key.level;
         above = vfr_child_toward(above, key))
        if (!split(planner, above)) return false;
    return true;
}

static bool split(VfrPlanner *planner, VfrNode *node) {
    if (node->roles[VFR_CUT_TARGET] == VFR_NODE_SPLIT) return true;
    if (!vfr_octree_branch(&planner->trees[VFR_LAYER_VIEW], node)) return false;
    node->roles[VFR_CUT_TARGET] = VFR_NODE_SPLIT;
    if (node->is_counted) planner->target_bytes -= bytes_of(node);
    for (VfrNode *child = node->children; child < node->children + 8; child++) {
        if (!is_in_range(planner, child->key)) continue;
        child->roles[VFR_CUT_TARGET] = VFR_NODE_LEAF;
        child->next = planner->waiting;
        planner->waiting = child;
    }
    for (int axis = 0; axis < 3 && node->key.level < VFR_ROOT_LEVEL - 1; axis++)
        if (!balance(planner, node, 2 * axis + (node->key.position[axis] & 1))) return false;
    return true;
}

static bool is_too_wide(const VfrPlanner *planner, const VfrNode *node, const VfrBox *box, const Need *need) {
    return (node->key.level > 0 && box->high[0] - box->low[0] > need->widest) ||
           (node->key.level > VFR_DISTANT_DISTRICT_LEVEL && planner->home->layout.is_partial);
}

static bool look_at(VfrPlanner *planner, VfrNode *node) {
    if (node->roles[VFR_CUT_TARGET] != VFR_NODE_LEAF) return true;
    VfrBox box = vfr_node_box(planner, node);
    Need need = need_of(planner, &box);
    float tolerance = (float)VFR_MIN(need.tolerance, FLT_MAX);
    bool can_split = node->key.level > 0 || box.high[0] - box.low[0] >= 2 * VFR_TILE_CELLS * FINEST_CELL;
    if (is_too_wide(planner, node, &box, &need) || node->error > tolerance ||
        (float)need.distance < node->sight)
        return split(planner, node);
    if (can_split ? node->is_measured : node->is_meshed) {
        node->is_counted = true;
        planner->target_bytes += bytes_of(node);
        return true;
    }
    VfrJob *job = vfr_request(planner, node, can_split ? VFR_JOB_MEASURE : VFR_JOB_MESH, need.distance);
    if (job) job->tolerance = tolerance;
    return job != NULL;
}

static bool look_at_waiting(VfrPlanner *planner) {
    for (VfrNode *node; (node = planner->waiting);) {
        planner->waiting = node->next;
        if (!look_at(planner, node)) return false;
    }
    return true;
}

bool vfr_refine(VfrPlanner *planner, VfrNode *node) {
    return look_at(planner, node) && look_at_waiting(planner);
}

static void clear_target(VfrNode *node) {
    for (int i = 0; node->roles[VFR_CUT_TARGET] == VFR_NODE_SPLIT && i < 8; i++)
        clear_target(&node->children[i]);
    node->roles[VFR_CUT_TARGET] = VFR_NODE_OUT;
    node->is_counted = false;
}

bool vfr_start_refining(VfrPlanner *planner) {
    VfrNode *root = &planner->trees[VFR_LAYER_VIEW].root;
    clear_target(root);
    planner->waiting = NULL;
    planner->target_bytes = 0;
    return split(planner, root) && look_at_waiting(planner);
}
