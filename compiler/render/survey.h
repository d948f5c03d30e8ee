// A plan or a section in the manner of a cave survey, with its labels, scale bar, north arrow and figure.
#ifndef VFR_COMPILER_RENDER_SURVEY_H
#define VFR_COMPILER_RENDER_SURVEY_H

#include "compiler/render/panel.h"
#include "compiler/render/scene.h"

#include <cairo.h>

typedef struct {
    bool is_plan;
    const char *place;  // to show close up, or NULL
    bool numbers_stops; // of that place, which is a passage
} Survey;

// Draws at the page's origin, to the size of the panel's box, and records its scale there.
bool survey_draw(const Survey *survey, const Scene *scene, cairo_t *page, Panel *panel, VfrError *error);

#endif
