// Makes a finished tile conform to the shores in it. On its border, what becomes of a vertex depends on its
// position alone, and of an edge on its ends, so neighbours at any levels of detail still meet, with no word
// between them.
#ifndef VFR_WATER_CONFORM_H
#define VFR_WATER_CONFORM_H

#include "runtime/mesh/mesher.h"
#include "runtime/water/bank.h"

// One thread's scratch memory. Start with it zeroed.
typedef struct {
    bool finds_islets; // for a mesh at one level; a view has finer tiles where its lattice misses rock
    VfrBank bank;
    VFR_ARRAY(uint32_t) numbers; // of the tile's vertices in the strip
    VfrTileBuffer canvas, result;
} VfrConformer;

void vfr_conformer_free(VfrConformer *conformer, const VfrAllocator *allocator);

// A pool may change a tile if its zone touches this box, which allows for seams that reach past their tiles.
VfrBox vfr_tile_reach(VfrTileKey key, double cell);
bool vfr_tile_touches_waters(const VfrWaters *waters, VfrTileKey key, double cell);

// The bytes that it holds.
size_t vfr_conformer_size(const VfrConformer *conformer);

// Leaves the mesh, with its hash, in the conformer's `result`. Its vertices are in no stated order. It needs
// the runtime's floating-point mode, and is false if memory runs out.
bool vfr_conform(VfrConformer *conformer, VfrMesher *mesher, const VfrTileMesh *mesh);

#endif
