// What a cave with some edits has at lattice points, in however many districts they lie. These need the
// runtime's floating-point mode.
#ifndef VFR_EDIT_SURVEY_H
#define VFR_EDIT_SURVEY_H

#include "runtime/edit/command.h"
#include "runtime/edit/volume.h"
#include "runtime/world/atlas.h"

// What the steps of one edit share.
typedef struct {
    VfrAtlas *atlas;
    const VfrAllocator *allocator;
    double cell;
    VfrArena scratch;
    VfrError *error;
    bool met_guards; // a survey has found a feature that wins over edits
} VfrWork;

// `part` is what the sampler's district has of the box. False if memory runs out.
typedef bool VfrDistrictTask(void *context, VfrSampler *sampler, const VfrBox *part);
bool vfr_in_districts(VfrWork *work, const VfrEdits *edits, const VfrBox *box, VfrDistrictTask *task,
                      void *context);

// Makes `air` the points that are air, of `among`, or of its whole block if it has no words.
bool vfr_survey_air(VfrWork *work, const VfrEdits *edits, const VfrVolume *among, VfrVolume *air);

typedef struct {
    uint64_t points[VFR_MATERIAL_SLOTS];
} VfrTally;

// Counts points, all of which are rock, by their material. With a set, those of its materials go in `chosen`.
bool vfr_survey_materials(VfrWork *work, const VfrEdits *edits, const VfrVolume *rock, VfrTally *tally,
                          const VfrMaterialSet *set, VfrVolume *chosen);

#endif
