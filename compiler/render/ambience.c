#include "compiler/render/ambience.h"

#include "compiler/render/lighting.h"

#include <stdlib.h>

enum { MOST_POINTS = 36000, LEAST_SPACING = 3, RAYS = 10, BLUR = 4 };

// A print has deeper shadows than the eye sees.
static const double bounce_strength = 0.7;

typedef struct {
    const Scene *scene;
    Shot *shot;
    Hit *points;
    Vector *light;
} Gathering;

// The irradiance on a surface from the sun, the sky and one lamp that stands for all.
static Vector direct_light(const Gathering *gathering, const Hit *hit, uint64_t *state) {
    const Scene *scene = gathering->scene;
    const Shot *shot = gathering->shot;
    Vector light = {0}, start = scene_lift(scene, hit);
    if (shot->lamp_count) {
        const Lamp *lamp = &shot->lamps[(int)(draw(state) * shot->lamp_count)];
        light =
            scaled(lamp->colour, lamp_strength(scene, lamp, hit) * (1 - lamp->beam / 2) * shot->lamp_count);
    }
    if (!(shot->sun.x > 0)) return light;
    double facing = dot(hit->normal, shot->to_sun);
    if (facing > 0 && scene_is_clear(scene, start, shot->to_sun, INFINITY))
        light = moved(light, shot->sun, facing);
    Vector direction = unit(plus(hit->normal, draw_direction(state)));
    return direction.z > 0 && scene_is_clear(scene, start, direction, INFINITY) ? plus(light, shot->sky)
                                                                                : light;
}

// A ray that leaves downward has met the end of the mesh: ground outdoors, and more cave indoors.
static Vector light_from(const Gathering *gathering, Vector start, Vector direction, uint64_t *state) {
    const Shot *shot = gathering->shot;
    Hit hit = scene_cast(gathering->scene, start, direction);
    if (isinf(hit.distance)) return scaled(shot->sky, direction.z > 0 ? 1 : 0.5 * shot->daylight);
    if (hit.is_from_rock) return (Vector){0};
    return scaled(tinted(hit.albedo, direct_light(gathering, &hit, state)), bounce_strength);
}

static Hit look(const Gathering *gathering, Vector ray) {
    const Shot *shot = gathering->shot;
    if (!shot->is_reflection) return scene_cast(gathering->scene, shot->camera.eye, ray);
    if (ray.z <= 0) return (Hit){.distance = INFINITY};
    return scene_cast_past(gathering->scene, shot->camera.eye, ray,
                           &(Hit){.distance = (shot->level - shot->camera.eye.z) / ray.z});
}

static void gather_row(void *context, int row) {
    const Gathering *gathering = context;
    const Camera *camera = &gathering->shot->camera;
    const Ambience *ambience = &gathering->shot->ambience;
    uint64_t state = (uint64_t)row << 32;
    for (int column = 0, i = row * ambience->columns; column < ambience->columns; column++, i++) {
        Vector ray = camera_ray(camera, column, row, ambience->columns, ambience->rows);
        Hit point = gathering->points[i] = look(gathering, ray);
        if (isinf(point.distance)) continue;
        // Points spread evenly over a sphere that rests on the surface give cosine-weighted directions.
        double turn = draw(&state), rise = draw(&state);
        for (int n = 0; n < RAYS; n++) {
            Vector on_sphere = heading(2 * M_PI * (turn + 0.618034 * n), asin(2 * (n + rise) / RAYS - 1));
            Vector light = light_from(gathering, scene_lift(gathering->scene, &point),
                                      unit(plus(point.normal, on_sphere)), &state);
            gathering->light[i] = moved(gathering->light[i], light, 1.0 / RAYS);
        }
        store(ambience->surface[i], point.normal);
        ambience->surface[i][3] = (float)(point.distance * dot(ray, camera->forward));
    }
}

// Averages each point with its neighbours on the same surface.
static void blur_row(void *context, int row) {
    const Gathering *gathering = context;
    const Shot *shot = gathering->shot;
    const Ambience *ambience = &shot->ambience;
    for (int column = 0, i = row * ambience->columns; column < ambience->columns; column++, i++) {
        const Hit *point = &gathering->points[i];
        if (isinf(point->distance)) continue;
        Vector sum = {0};
        double total = 0;
        for (int y = VFR_MAX(row - BLUR, 0); y <= VFR_MIN(row + BLUR, ambience->rows - 1); y++) {
            for (int x = VFR_MAX(column - BLUR, 0); x <= VFR_MIN(column + BLUR, ambience->columns - 1); x++) {
                const Hit *other = &gathering->points[y * ambience->columns + x];
                if (isinf(other->distance)) continue;
                double apart =
                    dot(minus(other->position, point->position), point->normal) / (0.012 * point->distance);
                double alike = fmax(dot(other->normal, point->normal), 0);
                double weight = alike * alike * alike * alike / (1 + apart * apart) *
                                (BLUR + 1 - abs(x - column)) * (BLUR + 1 - abs(y - row));
                sum = moved(sum, gathering->light[y * ambience->columns + x], weight);
                total += weight;
            }
        }
        store(ambience->light[i], moved(scaled(shot->fill, 1 - shot->daylight), sum, 1 / total));
        ambience->light[i][3] = 1;
    }
}

bool ambience_gather(const Scene *scene, Shot *shot, int width, int height, VfrError *error) {
    double spacing = fmax(sqrt((double)width * height / MOST_POINTS), LEAST_SPACING);
    int columns = (int)ceil(width / spacing), rows = (int)ceil(height / spacing);
    size_t count = (size_t)columns * (size_t)rows;
    Ambience *ambience = &shot->ambience;
    *ambience = (Ambience){columns, rows, calloc(count, sizeof *ambience->light),
                           calloc(count, sizeof *ambience->surface)};
    Gathering gathering = {scene, shot, calloc(count, sizeof(Hit)), calloc(count, sizeof(Vector))};
    bool done = ambience->light && ambience->surface && gathering.points && gathering.light;
    if (done) {
        scene_share(scene, rows, gather_row, &gathering);
        scene_share(scene, rows, blur_row, &gathering);
    }
    free(gathering.points);
    free(gathering.light);
    return done || VFR_FAIL_MEMORY(error);
}

void ambience_free(Ambience *ambience) {
    free(ambience->light);
    free(ambience->surface);
}
