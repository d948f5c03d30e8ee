#include "runtime/edit/merge.h"

static bool exchange(VfrEdits *draft, const VfrMarkList *removed, const VfrMarkList *added) {
    for (size_t i = 0; i < added->count; i++)
        if (!vfr_edits_add(draft, added->items[i])) return false;
    for (size_t i = 0; i < removed->count; i++)
        if (!vfr_edits_remove(draft, removed->items[i])) return false;
    return true;
}

bool vfr_revert_merge(VfrEdits *draft, const VfrMerge *merge) {
    return exchange(draft, &merge->layers, &merge->merged);
}

void vfr_merge_free(VfrMerge *merge, const VfrAllocator *allocator) {
    vfr_release_marks(&merge->merged, allocator);
    vfr_release_marks(&merge->layers, allocator);
}

// Takes over the hold on the layer, and drops it if later marks have left nothing of it.
static bool keep_layer(VfrWork *work, VfrEffect *effect, VfrMark *layer, VfrMerge *merge) {
    bool has_inside, has_outside;
    if (!layer) return false;
    vfr_grid_signs(&layer->grid, &layer->extent, &has_inside, &has_outside);
    vfr_settle_mark(layer, effect->draft, work->cell);
    layer->order = effect->next_order++;
    layer->feature.id = vfr_hash_mark(layer);
    if (has_inside && vfr_list_mark(&merge->layers, layer, work->allocator)) return true;
    vfr_mark_release(layer, work->allocator);
    return !has_inside || VFR_FAIL_MEMORY(work->error);
}

static bool merge_plot(VfrWork *work, VfrEffect *effect, VfrMerge *merge) {
    VfrPlot plot = merge->plot;
    size_t count;
    VfrMark *const *marks = vfr_edits_in_plot(effect->draft, plot, &count);
    bool is_used[VFR_MATERIAL_SLOTS] = {false};
    for (size_t i = 0; i < count; i++) {
        if (!vfr_can_merge(marks[i], work->cell)) continue;
        if (!vfr_list_mark(&merge->merged, marks[i], work->allocator)) return VFR_FAIL_MEMORY(work->error);
        is_used[vfr_mark_hold(marks[i])->feature.material] = true;
    }
    VfrBox hull = vfr_hull_of_marks(&merge->merged, false);
    VfrMarkList near = {0};
    bool done = vfr_edits_list(effect->draft, false, &hull, &near) || VFR_FAIL_MEMORY(work->error);
    vfr_sort_marks(&near);
    for (int material = 0; done && material < VFR_MATERIAL_SLOTS; material++)
        done = !is_used[material] ||
               keep_layer(work, effect, vfr_make_layer(work, effect->draft, &near, plot, (uint8_t)material),
                          merge);
    vfr_free(work->allocator, (void *)near.items);
    return done && (exchange(effect->draft, &merge->merged, &merge->layers) || VFR_FAIL_MEMORY(work->error));
}

static bool is_full(const VfrEdits *edits, VfrPlot plot, double cell) {
    size_t count, unmerged = 0;
    VfrMark *const *marks = vfr_edits_in_plot(edits, plot, &count);
    for (size_t i = 0; i < count; i++) unmerged += !marks[i]->is_merged && vfr_can_merge(marks[i], cell);
    return unmerged >= VFR_MARKS_BEFORE_MERGE;
}

bool vfr_merge_full_plots(VfrWork *work, VfrEffect *effect, uint64_t time, VfrMergeList *merges) {
    for (size_t i = 0; i < effect->marks.count; i++) {
        const VfrMark *mark = effect->marks.items[i];
        if (vfr_is_note(mark) || !is_full(effect->draft, mark->plot, work->cell)) continue;
        if (!VFR_PUSH(work->allocator, *merges, ((VfrMerge){time, .plot = mark->plot})))
            return VFR_FAIL_MEMORY(work->error);
        if (!merge_plot(work, effect, &merges->items[merges->count - 1])) return false;
    }
    return true;
}
