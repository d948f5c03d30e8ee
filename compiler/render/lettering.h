// Text on a picture.
#ifndef VFR_COMPILER_RENDER_LETTERING_H
#define VFR_COMPILER_RENDER_LETTERING_H

#include <cairo.h>
#include <stdbool.h>

typedef struct {
    double size;      // in pixels
    double alignment; // 0 to start at x, 0.5 to centre on it and 1 to end there
    bool is_bold, is_light;
} Lettering;

double text_width(cairo_t *page, Lettering lettering, const char *text);

// Writes on the baseline y, with a halo that keeps it legible on anything.
void write_text(cairo_t *page, Lettering lettering, double x, double y, const char *text);

#endif
