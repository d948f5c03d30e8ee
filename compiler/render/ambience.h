// Finds the light that comes from the sky and from lit rock, by casting rays from a grid of points in view.
// Daylight therefore reaches just as far into a cave as the cave lets it.
#ifndef VFR_COMPILER_RENDER_AMBIENCE_H
#define VFR_COMPILER_RENDER_AMBIENCE_H

#include "compiler/render/scene.h"
#include "compiler/render/shot.h"

// Fills in the shot's ambience, for a picture of this size. Free it whether or not this succeeds.
bool ambience_gather(const Scene *scene, Shot *shot, int width, int height, VfrError *error);
void ambience_free(Ambience *ambience);

#endif
