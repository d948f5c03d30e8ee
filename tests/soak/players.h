// The threads that use a cave while its viewers fly. Each takes a Player, and runs for one round.
#ifndef VFR_TESTS_SOAK_PLAYERS_H
#define VFR_TESTS_SOAK_PLAYERS_H

#include "tests/soak/game.h"

typedef struct {
    Game *game;
    Random random;
    double position[3];
} Player;

// Digs, fills, undoes, redoes and moves water, as a server with one client. One runs at a time.
void *mine(void *argument);

void *ask(void *argument);

#endif
