// Deferred shading in passes: shadow maps; the surfaces in view; the haze before them; the light, in high
// dynamic range; the water; and the print, which exposes it and averages each pixel's samples.
#include "compiler/render/renderer.h"

#include "compiler/render/shadows.h"

#include <stdlib.h>
#include <string.h>

enum { OCTAVES = 6, GRAIN_PERIOD = 1024, METER_SIZE = 64, HAZE_COARSENESS = 3, FLOW_SECONDS = 8 };

#define MIRROR_OVERLAP 0.12 // metres of bank under the water that a reflection keeps, so that no gap shows

typedef enum { SURFACES, HAZE, LIGHT, WATER, METER, PRINT, PASS_COUNT } Pass;
typedef enum {
    NORMALS,
    COLOURS,
    FINISHES,
    DEPTHS,
    SHIFTS,
    GLOW,
    RADIANCE,
    READINGS,
    PICTURE,
    AMBIENT_LIGHT,
    AMBIENT_SURFACE,
    BED,
    MIRROR,
    IMAGE_COUNT
} Image;

static const struct {
    const char *name; // in the shaders
    GLenum format;
} images[] = {
    [NORMALS] = {"normals", GL_RGB10_A2},
    [COLOURS] = {"colours", GL_RGBA8},
    [FINISHES] = {"finishes", GL_RGBA8},
    [DEPTHS] = {"depths", GL_DEPTH_COMPONENT32F},
    [SHIFTS] = {"shifts", GL_RGBA16F},
    [GLOW] = {"glow", GL_RGBA32F},
    [RADIANCE] = {"radiance", GL_RGBA16F},
    [READINGS] = {"readings", GL_RGBA32F},
    [PICTURE] = {"picture", GL_RGBA8},
    [AMBIENT_LIGHT] = {"ambient_light", GL_RGBA32F},
    [AMBIENT_SURFACE] = {"ambient_surface", GL_RGBA32F},
    [BED] = {"bed", GL_RGBA16F},
    [MIRROR] = {"mirror", GL_RGBA16F},
};

struct Renderer {
    Meshes meshes;
    Shadows shadows;
    GLuint programs[PASS_COUNT], framebuffers[PASS_COUNT], textures[IMAGE_COUNT], no_vertices;
    GLuint mirrors[MAX_REFLECTIONS]; // each is the last of the textures in its turn
    Frame frame;
    Projection view;
    double exposure, flow_phase;
    char *motion;
};

static bool compile(Renderer *renderer, const char *motion, VfrError *error) {
    static const char *const names[] = {"surfaces", "haze", "light", "water", "meter", "print"};
    free(renderer->motion);
    if (!(renderer->motion = motion ? strdup(motion) : NULL) && motion) return VFR_FAIL_MEMORY(error);
    bool done = shadows_compile(&renderer->shadows, motion, error);
    for (Pass pass = 0; done && pass < PASS_COUNT; pass++) {
        bool has_meshes = pass == SURFACES || pass == WATER;
        glDeleteProgram(renderer->programs[pass]);
        done =
            (renderer->programs[pass] = program_create(has_meshes ? "mesh" : "screen", names[pass],
                                                       has_meshes || pass == LIGHT ? motion : NULL, error));
    }
    renderer_pose(renderer, (float[4]){0}, 1, (Vector){0}, 0);
    return done;
}

Renderer *renderer_create(const char *motion, VfrError *error) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) return (void)VFR_FAIL_MEMORY(error), NULL;
    glGenFramebuffers(PASS_COUNT, renderer->framebuffers);
    glGenTextures(MIRROR, renderer->textures);
    glGenTextures(MAX_REFLECTIONS, renderer->mirrors);
    glGenVertexArrays(1, &renderer->no_vertices);
    shadows_start(&renderer->shadows);
    if (compile(renderer, motion, error)) return renderer;
    renderer_destroy(renderer);
    return NULL;
}

bool renderer_change_motion(Renderer *renderer, const char *motion, VfrError *error) {
    bool is_same =
        motion && renderer->motion ? !strcmp(motion, renderer->motion) : motion == renderer->motion;
    return is_same || compile(renderer, motion, error);
}

void renderer_pose(Renderer *renderer, const float *table, size_t row_count, Vector origin, int64_t tick) {
    enum { CYCLE = FLOW_SECONDS * VFR_TICKS_PER_SECOND };
    if (renderer->motion) meshes_pose(&renderer->meshes, table, row_count, origin);
    renderer->flow_phase = (double)(VFR_MAX(tick, 0) % CYCLE) / CYCLE;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    meshes_free(&renderer->meshes);
    shadows_free(&renderer->shadows);
    for (Pass pass = 0; pass < PASS_COUNT; pass++) glDeleteProgram(renderer->programs[pass]);
    glDeleteFramebuffers(PASS_COUNT, renderer->framebuffers);
    glDeleteTextures(MIRROR, renderer->textures);
    glDeleteTextures(MAX_REFLECTIONS, renderer->mirrors);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    free(renderer->motion);
    free(renderer);
}

bool renderer_add(Renderer *renderer, const Piece *piece, VfrError *error) {
    return meshes_add(&renderer->meshes, piece) || VFR_FAIL_MEMORY(error);
}

void renderer_remove(Renderer *renderer, size_t piece) {
    meshes_remove(&renderer->meshes, piece);
}

void renderer_keep(Renderer *renderer, size_t count) {
    meshes_keep(&renderer->meshes, count);
}

static void fill_image(Renderer *renderer, Image image, int width, int height, const void *texels) {
    GLint filter = image == GLOW || image == MIRROR ? GL_LINEAR : GL_NEAREST;
    glActiveTexture(GL_TEXTURE0 + image);
    glBindTexture(GL_TEXTURE_2D, renderer->textures[image]);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)images[image].format, width, height, 0,
                 image == DEPTHS ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void use_program(const Renderer *renderer, Pass pass) {
    glUseProgram(renderer->programs[pass]);
    for (Image image = 0; image < IMAGE_COUNT; image++)
        set_texture(images[image].name, (int)image, GL_TEXTURE_2D, renderer->textures[image]);
    set_projection(&renderer->view);
}

// A pass draws the images from `first` to `last`, and may read the rest.
static void begin_pass(Renderer *renderer, Pass pass, Image first, Image last, int width, int height) {
    GLenum targets[IMAGE_COUNT];
    GLsizei target_count = 0;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->framebuffers[pass]);
    for (Image image = first; image <= last; image++) {
        GLenum target = image == DEPTHS ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + image - first;
        if (image != DEPTHS) targets[target_count++] = target;
        fill_image(renderer, image, width, height, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, target, GL_TEXTURE_2D, renderer->textures[image], 0);
    }
    glDrawBuffers(target_count, targets);
    glViewport(0, 0, width, height);
    use_program(renderer, pass);
}

static void cover_screen(const Renderer *renderer) {
    glBindVertexArray(renderer->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// Each octave of grain has a lattice of its own, turned so that none shows. The eye's place in it is
// found here, with 64 bits, so the grain stays on the rock however far out that is.
static void set_grain(Vector eye) {
    float axes[OCTAVES][3][3], offsets[OCTAVES][3];
    uint64_t state = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        Camera turned = camera_looking(eye, draw_direction(&state), 1, 1);
        Vector frame[3] = {turned.forward, unit(plus(turned.right, turned.up)),
                           unit(minus(turned.right, turned.up))};
        for (int k = 0; k < 3; k++) {
            Vector axis = scaled(frame[k], 0.9 * pow(2.4, octave));
            store(axes[octave][k], axis);
            offsets[octave][k] = (float)remainder(dot(axis, eye), GRAIN_PERIOD);
        }
    }
    glUniformMatrix3fv(uniform("grain_axes"), OCTAVES, GL_FALSE, &axes[0][0][0]);
    glUniform3fv(uniform("grain_offsets"), OCTAVES, &offsets[0][0]);
    set_number("grain_height", remainder(eye.z, GRAIN_PERIOD));
}

static void set_light(const Renderer *renderer, const Shot *shot) {
    shadows_bind(&renderer->shadows, shot, IMAGE_COUNT);
    Vector aim = shot->camera.forward;
    set_vector("lamp_aim", (Vector){aim.x, aim.y, shot->is_reflection ? -aim.z : aim.z});
    set_vector("sky_colour", shot->sky);
    set_vector("fill", shot->fill);
    set_number("subject_distance", shot->distance);
    set_number("haze_density", shot->haze / shot->distance);
    set_number("daylight", shot->daylight);
    glUniform1i(uniform("is_cutaway"), shot->is_cutaway);
}

static int by_size(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Exposes for the brighter rock, so that a cave keeps its dark, unless that would lose the middle tones.
static double measure_exposure(Renderer *renderer, const Shot *shot) {
    float readings[METER_SIZE * METER_SIZE];
    size_t count = VFR_COUNT_OF(readings), unlit = 0;
    begin_pass(renderer, METER, READINGS, READINGS, METER_SIZE, METER_SIZE);
    cover_screen(renderer);
    glReadPixels(0, 0, METER_SIZE, METER_SIZE, GL_RED, GL_FLOAT, readings);
    qsort(readings, count, sizeof *readings, by_size);
    while (unlit < count && !(readings[unlit] > 0)) unlit++;
    if (unlit == count) return 0.5;
    double middle = readings[(unlit + count) / 2], bright = readings[unlit + (count - unlit) * 97 / 100];
    double for_middle = (0.075 + 0.09 * shot->daylight) / middle, for_bright = 0.7 / bright;
    return for_middle * pow(clamp(for_bright / for_middle, 0.2, 2), 0.65);
}

// Leaves the radiance of all but the water bound.
static void draw_rock(Renderer *renderer, const Shot *shot, Frame frame) {
    int width = frame.width * frame.samples, height = frame.height * frame.samples;
    const Ambience *ambience = &shot->ambience;
    renderer->view = (Projection){shot->camera, .near = shot->distance / 100,
                                  .far = meshes_horizon(&renderer->meshes, shot->camera.eye)};
    glEnable(GL_DEPTH_TEST);
    begin_pass(renderer, SURFACES, NORMALS, renderer->motion ? SHIFTS : DEPTHS, width, height);
    set_number("flow_phase", renderer->flow_phase);
    set_number("flow_seconds", FLOW_SECONDS);
    glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    if (!shot->is_cutaway) glEnable(GL_CULL_FACE);
    if (shot->is_reflection) glEnable(GL_CLIP_DISTANCE0), glFrontFace(GL_CW);
    glUniform1i(uniform("is_clipped"), shot->is_reflection);
    set_number("lowest", shot->level - shot->camera.eye.z - MIRROR_OVERLAP);
    meshes_draw(&renderer->meshes, &renderer->view);
    glDisable(GL_CLIP_DISTANCE0), glFrontFace(GL_CCW);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);

    begin_pass(renderer, HAZE, GLOW, GLOW, frame.width / HAZE_COARSENESS + 1,
               frame.height / HAZE_COARSENESS + 1);
    set_light(renderer, shot);
    cover_screen(renderer);

    fill_image(renderer, AMBIENT_LIGHT, ambience->columns, ambience->rows, ambience->light);
    fill_image(renderer, AMBIENT_SURFACE, ambience->columns, ambience->rows, ambience->surface);
    begin_pass(renderer, LIGHT, RADIANCE, RADIANCE, width, height);
    set_light(renderer, shot);
    set_grain(shot->camera.eye);
    glUniform1i(uniform("has_ambience"), ambience->columns > 0);
    cover_screen(renderer);
}

// Whichever texture is the image at present takes the copy.
static void copy_radiance(Renderer *renderer, Image image, Frame frame) {
    int width = frame.width * frame.samples, height = frame.height * frame.samples;
    fill_image(renderer, image, width, height, NULL);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
}

// All the water is drawn with no mirror image, and then each level that has one again.
static void draw_water(Renderer *renderer, const Shot *shot, const Reflections *reflections) {
    bool has_water = false;
    for (size_t i = 0; i < renderer->meshes.count; i++) has_water |= renderer->meshes.items[i].is_water;
    if (!has_water) return;
    copy_radiance(renderer, BED, renderer->frame);
    use_program(renderer, WATER);
    set_light(renderer, shot);
    Projection view = renderer->view;
    VfrBox level = meshes_box(&renderer->meshes);
    view.is_of_water = true, view.only = &level;
    glUniform1i(uniform("has_mirror"), false);
    meshes_draw(&renderer->meshes, &view);
    glUniform1i(uniform("has_mirror"), true);
    for (int i = 0; i < reflections->count; i++) {
        level.low[2] = reflections->shots[i].level - 1e-3, level.high[2] = reflections->shots[i].level + 1e-3;
        set_texture("mirror", MIRROR, GL_TEXTURE_2D, renderer->mirrors[i]);
        meshes_draw(&renderer->meshes, &view);
    }
}

bool renderer_draw(Renderer *renderer, const Shot *shot, const Reflections *reflections, Frame frame,
                   VfrError *error) {
    renderer->frame = frame;
    glEnable(GL_DEPTH_TEST);
    shadows_cast(&renderer->shadows, &renderer->meshes, shot, VFR_MAX(frame.width, frame.height));
    for (int i = 0; i < reflections->count; i++) {
        Frame coarse = {frame.width, frame.height, .samples = 1};
        draw_rock(renderer, &reflections->shots[i], coarse);
        renderer->textures[MIRROR] = renderer->mirrors[i];
        copy_radiance(renderer, MIRROR, coarse);
    }
    draw_rock(renderer, shot, frame);
    draw_water(renderer, shot, reflections);

    double exposure = measure_exposure(renderer, shot);
    if (renderer->exposure > 0) exposure *= pow(renderer->exposure / exposure, frame.memory);
    renderer->exposure = exposure;
    begin_pass(renderer, PRINT, PICTURE, PICTURE, frame.width, frame.height);
    set_light(renderer, shot);
    set_number("exposure", exposure);
    glUniform1i(uniform("samples"), frame.samples);
    cover_screen(renderer);
    GLenum fault = glGetError();
    return !fault ||
           VFR_FAIL(error, VFR_ERROR_SYSTEM, "OpenGL cannot draw %d by %d pixels (its error 0x%04X)",
                    frame.width, frame.height, fault);
}

void renderer_read(const Renderer *renderer, uint32_t *pixels) {
    glReadPixels(0, 0, renderer->frame.width, renderer->frame.height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                 pixels);
}
