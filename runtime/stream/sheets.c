#include "runtime/stream/planning.h"

typedef struct {
    VfrPlanner *planner;
    const VfrEdits *edits;
    VfrMeetBox *meet;
} Comparison;

static bool compare_in_world(const Comparison *comparison, const VfrWorld *world, const VfrBox *change) {
    if (!world->waters) return true;
    const VfrEdits *before = vfr_edits_hold(comparison->planner->edits),
                   *after = vfr_edits_hold(comparison->edits);
    bool done = vfr_add_local_water(world, &before) && vfr_add_local_water(world, &after);
    VfrBox near = vfr_box_grown(change, 4 * vfr_shore_span(world));
    for (size_t i = 0; done && i < world->waters->count; i++) {
        const VfrWater *old = &vfr_waters_in(world, before)->pools[i],
                       *new = &vfr_waters_in(world, after)->pools[i];
        if (old->flood.hash != new->flood.hash)
            comparison->meet(comparison->planner, &old->zone),
                comparison->meet(comparison->planner, &new->zone);
        if (!vfr_boxes_touch(&near, &old->zone)) continue;
        comparison->meet(comparison->planner, change);
        // Its depths come from the true bed, which can change although no tile does.
        for (VfrSheet *sheet = comparison->planner->sheets; sheet; sheet = sheet->next)
            if (sheet->pool == old->plan->id) sheet->node.is_meshed = false;
    }
    vfr_edits_release(before), vfr_edits_release(after);
    return done;
}

// A district has every pool that can reach it.
static bool compare_in_districts(const Comparison *comparison, const VfrBox *change, int32_t level) {
    VfrAtlas *atlas = comparison->planner->atlas;
    double cell = ldexp(comparison->planner->home->layout.cell, level);
    VfrTileKey first = vfr_tile_holding(change->low, cell), last = vfr_tile_holding(change->high, cell);
    bool done = true;
    for (int32_t y = first.position[1]; done && y <= last.position[1]; y++) {
        for (int32_t x = first.position[0]; done && x <= last.position[0]; x++) {
            int32_t finer = level == VFR_NEAR_DISTRICT_LEVEL ? level : 0;
            VfrTileKey key = {{x * (1 << finer), y * (1 << finer), 0}, level - finer};
            VfrLease lease;
            VfrError error;
            if (!vfr_atlas_lease_tile(atlas, key, true, &lease, &error)) return false;
            done = compare_in_world(comparison, lease.world, change);
            vfr_atlas_release(atlas, &lease);
        }
    }
    return done;
}

// If that cannot be worked out, any pool that could reach the change may have moved.
static void compare_near(void *context, const VfrBox *change) {
    const Comparison *comparison = context;
    const VfrPlanner *planner = comparison->planner;
    VfrBox reach = vfr_box_grown(change, 2 * VFR_MOST_POOL_REACH);
    if (!planner->home->layout.is_partial)
        compare_in_world(comparison, vfr_atlas_near(planner->atlas), change);
    else if (!compare_in_districts(comparison, change, VFR_NEAR_DISTRICT_LEVEL) ||
             !compare_in_districts(comparison, change, VFR_DISTANT_DISTRICT_LEVEL))
        comparison->meet(comparison->planner, &reach);
}

void vfr_compare_water(VfrPlanner *planner, const VfrEdits *edits, VfrMeetBox *meet) {
    if (planner->has_met_pools)
        vfr_edits_compare(planner->edits, edits, compare_near, &(Comparison){planner, edits, meet});
}

// Identities are hashes, so the tree needs no balancing.
static VfrSheet **find_link(VfrSheet **link, uint64_t pool) {
    for (uint64_t bits = pool; *link && (*link)->pool != pool; bits >>= 1)
        link = &(*link)->branches[bits & 1];
    return link;
}

static VfrSheet *sheet_for(VfrPlanner *planner, VfrSheet **tree, uint64_t pool) {
    VfrSheet **link = find_link(tree, pool);
    if (*link || !(*link = vfr_allocate(&planner->pages->allocator, 1, sizeof **link))) return *link;
    (*link)->pool = pool, (*link)->next = planner->sheets;
    return planner->sheets = *link;
}

// The leaves keep their tiles until the round is over, and it is not over while a job is out.
static bool gather(VfrPlanner *planner, VfrSheet **tree, const VfrNode *node) {
    for (int i = 0; node->roles[planner->cut] == VFR_NODE_SPLIT && i < 8; i++)
        if (!gather(planner, tree, &node->children[i])) return false;
    const VfrShoreTile *shore =
        node->roles[planner->cut] == VFR_NODE_LEAF && node->made ? node->made->shore : NULL;
    for (size_t i = 0; shore && i < shore->pool_count; i++) {
        VfrSheet *sheet = sheet_for(planner, tree, shore->pools[i].id);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!sheet || !VFR_PUSH(&planner->pages->allocator, sheet->tiles, &shore->tile->patch.mesh))
            return false;
        sheet->stamp += shore->tile->hash + shore->pools[i].hash;
        // A distant district may lack the hollow that the water has drained into.
        if (sheet->tiles.count == 1 || node->key.level < sheet->node.key.level) sheet->node.key = node->key;
    }
    return true;
}

bool vfr_request_water(VfrPlanner *planner) {
    if (!planner->has_met_pools) return true;
    VfrSheet *tree = NULL;
    for (VfrSheet *sheet = planner->sheets; sheet; sheet = sheet->next) {
        sheet->tiles.count = sheet->stamp = 0;
        sheet->branches[0] = sheet->branches[1] = NULL;
        *find_link(&tree, sheet->pool) = sheet;
    }
    if (!gather(planner, &tree, &planner->trees[VFR_LAYER_VIEW].root)) return false;
    for (VfrSheet *sheet = planner->sheets; sheet; sheet = sheet->next) {
        if (sheet->node.is_meshed && sheet->stamp == sheet->made_stamp) continue;
        vfr_node_forget_mesh(&planner->trees[VFR_LAYER_VIEW], &sheet->node);
        sheet->made_stamp = sheet->stamp;
        if (!sheet->tiles.count) continue;
        VfrJob *job = vfr_request(planner, &sheet->node, VFR_JOB_WATER, 0);
        if (!job) return false;
        job->sheet = sheet;
    }
    return true;
}

bool vfr_show_water(VfrPlanner *planner) {
    for (VfrSheet *sheet = planner->sheets; sheet; sheet = sheet->next)
        if (!vfr_changes_show(&planner->changes, &sheet->node, sheet->node.made, VFR_LAYER_WATER))
            return false;
    return true;
}

void vfr_tidy_water(VfrPlanner *planner, bool is_ending) {
    for (VfrSheet **link = &planner->sheets, *sheet; (sheet = *link);) {
        if (!is_ending && sheet->tiles.count) {
            link = &sheet->next;
            continue;
        }
        *link = sheet->next;
        vfr_drop_tile(planner->pages, sheet->node.made);
        vfr_drop_tile(planner->pages, sheet->node.shown);
        vfr_free(&planner->pages->allocator, (void *)sheet->tiles.items);
        vfr_free(&planner->pages->allocator, sheet);
    }
}
