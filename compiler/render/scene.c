// Meshes a scene, and answers what needs no rays.
#include "compiler/render/scene.h"

#include "compiler/render/places.h"
#include "compiler/render/renderer.h"
#include "runtime/base/float_mode.h"
#include "runtime/motion/flow.h"
#include "runtime/motion/table.h"
#include "runtime/water/waters.h"

#include <stdatomic.h>

enum {
    LEAST_REACH = 6 * VFR_TILE_CELLS,
    DOUBLINGS = 10,
    TILES_IN_VIEW = 2500,
    MAX_TILES = 400000,
    MAX_TRIANGLES = 30000000
};

static const VfrAllocator c_library = {0};

static bool too_large(const Scene *scene, VfrError *error) {
    vfr_error_set(error, VFR_ERROR_LIMIT,
                  "at a cell of %g m this view has too much to draw, as the limit is %d million triangles in "
                  "%d tiles; use a larger --cell, or choose a part with --region",
                  scene->world->layout.cell, MAX_TRIANGLES / 1000000, MAX_TILES);
    error->site = scene->world->layout.site;
    return false;
}

bool scene_add(Scene *scene, Piece *piece, VfrError *error) {
    vfr_box_include(&scene->box, &piece->box);
    scene->has_water |= piece->is_water;
    if (VFR_PUSH(&c_library, scene->pieces, *piece)) return true;
    piece_free(piece);
    return VFR_FAIL_MEMORY(error);
}

static VfrMoment moment_of(const Scene *scene, bool is_posed) {
    const VfrWorld *world = scene->world;
    return vfr_moment(scene->sampler, world->motion, world->edits, is_posed ? world->tick : VFR_AT_REST);
}

static bool living_piece(const Scene *scene, Piece *piece, VfrTileMesh tile) {
    const VfrMaterial *materials = scene->world->layout.materials.items;
    VfrFlow *flows = vfr_allocate(&c_library, tile.vertex_count, sizeof *flows);
    VfrVertex *posed = vfr_allocate(&c_library, tile.vertex_count, sizeof *posed);
    bool done = flows && posed;
    if (done) {
        VfrMoment moment = moment_of(scene, !scene->stays_at_rest);
        VfrFloatMode host_mode = vfr_float_mode_enter();
        vfr_find_flows(scene->sampler, &tile, flows);
        vfr_pose_mesh(&moment, &tile, posed, NULL);
        vfr_float_mode_leave(host_mode);
        tile.vertices = posed;
        done = piece_from_tile(piece, scene->origin, &tile, materials);
    }
    if (done && !(done = piece_set_flows(piece, flows, materials))) piece_free(piece);
    if (done && scene->stays_at_rest) piece->reach = vfr_reach_within(scene->world->motion, &piece->box);
    vfr_free(&c_library, flows), vfr_free(&c_library, posed);
    return done;
}

// The world's edits have their fixed cuts in the mesh already.
bool scene_pose(const Scene *scene, Renderer *renderer, VfrError *error) {
    VfrMoment moment = moment_of(scene, scene->stays_at_rest);
    VfrTable table = {0};
    bool done = vfr_fill_table(&table, &moment, &(VfrCuts){0},
                               (double[]){scene->origin.x, scene->origin.y, scene->origin.z});
    if (done)
        renderer_pose(renderer, table.numbers.items, table.numbers.count / 4, scene->origin,
                      scene->world->tick);
    vfr_table_free(&table, &scene->world->allocator);
    return done || VFR_FAIL_MEMORY(error);
}

static bool add_tile(void *context, const VfrTileMesh *tile, VfrError *error) {
    Scene *scene = context;
    if (!tile->triangle_count) return true;
    if ((scene->triangle_count += tile->triangle_count) > MAX_TRIANGLES) return too_large(scene, error);
    Piece piece;
    const VfrLayout *layout = &scene->world->layout;
    return ((layout->motions.count ? living_piece(scene, &piece, *tile)
                                   : piece_from_tile(&piece, scene->origin, tile, layout->materials.items)) ||
            VFR_FAIL_MEMORY(error)) &&
           scene_add(scene, &piece, error);
}

// Takes the widest box around the focus whose tiles are few enough.
static bool plan_around(VfrPlan *plan, const VfrWorld *world, const VfrBox *region, Vector focus,
                        VfrError *error) {
    for (int step = 0; step <= 2 * DOUBLINGS; step++) {
        VfrBox box = box_around(focus, LEAST_REACH * world->layout.cell * pow(2, step / 2.0));
        if (region) vfr_box_clip(&box, region);
        VfrPlan wider;
        bool done = vfr_plan_tiles(&wider, world, &(VfrSelection){.region = &box}, error);
        if (!done || (plan->tiles.count && wider.tiles.count > TILES_IN_VIEW))
            return vfr_plan_free(&wider, world), done;
        vfr_plan_free(plan, world);
        *plan = wider;
    }
    return true;
}

static bool plan_selection(VfrPlan *plan, const VfrWorld *world, Selection selection, VfrError *error) {
    if (selection.focus) return plan_around(plan, world, selection.region, *selection.focus, error);
    if (!vfr_plan_tiles(plan, world, &(VfrSelection){.region = selection.region}, error)) return false;
    if (selection.needs_all || plan->tiles.count <= TILES_IN_VIEW) return true;
    VfrTileKey tile = plan->tiles.items[plan->tiles.count / 3];
    Vector corner = VECTOR_OF(tile.position);
    plan->tiles.count = 0;
    return plan_around(plan, world, selection.region, scaled(corner, VFR_TILE_CELLS * world->layout.cell),
                       error);
}

bool scene_load(Scene *scene, const VfrWorld *world, VfrPool *pool, Selection selection, VfrError *error) {
    *scene = (Scene){world,
                     pool,
                     vfr_sampler_create(world),
                     .box = VFR_EMPTY_BOX,
                     .has_sky = sky_marker(&world->layout),
                     .stays_at_rest = selection.stays_at_rest};
    if (!scene->sampler) return VFR_FAIL_MEMORY(error);
    if (selection.mesh_count) {
        scene->origin = *selection.focus;
        for (size_t i = 0; i < selection.mesh_count; i++)
            if (!add_tile(scene, &selection.meshes[i], error)) return false;
        return scene_index(scene, error);
    }
    VfrPlan plan = {0};
    VfrBakeReport report;
    bool done = plan_selection(&plan, world, selection, error);
    scene->origin = box_centre(&plan.box);
    done = done && (plan.tiles.count <= MAX_TILES || too_large(scene, error)) &&
           vfr_bake(world, &plan, pool, add_tile, scene, &report, error) && scene_index(scene, error);
    vfr_plan_free(&plan, world);
    return done;
}

void scene_free(Scene *scene) {
    scene_free_index(scene);
    for (size_t i = 0; i < scene->pieces.count; i++) piece_free(&scene->pieces.items[i]);
    vfr_free(&c_library, scene->pieces.items);
    vfr_sampler_destroy(scene->sampler);
    *scene = (Scene){0};
}

static void include_in_span(VfrBox *span, Vector offset, const Vector axes[3]) {
    box_include_point(span, (Vector){dot(offset, axes[0]), dot(offset, axes[1]), dot(offset, axes[2])});
}

VfrBox scene_span(const Scene *scene, const VfrBox *box, Vector from, const Vector axes[3]) {
    VfrBox span = VFR_EMPTY_BOX;
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count; piece++)
        for (size_t i = 0; i < piece->vertex_count; i++)
            if (is_within(box, piece_position(piece, i)))
                include_in_span(&span, minus(piece_position(piece, i), from), axes);
    if (vfr_box_longest_side(&span) > 0) return span;
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        for (int k = 0; k < 3; k++) point[k] = corner >> k & 1 ? box->high[k] : box->low[k];
        include_in_span(&span, minus(VECTOR_OF(point), from), axes);
    }
    return span;
}

bool scene_is_air(const Scene *scene, Vector point) {
    bool is_air;
    return vfr_query_point(scene->sampler, (double[]){point.x, point.y, point.z}, &is_air) && is_air;
}

double scene_water_level(const Scene *scene, Vector point) {
    const VfrWater *water =
        vfr_water_at(vfr_waters_of(scene->sampler), (double[]){point.x, point.y, point.z});
    return water ? water->flood.level : -INFINITY;
}

typedef struct {
    atomic_int next;
    int rows;
    RowTask *task;
    void *context;
} Rows;

static void take_rows(void *context, unsigned worker) {
    (void)worker;
    Rows *rows = context;
    for (int row; (row = atomic_fetch_add(&rows->next, 1)) < rows->rows;) rows->task(rows->context, row);
}

void scene_share(const Scene *scene, int rows, RowTask *task, void *context) {
    vfr_pool_run(scene->pool, take_rows, &(Rows){.rows = rows, task, context});
}
