#include "compiler/render/lettering.h"

double text_width(cairo_t *page, Lettering lettering, const char *text) {
    cairo_text_extents_t extents;
    cairo_select_font_face(page, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           lettering.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(page, lettering.size);
    cairo_text_extents(page, text, &extents);
    return extents.x_advance;
}

void write_text(cairo_t *page, Lettering lettering, double x, double y, const char *text) {
    double ink = lettering.is_light ? 0.95 : 0.12, halo = lettering.is_light ? 0 : 0.98;
    cairo_move_to(page, x - lettering.alignment * text_width(page, lettering, text), y);
    cairo_text_path(page, text);
    cairo_set_line_join(page, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_width(page, lettering.size / 4);
    cairo_set_source_rgba(page, halo, halo, 0.97 * halo, 0.75);
    cairo_stroke_preserve(page);
    cairo_set_source_rgb(page, ink, ink, ink);
    cairo_fill(page);
}
