// One thread's means of asking a world's features about points and boxes, whichever back end runs
// them. Unless it says otherwise, a function here needs the runtime's floating-point mode.
#ifndef VFR_WORLD_SAMPLER_H
#define VFR_WORLD_SAMPLER_H

#include "runtime/marks/edits.h"
#include "runtime/world/world.h"

typedef VFR_ARRAY(VfrBox) VfrBoxList;

typedef struct {
    const VfrWorld *world;
    const VfrEdits *edits; // that searches see; NULL for none. Whoever sets it keeps a hold on it.
    const bool *is_hidden; // for each of the world's features, whether searches pass it over; NULL for none
    void *scratch;
    VfrIndexList found; // features, as the last search left them
    VfrMarkList marks;  // that the last search for solids found, in order
    VfrBoxList boxes;
    uint64_t field_evaluations, paint_evaluations; // points of rock and air, and of deposits and tints
} VfrSampler;

// NULL if memory runs out.
VfrSampler *vfr_sampler_create(const VfrWorld *world);
void vfr_sampler_destroy(VfrSampler *sampler);

// An edit's mark is found as a feature, whose number is this and its place in `marks`. That number lasts only
// until the next search for solids.
#define VFR_FIRST_MARK 0x80000000u

// The feature with a number that a search found, and a box outside which it is absent.
static inline const VfrFeature *vfr_feature(const VfrSampler *sampler, uint32_t number) {
    return number < VFR_FIRST_MARK ? &sampler->world->layout.features.items[number]
                                   : &sampler->marks.items[number - VFR_FIRST_MARK]->feature;
}

static inline const VfrBox *vfr_extent(const VfrSampler *sampler, uint32_t number) {
    return number < VFR_FIRST_MARK ? &sampler->world->extents[number]
                                   : &sampler->marks.items[number - VFR_FIRST_MARK]->extent;
}

static inline size_t vfr_padded_count(size_t count) {
    return (count + VFR_MAX_LANES - 1) / VFR_MAX_LANES * VFR_MAX_LANES;
}

// The arguments of an evaluator. The count is padded.
typedef struct {
    VfrEvaluator evaluator;
    const double *settings;
    const double *const *inputs;
    void *const *outputs;
    size_t count;
} VfrCall;

static inline void vfr_run_kernel(VfrSampler *sampler, uint32_t kernel, const VfrScalar *uniforms,
                                  const VfrCall *call) {
    const VfrWorld *world = sampler->world;
    if (world->natives) {
        world->natives[kernel].evaluators[call->evaluator](uniforms, call->settings, call->inputs,
                                                           call->outputs, call->count);
    } else {
        const VfrRoutine *routine = &world->routines[kernel * VFR_EVALUATOR_COUNT + call->evaluator];
        VfrInterpret *interpret = VFR_PICK_VARIANT(vfr_interpret, world->instruction_set);
        interpret(routine, sampler->scratch, uniforms, call->settings, call->inputs, call->outputs,
                  call->count);
    }
}

// Runs one of a feature's evaluators. The arrays must have room for the padded count.
void vfr_evaluate(VfrSampler *sampler, const VfrFeature *feature, VfrEvaluator evaluator,
                  const double *settings, const double *const *inputs, void *const *outputs, size_t count);

typedef enum { VFR_OUTSIDE, VFR_INSIDE, VFR_UNDECIDED } VfrVerdict;

// Judges boxes by the feature's bounds, for every filter width from widths[0] to widths[1].
void vfr_judge_boxes(VfrSampler *sampler, const VfrFeature *feature, const double widths[2],
                     const VfrBox *boxes, size_t count, uint8_t *verdicts);

// Leaves in `found` the features whose extents touch the box, in no stated order. `roles` has a bit for
// each VfrRole that is wanted. Edits' marks are solids, and the thin shapes that edits broke are left out.
bool vfr_find_features(VfrSampler *sampler, const VfrBox *box, unsigned roles);

// The operations that an evaluator takes for each lane.
uint32_t vfr_evaluator_cost(const VfrSampler *sampler, const VfrFeature *feature, VfrEvaluator evaluator);

// Takes the features of one stage out of `found`.
void vfr_drop_stage(VfrSampler *sampler, uint32_t stage);

// Puts `found` in order of composition.
void vfr_sort_found(VfrSampler *sampler);

// Judges a box by the part of it that lies in the feature's extent.
VfrVerdict vfr_judge_feature(VfrSampler *sampler, uint32_t feature, const VfrBox *box, double width);

// Sorts `found`, and drops the solids that provably make no surface in
// the box. Returns whether the box is air where none of the rest is.
bool vfr_cull_by_bounds(VfrSampler *sampler, const VfrBox *box, double width);

// The same, but the reference drops nothing.
bool vfr_cull_features(VfrSampler *sampler, const VfrBox *box, double width);

// Whether a point is air. Sets the floating-point mode itself. False if memory runs out.
bool vfr_query_point(VfrSampler *sampler, const double point[3], bool *is_air);

// Finds where a ray first passes from air into the lattice's rock, looking once a cell. False if
// memory runs out.
bool vfr_probe(VfrSampler *sampler, const VfrProbe *ray, VfrProbeHit *hit);

#endif
