// Gathers the features that may cross a tile and runs the passes over them.
#include "runtime/mesh/bits.h"

// A bound such as 0.3 m is meant to lie on a 10 cm lattice, although their quotient is not quite 3.
#define LATTICE_TOLERANCE 1e-4

VfrMesher *vfr_mesher_create(const VfrWorld *world) {
    VfrSampler *sampler = vfr_sampler_create(world);
    char *block = sampler ? vfr_allocate(&world->allocator, 1, sizeof(VfrMesher) + 64) : NULL;
    if (!block) return vfr_sampler_destroy(sampler), NULL;
    VfrMesher *mesher = (VfrMesher *)(block + -(uintptr_t)block % 64); // planes start on cache lines
    mesher->block = block;
    mesher->sampler = sampler;
    vfr_derive_cases(&mesher->cases);
    return mesher;
}

void vfr_mesher_destroy(VfrMesher *mesher) {
    if (!mesher) return;
    const VfrAllocator *allocator = &mesher->sampler->world->allocator;
    vfr_sampler_destroy(mesher->sampler);
    vfr_free(allocator, mesher->members.items);
    vfr_free(allocator, mesher->words.items);
    vfr_free(allocator, mesher->values.items);
    vfr_free(allocator, mesher->canvas_floats.items);
    vfr_free(allocator, mesher->canvas_numbers.items);
    vfr_free(allocator, mesher->air_starts.items);
    vfr_free(allocator, mesher->is_kept.items);
    vfr_free(allocator, mesher->block);
}

VfrSampler *vfr_mesher_sampler(VfrMesher *mesher) {
    return mesher->sampler;
}

void vfr_mesher_set_part(VfrMesher *mesher, VfrPart part) {
    mesher->part = part;
}

void vfr_mesher_set_earlier(VfrMesher *mesher, const VfrEarlierTile *earlier) {
    mesher->earlier = mesher->sampler->world->is_reference ? NULL : earlier;
    mesher->is_kept.count = 0;
}

void vfr_tile_buffer_free(VfrTileBuffer *buffer, const VfrAllocator *allocator) {
    vfr_free(allocator, buffer->vertices.items);
    vfr_free(allocator, buffer->surfaces.items);
    vfr_free(allocator, buffer->indices.items);
}

size_t vfr_mesher_size(const VfrMesher *mesher) {
    return sizeof *mesher + mesher->sampler->world->scratch_size + VFR_ARRAY_BYTES(mesher->members) +
           VFR_ARRAY_BYTES(mesher->words) + VFR_ARRAY_BYTES(mesher->values) +
           VFR_ARRAY_BYTES(mesher->canvas_floats) + VFR_ARRAY_BYTES(mesher->canvas_numbers) +
           VFR_ARRAY_BYTES(mesher->air_starts) + VFR_ARRAY_BYTES(mesher->is_kept);
}

size_t vfr_tile_buffer_size(const VfrTileBuffer *buffer) {
    return VFR_ARRAY_BYTES(buffer->vertices) + VFR_ARRAY_BYTES(buffer->surfaces) +
           VFR_ARRAY_BYTES(buffer->indices);
}

static int clamp_to_tile(double sample) {
    return (int)VFR_MIN(VFR_MAX(sample, 0), VFR_TILE_CELLS);
}

static bool lattice_within(const VfrWorld *world, VfrTileKey key, const VfrBox *bounds,
                           VfrTileLattice *lattice) {
    double cell = lattice->cell = ldexp(world->layout.cell, key.level);
    for (int k = 0; k < 3; k++) {
        double corner = lattice->corner[k] = (double)key.position[k] * VFR_TILE_CELLS;
        lattice->first[k] = clamp_to_tile(ceil(bounds->low[k] / cell - LATTICE_TOLERANCE) - corner);
        lattice->last[k] = clamp_to_tile(floor(bounds->high[k] / cell + LATTICE_TOLERANCE) - corner);
        lattice->box.low[k] = (corner + lattice->first[k]) * cell;
        lattice->box.high[k] = (corner + lattice->last[k]) * cell;
        if (lattice->first[k] >= lattice->last[k]) return false;
    }
    return true;
}

VfrBox vfr_meshed_bounds(const VfrLayout *layout) {
    VfrBox bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = ceil(layout->bounds.low[k] / layout->cell - LATTICE_TOLERANCE) * layout->cell;
        bounds.high[k] = floor(layout->bounds.high[k] / layout->cell + LATTICE_TOLERANCE) * layout->cell;
    }
    return bounds;
}

bool vfr_tile_lattice(const VfrWorld *world, VfrTileKey key, VfrTileLattice *lattice) {
    VfrBox bounds = vfr_meshed_bounds(&world->layout);
    return lattice_within(world, key, &bounds, lattice);
}

void vfr_set_lattice(VfrMesher *mesher, const VfrTileLattice *lattice) {
    const int *first = lattice->first, *last = lattice->last;
    if (memcmp(first, mesher->lattice.first, sizeof lattice->first) != 0 ||
        memcmp(last, mesher->lattice.last, sizeof lattice->last) != 0) {
        memset(mesher->valid, 0, sizeof mesher->valid);
        for (int z = first[2]; z <= last[2]; z++)
            for (int y = first[1]; y <= last[1]; y++)
                mesher->valid[y + z * ROW] = bits_from_to(first[0], last[0]);
    }
    mesher->lattice = *lattice;
}

void vfr_samples_around(const VfrTileLattice *lattice, const VfrBox *box, int first[3], int last[3]) {
    for (int k = 0; k < 3; k++) {
        int low = clamp_to_tile(floor(box->low[k] / lattice->cell - LATTICE_TOLERANCE) - lattice->corner[k]);
        int high = clamp_to_tile(ceil(box->high[k] / lattice->cell + LATTICE_TOLERANCE) - lattice->corner[k]);
        first[k] = VFR_MAX(low, lattice->first[k]), last[k] = VFR_MIN(high, lattice->last[k]);
    }
}

// Its samples run to one past its extent where the tile has room, so that every edge that it
// crosses has both ends in its rows.
static Member make_member(const VfrMesher *mesher, uint32_t index) {
    const VfrSampler *sampler = mesher->sampler;
    Member member = {.feature = vfr_feature(sampler, index)};
    vfr_samples_around(&mesher->lattice,
                       sampler->world->is_reference ? &mesher->lattice.box : vfr_extent(sampler, index),
                       member.first, member.last);
    member.first_line = member.first[2] * ROW;
    member.line_count = (member.last[2] - member.first[2] + 1) * ROW;
    return member;
}

static size_t plane_size(const Member *member) {
    return (size_t)member->line_count + MEMBER_PADDING;
}

// As most small edits do in a coarse tile.
static bool misses_samples(const VfrMesher *mesher, uint32_t index) {
    const VfrBox *extent = vfr_extent(mesher->sampler, index);
    for (int k = 0; k < 3 && !mesher->sampler->world->is_reference; k++)
        if (floor(extent->high[k] / mesher->lattice.cell) < extent->low[k] / mesher->lattice.cell)
            return true;
    return false;
}

static bool make_members(VfrMesher *mesher) {
    const VfrAllocator *allocator = &mesher->sampler->world->allocator;
    const VfrIndexList *found = &mesher->sampler->found;
    if (!VFR_RESERVE(allocator, mesher->members, found->count)) return false;
    size_t words = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] >= VFR_FIRST_MARK && misses_samples(mesher, found->items[i])) continue;
        Member *member = &mesher->members.items[mesher->members.count++];
        *member = make_member(mesher, found->items[i]);
        words += 2 * plane_size(member);
    }
    if (!words) return true;
    if (!VFR_RESERVE(allocator, mesher->words, words)) return false;
    uint64_t *next = memset(mesher->words.items, 0, words * sizeof *next);
    for (size_t i = 0; i < mesher->members.count; i++) {
        Member *member = &mesher->members.items[i];
        member->inside = next;
        member->unknown = next + plane_size(member);
        next += 2 * plane_size(member);
    }
    return true;
}

static bool too_crowded(const VfrSampler *sampler, const VfrBox *box, VfrError *error) {
    vfr_error_set(
        error, VFR_ERROR_LIMIT,
        "%zu shapes meet in the %g m tile at (%.9g, %.9g, %.9g) m, and the limit is %d; spread them "
        "out, or use a smaller cell",
        sampler->found.count - sampler->marks.count, vfr_box_longest_side(box), box->low[0], box->low[1],
        box->low[2], VFR_MAX_OVERLAP);
    error->site = vfr_feature(sampler, sampler->found.items[0])->site;
    return false;
}

// Meshes the features that were found.
static bool mesh_found(VfrMesher *mesher, const VfrTileLattice *lattice, VfrTileBuffer *buffer,
                       VfrError *error) {
    VfrSampler *sampler = mesher->sampler;
    if (sampler->found.count > VFR_MAX_OVERLAP + sampler->marks.count)
        return too_crowded(sampler, &lattice->box, error);
    mesher->starts_as_air = vfr_cull_features(sampler, &lattice->box, lattice->cell);
    vfr_set_lattice(mesher, lattice);
    mesher->members.count = 0;
    mesher->has_signs = sampler->found.count > 0;
    VfrInstructionSet set = sampler->world->instruction_set;
    return !mesher->has_signs ||
           (make_members(mesher) && VFR_PICK_VARIANT(vfr_find_signs, set)(mesher, buffer) &&
            VFR_PICK_VARIANT(vfr_place_vertices, set)(mesher, buffer) &&
            VFR_PICK_VARIANT(vfr_join_triangles, set)(mesher, buffer)) ||
           VFR_FAIL_MEMORY(error);
}

const uint64_t *vfr_find_lattice_air(VfrMesher *mesher, const VfrTileLattice *lattice, const uint64_t *wanted,
                                     bool starts_as_air) {
    mesher->starts_as_air = starts_as_air;
    vfr_set_lattice(mesher, lattice);
    mesher->members.count = 0;
    mesher->wanted = wanted;
    bool done = make_members(mesher) &&
                VFR_PICK_VARIANT(vfr_find_signs, mesher->sampler->world->instruction_set)(mesher, NULL);
    mesher->wanted = NULL;
    return done ? mesher->air : NULL;
}

const uint64_t *vfr_find_lattice_mark(VfrMesher *mesher, const VfrTileLattice *lattice, VfrMark *mark) {
    VfrSampler *sampler = mesher->sampler;
    const VfrAllocator *allocator = &sampler->world->allocator;
    sampler->found.count = sampler->marks.count = 0;
    if (!vfr_list_mark(&sampler->marks, mark, allocator) ||
        !VFR_PUSH(allocator, sampler->found, VFR_FIRST_MARK))
        return NULL;
    bool is_rock = !vfr_feature_is_air(&mark->feature);
    if (!vfr_find_lattice_air(mesher, lattice, NULL, is_rock)) return NULL;
    for (int i = 0; is_rock && i < LINES; i++) mesher->air[i] = ~mesher->air[i];
    return mesher->air;
}

static bool mesh_afresh(VfrMesher *mesher, const VfrTileLattice *lattice, VfrTileBuffer *buffer,
                        VfrError *error) {
    return (vfr_find_features(mesher->sampler, &lattice->box, 1 << VFR_SOLID) || VFR_FAIL_MEMORY(error)) &&
           mesh_found(mesher, lattice, buffer, error);
}

bool vfr_mesh_lattice(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error) {
    VfrSampler *sampler = mesher->sampler;
    VfrTileLattice lattice;
    mesher->has_signs = mesher->has_cells = vfr_tile_lattice(sampler->world, key, &lattice);
    buffer->mesh = (VfrTileMesh){.key = key, .cell = lattice.cell};
    buffer->hash = 0;
    sampler->found.count = 0;
    mesher->starts_as_air = false;
    if (!mesher->has_cells) return true;
    bool done = mesher->earlier ? vfr_remesh_lattice(mesher, &lattice, buffer) || VFR_FAIL_MEMORY(error)
                                : mesh_afresh(mesher, &lattice, buffer, error);
    vfr_point_mesh_at_buffer(buffer);
    return done;
}

bool vfr_mesher_starts_as_air(const VfrMesher *mesher) {
    return mesher->starts_as_air;
}

bool vfr_mesher_find_solids(VfrMesher *mesher, VfrTileKey key, bool *starts_as_air) {
    VfrSampler *sampler = mesher->sampler;
    VfrTileLattice lattice;
    *starts_as_air = mesher->starts_as_air;
    bool has_them = !mesher->earlier && !sampler->world->is_reference;
    if (has_them || !vfr_tile_lattice(sampler->world, key, &lattice)) return true;
    if (!vfr_find_features(sampler, &lattice.box, 1 << VFR_SOLID)) return false;
    *starts_as_air = vfr_cull_by_bounds(sampler, &lattice.box, lattice.cell);
    return true;
}

bool vfr_mesh_finish(VfrMesher *mesher, VfrTileBuffer *buffer, VfrError *error) {
    return !mesher->has_cells ||
           ((mesher->part == VFR_PART_COLLISION ||
             (mesher->earlier ? vfr_keep_thin_shapes : vfr_add_thin_shapes)(mesher, buffer)) &&
            VFR_PICK_NARROW_VARIANT(vfr_finish_tile, mesher->sampler->world->instruction_set)(mesher,
                                                                                              buffer)) ||
           VFR_FAIL_MEMORY(error);
}

bool vfr_mesh_tile(VfrMesher *mesher, VfrTileKey key, VfrTileBuffer *buffer, VfrError *error) {
    return vfr_mesh_lattice(mesher, key, buffer, error) && vfr_mesh_finish(mesher, buffer, error);
}

bool vfr_mesh_paint(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrTileLattice *lattice = &mesher->lattice;
    lattice->cell = buffer->mesh.cell;
    lattice->box = VFR_EMPTY_BOX;
    for (int k = 0; k < 3; k++) lattice->corner[k] = (double)buffer->mesh.key.position[k] * VFR_TILE_CELLS;
    return VFR_PICK_NARROW_VARIANT(vfr_finish_tile, mesher->sampler->world->instruction_set)(mesher, buffer);
}

bool vfr_mesh_unplugged(VfrMesher *mesher, VfrTileKey key, const VfrBox *box, VfrTileBuffer *buffer,
                        VfrError *error) {
    VfrSampler *sampler = mesher->sampler;
    const VfrLayout *layout = &sampler->world->layout;
    double cell = ldexp(layout->cell, key.level);
    VfrBox cells = *box;
    for (int k = 0; k < 3; k++)
        cells.low[k] = floor(box->low[k] / cell) * cell, cells.high[k] = ceil(box->high[k] / cell) * cell;
    vfr_box_clip(&cells, &layout->bounds);
    VfrTileLattice lattice;
    buffer->mesh = (VfrTileMesh){.key = key, .cell = cell};
    buffer->hash = 0;
    if (!lattice_within(sampler->world, key, &cells, &lattice)) return true;
    if (!vfr_find_features(sampler, &lattice.box, 1 << VFR_SOLID)) return VFR_FAIL_MEMORY(error);
    vfr_drop_stage(sampler, VFR_STAGE_OF_PLUGS);
    if (!mesh_found(mesher, &lattice, buffer, error)) return false;
    vfr_point_mesh_at_buffer(buffer);
    return true;
}
