// Collision has one level, so its tiles need no seams and each is published as soon as it is made.
#include "runtime/stream/planning.h"

#define RETAINED 1.25 // of the collision radius

// The least distance to a viewer, as a share of its radius.
static double nearness(const VfrPlanner *planner, const VfrBox *box, double *distance) {
    double least = INFINITY;
    *distance = INFINITY;
    for (size_t i = 0; i < planner->eyes.count; i++) {
        const VfrEye *eye = &planner->eyes.items[i];
        if (eye->collision_radius == 0) continue;
        least = VFR_MIN(least, vfr_eye_distance(eye, box) / eye->collision_radius);
        *distance = VFR_MIN(*distance, vfr_distance_to_box(eye->at, box) + vfr_eye_distance(eye, box));
    }
    return least;
}

static bool visit(VfrPlanner *planner, VfrNode *node, bool may_show) {
    VfrOctree *tree = &planner->trees[VFR_LAYER_COLLISION];
    VfrBox box = vfr_node_box(planner, node);
    double distance,
        share = vfr_is_within_bounds(planner, &box) ? nearness(planner, &box, &distance) : INFINITY;
    if (node->key.level == 0) {
        if (share > RETAINED) vfr_node_forget_mesh(tree, node);
        if (share < 1 && !node->is_meshed && !node->is_busy &&
            !vfr_request(planner, node, VFR_JOB_COLLISION, distance))
            return false;
        return !may_show || vfr_changes_show(&planner->changes, node, node->made, VFR_LAYER_COLLISION);
    }
    if (share < 1 && !vfr_octree_branch(tree, node)) return false;
    for (int i = 0; node->children && i < 8; i++)
        if (!visit(planner, &node->children[i], may_show)) return false;
    return true;
}

static void prune(VfrPlanner *planner, VfrNode *node) {
    if (!node->children) return;
    for (int i = 0; i < 8; i++) prune(planner, &node->children[i]);
    VfrBox box = vfr_node_box(planner, node);
    double distance;
    if (nearness(planner, &box, &distance) > RETAINED)
        vfr_octree_prune(&planner->trees[VFR_LAYER_COLLISION], node);
}

bool vfr_plan_collision(VfrPlanner *planner, bool may_show) {
    return visit(planner, &planner->trees[VFR_LAYER_COLLISION].root, may_show);
}

void vfr_tidy_collision(VfrPlanner *planner) {
    prune(planner, &planner->trees[VFR_LAYER_COLLISION].root);
}
