#include "runtime/world/sampler.h"

#include "runtime/world/marked.h"

#include <stdlib.h>

VfrSampler *vfr_sampler_create(const VfrWorld *world) {
    VfrSampler *sampler = vfr_allocate(&world->allocator, 1, sizeof *sampler + world->scratch_size);
    if (sampler) *sampler = (VfrSampler){.world = world, .edits = world->edits, .scratch = sampler + 1};
    return sampler;
}

void vfr_sampler_destroy(VfrSampler *sampler) {
    if (!sampler) return;
    const VfrAllocator *allocator = &sampler->world->allocator;
    vfr_free(allocator, sampler->found.items);
    vfr_free(allocator, (void *)sampler->marks.items);
    vfr_free(allocator, sampler->boxes.items);
    vfr_free(allocator, sampler);
}

void vfr_evaluate(VfrSampler *sampler, const VfrFeature *feature, VfrEvaluator evaluator,
                  const double *settings, const double *const *inputs, void *const *outputs, size_t count) {
    if (evaluator != VFR_BOUNDS && evaluator != VFR_SPANS)
        *(feature->role <= VFR_THIN ? &sampler->field_evaluations : &sampler->paint_evaluations) += count;
    if (!count) return;
    VfrCall call = {evaluator, settings, inputs, outputs, vfr_padded_count(count)};
    if (vfr_mark_of(feature)) {
        vfr_evaluate_mark(sampler, vfr_mark_of(feature), &call);
        return;
    }
    vfr_run_kernel(sampler, feature->kernel, sampler->world->layout.uniforms.items + feature->first_uniform,
                   &call);
    if (sampler->edits && sampler->marks.count && feature->stage >= VFR_STAGE_OF_PLUGS &&
        feature->role == VFR_SOLID)
        vfr_wear_away(sampler, feature, &call);
}

uint32_t vfr_evaluator_cost(const VfrSampler *sampler, const VfrFeature *feature, VfrEvaluator evaluator) {
    enum { COST_OF_FORM = 30 };
    const VfrMark *mark = vfr_mark_of(feature);
    if (mark && !vfr_brush_of(mark)) return COST_OF_FORM;
    const VfrProgram *program =
        &sampler->world->module->kernels[(mark ? mark->brush : feature)->kernel].evaluators[evaluator];
    return program->length - program->invariant_length;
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

static bool apply_edits(VfrSampler *sampler, const VfrBox *box, unsigned roles) {
    VfrIndexList *found = &sampler->found;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const VfrFeature *feature = vfr_feature(sampler, found->items[i]);
        if (feature->role != VFR_THIN ||
            !vfr_edits_is_gone(sampler->edits, feature->id, &VFR_POINT_BOX(feature->anchor)))
            found->items[kept++] = found->items[i];
    }
    found->count = kept;
    if (!(roles >> VFR_SOLID & 1)) return true;
    if (!vfr_edits_list(sampler->edits, false, box, &sampler->marks) ||
        !VFR_RESERVE(&sampler->world->allocator, *found, kept + sampler->marks.count))
        return false;
    vfr_sort_marks(&sampler->marks);
    for (uint32_t i = 0; i < sampler->marks.count; i++) found->items[found->count++] = VFR_FIRST_MARK + i;
    return true;
}

bool vfr_find_features(VfrSampler *sampler, const VfrBox *box, unsigned roles) {
    const VfrWorld *world = sampler->world;
    VfrIndexList *found = &sampler->found;
    if (roles >> VFR_SOLID & 1) sampler->marks.count = 0;
    if (!vfr_index_find(&world->index, box, found, &world->allocator)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (roles >> world->layout.features.items[found->items[i]].role & 1 &&
            !(sampler->is_hidden && sampler->is_hidden[found->items[i]]))
            found->items[kept++] = found->items[i];
    found->count = kept;
    return !sampler->edits || apply_edits(sampler, box, roles);
}

void vfr_drop_stage(VfrSampler *sampler, uint32_t stage) {
    VfrIndexList *found = &sampler->found;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] >= VFR_FIRST_MARK || vfr_feature(sampler, found->items[i])->stage != stage)
            found->items[kept++] = found->items[i];
    found->count = kept;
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
    VfrBox part = *box;
    vfr_box_clip(&part, vfr_extent(sampler, feature));
    VfrVerdict verdict = judge_by_octants(sampler, vfr_feature(sampler, feature), &part, width);
    return verdict == VFR_INSIDE && !vfr_box_holds(&part, box) ? VFR_UNDECIDED : verdict;
}

static void reverse(uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t number = numbers[i];
        numbers[i] = numbers[count - 1 - i], numbers[count - 1 - i] = number;
    }
}

void vfr_sort_found(VfrSampler *sampler) {
    VfrIndexList *found = &sampler->found;
    if (found->count > 1) qsort(found->items, found->count, sizeof *found->items, vfr_compare_numbers);
    // The marks are now last, and change places with the features that win over them.
    size_t marks = found->count;
    while (marks && found->items[marks - 1] >= VFR_FIRST_MARK) marks--;
    if (marks == found->count) return;
    size_t late = marks;
    while (late && vfr_feature(sampler, found->items[late - 1])->stage >= VFR_STAGE_OF_SUPPORTS) late--;
    reverse(found->items + late, marks - late);
    reverse(found->items + marks, found->count - marks);
    reverse(found->items + late, found->count - late);
}

bool vfr_cull_by_bounds(VfrSampler *sampler, const VfrBox *box, double width) {
    VfrIndexList *found = &sampler->found;
    vfr_sort_found(sampler);
    bool is_air = false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const VfrFeature *feature = vfr_feature(sampler, found->items[i]);
        // Rock with a material of its own shows where a dig cuts it, although it makes no surface.
        bool may_be_cut =
            sampler->marks.count && !vfr_feature_is_air(feature) && feature->material != VFR_HOST_ROCK;
        if (!kept && vfr_feature_is_air(feature) == is_air && !may_be_cut) continue;
        VfrVerdict verdict = vfr_judge_feature(sampler, found->items[i], box, width);
        if (verdict == VFR_INSIDE) kept = 0, is_air = vfr_feature_is_air(feature);
        if (verdict == VFR_UNDECIDED || (verdict == VFR_INSIDE && may_be_cut))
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
