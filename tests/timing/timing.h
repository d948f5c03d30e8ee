// What the timing programs share. Each prints one JSON object, and is run as
//
//   time_NAME RECIPE.vfr KERNELS SEED [ITS OWN ARGUMENT]...
//
// KERNELS is `jit`, `interp`, or a shared library made of an object named timed.o. The seed is the cave's,
// and that of the program's own draws.
#ifndef VFR_TESTS_TIMING_TIMING_H
#define VFR_TESTS_TIMING_TIMING_H

#include "runtime/include/vfr_jit.h"
#include "tests/query/subject.h"
#include "tests/stream/readings.h"
#include "tests/timing/clock.h"

typedef struct {
    Arena arena;
    VfrRecipeDefinition recipe; // with the kernels
    VfrCaveDefinition cave;     // with the seed
    Random random;
    char **arguments; // the program's own, up to a null one
} Trial;

// Each program defines this.
void run_trial(Trial *trial);

double next_number(Trial *trial);
Subject open_subject(const Trial *trial);

// A JIT that keeps its kernels where vfrc does, if VFR_CACHE is set.
VfrJit *start_jit(VfrRecipeDefinition recipe);

enum { MOST_SPOTS = 24 };

typedef struct {
    Vector at[MOST_SPOTS];
    size_t count;
} Spots;

// At a walker's height over the middles of chambers and passages within 100 m of the origin.
Spots find_spots(VfrCave *cave);

VfrCapsule walker_at(Vector centre);

// These add a member to the object that is printed: a number; one for the first round and one for the next;
// and a median, a mean, a 95th and a 99th percentile and a worst.
void report_number(const char *name, double value);
void report_rounds(const char *name, double first, double next);
void report_spread(const char *name, Readings *readings);

#endif
