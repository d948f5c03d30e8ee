// Makes a new world whenever the recipe is saved or another seed is wanted. It has a thread of its own, as a
// new kind of shape can take seconds to compile.
#ifndef VFR_COMPILER_VIEW_RELOADER_H
#define VFR_COMPILER_VIEW_RELOADER_H

#include "compiler/view/world.h"

enum { MOST_FAULT_BYTES = 4096 };

typedef struct {
    World *world; // the taker's to destroy; NULL after a fault
    char fault[MOST_FAULT_BYTES];
    double began, compiled, laid_out; // by window_clock
} Reload;

typedef struct Reloader Reloader;

// Makes the first world before it returns. NULL on failure, with the error clear if it has been printed.
Reloader *reloader_start(const ViewRequest *request, Reload *first, VfrError *error);
void reloader_end(Reloader *reloader);

void reloader_ask_for_seed(Reloader *reloader, uint64_t seed);
// Gives the latest outcome, once. It never waits.
bool reloader_take(Reloader *reloader, Reload *reload);

#endif
