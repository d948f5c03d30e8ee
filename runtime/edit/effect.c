#include "runtime/edit/effect.h"

#include "runtime/base/hash.h"
#include "runtime/base/vector.h"
#include "runtime/edit/moving.h"

bool vfr_leave_mark(VfrWork *work, VfrEffect *effect, VfrMark *mark, uint64_t changes) {
    if (!mark) return false;
    if (!vfr_list_mark(&effect->marks, mark, work->allocator))
        return vfr_mark_release(mark, work->allocator), VFR_FAIL_MEMORY(work->error);
    vfr_settle_mark(mark, effect->draft, work->cell);
    mark->order = effect->next_order++;
    mark->feature.id = vfr_hash_mix(vfr_hash_mark(mark), changes);
    return vfr_edits_add(effect->draft, mark) || VFR_FAIL_MEMORY(work->error);
}

void vfr_effect_free(VfrEffect *effect, const VfrAllocator *allocator) {
    vfr_release_marks(&effect->marks, allocator);
    vfr_free(allocator, effect->debris.items);
}

enum { CELLS_AROUND_DIG = 2 };

typedef struct {
    VfrWork *work;
    const VfrEdits *before;
    VfrEffect *effect;
    VfrMark *mark;               // held here until it is left
    VfrVolume seen, seen_around; // the points surveyed, and those whose neighbours are too
    VfrVolume air, changed;
} Stroke;

// Finds the points that the shape would change if nothing stood in its way. A dig also needs to know the rock
// around it, which it may cut loose.
static bool find_changed(Stroke *stroke, bool is_dig) {
    VfrWork *work = stroke->work;
    if (!vfr_survey_mark(work, stroke->before, stroke->mark, &stroke->changed)) return false;
    stroke->seen = stroke->changed;
    for (int i = 0; is_dig && i < CELLS_AROUND_DIG; i++) {
        stroke->seen_around = stroke->seen;
        if (!vfr_volume_widen(&stroke->seen, &stroke->seen_around, &work->scratch))
            return VFR_FAIL_MEMORY(work->error);
    }
    if (!vfr_survey_air(work, stroke->before, VFR_ALL_FEATURES, &stroke->seen, &stroke->air)) return false;
    (is_dig ? vfr_volume_drop : vfr_volume_keep)(&stroke->changed, &stroke->air);
    return true;
}

static bool keep_within_limit(Stroke *stroke) {
    VfrWork *work = stroke->work;
    vfr_settle_mark(stroke->mark, stroke->before, work->cell);
    if (!stroke->mark->is_limited) return true;
    VfrBlock block = vfr_block_within(&stroke->before->limit, work->cell);
    VfrVolume within;
    if (!vfr_volume_create(&within, &stroke->changed.block, &work->scratch))
        return VFR_FAIL_MEMORY(work->error);
    if (vfr_block_clip(&block, &within.block))
        VFR_FOR_LINES(block, y, z) vfr_volume_add_run(&within, block.first[0], block.last[0], y, z);
    uint64_t count = vfr_volume_count(&stroke->changed);
    vfr_volume_keep(&stroke->changed, &within);
    if (vfr_volume_count(&stroke->changed) < count) stroke->effect->clipping = VFR_OUT_OF_BOUNDS;
    return true;
}

static bool spare_materials(Stroke *stroke, const VfrMaterialSet *set) {
    VfrWork *work = stroke->work;
    VfrVolume spared;
    if (vfr_set_is_empty(set)) return true;
    if (!vfr_survey_materials(work, stroke->before, &stroke->changed, &(VfrTally){{0}}, set, &spared))
        return false;
    if (!vfr_volume_count(&spared)) return true;
    VfrMark *whole = stroke->mark;
    stroke->mark = vfr_make_sparing(work, stroke->before, whole, &spared, &stroke->air);
    vfr_mark_release(whole, work->allocator);
    vfr_volume_drop(&stroke->changed, &spared);
    stroke->effect->clipping = VFR_SPARED_MATERIAL;
    return stroke->mark != NULL;
}

// Supports and corridors come after every mark, so they clip it by themselves, and this only looks at the
// result.
static bool heed_guards(Stroke *stroke, bool is_dig) {
    VfrVolume air;
    if (!stroke->work->met_guards) return true;
    if (!vfr_survey_air(stroke->work, stroke->effect->draft, is_dig ? VFR_GUARDS_IN_AIR : VFR_GUARDS_IN_ROCK,
                        &stroke->changed, &air))
        return false;
    uint64_t count = vfr_volume_count(&stroke->changed);
    (is_dig ? vfr_volume_keep : vfr_volume_drop)(&stroke->changed, &air);
    if (vfr_volume_count(&stroke->changed) < count) stroke->effect->clipping = VFR_PROTECTED;
    return true;
}

static bool finish_dig(Stroke *stroke, const VfrMaterialSet *spared) {
    VfrWork *work = stroke->work;
    VfrVolume *rock = &stroke->seen, *rim = &stroke->seen_around;
    vfr_volume_invert(rim);
    vfr_volume_drop(rock, &stroke->air);
    vfr_volume_drop(rock, &stroke->changed);
    return vfr_survey_materials(work, stroke->before, &stroke->changed, &stroke->effect->removed, NULL,
                                NULL) &&
           vfr_break_off(work, stroke->effect, spared, stroke->mark, &stroke->changed) &&
           vfr_drop_pieces(work, stroke->effect, spared, rock, rim, &stroke->changed);
}

static bool choose_material(VfrWork *work, const VfrCommand *command, uint8_t *material) {
    const VfrLayout *layout = &vfr_atlas_home(work->atlas)->layout;
    if (command->operation == VFR_DIG) return *material = VFR_HOST_ROCK, true;
    *material = command->material == VFR_OWN_ROCK ? layout->rock : (uint8_t)command->material;
    return command->material == VFR_OWN_ROCK || command->material < layout->materials.count ||
           VFR_FAIL(work->error, VFR_ERROR_ARGUMENT, "the cave has %zu materials, and so no material %u",
                    layout->materials.count, command->material);
}

static bool make_stroke(VfrWork *work, const VfrEdits *before, const VfrCommand *command, VfrEffect *effect) {
    bool is_dig = command->operation == VFR_DIG;
    uint8_t material;
    Stroke stroke = {work, before, .effect = effect};
    work->met_guards = false;
    if (!choose_material(work, command, &material) ||
        !(stroke.mark = vfr_make_form(work, &command->form, material)) ||
        !vfr_bring_to_rest(work, before, command, &stroke.mark))
        return false;
    if (!find_changed(&stroke, is_dig) || !keep_within_limit(&stroke) ||
        !spare_materials(&stroke, &command->spared))
        return vfr_mark_release(stroke.mark, work->allocator), false;
    if (!vfr_leave_mark(work, effect, stroke.mark, vfr_volume_count(&stroke.changed)) ||
        !heed_guards(&stroke, is_dig))
        return false;
    if (is_dig) return finish_dig(&stroke, &command->spared);
    effect->filled = stroke.changed;
    return vfr_survey_materials(work, effect->draft, &stroke.changed, &effect->added, NULL, NULL);
}

bool vfr_find_effect(VfrWork *work, const VfrEdits *before, const VfrCommand *command, VfrEffect *effect) {
    if (command->operation == VFR_SET_LEVEL) return vfr_set_level(work, command, effect);
    return (vfr_is_cut(work, command) ? vfr_leave_cut : make_stroke)(work, before, command, effect) &&
           vfr_finish_in_motion(work, before, command, effect);
}

bool vfr_find_difference(VfrWork *work, const VfrEdits *before, const VfrBox *box, VfrEffect *effect) {
    VfrBlock block = vfr_block_within(box, work->cell);
    VfrVolume all, air_before, emptied;
    if (!vfr_volume_create_full(&all, &block, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    if (!vfr_survey_air(work, before, VFR_ALL_FEATURES, &all, &air_before) ||
        !vfr_survey_air(work, effect->draft, VFR_ALL_FEATURES, &all, &emptied))
        return false;
    if (!vfr_volume_copy(&effect->filled, &air_before, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    vfr_volume_drop(&effect->filled, &emptied);
    vfr_volume_drop(&emptied, &air_before);
    return vfr_survey_materials(work, before, &emptied, &effect->removed, NULL, NULL) &&
           vfr_survey_materials(work, effect->draft, &effect->filled, &effect->added, NULL, NULL);
}

// The new surface lies within a cell of the points that became rock.
bool vfr_would_bury(const VfrEffect *effect, VfrMoment *moment, const VfrCapsule *body, double cell) {
    if (!effect->filled.words) return false;
    Vector centre = vector_of(body->centre), axis = vector_of(body->half_axis);
    double reach = body->radius + cell;
    VfrBox box = vfr_box_grown(&VFR_POINT_BOX(centre.at), reach + length_of(axis)),
           all = vfr_block_box(&effect->filled.block, cell);
    box = vfr_box_in_motion(moment->motion, &box);
    vfr_box_clip(&box, &all);
    if (vfr_box_is_empty(&box)) return false;
    VfrBlock block = vfr_block_within(&box, cell);
    VFR_FOR_LINES(block, y, z) {
        for (int64_t x = block.first[0]; x <= block.last[0]; x++) {
            if (!vfr_volume_has(&effect->filled, x, y, z)) continue;
            Vector point = scaled((Vector){{(double)x, (double)y, (double)z}}, cell);
            vfr_move_point(moment, point.at, NULL);
            Vector offset = minus(point, centre);
            if (length_of(minus(offset, foot_on_axis(axis, offset))) < reach) return true;
        }
    }
    return false;
}
