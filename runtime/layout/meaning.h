// What a world tells its host besides geometry: its materials, and its named places.
#ifndef VFR_LAYOUT_MEANING_H
#define VFR_LAYOUT_MEANING_H

#include "runtime/base/error.h"

#include <stddef.h>

enum { VFR_MAX_MATERIALS = 255 };

// The standard library makes these kinds:
//   chamber, junction  the middle of the floor; `size` is the full extent
//   mouth, station     the floor of a passage at its ends, and at a quarter, half and three quarters
//                      of its length; `facing` is along it, inward at a mouth; `size` is width, 0, height;
//                      `tag` is from, quarter, half, three_quarters or to
//   arm                a passage or shaft where it ends at a place; `facing` is away from the place
//   shaft, entrance    the top of a shaft; where a cave meets the open air
//   sky                the ground, where the world has open air above; `size` is what is worth seeing
//   survey             a survey's station; `tag` is its name, and `size` that of the passage there
//   marker             a point that the recipe asked for; `facing` is the surface's normal
typedef struct {
    uint64_t id;      // stays the same when other features change
    const char *name; // of the feature that made it, with those that hold it: "hall", "wing.cell"
    const char *kind, *tag;
    double position[3];
    float facing[3], size[3];
} VfrMarker;

// A capsule that stands on its lower end, in metres. `grade` is rise over run.
typedef struct {
    double radius, height, step, grade;
} VfrWalker;

// A way that the recipe promises can be walked, once any shapes of VFR_STAGE_OF_PLUGS are dug out.
typedef struct {
    const char *name;
    VfrSite site;
    VfrWalker walker;
    bool is_protected;
    const double (*points)[3]; // along the middle of the floor, at most 25 cm apart
    size_t point_count;        // 2 or more
} VfrRoute;

enum { VFR_STAGE_OF_PLUGS = 7 };

// The centre line of a passage or a shaft, as a surveyor would draw it. Lines that meet share an end exactly.
typedef struct {
    const char *name;
    const double (*points)[3];
    size_t point_count; // 2 or more
} VfrCentreLine;

#endif
