#include "runtime/stream/voids.h"

// A formation goes with the void that it stands in.
static bool belongs_to_void(const VfrFeature *feature) {
    return feature->role == VFR_THIN || (feature->role == VFR_SOLID && vfr_feature_is_air(feature));
}

void vfr_voids_free(VfrVoids *voids, const VfrAllocator *allocator) {
    vfr_free(allocator, voids->owners);
    vfr_free(allocator, voids->is_hidden);
    vfr_free(allocator, voids->list.items);
    vfr_free(allocator, voids->found.items);
    *voids = (VfrVoids){0};
}

// `waiting` has room for every feature.
static bool flood(VfrVoids *voids, const VfrWorld *world, uint32_t first, uint32_t *waiting) {
    if (!VFR_PUSH(&world->allocator, voids->list, ((VfrVoid){.hull = VFR_EMPTY_BOX}))) return false;
    uint32_t owner = voids->owners[first] = (uint32_t)voids->list.count;
    waiting[0] = first;
    for (size_t count = 1; count;) {
        const VfrBox *extent = &world->extents[waiting[--count]];
        vfr_box_include(&voids->list.items[owner - 1].hull, extent);
        if (!vfr_index_find(&world->index, extent, &voids->found, &world->allocator)) return false;
        for (size_t i = 0; i < voids->found.count; i++) {
            uint32_t other = voids->found.items[i];
            if (!voids->owners[other] && belongs_to_void(&world->layout.features.items[other]))
                voids->owners[waiting[count++] = other] = owner;
        }
    }
    return true;
}

bool vfr_voids_survey(VfrVoids *voids, const VfrWorld *world) {
    const VfrLayout *layout = &world->layout;
    // An endless world, or one with a sight, has other features at other places and levels.
    if (voids->is_surveyed || layout->is_partial || layout->sight > 0) return true;
    uint32_t *waiting = vfr_allocate(&world->allocator, layout->features.count, sizeof *waiting);
    bool done = waiting && (voids->owners = vfr_allocate(&world->allocator, layout->features.count,
                                                         sizeof *voids->owners));
    for (uint32_t i = 0; done && i < layout->features.count; i++)
        if (!voids->owners[i] && belongs_to_void(&layout->features.items[i]) &&
            !vfr_box_is_empty(&world->extents[i]))
            done = flood(voids, world, i, waiting);
    vfr_free(&world->allocator, waiting);
    done =
        done && (voids->list.count < 2 ||
                 (voids->is_hidden = vfr_allocate(&world->allocator, layout->features.count, sizeof(bool))));
    if (!done || !voids->is_hidden) vfr_voids_free(voids, &world->allocator);
    return voids->is_surveyed = done;
}

bool vfr_voids_look(VfrVoids *voids, const VfrWorld *world, const VfrEyes *eyes) {
    bool wants_all = false;
    for (size_t i = 0; i < voids->list.count; i++)
        voids->list.items[i].is_wanted = voids->list.items[i].is_dug;
    for (const VfrEye *eye = eyes->items; voids->list.count && eye < eyes->items + eyes->count; eye++) {
        if (eye->load_radius == 0) continue;
        VfrBox reach = VFR_POINT_BOX(eye->at);
        vfr_box_include(&reach, &VFR_POINT_BOX(eye->ahead));
        reach = vfr_box_grown(&reach, VFR_DIGGING_REACH);
        if (!vfr_index_find(&world->index, &reach, &voids->found, &world->allocator)) return false;
        bool is_near_any = false;
        for (size_t i = 0; i < voids->found.count; i++) {
            uint32_t owner = voids->owners[voids->found.items[i]];
            if (owner) is_near_any = voids->list.items[owner - 1].is_wanted = true;
        }
        wants_all |= !is_near_any;
    }
    for (size_t i = 0; i < voids->list.count; i++) voids->list.items[i].is_wanted |= wants_all;
    return true;
}

void vfr_voids_mark(VfrVoids *voids, const VfrWorld *world) {
    for (size_t i = 0; i < voids->list.count; i++)
        voids->list.items[i].is_hidden = !voids->list.items[i].is_wanted;
    for (size_t i = 0; voids->is_hidden && i < world->layout.features.count; i++)
        voids->is_hidden[i] = voids->owners[i] && voids->list.items[voids->owners[i] - 1].is_hidden;
}
