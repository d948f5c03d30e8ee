// Numbers, lengths and points as a command line spells them. Each function is false if the text is none.
#ifndef VFR_COMPILER_CLI_VALUES_H
#define VFR_COMPILER_CLI_VALUES_H

#include "runtime/include/vfr_motion.h"

#include <math.h>

// Returns what follows the number, or NULL.
const char *parse_whole(const char *text, uint64_t least, uint64_t most, uint64_t *number);
bool parse_count(const char *text, unsigned least, unsigned most, unsigned *count);
bool parse_choice(const char *text, const char *const *names, unsigned *choice);
bool parse_numbers(const char *text, int count, double *numbers); // between commas
bool parse_length(const char *text, double *metres);              // with its unit
bool parse_distance(const char *text, double *metres);            // in metres, unless it has a unit
bool parse_time(const char *text, int64_t *tick);                 // in seconds
bool parse_point(const char *text, double point[3]);
bool parse_region(const char *text, VfrBox *region); // either pair of opposite corners

// The nearest. False if there is none.
static inline bool tick_at(double seconds, int64_t *tick) {
    double ticks = floor(seconds * VFR_TICKS_PER_SECOND + 0.5);
    return seconds >= 0 && ticks <= (double)VFR_MOST_TICK && (*tick = (int64_t)ticks, true);
}

#endif
