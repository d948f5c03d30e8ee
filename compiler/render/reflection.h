// What a pool shows of the cave above it.
#ifndef VFR_COMPILER_RENDER_REFLECTION_H
#define VFR_COMPILER_RENDER_REFLECTION_H

#include "compiler/render/scene.h"
#include "compiler/render/shot.h"

// Makes the views from under the pools that fill most of a shot, with no ambience, and widens the shot's
// shadows to cover them.
void reflect_shot(const Scene *scene, Shot *shot, Reflections *reflections);

#endif
