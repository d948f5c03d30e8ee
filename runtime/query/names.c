#include "runtime/query/meaning.h"
#include "runtime/world/query.h"

enum { HIT_IN_CELLS = 2 }; // no point of a triangle is further from the shape that one of its vertices is on

// A route's corridor comes late in order to win, and the sky early in order to lose, but neither is the room.
static uint32_t rank_of(const VfrFeature *feature) {
    return feature->stage == VFR_STAGE_OF_SKY ? VFR_STAGE_COUNT : feature->stage;
}

static double volume_of(const VfrBox *box) {
    return (box->high[0] - box->low[0]) * (box->high[1] - box->low[1]) * (box->high[2] - box->low[2]);
}

// Passages run on to the middle of a chamber, in short pieces, so there the chamber is the largest.
static const VfrFeature *find_room(VfrSampler *sampler, const double point[3]) {
    const VfrFeature *room = NULL;
    double largest = 0;
    vfr_sort_found(sampler);
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = vfr_found_feature(sampler, i);
        double volume = volume_of(vfr_extent(sampler, sampler->found.items[i]));
        bool is_better = !room || rank_of(feature) < rank_of(room) ||
                         (rank_of(feature) == rank_of(room) && volume > largest);
        if (is_better && vfr_feature_is_air(feature) && *feature->name &&
            vfr_feature_holds(sampler, feature, point))
            room = feature, largest = volume;
    }
    return room;
}

bool vfr_find_holder(VfrSampler *sampler, const double point[3], const VfrFeature **holder) {
    if (!vfr_find_features(sampler, &VFR_POINT_BOX(point), 1 << VFR_SOLID | 1 << VFR_THIN)) return false;
    *holder = vfr_find_winner(sampler, point, sampler->world->layout.cell);
    if (vfr_wins_air(*holder, false)) *holder = find_room(sampler, point);
    return true;
}

bool vfr_find_by_id(VfrSampler *sampler, uint64_t id, const double point[3], const VfrFeature **feature) {
    VfrBox near = vfr_box_grown(&VFR_POINT_BOX(point), HIT_IN_CELLS * sampler->world->layout.cell);
    if (!vfr_find_features(sampler, &near, 1 << VFR_SOLID | 1 << VFR_THIN)) return false;
    vfr_sort_found(sampler);
    *feature = NULL;
    for (size_t i = 0; i < sampler->found.count; i++)
        if (vfr_found_feature(sampler, i)->id == id) *feature = vfr_found_feature(sampler, i);
    return true;
}
