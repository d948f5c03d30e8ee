// The pieces that OpenGL holds, and the drawing of those that a camera can see.
#ifndef VFR_COMPILER_RENDER_MESHES_H
#define VFR_COMPILER_RENDER_MESHES_H

#include "compiler/render/piece.h"
#include "compiler/render/program.h"
#include "compiler/render/shot.h"

typedef struct {
    Vector origin;
    VfrBox box;
    GLuint array, buffers[3];
    GLsizei index_count;
    bool is_water, moves;
} Mesh;

typedef struct {
    Mesh *items;
    size_t count, capacity;
    GLuint table; // of the pose, or 0
    Vector table_origin;
} Meshes;

bool meshes_add(Meshes *meshes, const Piece *piece);
void meshes_remove(Meshes *meshes, size_t index); // the last takes its place
void meshes_keep(Meshes *meshes, size_t count);
void meshes_free(Meshes *meshes);
void meshes_pose(Meshes *meshes, const float *table, size_t row_count, Vector origin);
VfrBox meshes_box(const Meshes *meshes);
double meshes_horizon(const Meshes *meshes, Vector eye); // a distance from it that no mesh is beyond

typedef struct {
    Camera camera;
    double near, far;
    bool is_parallel;   // and then the camera's spread is in metres
    const VfrBox *only; // leaves out the meshes that miss this, unless it is NULL
    bool is_of_water;   // draws the water alone, in place of all else
} Projection;

// Sets the uniforms that common.glsl declares.
void set_projection(const Projection *projection);
// With a program whose vertex stage is mesh.glsl.
void meshes_draw(const Meshes *meshes, const Projection *projection);

#endif
