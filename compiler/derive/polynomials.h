// A node along one lattice line, as a polynomial of degree two at most with a proven error, and the
// samples at which that is surely below or above a level. The line runs from t = -1 to t = 1.
#ifndef VFR_COMPILER_DERIVE_POLYNOMIALS_H
#define VFR_COMPILER_DERIVE_POLYNOMIALS_H

#include "compiler/derive/intervals.h"

enum { NOT_POLYNOMIAL = 3, MAX_SWITCHES = 3 };

// What is known of a node's course along a line when the shape is compiled.
typedef struct {
    // 0 for what is constant, and for *detail* such as noise, which is taken as a constant with an error.
    int degree;
    // The minima, maxima and other choices between which it has that degree, outermost first.
    Ref switches[MAX_SWITCHES];
    int switch_count;
} Course;

typedef struct {
    Graph *graph;
    Intervals intervals; // over the whole line
    Table courses, polynomials;
} Line;

void line_start(Line *line, Graph *graph);
Course line_course(Line *line, Ref ref);

// Two levels, in the node's type, and two words: the samples at which a node is surely at or below
// the low level, and surely at or above the high one.
typedef struct {
    Ref low, high;
} Levels;

typedef struct {
    Ref below, above;
} Sides;

// For a node of degree 1 or 2 with no switches. The answer holds, and the node is nowhere NaN, on the
// lines where `is_valid` is true.
Sides polynomial_sides(Line *line, Ref ref, Levels levels, Ref *is_valid);

#endif
