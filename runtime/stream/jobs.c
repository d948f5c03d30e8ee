#include "runtime/stream/jobs.h"

#include "runtime/detail/error.h"

VfrPatch vfr_source_patch(const VfrSource *source, double cell) {
    if (source->tile) return source->tile->patch;
    return (VfrPatch){.mesh = {.key = source->key, .cell = ldexp(cell, source->key.level)},
                      .is_air = source->is_air};
}

VfrJob *vfr_merge_jobs(VfrJob *heap, VfrJob *other) {
    VfrJob *merged = NULL, **link = &merged;
    while (heap && other) {
        VfrJob *first = heap->distance <= other->distance ? heap : other;
        other = first == heap ? other : heap;
        heap = first->right;
        first->right = first->left;
        *link = first;
        link = &first->left;
    }
    *link = heap ? heap : other;
    return merged;
}

VfrJob *vfr_pop_job(VfrJob **heap) {
    VfrJob *job = *heap;
    if (!job) return NULL;
    *heap = vfr_merge_jobs(job->left, job->right);
    job->left = job->right = NULL;
    return job;
}

VfrBench *vfr_bench_create(const VfrWorld *home) {
    VfrBench *bench = vfr_allocate(&home->allocator, 1, sizeof *bench);
    if (bench && (bench->mesher = vfr_mesher_create(home))) return bench;
    vfr_free(&home->allocator, bench);
    return NULL;
}

void vfr_bench_destroy(VfrBench *bench, const VfrAllocator *allocator) {
    vfr_mesher_destroy(bench->mesher);
    vfr_tile_buffer_free(&bench->buffer, allocator);
    vfr_sewing_free(&bench->sewing, allocator);
    vfr_free(allocator, bench);
}

size_t vfr_bench_size(const VfrBench *bench) {
    return vfr_mesher_size(bench->mesher) + vfr_tile_buffer_size(&bench->buffer) +
           vfr_tile_buffer_size(&bench->sewing.buffer);
}

static bool sew(VfrJob *job, const VfrWorld *world, VfrBench *bench, VfrPages *pages, VfrError *error) {
    VfrPatch fine = vfr_source_patch(&job->own, world->layout.cell), others[VFR_FACES], sewn;
    const VfrPatch *coarser[VFR_FACES] = {NULL};
    for (int face = 0; face < VFR_FACES; face++) {
        if (!(job->seams >> face & 1)) continue;
        others[face] = vfr_source_patch(&job->coarser[face], world->layout.cell);
        coarser[face] = &others[face];
    }
    job->is_meshed = true;
    job->is_air = job->own.is_air;
    return (vfr_sew(&bench->sewing, world, &fine, coarser, &sewn) &&
            ((!sewn.mesh.triangle_count && !job->seams) ||
             (job->result = vfr_store_tile(pages, &sewn, bench->sewing.buffer.hash, job->seams)))) ||
           VFR_FAIL_MEMORY(error);
}

static bool finish(VfrJob *job, VfrBench *bench, VfrPages *pages, VfrError *error) {
    VfrTileBuffer *buffer = &bench->buffer;
    VfrRim rim;
    bool has_lattice = buffer->mesh.lattice_triangle_count > 0;
    if (has_lattice) vfr_mesher_rim(bench->mesher, &rim);
    job->is_air = vfr_mesher_is_air(bench->mesher);
    job->is_meshed = true;
    if (job->kind != VFR_JOB_COLLISION) vfr_align_edge_vertices(buffer);
    if (!vfr_mesh_finish(bench->mesher, buffer, error)) return false;
    VfrPatch patch = {buffer->mesh, .rim = has_lattice ? &rim : NULL, .is_air = job->is_air};
    return !buffer->mesh.triangle_count || (job->result = vfr_store_tile(pages, &patch, buffer->hash, 0)) ||
           VFR_FAIL_MEMORY(error);
}

static bool mesh(VfrJob *job, VfrBench *bench, VfrPages *pages, VfrError *error) {
    bool starts_as_air;
    vfr_mesher_set_part(bench->mesher, job->part);
    if (job->kind != VFR_JOB_MEASURE)
        return vfr_mesh_lattice(bench->mesher, job->own.key, &bench->buffer, &starts_as_air, error) &&
               finish(job, bench, pages, error);
    return job->distance < job->sight || (vfr_mesh_and_measure(bench->mesher, job->own.key, job->tolerance,
                                                               &bench->buffer, &job->error, error) &&
                                          (job->error > job->tolerance || finish(job, bench, pages, error)));
}

bool vfr_run_job(VfrJob *job, const VfrWorld *world, VfrBench *bench, VfrPages *pages, VfrError *error) {
    if (job->kind == VFR_JOB_SEW) return sew(job, world, bench, pages, error);
    VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
    const VfrWorld *home = sampler->world;
    sampler->world = world;
    sampler->edits = job->edits;
    sampler->is_hidden = job->is_hidden;
    job->sight = job->own.key.level >= VFR_FIRST_DISTANT_LEVEL ? (float)world->layout.sight : 0;
    bool done = mesh(job, bench, pages, error);
    sampler->world = home;
    sampler->edits = NULL;
    return done;
}
