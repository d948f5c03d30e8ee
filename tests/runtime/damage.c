#include "tests/runtime/damage.h"

#include "runtime/base/hash.h"

// One small kernel, so that much of the damage falls on the layout.
const char varied_recipe[] =
    "cave 1\n"
    "world { seed: 3, cell: 1 m }\n"
    "shape ball(p: point, at: point, radius: length) {\n"
    "  require radius > 0 else \"the radius is {radius}, at {at}\"\n"
    "  length(p - at) - radius\n"
    "}\n"
    "let sizes = [random(1 m .. 2 m) for step in 0 .. 3 if step != 2] + [2 m]\n"
    "group room(at: point, radius: length) { carve hole { shape: ball(at, radius) } }\n"
    "for step in 0 .. count(sizes) - 1 {\n"
    "  room { at: (3 + step, 3 + hash(step), 4) * 1 m, radius: sizes[step] }\n"
    "}\n"
    "if sum(sizes) > 1 m { fill pier { shape: ball((4, 3, 3) m, min(sizes)) } }\n"
    "param reach: length = 9 m\n"
    "record hop(from: point, to: point, cost: length) {}\n"
    "for size in sizes { post((0, 0, 0) m, hop(up * size, (4, 3, 4) m, size)) }\n"
    "group later(at: point) {\n"
    "  let hops = posted((0, 0, 0) m, hop)\n"
    "  let starts = [hop.from for hop in hops]\n"
    "  let taken = cheapest_ways(hops, starts, at)[1] + spread(starts, 1 cm)\n"
    "  add_centre_line(starts)\n"
    "  mark(\"marker\", \"\", at, probe(at, up, reach)[1], up * sum(running_sums(taken)) * 1 m)\n"
    "}\n"
    "later last { phase: 1, at: (4, 3, 4) m }\n";

void mend_module(Bytes bytes) {
    if (bytes.count < VFR_CHECKSUM_SIZE) return;
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes.items, bytes.count - sizeof checksum));
    memcpy(bytes.items + bytes.count - sizeof checksum, &checksum, sizeof checksum);
}

static bool check_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    (void)error;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        *(bool *)context &= mesh->indices[i] < mesh->vertex_count;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (int k = 0; k < 3; k++) {
            float at = mesh->vertices[i].position[k];
            *(bool *)context &= !mesh->pool && i < mesh->lattice_vertex_count
                                    ? at >= 0 && at <= VFR_TILE_CELLS
                                    : isfinite(at);
        }
    return true;
}

Outcome try_module(Bytes bytes) {
    static const VfrBox region = {{1, 1, 1}, {9, 9, 9}};
    Scene scene;
    bool is_sound = true;
    bool done = scene_open(&scene, bytes, (SceneOptions){.overrides.cell = 1, .selection.region = &region}) &&
                scene_bake(&scene, check_tile, &is_sound);
    Outcome outcome = done ? MESHED : scene.pool ? REFUSED_LATER : REFUSED_BY_READER;
    assert_true(is_sound);
    if (outcome == REFUSED_BY_READER)
        assert_true(scene.error.status == VFR_ERROR_FORMAT || scene.error.status == VFR_ERROR_LIMIT);
    assert_true(done || scene.error.status != VFR_OK);
    scene_close(&scene);
    return outcome;
}
