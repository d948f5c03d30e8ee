// vfrc query: answers lines of `x y z`. Answers are flushed whenever the input runs dry, so a program
// can ask one point at a time through a pipe, and a file is still answered in bulk.
#include "compiler/cli/job.h"
#include "runtime/api/handles.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16 };

// As in a recipe, a no-break space and DOS's end-of-file mark count too.
static const char *skip_spaces(const char *text) {
    for (;; text += 2) {
        text += strspn(text, " \t\f\x1a");
        if (strncmp(text, "\xc2\xa0", 2) != 0) return text;
    }
}

static const char *describe_fault(const char *line, const char *fault, int numbers) {
    if (!strncmp(fault, "\xe2\x88\x92", 3) || !strncmp(fault, "\xe2\x80\x93", 3))
        return "this is a dash, not a minus sign; write `-`";
    if (strchr(line, ',') && (numbers == 3 || strchr(line, ';')))
        return "this line seems to have a decimal comma, but the decimal mark is a point";
    return numbers == 3 ? "a point is three numbers, and this line has more"
                        : "a point is three numbers in metres, such as `1.5 -2 0`";
}

// The numbers are separated by spaces or by commas, but not by a mixture, which could hide decimal commas.
static const char *parse_point(const char *line, double point[3], const char **fault) {
    int commas = 0;
    *fault = skip_spaces(line);
    for (int k = 0; k < 3; k++) {
        char *end;
        point[k] = strtod(*fault, &end);
        const char *next = skip_spaces(end);
        if (end == *fault || (next == end && *end && *end != ',')) return describe_fault(line, *fault, k);
        if (!(fabs(point[k]) <= VFR_WORLD_LIMIT))
            return "a coordinate must be a number within 67,108 km of the origin";
        if (*next == ',' && k < 2) commas++, next = skip_spaces(next + 1);
        *fault = next;
    }
    return !**fault && commas != 1 ? NULL : describe_fault(line, *fault, 3);
}

// The line becomes a source of its own, after as many empty lines as give it its number.
static bool refuse_line(Job *job, size_t number, const char *line, size_t column, const char *message) {
    Session *session = &job->session;
    size_t before = VFR_MIN(number - 1, MAX_SOURCE_BYTES), length = strlen(line);
    char *text = memset(arena_allocate(&session->arena, before + length + 1), '\n', before);
    memcpy(text + before, line, length + 1);
    const Source *source =
        source_add(&session->sources, &session->arena, SOURCE_COMMAND_LINE, "<stdin>", text, before + length);
    uint32_t at = source->base + (uint32_t)VFR_MIN(before + column, source->length);
    diagnose(&session->diagnostics, E_QUERY, (Span){at, at}, "%s", message);
    return false;
}

static bool answer(Job *job, VfrCave *cave, cJSON *answers, size_t number, const char *line, size_t length) {
    if (strlen(line) < length)
        return refuse_line(job, number, "", 0, "the input is UTF-16 or not text, but must be UTF-8");
    if (number == 1 && !strncmp(line, "\xef\xbb\xbf", 3)) line += 3;
    if (!*skip_spaces(line)) return true;
    double point[3];
    const char *fault, *message = parse_point(line, point, &fault);
    if (message) return refuse_line(job, number, line, (size_t)(fault - line), message);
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
        cJSON_AddItemToArray(answers, cJSON_CreateString(word));
    else
        puts(word);
    return true;
}

static bool answer_all(Job *job, VfrCave *cave) {
    cJSON *answers = cJSON_AddArrayToObject(job->result, "answers");
    char *buffer = arena_allocate(&job->session.arena, BUFFER_BYTES + 1);
    size_t held = 0, number = 0;
    char last_end = 0;
    for (bool has_ended = false; !has_ended;) {
        if (!flush_output()) return false;
        if (held == BUFFER_BYTES)
            return refuse_line(job, number + 1, "", 0, "this line is far too long for a point");
        ssize_t got = read(STDIN_FILENO, buffer + held, BUFFER_BYTES - held);
        if (got < 0)
            return job_fail_at(
                job, E_SYSTEM, (VfrSite){0},
                arena_format(&job->session.arena, "cannot read the standard input: %s", strerror(errno)));
        has_ended = got == 0;
        held += (size_t)got;
        if (has_ended) buffer[held++] = '\n';
        char *line = buffer;
        for (char *end = buffer; end < buffer + held; end++) {
            if (*end != '\n' && *end != '\r') continue;
            bool ends_crlf = end == line && last_end == '\r' && *end == '\n';
            last_end = *end;
            *end = '\0';
            if (!ends_crlf && !answer(job, cave, answers, ++number, line, (size_t)(end - line))) return false;
            line = end + 1;
        }
        held -= (size_t)(line - buffer);
        memmove(buffer, line, held);
    }
    return true;
}

bool run_query(Job *job) {
    if (!job_load_module(job) || !job_start_back_end(job)) return false;
    VfrWorldDefinition definition = job_world_definition(job);
    VfrError error;
    VfrCave cave = {.atlas = vfr_atlas_create(&definition, &error)};
    if (!cave.atlas) return job_fail(job, &error);
    bool done = answer_all(job, &cave);
    vfr_atlas_destroy(cave.atlas);
    return done;
}
