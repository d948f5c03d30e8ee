// Binary glTF. Each material's triangles gather into primitives as large as 16-bit indices allow. Their
// arrays stream into the output's tail, and the JSON that describes them goes in front at the end.
//
// Near the origin, positions are world coordinates. Far out they are relative to a node's
// translation. There every coordinate is first rounded to one grid, on which each translation lies
// too, so that position plus translation is exact and a vertex that two nodes share is the same in both.
#include "compiler/export/gltf_compression.h"
#include "compiler/export/mesh_writer.h"
#include "compiler/export/precision.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

// The largest 16-bit index, 65,535, would restart a strip, and glTF forbids it.
enum { SHORT_INDEX_VERTICES = UINT16_MAX };
// The vertices that all materials' batches may have room for, which bounds memory however many there are.
enum { MOST_ROOM = 1 << 19 };
enum { GLB_MAGIC = 0x46546c67, GLB_VERSION = 2, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
enum { FILE_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

typedef struct {
    GltfDocument document;
    uint64_t buffer_size;
    // The document's for each of the world's, as rock and as water, or -1 until it is used.
    int materials[VFR_MAX_MATERIALS][2];

    double step;  // of the grid, or 0 near the origin
    double reach; // how far from its node's origin a vertex may lie
    double origin[3];
    bool has_node;    // at that origin; it is made with its first primitive
    const char *pool; // the name of the water that is being written, which has a node to itself

    GltfSorter sorter;
    GltfBatch batches[VFR_MAX_MATERIALS];
    VFR_ARRAY(char) name;
    OutputBytes encoded;
    bool lacks_memory;
} Glb;

static size_t padding_after(uint64_t size) {
    return -size % 4;
}

// Subtracting from zero, unlike negating, never gives -0.
#define Y_UP(v) {(v)[0], (v)[2], 0 - (v)[1]}

// Engines keep translations in floats, so the origin is a float as well as a point of every grid.
static void centre_origin(Glb *glb, const VfrBox *box, double cell) {
    double step = fmax(1, precision_coarsest_step(cell));
    for (int k = 0; k < 3; k++) {
        double centre = (float)((box->low[k] + box->high[k]) / 2);
        glb->origin[k] = isfinite(centre) ? precision_round(centre, step) : 0;
    }
    glb->has_node = false;
}

// The grid is the finest on which one node holds the whole world, since engines can show cracks
// between nodes. Only a world too wide for the coarsest grid is split. Files that must meet all take the
// coarsest grid, and so does a compressed one.
static bool begin(MeshFile *file, VfrError *error) {
    (void)error;
    Glb *glb = file->state;
    const MeshFileOptions *options = &file->options;
    for (size_t i = 0; i < options->material_count; i++) {
        glb->materials[i][0] = glb->materials[i][1] = -1;
        glb->sorter.brightest[i] = brightest_appearance(&options->materials[i]);
    }
    glb->reach = INFINITY;
    if (options->has_neighbours || options->is_compressed) {
        glb->step = precision_coarsest_step(options->cell);
        glb->reach = precision_grid_reach(options->cell);
        if (precision_box_reach(&options->box, glb->origin) > glb->reach)
            centre_origin(glb, &options->box, options->cell);
        return true;
    }
    if (precision_floats_suffice(&options->box, options->cell)) return true;
    centre_origin(glb, &options->box, options->cell);
    double needed = fmax(precision_box_reach(&options->box, glb->origin), options->cell);
    double widest = precision_float_reach(precision_coarsest_step(options->cell));
    glb->step = precision_float_step(fmin(needed, widest));
    glb->reach = precision_float_reach(glb->step);
    return true;
}

static int write_array(MeshFile *file, void *items, GltfArray array) {
    Glb *glb = file->state;
    array.size = array.count * gltf_stride(array.element);
    if (array.is_compressed) {
        glb->lacks_memory |= !gltf_compress(&array, items, glb->step, &glb->encoded);
        items = glb->encoded.items, array.size = glb->encoded.count;
    }
    array.offset = glb->buffer_size;
    output_file_write(file->output, OUTPUT_TAIL, items, array.size);
    output_file_write(file->output, OUTPUT_TAIL, "\0\0\0", padding_after(array.size));
    glb->buffer_size += array.size + padding_after(array.size);
    return gltf_add_array(&glb->document, &array);
}

static int write_positions(MeshFile *file, GltfVector *positions, size_t count, bool is_compressed) {
    GltfVector low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            low[k] = VFR_MIN(low[k], positions[i][k]);
            high[k] = VFR_MAX(high[k], positions[i][k]);
        }
    return write_array(file, positions,
                       (GltfArray){GLTF_FLOAT_VECTORS, .count = count, .low = low, .high = high,
                                   .is_compressed = is_compressed});
}

// Narrows the indices in place where they fit. Only a single crowded tile has too many vertices.
static int write_indices(MeshFile *file, uint32_t *indices, size_t count, size_t vertex_count) {
    GltfArray array = {vertex_count <= SHORT_INDEX_VERTICES ? GLTF_SHORT_INDICES : GLTF_LONG_INDICES,
                       .count = count, .is_compressed = file->options.is_compressed};
    for (size_t i = 0; array.element == GLTF_SHORT_INDICES && !array.is_compressed && i < count; i++) {
        uint16_t index = (uint16_t)indices[i];
        memcpy((char *)indices + i * sizeof index, &index, sizeof index);
    }
    return write_array(file, indices, array);
}

static int use_material(MeshFile *file, int index) {
    Glb *glb = file->state;
    const Appearance *look = &glb->sorter.brightest[index];
    GltfMaterial material = {file->options.materials[index].name,
                             {look->albedo[0], look->albedo[1], look->albedo[2], 1},
                             .roughness = look->roughness,
                             .is_water = glb->pool != NULL};
    int *known = &glb->materials[index][material.is_water];
    if (*known < 0) *known = gltf_add_material(&glb->document, &material);
    return *known;
}

static void write_primitive(MeshFile *file, int material) {
    Glb *glb = file->state;
    GltfBatch *batch = &glb->batches[material];
    size_t count = batch->positions.count;
    if (!count) return;
    if (!glb->has_node)
        gltf_add_mesh_node(&glb->document, glb->pool ? glb->pool : file->options.name,
                           glb->pool               ? "water"
                           : file->options.is_bare ? "collision"
                                                   : NULL,
                           (double[3])Y_UP(glb->origin));
    glb->has_node = true;
    bool is_compressed = file->options.is_compressed;
    glb->lacks_memory |= is_compressed && !gltf_reorder_batch(batch);
    GltfPrimitive primitive = {write_positions(file, batch->positions.items, count, is_compressed),
                               .normals = -1};
    if (!file->options.is_bare) {
        GltfArray normals = {is_compressed ? GLTF_BYTE_NORMALS : GLTF_FLOAT_VECTORS, .count = count,
                             .is_compressed = is_compressed},
                  colours = {GLTF_BYTE_COLOURS, .count = count, .is_compressed = is_compressed};
        primitive.material = use_material(file, material);
        primitive.normals = write_array(file, batch->normals.items, normals);
        primitive.colours = write_array(file, batch->colours.items, colours);
    }
    primitive.indices = write_indices(file, batch->indices.items, batch->indices.count, count);
    gltf_add_primitive(&glb->document, &primitive);
    batch->positions.count = batch->normals.count = batch->colours.count = batch->indices.count = 0;
}

static void write_all_primitives(MeshFile *file) {
    Glb *glb = file->state;
    for (int material = 0; material < VFR_MAX_MATERIALS; material++) {
        write_primitive(file, material);
        gltf_batch_free(&glb->batches[material]);
    }
}

static bool check_size(const MeshFile *file, uint64_t size, VfrError *error) {
    return size <= UINT32_MAX ||
           mesh_file_refuse(file, "a .glb holds at most 4 GB; use .ply, a larger cell or a smaller region",
                            error);
}

static VfrBox box_of_tile(const VfrTileMesh *tile, const VfrBox *world) {
    static const VfrVertex first = {.position = {0}};
    static const VfrVertex last = {.position = {VFR_TILE_CELLS, VFR_TILE_CELLS, VFR_TILE_CELLS}};
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = vfr_vertex_coordinate(tile, &first, k);
        box.high[k] = vfr_vertex_coordinate(tile, &last, k);
    }
    vfr_box_clip(&box, world);
    // A thin formation may reach out of its tile.
    for (size_t i = 0; i < tile->vertex_count; i++) {
        VfrBox point;
        for (int k = 0; k < 3; k++)
            point.low[k] = point.high[k] = vfr_vertex_coordinate(tile, &tile->vertices[i], k);
        vfr_box_include(&box, &point);
    }
    return box;
}

// Starts a new node if the tile is out of the present one's reach.
static bool bring_in_reach(MeshFile *file, const VfrTileMesh *tile, VfrError *error) {
    Glb *glb = file->state;
    if (precision_box_reach(&file->options.box, glb->origin) <= glb->reach) return true;
    VfrBox box = box_of_tile(tile, &file->options.box);
    if (precision_box_reach(&box, glb->origin) <= glb->reach) return true;
    write_all_primitives(file);
    centre_origin(glb, &box, file->options.cell);
    return precision_box_reach(&box, glb->origin) <= glb->reach ||
           mesh_file_refuse(file, "a tile is too wide for a .glb's floats at this cell; use .ply or .obj",
                            error);
}

static void place_vertex(const Glb *glb, const VfrTileMesh *tile, const VfrVertex *vertex,
                         GltfVector position) {
    GltfVector local;
    for (int k = 0; k < 3; k++) {
        double world = vfr_vertex_coordinate(tile, vertex, k);
        local[k] = (float)(glb->step > 0 ? precision_round(world, glb->step) - glb->origin[k] : world);
    }
    memcpy(position, (GltfVector)Y_UP(local), sizeof local);
}

static void place_vertices(Glb *glb, const VfrTileMesh *tile) {
    for (size_t i = 0; i < tile->vertex_count; i++) {
        place_vertex(glb, tile, &tile->vertices[i], glb->sorter.vertices.items[i].position);
        memcpy(glb->sorter.vertices.items[i].normal, (GltfVector)Y_UP(tile->vertices[i].normal),
               sizeof(GltfVector));
    }
}

static bool add_bare(MeshFile *file, const VfrTileMesh *tile) {
    Glb *glb = file->state;
    GltfBatch *batch = &glb->batches[0];
    if (!VFR_RESERVE(&file->arena.allocator, batch->positions, tile->vertex_count) ||
        !VFR_RESERVE(&file->arena.allocator, batch->indices, 3 * tile->triangle_count))
        return false;
    batch->positions.count = tile->vertex_count, batch->indices.count = 3 * tile->triangle_count;
    for (size_t i = 0; i < tile->vertex_count; i++)
        place_vertex(glb, tile, &tile->vertices[i], batch->positions.items[i]);
    memcpy(batch->indices.items, tile->indices, batch->indices.count * sizeof *tile->indices);
    write_primitive(file, 0);
    return true;
}

static bool add(MeshFile *file, const VfrTileMesh *tile, VfrError *error) {
    Glb *glb = file->state;
    if (tile->pool) {
        write_all_primitives(file);
        glb->pool = water_name(tile), glb->has_node = false;
    }
    if (!bring_in_reach(file, tile, error)) return false;
    if (file->options.is_bare) return add_bare(file, tile) || VFR_FAIL_MEMORY(error);
    if (!gltf_sort_tile(&glb->sorter, tile, file->options.materials)) return VFR_FAIL_MEMORY(error);
    place_vertices(glb, tile);
    size_t room = 0;
    for (int material = 0; material < (int)file->options.material_count; material++) {
        GltfBatch *batch = &glb->batches[material];
        if (glb->sorter.is_used[material]) {
            if (batch->positions.count + gltf_count_vertices(&glb->sorter, material) > SHORT_INDEX_VERTICES)
                write_primitive(file, material);
            if (!gltf_batch_add(batch, &glb->sorter, material)) return VFR_FAIL_MEMORY(error);
        }
        room += batch->positions.capacity;
    }
    if (room > MOST_ROOM || tile->pool) write_all_primitives(file);
    return check_size(file, glb->buffer_size, error);
}

// A passage has several markers, which its name alone would not tell apart: "crawl.from", "crawl.arm".
static bool add_marker(MeshFile *file, const VfrMarker *marker) {
    Glb *glb = file->state;
    const double *at = marker->position;
    if (file->options.region && !vfr_boxes_touch(file->options.region, &VFR_POINT_BOX(at))) return true;
    bool is_part = !*marker->name || !strcmp(marker->kind, "mouth") || !strcmp(marker->kind, "station") ||
                   !strcmp(marker->kind, "arm");
    const char *part = !is_part ? "" : *marker->name && *marker->tag ? marker->tag : marker->kind;
    size_t size = strlen(marker->name) + strlen(part) + 2;
    if (!VFR_RESERVE(&file->arena.allocator, glb->name, size)) return false;
    snprintf(glb->name.items, size, "%s%s%s", marker->name, *marker->name && *part ? "." : "", part);
    GltfPlace place = {glb->name.items,     marker->kind, marker->tag,
                       marker->id,          Y_UP(at),     {marker->size[0], marker->size[2], marker->size[1]},
                       Y_UP(marker->facing)};
    gltf_add_place(&glb->document, &place);
    return true;
}

// The points are relative to the first, so that floats hold them however far out they are.
static bool add_route(MeshFile *file, const VfrRoute *route) {
    Glb *glb = file->state;
    GltfVector *points = vfr_allocate(&file->arena.allocator, route->point_count, sizeof *points);
    if (!points) return false;
    double origin[3];
    for (int k = 0; k < 3; k++) origin[k] = (float)rint(route->points[0][k]) + 0;
    bool is_wanted = !file->options.region;
    for (size_t i = 0; i < route->point_count; i++) {
        GltfVector local;
        for (int k = 0; k < 3; k++) local[k] = (float)(route->points[i][k] - origin[k]);
        memcpy(points[i], (GltfVector)Y_UP(local), sizeof local);
        is_wanted = is_wanted || vfr_boxes_touch(file->options.region, &VFR_POINT_BOX(route->points[i]));
    }
    if (is_wanted)
        gltf_add_route(&glb->document, route->name, (double[3])Y_UP(origin),
                       write_positions(file, points, route->point_count, false));
    vfr_free(&file->arena.allocator, points);
    return true;
}

static bool write_head(MeshFile *file, const char *json, VfrError *error) {
    const Glb *glb = file->state;
    size_t length = strlen(json), padding = padding_after(length);
    uint64_t size = FILE_HEADER_BYTES + CHUNK_HEADER_BYTES + length + padding;
    if (glb->buffer_size) size += CHUNK_HEADER_BYTES + glb->buffer_size;
    if (!check_size(file, size, error)) return false;

    uint32_t start[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)size, (uint32_t)(length + padding), JSON_CHUNK};
    output_file_write(file->output, OUTPUT_HEAD, start, sizeof start);
    output_file_write(file->output, OUTPUT_HEAD, json, length);
    output_file_write(file->output, OUTPUT_HEAD, "   ", padding);
    uint32_t binary[] = {(uint32_t)glb->buffer_size, BINARY_CHUNK};
    if (glb->buffer_size) output_file_write(file->output, OUTPUT_HEAD, binary, sizeof binary);
    return true;
}

static bool finish(MeshFile *file, VfrError *error) {
    Glb *glb = file->state;
    write_all_primitives(file);
    for (size_t i = 0; i < file->options.route_count; i++)
        if (!add_route(file, &file->options.routes[i])) return VFR_FAIL_MEMORY(error);
    for (size_t i = 0; i < file->options.marker_count; i++)
        if (!add_marker(file, &file->options.markers[i])) return VFR_FAIL_MEMORY(error);
    char *json = glb->lacks_memory ? NULL : gltf_print(&glb->document, file->options.name, glb->buffer_size);
    bool written = json ? write_head(file, json, error) : VFR_FAIL_MEMORY(error);
    cJSON_free(json);
    return written;
}

static void release(MeshFile *file) {
    Glb *glb = file->state;
    gltf_free(&glb->document);
    vfr_free(&file->arena.allocator, glb->name.items);
    vfr_free(&file->arena.allocator, glb->encoded.items);
    gltf_sorter_free(&glb->sorter);
    for (int material = 0; material < VFR_MAX_MATERIALS; material++) gltf_batch_free(&glb->batches[material]);
}

const MeshWriter glb_writer = {
    .ending = ".glb",
    .state_size = sizeof(Glb),
    .begin = begin,
    .add = add,
    .finish = finish,
    .release = release,
};
