// The ids of the edits that have been applied.
#ifndef VFR_EDIT_ID_SET_H
#define VFR_EDIT_ID_SET_H

#include "runtime/base/memory.h"

// Start with it zeroed.
typedef struct {
    VFR_ARRAY(uint64_t) list; // in the order of adding
    uint32_t *slots;          // 1 + a place in the list, or 0
    size_t slot_count;
} VfrIdSet;

bool vfr_id_set_has(const VfrIdSet *set, uint64_t id);

// False if memory runs out.
bool vfr_id_set_reserve(VfrIdSet *set, size_t more, const VfrAllocator *allocator);

// There must be room for it.
void vfr_id_set_add(VfrIdSet *set, uint64_t id);

void vfr_id_set_free(VfrIdSet *set, const VfrAllocator *allocator);

#endif
