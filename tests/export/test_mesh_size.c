// Very large meshes. The linker's wrapper around `write` counts the bytes and drops them, so that
// these tests need no room on disk.
#include "tests/export/scratch.h"
#include "tests/export/tiles.h"

#include <sys/resource.h>
#include <sys/types.h>

static uint64_t written;
static VfrError error;

ssize_t __wrap_write(int descriptor, const void *bytes, size_t size);

ssize_t __wrap_write(int descriptor, const void *bytes, size_t size) {
    (void)descriptor, (void)bytes;
    written += size;
    return (ssize_t)size;
}

static long peak_kilobytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

// The peak only ever rises, so this test comes first.
static void memory_does_not_grow_with_the_mesh(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.25);
    tiles_add_crowd(tiles, 2100, 4000);
    long before = peak_kilobytes();
    for (MeshFormat format = 0; format < MESH_FORMAT_COUNT; format++) {
        written = 0;
        MeshFile *file = tiles_begin(tiles, format, "large", &error);
        for (int i = 0; i < 2000; i++) assert_true(mesh_file_add(file, tiles->tiles, &error));
        assert_true(mesh_file_finish(file, &error));
        assert_true(written > 140000000);
        assert_in_range(peak_kilobytes() - before, 0, 24 << 10); // with room for a sanitizer's own
    }
    tiles_destroy(tiles);
}

// Left to fill, the materials' primitives would hold some 200 MB between them.
static void memory_does_not_grow_with_the_materials(void **state) {
    (void)state;
    enum { VERTICES = 2100 };
    static VfrMaterial materials[VFR_MAX_MATERIALS];
    static VfrSurface surfaces[VERTICES];
    for (int i = 0; i < VFR_MAX_MATERIALS; i++) materials[i].name = "rock";
    Tiles *tiles = tiles_create(0.25);
    tiles_add_crowd(tiles, VERTICES, VERTICES / 3);
    tiles->tiles[0].surfaces = surfaces;
    tiles->meaning = (MeshFileOptions){.materials = materials, .material_count = VFR_MAX_MATERIALS};
    MeshFile *file = tiles_begin(tiles, MESH_GLB, "motley", &error);
    written = 0;
    for (int i = 0; i < 3000; i++) {
        for (int k = 0; k < VERTICES; k++) surfaces[k].material = (uint8_t)(i % VFR_MAX_MATERIALS);
        assert_true(mesh_file_add(file, tiles->tiles, &error));
        assert_true((uint64_t)i * VERTICES * 30 < written + (24 << 20));
    }
    assert_true(mesh_file_finish(file, &error));
    tiles_destroy(tiles);
}

static void a_glb_stops_at_four_gigabytes(void **state) {
    (void)state;
    Tiles *tiles = tiles_create(0.25);
    tiles_add_crowd(tiles, 66000, 1000000);
    const uint64_t limit = UINT64_C(1) << 32, tile_bytes = 66000 * 28 + 1000000 * 12;
    written = 0;
    MeshFile *file = tiles_begin(tiles, MESH_GLB, "huge", &error);
    while (written < 2 * limit && mesh_file_add(file, tiles->tiles, &error)) continue;
    mesh_file_abandon(file);
    assert_in_range(written, limit - tile_bytes, limit + tile_bytes);
    assert_int_equal(error.status, VFR_ERROR_LIMIT);
    assert_contains(error.message, "`out.glb`: a .glb holds at most 4 GB");
    assert_int_equal(scratch_entry_count(), 0);
    tiles_destroy(tiles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(memory_does_not_grow_with_the_mesh),
        SCRATCH_TEST(memory_does_not_grow_with_the_materials),
        SCRATCH_TEST(a_glb_stops_at_four_gigabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
