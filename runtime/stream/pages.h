// The memory that hosts read meshes from: a few large pages, given out in runs of blocks. A block has room
// for vertices and indices in the proportion that meshes have. Any thread may use the pages.
#ifndef VFR_STREAM_PAGES_H
#define VFR_STREAM_PAGES_H

#include "runtime/base/memory.h"
#include "runtime/base/thread.h"

typedef struct {
    void *memory; // NULL if this place is free
    uint32_t blocks, free_blocks;
} VfrPageRecord;

typedef struct {
    VfrAllocator allocator;
    VfrLock lock;
    VFR_ARRAY(VfrPageRecord) records;
    size_t page_count, page_bytes, used_bytes;
} VfrPages;

typedef struct {
    VfrPage page;
    uint32_t first_vertex, first_index, blocks;
    VfrVertex *vertices;
    VfrSurface *surfaces;
    uint32_t *indices;
} VfrRange;

void vfr_pages_start(VfrPages *pages, const VfrAllocator *allocator);
void vfr_pages_end(VfrPages *pages);

// False if memory runs out.
bool vfr_pages_take(VfrPages *pages, size_t vertex_count, size_t index_count, VfrRange *range);
void vfr_pages_give_back(VfrPages *pages, const VfrRange *range);

size_t vfr_range_bytes(const VfrRange *range);

// Fills in the counters of pages and meshes.
void vfr_pages_count(VfrPages *pages, VfrCounters *counters);

#endif
