// Turns graphs into straight-line programs, with each value computed no more often than it changes.
#ifndef VFR_COMPILER_GRAPH_SCHEDULE_H
#define VFR_COMPILER_GRAPH_SCHEDULE_H

#include "compiler/graph/graph.h"

// The roots must be expanded already. A program's memory is in the graph's arena.

// From arguments to outputs.
VfrProgram schedule_scalar(Graph *graph, const Ref *roots, size_t count);

// Gives each evaluator its outputs' program, and hoists into the prologue whatever depends on the
// instance alone. The kernel has its kind already. False if a program is too long.
bool schedule_kernel(Graph *graph, const Ref roots[VFR_EVALUATOR_COUNT][VFR_MAX_OUTPUTS], VfrKernel *kernel);

#endif
