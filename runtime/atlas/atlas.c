#include "runtime/atlas/atlas.h"

#include "runtime/base/thread.h"
#include "runtime/world/tiles.h"

#include <string.h>

// Past this many of one kind, or as many as are reserved, the least recently used goes, unless it is leased.
enum { KEPT_DISTRICTS = 256, BUCKETS = 1024 };

typedef struct {
    int32_t x, y, level;
} Address;

typedef struct VfrDistrict {
    Address address;
    VfrWorld *world; // NULL while it is laid out
    uint64_t last_use;
    uint32_t leases;
    struct VfrDistrict *next; // in its bucket
} District;

struct VfrAtlas {
    VfrWorldDefinition definition;
    VfrArena copies; // of its parameters
    VfrWorld *home;  // the distant layout of a bounded cave
    VfrWorld *near;  // of a bounded cave; it may be `home`

    VfrLock listening;
    VfrListener *listeners;

    VfrLock lock; // guards the rest
    const VfrEdits *edits;
    District *buckets[BUCKETS];
    size_t counts[2]; // near and distant
    size_t reserved;
    uint64_t clock, layout_count;
    VFR_ARRAY(VfrSampler *) idle_samplers; // it has room for all that there are
    size_t sampler_count;
};

static bool copy_parameters(VfrAtlas *atlas) {
    VfrOverrides *overrides = &atlas->definition.overrides;
    VfrParameter *copies = vfr_arena_allocate(&atlas->copies, overrides->parameter_count, sizeof *copies);
    for (size_t i = 0; copies && i < overrides->parameter_count; i++) {
        size_t size = strlen(overrides->parameters[i].name) + 1;
        char *name = vfr_arena_allocate(&atlas->copies, size, 1);
        if (!name) return false;
        copies[i] = overrides->parameters[i];
        copies[i].name = memcpy(name, copies[i].name, size);
    }
    overrides->parameters = copies;
    return copies != NULL;
}

static VfrWorld *lay_out(const VfrAtlas *atlas, const VfrBox *region, bool is_distant, VfrError *error) {
    VfrWorldDefinition definition = atlas->definition;
    definition.overrides.has_region = true;
    definition.overrides.region = *region;
    definition.overrides.is_distant = is_distant;
    return vfr_world_create(&definition, error);
}

static bool make_home(VfrAtlas *atlas, VfrError *error) {
    const VfrBox origin = {{0}, {0}};
    atlas->near = atlas->home = lay_out(atlas, &origin, true, error);
    atlas->layout_count = 1;
    if (!atlas->home || atlas->home->layout.is_partial || atlas->home->layout.sight == 0)
        return atlas->home != NULL;
    atlas->layout_count++;
    return (atlas->near = lay_out(atlas, &origin, false, error)) != NULL;
}

VfrAtlas *vfr_atlas_create(const VfrWorldDefinition *definition, VfrError *error) {
    VfrAtlas *atlas = vfr_allocate(&definition->allocator, 1, sizeof *atlas);
    if (!atlas) return (void)VFR_FAIL_MEMORY(error), NULL;
    atlas->definition = *definition;
    atlas->copies.allocator = definition->allocator;
    vfr_lock_start(&atlas->lock);
    vfr_lock_start(&atlas->listening);
    bool done = (copy_parameters(atlas) || VFR_FAIL_MEMORY(error)) && make_home(atlas, error);
    atlas->definition.pool = NULL;
    if (done) return atlas;
    vfr_atlas_destroy(atlas);
    return NULL;
}

static void destroy_district(const VfrAtlas *atlas, District *district) {
    if (district) vfr_world_destroy(district->world);
    vfr_free(&atlas->definition.allocator, district);
}

void vfr_atlas_destroy(VfrAtlas *atlas) {
    if (!atlas) return;
    VfrAllocator allocator = atlas->definition.allocator;
    for (size_t i = 0; i < atlas->idle_samplers.count; i++)
        vfr_sampler_destroy(atlas->idle_samplers.items[i]);
    vfr_free(&allocator, (void *)atlas->idle_samplers.items);
    for (size_t i = 0; i < BUCKETS; i++)
        for (District *district = atlas->buckets[i], *next; district; district = next)
            next = district->next, destroy_district(atlas, district);
    if (atlas->near != atlas->home) vfr_world_destroy(atlas->near);
    vfr_world_destroy(atlas->home);
    vfr_arena_free(&atlas->copies);
    vfr_edits_release(atlas->edits);
    vfr_lock_end(&atlas->listening);
    vfr_lock_end(&atlas->lock);
    vfr_free(&allocator, atlas);
}

const VfrWorld *vfr_atlas_home(const VfrAtlas *atlas) {
    return atlas->home;
}

static bool is_distant(Address address) {
    return address.level == VFR_DISTANT_DISTRICT_LEVEL;
}

// The link that leads to the district, or the last of its bucket.
static District **find_link(VfrAtlas *atlas, Address address) {
    uint32_t bucket = (uint32_t)address.x * 33u + (uint32_t)address.y + 500u * (uint32_t)address.level;
    District **link = &atlas->buckets[bucket % BUCKETS];
    while (*link && memcmp(&(*link)->address, &address, sizeof address) != 0) link = &(*link)->next;
    return link;
}

static District *unlink_district(VfrAtlas *atlas, District *district) {
    *find_link(atlas, district->address) = district->next;
    atlas->counts[is_distant(district->address)]--;
    return district;
}

static District *unlink_stalest(VfrAtlas *atlas, bool distant) {
    District *stalest = NULL;
    for (size_t i = 0; atlas->counts[distant] > VFR_MAX(KEPT_DISTRICTS, atlas->reserved) && i < BUCKETS; i++)
        for (District *district = atlas->buckets[i]; district; district = district->next)
            if (!district->leases && is_distant(district->address) == distant &&
                (!stalest || district->last_use < stalest->last_use))
                stalest = district;
    return stalest ? unlink_district(atlas, stalest) : NULL;
}

// Called with the lock, which it gives up meanwhile.
static District *add_district(VfrAtlas *atlas, Address address, const VfrBox *column, VfrError *error) {
    District *district = vfr_allocate(&atlas->definition.allocator, 1, sizeof *district);
    if (!district) return (void)VFR_FAIL_MEMORY(error), NULL;
    *district = (District){.address = address, .leases = 1};
    *find_link(atlas, address) = district;
    atlas->counts[is_distant(address)]++;
    atlas->layout_count++;
    // Up to two go, so that the store shrinks when less is reserved.
    District *stale = unlink_stalest(atlas, is_distant(address)),
             *next_stale = unlink_stalest(atlas, is_distant(address));
    vfr_unlock(&atlas->lock);
    destroy_district(atlas, stale);
    destroy_district(atlas, next_stale);
    VfrWorld *world = lay_out(atlas, column, is_distant(address), error);
    vfr_lock(&atlas->lock);
    district->world = world;
    district->leases--;
    vfr_wake(&atlas->lock);
    if (world) return district;
    destroy_district(atlas, unlink_district(atlas, district));
    return NULL;
}

// Needs the lock.
static bool lease_district(VfrAtlas *atlas, Address address, bool may_wait, VfrLease *lease,
                           VfrError *error) {
    const VfrLayout *layout = &atlas->home->layout;
    *lease = (VfrLease){.column = VFR_WHOLE_WORLD};
    if (!layout->is_partial) {
        lease->world = is_distant(address) ? atlas->home : atlas->near;
        lease->column = lease->complete =
            (VfrBox){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
        return true;
    }
    double cells = VFR_TILE_CELLS << address.level;
    for (int k = 0; k < 2; k++) {
        lease->column.low[k] = (k ? address.y : address.x) * cells * layout->cell;
        lease->column.high[k] = ((k ? address.y : address.x) + 1.0) * cells * layout->cell;
    }
    lease->complete = vfr_box_grown(&lease->column, VFR_REGION_MARGIN_IN_CELLS * layout->cell);
    District *district;
    while ((district = *find_link(atlas, address)) && !district->world) {
        if (!may_wait) return true;
        vfr_wait(&atlas->lock);
    }
    lease->is_new = !district;
    if (!district && !(district = add_district(atlas, address, &lease->column, error))) return false;
    district->leases++;
    district->last_use = ++atlas->clock;
    lease->district = district;
    lease->world = district->world;
    return true;
}

static Address address_of(VfrTileKey key, int32_t level) {
    int32_t shift = VFR_MAX(level - key.level, 0);
    return (Address){key.position[0] >> shift, key.position[1] >> shift, level};
}

static VfrSampler *take_sampler(VfrAtlas *atlas) {
    if (atlas->idle_samplers.count) return atlas->idle_samplers.items[--atlas->idle_samplers.count];
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!VFR_RESERVE(&atlas->definition.allocator, atlas->idle_samplers, atlas->sampler_count + 1))
        return NULL;
    VfrSampler *sampler = vfr_sampler_create(atlas->home);
    atlas->sampler_count += sampler != NULL;
    return sampler;
}

bool vfr_atlas_lease(VfrAtlas *atlas, const double point[3], VfrLease *lease, VfrError *error) {
    Address address = address_of(vfr_tile_holding(point, atlas->home->layout.cell), VFR_NEAR_DISTRICT_LEVEL);
    vfr_lock(&atlas->lock);
    bool done = lease_district(atlas, address, true, lease, error) &&
                ((lease->sampler = take_sampler(atlas)) || VFR_FAIL_MEMORY(error));
    lease->edits = vfr_edits_hold(atlas->edits);
    vfr_unlock(&atlas->lock);
    if (!done || !(vfr_add_local_water(lease->world, &lease->edits) || VFR_FAIL_MEMORY(error)))
        return vfr_atlas_release(atlas, lease), false;
    lease->sampler->edits = lease->edits;
    lease->sampler->world = lease->world;
    return true;
}

bool vfr_atlas_lease_tile(VfrAtlas *atlas, VfrTileKey key, bool may_wait, VfrLease *lease, VfrError *error) {
    int32_t level =
        key.level < VFR_FIRST_DISTANT_LEVEL ? VFR_NEAR_DISTRICT_LEVEL : VFR_DISTANT_DISTRICT_LEVEL;
    vfr_lock(&atlas->lock);
    bool done = lease_district(atlas, address_of(key, level), may_wait, lease, error);
    vfr_unlock(&atlas->lock);
    return done;
}

void vfr_atlas_release(VfrAtlas *atlas, VfrLease *lease) {
    vfr_lock(&atlas->lock);
    if (lease->district) lease->district->leases--;
    if (lease->sampler) {
        lease->sampler->world = atlas->home;
        atlas->idle_samplers.items[atlas->idle_samplers.count++] = lease->sampler;
    }
    vfr_unlock(&atlas->lock);
    vfr_edits_release(lease->edits);
    *lease = (VfrLease){0};
}

void vfr_atlas_reserve(VfrAtlas *atlas, size_t *reserved, size_t wanted) {
    vfr_lock(&atlas->lock);
    atlas->reserved += wanted - *reserved;
    vfr_unlock(&atlas->lock);
    *reserved = wanted;
}

const VfrEdits *vfr_atlas_hold_edits(VfrAtlas *atlas) {
    vfr_lock(&atlas->lock);
    const VfrEdits *edits = vfr_edits_hold(atlas->edits);
    vfr_unlock(&atlas->lock);
    return edits;
}

void vfr_atlas_set_edits(VfrAtlas *atlas, const VfrEdits *edits) {
    vfr_lock(&atlas->lock);
    const VfrEdits *old = atlas->edits;
    atlas->edits = vfr_edits_hold(edits);
    vfr_unlock(&atlas->lock);
    vfr_lock(&atlas->listening);
    for (VfrListener *listener = atlas->listeners; listener; listener = listener->next)
        listener->changed(listener->context);
    vfr_unlock(&atlas->listening);
    vfr_edits_release(old);
}

void vfr_atlas_add_listener(VfrAtlas *atlas, VfrListener *listener) {
    vfr_lock(&atlas->listening);
    listener->next = atlas->listeners;
    atlas->listeners = listener;
    vfr_unlock(&atlas->listening);
}

void vfr_atlas_remove_listener(VfrAtlas *atlas, VfrListener *listener) {
    vfr_lock(&atlas->listening);
    VfrListener **link = &atlas->listeners;
    while (*link && *link != listener) link = &(*link)->next;
    if (*link) *link = listener->next;
    vfr_unlock(&atlas->listening);
}

const VfrWorld *vfr_atlas_near(const VfrAtlas *atlas) {
    return atlas->near;
}

const VfrOverrides *vfr_atlas_overrides(const VfrAtlas *atlas) {
    return &atlas->definition.overrides;
}

uint64_t vfr_atlas_layout_count(VfrAtlas *atlas) {
    vfr_lock(&atlas->lock);
    uint64_t count = atlas->layout_count;
    vfr_unlock(&atlas->lock);
    return count;
}
