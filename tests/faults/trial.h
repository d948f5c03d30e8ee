// Runs an act once for each request that it makes for memory or of a file, and refuses that one. The act
// tries again whatever fails. It must be told of the refusal, come to the same results, and leave nothing
// allocated.
#ifndef VFR_TESTS_FAULTS_TRIAL_H
#define VFR_TESTS_FAULTS_TRIAL_H

#include "tests/runtime/lender.h"
#include "tests/stream/host.h"

#define SOUND SIZE_MAX // the turn of the first trial, which refuses nothing

typedef struct {
    Bytes recipe;
    Host host;        // is closed afterwards
    VfrError *error;  // for every call; some trials have none
    const char *path; // where no file is yet

    Lender lender;
    size_t turn, failures, observations;
    bool is_lasting;
} Trial;

typedef void Act(Trial *trial);

// Nothing is refused before this, or between the other two.
void trial_begin(Trial *trial);
Lender trial_pause(Trial *trial);
void trial_resume(Trial *trial, const Lender *paused);

#define PERSIST(trial, call) \
    while (!(call)) trial_note_failure(trial)
void trial_note_failure(Trial *trial);

// A value with no padding, which must be what it was in the sound trial.
#define OBSERVE(trial, value) trial_observe(trial, &(value), sizeof(value))
void trial_observe(Trial *trial, const void *bytes, size_t size);

typedef struct {
    size_t refused;
    size_t unreported; // refusals that the runtime did without
} Verdict;

// Of the requests that are made in the same way, as in a loop, it refuses the first VFR_TEST_EFFORT, or one.
Verdict refuse_each(Act *act, Bytes recipe);

#endif
