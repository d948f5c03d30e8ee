// Descends an octree of tiles, level by level, and drops the nodes that bounds prove to be all rock
// or all air. Before it goes through a large world, it samples what it would find.
#include "runtime/bake/plan.h"

#include "runtime/base/float_mode.h"
#include "runtime/base/hash.h"
#include "runtime/water/waters.h"

enum { NODES_BEFORE_ESTIMATE = 8192, PROBES = 128 };

typedef struct {
    const VfrWorld *world;
    VfrSampler *sampler;
    VfrBox box; // the part of the world to mesh
    VfrError *error;
    bool out_of_memory;
} Planner;

static bool may_hold_surface(Planner *planner, VfrTileKey node) {
    const VfrWorld *world = planner->world;
    VfrSampler *sampler = planner->sampler;
    VfrBox box = vfr_tile_box(node, world->layout.cell);
    if (!vfr_boxes_touch(&box, &planner->box)) return false;
    planner->out_of_memory |= !vfr_find_features(sampler, &box, 1 << VFR_SOLID | 1 << VFR_THIN);
    // Bounds seldom drop a node that is about as large as a feature in it, and a tile's own
    // mesher asks them again.
    for (size_t i = 0; i < sampler->found.count; i++)
        if (!node.level || vfr_feature(sampler, sampler->found.items[i])->role == VFR_THIN ||
            vfr_box_longest_side(vfr_extent(sampler, sampler->found.items[i])) <
                4 * vfr_box_longest_side(&box))
            return true;
    vfr_cull_features(sampler, &box, world->layout.cell);
    return sampler->found.count > 0;
}

static int find_children(Planner *planner, VfrTileKey node, VfrTileKey children[8]) {
    int count = 0;
    for (int octant = 0; octant < 8; octant++) {
        VfrTileKey child = vfr_child_key(node, octant);
        if (may_hold_surface(planner, child)) children[count++] = child;
    }
    return count;
}

static VfrSite site_of_largest(const VfrWorld *world) {
    if (!world->layout.features.count) return world->layout.site;
    size_t largest = 0;
    for (size_t i = 1; i < world->layout.features.count; i++)
        if (vfr_box_longest_side(&world->extents[i]) > vfr_box_longest_side(&world->extents[largest]))
            largest = i;
    return world->layout.features.items[largest].site;
}

static bool too_large(const Planner *planner, double count, const char *what, double limit) {
    vfr_error_set(planner->error, VFR_ERROR_LIMIT,
                  "at a cell of %g m this world has about %.1e %s, and the limit is %.0e; use a larger cell, "
                  "or mesh a part with `bounds` or --region",
                  planner->world->layout.cell, count, what, limit);
    planner->error->site = site_of_largest(planner->world);
    return false;
}

// Knuth's estimate of a tree's size: follow random paths to a leaf, and weigh each by the number
// of choices on the way.
static bool check_size(Planner *planner, const VfrTileKey *nodes, size_t count, double share) {
    VfrMesher *mesher = vfr_mesher_create(planner->world);
    VfrTileBuffer buffer = {0};
    double tiles = 0, triangles = 0;
    bool done = mesher || VFR_FAIL_MEMORY(planner->error);
    for (uint64_t probe = 0; done && probe < PROBES && triangles <= 100 * VFR_MAX_TRIANGLES; probe++) {
        VfrTileKey node = nodes[(probe * count + vfr_hash_mix(probe, 0) % count) / PROBES], children[8];
        double weight = (double)count / PROBES;
        while (node.level && weight > 0) {
            int choices = find_children(planner, node, children);
            weight *= choices;
            if (choices) node = children[vfr_hash_mix(probe, (uint64_t)node.level) % (uint64_t)choices];
        }
        if (weight == 0) continue;
        done = vfr_mesh_tile(mesher, node, &buffer, planner->error);
        tiles += weight;
        triangles += weight * share * (double)buffer.mesh.triangle_count;
    }
    vfr_tile_buffer_free(&buffer, &planner->world->allocator);
    vfr_mesher_destroy(mesher);
    if (done && triangles > VFR_MAX_TRIANGLES)
        return too_large(planner, triangles, "triangles", VFR_MAX_TRIANGLES);
    return done && (tiles <= VFR_MAX_TILES || too_large(planner, tiles, "tiles to search", VFR_MAX_TILES));
}

// With a `share` of 0, it takes no sample.
static bool descend(Planner *planner, VfrPlan *plan, VfrTileKey top, int32_t level, double share) {
    const VfrAllocator *allocator = &planner->world->allocator;
    VfrPlan parents = {0};
    bool done = VFR_PUSH(allocator, plan->tiles, top) || VFR_FAIL_MEMORY(planner->error);
    for (bool estimated = share == 0; done && plan->tiles.count && plan->tiles.items[0].level > level;) {
        VfrPlan spare = parents;
        parents.tiles = plan->tiles;
        plan->tiles = spare.tiles;
        plan->tiles.count = 0;
        for (size_t i = 0; done && i < parents.tiles.count; i++) {
            size_t count = plan->tiles.count;
            if (!VFR_RESERVE(allocator, plan->tiles, count + 8) || planner->out_of_memory)
                done = VFR_FAIL_MEMORY(planner->error);
            else if ((double)count > VFR_MAX_TILES)
                done = too_large(planner, (double)count, "tiles to search", VFR_MAX_TILES);
            else
                plan->tiles.count +=
                    find_children(planner, parents.tiles.items[i], plan->tiles.items + count);
        }
        if (!done || estimated || plan->tiles.count < NODES_BEFORE_ESTIMATE) continue;
        done = estimated = check_size(planner, plan->tiles.items, plan->tiles.count, share);
    }
    vfr_plan_free(&parents, planner->world);
    return done && (!planner->out_of_memory || VFR_FAIL_MEMORY(planner->error));
}

bool vfr_refuse_endless(const VfrLayout *layout, VfrError *error) {
    vfr_error_set(error, VFR_ERROR_UNBOUNDED, "this world is endless; give it `bounds`, or use --region");
    error->site = layout->site;
    return false;
}

// The part of the features' reach that the bounds and the region keep.
static bool find_box(Planner *planner, const VfrBox *region) {
    const VfrWorld *world = planner->world;
    VfrBox limit = world->layout.bounds;
    if (world->layout.lacks_region) return vfr_refuse_endless(&world->layout, planner->error);
    if (region) vfr_box_clip(&limit, region);
    planner->box = vfr_edits_hull(world->edits);
    vfr_box_clip(&planner->box, &world->layout.bounds);
    for (size_t i = 0; i < world->layout.features.count; i++) {
        const VfrFeature *feature = &world->layout.features.items[i];
        VfrBox part = world->extents[i];
        vfr_box_clip(&part, &world->layout.bounds);
        bool is_meshed =
            feature->role == VFR_THIN || (feature->role == VFR_SOLID && vfr_feature_is_air(feature));
        if (!is_meshed || vfr_box_is_empty(&part)) continue;
        vfr_box_include(&planner->box, &part);
        vfr_box_clip(&part, &limit);
        if (vfr_box_is_empty(&part) || !vfr_reaches_world_limit(&part)) continue;
        vfr_error_set(planner->error, VFR_ERROR_UNBOUNDED,
                      "this has no end that can be proven within 67,108 km of the origin; give the world "
                      "`bounds`, or use --region");
        planner->error->site = feature->site;
        return false;
    }
    // Tiles that touch the region are meshed whole, even if their surface lies outside it.
    if (region && !vfr_box_is_empty(&planner->box)) planner->box = limit;
    return true;
}

bool vfr_is_selected(VfrTileKey key, double cell, const VfrSelection *selection) {
    VfrBox box = vfr_tile_box(key, cell);
    if (selection->region && !vfr_boxes_touch(&box, selection->region)) return false;
    uint64_t hash = (uint64_t)key.level;
    for (int k = 0; k < 3; k++) hash = vfr_hash_mix(hash, (uint32_t)key.position[k]);
    return !selection->shard_count || hash % selection->shard_count == selection->shard;
}

bool vfr_is_water_selected(VfrTileKey key, const VfrBox *box, const VfrSelection *selection) {
    return (selection->part == VFR_PART_ALL || selection->part == VFR_PART_WATER) &&
           (!selection->region || vfr_boxes_touch(box, selection->region)) &&
           vfr_is_selected(key, 1,
                           &(VfrSelection){NULL, selection->shard, selection->shard_count, VFR_PART_ALL});
}

// A shore can move rock a little out of its tile, so the box takes in every pool that the tiles touch.
static bool include_pools(VfrPlan *plan, const VfrWorld *world, const VfrSelection *selection) {
    VfrBox tiles = plan->box;
    for (uint32_t i = 0; plan->waters && plan->part != VFR_PART_COLLISION && i < plan->waters->count; i++) {
        const VfrWater *water = &plan->waters->pools[i];
        if (vfr_box_is_empty(&water->zone) || !vfr_boxes_touch(&tiles, &water->zone)) continue;
        vfr_box_include(&plan->box, &water->zone);
        if (!vfr_box_is_empty(&water->flood.box) &&
            vfr_is_water_selected(water->flood.key, &water->flood.box, selection) &&
            !VFR_PUSH(&world->allocator, plan->pools, i))
            return false;
    }
    if (plan->part == VFR_PART_WATER) plan->tiles.count = 0;
    return true;
}

// They can stick out of the tiles that they belong to.
static void include_thin_shapes(VfrPlan *plan, const VfrWorld *world) {
    VfrBox tiles = plan->box;
    for (size_t i = 0; i < world->layout.features.count; i++) {
        const VfrFeature *feature = &world->layout.features.items[i];
        if (feature->role == VFR_THIN && vfr_boxes_touch(&tiles, &VFR_POINT_BOX(feature->anchor)))
            vfr_box_include(&plan->box, &world->extents[i]);
    }
}

bool vfr_plan_tiles(VfrPlan *plan, const VfrWorld *world, const VfrSelection *selection, VfrError *error) {
    *plan = (VfrPlan){.box = VFR_EMPTY_BOX, .part = selection->part};
    Planner planner = {.world = world, .sampler = vfr_sampler_create(world), .error = error};
    if (!planner.sampler) return VFR_FAIL_MEMORY(error);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done =
        find_box(&planner, selection->region) &&
        (vfr_box_is_empty(&planner.box) || descend(&planner, plan, (VfrTileKey){.level = VFR_ROOT_LEVEL}, 0,
                                                   1.0 / VFR_MAX(selection->shard_count, 1)));
    size_t kept = 0;
    for (size_t i = 0; done && i < plan->tiles.count; i++) {
        VfrTileLattice lattice;
        if (!vfr_tile_lattice(world, plan->tiles.items[i], &lattice)) continue;
        vfr_box_include(&plan->box, &lattice.box);
        if (vfr_is_selected(plan->tiles.items[i], world->layout.cell, selection))
            plan->tiles.items[kept++] = plan->tiles.items[i];
    }
    plan->tiles.count = kept;
    include_thin_shapes(plan, world);
    plan->waters = vfr_waters_of(planner.sampler);
    done = done && (include_pools(plan, world, selection) || VFR_FAIL_MEMORY(error));
    vfr_float_mode_leave(host_mode);
    vfr_sampler_destroy(planner.sampler);
    return done;
}

bool vfr_plan_nodes(VfrPlan *plan, const VfrWorld *world, const VfrBox *region, VfrTileKey top, int32_t level,
                    VfrError *error) {
    *plan = (VfrPlan){.box = VFR_EMPTY_BOX};
    Planner planner = {world, vfr_sampler_create(world), world->layout.bounds, .error = error};
    if (!planner.sampler) return VFR_FAIL_MEMORY(error);
    if (region) vfr_box_clip(&planner.box, region);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool done = (top.level < VFR_ROOT_LEVEL || find_box(&planner, region)) &&
                (vfr_box_is_empty(&planner.box) || descend(&planner, plan, top, level, 0));
    vfr_float_mode_leave(host_mode);
    vfr_sampler_destroy(planner.sampler);
    return done;
}

void vfr_plan_free(VfrPlan *plan, const VfrWorld *world) {
    vfr_free(&world->allocator, plan->tiles.items);
    vfr_free(&world->allocator, plan->pools.items);
}
