// The evaluators of edits' marks, and of the features that marks wear away. sampler.c is the only user.
#ifndef VFR_WORLD_MARKED_H
#define VFR_WORLD_MARKED_H

#include "runtime/world/sampler.h"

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

void vfr_evaluate_mark(VfrSampler *sampler, const VfrMark *mark, const VfrCall *call);

// A plug wins over a corridor, which wins over the edits, and yet it can be dug. So a feature of its stage or
// a later one loses whatever the last mark there is not: this takes that from the outputs of its kernel.
void vfr_wear_away(VfrSampler *sampler, const VfrFeature *feature, const VfrCall *call);

#endif
