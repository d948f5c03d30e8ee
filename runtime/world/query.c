// Questions about points, and the layout's probe, answered from the features with no mesh.
#include "runtime/world/query.h"

#include "runtime/base/float_mode.h"

enum { BATCH = 16, REFINEMENTS = 2 };

static void set_to_point(VfrPoints *points, const double point[3]) {
    points->count = 0;
    vfr_add_point(points, point);
}

static void pad(VfrPoints *points) {
    for (size_t i = points->count; i < vfr_padded_count(points->count); i++)
        for (int k = 0; k < 3; k++) points->at[k][i] = points->at[k][0];
}

static void evaluate(VfrSampler *sampler, const VfrFeature *feature, const VfrPoints *points, double width,
                     float *values) {
    vfr_evaluate(sampler, feature, VFR_POINT, &width,
                 (const double *[]){points->at[0], points->at[1], points->at[2]}, (void *[]){values},
                 points->count);
}

bool vfr_feature_holds(VfrSampler *sampler, const VfrFeature *feature, const double point[3]) {
    VfrPoints points;
    float values[VFR_MAX_LANES];
    set_to_point(&points, point);
    pad(&points);
    evaluate(sampler, feature, &points, sampler->world->layout.cell, values);
    return values[0] < 0;
}

void vfr_find_winners(VfrSampler *sampler, VfrPoints *points, double width, const VfrBox *box,
                      const VfrFeature **winners) {
    size_t count = points->count;
    pad(points);
    for (size_t k = 0; k < count; k++) winners[k] = NULL;
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = vfr_found_feature(sampler, i);
        float values[VFR_MOST_POINTS];
        uint8_t verdict = VFR_UNDECIDED;
        // One box costs as much as a vector of points, so only cheap bounds are worth a try.
        if (box && 2 * vfr_evaluator_cost(sampler, feature, VFR_BOUNDS) <
                       vfr_evaluator_cost(sampler, feature, VFR_POINT))
            vfr_judge_boxes(sampler, feature, (double[]){width, width}, box, 1, &verdict);
        if (verdict == VFR_UNDECIDED) evaluate(sampler, feature, points, width, values);
        for (size_t k = 0; k < count; k++)
            if ((verdict == VFR_UNDECIDED ? values[k] < 0 : verdict == VFR_INSIDE) &&
                (!winners[k] || vfr_is_later(feature, winners[k])))
                winners[k] = feature;
    }
}

const VfrFeature *vfr_find_winner(VfrSampler *sampler, const double point[3], double width) {
    const VfrFeature *winner = NULL;
    VfrPoints points;
    set_to_point(&points, point);
    vfr_find_winners(sampler, &points, width, NULL, &winner);
    return winner;
}

static bool search_winners(VfrSampler *sampler, VfrPoints *points, unsigned roles,
                           const VfrFeature **winners) {
    VfrBox box = VFR_EMPTY_BOX;
    for (size_t i = 0; i < points->count; i++)
        vfr_box_include(&box,
                        &VFR_POINT_BOX(((double[]){points->at[0][i], points->at[1][i], points->at[2][i]})));
    if (!vfr_find_features(sampler, &box, roles)) return false;
    vfr_find_winners(sampler, points, sampler->world->layout.cell, NULL, winners);
    return true;
}

bool vfr_resolve_host_rock(VfrSampler *sampler, VfrPoints *points, uint32_t *materials) {
    const VfrFeature *deposits[VFR_MOST_POINTS];
    size_t count = points->count, first = 0;
    while (first < count && materials[first] != VFR_HOST_ROCK) first++;
    if (first < count && !search_winners(sampler, points, 1 << VFR_DEPOSIT, deposits)) return false;
    for (size_t i = first; i < count; i++)
        if (materials[i] == VFR_HOST_ROCK)
            materials[i] = deposits[i] ? deposits[i]->material : sampler->world->layout.rock;
    return true;
}

static uint32_t own_material(const VfrFeature *feature) {
    return feature ? feature->material : VFR_HOST_ROCK;
}

bool vfr_describe_points(VfrSampler *sampler, VfrPoints *points, VfrPointInfo *answers) {
    const VfrFeature *winners[VFR_MOST_POINTS];
    uint32_t materials[VFR_MOST_POINTS] = {0};
    size_t count = points->count;
    if (!search_winners(sampler, points, 1 << VFR_SOLID | 1 << VFR_THIN, winners)) return false;
    for (size_t i = 0; i < count; i++)
        materials[i] = vfr_wins_air(winners[i], false) ? 0 : own_material(winners[i]);
    if (!vfr_resolve_host_rock(sampler, points, materials)) return false;
    for (size_t i = 0; i < count; i++)
        answers[i] = (VfrPointInfo){vfr_wins_air(winners[i], false) ? VFR_AIR : VFR_ROCK, materials[i],
                                    winners[i] ? winners[i]->id : 0};
    return true;
}

bool vfr_find_material(VfrSampler *sampler, const VfrFeature *feature, const double point[3],
                       uint32_t *material) {
    VfrPoints points;
    set_to_point(&points, point);
    *material = own_material(feature);
    return vfr_resolve_host_rock(sampler, &points, material);
}

bool vfr_query_point(VfrSampler *sampler, const double point[3], bool *is_air) {
    VfrPointInfo answer = {VFR_ROCK, 0, 0};
    VfrPoints points;
    set_to_point(&points, point);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = vfr_describe_points(sampler, &points, &answer);
    vfr_float_mode_leave(host_mode);
    *is_air = answer.substance == VFR_AIR;
    return done;
}

typedef struct {
    double air, rock; // distances along the ray; equal if nothing was found
    const VfrFeature *surface;
} Bracket;

static void points_along(const VfrProbe *ray, double from, double to, VfrPoints *points, double *distances) {
    points->count = BATCH;
    for (int i = 0; i < BATCH; i++) {
        distances[i] = i == BATCH - 1 ? to : from + (to - from) / (BATCH - 1) * i;
        for (int k = 0; k < 3; k++) points->at[k][i] = ray->from[k] + ray->direction[k] * distances[i];
    }
}

static bool find_bracket(VfrSampler *sampler, const VfrProbe *ray, double from, double to, Bracket *bracket) {
    VfrPoints points;
    double distances[BATCH];
    const VfrFeature *winners[BATCH] = {NULL};
    points_along(ray, from, to, &points, distances);
    VfrBox box = VFR_EMPTY_BOX;
    for (int i = 0; i < BATCH; i += BATCH - 1)
        vfr_box_include(&box,
                        &VFR_POINT_BOX(((double[]){points.at[0][i], points.at[1][i], points.at[2][i]})));
    if (!vfr_find_features(sampler, &box, 1 << VFR_SOLID)) return false;
    vfr_find_winners(sampler, &points, sampler->world->layout.cell, &box, winners);
    for (int i = 1; i < BATCH; i++) {
        if (!vfr_wins_air(winners[i - 1], false) || vfr_wins_air(winners[i], false)) continue;
        *bracket = (Bracket){distances[i - 1], distances[i], vfr_surface_between(winners[i - 1], winners[i])};
        break;
    }
    return true;
}

static void find_normal(VfrSampler *sampler, const VfrProbe *ray, const VfrFeature *surface,
                        VfrProbeHit *hit) {
    VfrPoints points;
    double distances[BATCH];
    float outputs[4][VFR_MAX_LANES];
    points_along(ray, hit->distance, hit->distance, &points, distances);
    vfr_evaluate(sampler, surface, VFR_GRADIENT, &sampler->world->layout.cell,
                 (const double *[]){points.at[0], points.at[1], points.at[2]},
                 (void *[]){outputs[0], outputs[1], outputs[2], outputs[3]}, 1);
    double x = outputs[1][0], y = outputs[2][0], z = outputs[3][0], length = sqrt(x * x + y * y + z * z);
    for (int k = 0; k < 3 && length > 0 && isfinite(length); k++)
        hit->normal[k] = (float)(outputs[1 + k][0] / (vfr_feature_is_air(surface) ? -length : length));
}

bool vfr_probe(VfrSampler *sampler, const VfrProbe *ray, VfrProbeHit *hit) {
    double stride = sampler->world->layout.cell * (BATCH - 1);
    Bracket bracket = {ray->reach, ray->reach, NULL};
    for (int i = 0; !bracket.surface && i * stride < ray->reach; i++)
        if (!find_bracket(sampler, ray, i * stride, VFR_MIN((i + 1) * stride, ray->reach), &bracket))
            return false;
    for (int i = 0; bracket.surface && i < REFINEMENTS; i++)
        if (!find_bracket(sampler, ray, bracket.air, bracket.rock, &bracket)) return false;
    *hit = (VfrProbeHit){bracket.air,
                         {(float)-ray->direction[0], (float)-ray->direction[1], (float)-ray->direction[2]}};
    if (bracket.surface) find_normal(sampler, ray, bracket.surface, hit);
    return true;
}
