// --save: the cave that a command works on, with a save's edits.
#include "compiler/cli/job.h"
#include "runtime/api/handles.h"

#include <inttypes.h>

static void report_save(Job *job, const VfrSaveReport *report) {
    VfrEditState state = {0};
    vfr_edit_state(job->cave, &state, NULL);
    cJSON *object = cJSON_AddObjectToObject(job->result, "save");
    cJSON_AddNumberToObject(object, "revision", (double)state.revision);
    put_hash(object, "hash", state.hash);
    cJSON_AddBoolToObject(object, "carried_over", report->was_carried_over);
    if (report->dropped_bytes)
        diagnose(&job->session.diagnostics, E_SAVE, (Span){0},
                 "`%s` ends in %" PRIu64 " bytes of a write that was cut short, which are left out",
                 job->options.save, report->dropped_bytes)
            ->is_warning = true;
    if (!report->was_carried_over) return;
    cJSON_AddNumberToObject(object, "dropped_edits", (double)report->dropped_edits);
    cJSON_AddNumberToObject(object, "without_material", (double)report->without_material);
    cJSON_AddNumberToObject(object, "broken_formations", (double)report->broken_formations);
    diagnose(&job->session.diagnostics, E_SAVE, (Span){0},
             "`%s` is carried over, with its holes and fills where they were; edits dropped: %" PRIu64
             ", fills whose material is gone: %" PRIu64 ", formations broken by old holes: %" PRIu64,
             job->options.save, report->dropped_edits, report->without_material, report->broken_formations)
        ->is_warning = true;
}

bool job_refuse_save(Job *job, const VfrError *error) {
    diagnose(&job->session.diagnostics, E_SAVE, (Span){0}, "%s%s", error->message,
             error->status == VFR_ERROR_STALE
                 ? "; give what it was made with, or --carry-over to take it into this cave"
                 : "");
    return false;
}

bool job_open_cave(Job *job, bool writes) {
    if (job->cave) return true;
    VfrWorldDefinition world = job_world_definition(job);
    VfrError error;
    if (!(job->cave = vfr_cave_from_world(&world, &error))) return job_fail(job, &error);
    if (job->options.has_time) vfr_set_tick(job->cave, job->options.tick, NULL);
    VfrSaveDefinition save = vfr_default_save();
    save.path = job->options.save, save.is_read_only = !writes, save.carries_over = job->options.carries_over;
    VfrSaveReport report = {.size = sizeof report};
    if (!save.path) return true;
    if (vfr_save_open(job->cave, &save, &report, &error)) return report_save(job, &report), true;
    return job_refuse_save(job, &error);
}

bool job_edit_world(const Job *job, VfrWorld *world, VfrError *error) {
    if (!job->options.save) return true;
    // Nothing edits this cave, so its atlas or the world holds the snapshot for as long as the job lasts.
    const VfrEdits *edits = vfr_atlas_hold_edits(job->cave->atlas);
    bool has_water = vfr_add_local_water(world, &edits);
    vfr_edits_release(world->edits = edits);
    if (!has_water) return VFR_FAIL_MEMORY(error);
    VfrLayout *layout = &world->layout;
    size_t kept = 0;
    for (size_t i = 0; i < layout->markers.count; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        if (!vfr_edits_is_gone(edits, marker->id, &VFR_POINT_BOX(marker->position)))
            layout->markers.items[kept++] = *marker;
    }
    layout->markers.count = kept;
    return true;
}

bool job_apply_save(Job *job) {
    VfrError error;
    return !job->options.save ||
           (job_open_cave(job, false) && (job_edit_world(job, job->world, &error) || job_fail(job, &error)));
}
