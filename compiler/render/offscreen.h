// An OpenGL 3.3 context that needs no display, on the graphics card if there is one and else in software.
#ifndef VFR_COMPILER_RENDER_OFFSCREEN_H
#define VFR_COMPILER_RENDER_OFFSCREEN_H

#include "runtime/base/error.h"

typedef struct {
    void *display, *context;
} Offscreen;

// Makes the context current on this thread. Close it whether or not this succeeds.
bool offscreen_open(Offscreen *offscreen, VfrError *error);
void offscreen_close(Offscreen *offscreen);

#endif
