// Light that goes with the camera: a caver's lamp, and the sun where the sky is open.
#ifndef VFR_COMPILER_VIEW_LAMPS_H
#define VFR_COMPILER_VIEW_LAMPS_H

#include "compiler/render/shot.h"

// What the light is suited to. It changes gradually, or the picture would flicker.
typedef struct {
    double distance; // to the rock in view
    double headroom; // in the direction in which the lamp is held
    double sky;      // the share of it that is open
} Surroundings;

// `memory` is the share of their old values that is kept.
void surroundings_update(Surroundings *surroundings, VfrCollider *collider, const Camera *camera,
                         bool has_sky, double memory);
Shot light_surroundings(const Surroundings *surroundings, const Camera *camera, bool lamp_casts_shadows);

#endif
