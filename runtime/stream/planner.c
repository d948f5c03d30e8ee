// When rounds start, end and are abandoned.
#include "runtime/stream/planning.h"

#define FIRST_RADIUS 48.0 // metres that a viewer is shown first, where it has nothing
#define RADIUS_GROWTH 8.0
#define JUMP 32.0 // a viewer that has gone this far from where a round took it does not wait for that round
#define COARSENING_STEP 1.25
#define MOST_COARSENING 1e4

// After this many repairs in a row, each is followed by some jobs of the whole round that edits keep
// interrupting, and by more each time.
enum { FREE_REPAIRS = 4, JOBS_FOR_EACH_REPAIR = 16 };

void vfr_planner_start(VfrPlanner *planner, VfrAtlas *atlas, VfrPages *pages,
                       const VfrStreamDefinition *settings) {
    const VfrWorld *home = vfr_atlas_home(atlas);
    *planner = (VfrPlanner){atlas,
                            home,
                            vfr_meshed_bounds(&home->layout),
                            pages,
                            *settings,
                            .changes = {pages, .motion = vfr_atlas_near(atlas)->motion},
                            .edits = vfr_atlas_hold_edits(atlas),
                            .needs_whole_round = true,
                            .round_memory.allocator = pages->allocator,
                            .coarsening = 1};
    for (int layer = 0; layer < VFR_LAYERS; layer++) vfr_octree_start(&planner->trees[layer], pages);
}

void vfr_planner_end(VfrPlanner *planner) {
    const VfrAllocator *allocator = &planner->pages->allocator;
    for (int layer = 0; layer < VFR_LAYERS; layer++) vfr_octree_end(&planner->trees[layer]);
    vfr_tidy_water(planner, true);
    vfr_atlas_reserve(planner->atlas, &planner->reserved_districts, 0);
    vfr_changes_end(&planner->changes);
    vfr_edits_release(planner->edits);
    vfr_arena_free(&planner->round_memory);
    vfr_voids_free(&planner->voids, allocator);
    vfr_free(allocator, planner->withdrawn.items);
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
    if (!planner->home->layout.is_partial) job->near = vfr_atlas_near(planner->atlas);
    if (kind != VFR_JOB_SEW && kind != VFR_JOB_WATER && (node->is_meshed || node->spare.exists)) {
        job->has_spare = true;
        job->own.tile = vfr_hold_tile(node->is_meshed ? node->made : node->spare.tile);
        job->spare_edits = vfr_edits_hold(node->spare.is_outdated ? node->spare.edits : planner->edits);
    }
    node->is_busy = true;
    planner->busy[layer_of(kind)]++;
    planner->new_jobs[layer_of(kind)] = vfr_merge_jobs(planner->new_jobs[layer_of(kind)], job);
    return job;
}

static void abandon_round(VfrPlanner *planner) {
    if (planner->state == VFR_ROUND_NONE || planner->state == VFR_ROUND_ABANDONED) return;
    planner->state = VFR_ROUND_ABANDONED;
    planner->wants_jobs_back[VFR_LAYER_VIEW] = planner->is_view_due = true;
    planner->needs_whole_round |= planner->cut == VFR_CUT_SHOWN;
}

static void fail(VfrPlanner *planner, const VfrError *error) {
    if (!planner->has_failed) planner->error = *error;
    planner->has_failed = planner->is_view_due = planner->is_collision_due = true;
    planner->changes.swaps.count = 0;
    abandon_round(planner);
}

void vfr_planner_fail_memory(VfrPlanner *planner) {
    fail(planner, &(VfrError){.status = VFR_ERROR_MEMORY, .message = "out of memory"});
}

static void check_memory(VfrPlanner *planner, bool has_sufficed) {
    if (!has_sufficed) vfr_planner_fail_memory(planner);
}

static void record(VfrPlanner *planner, const VfrJob *job) {
    VfrNode *node = job->node;
    if (job->kind == VFR_JOB_MEASURE) node->error = job->error, node->sight = job->sight;
    if (!job->is_meshed || (job->is_spare && node->is_meshed)) return;
    bool is_measured = job->kind == VFR_JOB_MEASURE || node->is_measured;
    vfr_node_forget_mesh(&planner->trees[layer_of(job->kind)], node);
    node->is_air = job->is_air;
    if (job->is_spare) {
        node->spare = (VfrSpare){true, .tile = vfr_hold_tile(job->result)};
        return;
    }
    node->made = vfr_hold_tile(job->result);
    node->is_meshed = true, node->is_measured = is_measured;
    planner->has_met_pools |= job->has_pools && job->kind != VFR_JOB_COLLISION;
    // A repair makes its water from these, even if this round is abandoned.
    for (; node && job->result && job->result->shore; node = node->parent) node->is_stale = true;
}

static bool is_refining(const VfrPlanner *planner) {
    return planner->state == VFR_ROUND_MESHING && planner->cut == VFR_CUT_TARGET;
}

void vfr_planner_take(VfrPlanner *planner, VfrJob *job) {
    job->node->is_busy = false;
    planner->busy[layer_of(job->kind)]--;
    if (job->is_done) record(planner, job);
    job->node->is_broken = job->is_broken;
    planner->round_jobs += job->is_done && job->kind != VFR_JOB_COLLISION;
    if (job->kind == VFR_JOB_COLLISION) {
        // The viewers may have moved on meanwhile.
        planner->is_collision_due |= !job->is_done || !planner->busy[VFR_LAYER_COLLISION];
        check_memory(planner, vfr_show_collision(planner, job->node));
    } else if (is_refining(planner)) {
        check_memory(planner, vfr_refine(planner, job->node));
    } else if (job->is_broken) {
        abandon_round(planner);
    }
    vfr_drop_tile(planner->pages, job->result);
    vfr_drop_tile(planner->pages, job->own.tile);
    vfr_edits_release(job->spare_edits);
    for (int face = 0; face < VFR_FACES; face++) vfr_drop_tile(planner->pages, job->coarser[face].tile);
    vfr_free(&planner->pages->allocator, job);
}

static double moved(const VfrEyes *before, size_t index, const VfrEye *eye) {
    return index < before->count ? vfr_distance_to_box(before->items[index].at, &VFR_POINT_BOX(eye->at))
                                 : INFINITY;
}

// A round that follows one that was left behind is let finish while it is of any use, so that a fast viewer
// is not starved.
static bool is_round_outdated(const VfrPlanner *planner) {
    for (size_t i = 0; planner->cut == VFR_CUT_TARGET && i < planner->round_eyes.count; i++) {
        const VfrEye *then = &planner->round_eyes.items[i], *now = &planner->eyes.items[i];
        if (then->radius > 0 &&
            (now->load_radius == 0 ||
             moved(&planner->round_eyes, i, now) > (planner->has_jumped ? 2 * then->radius : JUMP)))
            return true;
    }
    return false;
}

static bool asks_for_less(const VfrPlanner *planner) {
    for (size_t i = 0; i < planner->round_eyes.count; i++) {
        const VfrEye *then = &planner->round_eyes.items[i], *now = &planner->eyes.items[i];
        if (now->error > then->error || now->load_radius < then->load_radius) return true;
    }
    return false;
}

static bool start_whole_round(VfrPlanner *planner) {
    if (!vfr_copy_eyes(&planner->round_eyes, &planner->eyes, &planner->pages->allocator)) return false;
    planner->is_view_due = planner->keeps_withdrawn =
        planner->withdrawn.count && planner->repairs > FREE_REPAIRS;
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

static size_t jobs_owed_to_view(const VfrPlanner *planner) {
    return planner->repairs > FREE_REPAIRS ? JOBS_FOR_EACH_REPAIR * (planner->repairs - FREE_REPAIRS) : 0;
}

// A whole round has the next turn if the last was a repair, and it is owed some jobs.
static bool takes_edits_next(const VfrPlanner *planner) {
    return planner->has_new_edits &&
           !(planner->cut == VFR_CUT_SHOWN && jobs_owed_to_view(planner) && !planner->is_held_back);
}

static bool start_round(VfrPlanner *planner) {
    bool has_edits = takes_edits_next(planner);
    planner->round_jobs = 0;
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
                      "this view needs more than %zu MB; allow a larger error or a shorter distance, or put "
                      "the world's bounds on multiples of many cells",
                      planner->settings.memory_budget >> 21);
        fail(planner, &error);
        planner->coarsening = 1;
        return;
    }
    planner->too_fine = planner->coarsening;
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
    if (planner->cut == VFR_CUT_SHOWN) return planner->repairs++, true;
    vfr_copy_eyes(&planner->shown_eyes, &planner->round_eyes, &planner->pages->allocator);
    planner->has_jumped = false;
    if (!planner->keeps_withdrawn) planner->withdrawn.count = 0;
    planner->repairs = 0;
    if (planner->changes.first) planner->is_held_back = planner->changes.last->ends_round = true;
    // A step finer takes about half as much again.
    double finer = VFR_MAX(planner->coarsening / COARSENING_STEP, 1);
    if (finer < planner->coarsening && finer > planner->too_fine * 1.01 &&
        planner->target_bytes < planner->settings.memory_budget / 4)
        planner->coarsening = finer, planner->is_view_due = true;
    return true;
}

// Edits do not wait for a whole round, unless that is owed jobs or has edits of its own to show.
static void make_way_for_edits(VfrPlanner *planner) {
    if (planner->has_new_edits && !planner->has_unshown_edits && !planner->needs_whole_round &&
        planner->round_jobs >= jobs_owed_to_view(planner))
        abandon_round(planner);
}

static bool is_waiting_for_collision(const VfrPlanner *planner) {
    return planner->state == VFR_ROUND_NONE
               ? takes_edits_next(planner)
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
        planner->is_water_due = true;
        check_memory(planner, vfr_request_seams(planner));
        return true;
    case VFR_ROUND_SEWING:
        check_memory(planner, planner->is_water_due ? vfr_request_water(planner) : end_round(planner));
        planner->is_water_due = false;
        return true;
    default:
        planner->state = VFR_ROUND_NONE;

        planner->wants_jobs_back[VFR_LAYER_VIEW] = false;
        return true;
    }
}

static void step_collision(VfrPlanner *planner) {
    check_memory(planner, vfr_changes_commit(&planner->changes));
    bool is_making_way = takes_edits_next(planner) &&
                         (planner->state == VFR_ROUND_NONE || planner->state == VFR_ROUND_ABANDONED);
    if (!planner->is_collision_due || planner->has_failed || is_making_way) return;
    planner->is_collision_due = false;
    check_memory(planner, vfr_plan_collision(planner) && vfr_changes_commit(&planner->changes));
}

// Jobs take turns among the viewers, nearest first, so the districts that each is working on must all be
// kept.
static void reserve_districts(VfrPlanner *planner) {
    enum { FOR_VIEW = 40, FOR_COLLISION = 4 };
    size_t wanted = 0;
    for (size_t i = 0; i < planner->eyes.count; i++) {
        const VfrEye *eye = &planner->eyes.items[i];
        wanted += eye->load_radius > 0 ? FOR_VIEW : eye->collision_radius > 0 ? FOR_COLLISION : 0;
    }
    vfr_atlas_reserve(planner->atlas, &planner->reserved_districts, wanted);
}

void vfr_planner_advance(VfrPlanner *planner) {
    if (planner->has_new_eyes) {
        reserve_districts(planner);
        if (asks_for_less(planner) && planner->coarsening > 1)
            abandon_round(planner), planner->coarsening = 1;
        if (planner->state != VFR_ROUND_NONE && is_round_outdated(planner))
            abandon_round(planner), planner->has_jumped = true;
        planner->too_fine = 0;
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
