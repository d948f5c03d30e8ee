// Turns a scene into a model that can be seen from outside. Both change the scene for good.
#ifndef VFR_COMPILER_RENDER_MODEL_H
#define VFR_COMPILER_RENDER_MODEL_H

#include "compiler/render/scene.h"

// Takes off the ground above, and the roofs and walls that would hide the caves from the eye.
bool cut_away(Scene *scene, Vector eye, VfrError *error);

// Gives the ground sides where the mesh ends, so that it stands as a block. Caves below the block are left
// out.
bool add_plinth(Scene *scene, VfrError *error);

#endif
