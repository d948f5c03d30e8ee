// The water that a stream shows. A pool is one mesh, which is made again whenever the tiles of its shore
// change, and is published with them.
#ifndef VFR_STREAM_SHEETS_H
#define VFR_STREAM_SHEETS_H

#include "runtime/stream/octree.h"

typedef struct VfrSheet {
    VfrNode node; // in no tree; its key is that of its finest tile
    uint64_t pool;
    VFR_ARRAY(const VfrTileMesh *) tiles; // the conformed leaves that touch it, while a round fills it
    uint64_t stamp, made_stamp;           // sums of hashes: of those, and of the ones that it was made from
    struct VfrSheet *next;
    struct VfrSheet *branches[2]; // while they are gathered, in a tree that forks on the bits of `pool`
} VfrSheet;

#endif
