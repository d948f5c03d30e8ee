#include "compiler/view/lamps.h"

#include "compiler/view/probe.h"

#define NEAREST_SUBJECT 2.0   // metres
#define FURTHEST_SUBJECT 20.0 // the renderer clips at a hundredth of this, which must lie within a walker
#define SKY_REACH 40.0

enum { COLUMNS = 4, ROWS = 3, SKY_RAYS = 8 };

static Vector toward_lamp(const Camera *camera) {
    return unit(moved(camera->up, camera->right, -1));
}

static double distance_in_view(VfrCollider *collider, const Camera *camera) {
    double sum = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        Vector ray = camera_ray(camera, i % COLUMNS, i / COLUMNS, COLUMNS, ROWS);
        VfrHit hit = probe_ray(collider, camera->eye, ray, FURTHEST_SUBJECT);
        sum += hit.outcome == VFR_HIT ? hit.distance : FURTHEST_SUBJECT;
    }
    return fmax(sum / (COLUMNS * ROWS), NEAREST_SUBJECT);
}

static double open_sky(VfrCollider *collider, Vector eye) {
    double open = 0;
    for (int i = 0; i < SKY_RAYS; i++)
        open += probe_ray(collider, eye, heading(2.4 * i, 0.5 + 1.0 * i / SKY_RAYS), SKY_REACH).outcome ==
                VFR_CLEAR;
    return open / SKY_RAYS;
}

void surroundings_update(Surroundings *surroundings, VfrCollider *collider, const Camera *camera,
                         bool has_sky, double memory) {
    double distance = distance_in_view(collider, camera), sky = has_sky ? open_sky(collider, camera->eye) : 0;
    double headroom = probe_ray(collider, camera->eye, toward_lamp(camera), 0.5 * distance).distance;
    surroundings->distance = distance + memory * (surroundings->distance - distance);
    surroundings->sky = sky + memory * (surroundings->sky - sky);
    // It shrinks at once, or the lamp would pass into rock.
    surroundings->headroom = fmin(headroom + memory * (surroundings->headroom - headroom), 1.6 * headroom);
}

Shot light_surroundings(const Surroundings *surroundings, const Camera *camera, bool lamp_casts_shadows) {
    double distance = surroundings->distance, daylight = clamp((surroundings->sky - 0.1) / 0.4, 0, 1);
    Shot shot = {*camera,
                 .to_sun = heading(2.2, 0.8),
                 .distance = distance,
                 .daylight = daylight,
                 .haze = 0.035 - 0.033 * daylight,
                 .lamp_count = daylight < 1};
    // A lamp at the eye would flatten all relief, so it is held well to one side.
    shot.lamps[0] = (Lamp){moved(camera->eye, toward_lamp(camera), surroundings->headroom / 2),
                           scaled((Vector){1.0, 0.88, 0.72}, 2 * distance * distance * (1 - daylight)),
                           .softness = 0.5 * distance, .beam = 0.35};
    bool sun_shines = surroundings->sky > 0.01;
    if (sun_shines) shot.sun = SUN_COLOUR, shot.sky = SKY_COLOUR;
    shot.fill = moved((Vector){0.03, 0.036, 0.048}, shot.sky, 0.6 * daylight);
    shot.seen = box_around(camera->eye, sun_shines || lamp_casts_shadows ? 2 * FURTHEST_SUBJECT : 0);
    return shot;
}
