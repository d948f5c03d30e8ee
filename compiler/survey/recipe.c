// Writes a survey as a recipe, with a line for each station and each leg. What the survey says in words
// reaches the recipe only as printable text in quotes or comments, or as the letters and digits of a name.
#include "compiler/survey/survey.h"
#include "lang/base/table.h"
#include "lang/diagnostics/diagnostics.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *printable(Arena *arena, const char *text) {
    return printable_text(arena, text, strlen(text));
}

static void write_text(Arena *arena, const char *text, FILE *out) {
    fputc('"', out);
    for (text = printable(arena, text); *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

// To the centimetre, as Survex gives them.
static void write_lengths(const char *field, const double lengths[3], FILE *out) {
    fprintf(out, "%s: ", field);
    for (int k = 0; k < 3; k++) fprintf(out, "%s%.12g", k ? ", " : "(", round(lengths[k] * 100) / 100 + 0.0);
    fputs(") m", out);
}

// The length of the outer surveys' names, such as `cave.`, that all stations share.
static size_t shared_prefix(const Survey *survey) {
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < survey->stations.count; i++) {
        const Station *station = survey->stations.items[i];
        if (!station->names.count) continue;
        if (!first) length = strlen(first = station->names.items[0]);
        while (length && (first[length - 1] != '.' || strncmp(first, station->names.items[0], length) != 0))
            length--;
    }
    return length;
}

// `at_` keeps each apart from keywords, units and the library's names.
static void choose_identifiers(Survey *survey, Arena *arena) {
    Table uses = {0};
    size_t prefix = shared_prefix(survey);
    for (size_t i = 0; i < survey->stations.count; i++) {
        Station *station = survey->stations.items[i];
        char *stem =
            arena_format(arena, "at_%s", station->names.count ? station->names.items[0] + prefix : "unnamed");
        for (char *letter = stem; *letter; letter++)
            if (!isalnum((unsigned char)*letter)) *letter = '_';
        TableEntry *first = table_enter(&uses, arena, stem, strlen(stem)), *entry = first;
        while (entry->number) {
            const char *numbered = arena_format(arena, "%s_%zu", stem, ++first->number);
            entry = table_enter(&uses, arena, numbered, strlen(numbered));
        }
        entry->number = 1;
        station->identifier = entry->key;
    }
}

static void write_station(Arena *arena, const Station *station, FILE *out) {
    fprintf(out, "station %s { ", station->identifier);
    for (size_t i = 0; i < station->names.count; i++) {
        fputs(i == 0 ? "name: " : i == 1 ? "also: [" : "", out);
        write_text(arena, station->names.items[i], out);
        fputs(i && i + 1 == station->names.count ? "], " : ", ", out);
    }
    write_lengths("at", station->at, out);
    if (station->sizing == SIZED_BY_DEFAULT)
        fputs(", size: default_size", out);
    else
        write_lengths(", size", station->size, out);
    fprintf(out, ", heading: %.0f deg", station->heading_degrees);
    if (hypot(hypot(station->offset[0], station->offset[1]), station->offset[2]) >= 0.01)
        write_lengths(", offset", station->offset, out);
    fputs(" }\n", out);
}

void survey_write_recipe(Survey *survey, Arena *arena, const char *source, FILE *out) {
    choose_identifiers(survey, arena);
    fprintf(out, "// The survey %s, imported from %s.\n",
            printable(arena, survey->title ? survey->title : "of a cave"), printable(arena, source));
    fprintf(out, "// Positions are the survey's own: east, north and up%s%s.\n",
            survey->coordinate_system ? ", in " : "",
            survey->coordinate_system ? printable(arena, survey->coordinate_system) : "");
    fprintf(out,
            "cave 1\n\n"
            "world { seed: 1, cell: 25 cm, rock: limestone }\n\n"
            "// To dress the cave, try:\n"
            "// bedding { dip: 10 deg, strike: 40 deg }\n"
            "// stalactites { in: whole_survey }\n\n"
            "// Across, along and up, at stations with no section and no splays.\n"
            "param default_size: vector = (%g, %g, %g) m\n\n",
            DEFAULT_PASSAGE_SIZE, DEFAULT_PASSAGE_SIZE, DEFAULT_PASSAGE_SIZE);
    for (size_t i = 0; i < survey->stations.count; i++) write_station(arena, survey->stations.items[i], out);
    fputc('\n', out);
    for (size_t i = 0; i < survey->legs.count; i++)
        fprintf(out, "leg { from: %s, to: %s }\n", survey->legs.items[i].from->identifier,
                survey->legs.items[i].to->identifier);
}
