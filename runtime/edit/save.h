// Keeps a ledger in a journal: its state now and then, and between those, each edit. These need the runtime's
// floating-point mode.
#ifndef VFR_EDIT_SAVE_H
#define VFR_EDIT_SAVE_H

#include "runtime/edit/journal.h"
#include "runtime/edit/state.h"

// Start with it zeroed. Until it is open, storing does nothing.
typedef struct {
    VfrJournal journal;
    bool is_open;
    uint64_t geometry;
    double replay_work, state_work; // that loading would take, as a number of small digs
} VfrSave;

// Gives the ledger that the file holds, or one with no snapshot if it holds none. It writes nothing, and
// leaves the save open if it is to be written. Free the ledger whether or not this succeeds.
bool vfr_save_load(VfrWork *work, VfrSave *save, const VfrSaveDefinition *definition, VfrIntake *intake,
                   VfrLedger *ledger);
void vfr_save_close(VfrSave *save);

bool vfr_save_store_state(VfrWork *work, VfrSave *save, const VfrLedger *ledger);

// The change is complete, and is yet to be made.
bool vfr_save_store_change(VfrWork *work, VfrSave *save, const VfrLedger *ledger, const VfrChange *change);

// Stores the state if replaying the records would take long. A failure loses nothing.
void vfr_save_tidy(VfrWork *work, VfrSave *save, const VfrLedger *ledger);

// Puts "cannot <verb> the save: " or the like before an error's message, and is false.
bool vfr_explain_failure(VfrError *error, const char *verb, const char *path);

#endif
