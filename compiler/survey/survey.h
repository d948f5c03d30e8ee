// A cave survey on its way to a recipe: Survex lists it, and it is then read, sized and written.
#ifndef VFR_COMPILER_SURVEY_SURVEY_H
#define VFR_COMPILER_SURVEY_SURVEY_H

#include "lang/base/arena.h"
#include "runtime/base/error.h"

#include <stdio.h>

#define DEFAULT_PASSAGE_SIZE 2.0 // metres across and high, where a survey does not say

// The ways in which a section is measured. Opposite sides are neighbours.
typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_UP, SIDE_DOWN, SIDE_COUNT } Side;

typedef enum { SIZED_BY_DEFAULT, SIZED_BY_SPLAYS, SIZED_BY_SECTION, SIZING_COUNT } Sizing;

// All that a survey has at one position, which may have several names or none.
typedef struct Station {
    double at[3];
    LIST(const char *) names;          // the shortest first
    LIST(struct Station *) neighbours; // by underground legs; with none, it is no part of the cave
    LIST(struct Station *) splay_ends;
    double forward[2];          // the way that the survey runs through it; of any length
    double section[SIDE_COUNT]; // 0 or less where it was not measured

    // survey_size_passages gives these, which mean what they do in stdlib/surveys.cave.
    Sizing sizing;
    double size[3], offset[3], heading_degrees;

    const char *identifier; // survey_write_recipe's
} Station;

typedef struct {
    Station *from, *to;
} Leg;

typedef struct {
    const char *title, *coordinate_system; // NULL if not given
    LIST(Station *) stations;              // those with legs, in the order of their first
    LIST(Leg) legs;                        // each once; one from a station to itself only if it has no other
    size_t surface_legs;
} Survey;

// survex.c: runs Survex's tools, and gives what `dump3d --legs` prints, or NULL. Either way `messages`
// is what they said, which may be nothing.
char *survex_list(Arena *arena, const char *path, const char **messages, VfrError *error);

// listing.c: the survey points into the listing, which is changed.
bool survey_read(Survey *survey, Arena *arena, char *listing, VfrError *error);

// sizes.c
void survey_size_passages(Survey *survey);

// recipe.c: `source` is the survey's file name.
void survey_write_recipe(Survey *survey, Arena *arena, const char *source, FILE *out);

#endif
