#include "compiler/render/model.h"

enum { SMOOTHINGS = 3 };

static const VfrAllocator c_library = {0};
static const Appearance plinth = {{0.11f, 0.1f, 0.09f}, .roughness = 1};
static const double thickest_ledge = 3; // metres of rock along a ray, past which the air is another cave's

typedef bool Judge(const Scene *scene, Vector point, Vector given);

typedef struct {
    const Scene *scene;
    Judge *is_kept;
    Vector given;
    float **keeps; // for each vertex of each piece, from 0 to 1
} Cutting;

// Dropping what faces away is not enough, as the top of every ledge in the roof would stay. A point is
// kept if it has a fair share of the cave's air between it and the eye, rather than behind it.
static bool is_far_side(const Scene *scene, Vector point, Vector eye) {
    if (scene->has_sky && scene_is_clear(scene, point, UP, INFINITY)) return false;
    Vector to_eye = unit(minus(eye, point));
    double air[2] = {0};
    for (int behind = 0; behind < 2; behind++) {
        Vector direction = scaled(to_eye, behind ? -1 : 1);
        double last = 0;
        for (Hit hit = scene_cast(scene, point, direction); isfinite(hit.distance);
             hit = scene_cast_past(scene, point, direction, &hit)) {
            if (hit.is_thin) continue;
            if (hit.is_from_rock && hit.distance - last > thickest_ledge) break;
            air[behind] += hit.is_from_rock ? 0 : hit.distance - last;
            last = hit.distance;
        }
    }
    return air[0] > 1.2 * air[1];
}

static void judge_piece(void *context, int index) {
    const Cutting *cutting = context;
    const Piece *piece = &cutting->scene->pieces.items[index];
    for (size_t i = 0; i < piece->vertex_count; i++) {
        Hit spot = {.position = piece_position(piece, i), VECTOR_OF(piece->vertices[i].normal)};
        cutting->keeps[index][i] =
            cutting->is_kept(cutting->scene, scene_lift(cutting->scene, &spot), cutting->given);
    }
}

// Neighbours vote first, which leaves a cleaner edge and fewer crumbs.
static void trim_piece(Piece *piece, float *keeps) {
    size_t kept = 0;
    for (int pass = 0; pass <= SMOOTHINGS; pass++) {
        for (size_t i = 0; i < piece->triangle_count; i++) {
            const uint32_t *corners = piece->indices + 3 * i;
            float mean = (keeps[corners[0]] + keeps[corners[1]] + keeps[corners[2]]) / 3;
            for (int k = 0; k < 3 && pass < SMOOTHINGS; k++) keeps[corners[k]] = mean;
            if (pass == SMOOTHINGS && mean > 0.5f)
                memmove(piece->indices + 3 * kept++, corners, 3 * sizeof *corners);
        }
    }
    piece->triangle_count = piece->lattice_triangle_count = kept;
}

static bool trim(Scene *scene, Judge *is_kept, Vector given, VfrError *error) {
    VfrArena arena = {0};
    Cutting cutting = {scene, is_kept, given,
                       vfr_arena_allocate(&arena, scene->pieces.count, sizeof *cutting.keeps)};
    bool done = cutting.keeps;
    for (size_t i = 0; done && i < scene->pieces.count; i++)
        done = (cutting.keeps[i] =
                    vfr_arena_allocate(&arena, scene->pieces.items[i].vertex_count, sizeof(float)));
    if (done) scene_share(scene, (int)scene->pieces.count, judge_piece, &cutting);
    for (size_t i = 0; done && i < scene->pieces.count; i++)
        trim_piece(&scene->pieces.items[i], cutting.keeps[i]);
    vfr_arena_free(&arena);
    return done || VFR_FAIL_MEMORY(error);
}

bool cut_away(Scene *scene, Vector eye, VfrError *error) {
    return trim(scene, is_far_side, eye, error) && scene_index(scene, error);
}

static bool is_above(const Scene *scene, Vector point, Vector base) {
    (void)scene;
    return point.z > base.z;
}

static double lowest_daylight(const Scene *scene) {
    double lowest = scene->box.high[2];
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count;
         piece++) {
        for (size_t i = 0; i < piece->vertex_count; i += 16) {
            Vector point = moved(piece_position(piece, i), UP, scene->world->layout.cell);
            if (point.z < lowest && scene_is_clear(scene, point, UP, INFINITY)) lowest = point.z;
        }
    }
    return lowest;
}

typedef struct {
    Vector ends[2], outward;
} Brink;

// The way out of the box, if both points lie on one of its four sides; otherwise zero.
static Vector shared_side(const VfrBox *box, Vector a, Vector b, double tolerance) {
    for (int side = 0; side < 4; side++) {
        Vector outward = side < 2 ? (Vector){2 * side - 1, 0, 0} : (Vector){0, 2 * side - 5, 0};
        double limit = dot(box_centre(box), outward) + box_reach(box, outward) - tolerance;
        if (dot(a, outward) > limit && dot(b, outward) > limit) return outward;
    }
    return (Vector){0};
}

// An edge of ground that faces up, with mostly rock down to the plinth's foot: so not of an island.
static bool is_brink(const Scene *scene, const Brink *brink, double base) {
    Vector inside =
        moved(between(brink->ends[0], brink->ends[1], 0.5), brink->outward, -scene->world->layout.cell / 8);
    if (dot(cross(UP, minus(brink->ends[1], brink->ends[0])), brink->outward) >= 0) return false;
    enum { SAMPLES = 12 };
    int in_air = 0;
    for (int i = 0; i < SAMPLES; i++)
        in_air +=
            scene_is_air(scene, between((Vector){inside.x, inside.y, base}, inside, (double)i / SAMPLES));
    return in_air < SAMPLES / 4;
}

static bool add_sides(Scene *scene, const Brink *brinks, size_t count, double base, VfrError *error) {
    Piece piece;
    if (!piece_allocate(&piece, scene->origin, 4 * count, 2 * count)) return VFR_FAIL_MEMORY(error);
    for (size_t i = 0; i < 4 * count; i++) {
        Vector corner = brinks[i / 4].ends[i % 2];
        if (i % 4 >= 2) corner.z = base;
        piece_set_vertex(&piece, i, corner, brinks[i / 4].outward, &plinth);
    }
    static const uint32_t corners[] = {1, 0, 2, 1, 2, 3};
    for (size_t i = 0; i < 6 * count; i++) piece.indices[i] = (uint32_t)(i / 6 * 4) + corners[i % 6];
    scene->box.low[2] = base;
    return trim(scene, is_above, scaled(UP, base), error)
               ? scene_add(scene, &piece, error) && scene_index(scene, error)
               : (piece_free(&piece), false);
}

bool add_plinth(Scene *scene, VfrError *error) {
    VFR_ARRAY(Brink) brinks = {0};
    double base = lowest_daylight(scene) - vfr_box_longest_side(&scene->box) / 40,
           tolerance = scene->world->layout.cell / 1000;
    bool done = true;
    for (const Piece *piece = scene->pieces.items; piece < scene->pieces.items + scene->pieces.count;
         piece++) {
        for (size_t i = 0; done && i < 3 * piece->lattice_triangle_count; i++) {
            Brink brink = {.ends = {piece_position(piece, piece->indices[i]),
                                    piece_position(piece, piece->indices[i - i % 3 + (i + 1) % 3])}};
            brink.outward = shared_side(&scene->box, brink.ends[0], brink.ends[1], tolerance);
            if (is_brink(scene, &brink, base))
                done = VFR_PUSH(&c_library, brinks, brink) || VFR_FAIL_MEMORY(error);
        }
    }
    done = done && (!brinks.count || add_sides(scene, brinks.items, brinks.count, base, error));
    vfr_free(&c_library, brinks.items);
    return done;
}
