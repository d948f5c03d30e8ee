#include "runtime/water/refill.h"

#include "runtime/water/spill.h"

#include <stdlib.h>

typedef struct {
    const VfrWorld *world;
    VfrSampler *sampler;
    const VfrWaters *first, *before; // as the recipe has them, and as they last were
    VfrWaters *waters;
    VfrBoxList changes; // of the rock or of a level, within some pool's reach
    VfrBox moved;       // holds the water that has come or gone so far
    VfrWater **order;
    const VfrWater *in_hand;
    bool has_met_route; // with that pool
    bool lacks_memory;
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

static bool is_in_reach(const VfrWater *water, const VfrBox *box) {
    VfrBox reach = vfr_box_grown(&water->plan->within, 1);
    return vfr_boxes_touch(&reach, box);
}

static void note_change(void *context, const VfrBox *box) {
    Refilling *refilling = context;
    VfrWaterSearch search;
    const VfrWater *water = vfr_first_water_near(&search, refilling->first, box);
    while (water && !is_in_reach(water, box)) water = vfr_next_water_near(&search);
    if (water) refilling->lacks_memory |= !VFR_PUSH(&refilling->world->allocator, refilling->changes, *box);
}

// From the lowest up, since it is the higher of two pools that drains into the other.
static bool is_filled_before(const VfrWater *a, const VfrWater *b) {
    return a->wanted_level != b->wanted_level ? a->wanted_level < b->wanted_level : a < b;
}

static int compare_turns(const void *left, const void *right) {
    const VfrWater *a = *(VfrWater *const *)left, *b = *(VfrWater *const *)right;
    return is_filled_before(b, a) - is_filled_before(a, b);
}

// A district of an endless cave may lack a lower pool's lower neighbours, so there no pool waits for another.
static bool is_refused(void *context, const VfrFlood *flood) {
    Refilling *refilling = context;
    const VfrLayout *layout = &refilling->world->layout;
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(other, &search, layout->is_partial ? NULL : refilling->waters, &flood->box)
        if (is_filled_before(other, refilling->in_hand) && vfr_floods_meet(&other->flood, flood)) return true;
    for (size_t i = 0; i < layout->routes.count; i++)
        if (layout->routes.items[i].is_protected && vfr_find_drowning(flood, &layout->routes.items[i]))
            return refilling->has_met_route = true;
    return false;
}

static double dry_level_of(const VfrWater *first) {
    return first->flood.box.low[2] - first->flood.spacing;
}

// Watermarks stay as sharp as they were, wherever the water has gone.
static void find_zone(VfrWater *water, const VfrWater *first, const VfrWorld *world) {
    vfr_find_zone(water, world);
    if (water->plan->contour_count) vfr_box_include(&water->zone, &first->zone);
}

// In an endless cave the higher of two pools takes the lower in, since every district that has the lower
// one's water has the higher too.
static void merge_pools(const Refilling *refilling) {
    VfrWater *pools = refilling->waters->pools;
    for (size_t i = 0; i < refilling->waters->count; i++) {
        for (size_t k = 0; k < refilling->waters->count; k++) {
            double rise = pools[k].flood.level - pools[i].flood.level;
            if (!(rise > 0 || (rise == 0 && k < i)) || !vfr_floods_meet(&pools[i].flood, &pools[k].flood))
                continue;
            const VfrWater *first = &refilling->first->pools[i];
            vfr_flood_drain(&pools[i].flood, dry_level_of(first), &refilling->world->allocator);
            find_zone(&pools[i], first, refilling->world);
        }
    }
}

static bool keep_pool(VfrWater *water, const VfrWater *before, const VfrAllocator *allocator) {
    water->flood = vfr_flood_hold(&before->flood), water->zone = before->zone;
    water->spares_route = before->spares_route;
    if (before->trials.count && !VFR_RESERVE(allocator, water->trials, before->trials.count)) return false;
    for (; water->trials.count < before->trials.count; water->trials.count++)
        water->trials.items[water->trials.count] = vfr_flood_hold(&before->trials.items[water->trials.count]);
    return true;
}

static bool refill_pool(Refilling *refilling, VfrWater *water) {
    size_t index = (size_t)(water - refilling->waters->pools);
    const VfrWater *first = &refilling->first->pools[index], *before = &refilling->before->pools[index];
    bool is_stale = !before->flood.holds || is_in_reach(water, &refilling->moved);
    for (size_t i = 0; !is_stale && i < refilling->changes.count; i++)
        is_stale = is_in_reach(water, &refilling->changes.items[i]);
    if (!is_stale) return keep_pool(water, before, &refilling->world->allocator);

    VfrFloodMemory memory = {before->trials, refilling->changes, &water->trials};
    refilling->in_hand = water, refilling->has_met_route = false;
    if (!before->trials.count && before->flood.holds)
        memory.earlier = (VfrFloodList){(VfrFlood *)&before->flood, 1, 1};
    const double *at = water->plan->at;
    VfrFloodRequest request = {{at[0], at[1], at[2]},
                               water->wanted_level,
                               water->plan->within,
                               .seeds = &first->flood,
                               .is_refused = is_refused,
                               .context = refilling,
                               &memory};
    double escape[3];
    VfrFloodOutcome outcome = vfr_flood(&water->flood, refilling->sampler, &request, escape);
    if (outcome == VFR_FLOOD_NO_MEMORY ||
        (outcome == VFR_FLOOD_ESCAPES &&
         !vfr_find_spill(&water->flood, refilling->sampler, request, dry_level_of(first), NULL)))
        return false;
    // Banks are cut at the level, and all dry floods have one hash, so they must have one level too.
    if (vfr_box_is_empty(&water->flood.box))
        vfr_flood_drain(&water->flood, dry_level_of(first), &refilling->world->allocator);
    water->spares_route = refilling->has_met_route;
    find_zone(water, first, refilling->world);
    if (water->flood.hash != before->flood.hash)
        vfr_box_include(&refilling->moved, &before->zone), vfr_box_include(&refilling->moved, &water->zone);
    return true;
}

static bool refill_all(Refilling *refilling, const VfrEdits *edits) {
    VfrWaters *waters = refilling->waters;
    refilling->sampler->edits = edits;
    waters->count = refilling->first->count;
    for (size_t i = 0; i < waters->count; i++) {
        const VfrWater *old = &refilling->before->pools[i];
        waters->pools[i] = (VfrWater){old->plan, .highest = vfr_flood_hold(&old->highest),
                                      .wanted_level = wanted_level(edits, old->plan)};
        if (waters->pools[i].wanted_level != old->wanted_level)
            vfr_box_include(&refilling->moved, &old->zone);
        refilling->order[i] = &waters->pools[i];
    }
    qsort((void *)refilling->order, waters->count, sizeof(VfrWater *), compare_turns);
    for (size_t turn = 0; turn < waters->count; turn++)
        if (!refill_pool(refilling, refilling->order[turn])) return false;
    if (refilling->world->layout.is_partial) merge_pools(refilling);
    return true;
}

bool vfr_refill(VfrEdits *edits, const VfrEdits *before, const VfrWorld *world) {
    if (!world->waters || edits->waters) return true;
    const VfrAllocator *allocator = &world->allocator;
    VfrWaters *last = before && before->waters ? before->waters : world->waters;
    Refilling refilling = {world, .first = world->waters, last, .moved = VFR_EMPTY_BOX};
    vfr_edits_compare(before, edits, note_change, &refilling);
    bool done = !refilling.lacks_memory;
    if (done && !refilling.changes.count) {
        atomic_fetch_add_explicit(&last->holds, 1, memory_order_relaxed);
        refilling.waters = last;
    } else {
        done = done && (refilling.sampler = vfr_sampler_create(world)) &&
               (refilling.order = (VfrWater **)vfr_allocate(allocator, last->count, sizeof(VfrWater *))) &&
               (refilling.waters = vfr_waters_allocate(last->map, last->count, allocator)) &&
               refill_all(&refilling, edits);
    }
    if (done)
        edits->waters = refilling.waters, edits->destroy_waters = vfr_waters_release;
    else
        vfr_waters_release(refilling.waters, allocator);
    vfr_sampler_destroy(refilling.sampler);
    vfr_free(allocator, (void *)refilling.order);
    vfr_free(allocator, refilling.changes.items);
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
