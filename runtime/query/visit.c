// A thing appears in every district near it. One point of it within the box is chosen, by a rule that needs
// no other district, and the thing is shown by the district that owns that point.
#include "runtime/base/hash.h"
#include "runtime/base/vector.h"
#include "runtime/query/formation.h"
#include "runtime/query/meaning.h"
#include "runtime/world/query.h"

#include <stdlib.h>

// Something that makes a point a place: a marker, or else a passage's end.
typedef struct {
    const double *position;
    const VfrMarker *marker;
} Claim;

typedef struct {
    const VfrBox *box;
    const VfrVisitor *visitor;
    VfrFloatMode host_mode;
    bool has_ended;
    int32_t district[2];
    VfrLease lease;
    VFR_ARRAY(Claim) claims;
    VfrMesher *mesher;
    VfrTileBuffer buffer;
} Visit;

#define SHOW(visit, kind, thing) \
    do { \
        vfr_float_mode_leave((visit)->host_mode); \
        (visit)->has_ended = !(visit)->visitor->kind((visit)->visitor->context, thing); \
        vfr_float_mode_enter(); \
    } while (0)

static int32_t district_of(const VfrLayout *layout, const double point[3], int axis) {
    return layout->is_partial
               ? vfr_tile_holding(point, layout->cell).position[axis] >> VFR_NEAR_DISTRICT_LEVEL
               : 0;
}

static bool owns(const Visit *visit, const double point[3]) {
    const VfrLayout *layout = &visit->lease.world->layout;
    return vfr_box_holds(visit->box, &VFR_POINT_BOX(point)) &&
           district_of(layout, point, 0) == visit->district[0] &&
           district_of(layout, point, 1) == visit->district[1];
}

// By where it first enters the box.
static bool owns_line(const Visit *visit, const double (*points)[3], size_t count) {
    for (size_t i = 1; i < count; i++) {
        Vector from = vector_of(points[i - 1]), way = minus(vector_of(points[i]), from);
        double share = entry_into(visit->box, from, way, 1), entry[3];
        if (isinf(share)) continue;
        for (int k = 0; k < 3; k++)
            entry[k] = clamped(from.at[k] + way.at[k] * share, visit->box->low[k], visit->box->high[k]);
        return owns(visit, entry);
    }
    return false;
}

// Adding zero makes the two zeros one.
static uint64_t hash_point(uint64_t hash, const double point[3]) {
    for (int k = 0; k < 3; k++) hash = vfr_hash_mix(hash, (VfrScalar){.as_WIDE = point[k] + 0.0}.as_WORD);
    return hash;
}

static void show_markers(Visit *visit) {
    const VfrLayout *layout = &visit->lease.world->layout;
    for (size_t i = 0; !visit->has_ended && i < layout->markers.count; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        if (owns(visit, marker->position) &&
            !vfr_edits_is_gone(visit->lease.edits, marker->id, &VFR_POINT_BOX(marker->position)))
            SHOW(visit, marker, marker);
    }
}

static int compare_positions(const Claim *a, const Claim *b) {
    for (int k = 0; k < 3; k++)
        if (a->position[k] != b->position[k]) return a->position[k] < b->position[k] ? -1 : 1;
    return 0;
}

// The layout's markers are in a stated order, so their addresses are too.
static int compare_claims(const void *left, const void *right) {
    const Claim *a = left, *b = right;
    int order = compare_positions(a, b);
    if (!order) order = (int)vfr_rank_of_place(a->marker) - (int)vfr_rank_of_place(b->marker);
    return order || !a->marker ? order : (a->marker > b->marker) - (a->marker < b->marker);
}

static bool claim(Visit *visit, const double position[3], const VfrMarker *marker) {
    return !owns(visit, position) ||
           VFR_PUSH(&visit->lease.world->allocator, visit->claims, ((Claim){position, marker}));
}

static bool gather_claims(Visit *visit) {
    const VfrLayout *layout = &visit->lease.world->layout;
    visit->claims.count = 0;
    for (size_t i = 0; i < layout->markers.count; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        if (vfr_rank_of_place(marker) < VFR_NO_PLACE && !claim(visit, marker->position, marker)) return false;
    }
    for (size_t i = 0; i < layout->centre_lines.count; i++) {
        const VfrCentreLine *line = &layout->centre_lines.items[i];
        if (!claim(visit, line->points[0], NULL) || !claim(visit, line->points[line->point_count - 1], NULL))
            return false;
    }
    if (visit->claims.count) qsort(visit->claims.items, visit->claims.count, sizeof(Claim), compare_claims);
    return true;
}

static bool show_places(Visit *visit) {
    if (!gather_claims(visit)) return false;
    const Claim *claims = visit->claims.items;
    for (size_t i = 0; !visit->has_ended && i < visit->claims.count;) {
        const Claim *first = &claims[i];
        VfrPlace place = {hash_point(0, first->position), .marker = first->marker};
        store(place.position, plus(vector_of(first->position), (Vector){{0}}));
        for (; i < visit->claims.count && !compare_positions(first, &claims[i]); i++)
            place.passage_count += !claims[i].marker;
        SHOW(visit, place, &place);
    }
    return true;
}

static void show_passages(Visit *visit) {
    const VfrLayout *layout = &visit->lease.world->layout;
    for (size_t i = 0; !visit->has_ended && i < layout->centre_lines.count; i++) {
        const VfrCentreLine *line = &layout->centre_lines.items[i];
        if (!owns_line(visit, line->points, line->point_count)) continue;
        VfrPassage passage = {
            .places = {hash_point(0, line->points[0]), hash_point(0, line->points[line->point_count - 1])},
            .line = *line};
        passage.id = passage.places[0];
        for (size_t j = 1; j < line->point_count; j++) {
            passage.id = hash_point(passage.id, line->points[j]);
            passage.length += length_of(minus(vector_of(line->points[j]), vector_of(line->points[j - 1])));
        }
        SHOW(visit, passage, &passage);
    }
}

static void show_routes(Visit *visit) {
    const VfrLayout *layout = &visit->lease.world->layout;
    for (size_t i = 0; !visit->has_ended && i < layout->routes.count; i++) {
        const VfrRoute *route = &layout->routes.items[i];
        if (owns_line(visit, route->points, route->point_count)) SHOW(visit, route, route);
    }
}

static bool describe_formation(Visit *visit, const VfrFeature *feature, VfrFormation *formation) {
    VfrSampler *sampler = vfr_mesher_sampler(visit->mesher);
    const VfrWorld *home = sampler->world;
    *formation = (VfrFormation){feature->id, .name = feature->name};
    store(formation->root, vector_of(feature->anchor));
    sampler->world = visit->lease.world;
    bool done = vfr_mesh_thin_shape(visit->mesher, feature, &visit->buffer) &&
                vfr_find_material(sampler, feature, feature->anchor, &formation->material);
    sampler->world = home;
    if (done) vfr_fit_cones(feature, &visit->buffer.mesh, formation);
    return done;
}

// By the low corner of the part of its extent that is in the box.
static bool show_formations(Visit *visit, const VfrWorld *home) {
    VfrSampler *sampler = visit->lease.sampler;
    if (!vfr_find_features(sampler, visit->box, 1 << VFR_THIN)) return false;
    vfr_sort_found(sampler);
    for (size_t i = 0; !visit->has_ended && i < sampler->found.count; i++) {
        VfrBox part = *vfr_extent(sampler, sampler->found.items[i]);
        VfrFormation formation;
        vfr_box_clip(&part, visit->box);
        if (!owns(visit, part.low)) continue;
        if (!visit->mesher) visit->mesher = vfr_mesher_create(home);
        if (!visit->mesher || !describe_formation(visit, vfr_found_feature(sampler, i), &formation))
            return false;
        SHOW(visit, formation, &formation);
    }
    return true;
}

static bool visit_district(VfrAtlas *atlas, Visit *visit, VfrError *error) {
    const VfrVisitor *visitor = visit->visitor;
    const VfrWorld *home = vfr_atlas_home(atlas);
    double side = (VFR_TILE_CELLS << VFR_NEAR_DISTRICT_LEVEL) * home->layout.cell;
    double middle[3] = {(visit->district[0] + 0.5) * side, (visit->district[1] + 0.5) * side, 0};
    if (!vfr_atlas_lease(atlas, middle, &visit->lease, error)) return false;
    if (visitor->marker) show_markers(visit);
    bool done = !visitor->place || show_places(visit);
    if (done && visitor->passage) show_passages(visit);
    if (done && visitor->route) show_routes(visit);
    done = done && (!visitor->formation || show_formations(visit, home));
    vfr_atlas_release(atlas, &visit->lease);
    return done || VFR_FAIL_MEMORY(error);
}

bool vfr_visit(VfrAtlas *atlas, const VfrBox *box, const VfrVisitor *visitor, VfrFloatMode host_mode,
               VfrError *error) {
    const VfrWorld *home = vfr_atlas_home(atlas);
    const VfrLayout *layout = &home->layout;
    Visit visit = {box, visitor, .host_mode = host_mode};
    bool done = true;
    for (int32_t y = district_of(layout, box->low, 1); y <= district_of(layout, box->high, 1); y++)
        for (int32_t x = district_of(layout, box->low, 0);
             done && !visit.has_ended && x <= district_of(layout, box->high, 0); x++) {
            visit.district[0] = x, visit.district[1] = y;
            done = visit_district(atlas, &visit, error);
        }
    vfr_mesher_destroy(visit.mesher);
    vfr_tile_buffer_free(&visit.buffer, &home->allocator);
    vfr_free(&home->allocator, visit.claims.items);
    return done;
}
