// Sine, noise and hashing: their accuracy, and the constants on which their interval rules rest.
#include "compiler/derive/derive.h"
#include "compiler/graph/build.h"
#include "compiler/graph/expand.h"
#include "compiler/graph/schedule.h"
#include "tests/compiler/precise.h"
#include "tests/runtime/random.h"
#include "tests/runtime/scene.h"

typedef struct {
    Arena arena;
    Graph graph;
    Ref position[3];
} Bench;

static int start_bench(void **state) {
    static Bench bench;
    graph_start(&bench.graph, &bench.arena);
    for (int k = 0; k < 3; k++) bench.position[k] = graph_variable(&bench.graph, VARIABLE_X + k);
    *state = &bench;
    return 0;
}

static int end_bench(void **state) {
    arena_free(&((Bench *)*state)->arena);
    return 0;
}

static VfrProgram program_for(Bench *bench, Ref node) {
    graph_expand(&bench->graph, &node, 1);
    return schedule_scalar(&bench->graph, &node, 1);
}

static double value_at(const VfrProgram *program, const double point[3]) {
    static VfrScalar values[VFR_MAX_PROGRAM_LENGTH];
    vfr_program_run(program, NULL, NULL, point, values);
    uint32_t output = program->outputs[0];
    return program->code[output].type == VFR_WIDE ? values[output].as_WIDE : values[output].as_FLOAT;
}

static void assert_within(const char *what, double found, double low, double high) {
    print_message("%s: %.4g\n", what, found);
    if (!(found >= low && found <= high)) fail_msg("that is not from %g to %g", low, high);
}

static double worst_sine_error(Bench *bench, VfrType argument, VfrType result) {
    Graph *g = &bench->graph;
    VfrProgram sine = program_for(
        bench, graph_make(g, OP_SINE, result, (Ref[4]){ir_convert(g, argument, bench->position[0])}));
    Random random = {0};
    double worst = 0;
    for (uint64_t i = 0; i < seed_count(100000); i++) {
        double turns = random_between(&random, -1, 1);
        if (i % 2) turns *= random_magnitude(&random, 1e-12, 1e9);
        if (argument == VFR_FLOAT) turns = (float)turns;
        long double exact = sinl((turns - floorl(turns)) * 8 * atanl(1));
        double error = (double)fabsl(value_at(&sine, (double[3]){turns}) - exact);
        if (!(error <= worst)) worst = isnan(error) ? INFINITY : error;
    }
    for (int quarter = -8; quarter <= 8; quarter += 2)
        assert_true(value_at(&sine, (double[3]){quarter / 4.0}) == 0);
    assert_true(fabs(value_at(&sine, (double[3]){NAN})) <= 1 &&
                fabs(value_at(&sine, (double[3]){INFINITY})) <= 1);
    return worst;
}

// The interval rule allows a millionth.
static void sine_agrees_with_the_c_library(void **state) {
    assert_within("float sine of a float", worst_sine_error(*state, VFR_FLOAT, VFR_FLOAT), 0, 5e-7);
    assert_within("float sine of a wide", worst_sine_error(*state, VFR_WIDE, VFR_FLOAT), 0, 5e-7);
    assert_within("wide sine", worst_sine_error(*state, VFR_WIDE, VFR_WIDE), 0, 2e-15);
}

typedef struct {
    double largest, total, squares, slope, curvature, rounding;
    uint64_t count, unclamped;
} NoiseFigures;

// The curvature is the change of the gradient over a short step in a random direction.
static void sample_noise(const VfrProgram *program, Random *random, NoiseFigures *figures) {
    double point[3], beside[3], here[4], there[4], step = 0, slope = 0, change = 0;
    for (int k = 0; k < 3; k++) point[k] = random_between(random, -1000, 1000);
    for (int k = 0; k < 3; k++) beside[k] = point[k] + random_between(random, -1e-3, 1e-3);
    run_precisely(program, NULL, NULL, point, here);
    run_precisely(program, NULL, NULL, beside, there);
    for (int k = 0; k < 3; k++) {
        step = hypot(step, beside[k] - point[k]);
        slope = hypot(slope, here[1 + k]);
        change = hypot(change, there[1 + k] - here[1 + k]);
    }
    assert_true(isfinite(here[0] + change));
    figures->count++;
    figures->unclamped += fabs(here[0]) < 1;
    figures->total += here[0];
    figures->squares += here[0] * here[0];
    figures->largest = fmax(figures->largest, fabs(here[0]));
    figures->slope = fmax(figures->slope, fmax(slope, fabs(there[0] - here[0]) / step));
    figures->curvature = fmax(figures->curvature, change / step);
    figures->rounding = fmax(figures->rounding, fabs(value_at(program, point) - here[0]));
}

static void noise_keeps_its_stated_bounds(void **state) {
    Bench *bench = *state;
    Ref roots[4] = {expand_raw_noise(&bench->graph, bench->position, graph_real(&bench->graph, VFR_WIDE, 7))};
    derive_gradient(&bench->graph, roots[0], roots + 1);
    VfrProgram program = schedule_scalar(&bench->graph, roots, 4);
    NoiseFigures figures = {0};
    Random random = {0};
    while (figures.count < seed_count(40000)) sample_noise(&program, &random, &figures);
    assert_share("noise that needs no clamp", figures.unclamped, figures.count, 0.999);
    assert_within("largest noise before the clamp", figures.largest, 0.8, 1.2);
    assert_within("mean", figures.total / (double)figures.count, -0.01, 0.01);
    assert_within("root mean square", sqrt(figures.squares / (double)figures.count), 0.2, 0.35);
    assert_within("steepest slope", figures.slope, 1, NOISE_SLOPE);
    assert_within("greatest curvature", figures.curvature, 1, NOISE_CURVATURE);
    assert_within("greatest error of rounding", figures.rounding, 0, NOISE_ROUNDING / 2);
}

// Neighbouring whole numbers are the usual input, and the hardest.
static void hashes_are_even_and_unrelated(void **state) {
    enum { SIDE = 16, COUNT = SIDE * SIDE * 200 };
    Bench *bench = *state;
    VfrProgram hash = program_for(bench, graph_make(&bench->graph, OP_HASH, VFR_FLOAT,
                                                    (Ref[4]){bench->position[0], bench->position[1]}));
    for (int axis = 0; axis < 2; axis++) {
        int pairs[SIDE * SIDE] = {0};
        for (int i = 0; i < COUNT; i++) {
            double point[3] = {0}, next[3] = {0};
            point[axis] = 2 * i - COUNT, next[axis] = point[axis] + 1;
            double first = value_at(&hash, point), second = value_at(&hash, next);
            assert_true(first >= 0 && first < 1 && second >= 0 && second < 1);
            pairs[(int)(first * SIDE) * SIDE + (int)(second * SIDE)]++;
        }
        double chi_squared = 0, expected = (double)COUNT / (SIDE * SIDE);
        for (int i = 0; i < SIDE * SIDE; i++) chi_squared += pow(pairs[i] - expected, 2) / expected;
        // With 255 degrees of freedom, this is four standard deviations each way.
        assert_within("chi squared of neighbouring hashes", chi_squared, 165, 345);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_agrees_with_the_c_library),
        cmocka_unit_test(noise_keeps_its_stated_bounds),
        cmocka_unit_test(hashes_are_even_and_unrelated),
    };
    return cmocka_run_group_tests(tests, start_bench, end_bench);
}
