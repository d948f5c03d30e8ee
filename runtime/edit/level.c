// An edit that sets a pool's level leaves only a note. The water follows from the snapshot.
#include "runtime/edit/effect.h"
#include "runtime/water/refill.h"

bool vfr_set_level(VfrWork *work, const VfrCommand *command, VfrEffect *effect) {
    const VfrWorld *world = vfr_atlas_near(work->atlas);
    double at[3];
    for (int k = 0; k < 3; k++) at[k] = (double)command->form.at[k] * VFR_EDIT_QUANTUM;
    if (world->layout.is_partial)
        return VFR_FAIL(work->error, VFR_ERROR_ARGUMENT, "the pools of an endless cave keep their levels");
    const VfrWater *water = vfr_water_over(world->waters, at);
    if (!water)
        return VFR_FAIL(work->error, VFR_ERROR_ARGUMENT,
                        "the recipe has no pool at (%g, %g); `at` is a spot on the map, and the new level",
                        at[0], at[1]);
    const VfrPoolPlan *plan = water->plan;
    VfrBox level = VFR_POINT_BOX(((double[]){plan->at[0], plan->at[1], at[2]}));
    if (!vfr_box_holds(&plan->within, &level))
        return VFR_FAIL(work->error, VFR_ERROR_LIMIT,
                        "this pool reaches from %.2f m to %.2f m, and not to %g m", plan->within.low[2],
                        plan->within.high[2], at[2]);
    return vfr_leave_mark(work, effect, vfr_make_note(work, VFR_MARK_LEVEL, plan->id, &level),
                          (uint64_t)command->form.at[2]);
}
