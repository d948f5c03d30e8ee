// Uses of the runtime, for `refuse_each`. Each suits any cave that has air at the origin, and rock 3 m below
// it.
#ifndef VFR_TESTS_FAULTS_ACTS_H
#define VFR_TESTS_FAULTS_ACTS_H

#include "tests/faults/trial.h"

Act load, bake, bake_on_threads, ask, edit, compact, join_late, save, reopen, stream;

#endif
