// A ledger as bytes: what a late joiner is sent, and what a save starts from. docs/edits.md gives the format.
// These need the runtime's floating-point mode.
#ifndef VFR_EDIT_STATE_H
#define VFR_EDIT_STATE_H

#include "runtime/edit/ledger.h"

// How edits that were made in one cave are taken into another, or the same.
typedef struct {
    uint64_t geometry; // the hash of the cave that takes them
    bool may_carry_over;
    uint32_t materials[VFR_MATERIAL_SLOTS]; // found by name; VFR_OWN_ROCK for one that is missing
    VfrSaveReport report;
} VfrIntake;

// False if memory runs out.
bool vfr_write_state(VfrWriter *writer, const VfrLedger *ledger, const VfrLayout *layout, uint64_t geometry);

// The intake needs its first two fields. Free the ledger whether or not this succeeds.
bool vfr_read_state(VfrWork *work, const void *bytes, size_t size, VfrIntake *intake, VfrLedger *ledger);

// Gives a command the materials of the cave that takes it.
void vfr_take_in_command(const VfrIntake *intake, VfrCommand *command);

#endif
