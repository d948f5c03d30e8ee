// Reverse-mode differentiation: one backward sweep gives all three derivatives, for about twice the
// cost of the value. A node's *adjoint* is the result's derivative by that node, and always a float.
#include "compiler/derive/derive.h"
#include "compiler/graph/build.h"

enum { POSITION = 1 << VARIABLE_X | 1 << VARIABLE_Y | 1 << VARIABLE_Z };

static Ref narrow(Graph *g, Ref a) {
    return ir_convert(g, VFR_FLOAT, a);
}

// What a node passes back to one operand, or 0 for nothing. A choice passes its adjoint by selecting
// and not by multiplying, so that an infinity on the side not taken does no harm.
static Ref share_of(Graph *g, Ref ref, int operand, Ref adjoint) {
    GraphNode node = graph_node(g, ref);
    Ref a = node.operands[0], b = node.operands[1], zero = graph_real(g, VFR_FLOAT, 0), takes_first;
    switch (node.op) {
    case VFR_OP_ADD:
    case VFR_OP_CONVERT: return adjoint;
    case VFR_OP_SUBTRACT: return operand ? ir_negate(g, adjoint) : adjoint;
    case VFR_OP_NEGATE: return ir_negate(g, adjoint);
    case VFR_OP_MULTIPLY: return ir_multiply(g, adjoint, narrow(g, operand ? a : b));
    case VFR_OP_DIVIDE: {
        Ref scaled = ir_multiply(g, adjoint, narrow(g, ir_divide(g, ir_like(g, b, 1), b)));
        return operand ? ir_negate(g, ir_multiply(g, scaled, narrow(g, ref))) : scaled;
    }
    case VFR_OP_ABS: return ir_select(g, ir_less(g, a, ir_like(g, a, 0)), ir_negate(g, adjoint), adjoint);
    case VFR_OP_SQRT: // the length of a zero vector has no direction, and is taken to be flat
        return ir_select(g, ir_less(g, zero, narrow(g, ref)),
                         ir_divide(g, ir_times(g, adjoint, 0.5), narrow(g, ref)), zero);
    case VFR_OP_MIN: takes_first = ir_less(g, a, b); break;
    case VFR_OP_MAX: takes_first = ir_less(g, b, a); break;
    case VFR_OP_SELECT: takes_first = a, operand--; break;
    default: return 0;
    }
    return operand ? ir_select(g, takes_first, zero, adjoint) : ir_select(g, takes_first, adjoint, zero);
}

static Ref accumulate(Graph *g, Ref sum, Ref share) {
    GraphNode node = graph_node(g, share);
    if (!sum) return share;
    return node.op == VFR_OP_NEGATE ? ir_subtract(g, sum, node.operands[0]) : ir_add(g, sum, share);
}

void derive_gradient(Graph *graph, Ref value, Ref gradient[3]) {
    for (int k = 0; k < 3; k++) gradient[k] = graph_variable(graph, VARIABLE_X + k);
    RefList order = graph_order(graph, &value, 1, RATE_LANE);
    Ref *adjoints = NEW_ARRAY(graph->arena, Ref, graph->nodes.count);
    adjoints[value] = graph_real(graph, VFR_FLOAT, 1);
    while (order.count--) {
        Ref ref = order.items[order.count];
        GraphNode node = graph_node(graph, ref);
        for (int k = 0; adjoints[ref] && k < node.operand_count; k++) {
            Ref operand = node.operands[k];
            VfrType type = graph_type(graph, operand);
            if (!graph_depends_on(graph, operand, POSITION) || (type != VFR_FLOAT && type != VFR_WIDE))
                continue;
            Ref share = share_of(graph, ref, k, adjoints[ref]);
            if (share) adjoints[operand] = accumulate(graph, adjoints[operand], share);
        }
    }
    for (int k = 0; k < 3; k++)
        gradient[k] = adjoints[gradient[k]] ? adjoints[gradient[k]] : graph_real(graph, VFR_FLOAT, 0);
}
