// Collision has one level, so its tiles need no seams and each is published as soon as it is made.
#include "runtime/stream/planning.h"

#define RETAINED 1.25 // of the collision radius

static bool retains(const VfrEye *eye, const VfrBox *box) {
    return vfr_eye_distance(eye, box) < RETAINED * eye->collision_radius;
}

// Infinite if no viewer needs the box.
static double urgency(VfrSomeEyes eyes, const VfrBox *box) {
    double least = INFINITY;
    for (size_t i = 0; i < eyes.count; i++) {
        double distance = vfr_eye_distance(eyes.items[i], box);
        if (distance < eyes.items[i]->collision_radius)
            least = VFR_MIN(least, distance + vfr_distance_to_box(eyes.items[i]->at, box));
    }
    return least;
}

bool vfr_show_collision(VfrPlanner *planner, VfrNode *node) {
    VfrBox box = vfr_node_box(planner, node);
    for (size_t i = 0; i < planner->unshown_count; i++)
        if (vfr_boxes_touch(&planner->unshown[i], &box)) return true;
    return vfr_changes_show(&planner->changes, node, node->made, VFR_LAYER_COLLISION);
}

static bool visit(VfrPlanner *planner, VfrNode *node, VfrSomeEyes eyes, VfrArena *arena) {
    VfrOctree *tree = &planner->trees[VFR_LAYER_COLLISION];
    VfrBox box = vfr_node_box(planner, node);
    if (!vfr_is_within_bounds(planner, &box)) return true;
    if (!vfr_narrow_eyes(&eyes, retains, &box, arena)) return false;
    double distance = urgency(eyes, &box);
    if (node->key.level == 0) {
        if (!eyes.count) vfr_node_forget_mesh(tree, node);
        if (distance < INFINITY && !node->is_meshed && !node->is_busy && !node->is_broken &&
            !vfr_request(planner, node, VFR_JOB_COLLISION, distance))
            return false;
        return vfr_show_collision(planner, node);
    }
    if (distance < INFINITY && !vfr_octree_branch(tree, node)) return false;
    for (int i = 0; node->children && i < 8; i++)
        if (!visit(planner, &node->children[i], eyes, arena)) return false;
    // What is being withdrawn now is still shown, and goes next time.
    if (!eyes.count) vfr_octree_prune(tree, node);
    return true;
}

bool vfr_plan_collision(VfrPlanner *planner) {
    VfrArena arena = {.allocator = planner->pages->allocator};
    VfrSomeEyes eyes;
    bool done = vfr_all_eyes(&eyes, &planner->eyes, &arena) &&
                visit(planner, &planner->trees[VFR_LAYER_COLLISION].root, eyes, &arena);
    vfr_arena_free(&arena);
    return done;
}
