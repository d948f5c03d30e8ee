// Thin shapes need no lattice: each is a closed tube of rings from its surface evaluator, capped at
// both ends, in the tile that holds its anchor.
#include "runtime/mesh/scratch.h"

// Within this many cells of a tile's corner, a float holds every step of an edge.
#define EXACT_REACH (0x1p24 / VFR_EDGE_STEPS)

static bool holds_anchor(const VfrMesher *mesher, const VfrFeature *feature) {
    for (int k = 0; k < 3; k++) {
        double cell = floor(feature->anchor[k] / mesher->lattice.cell) - mesher->lattice.corner[k];
        if (cell < mesher->lattice.first[k] || cell >= mesher->lattice.last[k]) return false;
    }
    return true;
}

static float to_position(double cells) {
    if (!(fabs(cells) < 1e9)) return 0;
    return (float)(fabs(cells) < EXACT_REACH ? floor(cells * VFR_EDGE_STEPS + 0.5) / VFR_EDGE_STEPS : cells);
}

static void set_normal(VfrVertex *vertex, double x, double y, double z) {
    double length = sqrt(x * x + y * y + z * z);
    if (!(length > 0 && isfinite(length))) x = y = 0, z = length = 1;
    vertex->normal[0] = (float)(x / length), vertex->normal[1] = (float)(y / length),
    vertex->normal[2] = (float)(z / length);
}

static void add_rings(VfrMesher *mesher, const VfrFeature *feature, const VfrTileMesh *mesh,
                      VfrVertex *vertices) {
    size_t count = (size_t)feature->sides * (feature->rings + 1);
    double *u = mesher->coordinates[0], *v = mesher->coordinates[1], anchor[3], per_metre = 1 / mesh->cell;
    for (int k = 0; k < 3; k++)
        anchor[k] = feature->anchor[k] / mesh->cell - (double)mesh->key.position[k] * VFR_TILE_CELLS;
    for (size_t first = 0, side = 0, ring = 0; first < count; first += CHUNK) {
        size_t size = VFR_MIN(count - first, CHUNK);
        float out[6][CHUNK];
        for (size_t i = 0; i < size; i++) {
            u[i] = (double)side / feature->sides, v[i] = (double)ring / feature->rings;
            if (++side == feature->sides) side = 0, ring++;
        }
        vfr_evaluate(mesher->sampler, feature, VFR_SURFACE, &mesh->cell, (const double *[]){u, v},
                     (void *[]){out[0], out[1], out[2], out[3], out[4], out[5]}, size);
        for (size_t i = 0; i < size; i++) {
            for (int k = 0; k < 3; k++)
                vertices[first + i].position[k] = to_position(anchor[k] + out[k][i] * per_metre);
            set_normal(&vertices[first + i], out[3][i], out[4][i], out[5][i]);
        }
    }
}

static void find_middle(const VfrVertex *ring, uint32_t sides, double middle[3]) {
    for (int k = 0; k < 3; k++) {
        middle[k] = 0;
        for (uint32_t i = 0; i < sides; i++) middle[k] += ring[i].position[k];
        middle[k] /= sides;
    }
}

static VfrVertex cap_centre(const VfrVertex *ring, const VfrVertex *inner_ring, uint32_t sides) {
    double middle[3], inner[3];
    find_middle(ring, sides, middle);
    find_middle(inner_ring, sides, inner);
    VfrVertex vertex = {.position = {to_position(middle[0]), to_position(middle[1]), to_position(middle[2])}};
    set_normal(&vertex, middle[0] - inner[0], middle[1] - inner[1], middle[2] - inner[2]);
    return vertex;
}

static uint32_t *add_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a, indices[1] = b, indices[2] = c;
    return indices + 3;
}

static void join_rings(uint32_t first, uint32_t sides, uint32_t rings, uint32_t *indices) {
    uint32_t last = first + sides * rings, caps = last + sides;
    for (uint32_t side = 0; side < sides; side++) {
        uint32_t next = (side + 1) % sides;
        indices = add_triangle(indices, caps, first + next, first + side);
        for (uint32_t ring = first; ring < last; ring += sides) {
            indices = add_triangle(indices, ring + side, ring + next, ring + sides + next);
            indices = add_triangle(indices, ring + side, ring + sides + next, ring + sides + side);
        }
        indices = add_triangle(indices, caps + 1, last + side, last + next);
    }
}

static bool add_thin_shape(VfrMesher *mesher, const VfrFeature *feature, VfrTileBuffer *buffer) {
    const VfrAllocator *allocator = &mesher->sampler->world->allocator;
    VfrTileMesh *mesh = &buffer->mesh;
    size_t sides = feature->sides, on_rings = sides * (feature->rings + 1), first = mesh->vertex_count;
    size_t end = first + on_rings + 2, triangles = mesh->triangle_count + 2 * on_rings;
    if (end > INT32_MAX || !VFR_RESERVE(allocator, buffer->vertices, end) ||
        !VFR_RESERVE(allocator, buffer->surfaces, end) ||
        !VFR_RESERVE(allocator, buffer->indices, 3 * triangles))
        return false;
    VfrVertex *vertices = buffer->vertices.items + first, *last_ring = vertices + on_rings - sides;
    add_rings(mesher, feature, mesh, vertices);
    vertices[on_rings] = cap_centre(vertices, vertices + sides, feature->sides);
    vertices[on_rings + 1] = cap_centre(last_ring, last_ring - sides, feature->sides);
    for (size_t i = first; i < end; i++)
        buffer->surfaces.items[i] = (VfrSurface){feature->material, feature->material, 0, 0};
    join_rings((uint32_t)first, feature->sides, feature->rings,
               buffer->indices.items + 3 * mesh->triangle_count);
    mesh->vertex_count = end;
    mesh->triangle_count = triangles;
    return true;
}

bool vfr_mesh_thin_shape(VfrMesher *mesher, const VfrFeature *feature, VfrTileBuffer *buffer) {
    double cell = mesher->sampler->world->layout.cell;
    buffer->mesh = (VfrTileMesh){.key = vfr_tile_holding(feature->anchor, cell), .cell = cell};
    buffer->hash = 0;
    if (!add_thin_shape(mesher, feature, buffer)) return false;
    vfr_point_mesh_at_buffer(buffer);
    return true;
}

bool vfr_add_thin_shapes(VfrMesher *mesher, VfrTileBuffer *buffer) {
    VfrSampler *sampler = mesher->sampler;
    VfrBox near = vfr_box_grown(&mesher->lattice.box, mesher->lattice.cell);
    if (!vfr_find_features(sampler, &near, 1 << VFR_THIN)) return false;
    vfr_sort_found(sampler);
    int level = VFR_MAX(buffer->mesh.key.level, 0);
    for (size_t i = 0; i < sampler->found.count; i++) {
        VfrFeature feature = *vfr_feature(sampler, sampler->found.items[i]);
        if (!holds_anchor(mesher, &feature) ||
            (level && vfr_is_too_short(vfr_extent(sampler, sampler->found.items[i]), mesher->lattice.cell)))
            continue;
        feature.sides = (uint16_t)VFR_MAX(feature.sides * 2 / (2 + level), 3);
        feature.rings = (uint16_t)VFR_MAX(feature.rings * 2 / (2 + level), 1);
        if (!add_thin_shape(mesher, &feature, buffer)) return false;
    }
    return true;
}
