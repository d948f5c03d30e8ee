// What a cave's places are. These need the runtime's floating-point mode, and arguments within the limits.
#ifndef VFR_QUERY_MEANING_H
#define VFR_QUERY_MEANING_H

#include "runtime/atlas/atlas.h"
#include "runtime/base/float_mode.h"

// The visitor's functions are called in `host_mode`.
bool vfr_visit(VfrAtlas *atlas, const VfrBox *box, const VfrVisitor *visitor, VfrFloatMode host_mode,
               VfrError *error);

bool vfr_judge_route(VfrAtlas *atlas, int64_t tick, const VfrRoute *route, VfrRouteVerdict *verdict,
                     VfrError *error);

// Markers are sorted by X. This is the index of the first that is not west of `x`.
size_t vfr_first_marker_from(const VfrLayout *layout, double x);

// The least says most about a place. A marker that is NULL, or of another kind, is VFR_NO_PLACE.
enum { VFR_NO_PLACE = 4 };
size_t vfr_rank_of_place(const VfrMarker *marker);

// The named feature that holds a point, or NULL. False if memory runs out.
bool vfr_find_holder(VfrSampler *sampler, const double point[3], const VfrFeature **holder);

// The feature with this id whose surface may be at a point, or NULL. False if memory runs out.
bool vfr_find_by_id(VfrSampler *sampler, uint64_t id, const double point[3], const VfrFeature **feature);

#endif
