// Lowers one type of shape to a kernel, with everything that it calls inlined and its loops unrolled.
#ifndef VFR_COMPILER_LOWER_SHAPE_H
#define VFR_COMPILER_LOWER_SHAPE_H

#include "lang/check/typed.h"
#include "runtime/format/module.h"

// Where the layout finds one of a kernel's arguments: a member of a member ... of the shape that is
// being placed, or of a global.
typedef struct ValuePath {
    const struct ValuePath *parent; // NULL at the root
    uint32_t index;                 // of the member, or at the root of the global's slot
    bool is_global;
} ValuePath;

typedef struct {
    VfrKernel kernel;
    VfrReach reach;
    const ValuePath *const *arguments;
    size_t operations; // that it took to make, with those that were dropped
} LoweredShape;

// `shapes` is a list of one shape, of a thin shape and its skin, or of a motion's maps. `use` is where a
// fault is reported if it lies in the standard library. False after a diagnostic.
bool lower_shape(Session *session, const Type *shapes, VfrKernelKind kind, Span use, LoweredShape *lowered);

#endif
