// Makes the picture that was asked for: meshes what it shows, and has each panel drawn.
#include "compiler/render/picture.h"

#include "compiler/render/studio.h"
#include "compiler/render/viewpoint.h"

static const VfrAllocator c_library = {0};

static bool draw_view(const PictureRequest *request, const Scene *scene, Studio *studio, cairo_t *page,
                      Panel *panel, VfrError *error) {
    const PictureOptions *options = &request->options;
    Vector eye = VECTOR_OF(options->camera), look = VECTOR_OF(options->look);
    Sitting sitting = {.width = (int)options->width, (int)options->height};
    double aspect = (double)sitting.width / sitting.height;
    Wishes wishes = {options->has_camera ? &eye : NULL, options->has_look ? &look : NULL, NULL};
    if (!scene->triangle_count) return VFR_FAIL(error, VFR_ERROR_SYSTEM, "there is no surface to draw");
    if (options->view == VIEW_OUTSIDE) {
        sitting.camera = view_from_outside(scene, &scene->box, aspect);
        sitting.is_cutaway = !scene->has_sky;
    } else if (wishes.eye && !scene_is_air(scene, eye)) {
        return VFR_FAIL(error, VFR_ERROR_SYSTEM, "the camera is in rock");
    } else if (!find_viewpoint(scene, wishes, aspect, &sitting.camera)) {
        return VFR_FAIL(error, VFR_ERROR_SYSTEM, "there is no air to put a camera in");
    }
    look = plus(sitting.camera.eye, sitting.camera.forward);
    *panel = (Panel){.camera = {sitting.camera.eye.x, sitting.camera.eye.y, sitting.camera.eye.z},
                     {look.x, look.y, look.z},
                     .triangles = scene->triangle_count};
    return studio_load(studio, scene, error) && studio_photograph(studio, scene, &sitting, page, error);
}

static cairo_status_t append(void *context, const unsigned char *bytes, unsigned count) {
    Picture *picture = context;
    if (!VFR_RESERVE(&c_library, picture->png, picture->png.count + count)) return CAIRO_STATUS_NO_MEMORY;
    memcpy(picture->png.items + picture->png.count, bytes, count);
    picture->png.count += count;
    return CAIRO_STATUS_SUCCESS;
}

bool make_picture(const PictureRequest *request, Picture *picture, VfrError *error) {
    const PictureOptions *options = &request->options;
    const VfrWorld *world = request->make_world(request->context, NULL, error);
    if (!world) return false;
    cairo_surface_t *paper =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)options->width, (int)options->height);
    cairo_t *page = cairo_create(paper);
    Studio studio = {0};
    Scene scene;
    Vector eye = VECTOR_OF(options->camera);
    bool done =
        scene_load(&scene, world, request->pool, request->region, options->has_camera ? &eye : NULL, error) &&
        draw_view(request, &scene, &studio, page, &picture->panels[picture->panel_count++], error) &&
        (!cairo_surface_write_to_png_stream(paper, append, picture) || VFR_FAIL_MEMORY(error));
    scene_free(&scene);
    studio_close(&studio);
    cairo_destroy(page);
    cairo_surface_destroy(paper);
    return done;
}
