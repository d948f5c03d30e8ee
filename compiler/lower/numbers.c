// What does not depend on the sample point is wide. The sample point is wide too, and stays so while
// it is only moved, scaled or rounded down; one position minus another is small, and becomes a float,
// as does everything else. So a shape 6,000 km out is as precise as one at the origin.
#include "compiler/lower/numbers.h"

#include "compiler/graph/build.h"

VfrOp lower_operator(Operator operation) {
    static const VfrOp ops[] = {
        [OPERATOR_ADD] = VFR_OP_ADD,
        [OPERATOR_SUBTRACT] = VFR_OP_SUBTRACT,
        [OPERATOR_MULTIPLY] = VFR_OP_MULTIPLY,
        [OPERATOR_DIVIDE] = VFR_OP_DIVIDE,
        [OPERATOR_NEGATE] = VFR_OP_NEGATE,
        [OPERATOR_LESS] = VFR_OP_LESS,
        [OPERATOR_LESS_EQUAL] = VFR_OP_LESS_EQUAL,
        [OPERATOR_EQUAL] = VFR_OP_EQUAL,
        [OPERATOR_ABS] = VFR_OP_ABS,
        [OPERATOR_SQRT] = VFR_OP_SQRT,
        [OPERATOR_FLOOR] = VFR_OP_FLOOR,
        [OPERATOR_MIN] = VFR_OP_MIN,
        [OPERATOR_MAX] = VFR_OP_MAX,
    };
    return ops[operation];
}

static bool varies(const Graph *graph, Ref ref) {
    return graph_node(graph, ref).rate == RATE_LANE;
}

static bool is_float(const Graph *graph, Ref ref) {
    return graph_type(graph, ref) == VFR_FLOAT;
}

static bool keeps_position(const Graph *graph, VfrOp op, Ref a, Ref b) {
    if (op == VFR_OP_MULTIPLY) return !varies(graph, a) || !varies(graph, b);
    if (op == VFR_OP_DIVIDE) return !varies(graph, b);
    return op != VFR_OP_ABS && op != VFR_OP_SQRT && op != VFR_OP_MIN && op != VFR_OP_MAX;
}

// A point that is made from a nearby one, as a rotation makes it, is a wide anchor plus a float offset.
// Taking another anchor from it needs no wide arithmetic for each sample.
static Ref offset_from_anchor(Graph *g, Ref point, Ref other) {
    GraphNode sum = graph_node(g, point);
    if (sum.op != VFR_OP_ADD || varies(g, other) || varies(g, sum.operands[0])) return 0;
    GraphNode offset = graph_node(g, sum.operands[1]);
    if (offset.op != VFR_OP_CONVERT) return 0;
    return ir_add(g, offset.operands[0], ir_convert(g, VFR_FLOAT, ir_subtract(g, sum.operands[0], other)));
}

Ref lower_arithmetic(Graph *g, Operator operation, PointRole role, Ref a, Ref b) {
    VfrOp op = lower_operator(operation);
    if (!varies(g, a) && !varies(g, b)) return ir_apply(g, op, a, b);
    bool is_wide = role == GIVES_POINT || (!is_float(g, a) && !is_float(g, b) && keeps_position(g, op, a, b));
    Ref shortcut = is_wide && role == BETWEEN_POINTS ? offset_from_anchor(g, a, b) : 0;
    if (shortcut) return shortcut;
    VfrType type = is_wide ? VFR_WIDE : VFR_FLOAT;
    Ref result = ir_apply(g, op, ir_convert(g, type, a), b ? ir_convert(g, type, b) : 0);
    bool is_small = role == BETWEEN_POINTS ||
                    (role != GIVES_POINT && op == VFR_OP_SUBTRACT && varies(g, a) && varies(g, b));
    return is_small ? ir_convert(g, VFR_FLOAT, result) : result;
}

Ref lower_choice(Graph *g, bool is_point, Ref condition, Ref yes, Ref no) {
    if (graph_type(g, yes) == VFR_BOOL || yes == no) return ir_select(g, condition, yes, no);
    bool is_wide = is_point || !(varies(g, condition) || varies(g, yes) || varies(g, no));
    VfrType type = is_wide ? VFR_WIDE : VFR_FLOAT;
    return ir_select(g, condition, ir_convert(g, type, yes), ir_convert(g, type, no));
}

Ref lower_intrinsic(Graph *g, Intrinsic intrinsic, const Ref operands[4]) {
    bool any_varies = false, has_position = false;
    for (int k = 0; k < 4; k++) any_varies |= varies(g, operands[k]);
    VfrType type = any_varies ? VFR_FLOAT : VFR_WIDE;
    Ref converted[4] = {operands[0], operands[1], operands[2], operands[3]};
    switch (intrinsic) {
    case INTRINSIC_SINE: return graph_make(g, OP_SINE, type, operands);
    case INTRINSIC_HASH: return ir_convert(g, type, graph_make(g, OP_HASH, VFR_FLOAT, operands));
    case INTRINSIC_BOUNDED:
        for (int k = 0; k < 3; k++) converted[k] = ir_convert(g, type, operands[k]);
        return graph_make(g, OP_BOUNDED, type, converted);
    case INTRINSIC_NOISE:
        for (int k = 0; k < 3; k++) has_position |= varies(g, operands[k]) && !is_float(g, operands[k]);
        for (int k = 0; k < 3; k++) converted[k] = ir_convert(g, has_position ? VFR_WIDE : type, operands[k]);
        return ir_convert(g, type, graph_make(g, OP_NOISE, VFR_FLOAT, converted));
    default: return graph_variable(g, VARIABLE_WIDTH);
    }
}
