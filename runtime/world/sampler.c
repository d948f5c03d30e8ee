#include "runtime/world/sampler.h"

#include <stdlib.h>

VfrSampler *vfr_sampler_create(const VfrWorld *world) {
    VfrSampler *sampler = vfr_allocate(&world->allocator, 1, sizeof *sampler + world->scratch_size);
    if (sampler) *sampler = (VfrSampler){.world = world, .scratch = sampler + 1};
    return sampler;
}

void vfr_sampler_destroy(VfrSampler *sampler) {
    if (!sampler) return;
    const VfrAllocator *allocator = &sampler->world->allocator;
    vfr_free(allocator, sampler->found.items);
    vfr_free(allocator, sampler->boxes.items);
    vfr_free(allocator, sampler);
}

void vfr_evaluate(VfrSampler *sampler, const VfrFeature *feature, VfrEvaluator evaluator,
                  const double *settings, const double *const *inputs, void *const *outputs, size_t count) {
    const VfrWorld *world = sampler->world;
    const VfrScalar *uniforms = world->layout.uniforms.items + feature->first_uniform;
    if (evaluator != VFR_BOUNDS && evaluator != VFR_SPANS)
        *(feature->role <= VFR_THIN ? &sampler->field_evaluations : &sampler->paint_evaluations) += count;
    if (!count) return;
    count = vfr_padded_count(count);
    if (world->natives) {
        world->natives[feature->kernel].evaluators[evaluator](uniforms, settings, inputs, outputs, count);
    } else {
        const VfrRoutine *routine = &world->routines[feature->kernel * VFR_EVALUATOR_COUNT + evaluator];
        VfrInterpret *interpret = VFR_PICK_VARIANT(vfr_interpret, world->instruction_set);
        interpret(routine, sampler->scratch, uniforms, settings, inputs, outputs, count);
    }
}

void vfr_judge_boxes(VfrSampler *sampler, const VfrFeature *feature, const double widths[2],
                     const VfrBox *boxes, size_t count, uint8_t *verdicts) {
    enum { CHUNK = 128 };
    double corners[6][CHUNK];
    float low[CHUNK], high[CHUNK];
    const double *inputs[6] = {corners[0], corners[1], corners[2], corners[3], corners[4], corners[5]};
    for (size_t first = 0; first < count; first += CHUNK) {
        size_t size = VFR_MIN(count - first, CHUNK);
        for (size_t i = 0; i < vfr_padded_count(size); i++) {
            const VfrBox *box = &boxes[first + VFR_MIN(i, size - 1)];
            for (int k = 0; k < 3; k++) corners[k][i] = box->low[k], corners[3 + k][i] = box->high[k];
        }
        vfr_evaluate(sampler, feature, VFR_BOUNDS, widths, inputs, (void *[]){low, high}, size);
        for (size_t i = 0; i < size; i++)
            verdicts[first + i] = low[i] >= 0 ? VFR_OUTSIDE : high[i] < 0 ? VFR_INSIDE : VFR_UNDECIDED;
    }
}

bool vfr_find_features(VfrSampler *sampler, const VfrBox *box, unsigned roles) {
    const VfrWorld *world = sampler->world;
    VfrIndexList *found = &sampler->found;
    if (!vfr_index_find(&world->index, box, found, &world->allocator)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (roles >> world->layout.features.items[found->items[i]].role & 1 &&
            !(sampler->is_hidden && sampler->is_hidden[found->items[i]]))
            found->items[kept++] = found->items[i];
    found->count = kept;
    return true;
}

void vfr_drop_stage(VfrSampler *sampler, uint32_t stage) {
    VfrIndexList *found = &sampler->found;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (sampler->world->layout.features.items[found->items[i]].stage != stage)
            found->items[kept++] = found->items[i];
    found->count = kept;
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Eight octants cost the same as one box, and their bounds are tighter.
static VfrVerdict judge_by_octants(VfrSampler *sampler, const VfrFeature *feature, const VfrBox *box,
                                   double width) {
    VfrBox octants[8];
    uint8_t verdicts[8];
    for (int i = 0; i < 8; i++) {
        octants[i] = *box;
        for (int k = 0; k < 3; k++)
            (i >> k & 1 ? octants[i].low : octants[i].high)[k] = (box->low[k] + box->high[k]) / 2;
    }
    vfr_judge_boxes(sampler, feature, (double[]){width, width}, octants, 8, verdicts);
    for (int i = 1; i < 8; i++)
        if (verdicts[i] != verdicts[0]) return VFR_UNDECIDED;
    return verdicts[0];
}

VfrVerdict vfr_judge_feature(VfrSampler *sampler, uint32_t feature, const VfrBox *box, double width) {
    const VfrWorld *world = sampler->world;

    VfrBox part = *box;
    vfr_box_clip(&part, &world->extents[feature]);
    VfrVerdict verdict = judge_by_octants(sampler, &world->layout.features.items[feature], &part, width);
    return verdict == VFR_INSIDE && !vfr_box_holds(&part, box) ? VFR_UNDECIDED : verdict;
}

void vfr_sort_found(VfrSampler *sampler) {
    VfrIndexList *found = &sampler->found;
    if (found->count > 1) qsort(found->items, found->count, sizeof *found->items, compare_numbers);
}

bool vfr_cull_by_bounds(VfrSampler *sampler, const VfrBox *box, double width) {
    const VfrWorld *world = sampler->world;
    VfrIndexList *found = &sampler->found;
    vfr_sort_found(sampler);
    bool is_air = false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const VfrFeature *feature = &world->layout.features.items[found->items[i]];
        if (!kept && vfr_feature_is_air(feature) == is_air) continue;
        VfrVerdict verdict = vfr_judge_feature(sampler, found->items[i], box, width);
        if (verdict == VFR_INSIDE)
            kept = 0, is_air = vfr_feature_is_air(feature);
        else if (verdict != VFR_OUTSIDE)
            found->items[kept++] = found->items[i];
    }
    found->count = kept;
    return is_air;
}

bool vfr_cull_features(VfrSampler *sampler, const VfrBox *box, double width) {
    if (!sampler->world->is_reference) return vfr_cull_by_bounds(sampler, box, width);
    vfr_sort_found(sampler);
    return false;
}
