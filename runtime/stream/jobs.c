#include "runtime/stream/jobs.h"

#include "runtime/detail/error.h"
#include "runtime/motion/motion.h"
#include "runtime/water/sheet.h"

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
    vfr_conformer_free(&bench->conformer, allocator);
    vfr_sewing_free(&bench->sewing, allocator);
    vfr_free(allocator, bench);
}

size_t vfr_bench_size(const VfrBench *bench) {
    return vfr_mesher_size(bench->mesher) + vfr_tile_buffer_size(&bench->buffer) +
           vfr_tile_buffer_size(&bench->sewing.buffer) + vfr_conformer_size(&bench->conformer);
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
    if (!vfr_mesh_finish(bench->mesher, buffer, error)) return false;
    VfrPatch patch = {buffer->mesh, .rim = has_lattice ? &rim : NULL, .is_air = job->is_air};
    return !buffer->mesh.triangle_count || (job->result = vfr_store_tile(pages, &patch, buffer->hash, 0)) ||
           VFR_FAIL_MEMORY(error);
}

// A tile at the cell or finer is finished even if it is too coarse, to be ready for a withdrawal.
static bool measure(VfrJob *job, VfrBench *bench, VfrPages *pages, VfrError *error) {
    if (job->distance < job->sight) return true;
    if (!vfr_mesh_and_measure(bench->mesher, job->own.key, job->tolerance, &bench->buffer, &job->error,
                              error))
        return false;
    if (job->near && job->error <= job->tolerance && bench->buffer.mesh.triangle_count)
        job->error += (float)vfr_error_of_motion(job->near, job->own.key);
    job->is_spare = job->error > job->tolerance;
    return (job->is_spare && job->own.key.level > 0) || finish(job, bench, pages, error);
}

// Collision has one level, so it is never sewn and needs no aligning.
static bool make_lattice(const VfrJob *job, VfrBench *bench, VfrError *error) {
    if (job->kind == VFR_JOB_COLLISION)
        return vfr_mesh_lattice(bench->mesher, job->own.key, &bench->buffer, error);
    return vfr_mesh_view_lattice(bench->mesher, job->own.key, &bench->buffer, error);
}

static bool mesh(VfrJob *job, const VfrWorld *world, VfrBench *bench, VfrPages *pages, VfrError *error) {
    VfrPatch spare = vfr_source_patch(&job->own, world->layout.cell), plain = spare;
    if (job->own.tile && job->own.tile->seams &&
        !vfr_sew(&bench->sewing, world, &spare, (const VfrPatch *[VFR_FACES]){NULL}, &plain))
        return VFR_FAIL_MEMORY(error);
    VfrEarlierTile earlier = {&plain.mesh, job->spare_edits, job->own.is_air};
    vfr_mesher_set_earlier(bench->mesher, job->has_spare ? &earlier : NULL);
    vfr_mesher_set_part(bench->mesher, job->part);
    bool done = job->kind == VFR_JOB_MEASURE
                    ? measure(job, bench, pages, error)
                    : make_lattice(job, bench, error) && finish(job, bench, pages, error);
    vfr_mesher_set_earlier(bench->mesher, NULL);
    return done;
}

static bool add_shore(VfrJob *job, VfrBench *bench, VfrPages *pages) {
    const VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
    const VfrTileBuffer *result = &bench->conformer.result;
    const VfrBank *bank = &bench->conformer.bank;
    VfrStoredTile *tile = job->result;
    double cell = sampler->world->layout.cell;
    if (!tile || !tile->patch.mesh.lattice_triangle_count ||
        !vfr_tile_touches_waters(vfr_waters_of(sampler), job->own.key, cell))
        return true;
    if (!vfr_conform(&bench->conformer, bench->mesher, &tile->patch.mesh)) return false;
    VfrShoreTile *shore = tile->shore =
        vfr_allocate(&pages->allocator, 1, sizeof *shore + bank->pools.count * sizeof *shore->pools);
    if (!shore) return false;
    VfrBox reach = vfr_tile_reach(job->own.key, cell);
    for (size_t i = 0; i < bank->pools.count; i++) {
        const VfrWater *water = bank->pools.items[i];
        if (!vfr_boxes_touch(&reach, &water->zone)) continue;
        shore->pools[shore->pool_count].id = water->plan->id;
        shore->pools[shore->pool_count++].hash = water->flood.hash;
    }
    return (shore->tile = vfr_store_tile(pages, &(VfrPatch){.mesh = result->mesh}, result->hash, 0)) != NULL;
}

static bool fill_sheet(VfrJob *job, VfrBench *bench, VfrPages *pages) {
    VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
    const VfrWater *water = vfr_water_with_id(vfr_waters_of(sampler), job->sheet->pool);
    VfrTileBuffer *buffer = &bench->buffer;
    VfrShore shore = {0};
    bool done = job->is_meshed = true;
    for (size_t i = 0; done && i < job->sheet->tiles.count; i++)
        done = vfr_gather_shore(&shore, water, job->sheet->tiles.items[i], &pages->allocator);
    done = done && vfr_mesh_water(sampler, water, &shore, buffer);
    vfr_free(&pages->allocator, shore.items);
    buffer->mesh.pool = NULL; // the name may not outlive its district
    return done &&
           (!buffer->mesh.triangle_count ||
            (job->result = vfr_store_tile(pages, &(VfrPatch){.mesh = buffer->mesh}, buffer->hash, 0)));
}

static bool add_water(VfrJob *job, VfrBench *bench, VfrPages *pages) {
    VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
    sampler->edits = vfr_edits_hold(job->edits);
    bool done = vfr_add_local_water(sampler->world, &sampler->edits) &&
                (job->kind == VFR_JOB_WATER ? fill_sheet(job, bench, pages) : add_shore(job, bench, pages));
    vfr_edits_release(sampler->edits);
    return done;
}

bool vfr_needs_district(const VfrJob *job) {
    bool has_shore = job->own.tile && job->own.tile->shore;
    for (int face = 0; face < VFR_FACES; face++)
        has_shore |= job->coarser[face].tile && job->coarser[face].tile->shore;
    return job->kind != VFR_JOB_SEW || has_shore;
}

bool vfr_run_job(VfrJob *job, const VfrWorld *world, VfrBench *bench, VfrPages *pages, VfrError *error) {
    VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
    const VfrWorld *home = sampler->world;
    sampler->world = world;
    sampler->edits = job->edits;
    sampler->is_hidden = job->is_hidden;
    job->sight = job->own.key.level >= VFR_FIRST_DISTANT_LEVEL ? (float)world->layout.sight : 0;
    bool done =
        job->kind == VFR_JOB_WATER || (job->kind == VFR_JOB_SEW ? sew(job, world, bench, pages, error)
                                                                : mesh(job, world, bench, pages, error));
    sampler->world = job->near ? job->near : world;
    sampler->is_hidden = NULL;
    job->has_pools = sampler->world->waters != NULL;
    if (done && job->has_pools && !job->is_spare && job->kind != VFR_JOB_COLLISION &&
        (job->near || vfr_needs_district(job)))
        done = add_water(job, bench, pages) || VFR_FAIL_MEMORY(error);
    sampler->world = home;
    sampler->edits = NULL;
    return done;
}
