// Bad input gives an error, and leaves the cave as it was.
#include "tests/query/subject.h"

#include <string.h>

static const char tunnel[] =
    "for x in regions_east(64 m) {\n"
    "  let at = (x * 64 m, 30 m, 0 m)\n"
    "  carve way { shape: box(at + up * 1.6 m, (66, 3, 3) m) }\n"
    "  fill { shape: sphere(at + (0, 1.5, 0) m, 60 cm) }\n"
    "  deposit { material: basalt, shape: sphere(at, 2 m) }\n"
    "  formation { profile: rod(10 cm), root: at + (0, -1, 0) m, tip: at + (0, -1, 2) m, widest: 20 cm }\n"
    "  add_centre_line([at, at + east * 64 m])\n"
    "}\n";

static const double path[][3] = {{63.8, 30, 0.1}, {64, 30, 0.1}, {64.2, 30, 0.1}};
static const VfrRoute short_route = {"short", .walker = {0.34, 1.76, 0.35, 0.5}, .points = path,
                                     .point_count = 3};
static const VfrCast sound_cast = {{{64, 30, 1.5}, {0, 0, 0.54}, 0.34}, {0, -1, -0.3}, 3, false};
static const VfrBox sound_box = {{60, 20, -9}, {70, 40, 9}};

#define assert_refused(call, expected) \
    do { \
        VfrError error = {0}; \
        assert_false(call); \
        assert_int_equal(error.status, expected); \
        assert_true(error.message[0]); \
    } while (0)

static void refuse_cast(const Subject *subject, size_t offset, double value, VfrStatus status) {
    VfrCast casts[2] = {sound_cast, sound_cast};
    VfrHit hits[2] = {{.distance = -1}};
    memcpy((char *)&casts[1] + offset, &value, sizeof value);
    assert_refused(vfr_cast_many(subject->collider, casts, 2, hits, &error), status);
    assert_false(vfr_cast_many(subject->collider, casts, 2, hits, NULL));
    if (offset < sizeof(VfrCapsule))
        assert_refused(vfr_find_contacts(subject->collider, &casts[1].body, 1, hits, &error), status);
    assert_true(hits[0].distance == -1);
}

static void wrong_casts(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, tunnel);
    for (size_t offset = 0; offset <= offsetof(VfrCast, reach); offset += sizeof(double))
        refuse_cast(&subject, offset, NAN, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, body.centre), 1e8, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, body.half_axis), -1e300, VFR_ERROR_LIMIT);
    refuse_cast(&subject, offsetof(VfrCast, body.radius), -1, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, body.radius), 0, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, body.radius), 15.5, VFR_ERROR_LIMIT);
    refuse_cast(&subject, offsetof(VfrCast, body.radius), INFINITY, VFR_ERROR_LIMIT);
    refuse_cast(&subject, offsetof(VfrCast, direction), INFINITY, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, reach), -1, VFR_ERROR_ARGUMENT);
    refuse_cast(&subject, offsetof(VfrCast, reach), 4097, VFR_ERROR_LIMIT);
    VfrCollider *collider = subject.collider;
    const double *from = sound_cast.body.centre, *way = sound_cast.direction;
    VfrHit hit;
    assert_refused(vfr_cast_ray(collider, from, at_home, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cast_ray(NULL, from, way, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cast_ray(collider, NULL, way, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cast_ray(collider, from, NULL, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_ground_below(collider, from, 1, NULL, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_sweep(collider, NULL, way, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cast_many(collider, NULL, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_find_contacts(collider, &(VfrCapsule){0}, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_collider_create(NULL, NULL, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_collider_create(subject.cave, &(VfrColliderDefinition){0}, &error),
                   VFR_ERROR_ARGUMENT);
    assert_true(vfr_cast_many(collider, NULL, 0, NULL, NULL));
    assert_int_equal(subject_cast(&subject, sound_cast).outcome, VFR_HIT);
    subject_close(&subject);
}

static void the_edge_of_the_world(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "world { cell: 5 mm }\ncarve { shape: half_space(origin, -up) }");
    VfrCast cast = {{{0x1p26 - 0.05, 0.05 - 0x1p26, 0.1}, .radius = 0.02}, {0, 0, -1}, 1, false};
    VfrHit hit = subject_cast(&subject, cast);
    assert_near(hit.distance, 0.08, 1e-4);
    cast.direction[0] = 1;
    assert_refused(vfr_cast_many(subject.collider, &cast, 1, &hit, &error), VFR_ERROR_ARGUMENT);
    cast.body.centre[2] = 0.015;
    assert_true(vfr_find_contacts(subject.collider, &cast.body, 1, &hit, NULL));
    assert_int_equal(hit.outcome, VFR_OVERLAPPING);
    subject_close(&subject);
}

static void wrong_questions(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, tunnel);
    VfrCave *cave = subject.cave;
    const double *point = sound_cast.body.centre, nowhere[3] = {0, NAN, 0};
    VfrPointInfo info;
    char name[4];
    assert_refused(vfr_query_points(cave, nowhere, 1, &info, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_query_points(NULL, point, 1, &info, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_query_points(cave, NULL, 1, &info, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_query_points(cave, point, 1, NULL, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_name_at(cave, nowhere, name, 4, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_name_at(cave, NULL, name, 4, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_name_at(cave, point, NULL, 4, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_name_at(cave, point, name, 3, &error), VFR_ERROR_LIMIT);
    assert_refused(vfr_feature_name(cave, 1, point, name, 4, &error), VFR_ERROR_STALE);

    VfrVisitor visitor = vfr_default_visitor();
    assert_refused(vfr_cave_visit(cave, NULL, &visitor, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cave_visit(cave, &sound_box, NULL, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cave_visit(cave, &sound_box, &(VfrVisitor){0}, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cave_visit(cave, &VFR_POINT_BOX(nowhere), &visitor, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cave_visit(cave, &(VfrBox){{1}, {0}}, &visitor, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_cave_visit(cave, &(VfrBox){{0}, {0, 4097}}, &visitor, &error), VFR_ERROR_LIMIT);

    VfrRouteVerdict verdict;
    VfrRoute routes[5] = {short_route, short_route, short_route, short_route, short_route};
    routes[0].point_count = 1;
    routes[1].walker.radius = NAN;
    routes[2].name = NULL;
    routes[3].points = (const double[][3]){{0, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    routes[4].points = (const double[][3]){{0, 0, 0}, {0, 0, 0}, {NAN, 0, 0}};
    for (int i = 0; i < 5; i++)
        assert_refused(vfr_route_check(cave, &routes[i], &verdict, &error), VFR_ERROR_ARGUMENT);
    assert_refused(vfr_route_check(cave, NULL, &verdict, &error), VFR_ERROR_ARGUMENT);
    assert_true(vfr_name_at(cave, point, name, 4, NULL));
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_casts),
        cmocka_unit_test(the_edge_of_the_world),
        cmocka_unit_test(wrong_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
