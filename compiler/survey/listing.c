// Reads what `dump3d --legs` prints. Legs name no stations there, so positions identify them, which also
// joins stations that are equated or no distance apart. Sections do name theirs, in the order of a passage.
#include "compiler/survey/survey.h"
#include "lang/base/table.h"
#include "runtime/layout/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Made printable, a name grows up to fourfold, and must then still fit in a recipe.
enum { MOST_NAME_BYTES = 1000 };

typedef struct {
    const char *name; // NULL at the end of a passage
    double sides[SIDE_COUNT];
} Section;

// KIND NUMBER... [LABEL] FLAG...
typedef struct {
    double numbers[6];
    const char *label, *flags;
} Record;

typedef struct {
    Arena *arena;
    Survey *survey;
    char *next;
    Table station_at, station_named, leg_between;
    LIST(Leg) legs;
    LIST(Section) sections;
    const char *long_name;
} Reader;

static bool take(Reader *reader, const char *word) {
    if (strncmp(reader->next, word, strlen(word)) != 0) return false;
    reader->next += strlen(word);
    return true;
}

static char *take_line(Reader *reader) {
    char *line = reader->next;
    reader->next += strcspn(line, "\n");
    if (*reader->next) *reader->next++ = '\0';
    return line;
}

// A label is printed raw and may hold brackets or line ends, so it runs to a bracket that only flags follow.
static bool take_record(Reader *reader, int number_count, Record *record) {
    for (int i = 0; i < number_count; i++) {
        const char *start = reader->next;
        record->numbers[i] = strtod(start, &reader->next) + 0.0; // -0 becomes 0
        if (reader->next == start || !(fabs(record->numbers[i]) < VFR_WORLD_LIMIT)) return false;
    }
    if (!take(reader, " [")) return false;
    record->label = reader->next;
    for (char *end = reader->next; (end = strchr(end, ']')); end++) {
        if (end[1] != ' ' && end[1] != '\n') continue;
        if (end[1 + strspn(end + 1, " ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=")] != '\n') continue;
        *end = '\0';
        reader->next = end + 1;
        record->flags = take_line(reader);
        return true;
    }
    return false;
}

static Station *station_at(Reader *reader, const double at[3]) {
    TableEntry *entry = table_enter(&reader->station_at, reader->arena, at, 3 * sizeof *at);
    if (!entry->pointer) {
        Station *station = entry->pointer = NEW(reader->arena, Station);
        memcpy(station->at, at, sizeof station->at);
    }
    return entry->pointer;
}

static void add_name(Reader *reader, const Record *record) {
    if (!*record->label) return;
    if (strlen(record->label) > MOST_NAME_BYTES) reader->long_name = record->label;
    Station *station = station_at(reader, record->numbers);
    TableEntry *entry =
        table_enter(&reader->station_named, reader->arena, record->label, strlen(record->label));
    if (entry->pointer == station) return;
    entry->pointer = station;
    APPEND(reader->arena, station->names, record->label);
    const char **names = station->names.items;
    if (strlen(record->label) >= strlen(names[0])) return;
    names[station->names.count - 1] = names[0];
    names[0] = record->label;
}

static void add_level_step(double direction[2], const Station *from, const Station *to) {
    double east = to->at[0] - from->at[0], north = to->at[1] - from->at[1];
    // A steep leg says little about which way the passage runs.
    double length = hypot(hypot(east, north), to->at[2] - from->at[2]);
    if (length == 0) return;
    direction[0] += east / length;
    direction[1] += north / length;
}

static void add_neighbour(Reader *reader, Station *station, Station *neighbour) {
    if (!station->neighbours.count) APPEND(reader->arena, reader->survey->stations, station);
    APPEND(reader->arena, station->neighbours, neighbour);
}

static void add_leg(Reader *reader, const Record *record) {
    Leg leg = {station_at(reader, record->numbers), station_at(reader, record->numbers + 3)};
    bool is_splay = strstr(record->flags, " SPLAY");
    if (strstr(record->flags, " SURFACE")) {
        reader->survey->surface_legs += !is_splay;
    } else if (is_splay) {
        // Survex may list a splay from either end.
        APPEND(reader->arena, leg.from->splay_ends, leg.to);
        APPEND(reader->arena, leg.to->splay_ends, leg.from);
    } else if (!table_find(&reader->leg_between, &(Leg){leg.to, leg.from}, sizeof leg) &&
               !table_enter(&reader->leg_between, reader->arena, &leg, sizeof leg)->number++) {
        APPEND(reader->arena, reader->legs, leg);
        add_neighbour(reader, leg.from, leg.to);
        if (leg.to != leg.from) add_neighbour(reader, leg.to, leg.from);
    }
}

// The passage runs in from a station's first neighbour and out to its second.
static void orient_by_legs(Reader *reader) {
    for (size_t i = 0; i < reader->legs.count; i++) {
        Leg leg = reader->legs.items[i];
        if (leg.from != leg.to || leg.from->neighbours.count == 1)
            APPEND(reader->arena, reader->survey->legs, leg);
        if (leg.from->neighbours.count == 1) add_level_step(leg.from->forward, leg.from, leg.to);
        if (leg.to->neighbours.count == 1) add_level_step(leg.to->forward, leg.from, leg.to);
    }
    for (size_t i = 0; i < reader->survey->stations.count; i++) {
        Station *station = reader->survey->stations.items[i];
        if (station->neighbours.count == 1) continue;
        add_level_step(station->forward, station->neighbours.items[0], station);
        add_level_step(station->forward, station, station->neighbours.items[1]);
    }
}

static Station *station_of_section(const Reader *reader, size_t index) {
    const char *name = index < reader->sections.count ? reader->sections.items[index].name : NULL;
    TableEntry *entry = name ? table_find(&reader->station_named, name, strlen(name)) : NULL;
    return entry ? entry->pointer : NULL;
}

static double girth(const double sides[SIDE_COUNT]) {
    double sum = 0;
    for (int side = 0; side < SIDE_COUNT; side++) sum += fmax(sides[side], 0);
    return sum;
}

// A junction has a section for each passage, and keeps the largest. Left and right are as seen along that
// one.
static void attach_sections(Reader *reader) {
    for (size_t i = 0; i < reader->sections.count; i++) {
        const double *sides = reader->sections.items[i].sides;
        Station *station = station_of_section(reader, i);
        if (!station || girth(sides) <= girth(station->section)) continue;
        memcpy(station->section, sides, sizeof station->section);
        const Station *before = i ? station_of_section(reader, i - 1) : NULL;
        const Station *after = station_of_section(reader, i + 1);
        double forward[2] = {0};
        if (before) add_level_step(forward, before, station);
        if (after) add_level_step(forward, station, after);
        if (forward[0] != 0 || forward[1] != 0) memcpy(station->forward, forward, sizeof forward);
    }
}

static bool read_record(Reader *reader) {
    Record record;
    if (take(reader, "LEG ")) {
        if (!take_record(reader, 6, &record)) return false;
        add_leg(reader, &record);
    } else if (take(reader, "NODE ")) {
        if (!take_record(reader, 3, &record)) return false;
        add_name(reader, &record);
    } else if (take(reader, "XSECT ")) {
        if (!take_record(reader, SIDE_COUNT, &record)) return false;
        Section section = {.name = record.label};
        memcpy(section.sides, record.numbers, sizeof section.sides);
        APPEND(reader->arena, reader->sections, section);
    } else if (take(reader, "XSECT_END")) {
        APPEND(reader->arena, reader->sections, (Section){0});
    } else if (take(reader, "TITLE ")) {
        reader->survey->title = take_line(reader);
    } else if (take(reader, "CS ")) {
        reader->survey->coordinate_system = take_line(reader);
    } else {
        take_line(reader);
    }
    return true;
}

bool survey_read(Survey *survey, Arena *arena, char *listing, VfrError *error) {
    *survey = (Survey){0};
    Reader reader = {.arena = arena, .survey = survey, .next = listing};
    while (*reader.next) {
        const char *line = reader.next;
        if (take(&reader, "EXTENDED ELEVATION"))
            return VFR_FAIL(
                error, VFR_ERROR_FORMAT,
                "it is an extended elevation, which is flat; import the survey that it was made from");
        if (!read_record(&reader))
            return VFR_FAIL(error, VFR_ERROR_FORMAT, "`%.*s` is malformed, or lies beyond 67,108 km",
                            (int)VFR_MIN(strcspn(line, "\n"), 200), line);
    }
    if (reader.long_name)
        return VFR_FAIL(error, VFR_ERROR_FORMAT,
                        "a station's name may have %d bytes, and `%.40s...` has more", MOST_NAME_BYTES,
                        reader.long_name);
    if (!reader.legs.count)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "it has no underground legs, other than any splays");
    orient_by_legs(&reader);
    attach_sections(&reader);
    return true;
}
