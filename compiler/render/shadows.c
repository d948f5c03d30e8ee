#include "compiler/render/shadows.h"

#include <stdio.h>

void shadows_start(Shadows *shadows) {
    glGenFramebuffers(1, &shadows->framebuffer);
    glGenTextures(MAX_LAMPS, shadows->cubes);
    glGenTextures(1, &shadows->square);
}

bool shadows_compile(Shadows *shadows, const char *motion, VfrError *error) {
    glDeleteProgram(shadows->program);
    return (shadows->program = program_create("mesh", "depth", motion, error));
}

void shadows_free(Shadows *shadows) {
    glDeleteProgram(shadows->program);
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(MAX_LAMPS, shadows->cubes);
    glDeleteTextures(1, &shadows->square);
}

static void start_map(GLenum kind, GLenum face, GLuint texture, int size) {
    glBindTexture(kind, texture);
    glTexImage2D(face, 0, GL_DEPTH_COMPONENT32F, size, size, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void draw_map(GLenum face, GLuint texture, int size, const Meshes *meshes,
                     const Projection *projection) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, face, texture, 0);
    glViewport(0, 0, size, size);
    glClear(GL_DEPTH_BUFFER_BIT);
    meshes_draw(meshes, projection);
}

// OpenGL's faces go +x, -x, +y, -y, +z, -z, with their rows along -y, or along z where they face y.
static Camera cube_face(Vector eye, int face) {
    double axis[3] = {0};
    axis[face / 2] = face % 2 ? -1 : 1;
    Vector forward = VECTOR_OF(axis), up = face / 2 == 1 ? scaled(UP, axis[1]) : (Vector){0, -1, 0};
    return (Camera){eye, forward, cross(forward, up), up, {1, 1}};
}

static void cast_lamp(Shadows *shadows, const Meshes *meshes, const Shot *shot, int lamp) {
    int size = lamp < shot->lamp_count ? shadows->cube_size : 1;
    for (GLenum face = 0; face < 6; face++)
        start_map(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, shadows->cubes[lamp], size);
    if (lamp >= shot->lamp_count) return;
    // Only what lies between the lamp and something in view can cast a shadow that shows.
    VfrBox casters = shot->seen;
    box_include_point(&casters, shot->lamps[lamp].position);
    for (int face = 0; face < 6; face++) {
        Projection projection = {cube_face(shot->lamps[lamp].position, face), shadows->lamp_range[0],
                                 shadows->lamp_range[1], .only = &casters};
        draw_map(GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, shadows->cubes[lamp], size, meshes,
                 &projection);
    }
}

static void cast_sun(Shadows *shadows, const Meshes *meshes, const Shot *shot) {
    VfrBox all = meshes_box(meshes);
    bool shines = length(shot->sun) > 0;
    start_map(GL_TEXTURE_2D, GL_TEXTURE_2D, shadows->square, shines ? shadows->square_size : 1);
    double depth = length(box_size(&all)) + 1;
    Camera camera =
        camera_looking(moved(box_centre(&shot->seen), shot->to_sun, depth), scaled(shot->to_sun, -1), 1, 1);
    camera.spread[0] = camera.spread[1] =
        fmax(box_reach(&shot->seen, camera.right), box_reach(&shot->seen, camera.up));
    shadows->sun = (Projection){camera, 0, 2 * depth, .is_parallel = true};
    if (shines) draw_map(GL_TEXTURE_2D, shadows->square, shadows->square_size, meshes, &shadows->sun);
}

void shadows_cast(Shadows *shadows, const Meshes *meshes, const Shot *shot, int pixels) {
    shadows->cube_size = (int)clamp(0.8 * pixels, 256, 1536);
    shadows->square_size = (int)clamp(2.4 * pixels, 1024, 4096);
    shadows->lamp_range[0] = shot->distance / 100;
    shadows->lamp_range[1] = meshes_horizon(meshes, shot->camera.eye);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glUseProgram(shadows->program);
    for (int lamp = 0; lamp < MAX_LAMPS; lamp++) cast_lamp(shadows, meshes, shot, lamp);
    cast_sun(shadows, meshes, shot);
}

static const char *lamp_field(char name[static 32], const char *field, int lamp) {
    snprintf(name, 32, "lamp_%s[%d]", field, lamp);
    return name;
}

void shadows_bind(const Shadows *shadows, const Shot *shot, int first_slot) {
    char name[32];
    for (int i = 0; i < MAX_LAMPS; i++) {
        const Lamp *lamp = &shot->lamps[i];
        set_texture(lamp_field(name, "map", i), first_slot + 1 + i, GL_TEXTURE_CUBE_MAP, shadows->cubes[i]);
        set_vector(lamp_field(name, "position", i), minus(lamp->position, shot->camera.eye));
        set_vector(lamp_field(name, "colour", i), lamp->colour);
        set_number(lamp_field(name, "softness", i), lamp->softness);
        set_number(lamp_field(name, "beam", i), lamp->beam);
    }
    glUniform1i(uniform("lamp_count"), shot->lamp_count);
    glUniform2f(uniform("lamp_range"), (float)shadows->lamp_range[0], (float)shadows->lamp_range[1]);
    set_number("lamp_texel", 2.0 / shadows->cube_size);

    const Camera *sun = &shadows->sun.camera;
    set_texture("sun_map", first_slot, GL_TEXTURE_2D, shadows->square);
    set_vector("sun_colour", shot->sun);
    set_vector("sun_eye", minus(sun->eye, shot->camera.eye));
    set_vector("sun_right", sun->right);
    set_vector("sun_up", sun->up);
    set_vector("to_sun", shot->to_sun);
    set_number("sun_width", 2 * sun->spread[0]);
    set_number("sun_depth", shadows->sun.far);
    set_number("sun_texel", 2 * sun->spread[0] / shadows->square_size);
}
