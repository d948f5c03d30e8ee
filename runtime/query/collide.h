// A body against the rock. These need the runtime's floating-point mode, and arguments within the limits.
#ifndef VFR_QUERY_COLLIDE_H
#define VFR_QUERY_COLLIDE_H

#include "runtime/query/bricks.h"

bool vfr_answer_cast(VfrBricks *bricks, const VfrCast *cast, VfrHit *hit, VfrError *error);
bool vfr_answer_contact(VfrBricks *bricks, const VfrCapsule *body, VfrHit *hit, VfrError *error);

static inline double vfr_body_size(const VfrCapsule *body) {
    return 2 * (length_of(vector_of(body->half_axis)) + body->radius);
}

// A hit that leaves the body where it is, and tells nothing of the rock.
static inline VfrHit vfr_bare_hit(VfrOutcome outcome, const VfrCapsule *body) {
    return (VfrHit){outcome, .centre = {body->centre[0], body->centre[1], body->centre[2]}};
}

#endif
