#include "runtime/base/vector.h"
#include "runtime/edit/effect.h"
#include "runtime/query/meaning.h"
#include "runtime/world/query.h"

#include <string.h>

// A formation may be far thinner than a cell, so it is looked for in boxes of down to this share of one.
#define FINEST_BOX (1.0 / 8)
// In a larger box, its values may be this many times as steep as they are at the middle.
#define MOST_STEEPENING 2
// A step toward its surface goes this share of a cell further, to end inside.
#define OVERSHOOT (1.0 / 1024)

enum { MOST_STEPS = 4 };

typedef struct {
    VfrWork *work;
    VfrEffect *effect;
    const VfrMaterialSet *spared;
    const VfrMark *dig;
    const VfrVolume *removed;
} Breakage;

// A point in each of some boxes, with a formation's value and gradient there.
typedef struct {
    double at[3][VFR_MAX_LANES];
    float values[VFR_MAX_LANES], gradients[3][VFR_MAX_LANES];
    size_t count;
} Probes;

static void measure(VfrSampler *sampler, const VfrFeature *formation, Probes *probes) {
    vfr_evaluate(sampler, formation, VFR_GRADIENT, &sampler->world->layout.cell,
                 (const double *[]){probes->at[0], probes->at[1], probes->at[2]},
                 (void *[]){probes->values, probes->gradients[0], probes->gradients[1], probes->gradients[2]},
                 probes->count);
}

static double slope_at(const Probes *probes, size_t i) {
    return length_of((Vector){{probes->gradients[0][i], probes->gradients[1][i], probes->gradients[2][i]}});
}

// Steps downhill from each probe, in search of a point that both shapes hold.
static bool share_a_point(VfrSampler *sampler, const VfrFeature *dig, const VfrFeature *formation,
                          Probes *probes, double reach) {
    bool has_ended[VFR_MAX_LANES] = {false};
    for (int steps = 0;; steps++) {
        bool has_moved = false;
        for (size_t i = 0; i < probes->count; i++) {
            if (has_ended[i]) continue;
            double point[] = {probes->at[0][i], probes->at[1][i], probes->at[2][i]};
            if (probes->values[i] < 0 && vfr_feature_holds(sampler, dig, point)) return true;
            double slope = slope_at(probes, i), way = probes->values[i] / slope;
            if ((has_ended[i] = !(way >= 0 && way <= reach && isfinite(slope)))) continue;
            way += OVERSHOOT * sampler->world->layout.cell;
            for (int k = 0; k < 3; k++) probes->at[k][i] -= probes->gradients[k][i] / slope * way;
            has_moved = true;
        }
        if (!has_moved || steps == MOST_STEPS) return false;
        measure(sampler, formation, probes);
    }
}

// A formation's bounds can leave metres of air undecided, so only a point of it proves a touch.
static bool touches(VfrSampler *sampler, const VfrFeature *dig, const VfrFeature *formation,
                    const VfrBox *box) {
    double cell = sampler->world->layout.cell, longest = vfr_box_longest_side(box);
    VfrBox parts[8] = {*box};
    size_t count = 1;
    for (int k = 0; k < 3; k++) {
        if (box->high[k] - box->low[k] <= longest / 2) continue;
        for (size_t i = 0; i < count; i++) {
            parts[count + i] = parts[i];
            parts[i].high[k] = parts[count + i].low[k] = (box->low[k] + box->high[k]) / 2;
        }
        count *= 2;
    }
    uint8_t dug[8], held[8];
    vfr_judge_boxes(sampler, dig, (double[]){cell, cell}, parts, count, dug);
    vfr_judge_boxes(sampler, formation, (double[]){cell, cell}, parts, count, held);
    Probes probes = {0};
    for (size_t i = 0; i < count; i++)
        if (dug[i] != VFR_OUTSIDE && held[i] != VFR_OUTSIDE) parts[probes.count++] = parts[i];
    if (!probes.count) return false;
    for (size_t i = 0; i < VFR_MAX_LANES; i++)
        for (int k = 0; k < 3; k++)
            probes.at[k][i] = (parts[i % probes.count].low[k] + parts[i % probes.count].high[k]) / 2;
    measure(sampler, formation, &probes);
    double reach = length_of(minus(vector_of(parts->high), vector_of(parts->low))) / 2;
    if (longest / 2 <= FINEST_BOX * cell) return share_a_point(sampler, dig, formation, &probes, reach);
    for (size_t i = 0; i < probes.count; i++) {
        double slope = slope_at(&probes, i);
        if (probes.values[i] > MOST_STEEPENING * (slope < 1 ? 1 : slope) * reach) continue;
        if (touches(sampler, dig, formation, &parts[i])) return true;
    }
    return false;
}

// Whether the dig has taken the rock that something at a point stood on.
static bool undermines(const Breakage *breakage, VfrSampler *sampler, const double point[3]) {
    VfrBox near = vfr_box_grown(&VFR_POINT_BOX(point), 2 * breakage->work->cell);
    VfrBlock block = vfr_block_within(&near, breakage->work->cell);
    bool is_near = false;
    if (!breakage->removed) return false;
    VFR_FOR_LINES(block, y, z)
    is_near |= vfr_volume_has_any(breakage->removed, block.first[0], block.last[0], y, z);
    return is_near && vfr_feature_holds(sampler, &breakage->dig->feature, point);
}

static bool take(const Breakage *breakage, VfrDebris debris, const double position[3]) {
    VfrWork *work = breakage->work;
    memcpy(debris.position, position, sizeof debris.position);
    return vfr_leave_mark(work, breakage->effect,
                          vfr_make_note(work, VFR_MARK_GONE, debris.id, &debris.bounds), 0) &&
           VFR_PUSH(work->allocator, breakage->effect->debris, debris);
}

// Undiggable rock and a route's support hold on to what is rooted in them. False if memory runs out.
static bool check_root(VfrSampler *sampler, const double root[3], bool *is_protected) {
    if (!vfr_find_features(sampler, &VFR_POINT_BOX(root), 1 << VFR_SOLID)) return false;
    const VfrFeature *rock = vfr_find_winner(sampler, root, sampler->world->layout.cell);
    *is_protected =
        rock && !vfr_mark_of(rock) && rock->stage == VFR_STAGE_OF_SUPPORTS && !vfr_feature_is_air(rock);
    return true;
}

static bool take_formations(const Breakage *breakage, VfrSampler *sampler, const VfrBox *part) {
    if (!vfr_find_features(sampler, part, 1 << VFR_THIN)) return false;
    vfr_sort_found(sampler);
    // Looking for a material replaces what was found.
    size_t count = sampler->found.count;
    uint32_t *numbers = vfr_arena_allocate(&breakage->work->scratch, count, sizeof *numbers);
    if (!numbers) return false;
    for (size_t i = 0; i < count; i++) numbers[i] = sampler->found.items[i];
    const VfrFeature *dig = &breakage->dig->feature;
    for (size_t i = 0; i < count; i++) {
        const VfrFeature *formation = vfr_feature(sampler, numbers[i]);
        VfrDebris debris = {VFR_DEBRIS_FORMATION, .id = formation->id,
                            .bounds = *vfr_extent(sampler, numbers[i])};
        VfrBox shared = debris.bounds;
        vfr_box_clip(&shared, part);
        if (!vfr_feature_holds(sampler, dig, formation->anchor) && !touches(sampler, dig, formation, &shared))
            continue;
        if (!vfr_find_material(sampler, formation, formation->anchor, &debris.material)) return false;
        if (vfr_set_has(breakage->spared, debris.material) &&
            !undermines(breakage, sampler, formation->anchor))
            continue;
        bool is_protected;
        if (!check_root(sampler, formation->anchor, &is_protected)) return false;
        if (is_protected)
            breakage->effect->clipping = VFR_PROTECTED;
        else if (!take(breakage, debris, formation->anchor))
            return false;
    }
    return true;
}

// Those that describe the cave, such as a chamber's, stay true whatever is dug.
static bool take_markers(const Breakage *breakage, VfrSampler *sampler, const VfrBox *part) {
    const VfrLayout *layout = &sampler->world->layout;
    for (size_t i = vfr_first_marker_from(layout, part->low[0]);
         i < layout->markers.count && layout->markers.items[i].position[0] <= part->high[0]; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        VfrDebris debris = {VFR_DEBRIS_MARKER, .id = marker->id, .bounds = VFR_POINT_BOX(marker->position)};
        if (vfr_box_holds(part, &debris.bounds) && !strcmp(marker->kind, "marker") &&
            undermines(breakage, sampler, marker->position) &&
            !vfr_edits_is_gone(sampler->edits, marker->id, &debris.bounds) &&
            !take(breakage, debris, marker->position))
            return false;
    }
    return true;
}

static bool take_all(void *breakage, VfrSampler *sampler, const VfrBox *part) {
    return take_formations(breakage, sampler, part) && take_markers(breakage, sampler, part);
}

bool vfr_break_off(VfrWork *work, VfrEffect *effect, const VfrMaterialSet *spared, const VfrMark *dig,
                   const VfrVolume *removed) {
    return vfr_in_districts(work, effect->draft, &dig->extent, take_all,
                            &(Breakage){work, effect, spared, dig, removed});
}
