// Shadow maps: a cube of depths around each lamp, and one square for the sun.
#ifndef VFR_COMPILER_RENDER_SHADOWS_H
#define VFR_COMPILER_RENDER_SHADOWS_H

#include "compiler/render/meshes.h"

typedef struct {
    GLuint program, framebuffer, cubes[MAX_LAMPS], square;
    Projection sun;
    double lamp_range[2];
    int cube_size, square_size;
} Shadows;

void shadows_start(Shadows *shadows);
bool shadows_compile(Shadows *shadows, const char *motion, VfrError *error); // as program_create
void shadows_free(Shadows *shadows);

// The maps are made fine enough for a picture with this many pixels along its longer side.
void shadows_cast(Shadows *shadows, const Meshes *meshes, const Shot *shot, int pixels);

// Gives the lamps, the sun and their maps to the program in use, in the slots from this one on.
void shadows_bind(const Shadows *shadows, const Shot *shot, int first_slot);

#endif
