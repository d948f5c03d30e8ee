// Writes tiles in each format and reads them back: the same triangles, welded, and none flat.
#include "compiler/export/header_name.h"
#include "tests/export/read_mesh.h"
#include "tests/export/scratch.h"
#include "tests/export/tiles.h"

#include <string.h>

#define FOR_EACH_FORMAT(format) for (MeshFormat format = 0; format < MESH_FORMAT_COUNT; format++)

enum { BUBBLE_CORNERS = 24, BUBBLE_VERTICES = 6, MARGIN = VFR_EDGE_MARGIN };

static const int lopsided[6] = {9000, 21001, 33002, 45003, 57004, 65280};
static const int tightest[6] = {MARGIN, MARGIN, MARGIN, MARGIN, MARGIN, MARGIN};
static const double near[3] = {-8, 16, 40}, far[3] = {6e6, -6e6, 1234567};
static VfrError error;

// Asserts that the file holds the tiles' triangles in order, to within `tolerance` metres.
static ReadMesh round_trip(const Tiles *tiles, MeshFormat format, const char *name, double tolerance) {
    if (!tiles_write(tiles, format, name, &error)) fail_msg("%s", error.message);
    ReadMesh mesh = read_mesh(mesh_paths[format], format);
    size_t count = 0;
    for (const VfrTileMesh *tile = tiles->tiles; tile < tiles->tiles + tiles->count; tile++)
        for (size_t i = 0; i < 3 * tile->triangle_count; i++, count++) {
            assert_true(count < mesh.corners.count);
            const VfrVertex *vertex = &tile->vertices[tile->indices[i]];
            const ReadVertex *corner = &mesh.corners.items[count];
            for (int k = 0; k < 3; k++) {
                assert_true(fabs(corner->position[k] - vfr_vertex_coordinate(tile, vertex, k)) <= tolerance);
                if (format != MESH_STL) assert_true(fabs(corner->normal[k] - vertex->normal[k]) < 1e-5);
            }
        }
    assert_int_equal(mesh.corners.count, count);
    return mesh;
}

// Positive if the triangle has an area and winds counter-clockwise around its corners' normals.
static double facing(const ReadVertex corners[3]) {
    double u[3], v[3], sum = 0;
    for (int k = 0; k < 3; k++) {
        u[k] = corners[1].position[k] - corners[0].position[k];
        v[k] = corners[2].position[k] - corners[0].position[k];
    }
    for (int k = 0; k < 3; k++)
        sum += (u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]) *
               (corners[0].normal[k] + corners[1].normal[k] + corners[2].normal[k]);
    return sum;
}

static int distinct_positions(const ReadVertex *corners, int count) {
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        bool seen = false;
        for (int j = 0; j < i; j++) {
            const double *a = corners[i].position, *b = corners[j].position;
            seen |= a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
        }
        distinct += !seen;
    }
    return distinct;
}

static void assert_bubbles_survive(const Tiles *tiles, MeshFormat format, double tolerance) {
    ReadMesh mesh = round_trip(tiles, format, "bubbles", tolerance);
    for (size_t i = 0; i < mesh.corners.count; i += 3) assert_true(facing(mesh.corners.items + i) > 0);
    for (size_t i = 0; i < mesh.corners.count; i += BUBBLE_CORNERS)
        assert_int_equal(distinct_positions(mesh.corners.items + i, BUBBLE_CORNERS), BUBBLE_VERTICES);
    read_mesh_free(&mesh);
}

static Tiles *one_bubble(double cell, const double metres[3]) {
    Tiles *tiles = tiles_create(cell);
    tiles_add_bubble(tiles, metres, 0, lopsided);
    return tiles;
}

static int count_in_glb(const char *path) {
    ReadMesh mesh = read_mesh(mesh_paths[MESH_GLB], MESH_GLB);
    int count = cJSON_GetArraySize(json_at(mesh.json, path));
    read_mesh_free(&mesh);
    return count;
}

static bool ply_has_doubles(void) {
    ReadMesh mesh = read_mesh(mesh_paths[MESH_PLY], MESH_PLY);
    bool doubles = strstr(mesh.bytes, "property double x");
    read_mesh_free(&mesh);
    return doubles;
}

static void endings_choose_the_format(void **state) {
    (void)state;
    MeshFormat found;
    FOR_EACH_FORMAT(format) assert_true(mesh_format_of(mesh_paths[format], &found) && found == format);
    assert_true(mesh_format_of("a.obj/CAVE.PlY", &found) && found == MESH_PLY);
    const char *others[] = {"", "glb", "a.", "a.gl", "a.glbx", "a.gltf", "a.glb/b", "a.glb.vfr"};
    for (size_t i = 0; i < VFR_COUNT_OF(others); i++) assert_false(mesh_format_of(others[i], &found));
}

static void near_the_origin_coordinates_are_plain_floats(void **state) {
    (void)state;
    Tiles *tiles = one_bubble(0.25, near);
    FOR_EACH_FORMAT(format) assert_bubbles_survive(tiles, format, format == MESH_OBJ ? 5.1e-7 : 0);
    assert_int_equal(count_in_glb("nodes"), 1);
    assert_int_equal(count_in_glb("nodes/0/translation"), 0);
    assert_int_equal(count_in_glb("materials"), 1);
    assert_false(ply_has_doubles());
    tiles_destroy(tiles);
}

static void far_out_nothing_is_lost(void **state) {
    (void)state;
    Tiles *tiles = one_bubble(0.25, far);
    assert_bubbles_survive(tiles, MESH_GLB, 0);
    assert_bubbles_survive(tiles, MESH_PLY, 0);
    assert_bubbles_survive(tiles, MESH_OBJ, 5.1e-7);
    assert_int_equal(count_in_glb("nodes"), 1);
    tiles_destroy(tiles);
}

static void stl_is_refused_where_ply_turns_to_doubles(void **state) {
    (void)state;
    Tiles *inside = one_bubble(0.25, (double[]){0, -8184, 0}),
          *outside = one_bubble(0.25, (double[]){0, -8192, 0});
    assert_true(tiles_write(inside, MESH_PLY, "", &error) && !ply_has_doubles());
    assert_true(tiles_write(outside, MESH_PLY, "", &error) && ply_has_doubles());
    assert_true(tiles_write(inside, MESH_STL, "", &error));
    scratch_write("out.stl", "older");
    assert_false(tiles_write(outside, MESH_STL, "", &error));
    assert_contains(error.message, "out.stl");
    assert_contains(error.message, "8192 m from the origin; use .glb, .ply or .obj");
    assert_file_holds("out.stl", "older");
    tiles_destroy(inside);
    tiles_destroy(outside);
}

// The distances double from well inside the reach of floats to well outside it.
static void the_smallest_triangles_survive_any_cell_and_distance(void **state) {
    (void)state;
    const double cells[] = {0.01, 0.1, 0.25, 1.0 / 3, 0.49, 7};
    for (size_t i = 0; i < VFR_COUNT_OF(cells); i++)
        for (int doubling = 0; doubling < 18; doubling++) {
            double distance = ldexp(cells[i] * 3000, doubling);
            Tiles *tiles = tiles_create(cells[i]);
            for (int k = 0; k < 16; k++) {
                double along = distance * (1 + k / 16.0);
                tiles_add_bubble(tiles, (double[]){along, -along * 0.9, along * 0.7}, 0, tightest);
            }
            FOR_EACH_FORMAT(format) {
                if (format == MESH_STL && ply_has_doubles()) continue;
                assert_bubbles_survive(tiles, format, cells[i] / 1024);
            }
            tiles_destroy(tiles);
        }
}

// With a 10 cm cell a node reaches 2,048 m, so the bubble there has its halves in different nodes.
static void vertices_weld_across_the_nodes_of_a_wide_world(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.1);
    const double distances[] = {0, 2048, 6e6, -6e6};
    for (size_t i = 0; i < VFR_COUNT_OF(distances); i++)
        tiles_add_bubble(tiles, (double[]){0, 0, distances[i]}, 0, lopsided);
    tiles_add_bubble(tiles, far, 6, lopsided);
    tiles->box = (VfrBox){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    assert_bubbles_survive(tiles, MESH_GLB, 0.1 / 1024);
    assert_int_equal(count_in_glb("nodes"), 5);

    tiles_add_bubble(tiles, far, 14, lopsided);
    assert_false(tiles_write(tiles, MESH_GLB, "", &error));
    assert_contains(error.message, "too wide");
    tiles_destroy(tiles);
}

// Splinters with sides of 2 mm or a little more, off the lattice and outside their tile.
static void thin_formations_survive_any_cell_and_distance(void **state) {
    (void)state;
    enum { SPLINTERS = 64 };
    const double cells[] = {0.05, 0.25, 1, 8};
    for (size_t i = 0; i < VFR_COUNT_OF(cells); i++)
        for (int doubling = 0; doubling < 14; doubling++) {
            Tiles *tiles = tiles_create(cells[i]);
            for (int far_end = 0; far_end < 2; far_end++)
                tiles_add_splinters(tiles, ldexp(700, doubling) * (far_end ? 1 : -0.9), SPLINTERS, 0.002);
            FOR_EACH_FORMAT(format) {
                if (format == MESH_STL && ply_has_doubles()) continue;
                ReadMesh mesh = round_trip(tiles, format, "splinters", 0.00025);
                for (size_t k = 0; k < mesh.corners.count; k += 3)
                    assert_true(facing(mesh.corners.items + k) > 0);
                read_mesh_free(&mesh);
            }
            tiles_destroy(tiles);
        }
}

static void primitives_fill_up_to_the_limit_of_short_indices(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.25);
    const size_t vertex_counts[] = {30000, 35535, 3, 65536, 9};
    for (size_t i = 0; i < VFR_COUNT_OF(vertex_counts); i++)
        tiles_add_crowd(tiles, vertex_counts[i], (vertex_counts[i] + 2) / 3);
    FOR_EACH_FORMAT(format) {
        ReadMesh mesh = round_trip(tiles, format, "crowd", 5.1e-7);
        read_mesh_free(&mesh);
    }
    ReadMesh mesh = read_mesh("out.glb", MESH_GLB);
    const cJSON *primitives = json_at(mesh.json, "meshes/0/primitives"),
                *accessors = json_at(mesh.json, "accessors");
    const int index_types[] = {5123, 5123, 5125, 5123};
    assert_int_equal(cJSON_GetArraySize(primitives), VFR_COUNT_OF(index_types));
    for (int i = 0; i < (int)VFR_COUNT_OF(index_types); i++) {
        int accessor = json_at(cJSON_GetArrayItem(primitives, i), "indices")->valueint;
        assert_int_equal(json_at(cJSON_GetArrayItem(accessors, accessor), "componentType")->valueint,
                         index_types[i]);
    }
    read_mesh_free(&mesh);
    tiles_destroy(tiles);
}

static void obj_numbers_are_short_and_carry(void **state) {
    (void)state;
    Tiles *tiles = one_bubble(0.25, near);
    VfrVertex *vertex = (VfrVertex *)tiles->tiles[0].vertices;
    *vertex = (VfrVertex){{31.75f, 32, 32}, {-0.999999f, -0.000001f, 0.00105f}};
    ReadMesh mesh = round_trip(tiles, MESH_OBJ, "", 5.1e-7);
    assert_contains(mesh.bytes, "\nv -8.0625 16 40\nvn -1 0 0.00105\n");
    read_mesh_free(&mesh);
    tiles_destroy(tiles);
}

static void an_empty_mesh_is_a_valid_file(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.25);
    FOR_EACH_FORMAT(format) {
        ReadMesh mesh = round_trip(tiles, format, "solid rock", 0);
        if (format == MESH_GLB) assert_null(strstr(mesh.bytes + 20, "[]"));
        read_mesh_free(&mesh);
    }
    tiles_destroy(tiles);
}

static void a_name_stays_text(void **state) {
    (void)state;
    const char *name = "solid Śnieżna\nv 1 2 3\r\nend_header\n\"},\\";
    Tiles *tiles = one_bubble(0.25, near);
    FOR_EACH_FORMAT(format) {
        ReadMesh mesh = round_trip(tiles, format, name, 5.1e-7);
        if (format == MESH_GLB)
            assert_string_equal(cJSON_GetStringValue(json_at(mesh.json, "nodes/0/name")), name);
        else
            assert_contains(mesh.bytes,
                            format == MESH_OBJ ? "\no solid Śnieżna%0Av" : "solid %C5%9Anie%C5%BCna%0Av");
        read_mesh_free(&mesh);
    }
    tiles_destroy(tiles);
}

static void a_long_name_is_cut_between_characters(void **state) {
    (void)state;
    char text[12];
    header_name("éééééééé", HEADER_UTF8, text, sizeof text);
    assert_string_equal(text, "ééééé");
    header_name("éééééééé", HEADER_ASCII, text, sizeof text);
    assert_string_equal(text, "%C3%A9");
}

static void a_full_disk_keeps_the_older_mesh(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.25);
    for (int i = 0; i < 4; i++) tiles_add_crowd(tiles, 30000, 10000);
    scratch_limit_file_size(1 << 20);
    FOR_EACH_FORMAT(format) {
        scratch_write(mesh_paths[format], "older");
        assert_false(tiles_write(tiles, format, "", &error));
        assert_contains(error.message, mesh_paths[format]);
        assert_file_holds(mesh_paths[format], "older");
    }
    assert_int_equal(scratch_entry_count(), MESH_FORMAT_COUNT);
    tiles_destroy(tiles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(endings_choose_the_format),
        SCRATCH_TEST(near_the_origin_coordinates_are_plain_floats),
        SCRATCH_TEST(far_out_nothing_is_lost),
        SCRATCH_TEST(stl_is_refused_where_ply_turns_to_doubles),
        SCRATCH_TEST(the_smallest_triangles_survive_any_cell_and_distance),
        SCRATCH_TEST(vertices_weld_across_the_nodes_of_a_wide_world),
        SCRATCH_TEST(thin_formations_survive_any_cell_and_distance),
        SCRATCH_TEST(primitives_fill_up_to_the_limit_of_short_indices),
        SCRATCH_TEST(obj_numbers_are_short_and_carry),
        SCRATCH_TEST(an_empty_mesh_is_a_valid_file),
        SCRATCH_TEST(a_name_stays_text),
        SCRATCH_TEST(a_long_name_is_cut_between_characters),
        SCRATCH_TEST(a_full_disk_keeps_the_older_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
