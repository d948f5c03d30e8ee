#ifndef VFR_TESTS_SOAK_AUDIT_H
#define VFR_TESTS_SOAK_AUDIT_H

#include "tests/soak/game.h"

// Bytes, as the game's allocator counts them.
typedef struct {
    size_t edits; // that the edits themselves must keep
    size_t pages; // of meshes, which follow the view and have their own budget
    size_t rest;
} Holdings;

// Lets the stream settle, and fails the test unless a fresh cave that opens the save has the same edits, view
// and answers.
Holdings game_audit(Game *game);

#endif
