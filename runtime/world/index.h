// A spatial index of boxes that do not move: a packed tree over their Morton order.
#ifndef VFR_WORLD_INDEX_H
#define VFR_WORLD_INDEX_H

#include "runtime/base/box.h"

#include <stdint.h>

typedef VFR_ARRAY(uint32_t) VfrIndexList;

// Orders a list's items for qsort and bsearch.
static inline int vfr_compare_numbers(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

enum { VFR_INDEX_FANOUT = 8, VFR_INDEX_LEVELS = 12 };

typedef struct {
    const VfrBox *boxes;
    struct VfrIndexNode *nodes; // level by level, from those that hold the items up to the root
    uint32_t *items;            // the numbers of the boxes, in the tree's order
    uint32_t level_start[VFR_INDEX_LEVELS];
    uint32_t level_count;
} VfrIndex;

// The index refers to the boxes, whose coordinates are finite unless they are empty. Those are left out.
// False if memory runs out.
bool vfr_index_build(VfrIndex *index, const VfrBox *boxes, size_t count, VfrArena *arena);

// Replaces `found` with the numbers of the boxes that touch `box`, in no stated order.
bool vfr_index_find(const VfrIndex *index, const VfrBox *box, VfrIndexList *found,
                    const VfrAllocator *allocator);

// The same search, one box at a time. It is slower, but needs no memory and so cannot fail.
typedef struct {
    const VfrIndex *index;
    VfrBox box;
    size_t count;
    struct {
        uint32_t height, place; // a box has a height of 0
    } waiting[VFR_INDEX_LEVELS * VFR_INDEX_FANOUT];
} VfrIndexWalk;

void vfr_index_start_walk(VfrIndexWalk *walk, const VfrIndex *index, const VfrBox *box);

// False once there are no more.
bool vfr_index_step(VfrIndexWalk *walk, uint32_t *number);

#endif
