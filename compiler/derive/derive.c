#include "compiler/derive/derive.h"

#include "compiler/derive/intervals.h"
#include "compiler/graph/build.h"
#include "compiler/graph/expand.h"
#include "compiler/graph/schedule.h"

static void derive_bounds(Graph *graph, Ref shape, Ref outputs[2]) {
    Intervals intervals = {graph, .follows_noise = true};
    for (int k = 0; k < 3; k++)
        intervals_set(&intervals, VARIABLE_X + k, VARIABLE_LOW_X + k, VARIABLE_HIGH_X + k);
    intervals_set(&intervals, VARIABLE_WIDTH, VARIABLE_LEAST_WIDTH, VARIABLE_MOST_WIDTH);
    Interval bounds = interval_clean(graph, interval_of(&intervals, shape));
    outputs[0] = bounds.low;
    outputs[1] =
        ir_select(graph, interval_may_be_nan(graph, bounds), ir_like(graph, shape, INFINITY), bounds.high);
}

bool derive_kernel(Graph *graph, Ref shape, VfrKernel *kernel) {
    Ref roots[VFR_EVALUATOR_COUNT][4] = {[VFR_POINT] = {shape}};
    derive_bounds(graph, shape, roots[VFR_BOUNDS]);
    derive_spans(graph, shape, roots[VFR_SPANS]);
    graph_expand(graph, roots[VFR_POINT], 1);
    graph_expand(graph, roots[VFR_BOUNDS], 2);
    graph_expand(graph, roots[VFR_SPANS], 2);
    roots[VFR_GRADIENT][0] = roots[VFR_POINT][0];
    derive_gradient(graph, roots[VFR_POINT][0], roots[VFR_GRADIENT] + 1);
    schedule_kernel(graph, (const Ref(*)[4])roots, kernel);
    bool fits = kernel->prologue.length <= VFR_MAX_PROGRAM_LENGTH;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++)
        fits &= kernel->evaluators[e].length <= VFR_MAX_PROGRAM_LENGTH;
    return fits;
}
