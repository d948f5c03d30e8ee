#include "compiler/render/reflection.h"

enum { GRID = 64, MOST_LEVELS = 32 };

typedef struct {
    double level;
    int rays;
} Tally;

static void count_levels(const Scene *scene, Shot *shot, Tally tallies[MOST_LEVELS]) {
    const Camera *camera = &shot->camera;
    for (int i = 0; i < GRID * GRID; i++) {
        Vector ray = camera_ray(camera, i % GRID, i / GRID, GRID, GRID);
        Hit bed = scene_cast(scene, camera->eye, ray);
        double level = scene_water_level(scene, bed.position);
        if (isinf(bed.distance) || !(level > bed.position.z && level < camera->eye.z)) continue;
        Tally *tally = tallies;
        while (tally < tallies + MOST_LEVELS - 1 && tally->rays && tally->level != level) tally++;
        *tally = (Tally){level, tally->rays + 1};
        Hit above = scene_cast(scene, moved(camera->eye, ray, (level - camera->eye.z) / ray.z), flipped(ray));
        VfrBox around = box_around(above.position, 0.1 * above.distance);
        if (isfinite(above.distance)) vfr_box_include(&shot->seen, &around);
    }
}

void reflect_shot(const Scene *scene, Shot *shot, Reflections *reflections) {
    Tally tallies[MOST_LEVELS] = {{0}};
    if (scene->has_water && !shot->is_cutaway) count_levels(scene, shot, tallies);
    for (reflections->count = 0; reflections->count < MAX_REFLECTIONS; reflections->count++) {
        Tally *chief = tallies;
        for (int i = 1; i < MOST_LEVELS; i++)
            if (tallies[i].rays > chief->rays) chief = &tallies[i];
        if (!chief->rays) return;
        reflections->shots[reflections->count] = shot_reflected(shot, chief->level);
        chief->rays = 0;
    }
}
