// vfrc bench: times the whole job, from a loaded module through layout and planning to every tile's
// buffers held in memory at once.
#include "compiler/cli/job.h"

#include <inttypes.h>

// Later runs write over the same pages, as does a mesh too large to be worth keeping.
enum { PAGE_BYTES = 16 << 20, MAX_PAGES = 64 };

typedef struct {
    Arena *arena;
    char *pages[MAX_PAGES];
    size_t page, used;
} Store;

static void keep(Store *store, const void *bytes, size_t size) {
    if (store->used + size > PAGE_BYTES) store->page = (store->page + 1) % MAX_PAGES, store->used = 0;
    if (!store->pages[store->page]) store->pages[store->page] = arena_allocate(store->arena, PAGE_BYTES);
    memcpy(store->pages[store->page] + store->used, bytes, size);
    store->used += size;
}

static bool keep_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    (void)error;
    if (!mesh->triangle_count) return true;
    keep(context, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    keep(context, mesh->surfaces, mesh->vertex_count * sizeof *mesh->surfaces);
    keep(context, mesh->indices, 3 * mesh->triangle_count * sizeof *mesh->indices);
    return true;
}

static bool bake(Job *job, Store *store, VfrBakeReport *mesh) {
    VfrError error;
    store->page = store->used = 0;
    return job_make_world(job) && job_plan(job) &&
           (vfr_bake(job->world, &job->plan, job->pool, keep_tile, store, mesh, &error) ||
            job_fail(job, &error));
}

bool run_bench(Job *job) {
    if (!job_load_module(job) || !job_start_back_end(job)) return false;
    double compile_ms = clock_ms(true), processor_ms = INFINITY, wall_ms = INFINITY;
    Store store = {.arena = &job->session.arena};
    VfrBakeReport mesh = {0};
    for (unsigned run = 0; run < job->options.runs; run++) {
        job_release_view(job);
        double processor_start = clock_ms(true), wall_start = clock_ms(false);
        if (!(job->options.has_eye ? job_make_view(job) : bake(job, &store, &mesh))) return false;
        processor_ms = fmin(processor_ms, clock_ms(true) - processor_start);
        wall_ms = fmin(wall_ms, clock_ms(false) - wall_start);
    }
    if (job->options.has_eye) mesh = job->view.report, report_view(job);
    report_mesh(job, &mesh);
    report_number(job, "field_evaluations", (double)mesh.field_evaluations);
    report_number(job, "paint_evaluations", (double)mesh.paint_evaluations);
    report_number(job, "compile_cpu_ms", compile_ms);
    report_number(job, "mesh_cpu_ms", processor_ms);
    report_number(job, "mesh_wall_ms", wall_ms);
    if (job->world) report_number(job, "shapes", (double)job->world->layout.features.count);
    report_number(job, "workers", job->options.workers);
    JitReport jit = job->jit ? jit_report(job->jit) : (JitReport){0};
    if (job->jit) report_number(job, "lanes", jit.lanes);
    report_number(job, "kernels_compiled", (double)jit.compiled);
    report_number(job, "kernels_cached", (double)jit.cached);
    if (job->options.json) return true;
    printf("triangles    %" PRIu64 "\nvertices     %" PRIu64 "\nhash         %016" PRIx64 "\n",
           mesh.triangles, mesh.vertices, mesh.hash);
    printf("evaluations  %.2f a vertex\n", (double)mesh.field_evaluations / fmax((double)mesh.vertices, 1));
    printf("compile      %.1f ms of CPU with start-up (%s; %zu kernels compiled, %zu cached)\n", compile_ms,
           back_end_names[job->options.back_end], jit.compiled, jit.cached);
    printf("mesh         %.1f ms of CPU, %.1f ms on %u workers, %.1f ns a triangle\n", processor_ms, wall_ms,
           job->options.workers, processor_ms * 1e6 / fmax((double)mesh.triangles, 1));
    return true;
}
