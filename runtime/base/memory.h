// Every allocation of the runtime goes through an allocator that the host may lend.
#ifndef VFR_BASE_MEMORY_H
#define VFR_BASE_MEMORY_H

#include "runtime/include/vfr.h"

// Returns zeroed memory, or NULL.
void *vfr_allocate(const VfrAllocator *allocator, size_t count, size_t size);
// Returns memory that is not zeroed, or NULL. It is for blocks of megabytes that will be filled, which the
// system may then map in one go.
void *vfr_allocate_large(const VfrAllocator *allocator, size_t count, size_t size);
void vfr_free(const VfrAllocator *allocator, void *block);

#define VFR_ARRAY(Type) \
    struct { \
        Type *items; \
        size_t count, capacity; \
    }

#define VFR_ARRAY_BYTES(array) ((array).capacity * sizeof *(array).items)

// Makes room for `needed` items in a VFR_ARRAY. On failure it is false and the array is unchanged.
#define VFR_RESERVE(allocator, array, needed) \
    ((needed) <= (array).capacity || \
     vfr_grow(allocator, (void *)&(array).items, &(array).capacity, needed, sizeof *(array).items))
#define VFR_PUSH(allocator, array, item) \
    (VFR_RESERVE(allocator, array, (array).count + 1) && ((array).items[(array).count++] = (item), true))

bool vfr_grow(const VfrAllocator *allocator, void *items, size_t *capacity, size_t needed, size_t size);

// Memory that is freed all at once.
typedef struct {
    VfrAllocator allocator;
    struct VfrArenaBlock *blocks;
    char *next, *end;
    size_t size;
} VfrArena;

// Returns zeroed memory, aligned for a double or a pointer, or NULL.
void *vfr_arena_allocate(VfrArena *arena, size_t count, size_t size);
void vfr_arena_free(VfrArena *arena);

#define VFR_COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define VFR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VFR_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
