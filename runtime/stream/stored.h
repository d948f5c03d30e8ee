// A finished tile, kept in the pages. It never changes, so jobs and the host read it freely. Only the planner
// counts its holders.
#ifndef VFR_STREAM_STORED_H
#define VFR_STREAM_STORED_H

#include "runtime/detail/seam.h"
#include "runtime/stream/pages.h"

typedef struct {
    VfrPatch patch;
    VfrRange range;
    VfrBox bounds;
    uint64_t hash;
    unsigned seams; // a bit for each face that has one
    uint32_t holders;
    VfrRim rim;
    VfrMovedVertex moved[];
} VfrStoredTile;

// Copies a patch, which then has one holder. NULL if memory runs out.
VfrStoredTile *vfr_store_tile(VfrPages *pages, const VfrPatch *patch, uint64_t hash, unsigned seams);

// Both take NULL too.
VfrStoredTile *vfr_hold_tile(VfrStoredTile *tile);
void vfr_drop_tile(VfrPages *pages, VfrStoredTile *tile);

#endif
