// vfrc emit: streams tiles into a mesh file as they are made, or writes the compiled recipe.
#include "compiler/cli/job.h"
#include "compiler/export/gltf_compression.h"
#include "compiler/export/mesh_file.h"
#include "runtime/motion/motion.h"

typedef struct {
    MeshFile *file;
    Progress progress;
    Job *job;
} Emitter;

static bool add_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    Emitter *emitter = context;
    advance_progress(&emitter->progress);
    VfrTileMesh posed = *mesh;
    return !mesh->triangle_count ||
           (job_pose_mesh(emitter->job, &posed, error) && mesh_file_add(emitter->file, &posed, error));
}

// Make has no way to write some characters, and a name that it would misread is refused.
static bool append_path(Text *text, const char *path) {
    for (const char *next = path; *next; next++) {
        text_add(text, *next == '$' ? "$" : strchr(" #:", *next) ? "\\" : "");
        text_add_bytes(text, next, 1);
    }
    return !strpbrk(path, "\n\r\t;=|\\");
}

// Writes the rule without putting it in place. Each import is a target of its own too, so that make goes
// on when one is removed.
static bool stage_dependencies(Job *job, OutputFile **file) {
    const Options *options = &job->options;
    const Sources *sources = &job->session.sources;
    Arena *arena = &job->session.arena;
    if (!options->dependency_file) return true;
    Text rule = {.arena = arena};
    bool fits = append_path(&rule, options->output);
    text_add(&rule, ": ");
    fits &= append_path(&rule, options->operand);
    for (int as_target = 0; as_target < 2; as_target++) {
        for (size_t i = 1; i < sources->count; i++) {
            if (sources->items[i]->kind != SOURCE_FILE) continue;
            text_add(&rule, as_target ? "" : " ");
            fits &= append_path(&rule, sources->items[i]->path);
            text_add(&rule, as_target ? ":\n" : "");
        }
        text_add(&rule, as_target ? "" : "\n");
    }
    VfrError error;
    if (!fits)
        output_file_fail(options->dependency_file, VFR_ERROR_SYSTEM,
                         "a path holds a character that make cannot read", &error);
    *file = fits ? output_file_begin(options->dependency_file, &error) : NULL;
    if (*file) output_file_write(*file, OUTPUT_HEAD, rule.bytes, rule.length);
    return (*file && output_file_check(*file, &error)) || job_fail(job, &error);
}

// Returns the kind of file that both paths lead to, if there is one.
static PathKind shared_kind(const char *path, const char *other) {
    PathStatus a = path_status(path), b = path_status(other);
    return a.kind == b.kind && a.device == b.device && a.number == b.number ? a.kind : PATH_MISSING;
}

static const char *folder_of(Arena *arena, const char *path) {
    return arena_format(arena, "%.*s.", (int)(base_name(path) - path), path);
}

// Neither need exist yet.
static bool is_same_file(Arena *arena, const char *path, const char *other) {
    return shared_kind(path, other) == PATH_FILE ||
           (!strcmp(base_name(path), base_name(other)) &&
            shared_kind(folder_of(arena, path), folder_of(arena, other)) != PATH_MISSING);
}

bool job_spares_inputs(Job *job, const char *output) {
    const Sources *sources = &job->session.sources;
    Arena *arena = &job->session.arena;
    bool clashes = is_same_file(arena, output, job->options.operand) ||
                   (job->options.save && is_same_file(arena, output, job->options.save)) ||
                   (output != job->options.output && is_same_file(arena, output, job->options.output));
    for (size_t i = 0; i < sources->count; i++)
        clashes |=
            sources->items[i]->kind == SOURCE_FILE && is_same_file(arena, output, sources->items[i]->path);
    VfrError error;
    return !clashes ||
           output_file_fail(output, VFR_ERROR_SYSTEM, "this command also reads or writes it", &error) ||
           job_fail(job, &error);
}

static bool emit_module(Job *job) {
    const Options *options = &job->options;
    VfrError error;
    if (!job_start_checking(job) || !job_make_world(job) || !job_verify_routes(job, NULL)) return false;
    if (!output_file_replace(options->output, job->bytes.items, job->bytes.count, &error))
        return job_fail(job, &error);
    report_number(job, "bytes", (double)job->bytes.count);
    if (!options->json)
        printf("%s: %zu bytes, %u kernels\n", options->output, job->bytes.count, job->module.kernel_count);
    return true;
}

static bool emit_mesh(Job *job) {
    const Options *options = &job->options;
    if (!job_start_back_end(job) || !job_make_world(job) || !job_plan(job) || !job_verify_routes(job, NULL))
        return false;
    const VfrLayout *layout = &job->world->layout;
    MeshFileOptions file = {options->output,
                            .name = job->module.name,
                            .cell = layout->cell,
                            .materials = layout->materials.items,
                            .material_count = layout->materials.count,
                            .markers = layout->markers.items,
                            .routes = layout->routes.items,
                            .region = options->selection.region,
                            .is_compressed = options->is_compressed};
    // Shards are disjoint, so only the first has the markers and the routes.
    if (!options->selection.shard)
        file.marker_count = layout->markers.count, file.route_count = layout->routes.count;
    if (job->plan.tiles.count || job->plan.pools.count) file.box = job->plan.box;
    if (job->view.meshes.count) file.box = job->view.box, file.cell = job->view.cell;
    if (options->has_time) file.box = vfr_box_in_motion(job->world->motion, &file.box);
    mesh_format_of(options->output, &file.format);
    VfrError error;
    VfrBakeReport mesh = job->view.report;
    Emitter emitter = {
        mesh_file_begin(&file, &error),
        start_progress(job->plan.tiles.count + job->plan.pools.count + job->view.meshes.count, "tiles"), job};
    if (!emitter.file) return job_fail(job, &error);
    bool done =
        options->has_eye || vfr_bake(job->world, &job->plan, job->pool, add_tile, &emitter, &mesh, &error);
    for (size_t i = 0; done && i < job->view.meshes.count; i++)
        done = add_tile(&emitter, &job->view.meshes.items[i], &error);
    if (options->has_eye) report_view(job);
    job_release_view(job);
    end_progress(&emitter.progress);
    // With no other thread left, holding back signals while the file is put in place holds back all.
    vfr_pool_destroy(job->pool);
    job->pool = NULL;
    if (!done) return mesh_file_abandon(emitter.file), job_fail(job, &error);
    if (!mesh_file_finish(emitter.file, &error)) return job_fail(job, &error);
    mesh.hash += job->poser.hash_change;
    report_mesh(job, &mesh);
    if (!options->json)
        printf("%s: %llu triangles, %llu vertices, in %.2f s\n", options->output,
               (unsigned long long)mesh.triangles, (unsigned long long)mesh.vertices,
               (clock_ms(false) - job->start_ms) / 1000);
    return true;
}

bool run_emit(Job *job) {
    const Options *options = &job->options;
    if (!job_load_module(job) || !job_spares_inputs(job, options->output) ||
        (options->dependency_file && !job_spares_inputs(job, options->dependency_file)))
        return false;
    gltf_start_compression();
    OutputFile *rule = NULL;
    VfrError error;
    bool done = stage_dependencies(job, &rule) && (is_folder_path(options->output)        ? emit_bake(job)
                                                   : has_ending(options->output, ".o")    ? emit_object(job)
                                                   : has_ending(options->output, ".glsl") ? emit_shader(job)
                                                   : is_module_path(options->output)      ? emit_module(job)
                                                                                          : emit_mesh(job));
    if (rule && !done) output_file_abandon(rule);
    return done && (!rule || output_file_finish(rule, &error) || job_fail(job, &error));
}
