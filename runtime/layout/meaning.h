// What a world tells its host besides geometry. The types are public.
#ifndef VFR_LAYOUT_MEANING_H
#define VFR_LAYOUT_MEANING_H

#include "runtime/base/error.h"
#include "runtime/include/vfr.h"

enum {
    VFR_MAX_MATERIALS = 255,
    VFR_STAGE_OF_SKY = 0,
    VFR_STAGE_OF_SUPPORTS = 5, // these and the corridors win over edits
    VFR_STAGE_OF_PLUGS = 7     // a route holds once these are dug out
};

enum { VFR_MOST_WALKER_HEIGHT = 100 }; // metres

static inline bool vfr_walker_can_stand(const VfrWalker *walker) {
    return walker->radius > 0 && walker->height >= 2 * walker->radius &&
           walker->height <= VFR_MOST_WALKER_HEIGHT && walker->step >= 0 && walker->step < walker->height &&
           walker->grade > 0;
}

#endif
