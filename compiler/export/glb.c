// Binary glTF. Tiles gather into primitives as large as 16-bit indices allow. Their arrays stream
// into the output's tail, and the JSON that describes them goes in front at the end.
//
// Near the origin, positions are world coordinates. Far out they are relative to a node's
// translation. There every coordinate is first rounded to one grid, on which each translation lies
// too, so that position plus translation is exact and a vertex that two nodes share is the same in both.
#include "compiler/export/gltf_document.h"
#include "compiler/export/mesh_writer.h"
#include "compiler/export/precision.h"

#include <cJSON.h>
#include <string.h>

// The largest 16-bit index, 65,535, would restart a strip, and glTF forbids it.
enum { SHORT_INDEX_VERTICES = UINT16_MAX };
enum { GLB_MAGIC = 0x46546c67, GLB_VERSION = 2, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
enum { FILE_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static const GltfMaterial rock = {.name = "rock", .colour = {0.4, 0.36, 0.31, 1}, .roughness = 0.9};

typedef float Vector[3];

typedef struct {
    GltfDocument document;
    uint64_t buffer_size;
    int material;

    double step;  // of the grid, or 0 near the origin
    double reach; // how far from its node's origin a vertex may lie
    double origin[3];
    int mesh; // of the node at that origin, or -1 before its first primitive

    // The primitive being gathered.
    VFR_ARRAY(Vector) positions, normals;
    VFR_ARRAY(uint32_t) indices;
} Glb;

static size_t padding_after(uint64_t size) {
    return -size % 4;
}

// Subtracting from zero, unlike negating, never gives -0.
#define Y_UP(v) {(v)[0], (v)[2], 0 - (v)[1]}

static double round_to(double number, double step) {
    return rint(number / step) * step;
}

// Engines keep translations in floats, so the origin is a float as well as a point of every grid.
static void centre_origin(Glb *glb, const VfrBox *box, double cell) {
    double step = fmax(1, precision_coarsest_step(cell));
    for (int k = 0; k < 3; k++) {
        double centre = (float)((box->low[k] + box->high[k]) / 2);
        glb->origin[k] = isfinite(centre) ? round_to(centre, step) : 0;
    }
    glb->mesh = -1;
}

// The grid is the finest on which one node holds the whole world, since engines can show cracks
// between nodes. Only a world too wide for the coarsest grid is split.
static bool begin(MeshFile *file, VfrError *error) {
    (void)error;
    Glb *glb = file->state;
    const MeshFileOptions *options = &file->options;
    glb->mesh = glb->material = -1;
    glb->reach = INFINITY;
    if (precision_floats_suffice(&options->box, options->cell)) return true;
    centre_origin(glb, &options->box, options->cell);
    double needed = fmax(precision_box_reach(&options->box, glb->origin), options->cell);
    double widest = precision_float_reach(precision_coarsest_step(options->cell));
    glb->step = precision_float_step(fmin(needed, widest));
    glb->reach = precision_float_reach(glb->step);
    return true;
}

static int write_array(MeshFile *file, const void *bytes, GltfArray array) {
    Glb *glb = file->state;
    array.offset = glb->buffer_size;
    output_file_write(file->output, OUTPUT_TAIL, bytes, array.size);
    output_file_write(file->output, OUTPUT_TAIL, "\0\0\0", padding_after(array.size));
    glb->buffer_size += array.size + padding_after(array.size);
    return gltf_add_array(&glb->document, &array);
}

static int write_vectors(MeshFile *file, Vector *vectors, size_t count, bool with_bounds) {
    GltfArray array = {.element = GLTF_FLOAT_VECTORS, .size = count * sizeof *vectors, .count = count};
    Vector low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    if (with_bounds) {
        for (size_t i = 0; i < count; i++)
            for (int k = 0; k < 3; k++) {
                low[k] = VFR_MIN(low[k], vectors[i][k]);
                high[k] = VFR_MAX(high[k], vectors[i][k]);
            }
        array.low = low, array.high = high;
    }
    return write_array(file, vectors, array);
}

// Narrows the indices in place where they fit. Only a single crowded tile has too many vertices.
static int write_indices(MeshFile *file, uint32_t *indices, size_t count, size_t vertex_count) {
    GltfArray array = {.element = GLTF_LONG_INDICES, .size = count * sizeof(uint32_t), .count = count};
    if (vertex_count <= SHORT_INDEX_VERTICES) {
        array.element = GLTF_SHORT_INDICES, array.size = count * sizeof(uint16_t);
        for (size_t i = 0; i < count; i++) {
            uint16_t index = (uint16_t)indices[i];
            memcpy((char *)indices + i * sizeof index, &index, sizeof index);
        }
    }
    return write_array(file, indices, array);
}

static void write_primitive(MeshFile *file) {
    Glb *glb = file->state;
    if (!glb->indices.count) return;
    if (glb->material < 0) glb->material = gltf_add_material(&glb->document, &rock);
    if (glb->mesh < 0)
        glb->mesh = gltf_add_mesh_node(&glb->document, file->options.name, (double[3])Y_UP(glb->origin));
    GltfPrimitive primitive = {.material = glb->material};
    primitive.positions = write_vectors(file, glb->positions.items, glb->positions.count, true);
    primitive.normals = write_vectors(file, glb->normals.items, glb->normals.count, false);
    primitive.indices = write_indices(file, glb->indices.items, glb->indices.count, glb->positions.count);
    gltf_add_primitive(&glb->document, glb->mesh, &primitive);
    glb->positions.count = glb->normals.count = glb->indices.count = 0;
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
    return box;
}

// Starts a new node if the tile is out of the present one's reach.
static bool bring_in_reach(MeshFile *file, const VfrTileMesh *tile, VfrError *error) {
    Glb *glb = file->state;
    VfrBox box = box_of_tile(tile, &file->options.box);
    if (precision_box_reach(&box, glb->origin) <= glb->reach) return true;
    write_primitive(file);
    centre_origin(glb, &box, file->options.cell);
    return precision_box_reach(&box, glb->origin) <= glb->reach ||
           mesh_file_refuse(file, "a tile is too wide for a .glb's floats at this cell; use .ply or .obj",
                            error);
}

static void gather(Glb *glb, const VfrTileMesh *tile) {
    uint32_t first = (uint32_t)glb->positions.count, *indices = glb->indices.items + glb->indices.count;
    for (size_t i = 0; i < 3 * tile->triangle_count; i++) indices[i] = first + tile->indices[i];
    glb->indices.count += 3 * tile->triangle_count;
    for (size_t i = 0; i < tile->vertex_count; i++) {
        const VfrVertex *vertex = &tile->vertices[i];
        Vector local;
        for (int k = 0; k < 3; k++) {
            double world = vfr_vertex_coordinate(tile, vertex, k);
            local[k] = (float)(glb->step > 0 ? round_to(world, glb->step) - glb->origin[k] : world);
        }
        memcpy(glb->positions.items[glb->positions.count++], (Vector)Y_UP(local), sizeof(Vector));
        memcpy(glb->normals.items[glb->normals.count++], (Vector)Y_UP(vertex->normal), sizeof(Vector));
    }
}

static bool add(MeshFile *file, const VfrTileMesh *tile, VfrError *error) {
    Glb *glb = file->state;
    if (!bring_in_reach(file, tile, error)) return false;
    if (glb->positions.count + tile->vertex_count > SHORT_INDEX_VERTICES) write_primitive(file);
    const VfrAllocator *allocator = &file->arena.allocator;
    size_t vertex_count = glb->positions.count + tile->vertex_count;
    if (!VFR_RESERVE(allocator, glb->positions, vertex_count) ||
        !VFR_RESERVE(allocator, glb->normals, vertex_count) ||
        !VFR_RESERVE(allocator, glb->indices, glb->indices.count + 3 * tile->triangle_count))
        return VFR_FAIL_MEMORY(error);
    gather(glb, tile);
    return check_size(file, glb->buffer_size, error);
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
    write_primitive(file);
    char *json = gltf_print(&glb->document, file->options.name, glb->buffer_size);
    bool written = json ? write_head(file, json, error) : VFR_FAIL_MEMORY(error);
    cJSON_free(json);
    return written;
}

static void release(MeshFile *file) {
    Glb *glb = file->state;
    gltf_free(&glb->document);
    vfr_free(&file->arena.allocator, glb->positions.items);
    vfr_free(&file->arena.allocator, glb->normals.items);
    vfr_free(&file->arena.allocator, glb->indices.items);
}

const MeshWriter glb_writer = {
    .ending = "glb",
    .state_size = sizeof(Glb),
    .begin = begin,
    .add = add,
    .finish = finish,
    .release = release,
};
