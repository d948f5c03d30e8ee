// The end of a round: seams where the target's levels meet, the transaction, and letting go of what is left
// over.
#include "runtime/stream/planning.h"

// A mesh that is no longer shown is kept while its tile's error, or its parent's, is this near the tolerance.
// Those that a withdrawal could show are kept too.
#define NEARLY 1.3

// The leaf of a node's own level across a face, or NULL.
static const VfrNode *leaf_across(VfrNode *node, int face, VfrCut cut) {
    VfrTileKey key = vfr_key_across(node->key, face);
    const VfrNode *other = vfr_node_above(node, key);
    while (other->key.level > key.level && other->roles[cut] == VFR_NODE_SPLIT)
        other = vfr_child_toward(other, key);
    return other->key.level == key.level && other->roles[cut] == VFR_NODE_LEAF ? other : NULL;
}

static bool request_seams_of(VfrPlanner *planner, VfrNode *leaf, const VfrNode *const coarser[VFR_FACES]) {
    const VfrWorld *home = planner->home;
    unsigned seams = 0;
    for (int axis = 0; axis < 3; axis++) {
        int face = 2 * axis + (leaf->key.position[axis] & 1);
        if (!coarser[face]) continue;
        VfrSource own = vfr_source_of(leaf), other = vfr_source_of(coarser[face]);
        VfrPatch fine = vfr_source_patch(&own, home->layout.cell),
                 coarse = vfr_source_patch(&other, home->layout.cell);
        seams |= (unsigned)vfr_needs_seam(home, &fine, face, &coarse) << face;
    }
    if (seams == (leaf->made ? leaf->made->seams : 0)) return true;
    VfrJob *job = vfr_request(planner, leaf, VFR_JOB_SEW, 0);
    if (!job) return false;
    job->seams = seams;
    job->own.tile = vfr_hold_tile(leaf->made);
    for (int face = 0; face < VFR_FACES; face++) {
        if (!coarser[face] || !(seams >> face & 1)) continue;
        job->coarser[face] = vfr_source_of(coarser[face]);
        vfr_hold_tile(job->coarser[face].tile);
    }
    return true;
}

// A repair looks only at what is stale.
static bool is_in_round(const VfrPlanner *planner, const VfrNode *node) {
    return planner->cut == VFR_CUT_TARGET || node->is_stale;
}

static bool request_seams_below(VfrPlanner *planner, VfrNode *node, VfrCut cut) {
    const VfrNode *coarser[VFR_FACES] = {NULL};
    for (int face = 0; face < VFR_FACES && node->key.level < VFR_ROOT_LEVEL - 1; face++)
        coarser[face] = leaf_across(node, face, cut);
    for (VfrNode *child = node->children; child < node->children + 8; child++)
        if (is_in_round(planner, child) &&
            ((child->roles[cut] == VFR_NODE_SPLIT && !request_seams_below(planner, child, cut)) ||
             (child->roles[cut] == VFR_NODE_LEAF && !request_seams_of(planner, child, coarser))))
            return false;
    return true;
}

bool vfr_request_seams(VfrPlanner *planner) {
    return request_seams_below(planner, &planner->trees[VFR_LAYER_VIEW].root, planner->cut);
}

static bool show_leaves(VfrPlanner *planner, VfrNode *node) {
    if (!is_in_round(planner, node)) return true;
    for (int i = 0; node->children && i < 8; i++)
        if (!show_leaves(planner, &node->children[i])) return false;
    return vfr_changes_show(&planner->changes, node,
                            node->roles[planner->cut] == VFR_NODE_LEAF ? node->made : NULL, VFR_LAYER_VIEW);
}

static bool is_worth_keeping(const VfrPlanner *planner, const VfrNode *node) {
    VfrBox box = vfr_node_box(planner, node);
    bool is_retained = false;
    for (size_t i = 0; i < planner->round_eyes.count; i++)
        is_retained |= vfr_eye_distance(&planner->round_eyes.items[i], &box) <
                       planner->round_eyes.items[i].retain_radius;
    const VfrNode *above = node->parent;
    while (above->roles[VFR_CUT_TARGET] == VFR_NODE_OUT) above = above->parent;
    if (!is_retained) return false;
    if (node->roles[VFR_CUT_TARGET] == VFR_NODE_SPLIT)
        return node->key.level <= 0 || node->error < NEARLY * vfr_tolerance(planner, node);
    if (above->roles[VFR_CUT_TARGET] == VFR_NODE_SPLIT) return true; // it is only out of range

    return above == node->parent && above->error * NEARLY > vfr_tolerance(planner, above);
}

static void tidy(VfrPlanner *planner, VfrNode *node, bool has_room) {
    VfrOctree *tree = &planner->trees[VFR_LAYER_VIEW];
    uint8_t role = node->roles[VFR_CUT_SHOWN] = node->roles[VFR_CUT_TARGET];
    for (int i = 0; node->children && i < 8; i++) tidy(planner, &node->children[i], has_room);
    if ((node->made || node->spare.exists) && role != VFR_NODE_LEAF &&
        !(has_room && is_worth_keeping(planner, node)))
        vfr_node_forget_mesh(tree, node);
    if (role != VFR_NODE_SPLIT) vfr_octree_prune(tree, node);
}

static void mark_fresh(VfrNode *node) {
    for (int i = 0; node->is_stale && node->children && i < 8; i++) mark_fresh(&node->children[i]);
    node->is_stale = false;
}

bool vfr_publish_view(VfrPlanner *planner) {
    VfrNode *root = &planner->trees[VFR_LAYER_VIEW].root;
    size_t unshown_count = planner->unshown_count;
    planner->unshown_count = 0;
    if ((unshown_count && !vfr_plan_collision(planner)) || !show_leaves(planner, root) ||
        !vfr_show_water(planner) || !vfr_changes_commit(&planner->changes))
        return planner->unshown_count = unshown_count, false;
    mark_fresh(root);
    vfr_tidy_water(planner, false);
    if (planner->cut == VFR_CUT_SHOWN) return true;
    VfrCounters counters;
    vfr_pages_count(planner->pages, &counters);
    tidy(planner, root, counters.mesh_bytes <= planner->settings.memory_budget / 2);
    return true;
}
