#include "runtime/stream/planning.h"

static VfrSheet *sheet_for(VfrPlanner *planner, uint64_t pool) {
    VfrSheet **link = &planner->sheets;
    while (*link && (*link)->pool != pool) link = &(*link)->next;
    if (!*link && (*link = vfr_allocate(&planner->pages->allocator, 1, sizeof **link))) (*link)->pool = pool;
    return *link;
}

// The leaves keep their tiles until the round is over, and it is not over while a job is out.
static bool gather(VfrPlanner *planner, const VfrNode *node) {
    for (int i = 0; node->roles[planner->cut] == VFR_NODE_SPLIT && i < 8; i++)
        if (!gather(planner, &node->children[i])) return false;
    const VfrShoreTile *shore =
        node->roles[planner->cut] == VFR_NODE_LEAF && node->made ? node->made->shore : NULL;
    for (size_t i = 0; shore && i < shore->pool_count; i++) {
        VfrSheet *sheet = sheet_for(planner, shore->pools[i].id);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        if (!sheet || !VFR_PUSH(&planner->pages->allocator, sheet->tiles, &shore->tile->patch.mesh))
            return false;
        sheet->stamp += shore->tile->hash + shore->pools[i].hash;
        sheet->node.key = node->key;
    }
    return true;
}

bool vfr_request_water(VfrPlanner *planner) {
    if (!planner->has_met_pools) return true;
    for (VfrSheet *sheet = planner->sheets; sheet; sheet = sheet->next) sheet->tiles.count = sheet->stamp = 0;
    if (!gather(planner, &planner->trees[VFR_LAYER_VIEW].root)) return false;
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
