// Contacts against surfaces whose nearest points are known, or can be found by a search of the formula.
#include "tests/query/subject.h"

static VfrHit contact(const Subject *subject, Vector centre, Vector half_axis, double radius) {
    VfrCapsule body = {.radius = radius};
    VfrHit hit;
    store(body.centre, centre), store(body.half_axis, half_axis);
    assert_true(vfr_find_contacts(subject->collider, &body, 1, &hit, NULL));
    return hit;
}

// Its ripples are left out at the cell's width, and its magnitude is no distance.
static const char rippled_floor[] =
    "shape ripples(p: point) {\n"
    "  let q = p - origin\n"
    "  let depth = if filter_width() < 20 cm { 3 cm } else { 0 m }\n"
    "  max(10 cm + depth * sin(q.x / 8 cm) * sin(q.y / 11 cm) - q.z, length(q) - 8 m) * 300\n"
    "}\n"
    "carve { shape: ripples }\n";

static double ripple_at(double x, double y) {
    return 0.1 + 0.03 * sin(x / 0.08) * sin(y / 0.11);
}

// Searches the whole neighbourhood on a grid, and then ever finer grids round the best point.
static double distance_to_ripples(Vector centre, Vector half_axis) {
    double least = INFINITY, x = centre.at[0], y = centre.at[1];
    for (int round = 0; round < 3; round++) {
        double step = round == 0 ? 0.01 : round == 1 ? 5e-4 : 2e-5, middle_x = x, middle_y = y;
        for (int i = -60; i <= 60; i++)
            for (int j = -60; j <= 60; j++) {
                Vector point = {{middle_x + i * step, middle_y + j * step, 0}};
                point.at[2] = ripple_at(point.at[0], point.at[1]);
                Vector offset = minus(point, centre);
                double apart = length_of(minus(offset, foot_on_axis(half_axis, offset)));
                if (apart < least) least = apart, x = point.at[0], y = point.at[1];
            }
    }
    return least;
}

static void relief_that_collision_lacks(void **state) {
    (void)state;
    Subject subject = subject_open(far_out, rippled_floor);
    Random random = {0};
    size_t exact = 0, unlike_collision = 0, count = seed_count(60);
    for (size_t i = 0; i < count; i++) {
        Vector half_axis = random_point(&random, at_home, i % 2 ? 0.2 : 0),
               centre = random_point(&random, at_home, 1);
        centre.at[2] = fabs(half_axis.at[2]) + random_between(&random, 0.16, 0.35);
        VfrHit hit = contact(&subject, plus(centre, vector_of(far_out)), half_axis, 0.3);
        assert_int_equal(hit.outcome, VFR_OVERLAPPING);
        Vector point = minus(vector_of(hit.position), vector_of(far_out)), offset = minus(point, centre);
        assert_near(point.at[2], ripple_at(point.at[0], point.at[1]), 3e-6);
        Vector gap = minus(offset, foot_on_axis(half_axis, offset));
        assert_near(length_of(gap), 0.3 - hit.depth, 1e-5);
        assert_near(dot(unit(gap), vector_of(hit.normal)), -1, 1e-4);
        // Where two crests are almost as near, it may settle on the other.
        double depth = 0.3 - distance_to_ripples(centre, half_axis);
        assert_near(hit.depth, depth, 0.005);
        exact += fabs(hit.depth - depth) < 5e-5;
        unlike_collision += fabs(0.3 - (centre.at[2] - fabs(half_axis.at[2]) - 0.1) - hit.depth) > 0.005;
    }
    assert_share("depths within 0.05 mm", exact, count, 0.9);
    assert_share("depths that a smooth floor gets wrong", unlike_collision, count, 0.5);
    subject_close(&subject);
}

// Two cavities leave a sharp rim, which lies on neither's own nearest point.
static void a_crease_between_two_shapes(void **state) {
    (void)state;
    Subject subject = subject_open(at_home, "carve { shape: sphere((-3, 0, 0) m, 5 m) }\n"
                                            "carve { shape: sphere((3, 0, 0) m, 5 m) }\n");
    VfrHit hit = contact(&subject, VECTOR(0.05, 0.1, 3.7), VECTOR(0, 0, 0), 0.5);
    double inward = 4 - sqrt(0.1 * 0.1 + 3.7 * 3.7);
    assert_near(hit.depth, 0.5 - sqrt(inward * inward + 0.05 * 0.05), 5e-4);
    assert_near(hit.position[0], 0, 1e-3);
    subject_close(&subject);
}

static void outcomes_and_labels(void **state) {
    (void)state;
    Subject subject =
        subject_open(at_home, "carve { shape: sphere(origin, 20 m) }\n"
                              "fill { shape: sphere(origin, 1 m), material: basalt }\n"
                              "formation { profile: rod(1 cm), root: (5, 0, -1) m, tip: (5, 0, 1) m,\n"
                              "  widest: 2 cm }\n");
    Vector none = {{0}};
    VfrHit hit = contact(&subject, VECTOR(0.9, 1.2, 0), VECTOR(0, 0, 1), 0.6);
    VfrPointInfo ball = subject_point(&subject, none), rod = subject_point(&subject, VECTOR(5, 0, 0));
    assert_true(hit.feature == ball.feature && hit.material == ball.material);
    assert_near(hit.depth, 0.1, 1e-5);
    assert_near(dot(vector_of(hit.normal), VECTOR(0.6, 0.8, 0)), 1, 1e-4);
    hit = contact(&subject, VECTOR(5.2, 0.1, 0), none, 0.3);
    assert_true(hit.feature == rod.feature && hit.material == rod.material && rod.material != ball.material);
    assert_near(hit.depth, 0.31 - sqrt(0.05), 1e-4);
    assert_near(contact(&subject, VECTOR(0, 0, -14), none, 6.5).depth, 0.5, 1e-4);
    assert_int_equal(contact(&subject, VECTOR(0.9, 1.2, 0), none, 0.499).outcome, VFR_CLEAR);
    assert_int_equal(contact(&subject, VECTOR(0, 9, 0), none, 0.5).outcome, VFR_CLEAR);
    assert_int_equal(contact(&subject, VECTOR(0.9, 0, 0), none, 0.5).outcome, VFR_BURIED);
    assert_int_equal(contact(&subject, VECTOR(1.5, 0, 0), VECTOR(1, 0, 0), 0.1).outcome, VFR_BURIED);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relief_that_collision_lacks),
        cmocka_unit_test(a_crease_between_two_shapes),
        cmocka_unit_test(outcomes_and_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
