// Points scattered through the feature fall onto its surface by Newton's method, however thin it is. Each
// that lands on the composed surface then looks a cell into the rock and a cell into the air. Every edge and
// tip is thin, so one thin spot counts only if it is flat rock; otherwise most must be.
#include "runtime/detail/soundings.h"

#include "runtime/detail/batch.h"

enum { SEEDS = 16, MORE_SEEDS = 32, FEW_FEATURES = 8, STEPS = 3, SIDES = 4, SIDE_DEPTHS = 3 };
enum { JUST_IN_AIR, JUST_IN_ROCK, SHALLOW_ROCK, DEEP_ROCK, SHALLOW_AIR, DEEP_AIR, LOOKS };

typedef struct {
    double at[3], into_air[3];
} Landing;

static void scatter(const VfrBox *box, size_t count, VfrPoints *seeds) {
    // Powers of the real root of x^4 = x + 1, whose multiples fill a cube evenly.
    static const double steps[3] = {0.8191725133961644, 0.6710436067037892, 0.5497004779019702};
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            double share = 0.5 + steps[k] * (double)i;
            seeds->at[k][i] = box->low[k] + (share - floor(share)) * (box->high[k] - box->low[k]);
        }
    }
    seeds->count = count;
}

static size_t land(VfrSampler *sampler, const VfrFeature *feature, const VfrTileLattice *lattice, double skin,
                   VfrPoints *seeds, Landing *landings) {
    VfrSlopes slopes;
    double furthest = VFR_TILE_CELLS * lattice->cell, sense = vfr_feature_is_air(feature) ? -1 : 1;
    for (int step = 0; step < STEPS; step++) {
        vfr_find_slopes(sampler, feature, lattice->cell, seeds, &slopes);
        for (size_t i = 0; i < seeds->count; i++)
            for (int k = 0; k < 3 && fabsf(slopes.distance[i]) < furthest; k++)
                seeds->at[k][i] -= slopes.outward[k][i] * slopes.distance[i];
    }
    size_t count = 0;
    for (size_t i = 0; i < seeds->count; i++) {
        Landing *landing = &landings[count];
        for (int k = 0; k < 3; k++)
            landing->at[k] = seeds->at[k][i], landing->into_air[k] = slopes.outward[k][i] * sense;
        count +=
            fabsf(slopes.distance[i]) < 8 * skin && vfr_box_holds(&lattice->box, &VFR_POINT_BOX(landing->at));
    }
    return count;
}

// Adds points a cell to each of four sides, at several depths, since a sheet may be thick and may bend.
static void add_surroundings(VfrPoints *points, const Landing *landing, double skin, double cell) {
    const double *normal = landing->into_air;
    int least = fabs(normal[0]) < fabs(normal[1]) ? 0 : 1;
    double across[3] = {0}, along[3];
    across[(least + 1) % 3] = -normal[(least + 2) % 3], across[(least + 2) % 3] = normal[(least + 1) % 3];
    double scale = cell / sqrt(across[0] * across[0] + across[1] * across[1] + across[2] * across[2]);
    for (int k = 0; k < 3; k++)
        along[k] = normal[(k + 1) % 3] * across[(k + 2) % 3] - normal[(k + 2) % 3] * across[(k + 1) % 3];
    for (int side = 0; side < SIDES; side++) {
        double beside[3];
        for (int k = 0; k < 3; k++)
            beside[k] = landing->at[k] + (side < 2 ? across : along)[k] * (side % 2 ? scale : -scale);
        for (int depth = 0; depth < SIDE_DEPTHS; depth++)
            vfr_add_point(points, beside, normal, -skin - cell / 6 * depth);
    }
}

static bool is_surrounded(const bool is_air[SIDES * SIDE_DEPTHS]) {
    unsigned sides_with_rock = 0;
    for (int i = 0; i < SIDES * SIDE_DEPTHS; i++) sides_with_rock |= (unsigned)!is_air[i] << i / SIDE_DEPTHS;
    return sides_with_rock == (1 << SIDES) - 1;
}

// The distance within which half of the narrow spots meet the other wall.
static double median_opening(VfrSampler *sampler, bool starts_as_air, const Landing *thin, size_t count,
                             double cell) {
    enum { DEPTHS = VFR_BATCH_POINTS / MORE_SEEDS };
    VfrPoints points = {.count = 0};
    bool is_air[VFR_BATCH_POINTS], is_through[MORE_SEEDS] = {false};
    for (int depth = 1; depth <= DEPTHS; depth++)
        for (size_t i = 0; i < count; i++)
            vfr_add_point(&points, thin[i].at, thin[i].into_air, cell * depth / (DEPTHS + 1));
    vfr_find_air(sampler, starts_as_air, cell, &points, is_air);
    for (size_t depth = 0; depth < DEPTHS; depth++) {
        size_t through = 0;
        for (size_t i = 0; i < count; i++) through += is_through[i] |= !is_air[depth * count + i];
        if (2 * through >= count) return cell * (double)(depth + 1) / (DEPTHS + 1);
    }
    return cell;
}

double vfr_sound_feature(VfrSampler *sampler, uint32_t feature, bool starts_as_air,
                         const VfrTileLattice *lattice) {
    double cell = lattice->cell, skin = sampler->world->layout.cell / 2;
    const double depths[LOOKS] = {skin, -skin, -0.5 * cell, -cell, 0.5 * cell, cell};
    VfrBox box = *vfr_extent(sampler, feature);
    vfr_box_clip(&box, &lattice->box);
    VfrPoints points, surroundings;
    Landing landings[MORE_SEEDS];
    scatter(&box, sampler->found.count > FEW_FEATURES ? SEEDS : MORE_SEEDS, &points);
    size_t count = land(sampler, vfr_feature(sampler, feature), lattice, skin, &points, landings);

    bool is_air[VFR_BATCH_POINTS];
    points.count = surroundings.count = 0;
    for (size_t i = 0; i < count; i++)
        for (int look = 0; look < LOOKS; look++)
            vfr_add_point(&points, landings[i].at, landings[i].into_air, depths[look]);
    vfr_find_air(sampler, starts_as_air, cell, &points, is_air);
    bool of_air = vfr_feature_is_air(vfr_feature(sampler, feature));
    size_t on_surface = 0, thin = 0;
    for (size_t i = 0; i < count; i++) {
        const bool *looks = is_air + i * LOOKS;
        if (!looks[JUST_IN_AIR] || looks[JUST_IN_ROCK]) continue;
        bool is_thin_rock = looks[SHALLOW_ROCK] || looks[DEEP_ROCK],
             is_thin_air = !looks[SHALLOW_AIR] || !looks[DEEP_AIR];
        on_surface++;
        // The wall of a cavity that is itself lost merely joins the rock around it.
        if (is_thin_rock && !(of_air && is_thin_air) &&
            surroundings.count + SIDES * SIDE_DEPTHS <= VFR_BATCH_POINTS)
            add_surroundings(&surroundings, &landings[i], skin, cell);
        if (of_air ? is_thin_air : is_thin_rock) landings[thin++] = landings[i];
    }
    vfr_find_air(sampler, starts_as_air, cell, &surroundings, is_air);
    size_t flat = 0;
    for (size_t i = 0; i < surroundings.count; i += SIDES * SIDE_DEPTHS) flat += is_surrounded(is_air + i);
    double breadth = VFR_MIN(vfr_box_middle_side(vfr_extent(sampler, feature)), 2 * VFR_TILE_CELLS * cell);
    if (flat) return breadth * sqrt((double)flat / (double)on_surface);
    if (thin < 2 || 3 * thin <= 2 * on_surface) return 0;

    double size = of_air ? median_opening(sampler, starts_as_air, landings, thin, cell) : breadth;
    return VFR_MIN(size, breadth);
}
