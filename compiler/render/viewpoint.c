// Stands on many floors, scores a coarse depth picture from each, and then shuffles about the best.
#include "compiler/render/viewpoint.h"

#include "compiler/render/places.h"

enum { COLUMNS = 20, ROWS = 11, STANDS = 220, GLANCES = 5, SHUFFLES = 160, DRAWS = 200 };

typedef struct {
    Vector eye;
    double bearing, pitch, score;
} Stance;

typedef struct {
    const Scene *scene;
    Wishes wishes;
    double aspect;
    VfrBox ground; // where to look for floors
    uint64_t state;
} Search;

static Camera camera_of(const Search *search, const Stance *stance) {
    const Vector *look = search->wishes.look;
    Vector direction = look ? minus(*look, stance->eye) : heading(stance->bearing, stance->pitch);
    return camera_looking(stance->eye, direction, WIDE_ANGLE, search->aspect);
}

static double score_aim(const Search *search, const Camera *camera) {
    const Wishes *wishes = &search->wishes;
    if (!wishes->look && !wishes->subject) return 1;
    Vector offset = minus(wishes->look ? *wishes->look : box_centre(wishes->subject), camera->eye);
    double reach = fmin(scene_cast(search->scene, camera->eye, unit(offset)).distance / length(offset), 1);
    return (0.01 + pow(fmax(dot(unit(offset), camera->forward), 0), 3)) *
           (wishes->look ? pow(reach, 8) : 0.5 + reach * reach);
}

// A good view is deep, has near and far in layers, is open in the middle, shows both floor and roof and any
// water, and has nothing pressed against the lens.
static double score_view(const Search *search, const Stance *stance) {
    Camera camera = camera_of(search, stance);
    double depths[ROWS][COLUMNS], count = ROWS * COLUMNS, sum = 0, squares = 0, middle = 0, middles = 0,
                                  steps = 0;
    double missing = 0, blocked = 0, floor = 0, water = 0, on_subject = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            Hit hit = scene_cast(search->scene, camera.eye, camera_ray(&camera, column, row, COLUMNS, ROWS));
            double depth = depths[row][column] = log(clamp(hit.distance, 0.05, 60));
            sum += depth;
            squares += depth * depth;
            if (abs(2 * column + 1 - COLUMNS) < COLUMNS / 2 && abs(2 * row + 1 - ROWS) < ROWS / 2)
                middle += depth, middles++;
            if (column) steps += fmin(fabs(depth - depths[row][column - 1]), 0.7);
            missing += isinf(hit.distance);
            blocked += hit.is_from_rock || hit.distance < 0.7;
            floor += hit.normal.z > 0.6;
            water += isfinite(scene_water_level(search->scene, hit.position));
            on_subject += !search->wishes.subject ||
                          (isfinite(hit.distance) && is_within(search->wishes.subject, hit.position));
        }
    }
    double depth = sum / count, variety = sqrt(fmax(squares / count - depth * depth, 0));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        blocked += clamp(fmin(depth - 0.8, 1.3) - depths[i / COLUMNS][i % COLUMNS], 0, 1) * 1.5;
    double emptiness = search->scene->has_sky ? 6 * fmax(missing / count - 0.1, 0) : 30 * missing / count;
    double merit = 0.5 * depth + 0.7 * middle / middles + 0.9 * variety + 4 * steps / count - emptiness -
                   6 * blocked / count - 2.5 * fabs(floor / count - 0.33) -
                   fmin(fabs(camera.forward.z), 0.5) + 6 * fmin(water / count, 0.2);
    return exp(merit) * (0.02 + fmin(on_subject / count, 0.6)) * score_aim(search, &camera);
}

// Puts the eye above the floor under a point: at a walker's height, or lower under a low roof.
static bool stand_under(const Scene *scene, Vector point, double least_upness, Vector *eye) {
    Hit floor = scene_cast(scene, point, scaled(UP, -1));
    if (isinf(floor.distance) || floor.is_from_rock || floor.normal.z < least_upness ||
        scene_water_level(scene, floor.position) > floor.position.z + (least_upness > 0 ? 0.05 : 1))
        return false;
    double headroom = floor.distance + scene_cast(scene, point, UP).distance;
    *eye = moved(floor.position, UP, fmin(EYE_HEIGHT, 0.6 * headroom));
    return scene_is_air(scene, *eye);
}

// Where no floor is to be had, any air beside a surface will do.
static bool draw_eye(Search *search, bool needs_floor, Vector *eye) {
    const Scene *scene = search->scene;
    if (search->wishes.eye) return *eye = *search->wishes.eye, true;
    for (size_t i = 0; i < DRAWS + 4 * scene->pieces.count; i++) {
        const Piece *piece =
            &scene->pieces.items[(size_t)(draw(&search->state) * (double)scene->pieces.count)];
        if (!vfr_boxes_touch(&piece->box, &search->ground)) continue;
        size_t vertex = (size_t)(draw(&search->state) * (double)piece->vertex_count);
        Hit spot = {.position = piece_position(piece, vertex), VECTOR_OF(piece->vertices[vertex].normal)};
        if (!is_within(&search->ground, spot.position)) continue;
        Vector start = scene_lift(scene, &spot);
        if (needs_floor && spot.normal.z > 0.75 && stand_under(scene, start, 0.75, eye)) return true;
        if (needs_floor) continue;
        *eye = moved(start, spot.normal,
                     fmin(scene_cast(scene, start, spot.normal).distance / 2, 3 * EYE_HEIGHT));
        if (scene_is_air(scene, *eye)) return true;
    }
    return false;
}

static void consider(const Search *search, Stance stance, Stance *best) {
    stance.score = score_view(search, &stance);
    if (stance.score > best->score) *best = stance;
}

static double draw_signed(Search *search) {
    return 2 * draw(&search->state) - 1;
}

static void survey(Search *search, bool needs_floor, Stance *best) {
    Vector eye;
    for (int stand = 0; stand < STANDS && draw_eye(search, needs_floor, &eye); stand++) {
        for (int glance = 0; glance < GLANCES; glance++) {
            Stance stance = {eye, .bearing = M_PI * draw_signed(search)};
            stance.pitch = 0.05 + 0.25 * draw_signed(search);
            if (search->wishes.subject) {
                Vector offset = minus(box_centre(search->wishes.subject), eye);
                stance.bearing = atan2(offset.x, offset.y) + stance.bearing / 8;
            }
            // A shaft has nothing to show on the level.
            if (!glance) stance.pitch = 1.4 * draw_signed(search);
            consider(search, stance, best);
        }
    }
}

bool find_viewpoint(const Scene *scene, Wishes wishes, double aspect, Camera *camera) {
    Search search = {scene, wishes, aspect, .ground = wishes.subject ? *wishes.subject : scene->box};
    if (wishes.look && !wishes.subject) search.ground = box_around(*wishes.look, 20);
    for (int k = 0; k < 3; k++) search.ground.low[k] -= 3, search.ground.high[k] += 3;
    Stance best = {.score = -1};
    if (wishes.eye && wishes.look) best = (Stance){.eye = *wishes.eye};
    if (best.score < 0) survey(&search, true, &best);
    if (best.score < 0) survey(&search, false, &best);
    for (int shuffle = 0; best.score > 0 && shuffle < SHUFFLES; shuffle++) {
        Stance stance = best;
        stance.bearing += 0.15 * draw_signed(&search);
        stance.pitch += 0.08 * draw_signed(&search);
        Vector step = moved(best.eye, heading(M_PI * draw_signed(&search), 0), 0.8), eye;
        if (!wishes.eye && shuffle % 2 && is_within(&search.ground, step) &&
            stand_under(scene, step, 0.75, &eye))
            stance.eye = eye;
        consider(&search, stance, &best);
    }
    *camera = camera_of(&search, &best);
    return best.score >= 0;
}

// Looks as far along the passage as it can, since the marker's facing may meet a bend.
bool view_along(const Scene *scene, const VfrMarker *stop, double aspect, Camera *camera) {
    Vector facing = unit(VECTOR_OF(stop->facing)), spot = VECTOR_OF(stop->position), eye;
    if (is_kind(stop, "mouth")) spot = moved(spot, cross(UP, right_of(facing)), -fmax(stop->size[0], 2));
    double height = fmin(stop->size[2] / 2, EYE_HEIGHT);
    if (!stand_under(scene, moved(spot, UP, height), 0, &eye) || fabs(eye.z - spot.z) > 2 * EYE_HEIGHT)
        eye = moved(VECTOR_OF(stop->position), UP, height);
    if (!scene_is_air(scene, eye)) {
        Vector ahead = moved(eye, facing, 3);
        return find_viewpoint(scene, (Wishes){.look = &ahead}, aspect, camera);
    }
    Vector sum = facing;
    for (int i = -4; i <= 4; i++) {
        Vector direction = unit(moved(facing, right_of(facing), 0.15 * i));
        sum = moved(sum, direction, pow(fmin(scene_cast(scene, eye, direction).distance, 25), 2));
    }
    *camera = camera_looking(eye, sum, WIDE_ANGLE, aspect);
    return true;
}

// Each side of the picture is a plane through the eye, which is pushed in until it touches the surface.
Camera view_from_outside(const Scene *scene, const VfrBox *box, double dip, double aspect) {
    Vector size = box_size(box), direction = heading(size.x >= size.y ? -0.45 : -1.1, -dip);
    Camera camera = camera_looking(box_centre(box), direction, 0.36, aspect);
    Vector centre = camera.eye;
    double back = 0;
    for (int k = 0; k < 2; k++) {
        double spread = 0.92 * camera.spread[k];
        Vector across = k ? camera.up : camera.right;
        Vector sides[3] = {moved(across, camera.forward, -spread), moved(across, camera.forward, spread)};
        VfrBox span = scene_span(scene, box, centre, sides);
        back = fmax(back, (span.high[0] - span.low[1]) / (2 * spread));
        camera.eye = moved(camera.eye, across, (span.high[0] + span.low[1]) / 2);
    }
    camera.eye = moved(camera.eye, camera.forward, -back);
    return camera;
}

// The best spot is level, in full view, some way off and toward the middle of the picture.
bool find_figure_spot(const Scene *scene, const Shot *shot, Vector *feet) {
    enum { GRID = 48 };
    const Camera *camera = &shot->camera;
    double best = 0, wanted = fmax(0.9 * shot->distance, 6);
    for (int i = 0; i < GRID * GRID; i++) {
        Hit hit = scene_cast(scene, camera->eye, camera_ray(camera, i % GRID, i / GRID, GRID, GRID));
        double aside = 2.0 * (i % GRID) / GRID - 1, off = log(hit.distance / wanted);
        double merit = pow(fmax(hit.normal.z, 0), 8) * exp(-2 * off * off - 3 * aside * aside);
        for (int part = 0; part < 9 && merit > best; part++) {
            Vector body = moved(moved(hit.position, camera->right, 0.25 * (part % 3 - 1)), UP,
                                0.25 + 0.77 * floor(part / 3.0));
            Vector offset = minus(body, camera->eye);
            if (!scene_is_air(scene, body) || isfinite(scene_water_level(scene, body))) merit = 0;
            if (scene_cast(scene, camera->eye, unit(offset)).distance < length(offset)) merit /= 3;
        }
        if (merit > best) best = merit, *feet = hit.position;
    }
    return best > 0;
}
