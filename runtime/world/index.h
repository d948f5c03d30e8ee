// A spatial index of boxes that do not move: a packed tree over their Morton order.
#ifndef VFR_WORLD_INDEX_H
#define VFR_WORLD_INDEX_H

#include "runtime/base/box.h"

#include <stdint.h>

typedef VFR_ARRAY(uint32_t) VfrIndexList;

typedef struct {
    const VfrBox *boxes;
    struct VfrIndexNode *nodes; // level by level, from those that hold the items up to the root
    uint32_t *items;            // the numbers of the boxes, in the tree's order
    uint32_t level_start[12];
    uint32_t level_count;
} VfrIndex;

// The index refers to the boxes, whose coordinates are finite unless they are empty. Those are left out.
// False if memory runs out.
bool vfr_index_build(VfrIndex *index, const VfrBox *boxes, size_t count, VfrArena *arena);

// Replaces `found` with the numbers of the boxes that touch `box`, in no stated order.
bool vfr_index_find(const VfrIndex *index, const VfrBox *box, VfrIndexList *found,
                    const VfrAllocator *allocator);

#endif
