#include "runtime/query/meaning.h"
#include "runtime/world/query.h"

#include <string.h>

enum { HIT_IN_CELLS = 2 }; // no point of a triangle is further from the shape that one of its vertices is on

size_t vfr_first_marker_from(const VfrLayout *layout, double x) {
    size_t first = 0;
    for (size_t end = layout->markers.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (layout->markers.items[middle].position[0] < x)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

size_t vfr_rank_of_place(const VfrMarker *marker) {
    static const char *const kinds[VFR_NO_PLACE] = {"chamber", "junction", "entrance", "survey"};
    for (size_t rank = 0; marker && rank < VFR_NO_PLACE; rank++)
        if (!strcmp(marker->kind, kinds[rank])) return rank;
    return VFR_NO_PLACE;
}

static bool is_place(const VfrLayout *layout, const VfrFeature *feature, const VfrBox *extent) {
    for (size_t i = vfr_first_marker_from(layout, extent->low[0]);
         i < layout->markers.count && layout->markers.items[i].position[0] <= extent->high[0]; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        if (!strcmp(marker->name, feature->name) && vfr_rank_of_place(marker) != VFR_NO_PLACE) return true;
    }
    return false;
}

static double volume_of(const VfrBox *box) {
    return (box->high[0] - box->low[0]) * (box->high[1] - box->low[1]) * (box->high[2] - box->low[2]);
}

// A route's corridor comes late in order to win, and the sky early in order to lose, but neither is the room.
// Passages run on to the middle of a place, and a piece of one can be larger than a small chamber.
static const VfrFeature *find_room(VfrSampler *sampler, const double point[3]) {
    const VfrFeature *room = NULL;
    uint32_t least_rank = UINT32_MAX;
    double largest = 0;
    vfr_sort_found(sampler);
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = vfr_found_feature(sampler, i);
        if (!vfr_feature_is_air(feature) || !*feature->name || !vfr_feature_holds(sampler, feature, point))
            continue;
        const VfrBox *extent = vfr_extent(sampler, sampler->found.items[i]);
        uint32_t stage = feature->stage == VFR_STAGE_OF_SKY ? VFR_STAGE_COUNT : feature->stage;
        uint32_t rank = 2 * stage + !is_place(&sampler->world->layout, feature, extent);
        if (rank < least_rank || (rank == least_rank && volume_of(extent) > largest))
            room = feature, least_rank = rank, largest = volume_of(extent);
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
