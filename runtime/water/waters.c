#include "runtime/water/waters.h"

#include "runtime/water/spill.h"
#include "runtime/world/query.h"

#include <stdlib.h>

enum { ZONE_SPANS = 4 };

#define START_LIFT 0.01 // metres, so that a pool may start on the very floor
#define LONGEST_ROUTE_STEP 0.25

void vfr_find_zone(VfrWater *water, const VfrWorld *world) {
    VfrBox heights = water->zone = water->flood.box;
    if (vfr_box_is_empty(&heights)) return;
    vfr_box_include(&heights, &water->highest.box);
    for (size_t i = 0; i < water->plan->contour_count; i++) {
        heights.low[2] = VFR_MIN(heights.low[2], water->plan->contours[i]);
        heights.high[2] = VFR_MAX(heights.high[2], water->plan->contours[i]);
    }
    water->zone = vfr_box_grown(&heights, ZONE_SPANS * vfr_shore_span(world));
    // No flood says how far out on a shallow bank a designed pool's contours lie.
    for (int k = 0; k < 2 && water->plan->contour_count && water->plan->crust < 0; k++) {
        water->zone.low[k] = VFR_MIN(water->zone.low[k], water->plan->within.low[k]);
        water->zone.high[k] = VFR_MAX(water->zone.high[k], water->plan->within.high[k]);
    }
}

// NULL if memory runs out.
static VfrPoolMap *map_pools(const VfrWorld *world, VfrArena *arena) {
    size_t count = world->layout.pools.count;
    VfrPoolMap *map = vfr_arena_allocate(arena, 1, sizeof *map);
    VfrBox *boxes = vfr_arena_allocate(arena, count, sizeof *boxes);
    if (!map || !boxes || !(map->places = vfr_arena_allocate(arena, count, sizeof *map->places))) return NULL;
    double margin = ZONE_SPANS * vfr_shore_span(world) + 1;
    for (size_t i = 0; i < count; i++) boxes[i] = vfr_box_grown(&world->layout.pools.items[i].within, margin);
    return vfr_index_build(&map->index, boxes, count, arena) ? map : NULL;
}

const VfrWater *vfr_first_water_near(VfrWaterSearch *search, const VfrWaters *waters, const VfrBox *box) {
    if (!waters) return NULL;
    search->waters = waters;
    vfr_index_start_walk(&search->walk, &waters->map->index, box);
    return vfr_next_water_near(search);
}

const VfrWater *vfr_next_water_near(VfrWaterSearch *search) {
    const uint32_t *places = search->waters->map->places;
    for (uint32_t plan; vfr_index_step(&search->walk, &plan);)
        if (places[plan]) return &search->waters->pools[places[plan] - 1];
    return NULL;
}

static bool refuse_leak(const VfrPoolPlan *plan, const VfrFlood *fullest, const VfrSpill *spill,
                        VfrError *error) {
    const double *at = spill->at, *escape = spill->escape;
    if (vfr_box_is_empty(&fullest->box))
        return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                        "this pool leaks at any level, as water runs from (%.2f, %.2f, %.2f) m to the end of "
                        "its reach at (%.2f, %.2f, %.2f) m; start it in a hollow",
                        at[0], at[1], at[2], escape[0], escape[1], escape[2]);
    return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                    "this pool leaks: at a level of %.3f m water spills at (%.2f, %.2f, %.2f) m, and runs to "
                    "the end of its reach at (%.2f, %.2f, %.2f) m; the highest level that holds is %.3f m",
                    plan->level, at[0], at[1], at[2], escape[0], escape[1], escape[2], at[2]);
}

// Water goes round thin formations, so they do not count. False if memory runs out.
static bool find_air(VfrSampler *sampler, const double point[3], bool *is_air) {
    if (!vfr_find_features(sampler, &VFR_POINT_BOX(point), 1 << VFR_SOLID)) return false;
    *is_air = vfr_wins_air(vfr_find_winner(sampler, point, sampler->world->layout.cell), false);
    return true;
}

static bool fill_to_watermarks(VfrWater *water, VfrSampler *sampler, VfrFloodRequest request,
                               VfrError *error) {
    const VfrPoolPlan *plan = water->plan;
    for (size_t i = 1; i < plan->contour_count; i += 3)
        request.level = VFR_MAX(request.level, plan->contours[i]);
    request.seeds = &water->flood;
    double escape[3];
    VfrFloodOutcome outcome = vfr_flood(&water->highest, sampler, &request, escape);
    if (outcome == VFR_FLOOD_HOLDS) return true;
    if (outcome == VFR_FLOOD_NO_MEMORY ||
        !vfr_find_spill(&water->highest, sampler, request, plan->level, NULL))
        return VFR_FAIL_MEMORY(error);
    return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                    "water cannot have stood at this pool's watermark of %.3f m, as the highest level that "
                    "holds is %.3f m",
                    request.level, water->highest.level);
}

// Water that starts above its level falls to the floor first.
static bool fill(VfrWater *water, VfrSampler *sampler, VfrError *error) {
    const VfrPoolPlan *plan = water->plan;
    const double *at = plan->at;
    VfrProbe down = {{at[0], at[1], at[2]}, {0, 0, -1}, at[2] - plan->within.low[2] + START_LIFT};
    VfrProbeHit bed;
    bool is_air;
    if (!find_air(sampler, down.from, &is_air)) return VFR_FAIL_MEMORY(error);
    if (!is_air) down.from[2] += START_LIFT;
    if (!find_air(sampler, down.from, &is_air) || !vfr_probe(sampler, &down, &bed))
        return VFR_FAIL_MEMORY(error);
    if (!is_air)
        return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                        "this pool starts inside rock, at (%.2f, %.2f, %.2f) m; move it into the air of the "
                        "hollow that it is to fill",
                        at[0], at[1], at[2]);
    double bed_level = down.from[2] - bed.distance;
    VfrSpill spill;
    VfrFloodRequest request = {{at[0], at[1], at[2]}, plan->level, .within = plan->within};
    VfrFloodOutcome outcome = bed_level - START_LIFT < plan->level
                                  ? vfr_flood(&water->flood, sampler, &request, spill.escape)
                                  : VFR_FLOOD_HOLDS;
    if (outcome == VFR_FLOOD_ESCAPES)
        return vfr_find_spill(&water->flood, sampler, request, bed_level - START_LIFT, &spill)
                   ? refuse_leak(plan, &water->flood, &spill, error)
                   : VFR_FAIL_MEMORY(error);
    if (outcome == VFR_FLOOD_HOLDS && vfr_box_is_empty(&water->flood.box))
        return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                        "this pool has no water, as its level is %.3f m and the floor under its start is at "
                        "%.3f m; raise the level",
                        plan->level, bed_level);
    if (outcome != VFR_FLOOD_HOLDS) return VFR_FAIL_MEMORY(error);
    if (plan->crust >= 0 && !fill_to_watermarks(water, sampler, request, error)) return false;
    vfr_find_zone(water, sampler->world);
    return true;
}

static void empty(VfrWater *water, const VfrAllocator *allocator) {
    vfr_flood_free(&water->flood, allocator);
    vfr_flood_free(&water->highest, allocator);
    for (size_t i = 0; i < water->trials.count; i++) vfr_flood_free(&water->trials.items[i], allocator);
    vfr_free(allocator, water->trials.items);
}

static const VfrWater *first_to_meet(const VfrWaters *waters, const VfrFlood *flood) {
    const VfrWater *first = NULL;
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(other, &search, waters, &flood->box)
        if ((!first || other < first) && vfr_floods_meet(&other->flood, flood)) first = other;
    return first;
}

static void set_place(VfrWaters *waters, const VfrLayout *layout, size_t place) {
    waters->map->places[waters->pools[place].plan - layout->pools.items] = (uint32_t)place + 1;
}

// A second pool in the same water adds nothing. A distant layout may lack a pool's hollow, and then the pool.
static bool add_pool(VfrWaters *waters, const VfrPoolPlan *plan, VfrSampler *sampler, VfrError *error) {
    const VfrWater *known = vfr_water_at(waters, plan->at);
    bool is_air = false;
    if (known && known->plan->level == plan->level && !find_air(sampler, plan->at, &is_air))
        return VFR_FAIL_MEMORY(error);
    if (is_air) return true;
    VfrWater *water = &waters->pools[waters->count];
    *water = (VfrWater){plan, .flood.box = VFR_EMPTY_BOX, .highest.box = VFR_EMPTY_BOX,
                        .wanted_level = plan->level};
    bool done = fill(water, sampler, error);
    const VfrWater *other = done ? first_to_meet(waters, &water->flood) : NULL;
    if (done && !other) return set_place(waters, &sampler->world->layout, waters->count++), true;
    if (other)
        done =
            other->flood.level == water->flood.level ||
            VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                     "this pool is at %.3f m, but is connected with the one on line %u, which is at %.3f m; "
                     "give them one level, or put rock between them",
                     plan->level, other->plan->site.line, other->plan->level);
    empty(water, &sampler->world->allocator);
    if (done || (error->status == VFR_ERROR_REQUIREMENT && sampler->world->layout.lacks_detail)) return true;
    error->site = plan->site;
    return false;
}

const double *vfr_find_drowning(const VfrFlood *flood, const VfrRoute *route) {
    for (size_t i = 0; !vfr_box_is_empty(&flood->box) && i < route->point_count; i++) {
        const double *at = route->points[i];
        double deepest[3] = {at[0], at[1], at[2] + route->wade + START_LIFT}, apart = 0;
        for (int k = 0; k < 2; k++)
            apart = VFR_MAX(apart, VFR_MAX(flood->box.low[k] - at[k], at[k] - flood->box.high[k]));
        if (deepest[2] < flood->level && vfr_flood_is_near(flood, deepest, 1)) return at;
        i += (size_t)(VFR_MAX(apart - 1, 0) / LONGEST_ROUTE_STEP);
    }
    return NULL;
}

static bool check_route(const VfrWaters *waters, const VfrRoute *route, VfrError *error) {
    for (const VfrWater *water = waters->pools; water < waters->pools + waters->count; water++) {
        const double *at = vfr_find_drowning(&water->flood, route);
        if (!at) continue;
        vfr_error_set(
            error, VFR_ERROR_ROUTE,
            "route `%s` is %.2f m under the pool on line %u at (%.2f, %.2f, %.2f) m, and its walker "
            "wades %.2f m; lower the pool's level, or give the walker a deeper `wade`",
            route->name, water->flood.level - at[2], water->plan->site.line, at[0], at[1], at[2],
            route->wade);
        error->site = route->site;
        return false;
    }
    return true;
}

static int compare_plans(const void *left, const void *right) {
    const VfrPoolPlan *a = ((const VfrWater *)left)->plan, *b = ((const VfrWater *)right)->plan;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : (a > b) - (a < b);
}

VfrWaters *vfr_waters_allocate(const VfrPoolMap *map, size_t count, const VfrAllocator *allocator) {
    VfrWaters *waters = vfr_allocate(allocator, 1, sizeof *waters + count * sizeof(VfrWater));
    if (!waters) return NULL;
    atomic_init(&waters->holds, 1);
    waters->map = map;
    return waters;
}

bool vfr_waters_create(VfrSampler *sampler, VfrArena *arena, VfrWaters **result, VfrError *error) {
    const VfrLayout *layout = &sampler->world->layout;
    VfrError unwanted;
    if (!error) error = &unwanted;
    const VfrPoolMap *map = map_pools(sampler->world, arena);
    VfrWaters *waters = *result =
        map ? vfr_waters_allocate(map, layout->pools.count, &sampler->world->allocator) : NULL;
    if (!waters) return VFR_FAIL_MEMORY(error);
    for (size_t i = 0; i < layout->pools.count; i++)
        if (!add_pool(waters, &layout->pools.items[i], sampler, error)) return false;
    qsort(waters->pools, waters->count, sizeof(VfrWater), compare_plans);
    for (size_t i = 0; i < waters->count; i++) set_place(waters, layout, i);
    for (size_t i = 0; i < layout->routes.count; i++)
        if (!check_route(waters, &layout->routes.items[i], error)) return false;
    return true;
}

void vfr_waters_release(VfrWaters *waters, const VfrAllocator *allocator) {
    if (!waters || atomic_fetch_sub_explicit(&waters->holds, 1, memory_order_acq_rel) > 1) return;
    for (size_t i = 0; i < waters->count; i++) empty(&waters->pools[i], allocator);
    vfr_free(allocator, waters);
}

const VfrWater *vfr_water_with_id(const VfrWaters *waters, uint64_t id) {
    size_t low = 0, high = waters->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (waters->pools[middle].plan->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return &waters->pools[low];
}

const VfrWater *vfr_water_at(const VfrWaters *waters, const double point[3]) {
    const VfrWater *lowest = NULL;
    VfrWaterSearch search;
    VFR_EACH_WATER_NEAR(water, &search, waters, &VFR_POINT_BOX(point)) {
        double level = water->flood.level, least = lowest ? lowest->flood.level : INFINITY;
        if (point[2] < level && (level < least || (lowest && level == least && water < lowest)) &&
            vfr_flood_is_near(&water->flood, point, 1))
            lowest = water;
    }
    return lowest;
}
