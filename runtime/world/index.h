// A spatial index of boxes that do not move: a packed tree over their Morton order.
#ifndef VFR_WORLD_INDEX_H
#define VFR_WORLD_INDEX_H

#include "runtime/base/box.h"

#include <stdint.h>

typedef VFR_ARRAY(uint32_t) VfrIndexList;

typedef struct {
    VfrBox *boxes;   // level by level, from the items up to the root
    uint32_t *items; // the original number of each box of the first level
    size_t level_start[16];
    int level_count;
} VfrIndex;

// Empty boxes are left out. False if memory runs out.
bool vfr_index_build(VfrIndex *index, const VfrBox *boxes, size_t count, VfrArena *arena);

// Replaces `found` with the numbers of the boxes that touch `box`, in no stated order.
bool vfr_index_find(const VfrIndex *index, const VfrBox *box, VfrIndexList *found,
                    const VfrAllocator *allocator);

#endif
