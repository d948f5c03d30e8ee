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
    bool done =
        job_stage_dependencies(job, &rule) && (is_folder_path(options->output)        ? emit_bake(job)
                                               : has_ending(options->output, ".o")    ? emit_object(job)
                                               : has_ending(options->output, ".glsl") ? emit_shader(job)
                                               : is_module_path(options->output)      ? emit_module(job)
                                                                                      : emit_mesh(job));
    if (rule && !done) output_file_abandon(rule);
    return done && (!rule || output_file_finish(rule, &error) || job_fail(job, &error));
}
