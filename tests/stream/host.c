#include "tests/stream/host.h"

#include "runtime/mesh/tile_hash.h"

VfrStreamDefinition with_workers(uint32_t workers) {
    VfrStreamDefinition stream = vfr_default_stream();
    stream.workers = workers;
    return stream;
}

VfrViewer viewer_at(double x, double y, double z, double load_radius, double error) {
    VfrViewer viewer = vfr_default_viewer();
    viewer.position[0] = x, viewer.position[1] = y, viewer.position[2] = z;
    viewer.load_radius = load_radius;
    viewer.retain_radius = 1.1 * load_radius;
    viewer.collision_radius = 0;
    viewer.error = error;
    return viewer;
}

bool host_load(Host *host, VfrRecipeDefinition recipe, VfrCaveDefinition cave) {
    return (host->recipe = vfr_recipe_load(&recipe, &host->error)) &&
           (host->cave = vfr_cave_create(host->recipe, &cave, &host->error));
}

bool host_start(Host *host, VfrStreamDefinition stream, VfrViewer viewer) {
    host->viewer = viewer;
    return (host->stream = vfr_stream_create(host->cave, &stream, &host->error)) &&
           vfr_viewer_add(host->stream, &viewer, &host->viewer_id, &host->error);
}

void host_close(Host *host) {
    vfr_stream_destroy(host->stream);
    vfr_cave_destroy(host->cave);
    vfr_recipe_destroy(host->recipe);
    arena_free(&host->arena);
}

void host_open(Host *host, const char *text, VfrStreamDefinition stream, VfrViewer viewer) {
    *host = (Host){0};
    Bytes bytes = compile_text(&host->arena, text);
    VfrRecipeDefinition recipe = vfr_default_recipe();
    recipe.bytes = bytes.items, recipe.byte_count = bytes.count;
    if (!host_load(host, recipe, vfr_default_cave()) || !host_start(host, stream, viewer))
        fail_msg("%s", host->error.message);
}

void host_move(Host *host, double x, double y, double z) {
    host->viewer.position[0] = x, host->viewer.position[1] = y, host->viewer.position[2] = z;
    assert_true(vfr_viewer_update(host->stream, host->viewer_id, &host->viewer, NULL));
}

void host_apply(Host *host, const VfrTransaction *change) {
    assert_true(change->removed_count + change->added_count > 0);
    for (const VfrTileId *id = change->removed; id < change->removed + change->removed_count; id++) {
        assert_true(id->index < host->tiles.count);
        VfrTile *tile = &host->tiles.items[id->index];
        assert_true(tile->triangle_count && tile->id.generation == id->generation);
        tile->triangle_count = 0;
    }
    for (const VfrTile *tile = change->added; tile < change->added + change->added_count; tile++) {
        while (host->tiles.count <= tile->id.index) APPEND(&host->arena, host->tiles, (VfrTile){0});
        VfrTile *place = &host->tiles.items[tile->id.index];
        assert_true(!place->triangle_count && tile->triangle_count &&
                    tile->id.generation > place->id.generation);
        assert_true(tile->first_vertex + tile->vertex_count <= tile->page.vertex_capacity);
        assert_true(tile->first_index + 3 * tile->triangle_count <= tile->page.index_capacity);
        *place = *tile;
    }
}

VfrPollResult host_poll(Host *host) {
    VfrTransaction change;
    VfrPollResult result = vfr_stream_poll(host->stream, &change, &host->error);
    if (result == VFR_POLL_CHANGED) host_apply(host, &change);
    return result;
}

void host_settle(Host *host) {
    VfrTransaction change;
    VfrPollResult result;
    while ((result = vfr_stream_wait(host->stream, &change, &host->error)) == VFR_POLL_CHANGED)
        host_apply(host, &change);
    if (result != VFR_POLL_SETTLED) fail_msg("%s", host->error.message);
}

VfrCounters host_counters(Host *host) {
    VfrCounters counters = {.size = sizeof counters};
    assert_true(vfr_stream_counters(host->stream, &counters, NULL));
    return counters;
}

uint64_t host_hash(const Host *host, VfrLayer layer) {
    uint64_t sum = 0;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->layer == layer)
            sum += vfr_hash_tile(&(VfrTileMesh){tile->key, tile->cell, tile->vertices,
                                                .indices = tile->indices, .vertex_count = tile->vertex_count,
                                                .triangle_count = tile->triangle_count});
    return sum;
}

void tile_corner(const VfrTile *tile, size_t corner, double position[3]) {
    for (int k = 0; k < 3; k++)
        position[k] = (VFR_TILE_CELLS * (double)tile->key.position[k] +
                       tile->vertices[tile->indices[corner]].position[k]) *
                      tile->cell;
}

double distance_between(const double a[3], const double b[3]) {
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

void tile_triangle_normal(const VfrTile *tile, size_t triangle, double normal[3]) {
    double at[3][3];
    for (int c = 0; c < 3; c++) tile_corner(tile, 3 * triangle + c, at[c]);
    for (int k = 0; k < 3; k++) {
        int u = (k + 1) % 3, v = (k + 2) % 3;
        normal[k] =
            (at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) - (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]);
    }
    double length = distance_between(normal, (double[3]){0});
    for (int k = 0; k < 3 && length > 0; k++) normal[k] /= length;
}

// Each edge adds a random number that changes sign with its direction, so only opposites cancel.
bool host_is_closed(const Host *host, VfrLayer layer, double radius) {
    VfrBox bounds = vfr_cave_info(host->cave).bounds;
    uint64_t sum = 0;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        for (size_t triangle = 0; tile->layer == layer && triangle < tile->triangle_count; triangle++) {
            uint64_t hashes[3];
            unsigned planes[3] = {0};
            bool is_near[3];
            for (int c = 0; c < 3; c++) {
                double at[3];
                tile_corner(tile, 3 * triangle + c, at);
                for (int k = 0; k < 3; k++) {
                    at[k] += 0.0; // so that no zero is negative
                    planes[c] |= (unsigned)((at[k] == bounds.low[k]) + 2 * (at[k] == bounds.high[k]))
                                 << 2 * k;
                }
                hashes[c] = XXH3_64bits(at, sizeof at);
                is_near[c] = distance_between(at, host->viewer.position) < radius;
            }
            for (int from = 0, to = 2; from < 3; to = from++)
                if ((is_near[from] || is_near[to]) && !(planes[from] & planes[to]))
                    sum += hashes[from] * (hashes[to] >> 7) - hashes[to] * (hashes[from] >> 7);
        }
    }
    return sum == 0;
}
