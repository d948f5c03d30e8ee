// What only a .glb carries: materials, the colours of vertices, and places.
#include "compiler/export/appearance.h"
#include "tests/export/read_mesh.h"
#include "tests/export/scratch.h"
#include "tests/export/tiles.h"

#include <string.h>

enum { UNUSED, SHALE, CHALK, MOSSY, WET_CHALK };

static const VfrMaterial materials[] = {
    [UNUSED] = {.name = "unused"},
    [SHALE] = {"shale", {0.1f, 0.1f, 0.12f}, {0.05f, 0.05f, 0.04f}, .roughness = 0.7f},
    [CHALK] = {"chalk \"é\"", {0.8f, 0.7f, 0.6f}, {0.6f, 0.75f, 0.4f}, .roughness = 0.9f},
    [MOSSY] = {"mossy", {0.05f, 0.04f, 0.04f}, {0.04f, 0.03f, 0.03f}, .roughness = 0.8f, .moss = 0.8f},
    [WET_CHALK] = {"wet", {0.8f, 0.7f, 0.6f}, {0.6f, 0.75f, 0.4f}, .roughness = 0.9f, .wetness = 1},
};
static const float up[3] = {0, 0, 1}, down[3] = {0, 0, -1};
static VfrError error;

static double number_at(const cJSON *json, const char *path) {
    assert_true(cJSON_IsNumber(json_at(json, path)));
    return cJSON_GetNumberValue(json_at(json, path));
}

static const char *text_at(const cJSON *json, const char *path) {
    return cJSON_GetStringValue(json_at(json, path));
}

static void albedo_follows_tone_share_moss_and_water(void **state) {
    (void)state;
    assert_float_equal(appearance_of(materials, (VfrSurface){.material = CHALK}, up).albedo[0], 0.8, 1e-6);
    assert_float_equal(appearance_of(materials, (VfrSurface){CHALK, .tone = 255}, up).albedo[0], 0.6, 1e-6);
    assert_float_equal(appearance_of(materials, (VfrSurface){CHALK, SHALE, .share = 51}, up).albedo[0], 0.66,
                       1e-6);
    Appearance ledge = appearance_of(materials, (VfrSurface){.material = MOSSY}, up);
    assert_true(ledge.albedo[1] > 1.4 * ledge.albedo[0]);
    assert_float_equal(appearance_of(materials, (VfrSurface){.material = MOSSY}, down).albedo[1], 0.04, 1e-6);
    Appearance wet = appearance_of(materials, (VfrSurface){.material = WET_CHALK}, up);
    assert_true(wet.albedo[0] < 0.7 && wet.roughness < 0.5);
}

static void triangles_go_to_their_materials_and_keep_their_colours(void **state) {
    (void)state;
    static const VfrSurface surfaces[] = {
        {SHALE, .tone = 0},   {SHALE, .tone = 90},     {SHALE, .tone = 255}, {CHALK, .tone = 0},
        {CHALK, .tone = 255}, {CHALK, SHALE, 127, 40}, {SHALE, .tone = 10},  {SHALE, CHALK, 100, 0},
        {SHALE, .tone = 0},   {MOSSY, .tone = 0},      {MOSSY, .tone = 128}, {MOSSY, .tone = 255},
        {SHALE, .tone = 200}, {SHALE, .tone = 3},      {SHALE, .tone = 7},
    };
    const char *expected[] = {"shale", materials[CHALK].name, materials[CHALK].name, "mossy", "shale"};
    Tiles *tiles = tiles_create(0.25);
    tiles_add_crowd(tiles, VFR_COUNT_OF(surfaces), VFR_COUNT_OF(expected));
    VfrTileMesh *tile = tiles->tiles;
    tile->surfaces = surfaces;
    tiles->meaning = (MeshFileOptions){.materials = materials, .material_count = VFR_COUNT_OF(materials)};
    assert_true(tiles_write(tiles, MESH_GLB, "beds", &error));
    ReadMesh mesh = read_mesh(mesh_paths[MESH_GLB], MESH_GLB);
    assert_int_equal(cJSON_GetArraySize(json_at(mesh.json, "materials")), 3);
    assert_int_equal(cJSON_GetArraySize(json_at(mesh.json, "meshes/0/primitives")), 3);
    assert_float_equal(number_at(mesh.json, "materials/0/pbrMetallicRoughness/roughnessFactor"), 0.7, 1e-6);
    assert_int_equal(mesh.vertices.count, VFR_COUNT_OF(surfaces));
    for (size_t i = 0; i < tile->vertex_count; i++) {
        int matches = 0;
        for (const ReadVertex *read = mesh.corners.items; read < mesh.corners.items + mesh.corners.count;
             read++) {
            bool is_same = true;
            for (int k = 0; k < 3; k++)
                is_same &= read->position[k] == vfr_vertex_coordinate(tile, &tile->vertices[i], k);
            if (!is_same) continue;
            matches++;
            Appearance look = appearance_of(materials, surfaces[i], tile->vertices[i].normal);
            for (int k = 0; k < 3; k++) assert_float_equal(read->albedo[k], look.albedo[k], 0.002);
            assert_string_equal(
                text_at(cJSON_GetArrayItem(json_at(mesh.json, "materials"), read->material), "name"),
                expected[i / 3]);
        }
        assert_int_equal(matches, 1);
    }
    read_mesh_free(&mesh);
    tiles_destroy(tiles);
}

// The node's +Z and +X, turned by its quaternion, in glTF's frame.
static void assert_faces(const cJSON *node, const float facing[3]) {
    double x = number_at(node, "rotation/0"), y = number_at(node, "rotation/1");
    double z = number_at(node, "rotation/2"), w = number_at(node, "rotation/3");
    assert_float_equal(2 * (x * z + w * y), facing[0], 1e-5);
    assert_float_equal(2 * (y * z - w * x), facing[2], 1e-5);
    assert_float_equal(1 - 2 * (x * x + y * y), -facing[1], 1e-5);
    assert_float_equal(2 * (x * y + w * z), 0, 1e-5);
}

static void markers_become_named_nodes(void **state) {
    (void)state;
    static const VfrMarker markers[] = {
        {UINT64_MAX - 1, "wing.hall", "chamber", "", {6e6 + 0.125, 2, 3}, .size = {30, 20, 10}},
        {7, "crawl", "mouth", "from", {4, 5, 6}, .facing = {-2.0f / 7, 3.0f / 7, 6.0f / 7}},
        {8, "far", "marker", "loot", {0, 0, 500}, .facing = {0, 0, 1}},
        {9, "", "marker", "\"lamp\"", {0, 0, 0}, .facing = {0, 0, -1}},
    };
    Tiles *tiles = tiles_create(0.25);
    tiles->meaning.markers = markers, tiles->meaning.marker_count = VFR_COUNT_OF(markers);
    tiles->meaning.region = &(VfrBox){{-1, -1, -1}, {1e7, 10, 10}};
    assert_true(tiles_write(tiles, MESH_GLB, "places", &error));
    ReadMesh mesh = read_mesh(mesh_paths[MESH_GLB], MESH_GLB);
    assert_int_equal(cJSON_GetArraySize(json_at(mesh.json, "scenes/0/nodes")), 3);
    const cJSON *hall = json_at(mesh.json, "nodes/0");
    assert_string_equal(text_at(hall, "name"), "wing.hall");
    assert_string_equal(text_at(hall, "extras/kind"), "chamber");
    assert_string_equal(text_at(hall, "extras/id"), "fffffffffffffffe");
    assert_true(number_at(hall, "translation/0") == 6e6 + 0.125 && number_at(hall, "translation/2") == -2);
    assert_true(number_at(hall, "extras/size/1") == 10);
    assert_null(json_at(hall, "rotation"));
    assert_string_equal(text_at(mesh.json, "nodes/1/name"), "crawl.from");
    assert_faces(json_at(mesh.json, "nodes/1"), markers[1].facing);
    assert_faces(json_at(mesh.json, "nodes/2"), markers[3].facing);
    assert_string_equal(text_at(mesh.json, "nodes/2/name"), "marker");
    assert_string_equal(text_at(mesh.json, "nodes/2/extras/tag"), "\"lamp\"");
    read_mesh_free(&mesh);
    tiles_destroy(tiles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(albedo_follows_tone_share_moss_and_water),
        SCRATCH_TEST(triangles_go_to_their_materials_and_keep_their_colours),
        SCRATCH_TEST(markers_become_named_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
