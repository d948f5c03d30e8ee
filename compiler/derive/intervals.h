// Interval arithmetic as a pass: for a node, makes nodes that bound its *computed* value while some
// variables run over ranges.
#ifndef VFR_COMPILER_DERIVE_INTERVALS_H
#define VFR_COMPILER_DERIVE_INTERVALS_H

#include "compiler/graph/graph.h"

// Every rule keeps two promises:
//  1. A value that is a number is neither below `low` nor above `high`. An end that is NaN promises nothing.
//  2. A value is NaN only if `nan` is true, or an end is infinite or NaN.
// For a boolean, `low` says that it is surely true and `high` that it possibly is.
typedef struct {
    Ref low, high, nan;
} Interval;

typedef struct {
    Graph *graph;
    bool follows_noise; // at the price of evaluating it; otherwise noise is just within -1 to 1
    unsigned ranging;   // one bit for each variable that has a range
    Interval ranges[VARIABLE_COUNT];
    Table known;
} Intervals;

void intervals_set(Intervals *intervals, Variable variable, Variable low, Variable high);
Interval interval_of(Intervals *intervals, Ref ref);

// With infinities in place of ends that are NaN.
Interval interval_clean(Graph *g, Interval a);
Ref interval_may_be_nan(Graph *g, Interval a);

#endif
