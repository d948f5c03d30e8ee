// Undoes "shape < 0" from the outside in, as far as the coordinates: a maximum is an intersection, a square
// root squares the level, and a term that is added shifts it by as much as that term could be anywhere. What
// a rotation or anything else hides is left without an end.
#include "compiler/graph/reach.h"

#include "compiler/graph/build.h"
#include "compiler/graph/expand.h"

enum { MAX_STEPS = 4000 };

// Its ends are wide and depend on the instance alone, or are 0 where there is none.
typedef struct {
    Ref low, high;
} Range;

typedef struct {
    Range along[3];
} Box;

typedef struct {
    Graph *graph;
    Table ranges;
    int steps_left;
} Guess;

static Ref both(Graph *g, unsigned op, Ref a, Ref b) {
    return a && b ? ir_apply(g, op, a, b) : 0;
}

static Ref either(Graph *g, unsigned op, Ref a, Ref b) {
    return a && b ? ir_apply(g, op, a, b) : a ? a : b;
}

static Ref wide(Graph *g, double value) {
    return graph_real(g, VFR_WIDE, value);
}

static Range negated(Graph *g, Range a) {
    return (Range){a.high ? ir_negate(g, a.high) : 0, a.low ? ir_negate(g, a.low) : 0};
}

static Range added(Graph *g, Range a, Range b) {
    return (Range){both(g, VFR_OP_ADD, a.low, b.low), both(g, VFR_OP_ADD, a.high, b.high)};
}

static Range hull(Graph *g, Range a, Range b) {
    return (Range){both(g, VFR_OP_MIN, a.low, b.low), both(g, VFR_OP_MAX, a.high, b.high)};
}

static Range overlap(Graph *g, Range a, Range b) {
    return (Range){either(g, VFR_OP_MAX, a.low, b.low), either(g, VFR_OP_MIN, a.high, b.high)};
}

// Times or over a number. With one end alone, a number of unknown sign is taken to be positive.
static Range scaled(Graph *g, unsigned op, Range a, Ref by) {
    Range ends = {both(g, op, a.low, by), both(g, op, a.high, by)}, swapped = {ends.high, ends.low};
    double value;
    if (graph_value(g, by, &value)) return value < 0 ? swapped : ends;
    return ends.low && ends.high ? hull(g, ends, swapped) : ends;
}

static bool is_fixed(const Graph *g, Ref ref) {
    return graph_node(g, ref).rate <= RATE_INSTANCE;
}

static Range range_of(Guess *guess, Ref ref);

static Range range_of_product(Guess *guess, unsigned op, Ref first, Ref second) {
    Graph *g = guess->graph;
    Range a = range_of(guess, first), b = range_of(guess, second);
    if (is_fixed(g, second)) return scaled(g, op, a, b.low);
    if (is_fixed(g, first) && op == VFR_OP_MULTIPLY) return scaled(g, op, b, a.low);
    if (!a.low || !a.high || !b.low || !b.high) return (Range){0};
    return hull(g, scaled(g, op, a, b.low), scaled(g, op, a, b.high));
}

static Range range_by_rule(Guess *guess, const GraphNode *node) {
    Graph *g = guess->graph;
    const Ref *operands = node->operands;
    unsigned op = node->op;
    if (op == OP_SINE || op == OP_NOISE || op == OP_HASH)
        return (Range){wide(g, op == OP_HASH ? 0 : -1), wide(g, 1)};
    if (op == OP_BOUNDED) return (Range){range_of(guess, operands[1]).low, range_of(guess, operands[2]).high};
    if (op == VFR_OP_SELECT) return hull(g, range_of(guess, operands[1]), range_of(guess, operands[2]));
    if (op == VFR_OP_SETTING) return (Range){wide(g, 0), 0}; // the filter width
    if (!node->operand_count) return (Range){0};
    if (op == VFR_OP_MULTIPLY || op == VFR_OP_DIVIDE)
        return range_of_product(guess, op, operands[0], operands[1]);
    Range a = range_of(guess, operands[0]), b = node->operand_count > 1 ? range_of(guess, operands[1]) : a;
    switch (op) {
    case VFR_OP_ADD: return added(g, a, b);
    case VFR_OP_SUBTRACT: return added(g, a, negated(g, b));
    case VFR_OP_NEGATE: return negated(g, a);
    case VFR_OP_ABS: return (Range){0, both(g, VFR_OP_MAX, a.high, negated(g, a).high)};
    case VFR_OP_SQRT:
        return (Range){a.low ? ir_sqrt(g, ir_max(g, a.low, wide(g, 0))) : 0, a.high ? ir_sqrt(g, a.high) : 0};
    case VFR_OP_FLOOR: return (Range){a.low ? ir_floor(g, a.low) : 0, a.high};
    case VFR_OP_MIN: return (Range){both(g, op, a.low, b.low), either(g, op, a.high, b.high)};
    case VFR_OP_MAX: return (Range){either(g, op, a.low, b.low), both(g, op, a.high, b.high)};
    case VFR_OP_CONVERT: return a;
    default: return (Range){0};
    }
}

// What a node can be anywhere, at any filter width.
static Range range_of(Guess *guess, Ref ref) {
    Graph *g = guess->graph;
    GraphNode node = graph_node(g, ref);
    if (node.type != VFR_FLOAT && node.type != VFR_WIDE) return (Range){0};
    if (is_fixed(g, ref)) return (Range){ir_convert(g, VFR_WIDE, ref), ir_convert(g, VFR_WIDE, ref)};
    TableEntry *entry = table_enter(&guess->ranges, g->arena, &ref, sizeof ref);
    if (!entry->pointer) {
        Range range = range_by_rule(guess, &node);
        if (!range.low && node.is_never_negative) range.low = wide(g, 0);
        entry->pointer = arena_copy(g->arena, &range, sizeof range);
    }
    return *(const Range *)entry->pointer;
}

typedef Range Join(Graph *g, Range a, Range b);

static Box joined(Graph *g, Join *join, Box a, Box b) {
    for (int k = 0; k < 3; k++) a.along[k] = join(g, a.along[k], b.along[k]);
    return a;
}

// Where a node lies within a range.
static Box solve(Guess *guess, Ref ref, Range level);

static Box solve_each(Guess *guess, Join *join, Ref a, Range a_level, Ref b, Range b_level) {
    Box first = solve(guess, a, a_level);
    return joined(guess->graph, join, first, solve(guess, b, b_level));
}

static Box solve_magnitude(Guess *guess, Ref ref, Ref most) {
    return solve(guess, ref, (Range){most ? ir_negate(guess->graph, most) : 0, most});
}

static Box solve_product(Guess *guess, const GraphNode *node, Range level) {
    Graph *g = guess->graph;
    Ref a = node->operands[0], b = node->operands[1];
    bool divides = node->op == VFR_OP_DIVIDE;
    if (a == b && !divides) return solve_magnitude(guess, a, level.high ? ir_sqrt(g, level.high) : 0);
    if (is_fixed(g, a) && !divides) a = b, b = node->operands[0];
    Range by = range_of(guess, b);
    if (!by.low || !by.high) return (Box){0};
    unsigned undo = divides ? VFR_OP_MULTIPLY : VFR_OP_DIVIDE;
    return solve(guess, a, hull(g, scaled(g, undo, level, by.low), scaled(g, undo, level, by.high)));
}

static Box solve(Guess *guess, Ref ref, Range level) {
    Graph *g = guess->graph;
    GraphNode node = graph_node(g, ref);
    Ref a = node.operands[0], b = node.operands[1];
    Range below = {0, level.high}, above = {level.low, 0};
    Box box = {0};
    if (node.rate != RATE_LANE || (!level.low && !level.high) || --guess->steps_left < 0) return box;
    switch (node.op) {
    case VFR_OP_INPUT: return box.along[a - VARIABLE_X] = level, box;
    case VFR_OP_CONVERT: return solve(guess, a, level);
    case VFR_OP_NEGATE: return solve(guess, a, negated(g, level));
    case VFR_OP_ABS: return solve_magnitude(guess, a, level.high);
    case VFR_OP_SQRT: return solve(guess, a, (Range){0, both(g, VFR_OP_MULTIPLY, level.high, level.high)});
    case VFR_OP_ADD:
    case VFR_OP_SUBTRACT: {
        bool adds = node.op == VFR_OP_ADD;
        Range second = range_of(guess, b), rest = added(g, level, negated(g, range_of(guess, a)));
        return solve_each(guess, overlap, a, added(g, level, adds ? negated(g, second) : second), b,
                          adds ? rest : negated(g, rest));
    }
    case VFR_OP_MULTIPLY:
    case VFR_OP_DIVIDE: return solve_product(guess, &node, level);
    case VFR_OP_MIN:
    case VFR_OP_MAX: {
        Range all = node.op == VFR_OP_MAX ? below : above, any = node.op == VFR_OP_MAX ? above : below;
        box = solve_each(guess, overlap, a, all, b, all);
        return joined(g, overlap, box, solve_each(guess, hull, a, any, b, any));
    }
    case VFR_OP_SELECT: return solve_each(guess, hull, b, level, node.operands[2], level);
    default: return box;
    }
}

void guess_reach(Graph *graph, Ref shape, Ref corners[6]) {
    Guess guess = {graph, .steps_left = MAX_STEPS};
    Box box = solve(&guess, shape, (Range){0, wide(graph, 0)});
    for (int k = 0; k < 3; k++) {
        corners[k] = box.along[k].low ? box.along[k].low : wide(graph, -INFINITY);
        corners[3 + k] = box.along[k].high ? box.along[k].high : wide(graph, INFINITY);
    }
    graph_expand(graph, corners, 6);
}
