#include "runtime/water/strip.h"

#include <string.h>

static bool comes_before(const VfrStripVertex *a, const VfrStripVertex *b) {
    int k = a->at[0] != b->at[0] ? 0 : a->at[1] != b->at[1] ? 1 : 2;
    return a->at[k] < b->at[k];
}

static uint32_t enter_edge(VfrStrip *strip, uint32_t a, uint32_t b) {
    bool is_in_order = comes_before(&strip->vertices.items[a], &strip->vertices.items[b]);
    VfrStripEdge edge = {{is_in_order ? a : b, is_in_order ? b : a}, 0};
    for (size_t i = (edge.ends[0] * 0x9E3779B1u + edge.ends[1] * 0x85EBCA77u) >> 8;; i++) {
        uint32_t *slot = &strip->slots.items[i & (strip->slots.count - 1)];
        if (!*slot) strip->edges.items[strip->edges.count++] = edge, *slot = (uint32_t)strip->edges.count;
        if (!memcmp(strip->edges.items[*slot - 1].ends, edge.ends, sizeof edge.ends)) return *slot;
    }
}

bool vfr_strip_choose_edges(VfrStrip *strip, VfrEdgeRule *rule, const void *context,
                            const VfrAllocator *allocator) {
    size_t sides = 3 * strip->open.count, chosen = 0, slots = 16;
    const VfrStripVertex *vertices = strip->vertices.items;
    if (!VFR_RESERVE(allocator, strip->sides, sides)) return false;
    for (size_t i = 0; i < sides; i++) {
        const uint32_t *corners = strip->open.items[i / 3].corners;
        chosen += strip->sides.items[i] =
            rule(context, &vertices[corners[i % 3]], &vertices[corners[(i + 1) % 3]]);
    }
    while (slots <= chosen + chosen / 4) slots *= 2;
    if (!VFR_RESERVE(allocator, strip->slots, slots) || !VFR_RESERVE(allocator, strip->edges, chosen) ||
        !VFR_RESERVE(allocator, strip->vertices, strip->vertices.count + chosen))
        return false;
    memset(strip->slots.items, 0, slots * sizeof *strip->slots.items);
    strip->slots.count = slots;
    strip->edges.count = 0;
    for (size_t i = 0; i < sides; i++) {
        const uint32_t *corners = strip->open.items[i / 3].corners;
        if (strip->sides.items[i])
            strip->sides.items[i] = enter_edge(strip, corners[i % 3], corners[(i + 1) % 3]);
    }
    return true;
}

static void add(VfrStrip *strip, uint32_t a, uint32_t b, uint32_t c) {
    strip->next.items[strip->next.count++] = (VfrStripTriangle){{a, b, c}};
}

// Side 0, from corner 0 to corner 1, is split, and if side 2 is then so is side 1. Two splits are always
// joined, since a shore runs from the one to the other.
static void divide(VfrStrip *strip, const uint32_t corners[3], const uint32_t middles[3]) {
    const VfrStripVertex *vertices = strip->vertices.items;
    uint32_t a = corners[0], b = corners[1], c = corners[2], ab = middles[0], bc = middles[1],
             ca = middles[2];
    if (!bc) {
        add(strip, a, ab, c), add(strip, ab, b, c);
        return;
    }
    add(strip, ab, b, bc);
    if (ca)
        add(strip, a, ab, ca), add(strip, bc, c, ca), add(strip, ab, bc, ca);
    else if (vfr_strip_squared_distance(&vertices[a], &vertices[bc]) <
             vfr_strip_squared_distance(&vertices[ab], &vertices[c]))
        add(strip, a, ab, bc), add(strip, a, bc, c);
    else
        add(strip, a, ab, c), add(strip, ab, bc, c);
}

bool vfr_strip_split(VfrStrip *strip, const VfrAllocator *allocator) {
    strip->next.count = 0;
    if (!VFR_RESERVE(allocator, strip->settled, strip->settled.count + strip->open.count)) return false;
    for (size_t i = 0; i < strip->open.count; i++) {
        const uint32_t *corners = strip->open.items[i].corners, *sides = strip->sides.items + 3 * i;
        uint32_t middles[3];
        for (int k = 0; k < 3; k++) middles[k] = sides[k] ? strip->edges.items[sides[k] - 1].middle : 0;
        if (!(middles[0] | middles[1] | middles[2])) {
            strip->settled.items[strip->settled.count++] = strip->open.items[i];
            continue;
        }
        if (!VFR_RESERVE(allocator, strip->next, strip->next.count + 4)) return false;
        int first = middles[1] && !middles[0] ? 1 : middles[2] && !middles[1] ? 2 : 0;
        int second = (first + 1) % 3, third = (first + 2) % 3;
        divide(strip, (uint32_t[]){corners[first], corners[second], corners[third]},
               (uint32_t[]){middles[first], middles[second], middles[third]});
    }
    VfrStripTriangles spare = strip->open;
    strip->open = strip->next;
    strip->next = spare;
    return true;
}

bool vfr_strip_open(VfrStrip *strip, double low, double high, const VfrAllocator *allocator) {
    size_t count = strip->settled.count + strip->open.count;
    if (!VFR_RESERVE(allocator, strip->settled, count) || !VFR_RESERVE(allocator, strip->open, count))
        return false;
    const VfrStripVertex *vertices = strip->vertices.items;
    VfrStripTriangle *all = strip->settled.items;
    for (size_t i = 0; i < strip->open.count; i++) all[strip->settled.count + i] = strip->open.items[i];
    size_t settled = 0, open = 0;
    for (size_t i = 0; i < count; i++) {
        VfrStripTriangle triangle = all[i];
        double a = vertices[triangle.corners[0]].at[2], b = vertices[triangle.corners[1]].at[2],
               c = vertices[triangle.corners[2]].at[2];
        bool reaches = ((a > low) | (b > low) | (c > low)) & ((a < high) | (b < high) | (c < high));
        strip->open.items[open] = all[settled] = triangle;
        open += reaches, settled += !reaches;
    }
    strip->settled.count = settled, strip->open.count = open;
    return true;
}

void vfr_strip_free(VfrStrip *strip, const VfrAllocator *allocator) {
    void *blocks[] = {strip->vertices.items, strip->open.items,  strip->settled.items, strip->next.items,
                      strip->edges.items,    strip->slots.items, strip->sides.items};
    for (size_t i = 0; i < VFR_COUNT_OF(blocks); i++) vfr_free(allocator, blocks[i]);
}
