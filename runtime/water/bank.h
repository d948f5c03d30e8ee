// Shapes the rock along shores, in three steps over a strip. Each is false if memory runs out.
#ifndef VFR_WATER_BANK_H
#define VFR_WATER_BANK_H

#include "runtime/water/untangle.h"
#include "runtime/water/waters.h"

#define VFR_WET_BAND 0.1 // metres above a pool in which the rock dries

// One tile's work. Start with it zeroed, and keep it from tile to tile for its arrays.
typedef struct {
    VfrSampler *sampler; // with every solid near the strip found, in order
    double spacing, span;
    VFR_ARRAY(const VfrWater *) pools; // those whose zones the tile may touch, in their order
    VfrStrip strip;
    VFR_ARRAY(VfrRockLine) lines;
    VFR_ARRAY(uint32_t) subjects; // the vertex that each line is for
    VfrKnots knots;
} VfrBank;

// The heights in metres outside which no step changes anything.
void vfr_bank_heights(const VfrBank *bank, double *low, double *high);

// Moves the vertices that are near a level onto the true rock, and those a little further part of the way.
bool vfr_bank_settle(VfrBank *bank);

// Splits the edges near shores until they follow the true rock.
bool vfr_bank_refine(VfrBank *bank);

// Splits the edges that cross a level, a contour or the top of a wet band, just there. Afterward the only
// vertices at a pool's level are those of shores.
bool vfr_bank_cut(VfrBank *bank);

// Measures a vertex that has its place, and takes it just off any level that it is on.
void vfr_bank_keep_clear(const VfrBank *bank, VfrStripVertex *vertex);

static inline double vfr_to_steps(double spacings) {
    return floor(spacings * VFR_SHORE_STEPS + 0.5) / VFR_SHORE_STEPS;
}

static inline void vfr_bank_position(const VfrBank *bank, const VfrStripVertex *vertex, double position[3]) {
    for (int k = 0; k < 3; k++) position[k] = vertex->at[k] * bank->spacing;
}

#endif
