// --time: the world and its meshes at a moment.
#include "compiler/cli/job.h"
#include "runtime/base/float_mode.h"
#include "runtime/mesh/tile_hash.h"
#include "runtime/motion/cuts.h"

bool job_set_time(Job *job) {
    VfrWorld *world = job->world;
    VfrError error;
    if (!world->motion) return true;
    if (job->options.has_time) world->tick = job->options.tick;
    if (!(job->poser.sampler = vfr_sampler_create(world)))
        return VFR_FAIL_MEMORY(&error) || job_fail(job, &error);
    VfrCuts cuts;
    vfr_find_cuts(world->edits, world->motion, &cuts);
    if (!cuts.count) return true;
    VfrMoment moment = vfr_moment(job->poser.sampler, world->motion, world->edits, world->tick);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    world->edits = job->poser.cut = vfr_apply_cuts(&moment, &cuts);
    vfr_float_mode_leave(host_mode);
    return world->edits || VFR_FAIL_MEMORY(&error) || job_fail(job, &error);
}

void job_release_time(Job *job) {
    vfr_edits_release(job->poser.cut);
    vfr_sampler_destroy(job->poser.sampler);
    vfr_free(&(VfrAllocator){0}, job->poser.vertices.items);
    job->poser = (Poser){0};
}

bool job_pose_mesh(Job *job, VfrTileMesh *mesh, VfrError *error) {
    const VfrWorld *world = job->world;
    Poser *poser = &job->poser;
    if (!world->motion || world->tick == VFR_AT_REST || !mesh->triangle_count) return true;
    if (!VFR_RESERVE(&(VfrAllocator){0}, poser->vertices, mesh->vertex_count)) return VFR_FAIL_MEMORY(error);
    VfrMoment moment = vfr_moment(poser->sampler, world->motion, world->edits, world->tick);
    VfrFloatMode host_mode = vfr_float_mode_enter();
    vfr_pose_mesh(&moment, mesh, poser->vertices.items, NULL);
    vfr_float_mode_leave(host_mode);
    poser->hash_change -= vfr_hash_tile(mesh);
    mesh->vertices = poser->vertices.items;
    poser->hash_change += vfr_hash_tile(mesh);
    return true;
}
