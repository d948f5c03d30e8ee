#include "runtime/world/index.h"

#include "runtime/base/sort.h"

enum { FANOUT = 8, AXIS_BITS = 21 };

// Puts two zeros after each of the lowest 21 bits.
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

static VfrBox middle_of(const VfrBox *box) {
    double middle[3];
    for (int k = 0; k < 3; k++) middle[k] = (box->low[k] + box->high[k]) / 2;
    return VFR_POINT_BOX(middle);
}

// Lists the boxes that are not empty, by the Morton codes of their middles within a cube that holds those.
static size_t list_boxes(const VfrBox *boxes, size_t count, VfrSortEntry *entries) {
    VfrBox hull = VFR_EMPTY_BOX;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (vfr_box_is_empty(&boxes[i])) continue;
        VfrBox middle = middle_of(&boxes[i]);
        vfr_box_include(&hull, &middle);
        entries[kept++].item = (uint32_t)i;
    }
    double scale = ((1 << AXIS_BITS) - 1) / (vfr_box_longest_side(&hull) + 1);
    for (size_t i = 0; i < kept; i++) {
        VfrBox middle = middle_of(&boxes[entries[i].item]);
        for (int k = 0; k < 3; k++)
            entries[i].key |= spread_bits((uint32_t)((middle.low[k] - hull.low[k]) * scale)) << k;
    }
    return kept;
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
    VfrSortEntry *entries =
        index->boxes && index->items ? vfr_allocate(&arena->allocator, 2 * count, sizeof *entries) : NULL;
    if (!entries) return false;
    size_t kept = list_boxes(boxes, count, entries);
    vfr_sort_by_key(entries, entries + count, kept);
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
