#include "runtime/world/index.h"

#include <stdlib.h>

enum { FANOUT = 8 };

typedef struct {
    uint32_t position[3];
    uint32_t item;
} Entry;

// Morton order without interleaving: the axis with the highest differing bit decides.
static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    int axis = 0;
    uint32_t highest = 0;
    for (int k = 0; k < 3; k++) {
        uint32_t differing = a->position[k] ^ b->position[k];
        if (highest < differing && highest < (highest ^ differing)) highest = differing, axis = k;
    }
    if (!highest) return (a->item > b->item) - (a->item < b->item);
    return a->position[axis] < b->position[axis] ? -1 : 1;
}

static void build_levels(VfrIndex *index, size_t count) {
    for (size_t start = 0; count; count = (count + FANOUT - 1) / FANOUT) {
        size_t end = index->level_start[++index->level_count] = start + count;
        if (count == 1) break;
        for (size_t i = 0; i < count; i++) {
            VfrBox *parent = &index->boxes[end + i / FANOUT];
            if (i % FANOUT == 0) *parent = VFR_EMPTY_BOX;
            vfr_box_include(parent, &index->boxes[start + i]);
        }
        start = end;
    }
}

bool vfr_index_build(VfrIndex *index, const VfrBox *boxes, size_t count, VfrArena *arena) {
    *index = (VfrIndex){0};
    index->boxes = vfr_arena_allocate(arena, count + count / (FANOUT - 1) + VFR_COUNT_OF(index->level_start),
                                      sizeof(VfrBox));
    index->items = vfr_arena_allocate(arena, count, sizeof(uint32_t));
    Entry *entries =
        index->boxes && index->items ? vfr_allocate(&arena->allocator, count, sizeof *entries) : NULL;
    if (!entries) return false;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (vfr_box_is_empty(&boxes[i])) continue;
        for (int k = 0; k < 3; k++)
            entries[kept].position[k] = (uint32_t)(0x1p31 + boxes[i].low[k] + boxes[i].high[k]);
        entries[kept++].item = (uint32_t)i;
    }
    qsort(entries, kept, sizeof *entries, compare_entries);
    for (size_t i = 0; i < kept; i++) index->boxes[i] = boxes[index->items[i] = entries[i].item];
    vfr_free(&arena->allocator, entries);
    build_levels(index, kept);
    return true;
}

static bool find_below(const VfrIndex *index, int level, size_t first, const VfrBox *box, VfrIndexList *found,
                       const VfrAllocator *allocator) {
    size_t start = index->level_start[level];
    size_t end = VFR_MIN(first + FANOUT, index->level_start[level + 1] - start);
    for (size_t i = first; i < end; i++) {
        if (!vfr_boxes_touch(&index->boxes[start + i], box)) continue;
        if (level ? !find_below(index, level - 1, i * FANOUT, box, found, allocator)
                  : !VFR_PUSH(allocator, *found, index->items[i]))
            return false;
    }
    return true;
}

bool vfr_index_find(const VfrIndex *index, const VfrBox *box, VfrIndexList *found,
                    const VfrAllocator *allocator) {
    found->count = 0;
    return !index->level_count || find_below(index, index->level_count - 1, 0, box, found, allocator);
}
