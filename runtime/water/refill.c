#include "runtime/water/refill.h"

#include "runtime/water/spill.h"

typedef struct {
    VfrSampler *sampler;
    const VfrWaters *first, *before; // as the recipe has them, and as they last were
    VfrWaters *waters;
    bool *is_stale, *is_done;
} Refilling;

typedef struct {
    uint64_t pool, order;
    double level;
} LevelSearch;

static bool read_level(void *context, VfrMark *note) {
    LevelSearch *search = context;
    if (note->kind == VFR_MARK_LEVEL && note->subject == search->pool && note->order >= search->order)
        search->order = note->order, search->level = note->extent.low[2];
    return true;
}

static double wanted_level(const VfrEdits *edits, const VfrPoolPlan *plan) {
    LevelSearch search = {plan->id, 0, plan->level};
    vfr_edits_search(edits, true, &plan->within, read_level, &search);
    return search.level;
}

// A pool that is held down by a leak depends on all that lies within its reach.
static void disturb(void *context, const VfrBox *box) {
    Refilling *refilling = context;
    for (size_t i = 0; i < refilling->before->count; i++) {
        const VfrWater *water = &refilling->before->pools[i];
        VfrBox reach = water->is_full ? water->zone : vfr_box_grown(&water->plan->within, 1);
        refilling->is_stale[i] |= vfr_boxes_touch(&reach, box);
    }
}

static bool meets_lower_pool(const void *context, const VfrFlood *flood) {
    const Refilling *refilling = context;
    for (size_t i = 0; i < refilling->waters->count; i++)
        if (refilling->is_done[i] && vfr_floods_meet(&refilling->waters->pools[i].flood, flood)) return true;
    return false;
}

static bool refill_pool(Refilling *refilling, size_t index) {
    VfrWater *water = &refilling->waters->pools[index];
    const VfrFlood *first = &refilling->first->pools[index].flood;
    const double *at = water->plan->at;
    VfrFloodRequest request = {
        {at[0], at[1], at[2]},          water->wanted_level, water->plan->within, .seeds = first,
        .is_refused = meets_lower_pool, .context = refilling};
    double escape[3];
    VfrFloodOutcome outcome = vfr_flood(&water->flood, refilling->sampler, &request, escape);
    water->is_full = outcome == VFR_FLOOD_HOLDS && !vfr_box_is_empty(&water->flood.box);
    if (outcome == VFR_FLOOD_ESCAPES) {
        vfr_flood_free(&water->flood, &refilling->sampler->world->allocator);
        if (!vfr_find_spill(&water->flood, refilling->sampler, request, first->box.low[2] - first->spacing,
                            NULL))
            return false;
    }
    if (outcome == VFR_FLOOD_NO_MEMORY || !vfr_survey_shore(water, refilling->sampler)) return false;
    // Watermarks stay as sharp as they were, wherever the water has gone.
    if (water->plan->contour_count) vfr_box_include(&water->zone, &refilling->first->pools[index].zone);
    const VfrWater *before = &refilling->before->pools[index];
    if (water->flood.hash != before->flood.hash)
        disturb(refilling, &before->zone), disturb(refilling, &water->zone);
    return true;
}

// From the lowest up, since it is the higher of two pools that drains into the other.
static bool refill_all(Refilling *refilling, const VfrEdits *edits, const VfrEdits *before) {
    VfrWaters *waters = refilling->waters;
    vfr_edits_compare(before, edits, disturb, refilling);
    for (size_t i = 0; i < waters->count; i++) {
        const VfrWater *old = &refilling->before->pools[i];
        waters->pools[i] = (VfrWater){old->plan, .wanted_level = wanted_level(edits, old->plan)};
        if (waters->pools[i].wanted_level == old->wanted_level) continue;
        refilling->is_stale[i] = true;
        disturb(refilling, &old->zone);
    }
    for (size_t turn = 0; turn < waters->count; turn++) {
        size_t next = waters->count;
        for (size_t i = 0; i < waters->count; i++)
            if (!refilling->is_done[i] &&
                (next == waters->count || waters->pools[i].wanted_level < waters->pools[next].wanted_level))
                next = i;
        if (!refilling->is_stale[next]) {
            waters->pools[next] = refilling->before->pools[next];
            atomic_fetch_add_explicit(waters->pools[next].holds, 1, memory_order_relaxed);
        } else if (!refill_pool(refilling, next)) {
            return false;
        }
        refilling->is_done[next] = true;
    }
    return true;
}

bool vfr_refill(VfrEdits *edits, const VfrEdits *before, const VfrWorld *world) {
    const VfrWaters *first = world->waters;
    if (!first || world->layout.is_partial || edits->waters) return true;
    const VfrAllocator *allocator = &world->allocator;
    bool *flags = vfr_allocate(allocator, 2 * first->count + 1, sizeof *flags);
    Refilling refilling = {vfr_sampler_create(world),
                           first,
                           before && before->waters ? before->waters : first,
                           vfr_allocate(allocator, 1, sizeof *first + first->count * sizeof(VfrWater)),
                           flags,
                           flags ? flags + first->count : NULL};
    bool done = flags && refilling.sampler && refilling.waters;
    if (done) {
        refilling.sampler->edits = edits;
        refilling.waters->count = first->count;
        done = refill_all(&refilling, edits, before);
    }
    if (done)
        edits->waters = refilling.waters, edits->destroy_waters = vfr_waters_destroy;
    else
        vfr_waters_destroy(refilling.waters, allocator);
    vfr_sampler_destroy(refilling.sampler);
    vfr_free(allocator, flags);
    return done;
}

const VfrWater *vfr_water_over(const VfrWaters *waters, const double point[3]) {
    const VfrWater *nearest = NULL;
    for (size_t i = 0; waters && i < waters->count; i++) {
        const VfrFlood *flood = &waters->pools[i].flood;
        if (vfr_flood_is_near(flood, (double[]){point[0], point[1], flood->level}, 1) &&
            (!nearest || fabs(flood->level - point[2]) < fabs(nearest->flood.level - point[2])))
            nearest = &waters->pools[i];
    }
    return nearest;
}
