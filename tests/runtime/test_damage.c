// A damaged .vfr is refused with a message, or runs. Its checksum is mended after the damage, so that
// the reader, the verifier, the layout and the mesher all meet it.
#include "runtime/base/hash.h"
#include "tests/runtime/random.h"
#include "tests/runtime/scene.h"

#include <stdlib.h>

// One small kernel, so that much of the damage falls on the layout.
static const char recipe[] =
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

typedef enum { REFUSED_BY_READER, REFUSED_LATER, MESHED, OUTCOME_COUNT } Outcome;

// In a block of just its size, so that a sanitizer sees any read past the end.
static Bytes copy_of(Bytes bytes, size_t size) {
    uint8_t *items = malloc(size ? size : 1);
    if (!items) abort();
    return (Bytes){memcpy(items, bytes.items, size), size, size};
}

static void mend_checksum(Bytes bytes) {
    if (bytes.count < VFR_CHECKSUM_SIZE) return;
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes.items, bytes.count - sizeof checksum));
    memcpy(bytes.items + bytes.count - sizeof checksum, &checksum, sizeof checksum);
}

static bool check_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    (void)error;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        *(bool *)context &= mesh->indices[i] < mesh->vertex_count;
    return true;
}

// Frees the bytes. Damage can make a valid world of any size, so only one tile of it is meshed.
static Outcome run(Bytes bytes) {
    static const VfrBox region = {{1, 1, 1}, {9, 9, 9}};
    Scene scene;
    bool indices_are_valid = true;
    bool done = scene_open(&scene, bytes, (SceneOptions){.overrides.cell = 1, .selection.region = &region}) &&
                scene_bake(&scene, check_tile, &indices_are_valid);
    Outcome outcome = done ? MESHED : scene.pool ? REFUSED_LATER : REFUSED_BY_READER;
    assert_true(indices_are_valid);
    if (outcome == REFUSED_BY_READER) assert_int_equal(scene.error.status, VFR_ERROR_FORMAT);
    assert_true(done || scene.error.status != VFR_OK);
    scene_close(&scene);
    free(bytes.items);
    return outcome;
}

static void a_file_cut_anywhere_is_refused(void **state) {
    Bytes whole = compile_text(*state, recipe);
    assert_int_equal(run(copy_of(whole, whole.count)), MESHED);
    for (size_t size = 0; size < whole.count; size++) {
        assert_int_equal(run(copy_of(whole, size)), REFUSED_BY_READER);
        Bytes cut = copy_of(whole, size);
        mend_checksum(cut);
        assert_int_equal(run(cut), REFUSED_BY_READER);
    }
}

static void the_checksum_sees_any_changed_byte(void **state) {
    Bytes whole = compile_text(*state, recipe);
    for (size_t at = 0; at < whole.count; at++) {
        Bytes changed = copy_of(whole, whole.count);
        changed.items[at] ^= 1 << at % 8;
        assert_int_equal(run(changed), REFUSED_BY_READER);
    }
}

// Small changes most often leave a file that can be read.
static uint8_t changed_byte(Random *random, uint8_t byte) {
    switch (random_below(random, 4)) {
    case 0: return (uint8_t)random_below(random, 256);
    case 1: return (uint8_t)(byte ^ 1 << random_below(random, 8));
    case 2: return (uint8_t)(byte + 1);
    default: return (uint8_t)(byte - 1);
    }
}

static void changed_bytes_are_refused_or_run(void **state) {
    Bytes whole = compile_text(*state, recipe);
    uint64_t seeds = seed_count(3000), outcomes[OUTCOME_COUNT] = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Random random = {.seed = seed};
        Bytes changed = copy_of(whole, whole.count);
        for (size_t count = seed % 4 ? 1 : 2 + random_below(&random, 3); count; count--) {
            size_t at = random_below(&random, whole.count - VFR_CHECKSUM_SIZE);
            changed.items[at] = changed_byte(&random, changed.items[at]);
        }
        mend_checksum(changed);
        outcomes[run(changed)]++;
    }
    assert_share("refused by the reader", outcomes[REFUSED_BY_READER], seeds, 0.2);
    assert_share("refused later", outcomes[REFUSED_LATER], seeds, 0.02);
    assert_share("meshed", outcomes[MESHED], seeds, 0.1);
}

int main(void) {
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_file_cut_anywhere_is_refused, &arena),
        cmocka_unit_test_prestate(the_checksum_sees_any_changed_byte, &arena),
        cmocka_unit_test_prestate(changed_bytes_are_refused_or_run, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
