// One ray through the whole scene for each sample says what is there. Ink goes where neighbours disagree.
#include "compiler/render/chart.h"

#include <stdlib.h>

enum { MOST_HITS = 64, MOST_SAMPLES = 4000000 };

// A section's BEYOND is cave that the cut misses; a plan's is the ground outdoors.
typedef enum { SOLID, BEYOND, OPEN, UNMAPPED } Ground;

typedef struct {
    float colour[3], level; // sRGB, and the height of the floor on a plan
    Ground ground;
} Mark;

// A stretch of air along a ray. Either end may be infinitely far.
typedef struct {
    double start;
    Hit end;
} Gap;

typedef struct {
    const Chart *chart;
    const Scene *scene;
    int columns, rows, samples;
    Mark *marks;
    uint32_t *pixels;
} Drawing;

static const Vector paper = {0.98, 0.972, 0.95}, ink = {0.1, 0.09, 0.08}, cut_rock = {0.78, 0.75, 0.70};
static const Vector high_floor = {1.22, 1.08, 0.8}, middle_floor = {1.06, 1.1, 0.95},
                    low_floor = {0.85, 1.04, 1.22};
static const Vector water = {0.2, 0.5, 0.68};

// Shells overlap where formations grow from the rock, so air is where the ray is inside the fewest.
// A ray that meets no rock face gives no gaps, though it may be all in air.
static int find_gaps(const Scene *scene, Vector from, Vector direction, Gap gaps[MOST_HITS]) {
    int count = 0, inside = 0, fewest = 0;
    Hit hit = scene_cast(scene, from, direction);
    bool meets_lattice = false;
    for (double start = -INFINITY;; hit = scene_cast_past(scene, from, direction, &hit)) {
        if (inside < fewest) fewest = inside, count = 0;
        if (inside == fewest && !hit.is_from_rock && count < MOST_HITS) gaps[count++] = (Gap){start, hit};
        if (isinf(hit.distance)) return meets_lattice ? count : 0;
        meets_lattice |= !hit.is_thin;
        inside += hit.is_from_rock ? -1 : 1;
        start = hit.distance;
    }
}

// The ground under an island or a ledge has a roof, but is no cave.
static bool is_outdoors(const Scene *scene, Vector point) {
    if (!scene->has_sky) return false;
    for (int i = 0; i < 9; i++)
        if (scene_is_clear(scene, point, i ? heading(i * M_PI / 4, i % 2 ? 0.2 : 0.7) : UP, INFINITY))
            return true;
    return false;
}

static bool is_under_rock(const Scene *scene, Vector point) {
    Hit hit = scene_cast(scene, point, UP);
    while (hit.is_thin) hit = scene_cast_past(scene, point, UP, &hit);
    return hit.is_from_rock;
}

static Mark mark_of(Ground ground, Vector colour, double level) {
    Mark mark = {.level = (float)level, .ground = ground};
    store(mark.colour, colour);
    return mark;
}

// Lit from the top left, as maps are; 1 for what lies flat on the page.
static double relief(const Chart *chart, Vector normal) {
    Vector outward = cross(chart->right, chart->up),
           light = unit(plus(minus(chart->up, chart->right), scaled(outward, 1.2)));
    return 0.62 + 0.38 * dot(normal, light) / dot(outward, light);
}

static Vector pale_albedo(const Hit *hit) {
    Vector albedo = hit->albedo;
    return between((Vector){sqrt(albedo.x), sqrt(albedo.y), sqrt(albedo.z)}, paper, 0.58);
}

// Deeper water is bluer.
static Vector under_water(const Scene *scene, Vector point, Vector colour) {
    double depth = scene_water_level(scene, point) - point.z;
    return depth > 0 ? between(colour, water, 0.9 - 0.45 * exp(-depth)) : colour;
}

// Where cave lies over cave, the plan shows the taller. Floors turn from buff to blue with depth.
static Mark mark_plan(const Drawing *drawing, const Gap *gaps, int count) {
    const Scene *scene = drawing->scene;
    const Hit *floor = NULL, *outdoors = NULL;
    const Chart *chart = drawing->chart;
    double tallest = scene->has_sky ? 0.5 : 0; // which leaves out the notches in cliffs
    for (const Gap *gap = gaps; gap < gaps + count && isfinite(gap->end.distance); gap++) {
        double height = gap->end.distance - gap->start;
        if (isinf(gap->start) && scene->has_sky)
            outdoors = &gap->end;
        else if (height > tallest && !is_outdoors(scene, moved(gap->end.position, UP, fmin(height / 2, 1))))
            tallest = height, floor = &gap->end;
    }
    if (floor) {
        double depth =
            clamp((chart->levels[1] - floor->position.z) / (chart->levels[1] - chart->levels[0]), 0, 1);
        Vector tint = depth < 0.5 ? between(high_floor, middle_floor, 2 * depth)
                                  : between(middle_floor, low_floor, 2 * depth - 1);
        Vector colour = scaled(tinted(pale_albedo(floor), tint), relief(chart, floor->normal));
        return mark_of(OPEN, under_water(scene, floor->position, colour), floor->position.z);
    }
    if (!outdoors) return mark_of(SOLID, paper, 0);
    Vector colour =
        between(scaled(pale_albedo(outdoors), relief(drawing->chart, outdoors->normal)), paper, 0.68);
    return mark_of(BEYOND, under_water(scene, outdoors->position, colour), outdoors->position.z);
}

static Mark mark_section(const Drawing *drawing, Vector from, Vector direction, double cut, const Gap *gaps,
                         int count) {
    const Scene *scene = drawing->scene;
    Vector point = moved(from, direction, cut);
    if (scene->has_sky && !is_within(&scene->box, (Vector){point.x, point.y, scene->box.low[2]}))
        return mark_of(UNMAPPED, paper, 0);
    Ground ground = SOLID;
    for (const Gap *gap = gaps; gap < gaps + count; gap++) {
        const Hit *wall = &gap->end;
        if (gap->start <= cut && cut < wall->distance) {
            if (isinf(wall->distance)) return mark_of(OPEN, paper, 0);
            Vector colour = scaled(tinted(pale_albedo(wall), (Vector){1.12, 1.07, 0.98}),
                                   relief(drawing->chart, wall->normal));
            colour = between(colour, paper, 0.1 + 0.5 * (1 - exp((cut - wall->distance) / 25)));
            return mark_of(OPEN, under_water(scene, point, colour), 0);
        }
        if (isfinite(wall->distance - gap->start)) ground = BEYOND;
    }
    if (!count && scene->has_sky && !is_under_rock(scene, point)) return mark_of(OPEN, paper, 0);
    return mark_of(ground, ground == BEYOND ? between(cut_rock, paper, 0.3) : cut_rock, 0);
}

static void mark_row(void *context, int row) {
    const Drawing *drawing = context;
    const Chart *chart = drawing->chart;
    const VfrBox *box = &drawing->scene->box;
    Vector direction = cross(chart->up, chart->right);
    double step = 1 / (chart->pixels_per_metre * drawing->samples);
    double back = dot(minus(chart->centre, box_centre(box)), direction) + box_reach(box, direction) + 1;
    Vector middle =
        moved(moved(chart->centre, direction, -back), chart->up, (drawing->rows / 2.0 - row - 0.5) * step);
    for (int column = 0; column < drawing->columns; column++) {
        Vector from = moved(middle, chart->right, (column + 0.5 - drawing->columns / 2.0) * step);
        Gap gaps[MOST_HITS];
        int count = find_gaps(drawing->scene, from, direction, gaps);
        drawing->marks[row * drawing->columns + column] =
            chart->is_plan ? mark_plan(drawing, gaps, count)
                           : mark_section(drawing, from, direction, back, gaps, count);
    }
}

static const Mark *mark_at(const Drawing *drawing, int column, int row) {
    return &drawing->marks[VFR_MIN(VFR_MAX(row, 0), drawing->rows - 1) * drawing->columns +
                           VFR_MIN(VFR_MAX(column, 0), drawing->columns - 1)];
}

// Walls are heavy and lie on the rock's side; drops in the floor are lighter, and contours faint.
static double ink_at(const Drawing *drawing, int column, int row) {
    const Chart *chart = drawing->chart;
    const Mark *mark = mark_at(drawing, column, row);
    if (mark->ground == UNMAPPED) return 0;
    int pen = (int)clamp(drawing->samples * fmin(chart->width, chart->height) / 420, 2, 8);
    double weight = 0, drop = 0.3 + 4 / (chart->pixels_per_metre * drawing->samples);
    for (int i = 0; i < 9; i++) {
        int x = i % 3 - 1, y = i / 3 - 1, reach = x && y ? (2 * pen + 1) / 3 : pen;
        const Mark *next = mark_at(drawing, column + x, row + y);
        if (mark->ground != OPEN &&
            (next->ground == OPEN || mark_at(drawing, column + x * reach, row + y * reach)->ground == OPEN))
            return 1;
        if (next->ground != mark->ground)
            weight = fmax(weight, mark->ground == SOLID ? 0.35 : 0);
        else if (next->level - mark->level > drop)
            weight = fmax(weight, 0.6);
        else if (floor(next->level / chart->contour_interval + 0.001) >
                 floor(mark->level / chart->contour_interval + 0.001))
            weight = fmax(weight, 0.2);
    }
    return weight;
}

static void ink_row(void *context, int row) {
    const Drawing *drawing = context;
    int samples = drawing->samples;
    for (int column = 0; column < drawing->chart->width; column++) {
        Vector sum = {0};
        for (int i = 0; i < samples * samples; i++) {
            int x = column * samples + i % samples, y = row * samples + i / samples;
            sum = plus(sum, between(VECTOR_OF(mark_at(drawing, x, y)->colour), ink, ink_at(drawing, x, y)));
        }
        sum = scaled(sum, 255.0 / (samples * samples));
        drawing->pixels[row * drawing->chart->width + column] = (uint32_t)clamp(sum.x, 0, 255) << 16 |
                                                                (uint32_t)clamp(sum.y, 0, 255) << 8 |
                                                                (uint32_t)clamp(sum.z, 0, 255);
    }
}

bool chart_paint(const Chart *chart, const Scene *scene, cairo_t *page, VfrError *error) {
    int samples = 4 * chart->width * chart->height <= MOST_SAMPLES ? 2 : 1;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, chart->width, chart->height);
    Drawing drawing = {chart,
                       scene,
                       chart->width * samples,
                       chart->height * samples,
                       samples,
                       .pixels = (uint32_t *)cairo_image_surface_get_data(image)};
    drawing.marks = calloc((size_t)drawing.columns * (size_t)drawing.rows, sizeof *drawing.marks);
    bool done = drawing.marks && drawing.pixels;
    if (done) {
        scene_share(scene, drawing.rows, mark_row, &drawing);
        scene_share(scene, chart->height, ink_row, &drawing);
        cairo_surface_mark_dirty(image);
        cairo_set_source_surface(page, image, 0, 0);
        cairo_paint(page);
    }
    free(drawing.marks);
    cairo_surface_destroy(image);
    return done || VFR_FAIL_MEMORY(error);
}
