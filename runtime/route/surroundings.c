// Meshes a box with the real mesher, and keeps the triangles in metres.
#include "runtime/route/surroundings.h"

static bool keep_triangles(VfrSurroundings *surroundings, const VfrBox *box, bool is_thin) {
    const VfrTileMesh *mesh = &surroundings->buffer.mesh;
    if (!VFR_RESERVE(&surroundings->world->allocator, surroundings->triangles,
                     surroundings->triangles.count + mesh->triangle_count))
        return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        VfrTriangle *triangle = &surroundings->triangles.items[surroundings->triangles.count];
        triangle->box = VFR_EMPTY_BOX;
        triangle->is_thin = is_thin;
        for (int corner = 0; corner < 3; corner++) {
            const VfrVertex *vertex = &mesh->vertices[mesh->indices[3 * i + corner]];
            for (int k = 0; k < 3; k++) triangle->corners[corner][k] = vfr_vertex_coordinate(mesh, vertex, k);
            vfr_box_include(&triangle->box, &VFR_POINT_BOX(triangle->corners[corner]));
        }
        surroundings->triangles.count += vfr_boxes_touch(&triangle->box, box);
    }
    return true;
}

static bool gather_lattice(VfrSurroundings *surroundings, const VfrBox *box, VfrError *error) {
    double cell = surroundings->world->layout.cell;
    VfrTileKey first = vfr_tile_holding(box->low, cell), last = vfr_tile_holding(box->high, cell),
               key = first;
    for (key.position[2] = first.position[2]; key.position[2] <= last.position[2]; key.position[2]++)
        for (key.position[1] = first.position[1]; key.position[1] <= last.position[1]; key.position[1]++)
            for (key.position[0] = first.position[0]; key.position[0] <= last.position[0];
                 key.position[0]++) {
                if (!vfr_mesh_unplugged(surroundings->mesher, key, box, &surroundings->buffer, error))
                    return false;
                if (!keep_triangles(surroundings, box, false)) return VFR_FAIL_MEMORY(error);
            }
    return true;
}

static bool gather_thin_shapes(VfrSurroundings *surroundings, const VfrBox *box) {
    VfrSampler *sampler = vfr_mesher_sampler(surroundings->mesher);
    if (!vfr_find_features(sampler, box, 1 << VFR_THIN)) return false;
    vfr_drop_stage(sampler, VFR_STAGE_OF_PLUGS);
    vfr_sort_found(sampler);
    for (size_t i = 0; i < sampler->found.count; i++) {
        const VfrFeature *feature = &sampler->world->layout.features.items[sampler->found.items[i]];
        if (!vfr_mesh_thin_shape(surroundings->mesher, feature, &surroundings->buffer) ||
            !keep_triangles(surroundings, box, true))
            return false;
    }
    return true;
}

bool vfr_surroundings_gather(VfrSurroundings *surroundings, const VfrBox *box, VfrError *error) {
    const VfrWorld *world = surroundings->world;
    if (!surroundings->mesher) surroundings->mesher = vfr_mesher_create(world);
    if (!surroundings->mesher) return VFR_FAIL_MEMORY(error);
    surroundings->triangles.count = surroundings->near.count = 0;
    VfrBox part = *box;
    vfr_box_clip(&part, &VFR_WHOLE_WORLD);
    if (vfr_box_is_empty(&part)) return true;
    if (!gather_lattice(surroundings, &part, error)) return false;
    return (gather_thin_shapes(surroundings, &part) &&
            VFR_RESERVE(&world->allocator, surroundings->near, surroundings->triangles.count)) ||
           VFR_FAIL_MEMORY(error);
}

void vfr_surroundings_free(VfrSurroundings *surroundings) {
    const VfrAllocator *allocator = &surroundings->world->allocator;
    vfr_mesher_destroy(surroundings->mesher);
    vfr_tile_buffer_free(&surroundings->buffer, allocator);
    vfr_free(allocator, surroundings->triangles.items);
    vfr_free(allocator, surroundings->near.items);
}
