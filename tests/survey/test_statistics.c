// Network statistics, on graphs small enough to work out on paper and on one real cave.
#include "compiler/survey/statistics.h"

#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef const double Point[3];

#define LINE(...) {"", (Point[]){__VA_ARGS__}, sizeof((Point[]){__VA_ARGS__}) / sizeof(Point)}
#define MEASURE(...) measure((VfrCentreLine[]){__VA_ARGS__}, COUNT_OF(((VfrCentreLine[]){__VA_ARGS__})))
#define assert_near(found, expected) assert_true(fabs((found) - (expected)) < 1e-9)

static NetworkStatistics measure(const VfrCentreLine *lines, size_t count) {
    Arena arena = {0};
    NetworkStatistics network = network_statistics(&arena, lines, count);
    arena_free(&arena);
    return network;
}

static void lines_that_meet_end_to_end_are_one_branch(void **state) {
    (void)state;
    NetworkStatistics network = MEASURE(LINE({0, 0, 0}, {3, 0, 0}), LINE({3, 4, 0}, {3, -0.0, 0}));
    assert_int_equal(network.branches, 1);
    assert_int_equal(network.loops, 0);
    assert_near(network.length, 7);
    assert_near(network.tortuosity, 7.0 / 5);
    assert_near(network.orientation_entropy, (3 * log(7.0 / 3) + 4 * log(7.0 / 4)) / 7 / log(18));
    assert_near(network.degree, 1);
    assert_near(network.degree_correlation, 1);
}

static void a_star_joins_high_degrees_to_low_ones(void **state) {
    (void)state;
    NetworkStatistics network = MEASURE(LINE({-2, 0, 0}, {0, 0, 0}, {4, 0, 0}), LINE({0, 0, 0}, {0, 0, -9}));
    assert_int_equal(network.branches, 3);
    assert_near(network.branch_length, 5);
    assert_near(network.orientation_entropy, 0); // a pitch has no bearing, and east is as west
    assert_near(network.degree, 1.5);
    assert_near(network.degree_correlation, -1);
}

// Edges of degrees 1-3 twice, 3-3 once, and 3-2 twice where the detour is cut.
static void a_detour_is_cut_in_two(void **state) {
    (void)state;
    NetworkStatistics network =
        MEASURE(LINE({-1, 0, 0}, {0, 0, 0}, {6, 0, 0}, {7, 0, 0}), LINE({6, 0, 0}, {3, 4, 0}, {0, 0, 0}));
    assert_int_equal(network.loops, 1);
    assert_near(network.tortuosity, (3 + 10.0 / 6) / 4);
    assert_near(network.degree, 2);
    assert_near(network.degree_correlation, -9.0 / 16);
}

// Edges of degrees 1-3, 3-2 twice, and 2-2.
static void a_noose_is_cut_in_three_and_has_no_tortuosity(void **state) {
    (void)state;
    NetworkStatistics network =
        MEASURE(LINE({-1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}));
    assert_int_equal(network.branches, 2);
    assert_near(network.tortuosity, 1);
    assert_near(network.degree_correlation, -5.0 / 7);
}

static void a_ring_apart_from_the_rest_counts(void **state) {
    (void)state;
    NetworkStatistics network =
        MEASURE(LINE({0, 0, 0}, {3, 0, 0}, {3, 4, 0}, {0, 0, 0}), LINE({9, 0, 0}, {9, 2, 0}));
    assert_int_equal(network.parts, 2);
    assert_int_equal(network.loops, 1);
    assert_near(network.length, 14);
    assert_near(network.degree, 8.0 / 5);
}

static void repeated_points_and_links_count_once(void **state) {
    (void)state;
    NetworkStatistics network = MEASURE(LINE({0, 0, 0}, {0, 0, 0}, {1, 0, 0}), LINE({1, 0, 0}, {0, 0, 0}),
                                        LINE({5, 5, 5}, {5, 5, 5}));
    assert_int_equal(network.nodes, 2);
    assert_int_equal(network.links, 1);
    assert_int_equal(network.parts, 1);
    assert_int_equal(network.loops, 0);
}

static void even_bearings_have_full_entropy(void **state) {
    (void)state;
    double points[37][3];
    for (int i = 0; i <= 36; i++) {
        double angle = (i % 36 * 10 + 5) * M_PI / 180;
        points[i][0] = sin(angle), points[i][1] = cos(angle), points[i][2] = i % 2;
    }
    NetworkStatistics network = measure(&(VfrCentreLine){"", (Point *)points, 37}, 1);
    assert_near(network.orientation_entropy, 1);
    assert_true(isnan(network.tortuosity));
}

static FILE *open_real_survey(const char *name) {
    const char *folder = getenv("VFR_SURVEYS");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    return fopen(path, "r");
}

// Sakany was surveyed by Jean-Pierre Cassou, and its figures are karstnet's.
static void sakany_has_its_published_figures(void **state) {
    (void)state;
    enum { NODES = 1716, MOST_LINKS = 2000 };
    static double nodes[NODES][3], ends[MOST_LINKS][2][3];
    static VfrCentreLine lines[MOST_LINKS];
    FILE *file = open_real_survey("Sakany_nodes.dat");
    if (!file) {
        skip();
        return;
    }
    for (size_t i = 0; i < NODES; i++)
        if (fscanf(file, "%lf %lf %lf", &nodes[i][0], &nodes[i][1], &nodes[i][2]) != 3) break;
    fclose(file);
    size_t count = 0, from, to;
    file = open_real_survey("Sakany_links.dat");
    for (; file && count < MOST_LINKS && fscanf(file, "%zu %zu", &from, &to) == 2; count++) {
        for (int k = 0; k < 3; k++)
            ends[count][0][k] = nodes[from - 1][k], ends[count][1][k] = nodes[to - 1][k];
        lines[count] = (VfrCentreLine){"", (Point *)ends[count], 2};
    }
    if (file) fclose(file);
    NetworkStatistics network = measure(lines, count);
    assert_int_equal(network.nodes, NODES);
    assert_int_equal(network.links, 1784);
    assert_int_equal(network.loops, 69);
    assert_true(fabs(network.tortuosity - 1.40) < 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_that_meet_end_to_end_are_one_branch),
        cmocka_unit_test(a_star_joins_high_degrees_to_low_ones),
        cmocka_unit_test(a_detour_is_cut_in_two),
        cmocka_unit_test(a_noose_is_cut_in_three_and_has_no_tortuosity),
        cmocka_unit_test(a_ring_apart_from_the_rest_counts),
        cmocka_unit_test(repeated_points_and_links_count_once),
        cmocka_unit_test(even_bearings_have_full_entropy),
        cmocka_unit_test(sakany_has_its_published_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
