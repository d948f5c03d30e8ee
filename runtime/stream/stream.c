#include "runtime/stream/stream.h"

#include "runtime/base/float_mode.h"

// A host that stops polling stops the planning, so that transactions do not pile up.
enum { STEPS_IN_HOST_JOB = 8, MOST_UNPOLLED = 1024 };

static bool can_plan(const VfrStream *stream) {
    return stream->needs_planning && !stream->is_planning;
}

static bool has_work(const VfrStream *stream) {
    return !stream->is_closing && (can_plan(stream) || stream->queues[VFR_LAYER_VIEW] ||
                                   stream->queues[VFR_LAYER_COLLISION] || stream->parked);
}

static void give_back(VfrStream *stream, VfrJob *job) {
    job->right = stream->returned;
    stream->returned = job;
    stream->needs_planning = true;
}

static void unpark(VfrStream *stream) {
    stream->queues[VFR_LAYER_VIEW] = vfr_merge_jobs(stream->queues[VFR_LAYER_VIEW], stream->parked);
    stream->parked = NULL;
}

// Takes a whole heap out of the queues.
static VfrJob *recall(VfrStream *stream, VfrLayer layer) {
    if (layer == VFR_LAYER_VIEW) unpark(stream);
    VfrJob *heap = stream->queues[layer];
    stream->queues[layer] = NULL;
    return heap;
}

static void take_heap(VfrPlanner *planner, VfrJob *heap) {
    for (VfrJob *job; (job = vfr_pop_job(&heap));) vfr_planner_take(planner, job);
}

static void take_list(VfrPlanner *planner, VfrJob *list) {
    for (VfrJob *job = list, *next; job; job = next) next = job->right, vfr_planner_take(planner, job);
}

// Returns the jobs that are cancelled.
static VfrJob *tell_planner(VfrStream *stream) {
    VfrPlanner *planner = &stream->planner;
    VfrJob *cancelled = NULL;
    for (int layer = 0; layer < VFR_LAYERS; layer++) {
        if (planner->wants_jobs_back[layer])
            cancelled = vfr_merge_jobs(cancelled, recall(stream, (VfrLayer)layer));
        planner->wants_jobs_back[layer] = false;
    }
    if (stream->may_retry) planner->has_failed = stream->may_retry = false;
    if (stream->lacks_memory) vfr_planner_fail_memory(planner);
    stream->lacks_memory = false;
    planner->is_held_back = stream->unpolled_views > 0;
    if (stream->unpolled >= MOST_UNPOLLED) return cancelled;
    planner->has_new_edits |= planner->news != stream->news;
    planner->news = stream->news;
    if (!stream->has_new_eyes) return cancelled;
    if (!vfr_copy_eyes(&planner->eyes, &stream->eyes, &stream->pages.allocator)) {
        vfr_planner_fail_memory(planner);
        return cancelled;
    }
    planner->has_new_eyes = true;
    stream->has_new_eyes = false;
    return vfr_merge_jobs(cancelled, recall(stream, VFR_LAYER_COLLISION));
}

static void hear_planner(VfrStream *stream) {
    VfrPlanner *planner = &stream->planner;
    for (int layer = 0; layer < VFR_LAYERS; layer++) {
        stream->queues[layer] = vfr_merge_jobs(stream->queues[layer], planner->new_jobs[layer]);
        planner->new_jobs[layer] = NULL;
    }
    for (VfrChange *change = planner->changes.first; change; change = change->next) {
        stream->outbox_end = *(stream->outbox ? &stream->outbox_end->next : &stream->outbox) = change;
        stream->unpolled++;
        stream->unpolled_views += change->ends_round;
    }
    planner->changes.first = NULL;
    if (planner->has_failed && !stream->may_retry) stream->has_error = true, stream->error = planner->error;
    stream->is_settled = vfr_planner_is_settled(planner);
    stream->is_held_back = planner->is_held_back && planner->is_view_due;
    stream->shown_news = planner->shown_news;
    for (int layer = 0; layer < VFR_LAYERS; layer++)
        stream->needs_planning |= planner->wants_jobs_back[layer] &&
                                  (stream->queues[layer] || (layer == VFR_LAYER_VIEW && stream->parked));
    stream->needs_planning |= planner->has_more_to_do || (stream->is_held_back && !stream->unpolled_views);

    VfrCounters *counters = &stream->counters;
    const VfrCounters *totals = &planner->changes.totals;
    counters->tiles = totals->tiles, counters->triangles = totals->triangles,
    counters->vertices = totals->vertices;
    counters->hash = totals->hash, counters->collision_tiles = totals->collision_tiles;
    counters->queued = planner->busy[VFR_LAYER_VIEW] + planner->busy[VFR_LAYER_COLLISION];
    counters->structure_bytes =
        (planner->trees[0].node_count + planner->trees[1].node_count) * sizeof(VfrNode) +
        (totals->tiles + totals->collision_tiles) * sizeof(VfrStoredTile);
    counters->coarsening = planner->coarsening;
}

static void plan(VfrStream *stream) {
    VfrJob *returned = stream->returned, *cancelled = tell_planner(stream);
    VfrChange *spent = stream->spent;
    stream->returned = NULL, stream->spent = NULL;
    stream->needs_planning = false;
    stream->is_planning = true;
    vfr_stream_unlock(stream);
    vfr_changes_release(&stream->pages, spent);
    take_heap(&stream->planner, cancelled);
    take_list(&stream->planner, returned);
    vfr_planner_advance(&stream->planner);
    vfr_lock(&stream->lock);
    hear_planner(stream);
    stream->is_planning = false;
    vfr_wake(&stream->lock);
}

typedef enum { JOB_DONE, JOB_LAID_OUT, JOB_PARKED, JOB_FAILED } Outcome;

static Outcome run_in_district(VfrStream *stream, VfrJob *job, VfrBench *bench, bool may_wait,
                               VfrError *error) {
    VfrLease lease = {.world = vfr_atlas_home(stream->atlas)};
    if (vfr_needs_district(job) &&
        !vfr_atlas_lease_tile(stream->atlas, job->own.key, may_wait, &lease, error))
        return JOB_FAILED;
    if (!lease.world) return JOB_PARKED;
    job->is_done = vfr_run_job(job, lease.world, bench, &stream->pages, error);
    Outcome outcome = !job->is_done ? JOB_FAILED : lease.is_new ? JOB_LAID_OUT : JOB_DONE;
    vfr_atlas_release(stream->atlas, &lease);
    return outcome;
}

static void run(VfrStream *stream, VfrJob *job, bool may_wait) {
    VfrBench *bench = stream->idle_benches;
    if (bench) stream->idle_benches = bench->next;
    size_t size = bench ? vfr_bench_size(bench) : 0;
    vfr_stream_unlock(stream);
    VfrError error;
    if (!bench && !(bench = vfr_bench_create(vfr_atlas_home(stream->atlas)))) (void)VFR_FAIL_MEMORY(&error);
    Outcome outcome = bench ? run_in_district(stream, job, bench, may_wait, &error) : JOB_FAILED;
    vfr_lock(&stream->lock);
    if (bench) {
        VfrSampler *sampler = vfr_mesher_sampler(bench->mesher);
        stream->counters.field_evaluations += sampler->field_evaluations;
        sampler->field_evaluations = 0;
        stream->counters.scratch_bytes += vfr_bench_size(bench) - size;
        bench->next = stream->idle_benches;
        stream->idle_benches = bench;
    }
    stream->counters.tiles_made += job->result != NULL;
    job->is_broken = outcome == JOB_FAILED && error.status != VFR_ERROR_MEMORY;
    stream->lacks_memory |= outcome == JOB_FAILED && !job->is_broken;
    if (job->is_broken && !stream->has_error) stream->has_error = true, stream->error = error;
    if (outcome == JOB_LAID_OUT || may_wait) unpark(stream);
    if (outcome == JOB_PARKED)
        stream->parked = vfr_merge_jobs(stream->parked, job);
    else
        give_back(stream, job);
}

bool vfr_stream_step(VfrStream *stream) {
    if (!has_work(stream)) return false;
    VfrFloatMode host_mode = vfr_float_mode_enter();
    if (can_plan(stream))
        plan(stream);
    else if (stream->queues[VFR_LAYER_COLLISION])
        run(stream, vfr_pop_job(&stream->queues[VFR_LAYER_COLLISION]), true);
    else if (stream->queues[VFR_LAYER_VIEW])
        run(stream, vfr_pop_job(&stream->queues[VFR_LAYER_VIEW]), false);
    else
        run(stream, vfr_pop_job(&stream->parked), true);
    vfr_float_mode_leave(host_mode);
    return true;
}

static void serve(void *argument) {
    VfrStream *stream = argument;
    vfr_lock(&stream->lock);
    while (!stream->is_closing)
        if (!vfr_stream_step(stream)) vfr_wait(&stream->lock);
    vfr_unlock(&stream->lock);
}

// The job hands its place on to another while there is work, so the stream cannot be freed in between.
static void serve_host(void *argument) {
    VfrStream *stream = argument;
    vfr_lock(&stream->lock);
    for (int i = 0; i < STEPS_IN_HOST_JOB && vfr_stream_step(stream); i++) continue;
    bool goes_on = has_work(stream);
    stream->submitted -= !goes_on;
    vfr_wake(&stream->lock);
    vfr_unlock(&stream->lock);
    if (goes_on) stream->jobs.submit(stream->jobs.context, serve_host, stream);
}

void vfr_stream_unlock(VfrStream *stream) {
    VfrJobSystem jobs = stream->jobs;
    bool is_wanted = has_work(stream),
         submits = is_wanted && jobs.submit && stream->submitted < stream->workers;
    stream->submitted += submits;
    vfr_unlock(&stream->lock);
    if (is_wanted) vfr_wake(&stream->lock);
    if (submits) jobs.submit(jobs.context, serve_host, stream);
}

VfrPollResult vfr_stream_take(VfrStream *stream, VfrTransaction *transaction, VfrError *error) {
    if (stream->polled) stream->polled->next = stream->spent, stream->spent = stream->polled;
    VfrChange *change = stream->polled = stream->outbox;
    if (change) {
        stream->outbox = change->next;
        change->next = NULL;
        stream->unpolled_views -= change->ends_round;
        stream->needs_planning |=
            stream->unpolled-- == MOST_UNPOLLED || (stream->is_held_back && !stream->unpolled_views);
        *transaction = change->transaction;
        return VFR_POLL_CHANGED;
    }
    if (stream->has_error) {
        if (error) *error = stream->error;
        stream->has_error = false;
        stream->may_retry = stream->needs_planning = true;
        return VFR_POLL_FAILED;
    }
    return stream->is_settled && !stream->needs_planning && !stream->is_planning ? VFR_POLL_SETTLED
                                                                                 : VFR_POLL_WORKING;
}

static void hear_of_edit(void *context) {
    VfrStream *stream = context;
    vfr_lock(&stream->lock);
    stream->news++;
    stream->needs_planning = true;
    vfr_stream_unlock(stream);
}

VfrStream *vfr_stream_open(VfrAtlas *atlas, const VfrStreamDefinition *settings, VfrError *error) {
    const VfrWorld *home = vfr_atlas_home(atlas);
    uint32_t threads = settings->jobs.submit ? 0 : settings->workers;
    VfrStream *stream = vfr_allocate(&home->allocator, 1, sizeof *stream + threads * sizeof(VfrThread));
    if (!stream) return (void)VFR_FAIL_MEMORY(error), NULL;
    stream->atlas = atlas;
    stream->jobs = settings->jobs;
    stream->workers = settings->workers;
    stream->is_settled = true;
    stream->counters.coarsening = 1;
    vfr_lock_start(&stream->lock);
    vfr_pages_start(&stream->pages, &home->allocator);
    VfrFloatMode host_mode = vfr_float_mode_enter();

    vfr_planner_start(&stream->planner, atlas, &stream->pages, settings);
    const VfrEdits *first_edits = stream->planner.edits;
    vfr_float_mode_leave(host_mode);
    stream->listener = (VfrListener){hear_of_edit, stream, NULL};
    vfr_atlas_add_listener(atlas, &stream->listener);
    // Another thread may have edited before the listener was there.
    const VfrEdits *edits = vfr_atlas_hold_edits(atlas);
    if (edits != first_edits) hear_of_edit(stream);
    vfr_edits_release(edits);
    for (; stream->thread_count < threads; stream->thread_count++) {
        if (vfr_thread_start(&stream->threads[stream->thread_count], serve, stream)) continue;
        vfr_stream_close(stream);
        return (void)VFR_FAIL(error, VFR_ERROR_SYSTEM, "the system refused to start %u threads", threads),
               NULL;
    }
    return stream;
}

void vfr_stream_close(VfrStream *stream) {
    VfrAllocator allocator = stream->pages.allocator;
    vfr_atlas_remove_listener(stream->atlas, &stream->listener);
    vfr_lock(&stream->lock);
    stream->is_closing = true;
    vfr_wake(&stream->lock);
    while (stream->submitted) vfr_wait(&stream->lock);
    vfr_unlock(&stream->lock);
    for (uint32_t i = 0; i < stream->thread_count; i++) vfr_thread_join(&stream->threads[i]);

    stream->planner.state = VFR_ROUND_ABANDONED;
    for (int layer = 0; layer < VFR_LAYERS; layer++)
        take_heap(&stream->planner, recall(stream, (VfrLayer)layer));
    take_list(&stream->planner, stream->returned);
    vfr_changes_release(&stream->pages, stream->outbox);
    vfr_changes_release(&stream->pages, stream->polled);
    vfr_changes_release(&stream->pages, stream->spent);
    vfr_planner_end(&stream->planner);
    for (VfrBench *bench = stream->idle_benches, *next; bench; bench = next)
        next = bench->next, vfr_bench_destroy(bench, &allocator);
    vfr_pages_end(&stream->pages);
    vfr_lock_end(&stream->lock);
    vfr_free(&allocator, stream->eyes.items);
    vfr_free(&allocator, stream->generations.items);
    vfr_free(&allocator, stream);
}
