// vfrc query: answers lines of `x y z`.
#include "compiler/cli/lines.h"

#include <stdlib.h>

static const char *describe_fault(const char *line, const char *fault, int numbers) {
    if (!strncmp(fault, "\xe2\x88\x92", 3) || !strncmp(fault, "\xe2\x80\x93", 3))
        return "this is a dash, not a minus sign; write `-`";
    bool quotes_comma = *fault == '"' && fault[1 + strcspn(fault + 1, ",\"")] == ',';
    if (strchr(line, ',') && (numbers == 3 || strchr(line, ';') || quotes_comma))
        return "this line seems to have a decimal comma, but the decimal mark is a point";
    return numbers == 3 ? "a point is three numbers, and this line has more"
                        : "a point is three numbers in metres, such as `1.5 -2 0`";
}

// As spreadsheets write them, numbers may be in quotes, and a line may end with separators. These are spaces,
// commas or semicolons, but not a mixture, which could hide decimal commas.
static const char *read_point(const char *line, double point[3], const char **fault) {
    const char *separator = strchr(line, ';') ? ";" : ",";
    int separators = 0;
    *fault = skip_spaces(line);
    for (int k = 0; k < 3; k++) {
        bool is_quoted = **fault == '"';
        char *end;
        point[k] = strtod(*fault + is_quoted, &end);
        if (end == *fault + is_quoted || (is_quoted && *end++ != '"')) return describe_fault(line, *fault, k);
        const char *next = skip_spaces(end);
        if (next == end && *end && *end != *separator) return describe_fault(line, *fault, k);
        if (!(fabs(point[k]) <= VFR_WORLD_LIMIT))
            return "a coordinate must be a number within 67,108 km of the origin";
        if (*next == *separator && k < 2) separators++, next = skip_spaces(next + 1);
        *fault = next;
    }
    return !*skip_spaces(*fault + strspn(*fault, separator)) && separators != 1
               ? NULL
               : describe_fault(line, *fault, 3);
}

static bool answer(const InputLine *line) {
    Job *job = line->job;
    VfrCave *cave = job->cave;
    if (!line->text[strspn(line->text, ",; \t")]) return true; // a spreadsheet's empty row
    double point[3];
    const char *fault, *message = read_point(line->text, point, &fault);
    if (message) return refuse_line(line, fault, message);
    VfrPointInfo info;
    VfrError error;
    VfrWaterInfo water = {0};
    if (!vfr_query_points(cave, point, 1, &info, &error) ||
        (info.substance == VFR_WATER && !vfr_query_water(cave, point, 1, &water, &error)))
        return job_fail(job, &error);
    char word[256] = "air";
    if (water.is_water)
        snprintf(word, sizeof word, "water depth %.3f shore %.3f", water.depth, water.shore_distance);
    if (info.substance == VFR_ROCK)
        snprintf(word, sizeof word, info.material ? "rock %s" : "rock",
                 vfr_cave_info(cave).materials[info.material].name);
    for (char *next = word; *next; next++)
        if ((unsigned char)*next < ' ')
            *next = '?'; // only a damaged .vfr has such a name, and it must stay one line
    if (job->options.json)
        cJSON_AddItemToArray(line->answers, cJSON_CreateString(word));
    else
        puts(word);
    return true;
}

bool run_query(Job *job) {
    return job_load_module(job) && job_start_back_end(job) && job_open_cave(job, false) &&
           answer_lines(job, E_QUERY, answer);
}
