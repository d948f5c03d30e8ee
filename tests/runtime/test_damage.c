// A .vfr that is cut short or changed is refused with a message, and one that lies does no harm.
#include "tests/runtime/damage.h"

#include <stdlib.h>

// In a block of just its size, so that a sanitizer sees any read past the end.
static Bytes copy_of(Bytes bytes, size_t size) {
    uint8_t *items = malloc(size ? size : 1);
    if (!items) abort();
    return (Bytes){memcpy(items, bytes.items, size), size, size};
}

static Outcome run(Bytes bytes) {
    Outcome outcome = try_module(bytes);
    free(bytes.items);
    return outcome;
}

static void a_file_cut_anywhere_is_refused(void **state) {
    Bytes whole = compile_text(*state, varied_recipe);
    assert_int_equal(run(copy_of(whole, whole.count)), MESHED);
    for (size_t size = 0; size < whole.count; size++) {
        assert_int_equal(run(copy_of(whole, size)), REFUSED_BY_READER);
        Bytes cut = copy_of(whole, size);
        mend_module(cut);
        assert_int_equal(run(cut), REFUSED_BY_READER);
    }
}

static void the_checksum_sees_any_changed_byte(void **state) {
    Bytes whole = compile_text(*state, varied_recipe);
    for (size_t at = 0; at < whole.count; at++) {
        Bytes changed = copy_of(whole, whole.count);
        changed.items[at] ^= 1 << at % 8;
        assert_int_equal(run(changed), REFUSED_BY_READER);
    }
}

static bool check_vertices(void *context, const VfrTileMesh *mesh, VfrError *error) {
    (void)error;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->vertices[i].position;
        assert_int_equal((at[0] != floorf(at[0])) + (at[1] != floorf(at[1])) + (at[2] != floorf(at[2])), 1);
        for (int k = 0; k < 3; k++) assert_true(at[k] >= 0 && at[k] <= VFR_TILE_CELLS);
        *(size_t *)context += at[2] - floorf(at[2]) == 0.5f && mesh->vertices[i].normal[2] == 1;
    }
    return true;
}

// A file's bounds may say anything, and so may the extents that come from them.
static void a_false_extent_leaves_every_vertex_on_its_edge(void **state) {
    (void)state;
    Scene scene;
    size_t strays = 0;
    scene_open_text(&scene, "cave 1\ncarve { shape: sphere((4, 4, 4) m, 2.9 m) }\n");
    scene.world->layout.reaches.items[0].low[2] = 4;
    assert_true(scene_bake(&scene, check_vertices, &strays));
    assert_true(strays > 100);
    scene_close(&scene);
}

int main(void) {
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_file_cut_anywhere_is_refused, &arena),
        cmocka_unit_test_prestate(the_checksum_sees_any_changed_byte, &arena),
        cmocka_unit_test(a_false_extent_leaves_every_vertex_on_its_edge),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
