#include "runtime/edit/id_set.h"

#include "runtime/base/hash.h"

// The one that has the id, or where it would go.
static uint32_t *slot_for(const VfrIdSet *set, uint64_t id) {
    size_t place = (size_t)vfr_hash_mix(0, id);
    for (;; place++) {
        uint32_t *slot = &set->slots[place & (set->slot_count - 1)];
        if (!*slot || set->list.items[*slot - 1] == id) return slot;
    }
}

bool vfr_id_set_has(const VfrIdSet *set, uint64_t id) {
    return set->slot_count && *slot_for(set, id);
}

bool vfr_id_set_reserve(VfrIdSet *set, size_t more, const VfrAllocator *allocator) {
    size_t needed = set->list.count + more, slot_count = VFR_MAX(set->slot_count, 16);
    if (needed > UINT32_MAX / 4 || !VFR_RESERVE(allocator, set->list, needed)) return false;
    while (slot_count < 2 * needed) slot_count *= 2;
    if (slot_count == set->slot_count) return true;
    uint32_t *slots = vfr_allocate(allocator, slot_count, sizeof *slots);
    if (!slots) return false;
    vfr_free(allocator, set->slots);
    set->slots = slots, set->slot_count = slot_count;
    for (uint32_t i = 0; i < set->list.count; i++) *slot_for(set, set->list.items[i]) = i + 1;
    return true;
}

void vfr_id_set_add(VfrIdSet *set, uint64_t id) {
    uint32_t *slot = slot_for(set, id);
    set->list.items[set->list.count++] = id;
    *slot = (uint32_t)set->list.count;
}

void vfr_id_set_free(VfrIdSet *set, const VfrAllocator *allocator) {
    vfr_free(allocator, set->list.items);
    vfr_free(allocator, set->slots);
}
