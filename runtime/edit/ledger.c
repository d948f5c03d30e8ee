#include "runtime/edit/ledger.h"

#include "runtime/base/vector.h"

#include <string.h>

bool vfr_ledger_start(VfrLedger *ledger, const VfrWorld *home) {
    VfrBox limit = vfr_limit_of_edits(&home->layout);
    *ledger = (VfrLedger){.edits = vfr_edits_create(&limit, &home->allocator)};
    return ledger->edits != NULL;
}

bool vfr_ledger_reserve_entry(VfrLedger *ledger, const VfrAllocator *allocator) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    return VFR_RESERVE(allocator, ledger->entries, ledger->entries.count + 1);
}

static void free_entry(VfrEntry *entry, const VfrAllocator *allocator) {
    vfr_release_marks(&entry->marks, allocator);
    vfr_free(allocator, entry);
}

static void free_merges(VfrMergeList *merges, const VfrAllocator *allocator) {
    for (size_t i = 0; i < merges->count; i++) vfr_merge_free(&merges->items[i], allocator);
    vfr_free(allocator, merges->items);
}

void vfr_ledger_free(VfrLedger *ledger, const VfrAllocator *allocator) {
    for (size_t i = 0; i < ledger->entries.count; i++) free_entry(ledger->entries.items[i], allocator);
    vfr_free(allocator, (void *)ledger->entries.items);
    free_merges(&ledger->merges, allocator);
    vfr_id_set_free(&ledger->ids, allocator);
    vfr_edits_release(ledger->edits);
    *ledger = (VfrLedger){0};
}

void vfr_change_free(VfrChange *change, const VfrAllocator *allocator) {
    vfr_effect_free(&change->effect, allocator);
    vfr_edits_release(change->effect.draft);
    free_merges(&change->merges, allocator);
    vfr_free(allocator, change->new_entry);
}

static uint64_t id_of(const VfrEntry *entry) {
    return vfr_id_at(&entry->command, entry->made);
}

bool vfr_prepare_marks(VfrWork *work, const VfrEdits *before, const VfrCommand *command, uint64_t first_order,
                       VfrChange *change) {
    change->effect.next_order = first_order;
    if (!(change->effect.draft = vfr_edits_copy(before))) return VFR_FAIL_MEMORY(work->error);
    if (!vfr_find_effect(work, before, command, &change->effect)) return false;
    change->bounds = vfr_hull_of_marks(&change->effect.marks, true);
    return true;
}

// With no id, the latest to be applied, or to be undone.
static VfrEntry *find_target(const VfrLedger *ledger, const VfrCommand *command) {
    VfrEntry *found = NULL;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        VfrEntry *entry = ledger->entries.items[i];
        if (entry->is_undone == (command->operation == VFR_REDO) &&
            (command->target ? id_of(entry) == command->target : !found || entry->time > found->time))
            found = entry;
    }
    return found;
}

static bool is_round(const VfrEntry *entry) {
    return entry->command.form.shape != VFR_SHAPE_BRUSH && !entry->has_debris;
}

// A shape is where it says at its tick, and what it took may rest as far away as the rock moves.
static bool overlap(const VfrWork *work, const VfrEntry *a, const VfrEntry *b) {
    if (!vfr_boxes_touch(&a->bounds, &b->bounds)) return false;
    if (!is_round(a) || !is_round(b)) return true;
    VfrBalls one = vfr_form_balls(&a->command.form), other = vfr_form_balls(&b->command.form);
    const VfrMotion *motion = vfr_atlas_near(work->atlas)->motion;
    double margin =
        2 * work->cell + vfr_reach_within(motion, &a->bounds) + vfr_reach_within(motion, &b->bounds);
    return length_of(minus(vector_of(one.middle), vector_of(other.middle))) <=
           one.outer + other.outer + margin;
}

// Redoing a run of edits in their order makes each later than the next one's undoing, which is no conflict.
static const VfrEntry *find_conflict(const VfrWork *work, const VfrLedger *ledger, const VfrEntry *entry) {
    for (size_t i = ledger->entries.count; i--;) {
        const VfrEntry *other = ledger->entries.items[i];
        if (!other->is_undone && (entry->is_undone ? other->made : other->time) > entry->time &&
            overlap(work, entry, other))
            return other;
    }
    return NULL;
}

// A merge since the edit may hold its marks, or have been cut by them, and a later merge of that plot holds
// the layers of the first.
static bool must_revert(const VfrLedger *ledger, const VfrChange *change, size_t index) {
    const VfrMerge *merges = ledger->merges.items;
    if (merges[index].time < change->entry->time) return false;
    for (size_t i = 0; i < index; i++)
        if (change->is_reverted[i] && vfr_plots_equal(merges[i].plot, merges[index].plot)) return true;
    VfrBox hull = vfr_hull_of_marks(&merges[index].merged, false);
    return vfr_boxes_touch(&hull, &change->entry->bounds);
}

static bool prepare_undo(VfrWork *work, const VfrLedger *ledger, VfrChange *change) {
    const VfrMarkList *marks = &change->entry->marks;
    VfrEdits *draft = change->effect.draft = vfr_edits_copy(ledger->edits);
    change->is_reverted =
        vfr_arena_allocate(&work->scratch, ledger->merges.count, sizeof *change->is_reverted);
    bool done = draft && change->is_reverted;
    for (size_t i = 0; done && i < ledger->merges.count; i++)
        change->is_reverted[i] = must_revert(ledger, change, i);
    for (size_t i = ledger->merges.count; done && i--;)
        done = !change->is_reverted[i] || vfr_revert_merge(draft, &ledger->merges.items[i]);
    for (size_t i = 0; done && i < marks->count; i++) done = vfr_edits_remove(draft, marks->items[i]);
    if (!done) return VFR_FAIL_MEMORY(work->error);
    change->bounds = change->entry->bounds;
    VfrBox box = vfr_hull_of_marks(marks, false);
    return vfr_box_is_empty(&box) || vfr_find_difference(work, ledger->edits, &box, &change->effect);
}

VfrEditReason vfr_check_turn(const VfrLedger *ledger, const VfrCommand *command) {
    uint64_t revision = ledger->edits->revision;
    if (command->id && vfr_id_set_has(&ledger->ids, command->id)) return VFR_DUPLICATE;
    if (!command->has_revision || command->revision == revision) return VFR_NO_REASON;
    return command->revision > revision ? VFR_TOO_EARLY : VFR_TOO_LATE;
}

bool vfr_prepare_change(VfrWork *work, const VfrLedger *ledger, const VfrCommand *command,
                        VfrChange *change) {
    uint64_t revision = ledger->edits->revision, first_order = revision * VFR_ORDERS_IN_REVISION;
    if (revision >= VFR_MOST_REVISION)
        return VFR_FAIL(work->error, VFR_ERROR_LIMIT, "the cave has had 2^38 edits");
    if ((change->refusal = vfr_check_turn(ledger, command))) return true;
    change->command = *command;
    change->command.has_revision = true, change->command.revision = revision;
    if (vfr_leaves_marks(command))
        return vfr_prepare_marks(work, ledger->edits, command, first_order, change);
    if (!(change->entry = find_target(ledger, command))) return change->refusal = VFR_NO_SUCH_EDIT, true;
    const VfrEntry *conflict = find_conflict(work, ledger, change->entry);
    change->other_id = change->command.target = id_of(conflict ? conflict : change->entry);
    if (conflict) return change->refusal = VFR_CONFLICT, true;
    return command->operation == VFR_UNDO
               ? prepare_undo(work, ledger, change)
               : vfr_prepare_marks(work, ledger->edits, &change->entry->command, first_order, change);
}

bool vfr_complete_change(VfrWork *work, VfrLedger *ledger, VfrChange *change) {
    const VfrAllocator *allocator = work->allocator;
    if (!vfr_merge_full_plots(work, &change->effect, change->effect.draft->revision++, &change->merges))
        return false;
    return ((change->entry ||
             (change->entry = change->new_entry = vfr_allocate(allocator, 1, sizeof(VfrEntry)))) &&
            vfr_ledger_reserve_entry(ledger, allocator) && vfr_id_set_reserve(&ledger->ids, 1, allocator) &&
            VFR_RESERVE(allocator, ledger->merges, ledger->merges.count + change->merges.count)) ||
           VFR_FAIL_MEMORY(work->error);
}

static void take_out(VfrLedger *ledger, const VfrEntry *entry) {
    VfrEntry **entries = ledger->entries.items;
    size_t place = 0;
    while (entries[place] != entry) place++;
    memmove((void *)(entries + place), (void *)(entries + place + 1),
            (--ledger->entries.count - place) * sizeof(VfrEntry *));
}

static void record_entry(VfrLedger *ledger, VfrChange *change, const VfrAllocator *allocator) {
    VfrEntry *entry = change->entry;
    entry->time = change->command.revision;
    entry->is_undone = change->command.operation == VFR_UNDO;
    vfr_release_marks(&entry->marks, allocator);
    if (entry->is_undone) return;
    if (change->new_entry)
        entry->command = change->command, entry->made = entry->time;
    else
        take_out(ledger, entry);
    entry->bounds = change->bounds;
    entry->has_debris = change->effect.marks.count > 1;
    entry->marks = change->effect.marks;
    change->effect.marks = (VfrMarkList){0}, change->new_entry = NULL;
    ledger->entries.items[ledger->entries.count++] = entry;
    if (ledger->entries.count <= VFR_UNDO_HORIZON) return;
    VfrEntry *oldest = ledger->entries.items[0];
    take_out(ledger, oldest);
    free_entry(oldest, allocator);
}

static void record_merges(VfrLedger *ledger, VfrChange *change, const VfrAllocator *allocator) {
    size_t first = 0, kept = 0;
    while (first < ledger->entries.count && ledger->entries.items[first]->is_undone) first++;
    uint64_t horizon = first < ledger->entries.count ? ledger->entries.items[first]->time : UINT64_MAX;
    VfrMerge *merges = ledger->merges.items;
    for (size_t i = 0; i < ledger->merges.count; i++) {
        if (merges[i].time < horizon || (change->is_reverted && change->is_reverted[i]))
            vfr_merge_free(&merges[i], allocator);
        else
            merges[kept++] = merges[i];
    }
    for (size_t i = 0; i < change->merges.count; i++) merges[kept++] = change->merges.items[i];
    ledger->merges.count = kept, change->merges.count = 0;
}

void vfr_make_change(VfrLedger *ledger, VfrChange *change, const VfrAllocator *allocator) {
    if (change->command.id) vfr_id_set_add(&ledger->ids, change->command.id);
    record_entry(ledger, change, allocator);
    record_merges(ledger, change, allocator);
    vfr_edits_release(ledger->edits);
    ledger->edits = vfr_edits_hold(change->effect.draft);
}
