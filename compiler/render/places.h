// What a world's markers say about where to look.
#ifndef VFR_COMPILER_RENDER_PLACES_H
#define VFR_COMPILER_RENDER_PLACES_H

#include "compiler/render/vector.h"
#include "runtime/layout/layout.h"

#include <string.h>

enum { MOST_STOPS = 5 };

static inline bool is_kind(const VfrMarker *marker, const char *kind) {
    return !strcmp(marker->kind, kind);
}

static inline bool is_middle_station(const VfrMarker *marker) {
    return is_kind(marker, "station") && !strcmp(marker->tag, "half");
}

static inline bool is_room(const VfrMarker *marker) {
    return is_kind(marker, "chamber") || is_kind(marker, "junction");
}

// Whether it has this name, or lies in the group that has. Every marker belongs to NULL.
static inline bool belongs_to(const VfrMarker *marker, const char *name) {
    size_t size = name ? strlen(name) : 0;
    return !name ||
           (size && !strncmp(marker->name, name, size) && (!marker->name[size] || marker->name[size] == '.'));
}

// Of those that belong to the name, the one most worth a picture; NULL if there is none.
const VfrMarker *chief_marker(const VfrLayout *layout, const char *name);
const VfrMarker *sky_marker(const VfrLayout *layout);

// The space that a picture of the marker should show.
VfrBox marker_box(const VfrMarker *marker);
// The same for all that belong to the name.
VfrBox place_box(const VfrLayout *layout, const char *name);

// A passage's mouths and stations, in order from one end to the other. Returns how many there are.
int passage_stops(const VfrLayout *layout, const char *name, const VfrMarker *stops[MOST_STOPS]);

#endif
