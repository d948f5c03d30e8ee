// The part of a world that a picture needs, meshed, and the means to cast rays at it.
#ifndef VFR_COMPILER_RENDER_SCENE_H
#define VFR_COMPILER_RENDER_SCENE_H

#include "compiler/render/piece.h"
#include "runtime/bake/bake.h"

struct Renderer;

typedef struct {
    const VfrWorld *world;
    VfrPool *pool;
    VfrSampler *sampler;
    Vector origin; // of every piece
    VfrBox box;    // of the pieces
    VFR_ARRAY(Piece) pieces;
    size_t triangle_count;
    bool has_sky, has_water, stays_at_rest;
    struct RTCDeviceTy *device;
    struct RTCSceneTy *rays;
} Scene;

// Unless it is all needed, a large world is meshed only around the focus, or around some surface.
typedef struct {
    const VfrBox *region; // may be NULL, and so may the focus
    const Vector *focus;
    bool needs_all;
    const VfrTileMesh *meshes; // unless there are none, these are taken as they are
    size_t mesh_count;
    bool stays_at_rest; // the shader moves the pieces, so that the camera and the lights are the same at
                        // every tick
} Selection;

// Free the scene whether or not this succeeds.
bool scene_load(Scene *scene, const VfrWorld *world, VfrPool *pool, Selection selection, VfrError *error);
void scene_free(Scene *scene);

// Takes the piece over, even on failure.
bool scene_add(Scene *scene, Piece *piece, VfrError *error);
// Rays see changes to the pieces only after this.
bool scene_index(Scene *scene, VfrError *error);
void scene_free_index(Scene *scene); // for scene_free

typedef struct {
    double distance; // infinite if nothing is there
    Vector position, normal, albedo;
    bool is_from_rock; // the ray came to the surface from behind
    bool is_thin;
} Hit;

// Rays pass through water. Any number of threads may cast them at once. Directions are of unit length.
Hit scene_cast(const Scene *scene, Vector from, Vector direction);
// What the same ray meets next.
Hit scene_cast_past(const Scene *scene, Vector from, Vector direction, const Hit *last);
bool scene_is_clear(const Scene *scene, Vector from, Vector direction, double distance);

// Just far enough into the air that a ray from there misses the surface that was hit.
Vector scene_lift(const Scene *scene, const Hit *hit);

// The least and the most that the surface within a box reaches from a point along each of three axes.
// With no surface there, it is the box's own.
VfrBox scene_span(const Scene *scene, const VfrBox *box, Vector from, const Vector axes[3]);

// Gives the renderer the table that its shader is to move the pieces by.
bool scene_pose(const Scene *scene, struct Renderer *renderer, VfrError *error);

// Asks the world, not the mesh. For one thread at a time.
bool scene_is_air(const Scene *scene, Vector point);

// The level of the pool over a point that is not in rock, or minus infinity.
double scene_water_level(const Scene *scene, Vector point);

typedef void RowTask(void *context, int row);
// Shares rows of work among the pool's threads.
void scene_share(const Scene *scene, int rows, RowTask *task, void *context);

#endif
