// A finished tile, kept in the pages. It never changes, so jobs and the host read it freely. Only the planner
// counts its holders.
#ifndef VFR_STREAM_STORED_H
#define VFR_STREAM_STORED_H

#include "runtime/detail/seam.h"
#include "runtime/stream/pages.h"

// A tile near pools as the host sees it. The plain one stays beside it, as seams are made from that.
typedef struct {
    struct VfrStoredTile *tile;
    size_t pool_count;
    struct {
        uint64_t id, hash; // of the pool, and of its flood
    } pools[];
} VfrShoreTile;

typedef struct VfrStoredTile {
    VfrPatch patch;
    VfrShoreTile *shore; // which it owns; NULL unless it touches a pool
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

static inline const VfrStoredTile *vfr_as_drawn(const VfrStoredTile *tile) {
    return tile && tile->shore ? tile->shore->tile : tile;
}

// Both take NULL too.
VfrStoredTile *vfr_hold_tile(VfrStoredTile *tile);
void vfr_drop_tile(VfrPages *pages, VfrStoredTile *tile);

#endif
