// Air and rock come from the mesher's first pass. For materials, features are asked from the last to the
// first, and each only about the points that no later one holds.
#include "runtime/edit/survey.h"

#include <string.h>

enum { TILES_IN_DISTRICT = 1 << VFR_NEAR_DISTRICT_LEVEL };

bool vfr_in_districts(VfrWork *work, const VfrEdits *edits, const VfrBox *box, VfrDistrictTask *task,
                      void *context) {
    int32_t first[2] = {0}, last[2] = {0};
    for (int k = 0; k < 2 && vfr_atlas_home(work->atlas)->layout.is_partial; k++) {
        first[k] = vfr_tile_holding(box->low, work->cell).position[k] >> VFR_NEAR_DISTRICT_LEVEL;
        last[k] = vfr_tile_holding(box->high, work->cell).position[k] >> VFR_NEAR_DISTRICT_LEVEL;
    }
    VfrSampler *sampler = vfr_mesher_sampler(work->mesher);
    sampler->edits = edits;
    for (int32_t y = first[1]; y <= last[1]; y++)
        for (int32_t x = first[0]; x <= last[0]; x++) {
            VfrLease lease;
            VfrTileKey key = {{x * TILES_IN_DISTRICT, y * TILES_IN_DISTRICT, 0}, 0};
            if (!vfr_atlas_lease_tile(work->atlas, key, true, &lease, work->error)) return false;
            VfrBox part = *box;
            vfr_box_clip(&part, &lease.column);
            sampler->world = lease.world;
            bool done = vfr_box_is_empty(&part) || task(context, sampler, &part);
            sampler->world = vfr_atlas_home(work->atlas);
            vfr_atlas_release(work->atlas, &lease);
            if (!done) return VFR_FAIL_MEMORY(work->error);
        }
    return true;
}

typedef struct {
    VfrWork *work;
    VfrScope scope;
    VfrMark *mark; // if only it is wanted
    const VfrVolume *wanted;
    VfrVolume *points;
} Survey;

static bool choose_features(const Survey *survey, VfrSampler *sampler, const VfrBox *box,
                            bool *starts_as_air) {
    VfrIndexList *found = &sampler->found;
    if (!vfr_find_features(sampler, box, 1 << VFR_SOLID)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        bool is_guard = vfr_feature(sampler, found->items[i])->stage >= VFR_STAGE_OF_SUPPORTS;
        survey->work->met_guards |= is_guard;
        if (is_guard || survey->scope == VFR_ALL_FEATURES) found->items[kept++] = found->items[i];
    }
    found->count = kept;
    if (survey->scope == VFR_ALL_FEATURES)
        return *starts_as_air = vfr_cull_features(sampler, box, survey->work->cell), true;
    vfr_sort_found(sampler);
    return *starts_as_air = survey->scope == VFR_GUARDS_IN_AIR, true;
}

static int64_t line_in(const VfrBlock *block, int64_t y, int64_t z) {
    return y - block->first[1] + (z - block->first[2]) * VFR_LINES_IN_LAYER;
}

// The block lies within one column of the volume's words, and is no larger than a tile.
static bool survey_block(const Survey *survey, VfrSampler *sampler, const VfrBlock *block, size_t word) {
    const int64_t corner[3] = {survey->points->block.first[0] + (int64_t)word * VFR_WORD_POINTS,
                               block->first[1], block->first[2]};
    VfrTileLattice lattice = {.cell = survey->work->cell, .box = vfr_block_box(block, survey->work->cell)};
    for (int k = 0; k < 3; k++) {
        lattice.corner[k] = (double)corner[k];
        lattice.first[k] = (int)(block->first[k] - corner[k]),
        lattice.last[k] = (int)(block->last[k] - corner[k]);
    }
    uint64_t wanted[VFR_LINES_IN_LAYER * VFR_LINE_SAMPLES], any = 0;
    uint64_t within = ((uint64_t)2 << lattice.last[0]) - ((uint64_t)1 << lattice.first[0]);
    memset(wanted, 0, (size_t)(lattice.last[2] + 1) * VFR_LINES_IN_LAYER * sizeof *wanted);
    VFR_FOR_LINES(*block, y, z) {
        any |= wanted[line_in(block, y, z)] = vfr_volume_row(survey->wanted, y, z)[word] & within;
    }
    if (!any) return true;
    bool starts_as_air;
    VfrMesher *mesher = survey->work->mesher;
    const uint64_t *points = NULL;
    if (survey->mark)
        points = vfr_find_lattice_mark(mesher, &lattice, survey->mark);
    else if (choose_features(survey, sampler, &lattice.box, &starts_as_air))
        points = vfr_find_lattice_air(mesher, &lattice, wanted, starts_as_air);
    if (!points) return false;
    VFR_FOR_LINES(*block, y, z) {
        vfr_volume_row(survey->points, y, z)[word] |=
            (uint32_t)(points[line_in(block, y, z)] & wanted[line_in(block, y, z)]);
    }
    return true;
}

static bool survey_part(void *context, VfrSampler *sampler, const VfrBox *box) {
    const Survey *survey = context;
    VfrBlock part = vfr_block_within(box, survey->work->cell);
    for (int64_t z = part.first[2]; z <= part.last[2]; z += VFR_LINE_SAMPLES)
        for (int64_t y = part.first[1]; y <= part.last[1]; y += VFR_LINE_SAMPLES)
            for (size_t word = 0; word < survey->points->row_words; word++) {
                int64_t x = survey->points->block.first[0] + (int64_t)word * VFR_WORD_POINTS;
                VfrBlock block = {{x, y, z},
                                  {x + VFR_WORD_POINTS - 1, y + VFR_TILE_CELLS, z + VFR_TILE_CELLS}};
                if (vfr_block_clip(&block, &part) && !survey_block(survey, sampler, &block, word))
                    return false;
            }
    return true;
}

static bool run_survey(Survey survey, const VfrEdits *edits) {
    VfrWork *work = survey.work;
    VfrBox box = vfr_block_box(&survey.wanted->block, work->cell);
    return (vfr_volume_create(survey.points, &survey.wanted->block, &work->scratch) ||
            VFR_FAIL_MEMORY(work->error)) &&
           vfr_in_districts(work, edits, &box, survey_part, &survey);
}

bool vfr_survey_air(VfrWork *work, const VfrEdits *edits, VfrScope scope, const VfrVolume *wanted,
                    VfrVolume *air) {
    return run_survey((Survey){work, scope, NULL, wanted, air}, edits);
}

bool vfr_survey_mark(VfrWork *work, const VfrEdits *edits, VfrMark *mark, VfrVolume *inside) {
    VfrBlock block = vfr_block_within(&mark->extent, work->cell);
    VfrVolume all;
    return (vfr_volume_create_full(&all, &block, &work->scratch) || VFR_FAIL_MEMORY(work->error)) &&
           run_survey((Survey){work, VFR_ALL_FEATURES, mark, &all, inside}, edits);
}

static uint64_t claim_found(VfrSampler *sampler, size_t index, const VfrBox *part, VfrVolume *open,
                            VfrVolume *taken) {
    uint32_t number = sampler->found.items[index];
    VfrBox box = *part;
    vfr_box_clip(&box, vfr_extent(sampler, number));
    return vfr_claim_points(sampler, vfr_feature(sampler, number), &box, open, taken);
}

typedef struct {
    VfrVolume open, host;
    VfrTally *tally;
    const VfrMaterialSet *set;
    VfrVolume *chosen;
} MaterialSurvey;

static VfrVolume *volume_for(MaterialSurvey *survey, uint32_t material) {
    if (material == VFR_HOST_ROCK) return &survey->host;
    return survey->set && vfr_set_has(survey->set, material) ? survey->chosen : NULL;
}

static bool has_own_material(const VfrFeature *feature) {
    return !vfr_feature_is_air(feature) && feature->material != VFR_HOST_ROCK;
}

static bool find_materials(void *context, VfrSampler *sampler, const VfrBox *part) {
    MaterialSurvey *survey = context;
    if (!vfr_find_features(sampler, part, 1 << VFR_SOLID)) return false;
    vfr_sort_found(sampler);
    size_t first = 0;
    while (first < sampler->found.count &&
           !has_own_material(vfr_feature(sampler, sampler->found.items[first])))
        first++;
    for (size_t i = sampler->found.count; i-- > first;) {
        const VfrFeature *feature = vfr_feature(sampler, sampler->found.items[i]);
        if (vfr_feature_is_air(feature)) continue;
        uint64_t count = claim_found(sampler, i, part, &survey->open, volume_for(survey, feature->material));
        if (has_own_material(feature)) survey->tally->points[feature->material] += count;
    }
    vfr_claim_points(sampler, NULL, part, &survey->open, &survey->host);

    if (!vfr_find_features(sampler, part, 1 << VFR_DEPOSIT)) return false;
    vfr_sort_found(sampler);
    for (size_t i = sampler->found.count; i--;) {
        uint8_t material = vfr_feature(sampler, sampler->found.items[i])->material;
        survey->tally->points[material] +=
            claim_found(sampler, i, part, &survey->host, volume_for(survey, material));
    }
    uint8_t rock = sampler->world->layout.rock;
    survey->tally->points[rock] +=
        vfr_claim_points(sampler, NULL, part, &survey->host, volume_for(survey, rock));
    return true;
}

bool vfr_survey_materials(VfrWork *work, const VfrEdits *edits, const VfrVolume *rock, VfrTally *tally,
                          const VfrMaterialSet *set, VfrVolume *chosen) {
    MaterialSurvey survey = {.tally = tally, .set = set, .chosen = chosen};
    if (!vfr_volume_copy(&survey.open, rock, &work->scratch) ||
        !vfr_volume_create(&survey.host, &rock->block, &work->scratch) ||
        (set && !vfr_volume_create(chosen, &rock->block, &work->scratch)))
        return VFR_FAIL_MEMORY(work->error);
    VfrBox box = vfr_block_box(&rock->block, work->cell);
    return !vfr_volume_count(rock) || vfr_in_districts(work, edits, &box, find_materials, &survey);
}
