// The shapes of edits. They are in C, and not in the library of recipes, because a save must keep its surface
// in every later version, and a recipe that is never dug should not wait for them to compile.
#ifndef VFR_MARKS_FORM_H
#define VFR_MARKS_FORM_H

#include "runtime/base/box.h"
#include "runtime/base/simd.h"
#include "runtime/include/vfr.h"

enum { VFR_TURN_STEPS = 1 << 14 };

// A shape, quantised. Lengths count VFR_EDIT_QUANTUM, and what the shape does not use is 0.
typedef struct {
    uint64_t brush; // the hash of its name
    int64_t at[3];
    int32_t size[3]; // of a box, or from a capsule's first end to its second
    int32_t radius;  // or a brush's scale
    int16_t turn[4]; // a quaternion, about VFR_TURN_STEPS long
    uint8_t shape;   // VfrEditShape
} VfrForm;

// A shape's own axes, as rows.
typedef struct {
    double axes[3][3];
} VfrTurn;

static inline bool vfr_form_has_turn(const VfrForm *form) {
    return form->shape == VFR_SHAPE_BOX || form->shape == VFR_SHAPE_BRUSH;
}

VfrTurn vfr_form_turn(const VfrForm *form);

// A form holds all within `inner` of its middle and nothing beyond `outer`, with room for rounding.
typedef struct {
    double middle[3], inner, outer;
} VfrBalls;

// None of these is for a brush, whose shape is the recipe's.
VfrBalls vfr_form_balls(const VfrForm *form);
VfrBox vfr_form_box(const VfrForm *form);

// How far a value can be above that of the smooth shape, which is a true distance.
double vfr_form_roughness(const VfrForm *form);

// The most that a blast's ridges rise, as a share of its roughness, for each radian around its middle.
#define VFR_RIDGE_STEEPNESS 2.66

// `count` is a multiple of VFR_MAX_LANES.
typedef void VfrFormValues(const VfrForm *form, const double *const at[3], float *restrict values,
                           size_t count);
VFR_DECLARE_VARIANTS(VfrFormValues, vfr_form_values);

#endif
