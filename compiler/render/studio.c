#include "compiler/render/studio.h"

#include "compiler/render/ambience.h"
#include "compiler/render/lighting.h"

enum { MOST_SAMPLES = 9000000 };

bool studio_load(Studio *studio, const Scene *scene, VfrError *error) {
    if (!studio->renderer &&
        !(offscreen_open(&studio->offscreen, error) && (studio->renderer = renderer_create(error))))
        return false;
    renderer_keep(studio->renderer, 0);
    for (size_t i = 0; i < scene->pieces.count; i++)
        if (!renderer_add(studio->renderer, &scene->pieces.items[i], error)) return false;
    return true;
}

static bool print(const Renderer *renderer, Frame frame, cairo_t *page, VfrError *error) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, frame.width, frame.height);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    if (pixels) {
        renderer_read(renderer, pixels);
        cairo_surface_mark_dirty(image);
        cairo_save(page);
        cairo_transform(page, &(cairo_matrix_t){.xx = 1, .yy = -1, .y0 = frame.height});
        cairo_set_source_surface(page, image, 0, 0);
        cairo_paint(page);
        cairo_restore(page);
    }
    cairo_surface_destroy(image);
    return pixels || VFR_FAIL_MEMORY(error);
}

bool studio_photograph(Studio *studio, const Scene *scene, const Sitting *sitting, cairo_t *page,
                       VfrError *error) {
    Frame frame = {sitting->width, sitting->height,
                   4 * sitting->width * sitting->height <= MOST_SAMPLES ? 2 : 1};
    Shot shot = light_view(scene, &sitting->camera, sitting->is_cutaway);
    bool done = ambience_gather(scene, &shot, frame.width, frame.height, error) &&
                renderer_draw(studio->renderer, &shot, frame, error) &&
                print(studio->renderer, frame, page, error);
    ambience_free(&shot.ambience);
    return done;
}

void studio_close(Studio *studio) {
    renderer_destroy(studio->renderer);
    offscreen_close(&studio->offscreen);
}
