// The bounds evaluator's range holds every value that the point evaluator computes in the box, and
// has no upper end if one of them is NaN.
#include "tests/compiler/families.h"

enum { BOXES = VFR_MAX_LANES, POINTS = 2 * VFR_MAX_LANES, ROUNDS = 6 };

typedef struct {
    uint64_t boxes, decided, with_nan;
} Tally;

// From one point to far larger than the subject, and often flat.
static VfrBox random_box(Subject *subject, const double centre[3]) {
    Random *random = &subject->random;
    double reach = subject->size * (random_below(random, 4) ? random_magnitude(random, 1e-3, 3)
                                                            : random_magnitude(random, 1e-9, 1e3));
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = centre[k] - (random_below(random, 6) ? reach * random_between(random, 0, 1) : 0);
        box.high[k] = centre[k] + (random_below(random, 6) ? reach * random_between(random, 0, 1) : 0);
    }
    return box;
}

// Extremes lie at corners, and zeros and poles at the origin and at round numbers.
static double coordinate_within(Subject *subject, const VfrBox *box, int axis, int point) {
    double low = box->low[axis], high = box->high[axis], at = random_between(&subject->random, low, high);
    if (point < 8) return point >> axis & 1 ? high : low;
    size_t kind = random_below(&subject->random, 4);
    return fmin(fmax(kind == 0 ? subject->origin[axis] : kind == 1 ? round(at * 8) / 8 : at, low), high);
}

static bool check_box(Subject *subject, const VfrBox *box, const double widths[2], float low, float high) {
    double points[3][POINTS];
    float values[POINTS];
    bool has_nan = false;
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < 3; k++) points[k][i] = coordinate_within(subject, box, k, i);
    for (int part = 0; part < (widths[0] < widths[1] ? 5 : 1); part++) {
        double width = widths[0] + (widths[1] - widths[0]) * part / 4;
        subject_evaluate(subject, VFR_POINT, &width, (const double *[]){points[0], points[1], points[2]},
                         (void *[]){values}, POINTS);
        for (int i = 0; i < POINTS; i++) {
            has_nan |= isnan(values[i]);
            if (isnan(values[i]) ? high == INFINITY : low <= values[i] && values[i] <= high) continue;
            subject_fail(subject,
                         "unsound bounds: %.9g at (%.17g, %.17g, %.17g) and width %g is not in %.9g .. %.9g, "
                         "for (%.17g, %.17g, %.17g) .. (%.17g, %.17g, %.17g)",
                         values[i], points[0][i], points[1][i], points[2][i], width, low, high, box->low[0],
                         box->low[1], box->low[2], box->high[0], box->high[1], box->high[2]);
        }
    }
    return has_nan;
}

static void check_boxes(Subject *subject, const double widths[2], Tally *tally) {
    VfrBox boxes[BOXES];
    double corners[6][BOXES], centre[3];
    float low[BOXES], high[BOXES];
    subject_surface_point(subject, centre);
    for (int i = 0; i < BOXES; i++) {
        if (i >= BOXES / 4) subject_random_point(subject, centre);
        boxes[i] = random_box(subject, centre);
        for (int k = 0; k < 3; k++) corners[k][i] = boxes[i].low[k], corners[3 + k][i] = boxes[i].high[k];
    }
    const double *inputs[] = {corners[0], corners[1], corners[2], corners[3], corners[4], corners[5]};
    subject_evaluate(subject, VFR_BOUNDS, widths, inputs, (void *[]){low, high}, BOXES);
    for (int i = 0; i < BOXES; i++) {
        tally->boxes++;
        tally->decided += low[i] >= 0 || high[i] < 0;
        tally->with_nan += check_box(subject, &boxes[i], widths, low[i], high[i]);
    }
}

static void check_subject(Subject *subject, Tally *tally) {
    for (int round = 0; round < ROUNDS; round++) {
        double widths[2] = {subject->width, subject->width};
        if (round % 3 == 2) widths[0] = 0, widths[1] = 1;
        check_boxes(subject, widths, tally);
    }
}

static Tally check_family(Family family, uint64_t seeds, double least_decided) {
    Tally tally = {0};
    for (uint64_t seed = 0; seed < seed_count(seeds); seed++) {
        Subject subject;
        if (random_subject(&subject, family, seed)) check_subject(&subject, &tally);
        subject_free(&subject);
    }
    assert_share("boxes decided", tally.decided, seed_count(seeds) * ROUNDS * BOXES, least_decided);
    return tally;
}

// One for each way in which interval arithmetic is known to go wrong.
static void known_traps(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "x * (1 / y)",
        "x * 1e38 * 1e38 * y",
        "max(x, 0) * (min(y, 0) * 1e38 * 1e38)",
        "x * 1e38 * 1e38 - y * 1e38 * 1e38",
        "x / c",
        "x / -c",
        "(x + 9) / (y * 1e38 * 1e38)",
        "min(1 / x, 3)",
        "sqrt(x)",
        "min(sqrt(x), y + 9)",
        "max(sqrt(x), y - 9)",
        "min(y, sqrt(x) * 0)",
        "if sqrt(x) < 9 { -1 } else { 1 }",
        "if x < y { sqrt(z) } else { 1 }",
        "if x == 0 { -1 } else { 1 }",
        "x ^ 2",
        "sin(x * 3)",
        "sin(sqrt(x))",
        "cos(p.x / 1 m * 1e9)",
        "noise(q * 3)",
        "noise((x + 3000, y, z))",
        "noise(q + 1e5)",
        "noise(wide + 3e9)",
        "noise((sqrt(x), y, z))",
        "bounded(x, y, z)",
        "hash(x)",
        "sqrt(width - 0.5) + min(width, a) / (width - 0.25)",
    };
    Tally tally = {0};
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        Subject subject;
        subject_from_expression(&subject, expressions[i]);
        for (uint64_t turn = 0; turn < seed_count(20); turn++) check_subject(&subject, &tally);
        subject_free(&subject);
    }
    assert_share("boxes with a NaN", tally.with_nan, tally.boxes, 0.05);
}

static void tame_expressions(void **state) {
    (void)state;
    check_family(FAMILY_TAME, 500, 0.5);
}

static void wild_expressions(void **state) {
    (void)state;
    Tally tally = check_family(FAMILY_WILD, 700, 0.45);
    assert_share("boxes with a NaN", tally.with_nan, tally.boxes, 0.02);
}

static void solids(void **state) {
    (void)state;
    check_family(FAMILY_SOLIDS, 100, 0.55);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_traps),
        cmocka_unit_test(tame_expressions),
        cmocka_unit_test(wild_expressions),
        cmocka_unit_test(solids),
    };
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
