// Builds the document with cJSON. glTF forbids empty lists, so each is made with its first item.
#include "compiler/export/gltf_document.h"

#include "compiler/export/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { BYTE = 5120, UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { LINE_STRIP = 3 };

#define COMPRESSION "EXT_meshopt_compression"

static const struct {
    const char *type;
    int component, target, stride;
    const char *filter; // if it is compressed
} elements[] = {
    [GLTF_SHORT_INDICES] = {"SCALAR", UNSIGNED_SHORT, ELEMENT_ARRAY_BUFFER, 2, NULL},
    [GLTF_LONG_INDICES] = {"SCALAR", UNSIGNED_INT, ELEMENT_ARRAY_BUFFER, 4, NULL},
    [GLTF_FLOAT_VECTORS] = {"VEC3", FLOAT, ARRAY_BUFFER, 12, "EXPONENTIAL"},
    [GLTF_BYTE_NORMALS] = {"VEC3", BYTE, ARRAY_BUFFER, 4, "OCTAHEDRAL"},
    [GLTF_BYTE_COLOURS] = {"VEC4", UNSIGNED_BYTE, ARRAY_BUFFER, 4, NULL},
};

size_t gltf_stride(GltfElement element) {
    return (size_t)elements[element].stride;
}

// Puts an item in an object, or in a list if there is no key. Either may be NULL from an earlier failure.
static cJSON *put(GltfDocument *document, cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item)) return item;
    cJSON_Delete(item);
    document->failed = true;
    return NULL;
}

static void put_number(GltfDocument *document, cJSON *parent, const char *key, double number) {
    put(document, parent, key, cJSON_CreateNumber(number));
}

static void put_text(GltfDocument *document, cJSON *parent, const char *key, const char *text) {
    put(document, parent, key, cJSON_CreateString(text));
}

static cJSON *root_of(GltfDocument *document) {
    if (!document->root) document->root = cJSON_CreateObject();
    return document->root;
}

static cJSON *list_in(GltfDocument *document, cJSON *parent, const char *key) {
    cJSON *list = member(parent, key);
    return list ? list : put(document, parent, key, cJSON_CreateArray());
}

static cJSON *append_object(GltfDocument *document, cJSON *parent, const char *key) {
    return put(document, list_in(document, parent, key), NULL, cJSON_CreateObject());
}

int gltf_add_material(GltfDocument *document, const GltfMaterial *material) {
    cJSON *object = append_object(document, root_of(document), "materials");
    put_text(document, object, "name", material->name);
    cJSON *surface = put(document, object, "pbrMetallicRoughness", cJSON_CreateObject());
    put(document, surface, "baseColorFactor", cJSON_CreateDoubleArray(material->colour, 4));
    put_number(document, surface, "metallicFactor", 0);
    put_number(document, surface, "roughnessFactor", material->roughness);
    if (material->is_water) {
        put_text(document, object, "alphaMode", "BLEND");
        put(document, object, "doubleSided", cJSON_CreateTrue());
    }
    return document->material_count++;
}

static void put_range(GltfDocument *document, cJSON *view, int buffer, uint64_t offset, uint64_t size) {
    put_number(document, view, "buffer", buffer);
    put_number(document, view, "byteOffset", (double)offset);
    put_number(document, view, "byteLength", (double)size);
}

static cJSON *put_compression(GltfDocument *document, cJSON *parent) {
    return put(document, put(document, parent, "extensions", cJSON_CreateObject()), COMPRESSION,
               cJSON_CreateObject());
}

// A compressed array's view lies in a second buffer, which has no bytes until a reader decodes them.
static void add_view(GltfDocument *document, const GltfArray *array) {
    int target = elements[array->element].target, stride = elements[array->element].stride;
    const char *filter = elements[array->element].filter;
    cJSON *view = append_object(document, root_of(document), "bufferViews"), *stored = view;
    if (array->is_compressed) {
        uint64_t size = array->count * (uint64_t)stride;
        put_range(document, view, 1, document->expanded_size, size);
        document->expanded_size += (size + 3) / 4 * 4;
        if (target == ARRAY_BUFFER) put_number(document, view, "byteStride", stride);
        stored = put_compression(document, view);
        put_number(document, stored, "byteStride", stride);
        put_number(document, stored, "count", (double)array->count);
        put_text(document, stored, "mode", target == ARRAY_BUFFER ? "ATTRIBUTES" : "TRIANGLES");
        if (filter) put_text(document, stored, "filter", filter);
    }
    put_range(document, stored, 0, array->offset, array->size);
    put_number(document, view, "target", target);
}

int gltf_add_array(GltfDocument *document, const GltfArray *array) {
    add_view(document, array);
    document->has_byte_normals |= array->element == GLTF_BYTE_NORMALS;
    cJSON *accessor = append_object(document, root_of(document), "accessors");
    put_number(document, accessor, "bufferView", document->array_count);
    put_number(document, accessor, "componentType", elements[array->element].component);
    put_text(document, accessor, "type", elements[array->element].type);
    put_number(document, accessor, "count", (double)array->count);
    if (array->element == GLTF_BYTE_COLOURS || array->element == GLTF_BYTE_NORMALS)
        put(document, accessor, "normalized", cJSON_CreateTrue());
    if (array->low) {
        put(document, accessor, "min", cJSON_CreateFloatArray(array->low, 3));
        put(document, accessor, "max", cJSON_CreateFloatArray(array->high, 3));
    }
    return document->array_count++;
}

static void put_unless_zero(GltfDocument *document, cJSON *parent, const char *key, const double vector[3]) {
    if (vector[0] != 0 || vector[1] != 0 || vector[2] != 0)
        put(document, parent, key, cJSON_CreateDoubleArray(vector, 3));
}

void gltf_add_mesh_node(GltfDocument *document, const char *name, const char *kind,
                        const double translation[3]) {
    document->last_mesh = append_object(document, root_of(document), "meshes");
    put_text(document, document->last_mesh, "name", name);
    cJSON *node = append_object(document, root_of(document), "nodes");
    put_text(document, node, "name", name);
    put_number(document, node, "mesh", document->mesh_count++);
    put_unless_zero(document, node, "translation", translation);
    if (kind) put_text(document, put(document, node, "extras", cJSON_CreateObject()), "kind", kind);
}

void gltf_add_primitive(GltfDocument *document, const GltfPrimitive *primitive) {
    cJSON *object = append_object(document, document->last_mesh, "primitives");
    cJSON *attributes = put(document, object, "attributes", cJSON_CreateObject());
    put_number(document, attributes, "POSITION", primitive->positions);
    put_number(document, object, "indices", primitive->indices);
    if (primitive->normals < 0) return;
    put_number(document, attributes, "NORMAL", primitive->normals);
    put_number(document, attributes, "COLOR_0", primitive->colours);
    put_number(document, object, "material", primitive->material);
}

void gltf_add_route(GltfDocument *document, const char *name, const double translation[3], int positions) {
    gltf_add_mesh_node(document, name, "route", translation);
    cJSON *strip = append_object(document, document->last_mesh, "primitives");
    put_number(document, put(document, strip, "attributes", cJSON_CreateObject()), "POSITION", positions);
    put_number(document, strip, "mode", LINE_STRIP);
}

// A tilt about X, and then a turn about Y.
static void put_rotation(GltfDocument *document, cJSON *node, const double facing[3]) {
    double turn = atan2(facing[0], facing[2]) / 2, tilt = -atan2(facing[1], hypot(facing[0], facing[2])) / 2;
    double rotation[4] = {cos(turn) * sin(tilt), sin(turn) * cos(tilt), -sin(turn) * sin(tilt),
                          cos(turn) * cos(tilt)};
    // Rounding hides the last bits, in which C libraries differ.
    for (int k = 0; k < 4; k++) rotation[k] = rint(rotation[k] * 1e7) / 1e7 + 0;
    if (rotation[3] != 1) put(document, node, "rotation", cJSON_CreateDoubleArray(rotation, 4));
}

// There may be very many, so each is kept as text, which is far smaller than its tree.
void gltf_add_place(GltfDocument *document, const GltfPlace *place) {
    char id[17]; // as text, since JSON's readers keep only 53 bits of a number
    snprintf(id, sizeof id, "%016" PRIx64, place->id);
    cJSON *node = cJSON_CreateObject();
    put_text(document, node, "name", place->name);
    put_unless_zero(document, node, "translation", place->translation);
    put_rotation(document, node, place->facing);
    cJSON *extras = put(document, node, "extras", cJSON_CreateObject());
    put_text(document, extras, "kind", place->kind);
    put_text(document, extras, "tag", place->tag);
    put_text(document, extras, "id", id);
    put_unless_zero(document, extras, "size", place->size);
    char *text = cJSON_PrintUnformatted(node);
    put(document, list_in(document, root_of(document), "nodes"), NULL, cJSON_CreateRaw(text));
    cJSON_free(text);
    cJSON_Delete(node);
}

static void require_extension(GltfDocument *document, const char *name) {
    put_text(document, list_in(document, root_of(document), "extensionsUsed"), NULL, name);
    put_text(document, list_in(document, root_of(document), "extensionsRequired"), NULL, name);
}

char *gltf_print(GltfDocument *document, const char *scene_name, uint64_t buffer_size) {
    cJSON *root = root_of(document);
    cJSON *asset = put(document, root, "asset", cJSON_CreateObject());
    put_text(document, asset, "version", "2.0");
    put_text(document, asset, "generator", "vfr");
    put_number(document, root, "scene", 0);
    cJSON *scene = append_object(document, root, "scenes");
    put_text(document, scene, "name", scene_name);
    for (int node = 0, count = cJSON_GetArraySize(member(root, "nodes")); node < count; node++)
        put_number(document, list_in(document, scene, "nodes"), NULL, node);
    if (buffer_size)
        put_number(document, append_object(document, root, "buffers"), "byteLength", (double)buffer_size);
    if (document->expanded_size) {
        cJSON *expanded = append_object(document, root, "buffers");
        put_number(document, expanded, "byteLength", (double)document->expanded_size);
        put(document, put_compression(document, expanded), "fallback", cJSON_CreateTrue());
        require_extension(document, COMPRESSION);
    }
    if (document->has_byte_normals) require_extension(document, "KHR_mesh_quantization");
    return document->failed ? NULL : cJSON_PrintUnformatted(root);
}

void gltf_free(GltfDocument *document) {
    cJSON_Delete(document->root);
    *document = (GltfDocument){0};
}
