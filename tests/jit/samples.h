// The forms of the IR as data, and values that are worth giving them.
#ifndef VFR_TESTS_JIT_SAMPLES_H
#define VFR_TESTS_JIT_SAMPLES_H

#include "tests/jit/draft.h"

typedef struct {
    VfrOp op;
    VfrType result, operands[3];
} Form;

extern const Form forms[];
extern const size_t form_count;

// An evaluator's inputs are all wide, so a sample of any type is a wide that stands for it. A type's
// edge cases come first, and seeded random values follow without end.
size_t edge_count(VfrType type);
double sample_at(VfrType type, uint64_t index);

// The value that a sample stands for, computed here or by a program. Few words can be made from a
// wide, so `variant` picks one of several families of them.
VfrScalar sample_value(VfrType type, unsigned variant, double sample);
DraftValue draft_sample_value(Draft *draft, VfrType type, unsigned variant, DraftValue sample);

// Whether two floats or two words are the same, taking all NaNs as one.
bool same_output(VfrType type, VfrScalar a, VfrScalar b);

// One lane of an array of floats or words.
VfrScalar output_at(VfrType type, const void *array, size_t lane);

#endif
