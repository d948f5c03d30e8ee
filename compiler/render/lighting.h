// Lights a view as a cave photographer would.
#ifndef VFR_COMPILER_RENDER_LIGHTING_H
#define VFR_COMPILER_RENDER_LIGHTING_H

#include "compiler/render/scene.h"
#include "compiler/render/shot.h"

// The shot has no ambience yet.
Shot light_view(const Scene *scene, const Camera *camera, bool is_cutaway);

// The share of a lamp's colour that falls on a surface, shadows counted.
double lamp_strength(const Scene *scene, const Lamp *lamp, const Hit *hit);

#endif
