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

#endif
