// Features are asked from the last to the first, and each only about the points that no later one holds.
#include "runtime/edit/survey.h"

#include "runtime/world/tiles.h"

bool vfr_in_districts(VfrWork *work, const VfrEdits *edits, const VfrBox *box, VfrDistrictTask *task,
                      void *context) {
    int32_t first[2] = {0}, last[2] = {0};
    for (int k = 0; k < 2 && vfr_atlas_home(work->atlas)->layout.is_partial; k++) {
        first[k] = vfr_tile_holding(box->low, work->cell).position[k] >> VFR_NEAR_DISTRICT_LEVEL;
        last[k] = vfr_tile_holding(box->high, work->cell).position[k] >> VFR_NEAR_DISTRICT_LEVEL;
    }
    double side = (VFR_TILE_CELLS << VFR_NEAR_DISTRICT_LEVEL) * work->cell;
    for (int32_t y = first[1]; y <= last[1]; y++)
        for (int32_t x = first[0]; x <= last[0]; x++) {
            VfrLease lease;
            if (!vfr_atlas_lease(work->atlas, (double[]){(x + 0.5) * side, (y + 0.5) * side, 0}, &lease,
                                 work->error))
                return false;
            VfrBox part = *box;
            vfr_box_clip(&part, &lease.column);
            lease.sampler->edits = edits;
            bool done = vfr_box_is_empty(&part) || task(context, lease.sampler, &part);
            vfr_atlas_release(work->atlas, &lease);
            if (!done) return VFR_FAIL_MEMORY(work->error);
        }
    return true;
}

static uint64_t claim_found(VfrSampler *sampler, size_t index, const VfrBox *part, VfrVolume *open,
                            VfrVolume *taken) {
    uint32_t number = sampler->found.items[index];
    VfrBox box = *part;
    vfr_box_clip(&box, vfr_extent(sampler, number));
    return vfr_claim_points(sampler, vfr_feature(sampler, number), &box, open, taken);
}

typedef struct {
    VfrWork *work;
    VfrVolume open, *air;
} AirSurvey;

static bool find_air(void *context, VfrSampler *sampler, const VfrBox *part) {
    AirSurvey *survey = context;
    if (!vfr_find_features(sampler, part, 1 << VFR_SOLID)) return false;
    for (size_t i = 0; i < sampler->found.count; i++)
        survey->work->met_guards |=
            vfr_feature(sampler, sampler->found.items[i])->stage >= VFR_STAGE_OF_SUPPORTS;
    bool starts_as_air = vfr_cull_features(sampler, part, survey->work->cell);
    for (size_t i = sampler->found.count; i--;) {
        bool is_air = vfr_feature_is_air(vfr_feature(sampler, sampler->found.items[i]));
        claim_found(sampler, i, part, &survey->open, is_air ? survey->air : NULL);
    }
    if (starts_as_air) vfr_claim_points(sampler, NULL, part, &survey->open, survey->air);
    return true;
}

bool vfr_survey_air(VfrWork *work, const VfrEdits *edits, const VfrVolume *among, VfrVolume *air) {
    AirSurvey survey = {work, .air = air};
    if (!vfr_volume_create(air, &among->block, &work->scratch) ||
        !(among->words ? vfr_volume_copy(&survey.open, among, &work->scratch)
                       : vfr_volume_create(&survey.open, &among->block, &work->scratch)))
        return VFR_FAIL_MEMORY(work->error);
    if (!among->words) vfr_volume_invert(&survey.open);
    VfrBox box = vfr_block_box(&among->block, work->cell);
    return vfr_in_districts(work, edits, &box, find_air, &survey);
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
