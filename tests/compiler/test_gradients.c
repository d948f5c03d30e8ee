// Gradients agree with finite differences wherever those show the shape to be smooth. Both are taken
// with doubles in place of floats, so that rounding excuses nothing; the floats must then be close.
#include "tests/compiler/families.h"
#include "tests/compiler/precise.h"

enum { POINTS = VFR_MAX_LANES };

typedef struct {
    uint64_t slopes, judged, sloping, close_as_floats;
} Tally;

static uint64_t evaluate_precisely(const Subject *subject, VfrEvaluator evaluator, const double point[3],
                                   double *outputs) {
    return run_precisely(subject->routines[evaluator].program, subject->layout.uniforms.items,
                         &subject->width, point, outputs);
}

static double slope_between(const Subject *subject, const double point[3], int axis, double from, double to) {
    double ends[2][3] = {{point[0], point[1], point[2]}, {point[0], point[1], point[2]}}, values[2];
    ends[0][axis] += from, ends[1][axis] += to;
    // A staircase that is fine enough would pass for a slope.
    if (evaluate_precisely(subject, VFR_POINT, ends[0], &values[0]) !=
        evaluate_precisely(subject, VFR_POINT, ends[1], &values[1]))
        return NAN;
    return (values[1] - values[0]) / (ends[1][axis] - ends[0][axis]);
}

// NaN at a crease, a step or a pole, where differences over other steps or to one side disagree.
static double smooth_slope(const Subject *subject, const double point[3], int axis, double least_scale) {
    double step = subject->size * 1e-5, slope = slope_between(subject, point, axis, -step, step);
    double scale = fabs(slope) + least_scale;
    bool is_smooth =
        fabs(slope_between(subject, point, axis, -0.37 * step, 0.37 * step) - slope) < 1e-5 * scale &&
        fabs(slope_between(subject, point, axis, 0, 0.061 * step) - slope) < 5e-4 * scale;
    return is_smooth ? slope : NAN;
}

static void check_point(Subject *subject, const double point[3], const float rounded[3], Tally *tally) {
    double precise[4];
    evaluate_precisely(subject, VFR_GRADIENT, point, precise);
    // A slope that is small beside the value is lost in the difference.
    double least_scale = 1e-2 * fmax(fabs(precise[0]) / subject->size, 1e-2);
    for (int k = 0; k < 3; k++) {
        double slope = smooth_slope(subject, point, k, least_scale);
        double tolerance = 1e-3 * (fabs(slope) + least_scale);
        tally->slopes++;
        if (isnan(slope)) continue;
        if (!(fabs(precise[1 + k] - slope) <= tolerance))
            subject_fail(subject,
                         "wrong gradient: %.9g along axis %d at (%.17g, %.17g, %.17g) should be %.9g",
                         precise[1 + k], k, point[0], point[1], point[2], slope);
        tally->judged++;
        tally->sloping += slope != 0;
        tally->close_as_floats += fabs(rounded[k] - slope) <= tolerance;
    }
}

static void check_subject(Subject *subject, Tally *tally) {
    double points[3][POINTS];
    float values[POINTS], outputs[4][POINTS];
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < 3; k++)
            points[k][i] = subject->origin[k] + subject->size * random_between(&subject->random, -1.5, 1.5);
    const double *inputs[] = {points[0], points[1], points[2]};
    subject_evaluate(subject, VFR_POINT, &subject->width, inputs, (void *[]){values}, POINTS);
    subject_evaluate(subject, VFR_GRADIENT, &subject->width, inputs,
                     (void *[]){outputs[0], outputs[1], outputs[2], outputs[3]}, POINTS);
    for (int i = 0; i < POINTS; i++) {
        assert_true(values[i] == outputs[0][i] || (isnan(values[i]) && isnan(outputs[0][i])));
        check_point(subject, (double[]){points[0][i], points[1][i], points[2][i]},
                    (float[]){outputs[1][i], outputs[2][i], outputs[3][i]}, tally);
    }
}

static void check_family(Family family, uint64_t seeds, double least_sloping) {
    Tally tally = {0};
    for (uint64_t seed = 0; seed < seed_count(seeds); seed++) {
        Subject subject;
        if (random_subject(&subject, family, seed)) check_subject(&subject, &tally);
        subject_free(&subject);
    }
    assert_share("slopes judged", tally.judged, tally.slopes, 0.8);
    assert_share("slopes judged and not zero", tally.sloping, tally.slopes, least_sloping);
    assert_share("floats within a thousandth", tally.close_as_floats, tally.judged, 0.98);
}

static void a_side_not_taken_does_no_harm(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "if x > 0 { sqrt(x) * y } else { y }",
        "min(sqrt(x) * y, z)",
        "max(y / sqrt(x), z)",
        "if c > 0 { x / c * y } else { x * y }",
        "(if x > 1 { sqrt(x) * y } else { z }) + (if x > 2 { sqrt(x) * y } else { y })",
        "bounded(sqrt(x) * y, -9, 9) + z",
        "noise((sqrt(x) * y, y, z)) + y",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        Tally tally = {0};
        Subject subject;
        subject_from_expression(&subject, expressions[i]);
        for (int turn = 0; turn < 8; turn++) check_subject(&subject, &tally);
        subject_free(&subject);
        assert_share(expressions[i], tally.close_as_floats, tally.slopes, 0.9);
    }
}

static void expressions(void **state) {
    (void)state;
    check_family(FAMILY_TAME, 800, 0.15);
}

static void solids(void **state) {
    (void)state;
    check_family(FAMILY_SOLIDS, 150, 0.7);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_side_not_taken_does_no_harm),
        cmocka_unit_test(expressions),
        cmocka_unit_test(solids),
    };
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
