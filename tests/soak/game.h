// A game in one cave, which uses the runtime through its public headers alone.
#ifndef VFR_TESTS_SOAK_GAME_H
#define VFR_TESTS_SOAK_GAME_H

#include "runtime/include/vfr_jit.h"
#include "runtime/include/vfr_motion.h"
#include "tests/runtime/lender.h"
#include "tests/runtime/random.h"
#include "tests/stream/host.h"

enum { FRAMES_PER_SECOND = 60, MOST_FLYERS = 4 };

typedef struct {
    const char *example;
    double home[3]; // in the air, and near rock
    double range;   // of teleports, from home
    double speed;
} Level;

typedef struct {
    double load_radius; // must take in all of a bounded cave, whose view is then closed
    double least_error;
    int frames_per_round;
    bool has_jit;
} Effort;

typedef struct {
    bool is_present;
    VfrViewerId id;
    VfrViewer viewer;
} Flyer;

typedef struct {
    Level level;
    Effort effort;
    Random random;
    Lender lender;
    VfrJit *jit;
    VfrRecipeDefinition file;
    char save[32];
    Host host;
    VfrCollider *collider;
    Host client; // is sent each edit, and has no stream
    Lender client_lender;
    Flyer flyers[MOST_FLYERS];
    bool is_endless;
    uint64_t frames, transactions, teleports, joins;
    atomic_uint_fast64_t queries;
    double metres;
} Game;

// cmocka's checks are for the main thread alone, and this is for any.
#define REQUIRE(condition, error) ((condition) ? (void)0 : give_up(#condition, error, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const VfrError *error, const char *file, int line);

void wait_for(double seconds);

void game_open(Game *game, Level level, Effort effort);

// Flies the viewers for some frames, while other threads edit and ask questions.
void game_play_round(Game *game);

// Fails the test if anything is still allocated.
void game_close(Game *game);

#endif
