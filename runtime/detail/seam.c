#include "runtime/detail/seam.h"

#include "runtime/mesh/contour.h"
#include "runtime/mesh/tile_hash.h"

#include <string.h>

enum { HALF = VFR_TILE_CELLS / 2, FIRST_COARSE_CORNER = 9, SEAM_FACES = 9, IN_A_FACE = 1000 };

#define SEAM_WIDTH 0.375f // in the tile's cells
#define NO_VERTEX UINT32_MAX

// A seam cell has the fine corners u + 3v, and beyond them the coarse ones 9 + u + 2v.
static const struct {
    uint8_t count, ring[5];
} cell_faces[SEAM_FACES] = {
    {4, {0, 3, 4, 1}},      {4, {1, 4, 5, 2}},      {4, {3, 6, 7, 4}},
    {4, {4, 7, 8, 5}},      {4, {9, 10, 12, 11}},   {5, {0, 1, 2, 10, 9}},
    {5, {2, 5, 8, 12, 10}}, {5, {8, 7, 6, 11, 12}}, {5, {6, 3, 0, 9, 11}},
};

void vfr_align_edge_vertices(VfrTileBuffer *buffer) {
    const float margins = (float)VFR_EDGE_STEPS / VFR_EDGE_MARGIN;
    for (size_t i = 0; i < buffer->mesh.lattice_vertex_count; i++) {
        float *at = buffer->vertices.items[i].position;
        int on_planes = 0;
        for (int k = 0; k < 3; k++) on_planes += (at[k] == 0) | (at[k] == HALF) | (at[k] == VFR_TILE_CELLS);
        for (int k = 0; on_planes == 2 && k < 3; k++) at[k] = (float)(int)(at[k] * margins + 0.5f) / margins;
    }
}

// The quarter of a coarse tile's face that a fine tile covers.
typedef struct {
    const VfrPatch *fine, *coarse;
    int face, axes[2];
    int offset[2];         // of the quarter, in coarse cells
    int first[2], last[2]; // the coarse samples in it that lie within the world's bounds
} Quarter;

static bool find_quarter(const VfrWorld *world, const VfrPatch *fine, int face, const VfrPatch *coarse,
                         Quarter *quarter) {
    *quarter = (Quarter){fine, coarse, face, .axes = {vfr_face_axis(face, 0), vfr_face_axis(face, 1)}};
    VfrTileLattice own, other;
    int axis = face / 2, at = face % 2 * VFR_TILE_CELLS;
    if (!vfr_tile_lattice(world, fine->mesh.key, &own) ||
        !vfr_tile_lattice(world, coarse->mesh.key, &other) || (face % 2 ? own.last : own.first)[axis] != at ||
        (face % 2 ? other.first : other.last)[axis] != VFR_TILE_CELLS - at)
        return false;
    for (int i = 0; i < 2; i++) {
        int k = quarter->axes[i], offset = quarter->offset[i] = (fine->mesh.key.position[k] & 1) * HALF;
        quarter->first[i] = VFR_MAX(other.first[k] - offset, 0);
        quarter->last[i] = VFR_MIN(other.last[k] - offset, HALF);
        if (quarter->first[i] >= quarter->last[i]) return false;
    }
    return true;
}

static uint64_t rim_row(const VfrPatch *patch, int face, int v) {
    return patch->rim ? patch->rim->air[face][v] : patch->is_air ? UINT64_MAX : 0;
}

static uint64_t coarse_row(const Quarter *quarter, int v) {
    return rim_row(quarter->coarse, quarter->face ^ 1, v + quarter->offset[1]) >> quarter->offset[0];
}

bool vfr_needs_seam(const VfrWorld *world, const VfrPatch *fine, int face, const VfrPatch *coarse) {
    Quarter quarter;
    if ((!fine->rim && !coarse->rim && fine->is_air == coarse->is_air) ||
        !find_quarter(world, fine, face, coarse, &quarter))
        return false;
    uint64_t air = 0, rock = 0, fine_samples = bits_from_to(2 * quarter.first[0], 2 * quarter.last[0]),
             coarse_samples = bits_from_to(quarter.first[0], quarter.last[0]);
    for (int v = 2 * quarter.first[1]; v <= 2 * quarter.last[1]; v++) {
        uint64_t own = rim_row(fine, face, v), other = coarse_row(&quarter, v / 2);
        air |= (own & fine_samples) | (other & coarse_samples);
        rock |= (~own & fine_samples) | (~other & coarse_samples);
    }
    return air && rock;
}

// The vertices of one seam, by the edge that each lies on: along u, along v, or from fine to coarse.
typedef struct {
    const Quarter *quarter;
    VfrSewing *sewing;
    const VfrWorld *world;
    uint32_t fine[2][VFR_TILE_CELLS + 1][VFR_TILE_CELLS + 1];
    uint32_t coarse[3][HALF + 1][HALF + 1];
} Seam;

// `next` keeps the place among the moved vertices, so ask in order.
static const float *plain_position(const VfrPatch *patch, uint32_t vertex, size_t *next) {
    return *next < patch->moved_count && patch->moved[*next].vertex == vertex
               ? patch->moved[(*next)++].position
               : patch->mesh.vertices[vertex].position;
}

static void find_fine_vertices(Seam *seam) {
    const Quarter *quarter = seam->quarter;
    float plane = (float)(quarter->face % 2 * VFR_TILE_CELLS);
    size_t next = 0;
    for (uint32_t i = 0; i < quarter->fine->mesh.lattice_vertex_count; i++) {
        const float *at = plain_position(quarter->fine, i, &next);
        float u = at[quarter->axes[0]], v = at[quarter->axes[1]];
        if (at[quarter->face / 2] == plane) seam->fine[u == (float)(int)u][(int)v][(int)u] = i;
    }
}

static uint32_t add_vertex(Seam *seam, float u, float v, VfrVertex vertex, VfrSurface surface) {
    VfrTileBuffer *buffer = &seam->sewing->buffer;
    const Quarter *quarter = seam->quarter;
    vertex.position[quarter->face / 2] = (float)(quarter->face % 2 * VFR_TILE_CELLS);
    vertex.position[quarter->axes[0]] = 2 * u;
    vertex.position[quarter->axes[1]] = 2 * v;
    buffer->vertices.items[buffer->mesh.vertex_count] = vertex;
    buffer->surfaces.items[buffer->mesh.vertex_count] = surface;
    return (uint32_t)buffer->mesh.vertex_count++;
}

static void copy_coarse_vertices(Seam *seam) {
    const Quarter *quarter = seam->quarter;
    const VfrTileMesh *mesh = &quarter->coarse->mesh;
    float plane = (float)((1 - quarter->face % 2) * VFR_TILE_CELLS);
    size_t next = 0;
    for (uint32_t i = 0; i < mesh->lattice_vertex_count; i++) {
        const float *at = plain_position(quarter->coarse, i, &next);
        if (at[quarter->face / 2] != plane) continue;
        float u = at[quarter->axes[0]] - (float)quarter->offset[0],
              v = at[quarter->axes[1]] - (float)quarter->offset[1];
        if (u >= 0 && u <= HALF && v >= 0 && v <= HALF)
            seam->coarse[u == (float)(int)u][(int)v][(int)u] =
                add_vertex(seam, u, v, mesh->vertices[i], mesh->surfaces[i]);
    }
}

static uint32_t *vertex_on(Seam *seam, int u, int v, VfrEdge edge) {
    int low = vfr_low_corner(edge), high = vfr_high_corner(edge), far = high - FIRST_COARSE_CORNER;
    if (far < 0) return &seam->fine[high - low == 3][2 * v + low / 3][2 * u + low % 3];
    if (low < FIRST_COARSE_CORNER) return &seam->coarse[2][v + far / 2][u + far % 2];
    low -= FIRST_COARSE_CORNER;
    return &seam->coarse[far - low == 2][v + low / 2][u + low % 2];
}

// Where the levels disagree about a sample, the surface passes through it. It looks like the rest of its
// loop, and in a loop of its own kind it is a flat wall of the host rock.
static uint32_t add_sample_vertex(Seam *seam, int u, int v, VfrEdge edge, unsigned air, uint32_t model) {
    const VfrTileBuffer *buffer = &seam->sewing->buffer;
    uint8_t rock = seam->world->layout.rock;
    int face = seam->quarter->face, far = vfr_high_corner(edge) - FIRST_COARSE_CORNER;
    VfrVertex vertex = {{0}, {0}};
    VfrSurface surface = {rock, rock, 0, UINT8_MAX / 2};
    vertex.normal[face / 2] = (air >> vfr_high_corner(edge) & 1) == (unsigned)face % 2 ? 1 : -1;
    if (model != NO_VERTEX) vertex = buffer->vertices.items[model], surface = buffer->surfaces.items[model];
    int row = v + far / 2;
    return add_vertex(seam, (float)(u + far % 2), (float)row, vertex, surface);
}

// A bit for each face of the cell that holds the edge. The four fine squares count as one.
static unsigned faces_of(VfrEdge edge) {
    unsigned corners = 1u << vfr_low_corner(edge) | 1u << vfr_high_corner(edge), faces = 0;
    for (int face = 0; face < SEAM_FACES; face++) {
        unsigned held = 0;
        for (int i = 0; i < cell_faces[face].count; i++) held |= 1u << cell_faces[face].ring[i];
        if ((held & corners) == corners) faces |= 1u << VFR_MAX(face - 3, 0);
    }
    return faces;
}

static float squared_distance(const VfrVertex *a, const VfrVertex *b) {
    float sum = 0;
    for (int k = 0; k < 3; k++) sum += (a->position[k] - b->position[k]) * (a->position[k] - b->position[k]);
    return sum;
}

static void add_loop(Seam *seam, int u, int v, unsigned air, VfrLoop *loop) {
    const VfrVertex *vertices = seam->sewing->buffer.vertices.items;
    uint32_t numbers[VFR_MAX_LOOP], model = NO_VERTEX;
    unsigned faces[VFR_MAX_LOOP];
    for (int i = 0; i < loop->count && model == NO_VERTEX; i++)
        model = *vertex_on(seam, u, v, loop->edges[i]);
    for (int to = 0; to < loop->count; to++) {
        uint32_t *number = vertex_on(seam, u, v, loop->edges[to]);
        if (*number == NO_VERTEX) *number = add_sample_vertex(seam, u, v, loop->edges[to], air, model);
        numbers[to] = *number;
        faces[to] = faces_of(loop->edges[to]);
        for (int from = 0; from < to; from++)
            loop->costs[from][to] = squared_distance(&vertices[numbers[from]], &vertices[*number]) +
                                    (faces[from] & faces[to] ? (double)IN_A_FACE : 0);
    }
    vfr_fill_loop(loop);
    // The cell was described with u, v and the way out of the tile as right-handed axes.
    bool is_mirrored = (seam->quarter->face / 2 == 1) == (seam->quarter->face % 2 == 1);
    for (int i = 0; i < loop->count - 2; i++) {
        uint32_t *corners = seam->sewing->corners.items + seam->sewing->corners.count;
        for (int k = 0; k < 3; k++) corners[k] = numbers[loop->triangles[i][is_mirrored ? 2 - k : k]];
        // Along the tile's edges nothing gives way, so there the levels can agree on a vertex exactly.
        bool has_area = true;
        for (int k = 0; k < 3; k++)
            has_area &= squared_distance(&vertices[corners[k]], &vertices[corners[(k + 1) % 3]]) > 0;
        seam->sewing->corners.count += has_area ? 3 : 0;
    }
}

static bool add_cell(Seam *seam, int u, int v, unsigned air) {
    VfrSewing *sewing = seam->sewing;
    if (!VFR_RESERVE(&seam->world->allocator, sewing->corners, sewing->corners.count + 3 * VFR_MAX_LOOP))
        return false;
    VfrEdge successors[VFR_EDGE_NAMES] = {0};
    for (int face = 0; face < SEAM_FACES; face++)
        vfr_trace_face(air, cell_faces[face].ring, cell_faces[face].count, successors);
    for (int edge = 0; edge < VFR_EDGE_NAMES; edge++) {
        VfrLoop loop;
        if (!successors[edge]) continue;
        vfr_take_loop(&loop, (VfrEdge)edge, successors);
        add_loop(seam, u, v, air, &loop);
    }
    return true;
}

static bool add_seam(VfrSewing *sewing, const VfrWorld *world, const Quarter *quarter) {
    Seam seam;
    seam.quarter = quarter, seam.sewing = sewing, seam.world = world;
    memset(seam.coarse, 0xff, sizeof seam.coarse);
    find_fine_vertices(&seam);
    copy_coarse_vertices(&seam);
    for (int v = quarter->first[1]; v < quarter->last[1]; v++) {
        for (int u = quarter->first[0]; u < quarter->last[0]; u++) {
            unsigned air = 0;
            for (int row = 0; row < 3; row++)
                air |= (unsigned)(rim_row(quarter->fine, quarter->face, 2 * v + row) >> 2 * u & 7) << 3 * row;
            for (int row = 0; row < 2; row++)
                air |= (unsigned)(coarse_row(quarter, v + row) >> u & 3) << (FIRST_COARSE_CORNER + 2 * row);
            if (air && air != (1u << VFR_MAX_CELL_CORNERS) - 1 && !add_cell(&seam, u, v, air)) return false;
        }
    }
    return true;
}

// Vertices within a cell of a seam slide away from it along the surface. The slide fades out toward the
// tile's other faces, which neighbours share.
static bool give_way(VfrVertex *vertex, const VfrTileLattice *lattice, unsigned faces) {
    float depths[VFR_FACES], shift[3] = {0}, along_normal = 0;
    for (int face = 0; face < VFR_FACES; face++) {
        int axis = face / 2;
        float depth = face % 2 ? (float)lattice->last[axis] - vertex->position[axis]
                               : vertex->position[axis] - (float)lattice->first[axis];
        depths[face] = VFR_MIN(depth, 1);
    }
    for (int face = 0; face < VFR_FACES; face++) {
        float share = faces >> face & 1 ? 1 - depths[face] : 0;
        for (int other = 0; other < VFR_FACES; other++) share *= other == face ? 1 : depths[other];
        shift[face / 2] += face % 2 ? -share * SEAM_WIDTH : share * SEAM_WIDTH;
    }
    if (shift[0] == 0 && shift[1] == 0 && shift[2] == 0) return false;
    for (int k = 0; k < 3; k++) along_normal += shift[k] * vertex->normal[k];
    for (int k = 0; k < 3; k++)
        vertex->position[k] +=
            floorf((shift[k] - along_normal * vertex->normal[k]) * VFR_EDGE_STEPS) / VFR_EDGE_STEPS;
    return true;
}

static bool copy_vertices(VfrSewing *sewing, const VfrWorld *world, const VfrPatch *fine, unsigned faces) {
    VfrTileBuffer *buffer = &sewing->buffer;
    size_t count = buffer->mesh.vertex_count = fine->mesh.vertex_count - fine->seam_vertex_count;
    size_t room = count + VFR_FACES * 3 * (HALF + 1) * (HALF + 1);
    VfrTileLattice lattice;
    vfr_tile_lattice(world, fine->mesh.key, &lattice);
    if (!VFR_RESERVE(&world->allocator, buffer->vertices, room) ||
        !VFR_RESERVE(&world->allocator, buffer->surfaces, room))
        return false;
    if (!count) return true;
    VfrVertex *vertices = memcpy(buffer->vertices.items, fine->mesh.vertices, count * sizeof *vertices);
    memcpy(buffer->surfaces.items, fine->mesh.surfaces, count * sizeof(VfrSurface));
    for (size_t i = 0; i < fine->moved_count; i++)
        memcpy(vertices[fine->moved[i].vertex].position, fine->moved[i].position, sizeof vertices->position);
    for (uint32_t i = 0; i < fine->mesh.lattice_vertex_count; i++) {
        const float *at = vertices[i].position;
        VfrMovedVertex moved = {i, {at[0], at[1], at[2]}};
        unsigned near = 0;
        for (int k = 0; k < 3; k++)
            near |= (unsigned)((at[k] < 1) | (at[k] > VFR_TILE_CELLS - 1) << 1) << 2 * k;
        if (near & faces && give_way(&vertices[i], &lattice, faces) &&
            !VFR_PUSH(&world->allocator, sewing->moved, moved))
            return false;
    }
    return true;
}

// Numbers the seams' vertices again, without those whose only triangle had no area.
static bool drop_unused_vertices(VfrSewing *sewing, const VfrAllocator *allocator, size_t first) {
    VfrTileBuffer *buffer = &sewing->buffer;
    size_t count = buffer->mesh.vertex_count - first, kept = first;
    if (!VFR_RESERVE(allocator, buffer->indices, count + 1)) return false;
    uint32_t *numbers = memset(buffer->indices.items, 0, count * sizeof *numbers),
             *corners = sewing->corners.items;
    for (size_t i = 0; i < sewing->corners.count; i++)
        if (corners[i] >= first) numbers[corners[i] - first] = 1;
    for (size_t i = 0; i < count; i++) {
        if (!numbers[i]) continue;
        buffer->vertices.items[kept] = buffer->vertices.items[first + i];
        buffer->surfaces.items[kept] = buffer->surfaces.items[first + i];
        numbers[i] = (uint32_t)kept++;
    }
    for (size_t i = 0; i < sewing->corners.count; i++)
        if (corners[i] >= first) corners[i] = numbers[corners[i] - first];
    buffer->mesh.vertex_count = kept;
    return true;
}

static bool gather_triangles(VfrSewing *sewing, const VfrAllocator *allocator, const VfrPatch *fine) {
    VfrTileBuffer *buffer = &sewing->buffer;
    size_t seams = sewing->corners.count, own = 3 * (fine->mesh.triangle_count - fine->seam_triangle_count);
    if (!VFR_RESERVE(allocator, buffer->indices, seams + own + 1)) return false;
    if (seams) memcpy(buffer->indices.items, sewing->corners.items, seams * sizeof(uint32_t));
    if (own)
        memcpy(buffer->indices.items + seams, fine->mesh.indices + 3 * fine->seam_triangle_count,
               own * sizeof(uint32_t));
    buffer->mesh.triangle_count = (seams + own) / 3;
    buffer->mesh.lattice_triangle_count =
        fine->mesh.lattice_triangle_count - fine->seam_triangle_count + seams / 3;
    return true;
}

bool vfr_sew(VfrSewing *sewing, const VfrWorld *world, const VfrPatch *fine,
             const VfrPatch *const coarser[VFR_FACES], VfrPatch *sewn) {
    VfrTileBuffer *buffer = &sewing->buffer;
    unsigned faces = 0;
    for (int face = 0; face < VFR_FACES; face++) faces |= (unsigned)(coarser[face] != NULL) << face;
    buffer->mesh = fine->mesh;
    sewing->moved.count = sewing->corners.count = 0;
    if (!copy_vertices(sewing, world, fine, faces)) return false;
    size_t plain_count = buffer->mesh.vertex_count;
    for (int face = 0; face < VFR_FACES; face++) {
        Quarter quarter;
        if (coarser[face] && find_quarter(world, fine, face, coarser[face], &quarter) &&
            !add_seam(sewing, world, &quarter))
            return false;
    }
    if (!drop_unused_vertices(sewing, &world->allocator, plain_count) ||
        !gather_triangles(sewing, &world->allocator, fine))
        return false;
    vfr_point_mesh_at_buffer(buffer);
    buffer->hash = buffer->mesh.triangle_count ? vfr_hash_tile(&buffer->mesh) : 0;
    *sewn = (VfrPatch){buffer->mesh,
                       buffer->mesh.vertex_count - plain_count,
                       sewing->corners.count / 3,
                       sewing->moved.items,
                       sewing->moved.count,
                       fine->rim,
                       fine->is_air};
    return true;
}

void vfr_sewing_free(VfrSewing *sewing, const VfrAllocator *allocator) {
    vfr_tile_buffer_free(&sewing->buffer, allocator);
    vfr_free(allocator, sewing->moved.items);
    vfr_free(allocator, sewing->corners.items);
}
