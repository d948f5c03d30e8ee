// What the span evaluator is sure of, the point evaluator confirms: on any line, on lines with a
// sample within rounding of the surface, and on lines that only graze it.
#include "tests/compiler/families.h"

enum { PADDED_SAMPLES = 3 * VFR_MAX_LANES, ROUNDS = 3 };
#define ALL_SAMPLES (((uint64_t)1 << VFR_LINE_SAMPLES) - 1)

// Its samples lie at whole multiples of the cell, computed as the mesher computes them.
typedef struct {
    double corner, cell, y, z;
} Line;

typedef struct {
    uint64_t samples, decided; // on ordinary lines that meet the surface
    uint64_t grazing_lines;
} Tally;

typedef struct {
    uint64_t inside, decided;
} Signs;

static double sample_x(const Line *line, int sample) {
    return (line->corner + sample) * line->cell;
}

static Signs check_line(Subject *subject, Line line) {
    double x[PADDED_SAMPLES], y[PADDED_SAMPLES], z[PADDED_SAMPLES];
    float values[PADDED_SAMPLES];
    uint64_t surely_inside[VFR_MAX_LANES], surely_outside[VFR_MAX_LANES], inside = 0;
    for (int i = 0; i < PADDED_SAMPLES; i++) x[i] = sample_x(&line, i), y[i] = line.y, z[i] = line.z;
    subject_evaluate(subject, VFR_POINT, &subject->width, (const double *[]){x, y, z}, (void *[]){values},
                     PADDED_SAMPLES);
    subject_evaluate(subject, VFR_SPANS, (double[]){subject->width, x[0], x[VFR_LINE_SAMPLES - 1]},
                     (const double *[]){y, z}, (void *[]){surely_inside, surely_outside}, VFR_MAX_LANES);
    for (int i = 0; i < VFR_LINE_SAMPLES; i++) {
        inside |= (uint64_t)(values[i] < 0) << i;
        if ((values[i] < 0 ? surely_outside : surely_inside)[0] >> i & 1)
            subject_fail(subject,
                         "unsound spans: sample %d is %.9g, on the line from %.17g cells of %.17g at (%.17g, "
                         "%.17g)",
                         i, values[i], line.corner, line.cell, line.y, line.z);
    }
    return (Signs){inside, (surely_inside[0] | surely_outside[0]) & ALL_SAMPLES};
}

static bool meets_surface(Signs signs) {
    return signs.inside && signs.inside != ALL_SAMPLES;
}

// The cell is stretched a little, to put one of the samples on the point.
static Line line_through(Subject *subject, const double point[3], double cell) {
    double index = round(point[0] / cell);
    return (Line){index - (double)random_below(&subject->random, VFR_LINE_SAMPLES),
                  index != 0 ? point[0] / index : cell, point[1], point[2]};
}

static Line ordinary_line(Subject *subject) {
    double point[3];
    subject_random_point(subject, point);
    double cell = subject->size / (double)(4 << random_below(&subject->random, 4));
    return (Line){round(point[0] / cell) - (VFR_LINE_SAMPLES - 1) * 0.5, cell, point[1], point[2]};
}

static void check_near_surface(Subject *subject) {
    Random *random = &subject->random;
    double surface[3];
    if (!subject_surface_point(subject, surface)) return;
    for (int i = 0; i < 24; i++) {
        double point[3], nudge = i % 2 ? subject->size * random_magnitude(random, 1e-9, 1e-4) : 0;
        for (int k = 0; k < 3; k++) point[k] = surface[k] + nudge * random_between(random, -1, 1);
        check_line(subject, line_through(subject, point, subject->size * random_magnitude(random, 1e-6, 50)));
    }
}

// Bisects between a line that meets the surface and one that does not, and again with a finer cell
// about the last sample to leave it.
static bool check_grazing(Subject *subject, Line meeting) {
    Line missing = meeting, other = ordinary_line(subject);
    missing.y = other.y, missing.z = other.z;
    for (int zoom = 0; zoom < 3; zoom++) {
        Signs beyond = check_line(subject, missing), last = check_line(subject, meeting);
        if (meets_surface(beyond) || !meets_surface(last)) return zoom > 0;
        Line near = missing;
        for (int step = 0; step < 28; step++) {
            Line middle = {meeting.corner, meeting.cell, (meeting.y + near.y) / 2, (meeting.z + near.z) / 2};
            Signs signs = check_line(subject, middle);
            if (meets_surface(signs))
                meeting = middle, last = signs;
            else
                near = middle, beyond = signs;
        }
        meeting.corner = missing.corner =
            (meeting.corner + __builtin_ctzll(last.inside ^ beyond.inside)) * 16 - 16;
        meeting.cell = missing.cell = meeting.cell / 16;
    }
    return true;
}

static void check_subject(Subject *subject, Tally *tally) {
    for (int round = 0; round < ROUNDS; round++) {
        bool has_grazed = false;
        for (int i = 0; i < 16; i++) {
            Line line = ordinary_line(subject);
            Signs signs = check_line(subject, line);
            if (!meets_surface(signs)) continue;
            tally->samples += VFR_LINE_SAMPLES;
            tally->decided += (uint64_t)__builtin_popcountll(signs.decided);
            has_grazed = has_grazed || check_grazing(subject, line);
        }
        tally->grazing_lines += has_grazed;
        check_near_surface(subject);
    }
}

static void check_family(Family family, uint64_t seeds, double least_decided, double least_grazed) {
    Tally tally = {0};
    for (uint64_t seed = 0; seed < seed_count(seeds); seed++) {
        Subject subject;
        if (random_subject(&subject, family, seed)) check_subject(&subject, &tally);
        subject_free(&subject);
    }
    assert_share("samples decided on lines that meet the surface", tally.decided, tally.samples,
                 least_decided);
    assert_share("searches that found a grazing line", tally.grazing_lines, seed_count(seeds) * ROUNDS,
                 least_grazed);
}

static Tally check_expression(const char *expression) {
    Tally tally = {0};
    Subject subject;
    subject_from_expression(&subject, expression);
    for (uint64_t turn = 0; turn < seed_count(10); turn++) check_subject(&subject, &tally);
    subject_free(&subject);
    return tally;
}

static void known_traps(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "sqrt(x) - 1",
        "0.5 - sqrt(1 - x * x)",
        "min(sqrt(x + y) - 1, z)",
        "(x * x * x) ^ 2 - y",
        "sqrt(x * x + y * y) - z",
        "(length(q) - 1) * y",
        "(length(q) - 1) / y",
        "(x + 1e6) - 1e6 - y",
        "(x + 300) * (x - 300) + 89999",
        "x * 1e38 * 9 * 1e-38 * y - 1",
        "(x * 1e-23) ^ 2 * 1e38 * 1e7 - 0.5",
        "x * (noise(q * 3) + 2) - y",
        "x + bounded(x, -1, sqrt(y))",
        "length(q) - 2 + sin(x * 7) / 2",
        "if x < y or x > 1 { -1 } else { 1 }",
        "if x * x == 0 { 1 } else { x }",
        "x * x + abs(x - y) - max(x, z) - 1",
        // Setting the choice to 0 drops an addition that turns minus zero into zero.
        "max(x, 0) * x + (if 1 / (-(y * y * 0) + max(x, 0)) < 0 { 1 } else { -1 })",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++)
        assert_true(check_expression(expressions[i]).samples > 0);
}

// These are what make meshing cost a few evaluations a vertex.
static void plain_shapes_are_solved_almost_everywhere(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "sphere(p, origin, 2 m) / 1 m",
        "ellipsoid(p, origin, (1, 3, 2) m) / 1 m",
        "capsule(p, (-1, -1, 0) m, (2, 1, 1) m, 1 m) / 1 m",
        "rotate(p, box(origin, (2, 3, 4) m), 35 deg, origin, (1, 2, 3)) / 1 m",
        "torus(p, origin, 2 m, 0.7 m) / 1 m",
        "x * x - y * y + x * z - 0.3",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        Tally tally = check_expression(expressions[i]);
        assert_share(expressions[i], tally.decided, tally.samples, 0.98);
    }
}

static void wild_expressions(void **state) {
    (void)state;
    check_family(FAMILY_WILD, 400, 0.2, 0.1);
}

static void polynomials(void **state) {
    (void)state;
    check_family(FAMILY_POLYNOMIALS, 600, 0.5, 0.15);
}

static void solids(void **state) {
    (void)state;
    check_family(FAMILY_SOLIDS, 150, 0.7, 0.4);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_traps),      cmocka_unit_test(plain_shapes_are_solved_almost_everywhere),
        cmocka_unit_test(wild_expressions), cmocka_unit_test(polynomials),
        cmocka_unit_test(solids),
    };
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
