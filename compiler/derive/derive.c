#include "compiler/derive/derive.h"

#include "compiler/derive/intervals.h"
#include "compiler/derive/order.h"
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

// The normal is the cross product of the skin's derivatives by u and v, of any length.
static void derive_surface(Graph *graph, const Ref skin[3], Ref outputs[6]) {
    Ref slopes[3][3];
    memcpy(outputs, skin, 3 * sizeof *skin);
    graph_expand(graph, outputs, 3);
    for (int k = 0; k < 3; k++) derive_gradient(graph, outputs[k], slopes[k]);
    for (int k = 0; k < 3; k++) {
        const Ref *a = slopes[(k + 1) % 3], *b = slopes[(k + 2) % 3];
        outputs[3 + k] = ir_subtract(graph, ir_multiply(graph, a[0], b[1]), ir_multiply(graph, b[0], a[1]));
    }
}

bool derive_kernel(Graph *graph, Ref shape, const Ref skin[3], VfrKernel *kernel) {
    Ref roots[VFR_EVALUATOR_COUNT][VFR_MAX_OUTPUTS] = {[VFR_POINT] = {shape}};
    derive_bounds(graph, shape, roots[VFR_BOUNDS]);
    if (skin) { // it meets no lattice, so its spans need settle nothing
        roots[VFR_SPANS][0] = roots[VFR_SPANS][1] = graph_mask(graph, VFR_WORD, false);
        derive_surface(graph, skin, roots[VFR_SURFACE]);
    } else {
        derive_spans(graph, shape, roots[VFR_SPANS]);
        for (int k = 0; k < VFR_MAX_OUTPUTS; k++) roots[VFR_SURFACE][k] = graph_real(graph, VFR_FLOAT, 0);
    }
    graph_expand(graph, roots[VFR_POINT], 1);
    graph_expand(graph, roots[VFR_BOUNDS], 2);
    graph_expand(graph, roots[VFR_SPANS], 2);
    roots[VFR_GRADIENT][0] = roots[VFR_POINT][0];
    derive_gradient(graph, roots[VFR_POINT][0], roots[VFR_GRADIENT] + 1);
    kernel->kind = VFR_KERNEL_OF_SHAPE;
    if (!schedule_kernel(graph, (const Ref(*)[VFR_MAX_OUTPUTS])roots, kernel)) return false;
    order_kernel(graph->arena, kernel);
    return true;
}
