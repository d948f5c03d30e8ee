#include "tests/runtime/scene.h"

Bytes compile_text(Arena *arena, const char *text) {
    Session session;
    Bytes bytes = {0};
    session_start(&session);
    bool compiled = compile_recipe(&session, (SourceText){"test.cave", text, strlen(text)}, NULL, 0, &bytes);
    for (size_t i = 0; !compiled && i < session.diagnostics.count; i++)
        diagnostic_print(&session.diagnostics, &session.diagnostics.items[i], stderr, false);
    if (compiled) bytes = (Bytes){arena_copy(arena, bytes.items, bytes.count), bytes.count, bytes.count};
    session_end(&session);
    assert_true(compiled);
    return bytes;
}

bool scene_open(Scene *scene, Bytes bytes, SceneOptions options) {
    *scene = (Scene){.options = options};
    if (!vfr_module_read(&scene->module, bytes.items, bytes.count, &options.allocator, &scene->error))
        return false;
    scene->pool = vfr_pool_create(options.workers, &options.allocator, &scene->error);
    if (!scene->pool) return false;
    VfrWorldDefinition definition = {.module = &scene->module,
                                     .overrides = options.overrides,
                                     .lanes = options.lanes,
                                     .is_reference = options.is_reference,
                                     .pool = scene->pool,
                                     .allocator = options.allocator};
    scene->world = vfr_world_create(&definition, &scene->error);
    if (!scene->world) return false;
    scene->sampler = vfr_sampler_create(scene->world);
    return scene->sampler || VFR_FAIL_MEMORY(&scene->error);
}

static bool discard_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    (void)context, (void)mesh, (void)error;
    return true;
}

bool scene_bake(Scene *scene, VfrTileSink *sink, void *context) {
    return vfr_plan_tiles(&scene->plan, scene->world, &scene->options.selection, &scene->error) &&
           vfr_bake(scene->world, &scene->plan, scene->pool, sink ? sink : discard_tile, context,
                    &scene->report, &scene->error);
}

void scene_close(Scene *scene) {
    if (scene->world) vfr_plan_free(&scene->plan, scene->world);
    vfr_sampler_destroy(scene->sampler);
    vfr_world_destroy(scene->world);
    vfr_pool_destroy(scene->pool);
    vfr_module_free(&scene->module);
}

void scene_open_text(Scene *scene, const char *text) {
    Arena arena = {0};
    if (!scene_open(scene, compile_text(&arena, text), (SceneOptions){0}))
        fail_msg("%s\n%s", scene->error.message, text);
    arena_free(&arena);
}

bool scene_is_air(Scene *scene, const double point[3]) {
    bool is_air;
    assert_true(vfr_query_point(scene->sampler, point, &is_air));
    return is_air;
}

VfrBakeReport bake_bytes(Bytes bytes, SceneOptions options) {
    Scene scene;
    if (!scene_open(&scene, bytes, options) || !scene_bake(&scene, NULL, NULL))
        fail_msg("%s", scene.error.message);
    scene_close(&scene);
    return scene.report;
}

void assert_share(const char *what, uint64_t part, uint64_t whole, double least) {
    double share = (double)part / (double)whole;
    print_message("%s: %.2f%% of %.0f\n", what, 100 * share, (double)whole);
    if (!(share >= least)) fail_msg("that is under %g%%", 100 * least);
}
