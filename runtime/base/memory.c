#include "runtime/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { ARENA_BLOCK_BYTES = 32 << 10, ARENA_ALIGNMENT = 8, LARGE_PAGE_BYTES = 2 << 20 };

struct VfrArenaBlock {
    struct VfrArenaBlock *previous;
    double payload[];
};

static bool overflows(size_t count, size_t size) {
    return size && count > SIZE_MAX / 4 / size;
}

void *vfr_allocate(const VfrAllocator *allocator, size_t count, size_t size) {
    if (overflows(count, size)) return NULL;
    size_t bytes = VFR_MAX(count * size, 1);
    if (!allocator->resize) return calloc(1, bytes);
    void *block = allocator->resize(allocator->context, NULL, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void *vfr_allocate_large(const VfrAllocator *allocator, size_t count, size_t size) {
    if (overflows(count, size)) return NULL;
    if (allocator->resize) return allocator->resize(allocator->context, NULL, count * size);
#ifdef MADV_HUGEPAGE
    // Faulting a view's meshes in 4 kB at a time would cost a fifth as much as making them.
    size_t bytes = (count * size + LARGE_PAGE_BYTES - 1) / LARGE_PAGE_BYTES * LARGE_PAGE_BYTES;
    void *block = aligned_alloc(LARGE_PAGE_BYTES, bytes);
    if (block) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
#else
    return malloc(count * size);
#endif
}

void vfr_free(const VfrAllocator *allocator, void *block) {
    if (!allocator->resize)
        free(block);
    else if (block)
        allocator->resize(allocator->context, block, 0);
}

bool vfr_grow(const VfrAllocator *allocator, void *items, size_t *capacity, size_t needed, size_t size) {
    size_t count = VFR_MAX(needed, 2 * *capacity);
    if (overflows(count, size)) return false;
    void *block;
    memcpy((void *)&block, items, sizeof block);
    block = allocator->resize ? allocator->resize(allocator->context, block, count * size)
                              : realloc(block, count * size);
    if (!block) return false;
    memcpy(items, (const void *)&block, sizeof block);
    *capacity = count;
    return true;
}

void *vfr_arena_allocate(VfrArena *arena, size_t count, size_t size) {
    if (overflows(count, size)) return NULL;
    size_t bytes = (count * size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        size_t capacity = VFR_MAX(bytes, ARENA_BLOCK_BYTES);
        struct VfrArenaBlock *block = vfr_allocate(&arena->allocator, 1, sizeof *block + capacity);
        if (!block) return NULL;
        block->previous = arena->blocks;
        arena->blocks = block;
        arena->size += capacity;
        arena->next = (char *)block->payload;
        arena->end = arena->next + capacity;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void vfr_arena_free(VfrArena *arena) {
    while (arena->blocks) {
        struct VfrArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        vfr_free(&arena->allocator, block);
    }
    *arena = (VfrArena){.allocator = arena->allocator};
}
