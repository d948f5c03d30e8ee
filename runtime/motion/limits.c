#include "runtime/motion/limits.h"

#include "runtime/base/vector.h"

enum { RUN = 64 };

#define ROUNDING 1.001   // covers the floats of a kernel's limits and of the fade
#define STEEPEST 0.57735 // where in its width a fade is

VfrExpanse vfr_whole_expanse(const VfrMotionPlan *plan) {
    VfrExpanse whole = {.high[3] = plan->role == VFR_PATTERNS ? (double)VFR_MOST_TICK : plan->ticks};
    // A wave's origin can be anywhere in the box, and one line from it stands for all.
    if (plan->role == VFR_WAVES) return whole.high[0] = 2 * length_of(vector_of(plan->half_size)), whole;
    for (int k = 0; k < 3; k++) whole.low[k] = -(whole.high[k] = plan->half_size[k]);
    return whole;
}

typedef struct {
    double least, most;
} Range;

static Range distance_to(const VfrGuard *guard, const VfrExpanse *expanse) {
    Range squared = {0, 0};
    for (int k = 0; k < 3; k++) {
        double along = 0, spread = 0;
        for (int j = 0; j < 3; j++) {
            along += guard->axes[k][j] * ((expanse->low[j] + expanse->high[j]) / 2 - guard->middle[j]);
            spread += fabs(guard->axes[k][j]) * (expanse->high[j] - expanse->low[j]) / 2;
        }
        double past = fabs(along) - guard->half_size[k], least = VFR_MAX(past - spread, 0),
               most = VFR_MAX(past + spread, 0);
        squared.least += least * least, squared.most += most * most;
    }
    return (Range){sqrt(squared.least), sqrt(squared.most)};
}

typedef struct {
    double value, slope;
} Fade;

// A factor rises with the distance, whose own slope is at most 1. Its slope has one peak, so that is greatest
// at the distance nearest to the peak. The product rule then joins them.
static void multiply(Fade *fade, Range distance, double width) {
    double least = VFR_MIN(distance.least / width, 1), most = VFR_MIN(distance.most / width, 1);
    double steepest = VFR_MIN(VFR_MAX(STEEPEST, least), most), value = VFR_FADE(most * most);
    fade->slope = fade->slope * value + fade->value * 4 * steepest * (1 - steepest * steepest) / width;
    fade->value *= value;
}

static Fade bound_fade(const VfrRegion *region, const VfrExpanse *expanse) {
    const VfrMotionPlan *plan = region->plan;
    Fade fade = {1, 0};
    for (int k = 0; k < 3 && plan->role == VFR_PATTERNS; k++) {
        double nearest = VFR_MAX(VFR_MAX(expanse->low[k], -expanse->high[k]), 0);
        double furthest = VFR_MAX(-expanse->low[k], expanse->high[k]), half = plan->half_size[k];
        multiply(&fade, (Range){VFR_MAX(half - furthest, 0), VFR_MAX(half - nearest, 0)}, plan->fade);
    }
    for (uint32_t i = 0; i < region->fading_count; i++)
        multiply(&fade, distance_to(&region->guards[i], expanse), plan->fade);
    return fade;
}

static void apply_region(const VfrMover *mover, VfrExpanse *expanse) {
    const VfrRegion *region = mover->region;
    Fade fade = bound_fade(region, expanse);
    double sums[VFR_INTRUSION];
    for (int k = 0; k < VFR_INTRUSION; k++)
        sums[k] = expanse->most[k] + mover->wave_share * region->wave_limits[k];
    for (int k = 0; k < VFR_INTRUSION; k++) {
        double most =
            fade.value * sums[k] + (k == VFR_STRETCH && fade.slope > 0 ? fade.slope * sums[VFR_REACH] : 0);
        expanse->most[k] = fade.value > 0 ? (float)(most * ROUNDING) : 0;
    }
    for (uint32_t i = region->fading_count; i < region->guard_count; i++) {
        const VfrGuard *guard = &region->guards[i];
        float intrusion = expanse->most[VFR_REACH] - (float)guard->allowance;
        if (intrusion > expanse->most[VFR_INTRUSION] && distance_to(guard, expanse).least == 0)
            expanse->most[VFR_INTRUSION] = intrusion, expanse->intruded = guard;
    }
}

void vfr_bound_expanses(const VfrMover *mover, VfrExpanse *expanses, size_t count) {
    double ends[8][RUN];
    float limits[3][RUN];
    const double *inputs[] = {ends[0], ends[1], ends[2], ends[4], ends[5], ends[6], ends[3], ends[7]};
    for (size_t first = 0; first < count; first += RUN) {
        size_t size = VFR_MIN(count - first, RUN);
        for (size_t i = 0; i < vfr_padded_count(size); i++) {
            const VfrExpanse *expanse = &expanses[first + VFR_MIN(i, size - 1)];
            for (int k = 0; k < 4; k++) ends[k][i] = expanse->low[k], ends[4 + k][i] = expanse->high[k];
        }
        vfr_run_plan(mover->sampler, mover->plan, VFR_LIMITS, 0, mover->amplitude, inputs,
                     (void *[]){limits[0], limits[1], limits[2]}, size);
        for (size_t i = 0; i < size; i++) {
            VfrExpanse *expanse = &expanses[first + i];
            for (int k = 0; k < VFR_INTRUSION; k++)
                expanse->most[k] = limits[k][i] >= 0 ? limits[k][i] : INFINITY;
            expanse->most[VFR_INTRUSION] = 0, expanse->intruded = NULL;
            if (mover->region) apply_region(mover, expanse);
        }
    }
}

double vfr_bound_reach(VfrSampler *sampler, const VfrMotion *motion, const VfrBox *box) {
    double reach = 0;
    for (size_t i = 0; motion && i < motion->count; i++) {
        const VfrRegion *region = &motion->regions[i];
        const VfrMotionPlan *plan = region->plan;
        VfrBox part = *box;
        vfr_box_clip(&part, &region->proven->box);
        if (vfr_box_is_empty(&part)) continue;
        VfrExpanse octants[8];
        for (int n = 0; n < 8; n++) {
            octants[n] = vfr_whole_expanse(plan);
            for (int k = 0; k < 3; k++) {
                double middle = (part.low[k] + part.high[k]) / 2;
                octants[n].low[k] = (n >> k & 1 ? middle : part.low[k]) - plan->anchor[k];
                octants[n].high[k] = (n >> k & 1 ? part.high[k] : middle) - plan->anchor[k];
            }
        }
        vfr_bound_expanses(&(VfrMover){sampler, plan, region, plan->amplitude, 1}, octants, 8);
        for (int n = 0; n < 8; n++) {
            double most = octants[n].most[VFR_REACH];
            if (most > 0)
                reach = VFR_MAX(reach,
                                VFR_MIN(most + vfr_rounding_of_pose(sampler->world), region->proven->reach));
        }
    }
    return reach;
}
