// Writes random recipes from a grammar, in which `$` and a letter stand for one of a rule's choices.
#ifndef VFR_TESTS_RUNTIME_RECIPES_H
#define VFR_TESTS_RUNTIME_RECIPES_H

#include "lang/base/arena.h"
#include "tests/runtime/random.h"

typedef struct {
    char letter;         // 0 ends a list of rules
    const char *choices; // separated by `|`
} Rule;

// Expands a pattern by the first rule for each letter. These need no rule:
//   $u  a number from -1 to 1, and often a round one, which puts surfaces on the lattice
//   $f  the same from 1/8 to 1
//   $B  a plain solid within a few `size` of `origin`, which the recipe must declare
//   $T  one that may be turned, roughened, hollowed or given another magnitude
//   $S  one of those, or a combination of them
const char *expand_pattern(Arena *arena, Random *random, const Rule *rules, const char *pattern);

// A recipe's first lines: `origin` and `size` in metres, and the shapes that the solids use.
const char *recipe_opening(Arena *arena, const double origin[3], double size);

// The origin itself, a little way from it, or 6,000 km out, in any octant.
void random_origin(Random *random, double origin[3]);

#endif
