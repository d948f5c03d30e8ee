#include "compiler/render/places.h"

#define FOR_EACH_MARKER(marker, layout) \
    for (const VfrMarker *marker = (layout)->markers.items; \
         marker && marker < (layout)->markers.items + (layout)->markers.count; marker++)

static double worth(const VfrMarker *marker) {
    static const char *const kinds[] = {"arm",     "sky",      "marker",   "mouth",  "shaft",
                                        "station", "junction", "entrance", "chamber"};
    double rank = 0, size = length(VECTOR_OF(marker->size));
    for (size_t i = 0; i < VFR_COUNT_OF(kinds); i++)
        if (is_kind(marker, kinds[i])) rank = (double)i;
    return rank + (is_middle_station(marker) + size / (size + 1)) / 2;
}

const VfrMarker *chief_marker(const VfrLayout *layout, const char *name) {
    const VfrMarker *chief = NULL;
    FOR_EACH_MARKER(marker, layout)
    if (belongs_to(marker, name) && (!chief || worth(marker) > worth(chief))) chief = marker;
    return chief;
}

const VfrMarker *sky_marker(const VfrLayout *layout) {
    FOR_EACH_MARKER(marker, layout)
    if (is_kind(marker, "sky")) return marker;
    return NULL;
}

VfrBox marker_box(const VfrMarker *marker) {
    Vector centre = VECTOR_OF(marker->position), size = VECTOR_OF(marker->size);
    if (!is_kind(marker, "sky")) centre.z += is_kind(marker, "shaft") ? -size.z / 2 : size.z / 2;
    if (is_kind(marker, "junction") || !(size.x > 0 && size.y > 0))
        return box_around(centre, 6 + fmax(size.x, size.y));
    VfrBox box = box_around(moved(centre, size, -0.6), 0);
    box_include_point(&box, moved(centre, size, 0.6));
    return box;
}

VfrBox place_box(const VfrLayout *layout, const char *name) {
    VfrBox all = VFR_EMPTY_BOX;
    FOR_EACH_MARKER(marker, layout) {
        VfrBox box = marker_box(marker);
        if (belongs_to(marker, name)) vfr_box_include(&all, &box);
    }
    return all;
}

int passage_stops(const VfrLayout *layout, const char *name, const VfrMarker *stops[MOST_STOPS]) {
    static const char *const tags[MOST_STOPS] = {"from", "quarter", "half", "three_quarters", "to"};
    int count = 0;
    for (int i = 0; i < MOST_STOPS; i++) {
        FOR_EACH_MARKER(marker, layout) {
            if (strcmp(marker->name, name) != 0 || is_kind(marker, "marker") ||
                strcmp(marker->tag, tags[i]) != 0)
                continue;
            stops[count++] = marker;
            break;
        }
    }
    return count;
}
