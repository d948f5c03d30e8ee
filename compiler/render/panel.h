// One view in a picture, as it is reported.
#ifndef VFR_COMPILER_RENDER_PANEL_H
#define VFR_COMPILER_RENDER_PANEL_H

#include "compiler/render/picture.h"
#include "compiler/render/vector.h"

static inline void panel_set_camera(Panel *panel, Vector eye, Vector forward) {
    Vector look = moved(eye, forward, 10);
    panel->camera[0] = eye.x, panel->camera[1] = eye.y, panel->camera[2] = eye.z;
    panel->look[0] = look.x, panel->look[1] = look.y, panel->look[2] = look.z;
}

#endif
