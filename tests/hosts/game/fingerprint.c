// A host that uses only the public headers. It prints hashes of what it is streamed and of the answers to
// some queries, which must be the same on every system and with any kernels.
//
//     fingerprint FILE.vfr interpreter|object|jit WORKERS X
//
// It looks around (X, 0, 0). The object is that of sample.cave.
#include <vfr.h>
#ifdef HAS_JIT
#include <vfr_jit.h>
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20, SAMPLES = 200 };

extern const VfrKernels vfr_kernels_sample;

static VfrError error;

static void require(bool succeeded, const char *message) {
    if (succeeded) return;
    fprintf(stderr, "error: %s\n", message);
    exit(1);
}

// By the bytes themselves, so as not to rely on the runtime's own hashes.
static uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash + ((const uint8_t *)bytes)[i] + 1) * 0x9e3779b97f4a7c15u;
    return hash;
}

#define FOLD(hash, value) ((hash) = fold(hash, &(value), sizeof(value)))

typedef struct {
    uint64_t hash, triangles;
    VfrLayer layer;
    uint32_t levels; // a bit for each
} Held;

static Held hold(const VfrTile *tile) {
    uint64_t hash = fold(0, &tile->key, sizeof tile->key);
    hash = fold(hash, tile->vertices, tile->vertex_count * sizeof *tile->vertices);
    hash = fold(hash, tile->surfaces, tile->vertex_count * sizeof *tile->surfaces);
    hash = fold(hash, tile->indices, 3 * tile->triangle_count * sizeof *tile->indices);
    return (Held){hash, tile->triangle_count, tile->layer, 1u << (tile->key.level & 31)};
}

static void print_layer(const char *name, VfrLayer layer, const Held *tiles, size_t count) {
    Held sum = {0};
    for (const Held *tile = tiles; tile < tiles + count; tile++)
        if (tile->layer == layer)
            sum.hash += tile->hash, sum.triangles += tile->triangles, sum.levels |= tile->levels;
    require(sum.triangles > 0, "a layer is empty");
    printf("%s %016" PRIx64 " of %" PRIu64 " triangles at %s\n", name, sum.hash, sum.triangles,
           sum.levels & (sum.levels - 1) ? "several levels" : "one level");
}

static void print_meshes(VfrCave *cave, uint32_t workers, double x) {
    VfrStreamDefinition settings = vfr_default_stream();
    settings.workers = workers;
    VfrStream *stream = vfr_stream_create(cave, &settings, &error);
    require(stream, error.message);
    VfrViewer viewer = vfr_default_viewer();
    // A few metres from any rock face, where the finest levels would take an emulator minutes.
    viewer.position[0] = x, viewer.position[2] = 8;
    viewer.load_radius = viewer.retain_radius = 16;
    viewer.error = 128;
    VfrViewerId id;
    require(vfr_viewer_add(stream, &viewer, &id, &error), error.message);

    static Held tiles[1 << 16];
    const size_t capacity = sizeof tiles / sizeof *tiles;
    VfrTransaction change;
    VfrPollResult result;
    while ((result = vfr_stream_wait(stream, &change, &error)) == VFR_POLL_CHANGED) {
        for (size_t i = 0; i < change.removed_count; i++) tiles[change.removed[i].index] = (Held){0};
        for (size_t i = 0; i < change.added_count; i++) {
            require(change.added[i].id.index < capacity, "there are too many tiles");
            tiles[change.added[i].id.index] = hold(&change.added[i]);
        }
    }
    require(result == VFR_POLL_SETTLED, error.message);
    print_layer("view", VFR_LAYER_VIEW, tiles, capacity);
    print_layer("collision", VFR_LAYER_COLLISION, tiles, capacity);
    vfr_stream_destroy(stream);
}

// Scattered within 8 m of (x, 0, 0), on a grid that any arithmetic holds exactly.
static void sample_point(unsigned index, double x, double point[3]) {
    for (unsigned k = 0; k < 3; k++) {
        const unsigned key[] = {index, k, 0};
        point[k] = (double)(fold(0, key, sizeof key) >> 54) / 64 - 8;
    }
    point[0] += x;
}

static void print_points(VfrCave *cave, double x) {
    uint64_t hash = 0;
    unsigned in_air = 0;
    for (unsigned i = 0; i < SAMPLES; i++) {
        double point[3];
        VfrPointInfo answer;
        sample_point(i, x, point);
        require(vfr_query_points(cave, point, 1, &answer, &error), error.message);
        FOLD(hash, answer.substance), FOLD(hash, answer.material), FOLD(hash, answer.feature);
        in_air += answer.substance == VFR_AIR;
    }
    require(in_air > 0 && in_air < SAMPLES, "the points are all alike");
    printf("points %016" PRIx64 " with %u in air\n", hash, in_air);
}

// Rays and capsules in turn.
static void print_casts(VfrCave *cave, double x) {
    VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
    require(collider, error.message);
    uint64_t hash = 0;
    unsigned hits = 0;
    for (unsigned i = 0; i < SAMPLES; i++) {
        VfrCapsule body = {.half_axis = {0, 0, i % 2 * 0.5}, .radius = i % 2 * 0.25};
        double direction[3];
        VfrHit hit;
        sample_point(i, x, body.centre);
        sample_point(SAMPLES + i, 0, direction);
        require(vfr_sweep(collider, &body, direction, 12, &hit, &error), error.message);
        FOLD(hash, hit.outcome), FOLD(hash, hit.material), FOLD(hash, hit.distance), FOLD(hash, hit.position);
        FOLD(hash, hit.normal), FOLD(hash, hit.depth), FOLD(hash, hit.feature);
        hits += hit.outcome == VFR_HIT;
    }
    require(hits > 0, "nothing is hit");
    printf("casts %016" PRIx64 " with %u hits\n", hash, hits);
    vfr_collider_destroy(collider);
}

int main(int count, char **arguments) {
    require(count == 5, "usage: fingerprint FILE.vfr interpreter|object|jit WORKERS X");
    static char bytes[MOST_BYTES];
    FILE *input = fopen(arguments[1], "rb");
    require(input, "cannot open the recipe");
    VfrRecipeDefinition file = vfr_default_recipe();
    file.bytes = bytes, file.byte_count = fread(bytes, 1, sizeof bytes, input);
    fclose(input);

    if (!strcmp(arguments[2], "object")) file.kernels = &vfr_kernels_sample;
#ifdef HAS_JIT
    VfrJitDefinition source = vfr_default_jit();
    source.bytes = file.bytes, source.byte_count = file.byte_count;
    VfrJit *jit = strcmp(arguments[2], "jit") ? NULL : vfr_jit_create(&source, &error);
    if (jit) file.kernels = vfr_jit_kernels(jit);
#endif
    require(file.kernels || !strcmp(arguments[2], "interpreter"), "those kernels are not to be had");
    VfrRecipe *recipe = vfr_recipe_load(&file, &error);
    require(recipe, error.message);
    VfrCave *cave = vfr_cave_create(recipe, NULL, &error);
    require(cave, error.message);

    double x = strtod(arguments[4], NULL);
    print_meshes(cave, (uint32_t)strtoul(arguments[3], NULL, 10), x);
    print_points(cave, x);
    print_casts(cave, x);

    vfr_cave_destroy(cave);
    vfr_recipe_destroy(recipe);
#ifdef HAS_JIT
    vfr_jit_destroy(jit);
#endif
    return 0;
}
