// The units. Quantities are kept in metres, degrees and seconds; degrees, so that a right angle is exact.
#ifndef VFR_LANG_CHECK_UNITS_H
#define VFR_LANG_CHECK_UNITS_H

#include "lang/check/types.h"

#define DEGREES_PER_RADIAN 57.29577951308232

// Dividing by `per` rounds once, where multiplying by 0.01 would round twice.
typedef struct {
    const char *symbol, *words;
    Dimension dimension;
    double times, per;
} Unit;

// NULL if there is none.
const Unit *unit_find(const char *symbol);
const Unit *unit_at(size_t index);

// The unit that a word such as `M`, `metres` or `dge` most likely means, or NULL.
const char *unit_suggest(const char *word);

#endif
