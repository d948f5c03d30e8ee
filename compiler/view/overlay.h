// A clear sheet over the picture, for text and routes.
#ifndef VFR_COMPILER_VIEW_OVERLAY_H
#define VFR_COMPILER_VIEW_OVERLAY_H

#include "compiler/render/program.h"
#include "compiler/render/shot.h"

#include <cairo.h>

typedef struct {
    GLuint program, texture, no_vertices;
    cairo_surface_t *sheet;
    cairo_t *pen;
    int width, height;
    double top, bottom; // of the room that panels have left
} Overlay;

// Free it whether or not this succeeds.
bool overlay_start(Overlay *overlay, VfrError *error);
void overlay_free(Overlay *overlay);

void overlay_begin(Overlay *overlay, int width, int height);
// It shows through rock.
void overlay_route(Overlay *overlay, const Camera *camera, const VfrRoute *route);
// Panels stack from the top or from the bottom, and their lines wrap. The colour is linear RGB.
void overlay_panel(Overlay *overlay, const char *text, Vector colour, bool is_at_top);
// Lays it over the framebuffer that is bound for drawing.
void overlay_end(Overlay *overlay);

#endif
