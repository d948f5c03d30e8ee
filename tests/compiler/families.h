// The kinds of random shape that the derived evaluators are tested on.
#ifndef VFR_TESTS_COMPILER_FAMILIES_H
#define VFR_TESTS_COMPILER_FAMILIES_H

#include "tests/compiler/subject.h"

typedef enum {
    FAMILY_TAME,        // every operation, on numbers of everyday size
    FAMILY_WILD,        // the same with numbers that overflow and underflow, and NaNs made on purpose
    FAMILY_POLYNOMIALS, // mostly what spans can solve: low degrees, choices and bounded detail
    FAMILY_SOLIDS,      // quadrics, capsules, tori and boxes, turned and combined, from 1 mm to 10 km
} Family;

// Makes the subject for a seed. False if the layout refuses it. Free it either way.
bool random_subject(Subject *subject, Family family, uint64_t seed);

#endif
