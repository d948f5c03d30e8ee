// Second pass: a vertex on every edge with rock at one end and air at the other. It lies where the
// air that reaches the air end starts. Members move that start in their order, each by its own
// crossing alone, so that no member's magnitude is ever compared with another's.
#include "runtime/mesh/bits.h"

#define NO_AIR 2.0f // a start beyond the edge's end
#define MARGIN ((float)VFR_EDGE_MARGIN / VFR_EDGE_STEPS)

enum { IS_CUT = 1 }; // as a tone, until the last pass gives the real one

static size_t find_crossed_edges(VfrMesher *mesher) {
    const uint64_t *air = mesher->air, *valid = mesher->valid;
    uint64_t *restrict crossed = mesher->crossed;
    for (int i = 0; i < LINES; i++) {
        crossed[i] = (air[i] ^ air[i] >> 1) & valid[i] & valid[i] >> 1;
        crossed[PLANE + i] = (air[i] ^ air[i + 1]) & valid[i] & valid[i + 1];
        crossed[2 * PLANE + i] = (air[i] ^ air[i + ROW]) & valid[i] & valid[i + ROW];
    }
    // The three axes are counted side by side, since each sum waits on its last step.
    uint32_t counts[3] = {0};
    for (int i = 0; i <= LINES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            mesher->first_vertex[axis * PLANE + i] = counts[axis];
            counts[axis] += vfr_count_bits(crossed[axis * PLANE + i]);
        }
    }
    for (int i = 0; i < PLANE; i++) {
        mesher->first_vertex[PLANE + i] += counts[0];
        mesher->first_vertex[2 * PLANE + i] += counts[0] + counts[1];
    }
    return (size_t)counts[0] + counts[1] + counts[2];
}

static uint32_t vertex_on(const VfrMesher *mesher, uint32_t name) {
    uint32_t line = name >> NAME_SHIFT;
    return mesher->first_vertex[line] +
           vfr_count_bits(mesher->crossed[line] & (((uint64_t)1 << (name & 63)) - 1));
}

typedef enum {
    MOVES_START, // the member's surface crosses the edge the same way round as the result's
    HIDES_START, // nothing that came before the member can decide the vertex
    LIES_BEHIND, // the member is rock, and holds the rock end
} Effect;

// Finds the crossed edges on which a member has the effect: one plane of its rows for each axis, in the
// working space.
static void find_edges(VfrMesher *mesher, const Member *member, Effect effect) {
    bool is_air = vfr_feature_is_air(member->feature);
    // Air moves the start if it holds the air end alone, and hides it if it holds both ends. Rock
    // moves it if it holds the rock end alone, and hides it if it holds the air end.
    uint64_t flip_air_end = effect == MOVES_START && !is_air ? UINT64_MAX : 0;
    uint64_t flip_rock_end = effect == MOVES_START && is_air ? UINT64_MAX : 0;
    uint64_t any_rock_end = effect == HIDES_START && !is_air ? UINT64_MAX : 0;
    uint64_t any_air_end = effect == LIES_BEHIND ? UINT64_MAX : 0;
    const uint64_t *inside = member->inside, *air = mesher->air + member->first_line;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t *restrict edges = mesher->work + axis * PLANE;
        const uint64_t *crossed =
            (mesher->earlier ? mesher->fresh : mesher->crossed) + axis * PLANE + member->first_line;
        const uint64_t *beyond = inside + (axis == 2 ? ROW : axis);
        for (int i = 0, lines = member->line_count, shift = axis == 0; i < lines; i++) {
            uint64_t near = inside[i], far = beyond[i] >> shift, swap = (near ^ far) & air[i];
            uint64_t air_end = far ^ swap, rock_end = near ^ swap;
            edges[i] = crossed[i] & ((air_end ^ flip_air_end) | any_air_end) &
                       ((rock_end ^ flip_rock_end) | any_rock_end);
        }
    }
}

static size_t list_edges(VfrMesher *mesher, const Member *member) {
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++)
        count += list_bits(mesher->work + axis * PLANE, member->line_count, axis * PLANE + member->first_line,
                           mesher->names + count);
    return count;
}

static inline uint32_t field_index(uint32_t sample) {
    return (sample >> NAME_SHIFT) * SAMPLES + (sample & 63);
}

static void spread_values(VfrMesher *mesher, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) mesher->field[field_index(mesher->names[i])] = values[i];
}

// Fills in `field` at both ends of the edges found, evaluating only what the first pass did not.
static bool evaluate_ends(VfrMesher *mesher, const Member *member) {
    const uint64_t *x = mesher->work, *y = x + PLANE, *z = y + PLANE, *known = member->unknown;
    uint64_t *restrict missing = mesher->ends;
    int lines = member->line_count;
    missing[0] = 0;
    for (int i = 0; i < lines; i++) missing[i + 1] = y[i];
    for (int i = 0; i < lines - ROW; i++) missing[i + ROW] |= z[i];
    for (int i = 0; i < lines; i++) missing[i] = (missing[i] | x[i] | x[i] << 1 | y[i] | z[i]) & ~known[i];
    spread_values(mesher, mesher->values.items + member->first_value,
                  list_bits(known, lines, member->first_line, mesher->names));
    size_t count = list_bits(missing, lines, member->first_line, mesher->names);
    float *values = room_for_values(mesher, count);
    if (!values) return false;
    evaluate_samples(mesher, member, count, values);
    spread_values(mesher, values, count);
    return true;
}

// The crossings of one member on up to CHUNK edges.
typedef struct {
    float position[3][CHUNK], along[3][CHUNK]; // an edge's low end, and its direction
    float ends[2 * CHUNK], guess[CHUNK], value[CHUNK], normal[3][CHUNK], air_start[CHUNK];
} Crossings;

static inline float within(float value, float low, float high, float otherwise) {
    return value >= low && value <= high ? value : otherwise;
}

static void start_crossings(const VfrMesher *mesher, const uint32_t *names, size_t count,
                            Crossings *restrict found) {
    size_t padded = vfr_padded_count(count);
    uint32_t lows[CHUNK], highs[CHUNK];
    for (size_t i = 0; i < padded; i++) {
        Place place = place_of(names[i]);
        for (int k = 0; k < 3; k++) {
            found->position[k][i] = (float)place.at[k];
            found->along[k][i] = place.axis == k ? 1.0f : 0.0f;
        }
        lows[i] = field_index(names[i]) - (uint32_t)place.axis * (PLANE * SAMPLES);
        highs[i] = lows[i] + (place.axis == 0 ? 1 : place.axis == 1 ? SAMPLES : ROW * SAMPLES);
    }
    for (size_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `padded` is at least `count`
        found->ends[i] = mesher->field[lows[i]], found->ends[padded + i] = mesher->field[highs[i]];
    for (size_t i = count; i < padded; i++) found->ends[i] = found->ends[padded + i] = 0;
}

// Rounds a fraction of an edge to a whole step, so that adding it to a position is exact.
static inline float to_step(float fraction) {
    const float rounder = 0x1p23f / VFR_EDGE_STEPS;
    return (fraction + rounder) - rounder;
}

static void evaluate_guesses(VfrMesher *mesher, const Member *member, size_t count,
                             Crossings *restrict found) {
    const VfrTileLattice lattice = mesher->lattice;
    size_t padded = vfr_padded_count(count);
    for (size_t i = 0; i < padded; i++) {
        float low = found->ends[i], high = found->ends[padded + i];
        found->guess[i] = to_step(within(low / (low - high), 0, 1, 0.5f));
    }
    for (int k = 0; k < 3; k++) {
        double *restrict at = mesher->coordinates[k];
        for (size_t i = 0; i < padded; i++)
            at[i] = (lattice.corner[k] + (found->position[k][i] + found->along[k][i] * found->guess[i])) *
                    lattice.cell;
    }
    const double *inputs[] = {mesher->coordinates[0], mesher->coordinates[1], mesher->coordinates[2]};
    void *outputs[] = {found->value, found->normal[0], found->normal[1], found->normal[2]};
    vfr_evaluate(mesher->sampler, member->feature, VFR_GRADIENT, &mesher->lattice.cell, inputs, outputs,
                 count);
}

// The gradient came with a value, which gives a second step of false position for nothing. Where
// there is no gradient, the edge's own direction serves as the normal.
static void finish_crossings(bool is_air, size_t padded, Crossings *restrict found) {
    float into_air = is_air ? -1.0f : 1.0f;
    for (size_t i = 0; i < padded; i++) {
        float low = found->ends[i], high = found->ends[padded + i], guess = found->guess[i];
        float value = found->value[i];
        bool beyond = (value < 0) == (low < 0);
        float end = beyond ? 1.0f : 0.0f, end_value = beyond ? high : low;
        float t = guess + (end - guess) * within(value / (value - end_value), 0, 1, 0);
        t = to_step(VFR_MIN(VFR_MAX(t, MARGIN), 1 - MARGIN));
        float outward = low < 0 ? 1.0f : -1.0f;
        found->air_start[i] = outward * into_air > 0 ? t : 1 - t;

        float x = found->normal[0][i], y = found->normal[1][i], z = found->normal[2][i];
        float size = fabsf(x) + fabsf(y) + fabsf(z), shrink = 1 / size;
        bool usable = size > 1e-30f && size < 1e30f;
        x = usable ? x * shrink : found->along[0][i] * outward;
        y = usable ? y * shrink : found->along[1][i] * outward;
        z = usable ? z * shrink : found->along[2][i] * outward;
        float scale = into_air / sqrtf(x * x + y * y + z * z);
        found->normal[0][i] = x * scale, found->normal[1][i] = y * scale, found->normal[2][i] = z * scale;
        for (int k = 0; k < 3; k++) found->position[k][i] += found->along[k][i] * t;
    }
}

static bool move_starts(VfrMesher *mesher, const Member *member, VfrVertex *restrict vertices,
                        VfrSurface *restrict surfaces) {
    VfrSurface surface = {member->feature->material, member->feature->material, 0, 0};
    bool is_air = vfr_feature_is_air(member->feature);
    if (is_air && vfr_mark_of(member->feature)) surface.tone = IS_CUT;
    float *restrict starts = mesher->air_starts.items;
    find_edges(mesher, member, MOVES_START);
    if (!evaluate_ends(mesher, member)) return false;
    size_t count = list_edges(mesher, member);
    Crossings found;
    for (size_t first = 0; first < count; first += CHUNK) {
        const uint32_t *names = mesher->names + first;
        size_t size = VFR_MIN(count - first, CHUNK);
        start_crossings(mesher, names, size, &found);
        evaluate_guesses(mesher, member, size, &found);
        finish_crossings(is_air, vfr_padded_count(size), &found);
        for (size_t i = 0; i < size; i++) {
            uint32_t vertex = vertex_on(mesher, names[i]);
            if (is_air ? found.air_start[i] >= starts[vertex] : found.air_start[i] <= starts[vertex])
                continue;
            starts[vertex] = found.air_start[i];
            surfaces[vertex] = surface;
            vertices[vertex] = (VfrVertex){{found.position[0][i], found.position[1][i], found.position[2][i]},
                                           {found.normal[0][i], found.normal[1][i], found.normal[2][i]}};
        }
    }
    return true;
}

static void hide_starts(VfrMesher *mesher, const Member *member) {
    float start = vfr_feature_is_air(member->feature) ? 0 : NO_AIR;
    find_edges(mesher, member, HIDES_START);
    size_t count = list_edges(mesher, member);
    for (size_t i = 0; i < count; i++) mesher->air_starts.items[vertex_on(mesher, mesher->names[i])] = start;
}

// A dig's wall is of the rock that it cuts.
static void lay_bare(VfrMesher *mesher, VfrSurface *surfaces) {
    bool has_own_material = false;
    for (size_t m = 0; m < mesher->members.count; m++) {
        const Member *member = &mesher->members.items[m];
        if (vfr_feature_is_air(member->feature)) continue;
        if (!(has_own_material |= member->feature->material != VFR_HOST_ROCK)) continue;
        find_edges(mesher, member, LIES_BEHIND);
        for (size_t i = 0, count = list_edges(mesher, member); i < count; i++) {
            VfrSurface *surface = &surfaces[vertex_on(mesher, mesher->names[i])];
            if (surface->tone == IS_CUT) surface->material = surface->other = member->feature->material;
        }
    }
}

bool VFR_VARIANT(vfr_place_vertices)(VfrMesher *mesher, VfrTileBuffer *buffer) {
    const VfrAllocator *allocator = &mesher->sampler->world->allocator;
    size_t count = find_crossed_edges(mesher);
    if (!count) return true;
    uint32_t unplaced = mesher->earlier ? 0 : (uint32_t)count;
    for (int i = 0; mesher->earlier && i < 3 * PLANE; i++)
        unplaced += vfr_count_bits(mesher->fresh[i] &= mesher->crossed[i]);
    if (!VFR_RESERVE(allocator, buffer->vertices, count) ||
        !VFR_RESERVE(allocator, buffer->surfaces, count) ||
        !VFR_RESERVE(allocator, mesher->air_starts, count))
        return false;
    float start = mesher->starts_as_air ? 0 : NO_AIR;
    for (size_t i = 0; i < count; i++) mesher->air_starts.items[i] = start;
    // Where all members are of one kind, none can hide a crossed edge.
    bool is_mixed = false;
    for (size_t m = 0; m < mesher->members.count; m++)
        is_mixed |= vfr_feature_is_air(mesher->members.items[m].feature) == mesher->starts_as_air;
    for (size_t m = 0; m < mesher->members.count; m++) {
        if (is_mixed) hide_starts(mesher, &mesher->members.items[m]);
        if (!move_starts(mesher, &mesher->members.items[m], buffer->vertices.items, buffer->surfaces.items))
            return false;
    }
    for (size_t i = 0; i < count; i++) unplaced -= vfr_is_placed(mesher->air_starts.items[i]);
    if (unplaced) vfr_place_strays(mesher, buffer);
    if (mesher->sampler->marks.count) lay_bare(mesher, buffer->surfaces.items);
    buffer->mesh.lattice_vertex_count = buffer->mesh.vertex_count = count;
    return true;
}
