// Guesses how far a shape reaches from its arguments alone.
#ifndef VFR_COMPILER_GRAPH_REACH_H
#define VFR_COMPILER_GRAPH_REACH_H

#include "compiler/graph/graph.h"

// Gives the low and the high corner of a box, as wide nodes that depend on the instance alone. A side that
// it finds no end for is infinite. Rounding and NaN are ignored, so the box proves nothing by itself.
void guess_reach(Graph *graph, Ref shape, Ref corners[6]);

#endif
