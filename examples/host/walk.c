// A whole host: loads a compiled recipe, drops a player into it, and walks east for ten seconds while the
// cave streams. The three functions at the top are where an engine's renderer and physics would go.
//
//   vfrc emit examples/endless.cave -o endless.vfr && walk endless.vfr
#include "recipe_file.h"

enum { FRAMES_A_SECOND = 60 };

static size_t meshes, bytes_uploaded;

static void create_mesh(const VfrTile *tile) {
    // Copy tile->vertices and tile->surfaces to the page's buffers at tile->first_vertex, and tile->indices
    // at tile->first_index. Or, if tile->layer is VFR_LAYER_COLLISION, hand the triangles to the physics.
    // VFR_LAYER_WATER is drawn too, after the rock.
    bytes_uploaded += tile->vertex_count * (sizeof(VfrVertex) + sizeof(VfrSurface)) +
                      tile->triangle_count * sizeof(uint32_t[3]);
    meshes++;
}

static void destroy_mesh(VfrTileId id) {
    (void)id; // id.index finds the mesh in an array
    meshes--;
}

static void apply(const VfrTransaction *change) {
    for (size_t i = 0; i < change->removed_count; i++) destroy_mesh(change->removed[i]);
    for (size_t i = 0; i < change->added_count; i++) create_mesh(&change->added[i]);
}

// vfr_stream_poll never waits, so it suits a frame. vfr_stream_wait suits a loading screen.
static void take_changes(VfrStream *stream,
                         VfrPollResult (*next)(VfrStream *, VfrTransaction *, VfrError *)) {
    VfrTransaction change;
    VfrPollResult result;
    while ((result = next(stream, &change, &error)) == VFR_POLL_CHANGED) apply(&change);
    check(result != VFR_POLL_FAILED);
}

// Goes up a step, forward, and down again. It stops at walls, and falls until it lands.
static void move(VfrCollider *collider, VfrCapsule *body, double forward) {
    const double legs[3][4] = {{0, 0, 1, 0.35}, {1, 0, 0, forward}, {0, 0, -1, 0.7}};
    for (int leg = 0; leg < 3; leg++) {
        VfrHit hit;
        check(vfr_sweep(collider, body, legs[leg], legs[leg][3], &hit, &error));
        for (int k = 0; k < 3; k++) body->centre[k] = hit.centre[k];
    }
}

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: walk FILE.vfr\n", stderr), 2;
    VfrRecipe *recipe = load_recipe(arguments[1]);
    VfrCave *cave = vfr_cave_create(recipe, NULL, &error);
    check(cave);
    VfrCollider *collider = vfr_collider_create(cave, NULL, &error);
    VfrStream *stream = vfr_stream_create(cave, NULL, &error);
    check(collider && stream);

    VfrCapsule body = {{0, 0, 6}, {0, 0, 0.54}, 0.34};
    VfrViewer viewer = vfr_default_viewer();
    VfrViewerId player;
    viewer.load_radius = viewer.retain_radius = 500;
    viewer.velocity[0] = 1.5;
    for (int frame = 0; frame < 10 * FRAMES_A_SECOND; frame++) {
        move(collider, &body, viewer.velocity[0] / FRAMES_A_SECOND);
        for (int k = 0; k < 3; k++) viewer.position[k] = body.centre[k] + body.half_axis[k];
        check(frame ? vfr_viewer_update(stream, player, &viewer, &error)
                    : vfr_viewer_add(stream, &viewer, &player, &error));
        take_changes(stream, frame ? vfr_stream_poll : vfr_stream_wait);
    }
    take_changes(stream, vfr_stream_wait);

    VfrCounters counters = {.size = sizeof counters};
    check(vfr_stream_counters(stream, &counters, &error));
    printf("at (%.2f, %.2f, %.2f) m: %zu meshes, %llu triangles in view, %zu MB uploaded\n", body.centre[0],
           body.centre[1], body.centre[2], meshes, (unsigned long long)counters.triangles,
           bytes_uploaded >> 20);
    vfr_stream_destroy(stream);
    vfr_collider_destroy(collider);
    vfr_cave_destroy(cave);
    vfr_recipe_destroy(recipe);
    return 0;
}
