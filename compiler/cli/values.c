#include "compiler/cli/values.h"

#include "lang/check/units.h"
#include "runtime/layout/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *parse_whole(const char *text, uint64_t least, uint64_t most, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !errno && *number >= least && *number <= most ? end : NULL;
}

bool parse_count(const char *text, unsigned least, unsigned most, unsigned *count) {
    uint64_t number;
    const char *end = parse_whole(text, least, most, &number);
    *count = (unsigned)number;
    return end && !*end;
}

bool parse_choice(const char *text, const char *const *names, unsigned *choice) {
    for (*choice = 0; names[*choice]; ++*choice)
        if (!strcmp(names[*choice], text)) return true;
    return false;
}

bool parse_length(const char *text, double *metres) {
    char *end;
    double number = strtod(text, &end);
    const Unit *unit = unit_find(end + strspn(end, " "));
    if (!unit || !dimensions_equal(unit->dimension, LENGTH)) return false;
    *metres = number * unit->times / unit->per;
    return *metres > 0 && isfinite(*metres);
}

bool parse_numbers(const char *text, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0')) return false;
        text = end + 1;
    }
    return true;
}

bool parse_distance(const char *text, double *metres) {
    return parse_length(text, metres) || (parse_numbers(text, 1, metres) && *metres > 0);
}

bool parse_time(const char *text, int64_t *tick) {
    double seconds;
    return parse_numbers(text, 1, &seconds) && tick_at(seconds, tick);
}

bool parse_region(const char *text, VfrBox *region) {
    double corners[6];
    if (!parse_numbers(text, 6, corners)) return false;
    for (int k = 0; k < 3; k++) {
        region->low[k] = fmin(corners[k], corners[3 + k]);
        region->high[k] = fmax(corners[k], corners[3 + k]);
    }
    return true;
}

bool parse_point(const char *text, double point[3]) {
    return parse_numbers(text, 3, point) &&
           fmax(fabs(point[0]), fmax(fabs(point[1]), fabs(point[2]))) < VFR_WORLD_LIMIT;
}
