#include "tests/query/subject.h"

const double at_home[3] = {0, 0, 0}, far_out[3] = {-6000000.3, 5999987.1, -3000.7};

const char rough_room[] =
    "carve room { shape: roughen(ellipsoid(origin, (6, 5, 4) m), rough(40 cm, 3 m, 4)) }\n"
    "carve alcove { shape: capsule(origin, origin + (7, 2, 1) m, 1.3 m) }\n"
    "fill pier { shape: box(origin + (-2, 1, -2) m, (1.5, 1, 4) m), material: basalt }\n"
    "deposit { material: calcite, shape: sphere(origin + (0, -5, 0) m, 3 m) }\n"
    "place(sphere(origin + (2, -2, 0) m, 70 cm), stage_of_plugs)\n"
    "formation post { profile: rod(20 cm), root: origin + (1, 2, -5) m, tip: origin + (1.4, 2, 1) m,\n"
    "  widest: 30 cm }\n"
    "formation veil { profile: curtain(1 m, 2.6 m, 0.3), root: origin + (-2, -2, 2) m,\n"
    "  tip: origin + (0.6, -2, 2) m, widest: 2.2 m, aside: north, lean: 3.5, girth: 7 cm, detail: 3 cm }\n";

const char endless_grid[] =
    "group stop(at: point) {\n"
    "  carve room { shape: roughen(sphere(at, 4 m), rough(30 cm, 3 m, 2)) }\n"
    "  mark(\"chamber\", \"\", at, north, (8, 8, 8) m)\n"
    "  for side in [east, north] {\n"
    "    carve way { shape: capsule(at, at + side * 20 m, 2 m) }\n"
    "    add_centre_line([at, at + side * 7 m, at + side * 20 m])\n"
    "  }\n"
    "  formation spike { profile: rod(10 cm), root: at + (3, 1, 1) m, tip: at + (5, 1, 1) m, widest: 20 cm "
    "}\n"
    "}\n"
    "for x in floor(wanted_region().low.x / 20 m) - 1 .. floor(wanted_region().high.x / 20 m) + 1 {\n"
    "  for y in floor(wanted_region().low.y / 20 m) - 1 .. floor(wanted_region().high.y / 20 m) + 1 {\n"
    "    stop here { at: (x, y, 0) * 20 m }\n"
    "  }\n"
    "}\n";

Bytes compile_at(Arena *arena, const double origin[3], const char *features) {
    return compile_text(arena,
                        arena_format(arena,
                                     "cave 1\nlet origin: point = (%.17g, %.17g, %.17g) m\n"
                                     "shape rod(u: direction, radius: length) { (radius, 1 m, 0 m) }\n%s",
                                     origin[0], origin[1], origin[2], features));
}

Subject subject_load(Bytes bytes, const VfrKernels *kernels, VfrAllocator allocator) {
    VfrRecipeDefinition file = vfr_default_recipe();
    file.bytes = bytes.items, file.byte_count = bytes.count, file.kernels = kernels,
    file.allocator = allocator;
    VfrError error;
    Subject subject = {0};
    if (!(subject.recipe = vfr_recipe_load(&file, &error)) ||
        !(subject.cave = vfr_cave_create(subject.recipe, NULL, &error)) ||
        !(subject.collider = vfr_collider_create(subject.cave, NULL, &error)))
        fail_msg("%s", error.message);
    return subject;
}

Subject subject_open(const double origin[3], const char *features) {
    Arena arena = {0};
    Subject subject = subject_load(compile_at(&arena, origin, features), NULL, (VfrAllocator){0});
    arena_free(&arena);
    return subject;
}

void subject_close(Subject *subject) {
    vfr_collider_destroy(subject->collider);
    vfr_cave_destroy(subject->cave);
    vfr_recipe_destroy(subject->recipe);
}

VfrHit subject_cast(const Subject *subject, VfrCast cast) {
    VfrHit hit;
    VfrError error;
    if (!vfr_cast_many(subject->collider, &cast, 1, &hit, &error)) fail_msg("%s", error.message);
    return hit;
}

VfrHit subject_ray(const Subject *subject, Vector from, Vector direction, double reach) {
    VfrHit hit;
    VfrError error;
    if (!vfr_cast_ray(subject->collider, from.at, direction.at, reach, &hit, &error))
        fail_msg("%s", error.message);
    return hit;
}

VfrPointInfo subject_point(const Subject *subject, Vector point) {
    VfrPointInfo info;
    VfrError error;
    if (!vfr_query_points(subject->cave, point.at, 1, &info, &error)) fail_msg("%s", error.message);
    return info;
}

Vector random_point(Random *random, const double middle[3], double reach) {
    Vector point;
    for (int k = 0; k < 3; k++) point.at[k] = middle[k] + random_between(random, -reach, reach);
    return point;
}

Vector random_direction(Random *random) {
    for (;;) {
        Vector direction = random_point(random, at_home, 1);
        if (length_of(direction) > 0.1 && length_of(direction) < 1) return unit(direction);
    }
}

VfrCast random_cast(Random *random, size_t kind, Vector from, double reach) {
    VfrCast cast = {.reach = reach};
    store(cast.body.centre, from);
    store(cast.direction, random_direction(random));
    if (kind % 3 > 0) cast.body.radius = random_between(random, 0.02, 0.5);
    if (kind % 3 > 1) store(cast.body.half_axis, random_point(random, at_home, 0.5));
    return cast;
}
