// Samples the surfaces in view, then tries many places in the air for each lamp, and keeps the one that
// best lights what is still dark from the side or from behind, where relief shows.
#include "compiler/render/lighting.h"

#include <stdlib.h>

enum { COLUMNS = 24, ROWS = 14, SAMPLES = COLUMNS * ROWS, TRIALS = 220, SURVEY = 96 };

typedef struct {
    const Scene *scene;
    Shot shot;
    Hit samples[SAMPLES];
    double light[SAMPLES]; // that each has so far
    double worth[SAMPLES]; // of lighting it
    int count;
    uint64_t state;
} Set;

// A lamp's part. `angle` is the cosine that is wanted, at a surface, between the lamp and the eye.
typedef struct {
    Vector colour;
    double angle;
} Role;

static const Role roles[] = {{{1.0, 0.83, 0.62}, 0.1}, {{0.5, 0.63, 0.82}, -0.65}, {{0.2, 0.14, 0.085}, 0.2}};
static const Vector headlamp_colour = {0.075, 0.074, 0.072};

double lamp_strength(const Scene *scene, const Lamp *lamp, const Hit *hit) {
    Vector start = scene_lift(scene, hit), offset = minus(lamp->position, start);
    double range = length(offset), facing = dot(hit->normal, offset) / range;
    if (!(facing > 0) || !scene_is_clear(scene, start, scaled(offset, 1 / range), range)) return 0;
    return facing / (range * range + lamp->softness * lamp->softness);
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(const double *values, int count, int percent) {
    double sorted[SAMPLES];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, by_size);
    return sorted[count * percent / 100];
}

static Hit look(const Set *set, int column, int row, int columns, int rows) {
    const Camera *camera = &set->shot.camera;
    return scene_cast(set->scene, camera->eye, camera_ray(camera, column, row, columns, rows));
}

static void sample_view(Set *set) {
    Shot *shot = &set->shot;
    double distances[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Hit hit = look(set, i % COLUMNS, i / COLUMNS, COLUMNS, ROWS);
        if (isinf(hit.distance)) continue;
        distances[set->count] = hit.distance;
        bool is_bed = isfinite(scene_water_level(set->scene, moved(hit.position, UP, -0.2)));
        set->worth[set->count] = is_bed ? 2 : hit.normal.z > 0.8 ? 0.35 : 1;
        set->samples[set->count++] = hit;
    }
    shot->distance = fmax(set->count ? percentile(distances, set->count, 60) : 10, 0.1);
    shot->seen = VFR_EMPTY_BOX;
    for (int i = 0; i < SURVEY * SURVEY; i++) {
        Hit hit = look(set, i % SURVEY, i / SURVEY, SURVEY, SURVEY);
        VfrBox around = box_around(hit.position, 0.04 * hit.distance);
        if (isfinite(hit.distance)) vfr_box_include(&shot->seen, &around);
    }
    if (vfr_box_is_empty(&shot->seen)) shot->seen = set->scene->box;
}

// The share of the sky that the surfaces in view see, where level open ground sees it all.
static double sky_share(const Set *set) {
    uint64_t state = 0;
    double open = 0;
    for (int i = 0; i < 8 * set->count; i++) {
        Vector direction = unit(plus(UP, draw_direction(&state)));
        open += scene_is_clear(set->scene, scene_lift(set->scene, &set->samples[i / 8]), direction, INFINITY);
    }
    return set->count ? open / (8 * set->count) : 1;
}

// Outdoors the sun is best from one side. From inside a cave it is best where it reaches furthest in.
static void place_sun(Set *set) {
    Shot *shot = &set->shot;
    double best = -1, view = atan2(shot->camera.forward.x, shot->camera.forward.y);
    for (int i = 0; i < 48; i++) {
        double turn = (i % 16 + 0.5) * M_PI / 8, pitch = 0.45 + 0.35 * (i >> 4), lit = 0;
        Vector to_sun = heading(view + turn, pitch);
        for (int j = 0; j < set->count; j++) {
            double facing = dot(set->samples[j].normal, to_sun);
            if (facing > 0 &&
                scene_is_clear(set->scene, scene_lift(set->scene, &set->samples[j]), to_sun, INFINITY))
                lit += sqrt(facing) * (1.3 - facing);
        }
        double score = (fmin(lit, 0.4 * set->count) + 0.1) * (2 + fabs(sin(turn)) - 0.5 * pitch);
        if (score > best) best = score, shot->to_sun = to_sun;
    }
    shot->sun = SUN_COLOUR;
    shot->sky = SKY_COLOUR;
}

static double clearance(const Scene *scene, Vector point) {
    uint64_t state = 0;
    double least = INFINITY;
    for (int i = 0; i < 20; i++)
        least = fmin(least, scene_cast(scene, point, draw_direction(&state)).distance);
    return least;
}

// Two steps through the air from the eye, so that it may be round a corner but is never in rock.
static Vector draw_position(Set *set) {
    const Hit *hit = &set->samples[(int)(draw(&set->state) * set->count)];
    const Hit *other = &set->samples[(int)(draw(&set->state) * set->count)];
    if (other->distance > hit->distance) hit = other;
    Vector start = between(set->shot.camera.eye, hit->position, 0.1 + 0.85 * draw(&set->state));
    Vector direction = draw_direction(&set->state);
    direction = unit((Vector){direction.x, direction.y, direction.z / 2});
    double room = fmin(scene_cast(set->scene, start, direction).distance, 1.5 * set->shot.distance);
    return moved(start, direction, room * 0.85 * sqrt(draw(&set->state)));
}

// Gives the light at each sample, scaled so that the brightest few get 1, and returns the scale.
static double spread_light(const Set *set, const Lamp *lamp, double *light) {
    for (int i = 0; i < set->count; i++) light[i] = lamp_strength(set->scene, lamp, &set->samples[i]);
    double bright = fmax(percentile(light, set->count, 93), percentile(light, set->count, 99) / 2.5);
    double scale = bright > 0 ? 1 / bright : 0;
    for (int i = 0; i < set->count; i++) light[i] *= scale;
    return scale;
}

static double score_lamp(const Set *set, const Lamp *lamp, const Role *role) {
    const Camera *camera = &set->shot.camera;
    double light[SAMPLES], score = 0;
    spread_light(set, lamp, light);
    for (int i = 0; i < set->count; i++) {
        const Hit *hit = &set->samples[i];
        Vector to_lamp = unit(minus(lamp->position, hit->position));
        double off = dot(to_lamp, unit(minus(camera->eye, hit->position))) - role->angle;
        double gain = sqrt(set->light[i] + fmin(light[i], 1)) - sqrt(set->light[i]);
        // Light in the distance draws the eye in, and a dark foreground frames it.
        double raking = 1.15 - dot(to_lamp, hit->normal);
        score += gain * exp(-2 * off * off) * raking * set->worth[i] *
                 clamp(hit->distance / set->shot.distance, 0.25, 1.6);
    }
    // A lamp in plain view is only a glare.
    Vector offset = minus(lamp->position, camera->eye);
    bool shows = fabs(dot(offset, camera->right)) < camera->spread[0] * dot(offset, camera->forward) &&
                 scene_is_clear(set->scene, camera->eye, unit(offset), length(offset));
    return shows ? 0.6 * score : score;
}

static void add_lamp(Set *set, Lamp lamp, Vector colour) {
    double light[SAMPLES];
    lamp.colour = scaled(colour, spread_light(set, &lamp, light) * (1 - set->shot.daylight));
    for (int i = 0; i < set->count; i++) set->light[i] += light[i] * colour.y;
    set->shot.lamps[set->shot.lamp_count++] = lamp;
}

static void place_lamp(Set *set, const Role *role) {
    Lamp best = {0};
    double best_score = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Lamp lamp = {draw_position(set), .softness = 0.16 * set->shot.distance};
        double score = score_lamp(set, &lamp, role);
        if (score > best_score)
            score *= fmin(clearance(set->scene, lamp.position) / (0.12 * set->shot.distance), 1);
        if (score > best_score) best_score = score, best = lamp;
    }
    if (best_score > 0) add_lamp(set, best, role->colour);
}

static void place_lamps(Set *set) {
    const Camera *camera = &set->shot.camera;
    Vector aside = unit(moved(camera->up, camera->right, -0.7));
    double room = fmin(scene_cast(set->scene, camera->eye, aside).distance / 2, 0.05 * set->shot.distance);
    add_lamp(set, (Lamp){moved(camera->eye, aside, room), .softness = 0.6 * set->shot.distance, .beam = 0.75},
             headlamp_colour);
    for (size_t i = 0; i < VFR_COUNT_OF(roles); i++) place_lamp(set, &roles[i]);
}

Shot light_view(const Scene *scene, const Camera *camera, bool is_cutaway) {
    Set set = {scene, .shot = {*camera, .to_sun = UP, .is_cutaway = is_cutaway}};
    Shot *shot = &set.shot;
    sample_view(&set);
    double sky = is_cutaway ? 1 : scene->has_sky ? sky_share(&set) : 0;
    shot->daylight = clamp((sky - 0.08) / 0.25, 0, 1);
    if (sky > 0) place_sun(&set);
    if (shot->daylight < 1 && set.count) place_lamps(&set);
    shot->haze = is_cutaway ? 0 : 0.035 - 0.015 * shot->daylight;
    shot->fill = moved((Vector){0.006, 0.007, 0.009}, shot->sky, 0.5 * shot->daylight);
    return *shot;
}
