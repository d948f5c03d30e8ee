// Sorts tiles' triangles by material, into the arrays of glTF primitives.
//
// A vertex's colour multiplies its material's, and cannot be above 1. So a material's colour is the
// brightest that its finish gets, and a triangle where several meet takes one that is bright enough.
#ifndef VFR_COMPILER_EXPORT_GLTF_BATCH_H
#define VFR_COMPILER_EXPORT_GLTF_BATCH_H

#include "compiler/export/appearance.h"
#include "runtime/base/memory.h"

typedef float GltfVector[3];
typedef uint8_t GltfColour[4];

// One material's part of some tiles.
typedef struct {
    VFR_ARRAY(GltfVector) positions, normals;
    VFR_ARRAY(GltfColour) colours;
    VFR_ARRAY(uint32_t) indices;
} GltfBatch;

typedef struct {
    GltfVector position, normal; // in glTF's frame
    float albedo[3];
    uint8_t opacity;
    uint32_t number; // among those of the material last counted
} GltfVertex;

// The tile that is being sorted. Starts as zeros.
typedef struct {
    const VfrTileMesh *tile;
    Appearance brightest[VFR_MAX_MATERIALS]; // of each material
    bool is_used[VFR_MAX_MATERIALS];
    VFR_ARRAY(GltfVertex) vertices;
    VFR_ARRAY(uint8_t) materials; // of each triangle
} GltfSorter;

// The caller then gives the vertices their positions and normals. False if memory runs out.
bool gltf_sort_tile(GltfSorter *sorter, const VfrTileMesh *tile, const VfrMaterial *materials);
// Numbers the vertices that a material's triangles use, and returns how many there are.
size_t gltf_count_vertices(GltfSorter *sorter, int material);
// Adds the material that was counted last. False if memory runs out.
bool gltf_batch_add(GltfBatch *batch, const GltfSorter *sorter, int material);

void gltf_sorter_free(GltfSorter *sorter);
void gltf_batch_free(GltfBatch *batch);

#endif
