// A bake's pools. Their shores are read from the tiles as those are delivered, and their water comes last.
#ifndef VFR_BAKE_SHORES_H
#define VFR_BAKE_SHORES_H

#include "runtime/bake/bake.h"
#include "runtime/water/conform.h"
#include "runtime/water/sheet.h"

typedef struct {
    VfrShore shore;
    VFR_ARRAY(VfrTileKey) tiles; // those that it has been read from
} VfrBakedShore;

// NULL if memory runs out.
VfrMesher *vfr_bake_mesher(const VfrWorld *world, const VfrPlan *plan);

// Meshes a tile, which conforms to any shores in it unless it is for collision.
bool vfr_bake_tile(VfrMesher *mesher, VfrConformer *conformer, VfrPart part, VfrTileKey key,
                   VfrTileBuffer *buffer, VfrError *error);

// `shores` has one for each of the plan's pools.
bool vfr_read_shores(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan,
                     const VfrTileMesh *mesh, VfrError *error);

// A pool's water is always whole, so this first meshes the tiles of its shore that the plan left out.
bool vfr_bake_water(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan, VfrTileSink *sink,
                    void *context, VfrBakeReport *report, VfrError *error);

void vfr_baked_shores_free(VfrBakedShore *shores, const VfrWorld *world, const VfrPlan *plan);

#endif
