// How a vertex looks. Pictures and glTF files both take their colours from here, so that they agree.
#ifndef VFR_COMPILER_EXPORT_APPEARANCE_H
#define VFR_COMPILER_EXPORT_APPEARANCE_H

#include "runtime/layout/meaning.h"
#include "runtime/mesh/tile.h"

typedef struct {
    float albedo[3]; // linear RGB
    float roughness; // lowered where it is wet
    float wetness, lamination, pattern_scale;
} Appearance;

Appearance appearance_of(const VfrMaterial *materials, VfrSurface surface, const float normal[3]);
// The bare material's look, with the most that any of its vertices has in each channel of the albedo.
Appearance brightest_appearance(const VfrMaterial *material);

// For an engine that does not measure the water in front of the bed: from 0 to 1, and rising with the depth.
float water_opacity(VfrSurface surface);

// A tile with no surfaces is all of material 0, halfway to its accent.
static inline VfrSurface surface_of(const VfrTileMesh *tile, size_t vertex) {
    return tile->surfaces ? tile->surfaces[vertex] : (VfrSurface){.tone = 128};
}

#endif
