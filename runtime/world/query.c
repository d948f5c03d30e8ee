// Questions about points and rays, answered from the features with no mesh.
#include "runtime/base/float_mode.h"
#include "runtime/world/sampler.h"

enum { BATCH = 16, REFINEMENTS = 2 };

// The higher stage wins, and then the later id, as in a mesh.
static bool wins_over(const VfrFeature *feature, const VfrFeature *other) {
    return !other || feature->stage > other->stage ||
           (feature->stage == other->stage && feature->id > other->id);
}

// For each point, the feature among those found that decides it, or NULL. A box that holds the points
// lets bounds spare some evaluations.
static void find_winners(VfrSampler *sampler, double points[3][BATCH], size_t count, const VfrBox *box,
                         const VfrFeature **winners) {
    const VfrLayout *layout = &sampler->world->layout;
    for (size_t k = 0; k < count; k++) winners[k] = NULL;
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = &layout->features.items[sampler->found.items[i]];
        float values[BATCH];
        uint8_t verdict = VFR_UNDECIDED;
        if (box) vfr_judge_boxes(sampler, feature, (double[]){layout->cell, layout->cell}, box, 1, &verdict);
        if (verdict == VFR_UNDECIDED)
            vfr_evaluate(sampler, feature, VFR_POINT, &layout->cell,
                         (const double *[]){points[0], points[1], points[2]}, (void *[]){values}, count);
        for (size_t k = 0; k < count; k++)
            if ((verdict == VFR_UNDECIDED ? values[k] < 0 : verdict == VFR_INSIDE) &&
                wins_over(feature, winners[k]))
                winners[k] = feature;
    }
}

static bool is_open(const VfrFeature *winner) {
    return winner && vfr_feature_is_air(winner);
}

static bool find_winner(VfrSampler *sampler, const double point[3], unsigned roles,
                        const VfrFeature **winner) {
    double points[3][BATCH] = {{point[0]}, {point[1]}, {point[2]}};
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = vfr_find_features(sampler, &VFR_POINT_BOX(point), roles);
    *winner = NULL;
    if (done) find_winners(sampler, points, 1, NULL, winner);
    vfr_float_mode_leave(host_mode);
    return done;
}

bool vfr_query_material(VfrSampler *sampler, const double point[3], bool *is_air, uint8_t *material) {
    const VfrFeature *winner;
    if (!find_winner(sampler, point, 1 << VFR_SOLID | 1 << VFR_THIN, &winner)) return false;
    *is_air = is_open(winner);
    if (*is_air || !material) return true;
    if ((!winner || winner->material == VFR_HOST_ROCK) &&
        !find_winner(sampler, point, 1 << VFR_DEPOSIT, &winner))
        return false;
    *material = winner ? winner->material : sampler->world->layout.rock;
    return true;
}

bool vfr_query_point(VfrSampler *sampler, const double point[3], bool *is_air) {
    return vfr_query_material(sampler, point, is_air, NULL);
}

typedef struct {
    double air, rock; // distances along the ray; equal if nothing was found
    const VfrFeature *surface;
} Bracket;

static void points_along(const VfrProbe *ray, double from, double to, double points[3][BATCH],
                         double *distances) {
    for (int i = 0; i < BATCH; i++) {
        distances[i] = i == BATCH - 1 ? to : from + (to - from) / (BATCH - 1) * i;
        for (int k = 0; k < 3; k++) points[k][i] = ray->from[k] + ray->direction[k] * distances[i];
    }
}

static bool find_bracket(VfrSampler *sampler, const VfrProbe *ray, double from, double to, Bracket *bracket) {
    double points[3][BATCH], distances[BATCH];
    const VfrFeature *winners[BATCH];
    points_along(ray, from, to, points, distances);
    VfrBox box = VFR_EMPTY_BOX;
    for (int i = 0; i < BATCH; i += BATCH - 1)
        vfr_box_include(&box, &VFR_POINT_BOX(((double[]){points[0][i], points[1][i], points[2][i]})));
    if (!vfr_find_features(sampler, &box, 1 << VFR_SOLID)) return false;
    find_winners(sampler, points, BATCH, &box, winners);
    for (int i = 1; i < BATCH; i++) {
        if (!is_open(winners[i - 1]) || is_open(winners[i])) continue;
        bool is_added = winners[i] && winners[i]->stage > winners[i - 1]->stage;
        *bracket = (Bracket){distances[i - 1], distances[i], is_added ? winners[i] : winners[i - 1]};
        break;
    }
    return true;
}

static void find_normal(VfrSampler *sampler, const VfrProbe *ray, const VfrFeature *surface,
                        VfrProbeHit *hit) {
    double points[3][BATCH], distances[BATCH];
    float outputs[4][VFR_MAX_LANES];
    points_along(ray, hit->distance, hit->distance, points, distances);
    vfr_evaluate(sampler, surface, VFR_GRADIENT, &sampler->world->layout.cell,
                 (const double *[]){points[0], points[1], points[2]},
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
