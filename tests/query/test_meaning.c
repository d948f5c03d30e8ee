// Names, the graph, markers, formations and routes.
#include "tests/query/subject.h"

#include <fenv.h>
#include <string.h>

enum { MOST_SEEN = 512 };

typedef struct {
    uint64_t ids[MOST_SEEN];
    size_t count;
} Ids;

typedef struct {
    Subject *subject;
    Ids markers, places, passages, formations;
    uint64_t ends[2 * MOST_SEEN];
    size_t end_count, degree_sum, named_places, routes, sound_routes;
    double length;
    VfrFormation last_formations[2];
} Seen;

static bool has_id(const Ids *ids, uint64_t id) {
    for (size_t i = 0; i < ids->count; i++)
        if (ids->ids[i] == id) return true;
    return false;
}

static bool add_once(Ids *ids, uint64_t id) {
    assert_true(ids->count < MOST_SEEN && !has_id(ids, id));
    ids->ids[ids->count++] = id;
    return true;
}

static bool see_marker(void *context, const VfrMarker *marker) {
    return add_once(&((Seen *)context)->markers, marker->id);
}

static bool see_place(void *context, const VfrPlace *place) {
    Seen *seen = context;
    seen->degree_sum += place->passage_count;
    seen->named_places += place->marker && *place->marker->name && !strcmp(place->marker->kind, "chamber");
    return add_once(&seen->places, place->id);
}

static bool see_passage(void *context, const VfrPassage *passage) {
    Seen *seen = context;
    add_once(&seen->passages, passage->id);
    seen->ends[seen->end_count++] = passage->places[0];
    seen->ends[seen->end_count++] = passage->places[1];
    seen->length += passage->length;
    return true;
}

static bool see_formation(void *context, const VfrFormation *formation) {
    Seen *seen = context;
    seen->last_formations[seen->formations.count % 2] = *formation;
    return add_once(&seen->formations, formation->id);
}

static bool see_route(void *context, const VfrRoute *route) {
    Seen *seen = context;
    VfrRouteVerdict verdict;
    assert_true(vfr_route_check(seen->subject->cave, route, &verdict, NULL));
    seen->routes++;
    seen->sound_routes += verdict.holds;
    return true;
}

static void look(Subject *subject, VfrBox box, Seen *seen) {
    *seen = (Seen){.subject = subject};
    VfrVisitor visitor = {sizeof visitor, seen, see_marker, see_place, see_passage, see_route, see_formation};
    assert_true(vfr_cave_visit(subject->cave, &box, &visitor, NULL));
}

static const VfrBox everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

static void expect_name(const Subject *subject, Vector point, const char *expected) {
    char name[32];
    assert_true(vfr_name_at(subject->cave, point.at, name, sizeof name, NULL));
    assert_string_equal(name, expected);
}

static void a_small_place_is_not_named_after_a_large_passage(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "group cell() {\n"
                                            "  carve { shape: sphere(origin, 2 m) }\n"
                                            "  mark(\"chamber\", \"\", origin, north, (4, 4, 4) m)\n"
                                            "}\n"
                                            "cell tomb {}\n"
                                            "carve crawl { shape: capsule(origin, (20, 20, 9) m, 1 m) }\n");
    expect_name(&subject, VECTOR(0, 0, 0), "tomb");
    expect_name(&subject, VECTOR(10, 10, 4.5), "crawl");
    subject_close(&subject);
}

static void a_cave_of_the_library(void **state) {
    (void)state;
    Subject subject =
        subject_open(at_home, "chamber hall { at: (0, 0, 0) m, size: (14, 12, 6) m }\n"
                              "chamber grotto { at: (26, 0, 0) m, size: (10, 10, 5) m }\n"
                              "passage link { from: hall, to: grotto, meander: 0 m }\n"
                              "shaft well { from: grotto, depth: 9 m, radius: 1 m, offset: (0, 3.5) m }\n"
                              "route main { through: [hall, grotto] }\n"
                              "fill pier { shape: sphere((-3, 0, 2) m, 1 m) }\n");
    Seen seen;
    look(&subject, everywhere, &seen);
    assert_true(seen.places.count == 3 && seen.named_places == 2 && seen.passages.count == 2);
    assert_int_equal(seen.degree_sum, 4);
    for (size_t i = 0; i < seen.end_count; i++) assert_true(has_id(&seen.places, seen.ends[i]));
    assert_near(seen.length, 26 + 3.5 + 9, 0.1);
    assert_true(seen.routes == 1 && seen.sound_routes == 1);

    look(&subject, (VfrBox){{14.01, -1, -1}, {14.02, 1, 1}}, &seen); // between two points of each line
    assert_true(seen.places.count == 0 && seen.passages.count == 1 && seen.routes == 1);
    look(&subject, (VfrBox){{14, 5, -1}, {15, 6, 1}}, &seen);
    assert_int_equal(seen.places.count + seen.passages.count + seen.routes + seen.markers.count, 0);

    expect_name(&subject, VECTOR(2, 0, 1), "hall"); // though the passage and the route hold it too
    expect_name(&subject, VECTOR(14, 0, 1), "link");
    expect_name(&subject, VECTOR(26, 3.5, -6), "well");
    expect_name(&subject, VECTOR(-3, 0, 2), "pier");
    expect_name(&subject, VECTOR(0, 0, -20), "");
    subject_close(&subject);
}

// Chambers lie on the box's faces and on the districts' borders, and passages and formations cross those.
static void each_thing_once_in_an_endless_cave(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, endless_grid);
    Seen whole, part;
    for (int far = 0; far < 2; far++) {
        double x = far * -6000000.0;
        look(&subject, (VfrBox){{x - 80, -80, -INFINITY}, {x + 80, 80, INFINITY}}, &whole);
        assert_true(whole.markers.count == 81 && whole.places.count == 81 && whole.named_places == 81);
        assert_int_equal(whole.degree_sum, 4 * 81);
        assert_int_equal(whole.passages.count, 2 * 9 * 10);
        assert_int_equal(whole.formations.count, 8 * 8);
        look(&subject, (VfrBox){{x + 64.5, 0.5, -5}, {x + 70, 70, 5}}, &part);
        assert_true(part.formations.count == 4 && part.passages.count == 3);
        for (size_t i = 0; i < 4; i++) assert_true(has_id(&whole.formations, part.formations.ids[i]));
        for (size_t i = 0; i < 3; i++) assert_true(has_id(&whole.passages, part.passages.ids[i]));
        expect_name(&subject, VECTOR(x + 60, 0, 0), "here.room");
        expect_name(&subject, VECTOR(x + 70, 0, 0), "here.way");
        expect_name(&subject, VECTOR(x + 64, 1, 1), "here.spike");
    }
    subject_close(&subject);
}

// The districts, each laid out alone, must add up to one world that is laid out for the whole box.
static void an_endless_network_is_whole(void **state) {
    (void)state;
    Arena arena = {0};
    Bytes bytes = compile_at(&arena, at_home, "endless_network tunnels { level: -30 m }");
    VfrBox box = {{-90, -70, -99}, {90, 90, 99}};
    Subject subject = subject_load(bytes, NULL, (VfrAllocator){0});
    Seen seen;
    look(&subject, box, &seen);
    Scene scene;
    assert_true(scene_open(&scene, bytes, (SceneOptions){.overrides = {.has_region = true, .region = box}}));
    const VfrLayout *layout = &scene.world->layout;
    size_t markers = 0, passages = 0, ends = 0;
    for (size_t i = 0; i < layout->markers.count; i++) {
        const VfrMarker *marker = &layout->markers.items[i];
        assert_int_equal(has_id(&seen.markers, marker->id),
                         vfr_box_holds(&box, &VFR_POINT_BOX(marker->position)));
        markers += has_id(&seen.markers, marker->id);
    }
    for (size_t i = 0; i < layout->centre_lines.count; i++) {
        const VfrCentreLine *line = &layout->centre_lines.items[i];
        bool touches = false;
        for (size_t j = 0; j < line->point_count; j++) {
            bool is_within = vfr_box_holds(&box, &VFR_POINT_BOX(line->points[j]));
            touches |= is_within;
            ends += is_within && (j == 0 || j == line->point_count - 1);
        }
        passages += touches;
    }
    assert_int_equal(seen.markers.count, markers);
    assert_int_equal(seen.passages.count, passages);
    assert_int_equal(seen.degree_sum, ends);
    assert_true(passages > 6 && seen.routes == 2 && seen.sound_routes == 2);
    scene_close(&scene);
    subject_close(&subject);
    arena_free(&arena);
}

static bool stop_at_once(void *context, const VfrMarker *marker) {
    volatile float one = 1;
    *(int *)context += marker && one + 1e-9f > one ? 1 : 100;
    return false;
}

static void a_visitor_has_the_hosts_rounding_and_can_stop(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, endless_grid);
    int calls = 0;
    VfrVisitor visitor = vfr_default_visitor();
    visitor.context = &calls, visitor.marker = stop_at_once;
    assert_int_equal(fesetround(FE_UPWARD), 0);
    bool done = vfr_cave_visit(subject.cave, &(VfrBox){{-99, -99, -9}, {99, 99, 9}}, &visitor, NULL);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_true(done && calls == 1);
    subject_close(&subject);
}

// How far outside the nearest cone a point is, by trying spheres along each.
static double beyond_cones(const VfrFormation *formation, Vector point) {
    double least = INFINITY;
    for (uint32_t i = 0; i < formation->cone_count; i++) {
        const VfrCone *cone = &formation->cones[i];
        Vector from = vector_of(cone->ends[0]), axis = minus(vector_of(cone->ends[1]), from);
        for (int step = 0; step <= 500; step++) {
            double share = step / 500.0, radius = cone->radii[0] + (cone->radii[1] - cone->radii[0]) * share;
            least = VFR_MIN(least, length_of(minus(point, moved(from, axis, share))) - radius);
        }
    }
    return least;
}

static void cones_hold_their_formations_closely(void **state) {
    (void)state;
    Subject subject = subject_open(far_out, rough_room);
    Seen seen;
    look(&subject, everywhere, &seen);
    assert_int_equal(seen.formations.count, 2);
    Random random = {0};
    for (size_t i = 0; i < 2; i++) {
        const VfrFormation *formation = &seen.last_formations[i];
        bool is_post = formation->root[2] < far_out[2];
        assert_in_range(formation->cone_count, is_post ? 1 : 8, is_post ? 1 : VFR_MOST_CONES);
        size_t hits = 0;
        for (uint32_t j = 0; j < formation->cone_count; j++) {
            const VfrCone *cone = &formation->cones[j];
            assert_true(VFR_MAX(cone->radii[0], cone->radii[1]) < (is_post ? 0.201 : 0.4));
            for (uint32_t n = 0; n < 300 / formation->cone_count; n++) {
                Vector axis = minus(vector_of(cone->ends[1]), vector_of(cone->ends[0]));
                Vector target = moved(vector_of(cone->ends[0]), axis, random_between(&random, 0, 1));
                Vector direction = random_direction(&random);
                VfrHit hit = subject_ray(&subject, moved(target, direction, -1), direction, 2);
                if (hit.outcome != VFR_HIT || hit.feature != formation->id) continue;
                assert_true(beyond_cones(formation, vector_of(hit.position)) < 2e-4);
                assert_int_equal(hit.material, formation->material);
                hits++;
            }
        }
        assert_true(hits > 100);
    }
    subject_close(&subject);
}

// It runs through five districts, and whether it is blocked is up to the last.
static VfrRouteVerdict walk_east(const char *obstacle) {
    enum { POINTS = 1121 };
    Arena arena = {0};
    Subject subject = subject_open(
        at_home, arena_format(&arena,
                              "for x in regions_east(32 m) {\n"
                              "  carve { shape: box((x * 32 m + 16 m, 30 m, 1.6 m), (34, 3, 3) m) }\n}\n%s",
                              obstacle));
    double points[POINTS][3];
    for (int i = 0; i < POINTS; i++) store(points[i], VECTOR(i * 0.25 - 70, 30, 0.1));
    VfrRoute route = {"east", .walker = {0.34, 1.76, 0.35, 0.5}, .points = (const double(*)[3])points,
                      .point_count = POINTS};
    VfrRouteVerdict verdict;
    assert_true(vfr_route_check(subject.cave, &route, &verdict, NULL));
    route.walker.radius = 4, route.walker.height = 8;
    VfrError error;
    assert_false(vfr_route_check(subject.cave, &route, &(VfrRouteVerdict){0}, &error));
    assert_int_equal(error.status, VFR_ERROR_LIMIT);
    subject_close(&subject);
    arena_free(&arena);
    return verdict;
}

static void a_route_across_districts(void **state) {
    (void)state;
    assert_true(walk_east("").holds);
    assert_true(walk_east("place(box((128, 30, 1) m, (1, 9, 9) m), stage_of_plugs)").holds);
    const char *lintels[] = {"fill { shape: box((128, 30, 2.5) m, (1, 9, 2.2) m) }",
                             "fill { shape: box((208, 30, 2.5) m, (1, 9, 2.2) m) }"};
    for (int i = 0; i < 2; i++) {
        VfrRouteVerdict verdict = walk_east(lintels[i]);
        assert_true(!verdict.holds && verdict.fault.status == VFR_ERROR_ROUTE);
        assert_near(verdict.position[0], i ? 208 : 128, 1);
        assert_non_null(strstr(verdict.fault.message, "headroom"));
        assert_non_null(strstr(verdict.fault.message, i ? "fails 27" : "fails 19"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cave_of_the_library),
        cmocka_unit_test(a_small_place_is_not_named_after_a_large_passage),
        cmocka_unit_test(each_thing_once_in_an_endless_cave),
        cmocka_unit_test(an_endless_network_is_whole),
        cmocka_unit_test(a_visitor_has_the_hosts_rounding_and_can_stop),
        cmocka_unit_test(cones_hold_their_formations_closely),
        cmocka_unit_test(a_route_across_districts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
