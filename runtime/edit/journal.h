// A save as a file: a *state*, and the short records that have been appended since. Whenever the writer is
// stopped, and whichever write fails, the file holds all that was acknowledged. docs/edits.md gives the
// format.
#ifndef VFR_EDIT_JOURNAL_H
#define VFR_EDIT_JOURNAL_H

#include "runtime/edit/bytes.h"
#include "runtime/edit/file.h"

enum { VFR_MOST_RECORD_BYTES = 255 };

typedef struct {
    VfrFile file;
    uint64_t generation; // of the state; 0 if there is none yet
    uint64_t start, end; // of the state, and of the last record
    int older_slot;      // is written first, as the other may be the only one that is right
    bool has_leftovers;  // there may be bytes past the end
    bool is_broken; // it is unknown which of two states the header names, so it must be restarted before an
                    // append
} VfrJournal;

// What a file held when it was opened.
typedef struct {
    uint8_t *bytes; // the caller frees these, which the rest point into
    VfrReader state, records;
    uint64_t dropped_bytes;
} VfrContents;

// It writes nothing but an empty file where there was none. On failure there is nothing to close or free.
bool vfr_journal_open(VfrJournal *journal, const char *path, bool writes, VfrContents *contents,
                      const VfrAllocator *allocator, VfrError *error);
void vfr_journal_close(VfrJournal *journal);

// False after the last.
bool vfr_next_record(VfrContents *contents, VfrReader *record);

bool vfr_journal_append(VfrJournal *journal, const void *bytes, size_t size, VfrError *error);

// Replaces all that it holds with a state.
bool vfr_journal_restart(VfrJournal *journal, const void *state, size_t size, VfrError *error);

#endif
