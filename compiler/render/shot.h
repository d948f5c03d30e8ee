// All that the renderer needs to know besides the meshes: a camera and the light.
#ifndef VFR_COMPILER_RENDER_SHOT_H
#define VFR_COMPILER_RENDER_SHOT_H

#include "compiler/render/vector.h"

enum { MAX_LAMPS = 4, MAX_REFLECTIONS = 4 };

#define SUN_COLOUR ((Vector){11.0, 9.5, 7.4})
#define SKY_COLOUR ((Vector){1.4, 1.8, 2.4})

typedef struct {
    Vector eye, forward, right, up;
    double spread[2]; // half the picture's width and height, one metre ahead
} Camera;

// `spread` is that of the picture's longer side, and `aspect` its width over its height.
static inline Camera camera_looking(Vector eye, Vector direction, double spread, double aspect) {
    Vector forward = unit(direction), right = right_of(forward);
    return (Camera){
        eye, forward, right, cross(right, forward), {spread * fmin(aspect, 1), spread / fmax(aspect, 1)}};
}

// Through the middle of a cell of a grid that covers the picture, counting from the bottom left.
static inline Vector camera_ray(const Camera *camera, int column, int row, int columns, int rows) {
    Vector across = scaled(camera->right, camera->spread[0] * ((2.0 * column + 1) / columns - 1));
    return unit(
        moved(plus(camera->forward, across), camera->up, camera->spread[1] * ((2.0 * row + 1) / rows - 1)));
}

// At a distance d a lamp gives colour / (d² + softness²), so that it burns no hole in a near wall.
typedef struct {
    Vector position, colour;
    double softness;
    double beam; // how much of its light goes only where the camera looks, from 0 to 1
} Lamp;

// The light that comes by way of other surfaces or from the sky, on a coarse grid over the picture.
typedef struct {
    int columns, rows;
    float (*light)[4];   // irradiance, and 1 where there is a surface
    float (*surface)[4]; // its normal, and its depth along the camera's axis
} Ambience;

typedef struct {
    Camera camera;
    Lamp lamps[MAX_LAMPS];
    int lamp_count;
    Vector to_sun, sun, sky; // the last two are irradiance, and zero underground
    VfrBox seen;             // what the sun's shadows must cover
    double distance;         // to the subject, which sets the scale of haze and of shade in corners
    double haze;             // the share of light that is scattered over that distance
    double daylight;         // from 0 for a picture exposed as a cave, to 1 for one exposed as a landscape
    bool is_cutaway;         // lit from all sides against a dark backdrop, like a model
    Vector fill;             // irradiance from all sides, wherever `ambience` says nothing
    bool is_reflection;      // the camera is mirrored in water at `level`, and sees only what is above that
    double level;
    Ambience ambience; // may have no columns
} Shot;

static inline Vector flipped(Vector vector) {
    return (Vector){vector.x, vector.y, -vector.z};
}

static inline Shot shot_reflected(const Shot *shot, double level) {
    const Camera *camera = &shot->camera;
    Shot reflection = *shot;
    reflection.camera = (Camera){moved(camera->eye, UP, 2 * (level - camera->eye.z)),
                                 flipped(camera->forward),
                                 flipped(camera->right),
                                 flipped(camera->up),
                                 {camera->spread[0], camera->spread[1]}};
    reflection.is_reflection = true;
    reflection.level = level;
    return reflection;
}

// One for each level of water in a shot, with the same lights.
typedef struct {
    Shot shots[MAX_REFLECTIONS];
    int count;
} Reflections;

#endif
