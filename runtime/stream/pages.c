// A page holds its vertices, its surfaces, its indices, and then a byte for each block that says if it is in
// use.
#include "runtime/stream/pages.h"

#include <string.h>

enum {
    BLOCK_VERTICES = 64,
    BLOCK_INDICES = 6 * BLOCK_VERTICES,
    BLOCK_BYTES =
        BLOCK_VERTICES * (sizeof(VfrVertex) + sizeof(VfrSurface)) + BLOCK_INDICES * sizeof(uint32_t),
    PAGE_BLOCKS = ((2 << 20) - 4096) / (BLOCK_BYTES + 1), // within one of the processor's large pages
    MOST_BLOCKS = UINT32_MAX / BLOCK_INDICES,
    SPARE_PAGES = 4,
};

void vfr_pages_start(VfrPages *pages, const VfrAllocator *allocator) {
    *pages = (VfrPages){.allocator = *allocator};
    vfr_lock_start(&pages->lock);
}

void vfr_pages_end(VfrPages *pages) {
    for (size_t i = 0; i < pages->records.count; i++)
        vfr_free(&pages->allocator, pages->records.items[i].memory);
    vfr_free(&pages->allocator, pages->records.items);
    vfr_lock_end(&pages->lock);
}

static char *block_marks(const VfrPageRecord *record) {
    return (char *)record->memory + (size_t)record->blocks * BLOCK_BYTES;
}

// The first of a run of free blocks, or NULL.
static char *find_run(const VfrPageRecord *record, uint32_t blocks) {
    if (!record->memory || record->free_blocks < blocks) return NULL;
    char *end = block_marks(record) + record->blocks;
    for (char *run = block_marks(record);
         (run = memchr(run, 0, (size_t)(end - run))) && (size_t)(end - run) >= blocks;) {
        char *used = memchr(run, 1, blocks);
        if (!used) return run;
        run = used;
    }
    return NULL;
}

static VfrPageRecord *add_page(VfrPages *pages, uint32_t blocks) {
    size_t index = 0;
    while (index < pages->records.count && pages->records.items[index].memory) index++;
    if (index == pages->records.count && !VFR_PUSH(&pages->allocator, pages->records, (VfrPageRecord){0}))
        return NULL;
    VfrPageRecord *record = &pages->records.items[index];
    *record = (VfrPageRecord){vfr_allocate_large(&pages->allocator, blocks, BLOCK_BYTES + 1), blocks, blocks};
    if (!record->memory) return NULL;
    memset(block_marks(record), 0, blocks);
    pages->page_count++;
    pages->page_bytes += (size_t)blocks * BLOCK_BYTES;
    return record;
}

static void claim(VfrPages *pages, VfrPageRecord *record, char *run, VfrRange *range) {
    uint32_t first = (uint32_t)(run - block_marks(record));
    memset(run, 1, range->blocks);
    record->free_blocks -= range->blocks;
    pages->used_bytes += vfr_range_bytes(range);
    VfrPage page = {(uint32_t)(record - pages->records.items), record->blocks * BLOCK_VERTICES,
                    record->blocks * BLOCK_INDICES};
    VfrVertex *vertices = record->memory;
    VfrSurface *surfaces = (VfrSurface *)(vertices + page.vertex_capacity);
    uint32_t *indices = (uint32_t *)(surfaces + page.vertex_capacity);
    *range = (VfrRange){page,
                        first * BLOCK_VERTICES,
                        first * BLOCK_INDICES,
                        range->blocks,
                        vertices + first * BLOCK_VERTICES,
                        surfaces + first * BLOCK_VERTICES,
                        indices + first * BLOCK_INDICES};
}

bool vfr_pages_take(VfrPages *pages, size_t vertex_count, size_t index_count, VfrRange *range) {
    size_t blocks = VFR_MAX((vertex_count + BLOCK_VERTICES - 1) / BLOCK_VERTICES,
                            (index_count + BLOCK_INDICES - 1) / BLOCK_INDICES);
    *range = (VfrRange){.blocks = (uint32_t)blocks};
    if (!blocks || blocks > MOST_BLOCKS) return !blocks;
    vfr_lock(&pages->lock);
    VfrPageRecord *record = NULL;
    char *run = NULL;
    for (size_t i = 0; !run && i < pages->records.count; i++)
        run = find_run(record = &pages->records.items[i], range->blocks);
    if (!run && (record = add_page(pages, VFR_MAX(range->blocks, (uint32_t)PAGE_BLOCKS))))
        run = block_marks(record);
    if (run) claim(pages, record, run, range);
    vfr_unlock(&pages->lock);
    return run != NULL;
}

static size_t count_empty_pages(const VfrPages *pages) {
    size_t count = 0;
    for (size_t i = 0; i < pages->records.count; i++)
        count += pages->records.items[i].memory &&
                 pages->records.items[i].free_blocks == pages->records.items[i].blocks;
    return count;
}

void vfr_pages_give_back(VfrPages *pages, const VfrRange *range) {
    if (!range->blocks) return;
    void *unwanted = NULL;
    vfr_lock(&pages->lock);
    VfrPageRecord *record = &pages->records.items[range->page.index];
    memset(block_marks(record) + range->first_vertex / BLOCK_VERTICES, 0, range->blocks);
    record->free_blocks += range->blocks;
    pages->used_bytes -= vfr_range_bytes(range);
    if (record->free_blocks == record->blocks &&
        (record->blocks > PAGE_BLOCKS || count_empty_pages(pages) > SPARE_PAGES)) {
        unwanted = record->memory;
        record->memory = NULL;
        pages->page_count--;
        pages->page_bytes -= (size_t)record->blocks * BLOCK_BYTES;
    }
    vfr_unlock(&pages->lock);
    vfr_free(&pages->allocator, unwanted);
}

size_t vfr_range_bytes(const VfrRange *range) {
    return (size_t)range->blocks * BLOCK_BYTES;
}

void vfr_pages_count(VfrPages *pages, VfrCounters *counters) {
    vfr_lock(&pages->lock);
    counters->pages = pages->page_count;
    counters->page_bytes = pages->page_bytes;
    counters->mesh_bytes = pages->used_bytes;
    vfr_unlock(&pages->lock);
}
