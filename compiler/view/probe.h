// Rays and sweeps in the renderer's vectors. One that cannot be answered, as at the world's limit, is buried.
#ifndef VFR_COMPILER_VIEW_PROBE_H
#define VFR_COMPILER_VIEW_PROBE_H

#include "compiler/render/vector.h"

#define COORDINATES_OF(vector) {(vector).x, (vector).y, (vector).z}

static inline VfrHit probe_sweep(VfrCollider *collider, VfrCapsule body, Vector direction, double reach) {
    VfrHit hit;
    return vfr_sweep(collider, &body, (double[])COORDINATES_OF(direction), reach, &hit, NULL)
               ? hit
               : (VfrHit){.outcome = VFR_BURIED};
}

static inline VfrHit probe_ray(VfrCollider *collider, Vector from, Vector direction, double reach) {
    return probe_sweep(collider, (VfrCapsule){.centre = COORDINATES_OF(from)}, direction, reach);
}

#endif
