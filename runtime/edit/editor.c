// Each call prepares all that can fail, writes to the save, and only then changes anything.
#include "runtime/edit/editor.h"

#include "runtime/base/hash.h"
#include "runtime/base/thread.h"
#include "runtime/edit/identity.h"
#include "runtime/edit/moving.h"
#include "runtime/edit/save.h"
#include "runtime/water/refill.h"

typedef struct {
    VfrCommand command;
    uint64_t first_order; // past all confirmed marks, and the same each time that it is applied
} Provisional;

struct VfrEditor {
    VfrAtlas *atlas;
    VfrLock lock; // guards the rest
    VfrMesher *mesher;
    uint64_t geometry;
    VfrLedger ledger; // with no snapshot until the first use
    VFR_ARRAY(Provisional) provisional;
    uint64_t provisional_serial;
    VfrSave save;
};

VfrEditor *vfr_editor_create(VfrAtlas *atlas) {
    VfrEditor *editor = vfr_allocate(&vfr_atlas_home(atlas)->allocator, 1, sizeof *editor);
    if (!editor) return NULL;
    editor->atlas = atlas;
    vfr_lock_start(&editor->lock);
    return editor;
}

void vfr_editor_destroy(VfrEditor *editor) {
    if (!editor) return;
    const VfrAllocator *allocator = &vfr_atlas_home(editor->atlas)->allocator;
    vfr_mesher_destroy(editor->mesher);
    vfr_save_close(&editor->save);
    vfr_ledger_free(&editor->ledger, allocator);
    vfr_free(allocator, editor->provisional.items);
    vfr_lock_end(&editor->lock);
    vfr_free(allocator, editor);
}

// Call `end_work` whether or not this succeeds.
static bool start_work(VfrEditor *editor, VfrWork *work, VfrError *error) {
    const VfrWorld *home = vfr_atlas_home(editor->atlas);
    vfr_lock(&editor->lock);
    if (!editor->mesher) editor->mesher = vfr_mesher_create(home);
    *work = (VfrWork){
        editor->atlas, &home->allocator, home->layout.cell, editor->mesher, {.allocator = home->allocator},
        .error = error};
    if (editor->ledger.edits) return true;
    editor->geometry = vfr_hash_geometry(editor->atlas);
    return (editor->mesher && vfr_ledger_start(&editor->ledger, home)) || VFR_FAIL_MEMORY(error);
}

static bool end_work(VfrEditor *editor, VfrWork *work, bool done) {
    vfr_unlock(&editor->lock);
    vfr_arena_free(&work->scratch);
    return done;
}

static bool is_pending(const Provisional *provisional, const VfrLedger *ledger, uint64_t ended_id) {
    return provisional->command.id != ended_id && !vfr_id_set_has(&ledger->ids, provisional->command.id);
}

// A snapshot with no pools yet has never been shown, so no other thread can see it.
static bool refill(VfrWork *work, const VfrEdits *next) {
    if (vfr_atlas_home(work->atlas)->layout.is_partial) return true; // each district floods its own
    const VfrEdits *shown = vfr_atlas_hold_edits(work->atlas);
    bool done = vfr_refill((VfrEdits *)next, shown, vfr_atlas_near(work->atlas));
    vfr_edits_release(shown);
    return done || VFR_FAIL_MEMORY(work->error);
}

// Applies the provisional edits that are still pending on top of a snapshot, and gives a hold on the result.
static const VfrEdits *add_provisional(VfrEditor *editor, VfrWork *work, const VfrEdits *confirmed,
                                       const VfrLedger *ledger, uint64_t ended_id) {
    const VfrEdits *shown = vfr_edits_hold(confirmed);
    for (size_t i = 0; shown && i < editor->provisional.count; i++) {
        const Provisional *provisional = &editor->provisional.items[i];
        if (!is_pending(provisional, ledger, ended_id)) continue;
        VfrChange change = {0};
        bool done = vfr_prepare_marks(work, shown, &provisional->command, provisional->first_order, &change);
        // One that confirmed edits have left no room for, as with fixed cuts, must not keep them out.
        if (done || work->error->status != VFR_ERROR_LIMIT) {
            vfr_edits_release(shown);
            shown = done ? vfr_edits_hold(change.effect.draft) : NULL;
        }
        vfr_change_free(&change, work->allocator);
    }
    if (shown && !refill(work, shown)) return vfr_edits_release(shown), NULL;
    return shown;
}

static void show(VfrEditor *editor, const VfrEdits *shown, uint64_t ended_id) {
    size_t kept = 0;
    for (size_t i = 0; i < editor->provisional.count; i++)
        if (is_pending(&editor->provisional.items[i], &editor->ledger, ended_id))
            editor->provisional.items[kept++] = editor->provisional.items[i];
    editor->provisional.count = kept;
    vfr_atlas_set_edits(editor->atlas, shown);
}

static bool has_provisional(const VfrEditor *editor, uint64_t id) {
    for (size_t i = 0; i < editor->provisional.count; i++)
        if (editor->provisional.items[i].command.id == id) return true;
    return false;
}

static uint64_t next_provisional_order(const VfrEditor *editor) {
    return (VFR_MOST_REVISION + 1 + editor->provisional_serial) * VFR_ORDERS_IN_REVISION;
}

static bool prepare_provisional(VfrEditor *editor, VfrWork *work, const VfrCommand *command,
                                VfrChange *change) {
    if (!command->id || !vfr_leaves_marks(command))
        return VFR_FAIL(work->error, VFR_ERROR_ARGUMENT,
                        "a provisional edit is a dig or a fill, and needs an id");
    change->refusal =
        has_provisional(editor, command->id) ? VFR_DUPLICATE : vfr_check_turn(&editor->ledger, command);
    if (change->refusal) return true;
    if (editor->provisional.count == VFR_MOST_PROVISIONAL_EDITS)
        return VFR_FAIL(work->error, VFR_ERROR_LIMIT,
                        "%d provisional edits wait for an answer, which is the limit",
                        VFR_MOST_PROVISIONAL_EDITS);
    change->command = *command;
    const VfrEdits *shown = vfr_atlas_hold_edits(editor->atlas);

    bool done = vfr_prepare_marks(work, shown ? shown : editor->ledger.edits, command,
                                  next_provisional_order(editor), change);
    vfr_edits_release(shown);
    return done;
}

static bool make_provisional(VfrEditor *editor, VfrWork *work, const VfrChange *change) {
    Provisional provisional = {change->command, next_provisional_order(editor)};
    if (!refill(work, change->effect.draft)) return false;
    if (!VFR_PUSH(work->allocator, editor->provisional, provisional)) return VFR_FAIL_MEMORY(work->error);
    editor->provisional_serial++;
    vfr_atlas_set_edits(editor->atlas, change->effect.draft);
    return true;
}

static bool make_confirmed(VfrEditor *editor, VfrWork *work, VfrChange *change) {
    if (!vfr_complete_change(work, &editor->ledger, change)) return false;
    const VfrEdits *shown =
        add_provisional(editor, work, change->effect.draft, &editor->ledger, change->command.id);
    bool done = shown && vfr_save_store_change(work, &editor->save, &editor->ledger, change);
    if (done) {
        vfr_make_change(&editor->ledger, change, work->allocator);
        show(editor, shown, change->command.id);
        vfr_save_tidy(work, &editor->save, &editor->ledger);
    }
    vfr_edits_release(shown);
    return done;
}

static VfrEditReason judge(VfrWork *work, const VfrChange *change, const VfrEdit *edit) {
    if (change->refusal) return change->refusal;
    VfrMoment moment = vfr_moment_of(work, change->effect.draft, &change->command);
    for (size_t i = 0; i < edit->body_count; i++)
        if (vfr_would_bury(&change->effect, &moment, &edit->bodies[i], work->cell)) return VFR_WOULD_BURY;
    return edit->refuses_clipping || vfr_is_cut(work, &change->command) ? change->effect.clipping
                                                                        : VFR_NO_REASON;
}

static VfrEditState state_of(const VfrEditor *editor) {
    const VfrEdits *edits = editor->ledger.edits;
    return (VfrEditState){edits->revision, vfr_hash_mix(editor->geometry, edits->hash),
                          editor->provisional.count};
}

static void report(const VfrEditor *editor, const VfrChange *change, uint64_t revision, double cell,
                   VfrEditResult *result) {
    const VfrEffect *effect = &change->effect;
    bool is_refused = change->refusal != VFR_NO_REASON;
    VfrEditState state = state_of(editor);
    result->outcome = is_refused ? VFR_REFUSED : effect->clipping ? VFR_CLIPPED : VFR_APPLIED;
    result->reason = is_refused ? change->refusal : effect->clipping;
    result->other_id = change->other_id;
    result->revision = state.revision, result->hash = state.hash;
    result->bounds = is_refused ? (VfrBox){{0}, {0}}
                                : vfr_box_in_motion(vfr_atlas_near(editor->atlas)->motion, &change->bounds);
    result->wave = is_refused ? 0 : (double)effect->wave / VFR_FULL_WAVE;
    double volume = is_refused ? 0 : cell * cell * cell;
    for (int i = 0; i < VFR_MATERIAL_SLOTS; i++) {
        result->removed[i] = (double)(int64_t)effect->removed.points[i] * volume;
        result->added[i] = (double)(int64_t)effect->added.points[i] * volume;
    }
    result->debris_count = is_refused ? 0 : effect->debris.count;
    for (size_t i = 0; i < VFR_MIN(result->debris_count, result->debris_capacity); i++)
        result->debris[i] = effect->debris.items[i];
    VfrWriter writer = {.bytes = {result->bytes, 0, sizeof result->bytes}};
    if (state.revision > revision) {
        vfr_write_command(&writer, &change->command);
        result->id = vfr_id_at(&change->command, revision);
    }
    result->byte_count = writer.bytes.count;
}

bool vfr_editor_apply(VfrEditor *editor, const VfrCommand *command, const VfrEdit *edit,
                      VfrEditResult *result, VfrError *error) {
    VfrWork work;
    if (!start_work(editor, &work, error)) return end_work(editor, &work, false);
    uint64_t revision = editor->ledger.edits->revision;
    VfrChange change = {0};
    bool done = edit->is_provisional ? prepare_provisional(editor, &work, command, &change)
                                     : vfr_prepare_change(&work, &editor->ledger, command, &change);
    if (done && !(change.refusal = judge(&work, &change, edit)) && !edit->is_dry_run)
        done = edit->is_provisional ? make_provisional(editor, &work, &change)
                                    : make_confirmed(editor, &work, &change);
    if (done && result) {
        result->id = command->id;
        report(editor, &change, revision, work.cell, result);
    }
    vfr_change_free(&change, work.allocator);
    return end_work(editor, &work, done);
}

bool vfr_editor_drop(VfrEditor *editor, uint64_t id, VfrError *error) {
    VfrWork work;
    if (!start_work(editor, &work, error)) return end_work(editor, &work, false);
    if (!has_provisional(editor, id))
        return end_work(editor, &work, VFR_FAIL(error, VFR_ERROR_STALE, "no provisional edit has this id"));
    const VfrEdits *shown = add_provisional(editor, &work, editor->ledger.edits, &editor->ledger, id);
    if (shown) show(editor, shown, id);
    vfr_edits_release(shown);
    return end_work(editor, &work, shown != NULL);
}

bool vfr_editor_state(VfrEditor *editor, VfrEditState *state, VfrError *error) {
    VfrWork work;
    bool done = start_work(editor, &work, error);
    if (done) *state = state_of(editor);
    return end_work(editor, &work, done);
}

bool vfr_editor_write(VfrEditor *editor, VfrWriter *writer, VfrError *error) {
    VfrWork work;
    bool done =
        start_work(editor, &work, error) &&
        (vfr_write_state(writer, &editor->ledger, &vfr_atlas_home(editor->atlas)->layout, editor->geometry) ||
         VFR_FAIL_MEMORY(error));
    return end_work(editor, &work, done);
}

// Swaps the editor's ledger with another.
static bool adopt(VfrEditor *editor, VfrWork *work, VfrLedger *ledger, bool must_store) {
    const VfrEdits *shown = add_provisional(editor, work, ledger->edits, ledger, 0);
    bool done = shown && (!must_store || vfr_save_store_state(work, &editor->save, ledger));
    if (done) {
        VfrLedger old = editor->ledger;
        editor->ledger = *ledger, *ledger = old;
        show(editor, shown, 0);
    }
    vfr_edits_release(shown);
    return done;
}

bool vfr_editor_read(VfrEditor *editor, const void *bytes, size_t size, VfrError *error) {
    VfrWork work;
    VfrLedger ledger = {0};
    bool done = start_work(editor, &work, error) &&
                vfr_read_state(&work, bytes, size, &(VfrIntake){.geometry = editor->geometry}, &ledger) &&
                adopt(editor, &work, &ledger, true);
    vfr_ledger_free(&ledger, work.allocator);
    return end_work(editor, &work, done || vfr_explain_failure(error, "take the snapshot", NULL));
}

static bool open_save(VfrEditor *editor, VfrWork *work, const VfrSaveDefinition *definition,
                      VfrIntake *intake) {
    VfrLedger ledger;
    bool done = vfr_save_load(work, &editor->save, definition, intake, &ledger);
    intake->report.was_created = !ledger.edits && !definition->is_read_only;
    if (done && !ledger.edits)
        done = vfr_save_store_state(work, &editor->save, &editor->ledger);
    else if (done && editor->ledger.edits->revision)
        done =
            VFR_FAIL(work->error, VFR_ERROR_ARGUMENT, "the cave has edits of its own, which would be lost");
    else if (done)
        done = adopt(editor, work, &ledger, intake->report.was_carried_over);
    vfr_ledger_free(&ledger, work->allocator);
    if (!done) vfr_save_close(&editor->save);
    return done;
}

bool vfr_editor_open(VfrEditor *editor, const VfrSaveDefinition *definition, VfrSaveReport *report,
                     VfrError *error) {
    VfrWork work;
    if (!start_work(editor, &work, error)) return end_work(editor, &work, false);
    VfrIntake intake = {editor->geometry, .may_carry_over = definition->carries_over,
                        .report.size = sizeof *report};
    bool done = editor->save.is_open ? VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the cave has a save already")
                                     : open_save(editor, &work, definition, &intake);
    *report = intake.report;
    return end_work(editor, &work, done || vfr_explain_failure(error, "open the save", definition->path));
}
