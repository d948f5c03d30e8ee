// A module laid out for one seed, and ready to be evaluated. It does not change once it is made,
// so any number of threads may read it, each through a sampler of its own.
#ifndef VFR_WORLD_WORLD_H
#define VFR_WORLD_WORLD_H

#include "runtime/base/pool.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/layout/layout.h"
#include "runtime/world/index.h"

typedef struct {
    const VfrModule *module;        // must outlive the world
    const VfrNativeKernel *natives; // one for each kernel; NULL to interpret them
    VfrOverrides overrides;
    unsigned lanes;    // limits the runtime's own vector width; 0 for the processor's
    bool is_reference; // evaluate every lattice point, with no spans or culling
    VfrPool *pool;     // shares the work of making the world; may be NULL
    VfrAllocator allocator;
} VfrWorldDefinition;

typedef struct {
    const VfrModule *module;
    const VfrNativeKernel *natives;
    const VfrRoutine *routines; // the module's
    size_t scratch_size;
    VfrInstructionSet instruction_set;
    bool is_reference;
    VfrLayout layout;
    VfrBox *extents;                   // for each feature, a box outside which it is proven absent
    VfrIndex index;                    // of the extents
    const struct VfrEdits *edits;      // that its samplers start with; NULL unless its owner sets it
    struct VfrWaters *waters;          // NULL if it has no pools
    struct VfrLocalWater *local_water; // NULL unless it has some, and is part of an endless cave
    const struct VfrMotion *motion;    // NULL if no rock moves
    int64_t tick; // at which routes are walked and pictures made; at rest unless its owner sets it
    VfrAllocator allocator;
    VfrArena arena; // of the index, and of that of the pools
} VfrWorld;

// The rock alone, for runtime/atlas/district.h to finish. Returns NULL and sets `error` on failure.
VfrWorld *vfr_dry_world_create(const VfrWorldDefinition *definition, VfrError *error);
void vfr_dry_world_destroy(VfrWorld *world);

#endif
