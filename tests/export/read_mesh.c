// The readers share nothing with the writers.
#include "tests/export/read_mesh.h"

#include "tests/export/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const VfrAllocator allocator;

static void add_vertex(ReadMesh *mesh, ReadVertex vertex) {
    if (!VFR_PUSH(&allocator, mesh->vertices, vertex)) abort();
}

static void add_corner(ReadMesh *mesh, size_t index) {
    if (index >= mesh->vertices.count || !VFR_PUSH(&allocator, mesh->corners, mesh->vertices.items[index]))
        abort();
}

static uint32_t take_integer(const char **at, size_t size) {
    uint32_t number = 0;
    memcpy(&number, *at, size);
    *at += size;
    return number;
}

static void take_vector(const char **at, bool doubles, double vector[3]) {
    float floats[3] = {0};
    size_t size = 3 * (doubles ? sizeof(double) : sizeof(float));
    memcpy(doubles ? (void *)vector : floats, *at, size);
    for (int k = 0; k < 3 && !doubles; k++) vector[k] = floats[k];
    *at += size;
}

static void read_obj(ReadMesh *mesh) {
    // Each line is cut out first, since a sanitizer measures the whole string at every call.
    char line[512];
    for (const char *next = mesh->bytes; *next; next++) {
        size_t length = 0;
        while (*next != '\n' && length + 1 < sizeof line) line[length++] = *next++;
        line[length] = '\0';
        char *at = line + 2;
        if (!strncmp(line, "v ", 2)) {
            ReadVertex vertex = {0};
            for (int k = 0; k < 3; k++) vertex.position[k] = strtod(at, &at);
            add_vertex(mesh, vertex);
        } else if (!strncmp(line, "vn ", 3) && mesh->vertices.count) {
            for (int k = 0; k < 3; k++)
                mesh->vertices.items[mesh->vertices.count - 1].normal[k] = strtod(at, &at);
        } else if (!strncmp(line, "f ", 2)) {
            for (int k = 0; k < 3; k++) {
                size_t number = strtoul(at, &at, 10);
                assert_memory_equal(at, "//", 2);
                assert_int_equal(strtoul(at + 2, &at, 10), number);
                add_corner(mesh, number - 1);
            }
        } else {
            assert_true(line[0] == '#' || line[0] == 'o');
            continue;
        }
        assert_string_equal(at, "");
    }
}

static const char *after(const char *text, const char *part) {
    const char *found = strstr(text, part);
    if (!found) abort();
    return found + strlen(part);
}

static void read_ply(ReadMesh *mesh) {
    const char *header = mesh->bytes, *at = after(header, "end_header") + 1;
    assert_memory_equal(header, "ply\nformat binary_little_endian 1.0\n", 36);
    size_t vertex_count = strtoul(after(header, "\nelement vertex "), NULL, 10);
    size_t face_count = strtoul(after(header, "\nelement face "), NULL, 10);
    bool doubles = strstr(header, "\nproperty double x\n");
    assert_int_equal(mesh->size, at - header + vertex_count * (doubles ? 36 : 24) + face_count * 13);
    for (size_t i = 0; i < vertex_count; i++) {
        ReadVertex vertex;
        take_vector(&at, doubles, vertex.position);
        take_vector(&at, false, vertex.normal);
        add_vertex(mesh, vertex);
    }
    for (size_t i = 0; i < face_count; i++) {
        assert_int_equal(take_integer(&at, 1), 3);
        for (int k = 0; k < 3; k++) add_corner(mesh, take_integer(&at, 4));
    }
}

static void read_stl(ReadMesh *mesh) {
    assert_memory_not_equal(mesh->bytes, "solid", 5);
    const char *at = mesh->bytes + 80;
    size_t count = take_integer(&at, 4);
    assert_int_equal(mesh->size, 84 + 50 * count);
    for (size_t i = 0; i < count; i++) {
        ReadVertex vertex;
        take_vector(&at, false, vertex.normal);
        for (int k = 0; k < 3; k++) {
            take_vector(&at, false, vertex.position);
            add_vertex(mesh, vertex);
            add_corner(mesh, 3 * i + k);
        }
        assert_int_equal(take_integer(&at, 2), 0);
    }
}

const cJSON *json_at(const cJSON *json, const char *path) {
    char steps[100];
    snprintf(steps, sizeof steps, "%s", path);
    for (char *step = strtok(steps, "/"); step; step = strtok(NULL, "/"))
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, step);
    return json;
}

static size_t integer_at(const cJSON *json, const char *path) {
    assert_true(cJSON_IsNumber(json_at(json, path)));
    return (size_t)cJSON_GetNumberValue(json_at(json, path));
}

// Follows an index in `owner` into one of the document's lists.
static const cJSON *follow(const ReadMesh *mesh, const cJSON *owner, const char *path, const char *list) {
    return cJSON_GetArrayItem(json_at(mesh->json, list), (int)integer_at(owner, path));
}

static const char *data_of(const ReadMesh *mesh, const cJSON *accessor, const char *buffer,
                           size_t element_size) {
    const cJSON *view = follow(mesh, accessor, "bufferView", "bufferViews");
    assert_int_equal(integer_at(view, "byteOffset") % 4, 0);
    assert_int_equal(integer_at(view, "byteLength"), integer_at(accessor, "count") * element_size);
    return buffer + integer_at(view, "byteOffset");
}

// The translation goes through a float, as it does in an engine.
static void read_primitive(ReadMesh *mesh, const cJSON *node, const cJSON *primitive, const char *buffer) {
    const cJSON *positions = follow(mesh, primitive, "attributes/POSITION", "accessors");
    const char *position_at = data_of(mesh, positions, buffer, 12);
    const char *normal_at =
        data_of(mesh, follow(mesh, primitive, "attributes/NORMAL", "accessors"), buffer, 12);
    const char *colour_at =
        data_of(mesh, follow(mesh, primitive, "attributes/COLOR_0", "accessors"), buffer, 4);
    const cJSON *factor =
        json_at(follow(mesh, primitive, "material", "materials"), "pbrMetallicRoughness/baseColorFactor");
    const cJSON *translation = json_at(node, "translation");
    size_t first = mesh->vertices.count;
    VfrBox bounds = VFR_EMPTY_BOX;
    for (size_t i = integer_at(positions, "count"); i--;) {
        double p[3], n[3];
        take_vector(&position_at, false, p);
        take_vector(&normal_at, false, n);
        vfr_box_include(&bounds, &(VfrBox){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}});
        for (int k = 0; k < 3 && translation; k++)
            p[k] += (float)cJSON_GetArrayItem(translation, k)->valuedouble;
        ReadVertex vertex = {
            {p[0], -p[2], p[1]}, {n[0], -n[2], n[1]}, .material = (int)integer_at(primitive, "material")};
        for (int k = 0; k < 3; k++)
            vertex.albedo[k] = cJSON_GetArrayItem(factor, k)->valuedouble * take_integer(&colour_at, 1) / 255;
        assert_int_equal(take_integer(&colour_at, 1), 255);
        add_vertex(mesh, vertex);
    }
    for (int k = 0; k < 3; k++) {
        assert_true((float)cJSON_GetArrayItem(json_at(positions, "min"), k)->valuedouble == bounds.low[k]);
        assert_true((float)cJSON_GetArrayItem(json_at(positions, "max"), k)->valuedouble == bounds.high[k]);
    }
    const cJSON *indices = follow(mesh, primitive, "indices", "accessors");
    size_t width = integer_at(indices, "componentType") == 5123 ? 2 : 4;
    const char *index_at = data_of(mesh, indices, buffer, width);
    for (size_t i = integer_at(indices, "count"); i--;)
        add_corner(mesh, first + take_integer(&index_at, width));
}

static void read_glb(ReadMesh *mesh) {
    assert_memory_equal(mesh->bytes, "glTF\2\0\0\0", 8);
    const char *at = mesh->bytes + 8;
    assert_int_equal(take_integer(&at, 4), mesh->size);
    size_t length = take_integer(&at, 4);
    assert_int_equal(length % 4, 0);
    assert_memory_equal(at, "JSON", 4);
    mesh->json = cJSON_ParseWithLength(at + 4, length);
    assert_non_null(mesh->json);
    at += 4 + length;
    length = 0;
    if (json_at(mesh->json, "buffers")) {
        length = take_integer(&at, 4);
        assert_int_equal(length, integer_at(mesh->json, "buffers/0/byteLength"));
        assert_memory_equal(at, "BIN", 4);
        at += 4;
    }
    assert_ptr_equal(at + length, mesh->bytes + mesh->size);
    const cJSON *roots = json_at(mesh->json, "scenes/0/nodes"), *root, *primitive;
    cJSON_ArrayForEach(root, roots) {
        const cJSON *node = follow(mesh, root, "", "nodes");
        if (!json_at(node, "mesh")) continue;
        const cJSON *primitives = json_at(follow(mesh, node, "mesh", "meshes"), "primitives");
        cJSON_ArrayForEach(primitive, primitives) read_primitive(mesh, node, primitive, at);
    }
}

ReadMesh read_mesh(const char *path, MeshFormat format) {
    static void (*const readers[MESH_FORMAT_COUNT])(ReadMesh *) = {
        [MESH_GLB] = read_glb,
        [MESH_OBJ] = read_obj,
        [MESH_PLY] = read_ply,
        [MESH_STL] = read_stl,
    };
    ReadMesh mesh = {0};
    mesh.bytes = scratch_read(path, &mesh.size);
    readers[format](&mesh);
    return mesh;
}

void read_mesh_free(ReadMesh *mesh) {
    vfr_free(&allocator, mesh->vertices.items);
    vfr_free(&allocator, mesh->corners.items);
    cJSON_Delete(mesh->json);
    free(mesh->bytes);
}
