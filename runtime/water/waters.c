#include "runtime/water/waters.h"

#include "runtime/water/rock.h"
#include "runtime/water/spill.h"
#include "runtime/world/query.h"

#include <stdlib.h>
#include <string.h>

enum { OUTLINE_HALVINGS = 7, ZONE_SPANS = 4 };

#define START_LIFT 0.01 // metres, so that a pool may start on the very floor

typedef VFR_ARRAY(VfrBracket) Brackets;

// The crossed sides of a square of samples, in order round it. Each two make a leg.
static bool bracket_square(const VfrFlood *flood, int32_t x, int32_t y, Brackets *brackets,
                           const VfrAllocator *allocator) {
    const int32_t xs[] = {x, x + 1, x + 1, x}, ys[] = {y, y, y + 1, y + 1};
    bool is_wet[4];
    for (int i = 0; i < 4; i++) is_wet[i] = vfr_is_wet(flood, xs[i], ys[i], 0);
    for (int turn = 0; turn < 4; turn++) {
        int from = (turn + (is_wet[0] ? 3 : 0)) % 4, to = (from + 1) % 4;
        if (is_wet[from] == is_wet[to]) continue;
        VfrBracket bracket;
        vfr_flood_position(flood, xs[from], ys[from], 0, is_wet[from] ? bracket.air : bracket.rock);
        vfr_flood_position(flood, xs[to], ys[to], 0, is_wet[to] ? bracket.air : bracket.rock);
        if (!VFR_PUSH(allocator, *brackets, bracket)) return false;
    }
    return true;
}

// A square on the shore has a wet corner beside a dry one, and is taken from the first wet corner that it
// has.
static bool bracket_shore(const VfrFlood *flood, Brackets *brackets, const VfrAllocator *allocator) {
    for (size_t index = 0; index < flood->bricks.count; index++) {
        const VfrWaterBrick *brick = &flood->bricks.items[index];
        uint64_t inland = brick->wet[0] == UINT64_MAX ? UINT64_C(0x007e7e7e7e7e7e00) : 0;
        for (uint64_t wet = brick->at[2] ? 0 : brick->wet[0] & ~inland; wet; wet &= wet - 1) {
            int bit = __builtin_ctzll(wet);
            int32_t x = VFR_BRICK_SAMPLES * brick->at[0] + bit % VFR_BRICK_SAMPLES,
                    y = VFR_BRICK_SAMPLES * brick->at[1] + bit / VFR_BRICK_SAMPLES;
            for (int corner = 0; corner < 4; corner++) {
                int32_t west = x - corner % 2, south = y - corner / 2, earlier = 0;
                while (earlier < corner && !vfr_is_wet(flood, west + earlier % 2, south + earlier / 2, 0))
                    earlier++;
                if (earlier == corner && !bracket_square(flood, west, south, brackets, allocator))
                    return false;
            }
        }
    }
    return true;
}

bool vfr_survey_shore(VfrWater *water, VfrSampler *sampler) {
    const VfrAllocator *allocator = &sampler->world->allocator;
    const VfrFlood *flood = &water->flood;
    double margin = ZONE_SPANS * vfr_shore_span(sampler->world);
    if (!(water->holds = vfr_allocate(allocator, 1, sizeof *water->holds))) return false;
    atomic_init(water->holds, 1);
    VfrBox heights = water->zone = flood->box;
    if (vfr_box_is_empty(&heights)) return true;
    for (size_t i = 0; i < water->plan->contour_count; i++) {
        heights.low[2] = VFR_MIN(heights.low[2], water->plan->contours[i]);
        heights.high[2] = VFR_MAX(heights.high[2], water->plan->contours[i]);
    }
    water->zone = vfr_box_grown(&heights, margin);
    Brackets brackets = {0};
    bool done = bracket_shore(flood, &brackets, allocator) &&
                VFR_RESERVE(allocator, water->outline, brackets.count / 2) &&
                vfr_find_features(sampler, &water->zone, 1 << VFR_SOLID);
    if (done) {
        vfr_sort_found(sampler);
        vfr_narrow_brackets(sampler, brackets.items, brackets.count, OUTLINE_HALVINGS);
        water->outline.count = brackets.count / 2;
        for (size_t i = 0; i < 2 * water->outline.count; i++)
            for (int k = 0; k < 2; k++)
                water->outline.items[i / 2].ends[i % 2][k] =
                    (brackets.items[i].air[k] + brackets.items[i].rock[k]) / 2;
    }
    vfr_free(allocator, brackets.items);
    return done;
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
    double bed_level = down.from[2] - bed.distance, escape[3];
    VfrFloodRequest request = {{at[0], at[1], at[2]}, plan->level, .within = plan->within};
    VfrFloodOutcome outcome = bed_level - START_LIFT < plan->level
                                  ? vfr_flood(&water->flood, sampler, &request, escape)
                                  : VFR_FLOOD_HOLDS;
    if (outcome == VFR_FLOOD_ESCAPES) {
        VfrSpill spill;
        vfr_flood_free(&water->flood, &sampler->world->allocator);
        return vfr_find_spill(&water->flood, sampler, request, bed_level - START_LIFT, &spill)
                   ? refuse_leak(plan, &water->flood, &spill, error)
                   : VFR_FAIL_MEMORY(error);
    }
    if (outcome == VFR_FLOOD_HOLDS && vfr_box_is_empty(&water->flood.box))
        return VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                        "this pool has no water, as its level is %.3f m and the floor under its start is at "
                        "%.3f m; raise the level",
                        plan->level, bed_level);
    return (outcome == VFR_FLOOD_HOLDS && vfr_survey_shore(water, sampler)) || VFR_FAIL_MEMORY(error);
}

static void empty(VfrWater *water, const VfrAllocator *allocator) {
    if (water->holds && atomic_fetch_sub_explicit(water->holds, 1, memory_order_acq_rel) > 1) return;
    vfr_flood_free(&water->flood, allocator);
    vfr_free(allocator, water->outline.items);
    vfr_free(allocator, (void *)water->holds);
}

// A second pool in the same water adds nothing. A distant layout may lack a pool's hollow, and then the pool.
static bool add_pool(VfrWaters *waters, const VfrPoolPlan *plan, VfrSampler *sampler, VfrError *error) {
    const VfrWater *known = vfr_water_at(waters, plan->at);
    bool is_air = false;
    if (known && known->plan->level == plan->level && !find_air(sampler, plan->at, &is_air))
        return VFR_FAIL_MEMORY(error);
    if (is_air) return true;
    VfrWater *water = &waters->pools[waters->count];
    *water = (VfrWater){plan, .flood.box = VFR_EMPTY_BOX, .wanted_level = plan->level, .is_full = true};
    bool done = fill(water, sampler, error), is_new = done;
    for (const VfrWater *other = waters->pools; is_new && other < water; other++) {
        if (!vfr_floods_meet(&other->flood, &water->flood)) continue;
        is_new = false;
        done =
            other->flood.level == water->flood.level ||
            VFR_FAIL(error, VFR_ERROR_REQUIREMENT,
                     "this pool is at %.3f m, but is connected with the one on line %u, which is at %.3f m; "
                     "give them one level, or put rock between them",
                     plan->level, other->plan->site.line, other->plan->level);
    }
    if (is_new) return waters->count++, true;
    empty(water, &sampler->world->allocator);
    if (done || (error->status == VFR_ERROR_REQUIREMENT && sampler->world->layout.lacks_detail)) return true;
    error->site = plan->site;
    return false;
}

static bool check_route(const VfrWaters *waters, const VfrRoute *route, VfrError *error) {
    for (size_t i = 0; i < route->point_count; i++) {
        const double *at = route->points[i];
        const VfrWater *water =
            vfr_water_at(waters, (double[]){at[0], at[1], at[2] + route->wade + START_LIFT});
        if (!water) continue;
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

bool vfr_waters_create(VfrSampler *sampler, VfrWaters **result, VfrError *error) {
    const VfrLayout *layout = &sampler->world->layout;
    VfrError unwanted;
    if (!error) error = &unwanted;
    VfrWaters *waters = *result =
        vfr_allocate(&sampler->world->allocator, 1, sizeof *waters + layout->pools.count * sizeof(VfrWater));
    if (!waters) return VFR_FAIL_MEMORY(error);
    for (size_t i = 0; i < layout->pools.count; i++)
        if (!add_pool(waters, &layout->pools.items[i], sampler, error)) return false;
    qsort(waters->pools, waters->count, sizeof(VfrWater), compare_plans);
    for (size_t i = 0; i < layout->routes.count; i++)
        if (!check_route(waters, &layout->routes.items[i], error)) return false;
    return true;
}

void vfr_waters_destroy(VfrWaters *waters, const VfrAllocator *allocator) {
    for (size_t i = 0; waters && i < waters->count; i++) empty(&waters->pools[i], allocator);
    vfr_free(allocator, waters);
}

const VfrWater *vfr_water_at(const VfrWaters *waters, const double point[3]) {
    const VfrWater *lowest = NULL;
    for (size_t i = 0; waters && i < waters->count; i++) {
        const VfrFlood *flood = &waters->pools[i].flood;
        if (point[2] < flood->level && (!lowest || flood->level < lowest->flood.level) &&
            vfr_flood_is_near(flood, point, 1))
            lowest = &waters->pools[i];
    }
    return lowest;
}

double vfr_distance_to_shore(const VfrWater *water, const double point[3]) {
    double least = INFINITY;
    for (size_t i = 0; i < water->outline.count; i++) {
        const double *from = water->outline.items[i].ends[0], *to = water->outline.items[i].ends[1];
        double x = point[0] - from[0], y = point[1] - from[1], east = to[0] - from[0],
               north = to[1] - from[1];
        double share = (x * east + y * north) / (east * east + north * north + 1e-30);
        share = VFR_MIN(VFR_MAX(share, 0), 1);
        x -= share * east, y -= share * north;
        least = VFR_MIN(least, x * x + y * y);
    }
    return sqrt(least);
}
