// All that a cave's confirmed edits amount to: the marks that stand, what can be undone, and the ids that
// have been used. A change is prepared beside it, and then made by a step that cannot fail.
#ifndef VFR_EDIT_LEDGER_H
#define VFR_EDIT_LEDGER_H

#include "runtime/edit/id_set.h"
#include "runtime/edit/merge.h"

// A dig or a fill within the horizon. Its times are the revisions that the cave was at.
typedef struct {
    VfrCommand command;
    uint64_t made, time; // when it was first applied; and when last applied or undone
    bool is_undone, has_debris;
    VfrBox bounds;     // of its marks, as they last were
    VfrMarkList marks; // with holds; none if it is undone
} VfrEntry;

typedef struct {
    const VfrEdits *edits;
    VFR_ARRAY(VfrEntry *) entries; // in the order in which they were last applied
    VfrMergeList merges;           // by time
    VfrIdSet ids;
} VfrLedger;

// These two are false if memory runs out. Free the ledger either way.
bool vfr_ledger_start(VfrLedger *ledger, const VfrWorld *home);
bool vfr_ledger_reserve_entry(VfrLedger *ledger, const VfrAllocator *allocator);
void vfr_ledger_free(VfrLedger *ledger, const VfrAllocator *allocator);

// An edit that names no id of its own gets one from its revision.
static inline uint64_t vfr_id_at(const VfrCommand *command, uint64_t revision) {
    return command->id ? command->id : VFR_FIRST_PICKED_ID + revision;
}

// Start with it zeroed.
typedef struct {
    VfrCommand command; // with its revision, and the id of its target
    VfrEditReason refusal;
    uint64_t other_id;
    VfrEffect effect;
    VfrBox bounds;
    VfrEntry *entry;     // that it undoes or redoes, or the new one
    VfrEntry *new_entry; // held here until the change is made
    VfrMergeList merges; // that it makes
    bool *is_reverted;   // for each of the ledger's merges, if it undoes
} VfrChange;

// Why a command cannot be applied now, going by its id and its revision.
VfrEditReason vfr_check_turn(const VfrLedger *ledger, const VfrCommand *command);

// These need the runtime's floating-point mode. A refusal is no failure. A change that is to be made needs
// the second too, which merges the plots that it has filled.
bool vfr_prepare_change(VfrWork *work, const VfrLedger *ledger, const VfrCommand *command, VfrChange *change);
bool vfr_complete_change(VfrWork *work, VfrLedger *ledger, VfrChange *change);

void vfr_make_change(VfrLedger *ledger, VfrChange *change, const VfrAllocator *allocator);
void vfr_change_free(VfrChange *change, const VfrAllocator *allocator);

// Prepares a dig or a fill on top of any snapshot, with no ledger.
bool vfr_prepare_marks(VfrWork *work, const VfrEdits *before, const VfrCommand *command, uint64_t first_order,
                       VfrChange *change);

#endif
