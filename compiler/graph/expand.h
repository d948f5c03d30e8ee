// Writes sine, noise and hashing in primitive operations, so that no back end needs to know them.
#ifndef VFR_COMPILER_GRAPH_EXPAND_H
#define VFR_COMPILER_GRAPH_EXPAND_H

#include "compiler/graph/graph.h"

#define NOISE_SCALE 70.0 // brings nearly all of the noise within -1 to 1, where it is clamped

void graph_expand(Graph *graph, Ref *roots, size_t count);

// The noise before its clamp, as a float. It has continuous second derivatives.
Ref expand_raw_noise(Graph *graph, const Ref position[3], Ref key);

#endif
