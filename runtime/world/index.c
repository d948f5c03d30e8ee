#include "runtime/world/index.h"

#include "runtime/base/sort.h"

enum { FANOUT = VFR_INDEX_FANOUT, AXIS_BITS = 21 };

// Its children's boxes, rounded outward and side by side, so that all are tested at once. Those that it lacks
// are NaN, which touches nothing.
typedef struct VfrIndexNode {
    float low[3][FANOUT], high[3][FANOUT];
} Node;

static float below(double value) {
    return (float)(value - (fabs(value) * 0x1p-23 + 0x1p-100));
}

static float above(double value) {
    return -below(-value);
}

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
// The few that are not small beside that cube come first, or they would swell a node on every level each.
static size_t list_boxes(const VfrBox *boxes, size_t count, VfrSortEntry *entries) {
    VfrBox hull = VFR_EMPTY_BOX;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (vfr_box_is_empty(&boxes[i])) continue;
        VfrBox middle = middle_of(&boxes[i]);
        vfr_box_include(&hull, &middle);
        entries[kept++].item = (uint32_t)i;
    }
    double side = vfr_box_longest_side(&hull) + 1, scale = ((1 << AXIS_BITS) - 1) / side;
    for (size_t i = 0; i < kept; i++) {
        VfrBox middle = middle_of(&boxes[entries[i].item]);
        entries[i].key = (uint64_t)(vfr_box_longest_side(&boxes[entries[i].item]) < side / 4)
                         << 3 * AXIS_BITS;
        for (int k = 0; k < 3; k++)
            entries[i].key |= spread_bits((uint32_t)((middle.low[k] - hull.low[k]) * scale)) << k;
    }
    return kept;
}

static size_t nodes_for(size_t children) {
    return (children + FANOUT - 1) / FANOUT;
}

static void fill_leaves(VfrIndex *index, size_t count) {
    for (size_t i = 0; i < nodes_for(count) * FANOUT; i++) {
        Node *node = &index->nodes[i / FANOUT];
        for (int k = 0; k < 3; k++) {
            node->low[k][i % FANOUT] = i < count ? below(index->boxes[index->items[i]].low[k]) : NAN;
            node->high[k][i % FANOUT] = i < count ? above(index->boxes[index->items[i]].high[k]) : NAN;
        }
    }
}

static void fill_parents(Node *parents, const Node *children, size_t count) {
    for (size_t i = 0; i < nodes_for(count) * FANOUT; i++) {
        for (int k = 0; k < 3; k++) {
            float low = i < count ? INFINITY : NAN, high = -low;
            for (int child = 0; i < count && child < FANOUT; child++) {
                low = VFR_MIN(children[i].low[k][child], low);
                high = VFR_MAX(children[i].high[k][child], high);
            }
            parents[i / FANOUT].low[k][i % FANOUT] = low;
            parents[i / FANOUT].high[k][i % FANOUT] = high;
        }
    }
}

bool vfr_index_build(VfrIndex *index, const VfrBox *boxes, size_t count, VfrArena *arena) {
    *index = (VfrIndex){.boxes = boxes};
    index->nodes =
        vfr_arena_allocate(arena, count / (FANOUT - 1) + VFR_COUNT_OF(index->level_start), sizeof(Node));
    index->items = vfr_arena_allocate(arena, count + FANOUT, sizeof(uint32_t));
    VfrSortEntry *entries =
        index->nodes && index->items ? vfr_allocate(&arena->allocator, count, sizeof *entries) : NULL;
    if (!entries) return false;
    size_t kept = list_boxes(boxes, count, entries);
    // The nodes are not yet filled, and take more room than the entries.
    _Static_assert(sizeof(Node) >= FANOUT * sizeof(VfrSortEntry), "the sort needs room");
    vfr_sort_by_key(entries, (VfrSortEntry *)index->nodes, kept);
    for (size_t i = 0; i < kept; i++) index->items[i] = entries[i].item;
    vfr_free(&arena->allocator, entries);
    if (!kept) return true;
    fill_leaves(index, kept);
    for (size_t nodes = nodes_for(kept); index->level_count++, nodes > 1; nodes = nodes_for(nodes)) {
        uint32_t *start = &index->level_start[index->level_count];
        start[0] = start[-1] + (uint32_t)nodes;
        fill_parents(index->nodes + start[0], index->nodes + start[-1], nodes);
    }
    return true;
}

static inline void test_children(const Node *node, const float low[3], const float high[3],
                                 uint32_t *restrict touches) {
#pragma GCC unroll 1 // or it is unrolled before it can be vectorised
    for (int i = 0; i < FANOUT; i++)
        touches[i] = (node->low[0][i] <= high[0]) & (low[0] <= node->high[0][i]) &
                     (node->low[1][i] <= high[1]) & (low[1] <= node->high[1][i]) &
                     (node->low[2][i] <= high[2]) & (low[2] <= node->high[2][i]);
}

// Which children touch cannot be predicted, so each is written down, and kept by counting it.
bool vfr_index_find(const VfrIndex *index, const VfrBox *box, VfrIndexList *found,
                    const VfrAllocator *allocator) {
    struct {
        uint32_t level, node;
    } waiting[VFR_COUNT_OF(index->level_start) * FANOUT];
    float low[3], high[3];
    for (int k = 0; k < 3; k++) low[k] = below(box->low[k]), high[k] = above(box->high[k]);
    waiting[0].level = index->level_count - 1, waiting[0].node = 0;
    found->count = 0;
    for (size_t count = index->level_count > 0; count;) {
        uint32_t level = waiting[--count].level, node = waiting[count].node, touches[FANOUT];
        test_children(&index->nodes[index->level_start[level] + node], low, high, touches);
        if (level) {
            for (uint32_t i = 0; i < FANOUT; count += touches[i++])
                waiting[count].level = level - 1, waiting[count].node = node * FANOUT + i;
            continue;
        }
        if (!VFR_RESERVE(allocator, *found, found->count + FANOUT)) return false;
        for (uint32_t i = 0; i < FANOUT; found->count += touches[i++])
            found->items[found->count] = index->items[node * FANOUT + i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        uint32_t item = found->items[kept] = found->items[i];
        kept += vfr_boxes_touch(&index->boxes[item], box);
    }
    found->count = kept;
    return true;
}

void vfr_index_start_walk(VfrIndexWalk *walk, const VfrIndex *index, const VfrBox *box) {
    walk->index = index, walk->box = *box, walk->count = index->level_count > 0;
    walk->waiting[0].height = index->level_count, walk->waiting[0].place = 0;
}

bool vfr_index_step(VfrIndexWalk *walk, uint32_t *number) {
    const VfrIndex *index = walk->index;
    float low[3], high[3];
    for (int k = 0; k < 3; k++) low[k] = below(walk->box.low[k]), high[k] = above(walk->box.high[k]);
    for (size_t count = walk->count; count;) {
        uint32_t height = walk->waiting[--count].height, place = walk->waiting[count].place, touches[FANOUT];
        if (height) {
            test_children(&index->nodes[index->level_start[height - 1] + place], low, high, touches);
            for (uint32_t i = 0; i < FANOUT; count += touches[i++])
                walk->waiting[count].height = height - 1, walk->waiting[count].place = place * FANOUT + i;
        } else if (vfr_boxes_touch(&index->boxes[index->items[place]], &walk->box)) {
            return walk->count = count, *number = index->items[place], true;
        }
    }
    return false;
}
