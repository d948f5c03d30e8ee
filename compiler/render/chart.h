// The map on a survey sheet: the cave in parallel projection, shaded and outlined in ink.
#ifndef VFR_COMPILER_RENDER_CHART_H
#define VFR_COMPILER_RENDER_CHART_H

#include "compiler/render/scene.h"

#include <cairo.h>

typedef struct {
    Vector centre, right, up; // a section is cut through the centre
    double pixels_per_metre;
    int width, height;
    bool is_plan;
    double levels[2];        // of the lowest and highest floors, between which a plan's tint runs
    double contour_interval; // in metres, on a plan
} Chart;

// Paints the chart with its top left corner at the page's origin.
bool chart_paint(const Chart *chart, const Scene *scene, cairo_t *page, VfrError *error);

#endif
