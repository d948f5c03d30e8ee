// Whatever the signs at the lattice points, the mesh is closed, manifold and faces the air, and has one
// vertex for each edge whose ends differ.
#include "tests/runtime/audit.h"
#include "tests/runtime/recipes.h"
#include "tests/runtime/scene.h"

// The cell is 1 m, and all air lies at least one cell within a cube of `side` cells from `corner`.
static void check_grid(const char *text, const double corner[3], int side, Audit *audit) {
    Scene scene;
    scene_open_text(&scene, text);
    if (!scene_bake(&scene, audit_add_tile, audit)) fail_msg("%s", scene.error.message);
    const char *fault = audit_fault(audit);
    if (fault) fail_msg("%s, in\n%s", fault, text);

    size_t crossed_edges = 0;
    int strides[3] = {1, side, side * side}, count = side * side * side;
    bool *is_air = NEW_ARRAY(&audit->arena, bool, count);
    for (int i = 0; i < count; i++) {
        int at[3] = {i % side, i / side % side, i / side / side};
        is_air[i] = scene_is_air(&scene, (double[]){corner[0] + at[0], corner[1] + at[1], corner[2] + at[2]});
        for (int k = 0; k < 3; k++) crossed_edges += at[k] && is_air[i] != is_air[i - strides[k]];
    }
    assert_int_equal(audit->vertices.count, crossed_edges);
    assert_true(crossed_edges == 0 || audit_volume(audit) > 0);
    scene_close(&scene);
}

// Bit x + 2y + 4z of the code says whether that corner of one cell is air.
static void check_case(int code, const double corner[3], Audit *audit) {
    const char *text = arena_format(&audit->arena,
                                    "%sworld { cell: 1 m }\n"
                                    "shape corners(p: point, code: number) {\n"
                                    "  let at = round((p - origin) / 1 m) - 1\n"
                                    "  let bit = [1, 2, 4, 8, 16, 32, 64, 128][dot(at, (1, 2, 4))]\n"
                                    "  max(box(p, origin + (1.5, 1.5, 1.5) m, (2, 2, 2) m), (0.25 - "
                                    "fraction(floor(code / bit) / 2)) * 1 m)\n"
                                    "}\n"
                                    "carve { shape: corners(%d) }\n",
                                    recipe_opening(&audit->arena, corner, 1), code);
    check_grid(text, corner, 4, audit);
}

static void every_case_of_a_cell_is_closed(void **state) {
    (void)state;
    // Within a tile, and in a tile's corner.
    static const double corners[][3] = {{3, 4, 5}, {-2, 30, -33}};
    for (int code = 0; code < 256; code++) {
        size_t edges = 0; // an air corner has six, less those to other air corners
        for (int corner = 0; corner < 8; corner++)
            for (int k = 0; k < 3 && code >> corner & 1; k++) edges += 2 - (code >> (corner ^ 1 << k) & 1);
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            Audit audit = {0};
            check_case(code, corners[i], &audit);
            assert_int_equal(audit.vertices.count, edges);
            arena_free(&audit.arena);
        }
    }
}

// Cubing spreads the values widely, so that crossings come as near to the lattice as they may.
static void random_signs_are_closed(void **state) {
    (void)state;
    enum { SIDE = 22 };
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        Random random = {.seed = seed};
        Audit audit = {0};
        double corner[3];
        random_origin(&random, corner);
        for (int k = 0; k < 3; k++) corner[k] -= (double)random_below(&random, SIDE);
        const char *text = arena_format(
            &audit.arena,
            "%sworld { cell: 1 m }\n"
            "shape grid(p: point, key: number, air: number) {\n"
            "  let draw = hash(dot(round((p - origin) / 1 m), (1, 64, 4096)), key) - air\n"
            "  max(box(p, origin + (0.5, 0.5, 0.5) * size, (1, 1, 1) * (size - 1 m)), draw ^ 3 * 1 m)\n"
            "}\n"
            "carve { shape: grid(%d, %f) }\n",
            recipe_opening(&audit.arena, corner, SIDE - 1), (int)seed, random_between(&random, 0.2, 0.8));
        check_grid(text, corner, SIDE, &audit);
        assert_true(audit.vertices.count > (size_t)SIDE * SIDE * SIDE / 2);
        arena_free(&audit.arena);
    }
}

static void swap_corners(Audit *audit, size_t first) {
    uint32_t *corners = audit->corners.items + first, kept = corners[0];
    corners[0] = corners[1], corners[1] = kept;
}

static void the_audit_sees_each_fault(void **state) {
    (void)state;
    Audit audit = {0};
    // Two air corners apart, each in an octahedron of its own.
    check_case(1 | 128, (double[]){0, 0, 0}, &audit);
    uint32_t *corners = audit.corners.items;
    double volume = audit_volume(&audit);

    for (size_t i = 0; i < audit.corners.count; i += 3) swap_corners(&audit, i);
    assert_true(audit_volume(&audit) == -volume);
    swap_corners(&audit, 0);
    assert_string_equal(audit_fault(&audit), "two triangles run the same way along an edge");
    swap_corners(&audit, 0);

    audit.corners.count -= 3;
    assert_string_equal(audit_fault(&audit), "an edge has no opposite");
    audit.corners.count += 3;

    for (size_t i = 0; i < audit.corners.count; i++)
        if (corners[i] == audit.vertices.count - 1) corners[i] = 0;
    assert_string_equal(audit_fault(&audit), "two sheets meet at a vertex");
    corners[1] = corners[0];
    assert_string_equal(audit_fault(&audit), "a triangle has no area");
    arena_free(&audit.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_of_a_cell_is_closed),
        cmocka_unit_test(random_signs_are_closed),
        cmocka_unit_test(the_audit_sees_each_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
