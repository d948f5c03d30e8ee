// When rounds start, end and are abandoned.
#include "runtime/stream/planning.h"

#define FIRST_RADIUS 48.0 // metres that a viewer is shown first, where it has nothing
#define RADIUS_GROWTH 8.0
#define JUMP 32.0 // a viewer that has gone this far from where a round took it does not wait for that round
#define COARSENING_STEP 1.25
#define MOST_COARSENING 1e4

// A whole round that edits have interrupted this often is let finish if it has this few jobs left.
enum { MOST_INTERRUPTIONS = 4, FEW_JOBS = 24 };

void vfr_planner_start(VfrPlanner *planner, VfrAtlas *atlas, VfrPages *pages,
                       const VfrStreamDefinition *settings) {
    const VfrWorld *home = vfr_atlas_home(atlas);
    *planner = (VfrPlanner){atlas,
                            home,
                            vfr_meshed_bounds(&home->layout),
                            pages,
                            *settings,
                            .changes.pages = pages,
                            .edits = vfr_atlas_hold_edits(atlas),
                            .coarsening = 1};
    for (int layer = 0; layer < VFR_LAYERS; layer++) vfr_octree_start(&planner->trees[layer], pages);
}

void vfr_planner_end(VfrPlanner *planner) {
    const VfrAllocator *allocator = &planner->pages->allocator;
    for (int layer = 0; layer < VFR_LAYERS; layer++) vfr_octree_end(&planner->trees[layer]);
    vfr_changes_end(&planner->changes);
    vfr_edits_release(planner->edits);
    vfr_voids_free(&planner->voids, allocator);
    vfr_free(allocator, planner->eyes.items);
    vfr_free(allocator, planner->round_eyes.items);
    vfr_free(allocator, planner->shown_eyes.items);
}

static VfrLayer layer_of(VfrJobKind kind) {
    return kind == VFR_JOB_COLLISION ? VFR_LAYER_COLLISION : VFR_LAYER_VIEW;
}

VfrJob *vfr_request(VfrPlanner *planner, VfrNode *node, VfrJobKind kind, double distance) {
    VfrJob *job = vfr_allocate(&planner->pages->allocator, 1, sizeof *job);
    if (!job) return NULL;
    bool is_collision = kind == VFR_JOB_COLLISION;
    *job = (VfrJob){kind,
                    node,
                    is_collision || planner->settings.omits_formations ? VFR_PART_COLLISION : VFR_PART_ROCK,
                    planner->edits,
                    is_collision ? NULL : planner->voids.is_hidden,
                    {NULL, node->key, node->is_air},
                    .distance = (float)distance};
    node->is_busy = true;
    planner->busy[layer_of(kind)]++;
    planner->new_jobs[layer_of(kind)] = vfr_merge_jobs(planner->new_jobs[layer_of(kind)], job);
    return job;
}

static void abandon_round(VfrPlanner *planner) {
    if (planner->state == VFR_ROUND_NONE) return;
    planner->state = VFR_ROUND_ABANDONED;
    planner->wants_jobs_back[VFR_LAYER_VIEW] = planner->is_view_due = true;
    planner->needs_whole_round |= planner->cut == VFR_CUT_SHOWN;
}

void vfr_planner_fail(VfrPlanner *planner, const VfrError *error) {
    if (!planner->has_failed) planner->error = *error;
    planner->has_failed = planner->is_view_due = planner->is_collision_due = true;
    planner->changes.swaps.count = 0;
    abandon_round(planner);
}

static void check_memory(VfrPlanner *planner, bool has_sufficed) {
    if (!has_sufficed)
        vfr_planner_fail(planner, &(VfrError){.status = VFR_ERROR_MEMORY, .message = "out of memory"});
}

static void record(VfrPlanner *planner, const VfrJob *job) {
    VfrNode *node = job->node;
    if (job->kind == VFR_JOB_MEASURE)
        node->error = job->error, node->sight = job->sight, node->is_measured = job->is_meshed;
    if (!job->is_meshed) return;
    vfr_drop_tile(planner->pages, node->made);
    node->made = vfr_hold_tile(job->result);
    node->is_meshed = true;
    node->is_air = job->is_air;
}

static bool is_refining(const VfrPlanner *planner) {
    return planner->state == VFR_ROUND_MESHING && planner->cut == VFR_CUT_TARGET;
}

void vfr_planner_take(VfrPlanner *planner, VfrJob *job) {
    job->node->is_busy = false;
    planner->busy[layer_of(job->kind)]--;
    if (job->is_done) record(planner, job);
    if (job->kind == VFR_JOB_COLLISION) {
        // The viewers may have moved on meanwhile.
        planner->is_collision_due |= !job->is_done || !planner->busy[VFR_LAYER_COLLISION];
        if (!planner->has_unshown_edits)
            check_memory(planner, vfr_changes_show(&planner->changes, job->node, job->node->made,
                                                   VFR_LAYER_COLLISION));
    } else if (is_refining(planner)) {
        check_memory(planner, vfr_refine(planner, job->node));
    }
    vfr_drop_tile(planner->pages, job->result);
    vfr_drop_tile(planner->pages, job->own.tile);
    for (int face = 0; face < VFR_FACES; face++) vfr_drop_tile(planner->pages, job->coarser[face].tile);
    vfr_free(&planner->pages->allocator, job);
}

static double moved(const VfrEyes *before, size_t index, const VfrEye *eye) {
    return index < before->count ? vfr_distance_to_box(before->items[index].at, &VFR_POINT_BOX(eye->at))
                                 : INFINITY;
}

// A round that follows an abandoned one is let finish while it is of any use, so that a fast viewer is not
// starved.
static bool is_round_outdated(const VfrPlanner *planner) {
    for (size_t i = 0; planner->cut == VFR_CUT_TARGET && i < planner->round_eyes.count; i++) {
        const VfrEye *then = &planner->round_eyes.items[i], *now = &planner->eyes.items[i];
        if (then->radius > 0 &&
            (now->load_radius == 0 ||
             moved(&planner->round_eyes, i, now) > (planner->was_abandoned ? 2 * then->radius : JUMP)))
            return true;
    }
    return false;
}

static bool start_whole_round(VfrPlanner *planner) {
    if (!vfr_copy_eyes(&planner->round_eyes, &planner->eyes, &planner->pages->allocator)) return false;
    planner->is_view_due = false;
    for (size_t i = 0; i < planner->round_eyes.count; i++) {
        VfrEye *eye = &planner->round_eyes.items[i];
        double covered = i < planner->shown_eyes.count
                             ? planner->shown_eyes.items[i].radius - moved(&planner->shown_eyes, i, eye)
                             : 0;
        eye->radius = VFR_MAX(FIRST_RADIUS, RADIUS_GROWTH * covered);
        if (2 * eye->radius >= eye->load_radius) eye->radius = eye->load_radius;
        planner->is_view_due |= eye->radius < eye->load_radius;
    }
    return vfr_start_refining(planner);
}

static bool start_round(VfrPlanner *planner) {
    bool has_edits = planner->has_new_edits;
    if (has_edits) vfr_adopt_edits(planner);
    planner->state = VFR_ROUND_MESHING;
    planner->cut = VFR_CUT_SHOWN;
    if (!vfr_adopt_voids(planner)) return false;
    if (has_edits && !planner->needs_whole_round) return vfr_start_repair(planner);
    planner->cut = VFR_CUT_TARGET;
    return start_whole_round(planner);
}

// A view may have half of the budget, so that there is room for the one that replaces it.
static void keep_to_budget(VfrPlanner *planner) {
    if (!is_refining(planner) || planner->target_bytes <= planner->settings.memory_budget / 2) return;
    if (planner->settings.refuses_to_coarsen || planner->coarsening > MOST_COARSENING) {
        VfrError error;
        vfr_error_set(&error, VFR_ERROR_LIMIT,
                      "this view needs more than %zu MB; allow a larger error, or a shorter distance",
                      planner->settings.memory_budget >> 21);
        vfr_planner_fail(planner, &error);
        return;
    }
    planner->coarsening *= COARSENING_STEP;
    abandon_round(planner);
}

static bool end_round(VfrPlanner *planner) {
    if (!VFR_RESERVE(&planner->pages->allocator, planner->shown_eyes, planner->round_eyes.count) ||
        !vfr_publish_view(planner))
        return false;
    planner->state = VFR_ROUND_NONE;
    planner->has_unshown_edits = planner->needs_whole_round = false;
    planner->shown_news = planner->round_news;
    if (planner->cut == VFR_CUT_SHOWN) return true;
    vfr_copy_eyes(&planner->shown_eyes, &planner->round_eyes, &planner->pages->allocator);
    planner->was_abandoned = false;
    planner->interruptions = 0;
    if (planner->changes.first) planner->is_held_back = planner->changes.last->ends_round = true;
    // The next round is finer if that will surely fit.
    if (planner->coarsening > 1 && !planner->is_view_due &&
        planner->target_bytes < planner->settings.memory_budget / 8) {
        planner->coarsening = VFR_MAX(planner->coarsening / COARSENING_STEP, 1);
    }
    return true;
}

// Edits do not wait for a whole round, unless that is nearly done and would otherwise starve, or has edits to
// show.
static void make_way_for_edits(VfrPlanner *planner) {
    if (!planner->has_new_edits || planner->has_unshown_edits) return;
    if (planner->state == VFR_ROUND_MESHING || planner->state == VFR_ROUND_SEWING) {
        bool is_nearly_done = planner->state == VFR_ROUND_SEWING || planner->busy[VFR_LAYER_VIEW] <= FEW_JOBS;
        if (planner->needs_whole_round || (planner->interruptions >= MOST_INTERRUPTIONS && is_nearly_done))
            return;
        planner->interruptions++;
        abandon_round(planner);
    }
}

static bool is_waiting_for_collision(const VfrPlanner *planner) {
    return planner->state == VFR_ROUND_NONE
               ? planner->has_new_edits
               : planner->state == VFR_ROUND_SEWING && planner->has_unshown_edits;
}

// False if it must wait.
static bool step_view(VfrPlanner *planner) {
    keep_to_budget(planner);
    make_way_for_edits(planner);
    if (planner->busy[VFR_LAYER_VIEW]) return false;
    if (is_waiting_for_collision(planner) && planner->busy[VFR_LAYER_COLLISION]) {
        planner->wants_jobs_back[VFR_LAYER_COLLISION] = planner->state == VFR_ROUND_NONE;
        return false;
    }
    switch (planner->state) {
    case VFR_ROUND_NONE:
        if (planner->has_failed ||
            !(planner->has_new_edits || (planner->is_view_due && !planner->is_held_back)))
            return false;
        check_memory(planner, start_round(planner));
        return true;
    case VFR_ROUND_MESHING:
        planner->state = VFR_ROUND_SEWING;
        check_memory(planner, vfr_request_seams(planner));
        return true;
    case VFR_ROUND_SEWING: check_memory(planner, end_round(planner)); return true;
    default:
        planner->state = VFR_ROUND_NONE;
        planner->was_abandoned = true;
        planner->wants_jobs_back[VFR_LAYER_VIEW] = false;
        return true;
    }
}

static void step_collision(VfrPlanner *planner) {
    check_memory(planner, vfr_changes_commit(&planner->changes));
    bool is_making_way =
        planner->has_new_edits && (planner->state == VFR_ROUND_NONE || planner->state == VFR_ROUND_ABANDONED);
    if (!planner->is_collision_due || planner->has_failed || is_making_way) return;
    planner->is_collision_due = false;
    check_memory(planner, vfr_plan_collision(planner, !planner->has_unshown_edits) &&
                              vfr_changes_commit(&planner->changes));
    vfr_tidy_collision(planner);
}

void vfr_planner_advance(VfrPlanner *planner) {
    if (planner->has_new_eyes) {
        if (is_round_outdated(planner)) abandon_round(planner);
        planner->is_view_due = planner->is_collision_due = true;
        planner->has_new_eyes = false;
    }
    // What is urgent is passed on before more time is spent.
    do {
        step_collision(planner);
        planner->has_more_to_do = planner->new_jobs[VFR_LAYER_COLLISION] || planner->changes.first;
    } while (!planner->has_more_to_do && step_view(planner));
}

bool vfr_planner_is_settled(const VfrPlanner *planner) {
    return planner->state == VFR_ROUND_NONE && !planner->has_new_edits && !planner->is_view_due &&
           !planner->is_collision_due && !planner->busy[VFR_LAYER_COLLISION];
}
