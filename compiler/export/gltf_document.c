// Builds the document with cJSON. glTF forbids empty lists, so each is made with its first item.
#include "compiler/export/gltf_document.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { LINE_STRIP = 3 };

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
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, key);
    return list ? list : put(document, parent, key, cJSON_CreateArray());
}

static cJSON *append_object(GltfDocument *document, cJSON *parent, const char *key) {
    return put(document, list_in(document, parent, key), NULL, cJSON_CreateObject());
}

static int count_of(const GltfDocument *document, const char *key) {
    return cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(document->root, key));
}

int gltf_add_material(GltfDocument *document, const GltfMaterial *material) {
    cJSON *object = append_object(document, root_of(document), "materials");
    put_text(document, object, "name", material->name);
    cJSON *surface = put(document, object, "pbrMetallicRoughness", cJSON_CreateObject());
    put(document, surface, "baseColorFactor", cJSON_CreateDoubleArray(material->colour, 4));
    put_number(document, surface, "metallicFactor", material->metallic);
    put_number(document, surface, "roughnessFactor", material->roughness);
    if (material->is_water) {
        put_text(document, object, "alphaMode", "BLEND");
        put(document, object, "doubleSided", cJSON_CreateTrue());
    }
    return count_of(document, "materials") - 1;
}

int gltf_add_array(GltfDocument *document, const GltfArray *array) {
    static const struct {
        const char *type;
        int component, target;
    } elements[] = {
        [GLTF_SHORT_INDICES] = {"SCALAR", UNSIGNED_SHORT, ELEMENT_ARRAY_BUFFER},
        [GLTF_LONG_INDICES] = {"SCALAR", UNSIGNED_INT, ELEMENT_ARRAY_BUFFER},
        [GLTF_FLOAT_VECTORS] = {"VEC3", FLOAT, ARRAY_BUFFER},
        [GLTF_BYTE_COLOURS] = {"VEC4", UNSIGNED_BYTE, ARRAY_BUFFER},
    };
    cJSON *view = append_object(document, root_of(document), "bufferViews");
    put_number(document, view, "buffer", 0);
    put_number(document, view, "byteOffset", (double)array->offset);
    put_number(document, view, "byteLength", (double)array->size);
    put_number(document, view, "target", elements[array->element].target);

    cJSON *accessor = append_object(document, root_of(document), "accessors");
    put_number(document, accessor, "bufferView", count_of(document, "bufferViews") - 1);
    put_number(document, accessor, "componentType", elements[array->element].component);
    put_text(document, accessor, "type", elements[array->element].type);
    put_number(document, accessor, "count", (double)array->count);
    if (array->element == GLTF_BYTE_COLOURS) put(document, accessor, "normalized", cJSON_CreateTrue());
    if (array->low) {
        put(document, accessor, "min", cJSON_CreateFloatArray(array->low, 3));
        put(document, accessor, "max", cJSON_CreateFloatArray(array->high, 3));
    }
    return count_of(document, "accessors") - 1;
}

static void put_unless_zero(GltfDocument *document, cJSON *parent, const char *key, const double vector[3]) {
    if (vector[0] != 0 || vector[1] != 0 || vector[2] != 0)
        put(document, parent, key, cJSON_CreateDoubleArray(vector, 3));
}

int gltf_add_mesh_node(GltfDocument *document, const char *name, const double translation[3]) {
    int mesh = count_of(document, "meshes");
    put_text(document, append_object(document, root_of(document), "meshes"), "name", name);
    cJSON *node = append_object(document, root_of(document), "nodes");
    put_text(document, node, "name", name);
    put_number(document, node, "mesh", mesh);
    put_unless_zero(document, node, "translation", translation);
    return mesh;
}

void gltf_add_primitive(GltfDocument *document, int mesh, const GltfPrimitive *primitive) {
    cJSON *owner = cJSON_GetArrayItem(list_in(document, root_of(document), "meshes"), mesh);
    cJSON *object = append_object(document, owner, "primitives");
    cJSON *attributes = put(document, object, "attributes", cJSON_CreateObject());
    put_number(document, attributes, "POSITION", primitive->positions);
    put_number(document, attributes, "NORMAL", primitive->normals);
    put_number(document, attributes, "COLOR_0", primitive->colours);
    put_number(document, object, "indices", primitive->indices);
    put_number(document, object, "material", primitive->material);
}

void gltf_add_route(GltfDocument *document, const char *name, const double translation[3], int positions) {
    cJSON *root = root_of(document);
    int mesh = gltf_add_mesh_node(document, name, translation);
    cJSON *strip =
        append_object(document, cJSON_GetArrayItem(list_in(document, root, "meshes"), mesh), "primitives");
    put_number(document, put(document, strip, "attributes", cJSON_CreateObject()), "POSITION", positions);
    put_number(document, strip, "mode", LINE_STRIP);
    cJSON *node = cJSON_GetArrayItem(list_in(document, root, "nodes"), count_of(document, "nodes") - 1);
    put_text(document, put(document, node, "extras", cJSON_CreateObject()), "kind", "route");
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

char *gltf_print(GltfDocument *document, const char *scene_name, uint64_t buffer_size) {
    cJSON *root = root_of(document);
    cJSON *asset = put(document, root, "asset", cJSON_CreateObject());
    put_text(document, asset, "version", "2.0");
    put_text(document, asset, "generator", "vfr");
    put_number(document, root, "scene", 0);
    cJSON *scene = append_object(document, root, "scenes");
    put_text(document, scene, "name", scene_name);
    for (int node = 0, count = count_of(document, "nodes"); node < count; node++)
        put_number(document, list_in(document, scene, "nodes"), NULL, node);
    if (buffer_size)
        put_number(document, append_object(document, root, "buffers"), "byteLength", (double)buffer_size);
    return document->failed ? NULL : cJSON_PrintUnformatted(root);
}

void gltf_free(GltfDocument *document) {
    cJSON_Delete(document->root);
    *document = (GltfDocument){0};
}
