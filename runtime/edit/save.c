#include "runtime/edit/save.h"

#include <string.h>

// Replaying an edit takes about as long as reading this many marks, and writing them.
enum { LEAST_RECORDS = 64, MARKS_FOR_RECORD = 128, HASH_BYTES = 4 };

bool vfr_explain_failure(VfrError *error, const char *verb, const char *path) {
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);
    // The end of a long path says most, and the cause must still fit.
    size_t skipped = path && strlen(path) > 200 ? strlen(path) - 200 : 0;
    if (path)
        return VFR_FAIL(error, error->status, "cannot %s `%s%s`: %s", verb, skipped ? "..." : "",
                        path + skipped, cause);
    return VFR_FAIL(error, error->status, "cannot %s: %s", verb, cause);
}

static size_t records_between_states(const VfrLedger *ledger) {
    return LEAST_RECORDS + ledger->edits->mark_count / MARKS_FOR_RECORD;
}

// In another cave an edit may be impossible, or conflict, and is then passed over.
static bool replay(VfrWork *work, VfrReader *record, VfrIntake *intake, VfrLedger *ledger) {
    VfrCommand command;
    if (!vfr_read_command(record, &command, work->error)) return false;
    uint32_t hash = (uint32_t)vfr_read_fixed(record, HASH_BYTES), material = command.material;
    bool is_carried = intake->report.was_carried_over;
    vfr_take_in_command(intake, &command);
    intake->report.without_material += command.material == VFR_OWN_ROCK && material != VFR_OWN_ROCK;
    VfrChange change = {0};
    bool done = vfr_prepare_change(work, ledger, &command, &change) &&
                (change.refusal || vfr_complete_change(work, ledger, &change));
    bool is_made = done && !change.refusal;
    if (is_made) vfr_make_change(ledger, &change, work->allocator);
    vfr_change_free(&change, work->allocator);
    vfr_arena_free(&work->scratch);
    if (!done && (!is_carried ||
                  (work->error->status != VFR_ERROR_ARGUMENT && work->error->status != VFR_ERROR_LIMIT)))
        return false;
    if (!is_carried)
        return (is_made && (uint32_t)ledger->edits->hash == hash) ||
               VFR_FAIL(work->error, VFR_ERROR_STALE,
                        "its last edits do not do what they did when they were saved");
    intake->report.dropped_edits += !is_made;
    ((VfrEdits *)ledger->edits)->revision += !is_made; // the ledger alone has this snapshot
    return true;
}

bool vfr_save_load(VfrWork *work, VfrSave *save, const VfrSaveDefinition *definition, VfrIntake *intake,
                   VfrLedger *ledger) {
    VfrContents contents;
    *ledger = (VfrLedger){0};
    if (!vfr_journal_open(&save->journal, definition->path, !definition->is_read_only, &contents,
                          work->allocator, work->error))
        return false;
    save->is_open = true, save->geometry = intake->geometry;
    bool done = !contents.bytes ||
                vfr_read_state(work, contents.state.at, vfr_bytes_left(&contents.state), intake, ledger);
    for (VfrReader record; done && vfr_next_record(&contents, &record);)
        done = replay(work, &record, intake, ledger);
    intake->report.dropped_bytes = contents.dropped_bytes;
    if (done && ledger->edits) save->next_state = records_between_states(ledger);
    vfr_free(work->allocator, contents.bytes);
    if (!done || definition->is_read_only) vfr_save_close(save);
    return done;
}

void vfr_save_close(VfrSave *save) {
    if (save->is_open) vfr_journal_close(&save->journal);
    save->is_open = false;
}

bool vfr_save_store_state(VfrWork *work, VfrSave *save, const VfrLedger *ledger) {
    if (!save->is_open) return true;
    VfrWriter writer = {.allocator = work->allocator};
    bool done = (vfr_write_state(&writer, ledger, &vfr_atlas_home(work->atlas)->layout, save->geometry) ||
                 VFR_FAIL_MEMORY(work->error)) &&
                vfr_journal_restart(&save->journal, writer.bytes.items, writer.bytes.count, work->error);
    vfr_free(work->allocator, writer.bytes.items);
    save->next_state = save->journal.record_count + records_between_states(ledger);
    return done;
}

bool vfr_save_store_change(VfrWork *work, VfrSave *save, const VfrChange *change) {
    if (!save->is_open) return true;
    uint8_t bytes[VFR_MOST_EDIT_BYTES + HASH_BYTES];
    _Static_assert(sizeof bytes <= VFR_MOST_RECORD_BYTES, "an edit must fit in a record");
    VfrWriter writer = {.bytes = {bytes, 0, sizeof bytes}};
    vfr_write_command(&writer, &change->command);
    vfr_write_fixed(&writer, change->effect.draft->hash, HASH_BYTES);
    return vfr_journal_append(&save->journal, bytes, writer.bytes.count, work->error) ||
           vfr_explain_failure(work->error, "save the edit", NULL);
}

void vfr_save_tidy(VfrWork *work, VfrSave *save, const VfrLedger *ledger) {
    if (!save->is_open || save->journal.record_count < save->next_state) return;
    VfrError unwanted, *error = work->error;
    work->error = &unwanted;
    vfr_save_store_state(work, save, ledger);
    work->error = error;
}
