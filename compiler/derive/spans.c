// Solves "shape < 0" along a lattice line by undoing the shape from the outside in: a minimum is a
// union, a square root squares the level, bounded detail shifts it, and so on, until what is left is
// a polynomial, whose roots give the samples. A polynomial with a few choices in it, such as the
// distance from a segment, is split into its cases. What resists is bounded over the whole line.
//
// Levels are rounded away from the answer at every step. Every answer is conditional on no value being
// NaN, and those conditions are gathered in one place.
#include "compiler/derive/derive.h"
#include "compiler/derive/polynomials.h"
#include "compiler/graph/build.h"

#define TINY 1e-30

typedef struct {
    Graph *graph;
    Line line;
    Ref valid_line, valid_samples;
    int64_t steps_left; // `abs` and shared parts are solved more than once, which must not compound
} Solver;

static Sides solve(Solver *solver, Ref ref, Levels levels);

static void assume(Solver *solver, Ref condition) {
    solver->valid_line = ir_and(solver->graph, solver->valid_line, condition);
}

static Ref all_if(Graph *g, Ref condition) {
    return ir_select(g, condition, graph_mask(g, VFR_WORD, true), graph_mask(g, VFR_WORD, false));
}

static Sides swapped(Sides sides) {
    return (Sides){sides.above, sides.below};
}

// Moves two levels, each the result of one rounded operation, apart past their exact values.
static Levels widened(Graph *g, Ref low, Ref high) {
    double share = 4 * ir_rounding(g, low);
    return (Levels){ir_subtract(g, low, ir_plus(g, ir_times(g, ir_abs(g, low), share), TINY)),
                    ir_add(g, high, ir_plus(g, ir_times(g, ir_abs(g, high), share), TINY))};
}

static Interval bound(Solver *solver, Ref ref) {
    Interval range = interval_of(&solver->line.intervals, ref);
    assume(solver, ir_not(solver->graph, interval_may_be_nan(solver->graph, range)));
    return range;
}

static Sides solve_by_bounds(Solver *solver, Ref ref, Levels levels) {
    Graph *g = solver->graph;
    Interval range = bound(solver, ref);
    return (Sides){all_if(g, ir_less_equal(g, range.high, levels.low)),
                   all_if(g, ir_less_equal(g, levels.high, range.low))};
}

static Sides solve_negation(Solver *solver, Ref ref, Levels levels) {
    Graph *g = solver->graph;
    return swapped(solve(solver, ref, (Levels){ir_negate(g, levels.high), ir_negate(g, levels.low)}));
}

// The greater of two values is below a level where both are, and above one where either is.
static Sides of_greater(Graph *g, Sides a, Sides b) {
    return (Sides){ir_and(g, a.below, b.below), ir_or(g, a.above, b.above)};
}

static Sides solve_magnitude(Solver *solver, Ref ref, Levels levels) {
    Sides positive = solve(solver, ref, levels);
    return of_greater(solver->graph, positive, solve_negation(solver, ref, levels));
}

// Undoes a square or a root. Neither is ever negative, so a negative level stays negative.
static Levels undo_power(Graph *g, Levels levels, bool is_square) {
    Levels undone = is_square ? widened(g, ir_sqrt(g, levels.low), ir_sqrt(g, levels.high))
                              : widened(g, ir_multiply(g, levels.low, levels.low),
                                        ir_multiply(g, levels.high, levels.high));
    Ref zero = ir_like(g, levels.low, 0), negative = ir_like(g, levels.low, -1);
    return (Levels){ir_select(g, ir_less(g, levels.low, zero), negative, undone.low),
                    ir_select(g, ir_less(g, levels.high, zero), negative, undone.high)};
}

static Sides solve_root(Solver *solver, Ref operand, Levels levels) {
    Graph *g = solver->graph;
    if (!graph_node(g, operand).is_never_negative) {
        Ref zero = ir_like(g, operand, 0), in_domain = solve(solver, operand, (Levels){zero, zero}).above;
        solver->valid_samples = ir_and(g, solver->valid_samples, in_domain);
    }
    return solve(solver, operand, undo_power(g, levels, false));
}

// A sum or a difference in which operand `known` is taken by its bounds.
static Sides solve_shifted(Solver *solver, const GraphNode *node, int known, Levels levels) {
    Graph *g = solver->graph;
    Interval shift = bound(solver, node->operands[known]);
    bool subtracts = node->op == VFR_OP_SUBTRACT;
    if (subtracts && known == 1)
        return solve(solver, node->operands[0],
                     widened(g, ir_add(g, levels.low, shift.low), ir_add(g, levels.high, shift.high)));
    levels = widened(g, ir_subtract(g, levels.low, shift.high), ir_subtract(g, levels.high, shift.low));
    return subtracts ? solve_negation(solver, node->operands[1], levels)
                     : solve(solver, node->operands[!known], levels);
}

// A product or a quotient in which operand `known` is the same along the line.
static Sides solve_scaled(Solver *solver, const GraphNode *node, int known, Levels levels) {
    Graph *g = solver->graph;
    Ref by = bound(solver, node->operands[known]).low, zero = ir_like(g, by, 0), falls = ir_less(g, by, zero);
    unsigned undo = node->op == VFR_OP_MULTIPLY ? VFR_OP_DIVIDE : VFR_OP_MULTIPLY;
    assume(solver, ir_less(g, zero, ir_abs(g, by)));
    Ref from_low = ir_apply(g, undo, levels.low, by), from_high = ir_apply(g, undo, levels.high, by);
    Sides sides =
        solve(solver, node->operands[!known],
              widened(g, ir_select(g, falls, from_high, from_low), ir_select(g, falls, from_low, from_high)));
    return (Sides){ir_select(g, falls, sides.above, sides.below),
                   ir_select(g, falls, sides.below, sides.above)};
}

// `below` is where the condition surely holds, and `above` where it surely fails.
static Sides solve_condition(Solver *solver, Ref ref) {
    Graph *g = solver->graph;
    GraphNode node = graph_node(g, ref);
    if (!line_course(&solver->line, ref).degree || --solver->steps_left < 0 || node.op == VFR_OP_EQUAL) {
        Interval truth = interval_of(&solver->line.intervals, ref);
        return (Sides){all_if(g, truth.low), all_if(g, ir_not(g, truth.high))};
    }
    if (node.op == VFR_OP_LESS || node.op == VFR_OP_LESS_EQUAL) {
        Ref difference = ir_subtract(g, node.operands[0], node.operands[1]);
        return solve(solver, difference,
                     (Levels){ir_like(g, difference, -TINY), ir_like(g, difference, TINY)});
    }
    Sides first = solve_condition(solver, node.operands[0]);
    if (node.op == VFR_OP_XOR) return swapped(first);
    Sides second = solve_condition(solver, node.operands[1]);
    return node.op == VFR_OP_AND ? of_greater(g, first, second)
                                 : swapped(of_greater(g, swapped(first), swapped(second)));
}

typedef struct {
    Ref choice, side;
} Setting;

// What is made again may be simplified, which can change the sign of a zero. Only a divisor shows that
// sign, and no divisor that varies is part of a polynomial, so quotients by one stay as they are.
static Ref set_switch(Graph *g, Ref old, const GraphNode *node, const void *context) {
    const Setting *setting = context;
    if (old == setting->choice) return setting->side;
    return node->op == VFR_OP_DIVIDE && node->operands[1] != graph_node(g, old).operands[1] ? old : 0;
}

// Solves the node with one of its switches set each way. Where the switch is in doubt, both must agree.
static Sides solve_cases(Solver *solver, Ref ref, Ref choice, Levels levels) {
    Graph *g = solver->graph;
    GraphNode node = graph_node(g, choice);
    Ref a = node.operands[0], b = node.operands[1], condition, settings[2] = {a, b};
    if (node.op == VFR_OP_SELECT)
        condition = a, settings[0] = b, settings[1] = node.operands[2];
    else if (node.op == VFR_OP_ABS)
        condition = ir_less(g, ir_like(g, a, 0), a), settings[1] = ir_negate(g, a);
    else
        condition = node.op == VFR_OP_MIN ? ir_less(g, a, b) : ir_less(g, b, a);
    Sides taken = solve_condition(solver, condition), cases[2];
    for (int k = 0; k < 2; k++) {
        Ref with_setting = ref == choice ? settings[k] : ref;
        if (ref != choice) graph_rebuild(g, &with_setting, 1, set_switch, &(Setting){choice, settings[k]});
        cases[k] = solve(solver, with_setting, levels);
    }
    return (Sides){ir_and(g, ir_or(g, taken.above, cases[0].below), ir_or(g, taken.below, cases[1].below)),
                   ir_and(g, ir_or(g, taken.above, cases[0].above), ir_or(g, taken.below, cases[1].above))};
}

static Sides solve_extreme(Solver *solver, const GraphNode *node, Levels levels) {
    Sides a = solve(solver, node->operands[0], levels), b = solve(solver, node->operands[1], levels);
    return node->op == VFR_OP_MAX ? of_greater(solver->graph, a, b)
                                  : swapped(of_greater(solver->graph, swapped(a), swapped(b)));
}

static Sides solve_conversion(Solver *solver, Ref operand, Levels levels) {
    Graph *g = solver->graph;
    VfrType type = graph_type(g, operand);
    return solve(solver, operand,
                 widened(g, ir_convert(g, type, levels.low), ir_convert(g, type, levels.high)));
}

static Sides solve(Solver *solver, Ref ref, Levels levels) {
    Graph *g = solver->graph;
    GraphNode node = graph_node(g, ref);
    Course course = line_course(&solver->line, ref);
    Ref a = node.operands[0], b = node.operands[1];
    if (!course.degree || --solver->steps_left < 0) return solve_by_bounds(solver, ref, levels);
    if (course.degree != NOT_POLYNOMIAL && !course.switch_count) {
        Ref is_valid;
        Sides sides = polynomial_sides(&solver->line, ref, levels, &is_valid);
        solver->steps_left -= 4;
        return assume(solver, is_valid), sides;
    }
    switch (node.op) {
    case VFR_OP_MIN:
    case VFR_OP_MAX: return solve_extreme(solver, &node, levels);
    case VFR_OP_SELECT: return solve_cases(solver, ref, ref, levels);
    case VFR_OP_NEGATE: return solve_negation(solver, a, levels);
    case VFR_OP_ABS: return solve_magnitude(solver, a, levels);
    case VFR_OP_SQRT: return solve_root(solver, a, levels);
    case VFR_OP_CONVERT: return solve_conversion(solver, a, levels);
    case VFR_OP_ADD:
    case VFR_OP_SUBTRACT:
        for (int k = 0; k < 2; k++)
            if (!line_course(&solver->line, node.operands[k]).degree)
                return solve_shifted(solver, &node, k, levels);
        break;
    case VFR_OP_MULTIPLY:
    case VFR_OP_DIVIDE:
        if (a == b && node.op == VFR_OP_MULTIPLY)
            return solve_magnitude(solver, a, undo_power(g, levels, true));
        for (int k = node.op == VFR_OP_DIVIDE; k < 2; k++)
            if (!graph_depends_on(g, node.operands[k], 1 << VARIABLE_X))
                return solve_scaled(solver, &node, k, levels);
        break;
    default: break;
    }
    return course.degree == NOT_POLYNOMIAL ? solve_by_bounds(solver, ref, levels)
                                           : solve_cases(solver, ref, course.switches[0], levels);
}

void derive_spans(Graph *graph, Ref shape, Ref outputs[2]) {
    Solver solver = {graph, .valid_line = graph_mask(graph, VFR_BOOL, true),
                     .valid_samples = graph_mask(graph, VFR_WORD, true)};
    size_t size = graph_order(graph, &shape, 1, RATE_LANE).count;
    solver.steps_left = (int64_t)(size < 2000 ? 128 + size : 2128);
    line_start(&solver.line, graph);
    Sides sides = solve(&solver, shape, (Levels){ir_like(graph, shape, -TINY), ir_like(graph, shape, 0)});
    Ref valid = ir_select(graph, solver.valid_line, solver.valid_samples, graph_mask(graph, VFR_WORD, false));
    outputs[0] = ir_and(graph, sides.below, valid);
    outputs[1] = ir_and(graph, sides.above, valid);
}
