// A caver, for scale: one set of rounded limbs, drawn flat on a survey or made into a mesh.
#ifndef VFR_COMPILER_RENDER_FIGURE_H
#define VFR_COMPILER_RENDER_FIGURE_H

#include "compiler/render/piece.h"

#include <cairo.h>

#define FIGURE_HEIGHT 1.76

// False if memory runs out.
bool figure_piece(Piece *piece, Vector feet, Vector facing);

// With the soles at x, y.
void figure_draw(cairo_t *page, double x, double y, double pixels_per_metre);

#endif
