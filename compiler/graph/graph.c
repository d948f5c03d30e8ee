// Makes nodes. A simplification here changes no result but, at most, the sign of a zero; in
// particular nothing is reassociated, and x * 0 stays, since x may be infinite.
#include "compiler/graph/build.h"

#include <stddef.h>

enum { FIRST_CAPACITY = 1024 };

// Most of a compile is spent in finding nodes, which these do several times as fast as a Table.
struct GraphSlot {
    uint32_t hash;
    Ref ref;
};

static void make_room(Graph *graph) {
    Graph old = *graph;
    size_t capacity = graph->nodes.capacity = old.nodes.count ? 2 * old.nodes.count : FIRST_CAPACITY;
    graph->nodes.items = NEW_ARRAY(graph->arena, GraphNode, capacity);
    graph->visits = NEW_ARRAY(graph->arena, GraphVisit, capacity);
    graph->slots = NEW_ARRAY(graph->arena, struct GraphSlot, 2 * capacity);
    if (!old.nodes.count) return;
    memcpy(graph->nodes.items, old.nodes.items, old.nodes.count * sizeof *old.nodes.items);
    memcpy(graph->visits, old.visits, old.nodes.count * sizeof *old.visits);
    for (size_t i = 0; i < 2 * old.nodes.capacity; i++) {
        if (!old.slots[i].ref) continue;
        size_t at = old.slots[i].hash;
        while (graph->slots[at &= 2 * capacity - 1].ref) at++;
        graph->slots[at] = old.slots[i];
    }
    arena_release(graph->arena, old.visits, old.nodes.count * sizeof *old.visits);
    arena_release(graph->arena, old.slots, 2 * old.nodes.count * sizeof *old.slots);
}

void graph_start(Graph *graph, Arena *arena) {
    *graph = (Graph){.arena = arena};
    make_room(graph);
    graph->nodes.items[graph->nodes.count++] = (GraphNode){.type = VFR_NONE};
}

static VfrScalar bits_of(const GraphNode *constant) {
    return (VfrScalar){.as_WORD = constant->operands[0] | (uint64_t)constant->operands[1] << 32};
}

bool graph_value(const Graph *graph, Ref ref, double *value) {
    const GraphNode *node = &graph->nodes.items[ref];
    if (!ref || node->op != VFR_OP_CONSTANT || node->type == VFR_INT || node->type == VFR_WORD) return false;
    VfrScalar bits = bits_of(node);
    *value = node->type == VFR_WIDE    ? bits.as_WIDE
             : node->type == VFR_FLOAT ? bits.as_FLOAT
                                       : bits.as_BOOL != 0;
    return true;
}

static bool never_negative(const Graph *graph, Ref ref, const GraphNode *node) {
    const GraphNode *nodes = graph->nodes.items;
    double value;
    if (!node->operand_count) return graph_value(graph, ref, &value) && value >= 0;
    bool a = nodes[node->operands[0]].is_never_negative, b = nodes[node->operands[1]].is_never_negative;
    switch (node->op) {
    case VFR_OP_ABS:
    case VFR_OP_SQRT: return true;
    case VFR_OP_MULTIPLY: return (a && b) || node->operands[0] == node->operands[1];
    case VFR_OP_ADD:
    case VFR_OP_MIN: return a && b;
    case VFR_OP_MAX: return b; // a NaN as the first operand gives the second
    case VFR_OP_SELECT: return b && nodes[node->operands[2]].is_never_negative;
    case VFR_OP_CONVERT: return a && nodes[node->operands[0]].type != VFR_INT;
    default: return false;
    }
}

// The slot that holds an equal node, or else an empty one that is ready for it.
static struct GraphSlot *slot_for(Graph *graph, const GraphNode *node) {
    uint64_t mixed = node->op << 8 | node->type;
    for (int k = 0; k < 4; k++) mixed = (mixed ^ mixed >> 29 ^ node->operands[k]) * 0x9e3779b97f4a7c15;
    uint32_t hash = (uint32_t)(mixed >> 32);
    for (size_t at = hash;; at++) {
        struct GraphSlot *slot = &graph->slots[at & (2 * graph->nodes.capacity - 1)];
        if (!slot->ref) slot->hash = hash;
        if (!slot->ref || (slot->hash == hash &&
                           !memcmp(&graph->nodes.items[slot->ref], node, offsetof(GraphNode, operand_count))))
            return slot;
    }
}

static Ref intern(Graph *graph, GraphNode node) {
    if (graph->nodes.count == graph->nodes.capacity) make_room(graph);
    struct GraphSlot *slot = slot_for(graph, &node);
    if (slot->ref) return slot->ref;
    for (int k = 0; k < node.operand_count; k++) {
        const GraphNode *operand = &graph->nodes.items[node.operands[k]];
        if (operand->rate > node.rate) node.rate = operand->rate;
        if (operand->height >= node.height) node.height = operand->height + 1;
        node.variables |= operand->variables;
    }
    Ref ref = slot->ref = (Ref)graph->nodes.count++;
    graph->nodes.items[ref] = node;
    graph->nodes.items[ref].is_never_negative = never_negative(graph, ref, &node);
    return ref;
}

Ref graph_bits(Graph *graph, VfrType type, uint64_t bits) {
    // Processors disagree on the bits of a NaN, and a .vfr must be the same on all of them.
    VfrScalar value = {.as_WORD = bits};
    if (type == VFR_WIDE && isnan(value.as_WIDE)) bits = 0x7ff8000000000000;
    if (type == VFR_FLOAT && isnan(value.as_FLOAT)) bits = 0x7fc00000;
    return intern(graph,
                  (GraphNode){VFR_OP_CONSTANT, type, .operands = {(uint32_t)bits, (uint32_t)(bits >> 32)}});
}

Ref graph_real(Graph *graph, VfrType type, double value) {
    VfrScalar scalar = {0};
    if (type == VFR_WIDE)
        scalar.as_WIDE = value;
    else
        scalar.as_FLOAT = (float)value;
    return graph_bits(graph, type, scalar.as_WORD);
}

Ref graph_mask(Graph *graph, VfrType type, bool ones) {
    return graph_bits(graph, type, !ones ? 0 : type == VFR_WORD ? UINT64_MAX : UINT32_MAX);
}

Ref graph_argument(Graph *graph, uint32_t index) {
    return intern(graph, (GraphNode){VFR_OP_UNIFORM, VFR_WIDE, {index}, .rate = RATE_INSTANCE});
}

Ref graph_variable(Graph *graph, Variable variable) {
    bool is_setting = variable >= VARIABLE_WIDTH;
    return intern(graph, (GraphNode){is_setting ? VFR_OP_SETTING : VFR_OP_INPUT,
                                     VFR_WIDE,
                                     {variable},
                                     .rate = is_setting ? RATE_CALL : RATE_LANE,
                                     .variables = 1u << variable});
}

static bool is_number(const Graph *graph, Ref ref, double number) {
    double value;
    if (graph_value(graph, ref, &value)) return value == number;
    const GraphNode *node = &graph->nodes.items[ref];
    return ref && node->op == VFR_OP_CONSTANT && (double)bits_of(node).as_WORD == number;
}

static Ref simplify_logic(Graph *g, unsigned op, VfrType type, Ref a, Ref b) {
    Ref none = graph_mask(g, type, false), all = graph_mask(g, type, true);
    if (a == none || a == all) {
        Ref constant = a;
        a = b, b = constant;
    }
    if (op == VFR_OP_AND) return b == none ? none : b == all || a == b ? a : 0;
    if (op == VFR_OP_OR) return b == all ? all : b == none || a == b ? a : 0;
    GraphNode inner = graph_node(g, a);
    return b == none ? a : inner.op == VFR_OP_XOR && inner.operands[1] == b ? inner.operands[0] : 0;
}

static Ref simplify_select(Graph *g, VfrType type, Ref condition, Ref yes, Ref no) {
    double value;
    GraphNode test = graph_node(g, condition);
    if (graph_value(g, condition, &value)) return value != 0 ? yes : no;
    if (yes == no) return yes;
    if (test.op == VFR_OP_XOR && is_number(g, test.operands[1], 1))
        return ir_select(g, test.operands[0], no, yes);
    if (type != VFR_BOOL) return 0;
    if (is_number(g, yes, 1)) return ir_or(g, condition, no);
    return ir_or(g, ir_and(g, condition, yes), ir_and(g, ir_not(g, condition), no));
}

// Returns 0 if there is nothing simpler.
static Ref simplify(Graph *g, unsigned op, VfrType type, const Ref operands[4]) {
    Ref a = operands[0], b = operands[1];
    GraphNode first = graph_node(g, a);
    double value;
    int exponent;
    switch (op) {
    case VFR_OP_ADD: return is_number(g, b, 0) ? a : is_number(g, a, 0) ? b : 0;
    case VFR_OP_SUBTRACT: return is_number(g, b, 0) ? a : 0;
    case VFR_OP_MULTIPLY: return is_number(g, b, 1) ? a : is_number(g, a, 1) ? b : 0;
    case VFR_OP_DIVIDE:
        if (!graph_value(g, b, &value) || frexp(value, &exponent) != 0.5 || exponent < -100 || exponent > 100)
            return 0;
        return ir_times(g, a, 1 / value);
    case VFR_OP_NEGATE: return first.op == VFR_OP_NEGATE ? first.operands[0] : 0;
    case VFR_OP_ABS:
        return first.is_never_negative ? a : first.op == VFR_OP_NEGATE ? ir_abs(g, first.operands[0]) : 0;
    case VFR_OP_MIN:
    case VFR_OP_MAX: return a == b ? a : 0;
    case VFR_OP_AND:
    case VFR_OP_OR:
    case VFR_OP_XOR: return simplify_logic(g, op, type, a, b);
    case VFR_OP_SELECT: return simplify_select(g, type, a, b, operands[2]);
    case VFR_OP_CONVERT: {
        bool undoes = type == VFR_FLOAT && first.op == VFR_OP_CONVERT && first.type == VFR_WIDE;
        return undoes ? first.operands[0] : 0;
    }
    default: return 0;
    }
}

Ref graph_make(Graph *graph, unsigned op, VfrType type, const Ref operands[4]) {
    GraphNode node = {(uint16_t)op, type, .operand_count = 0};
    VfrScalar values[4] = {{0}};
    bool folds = op < VFR_OP_COUNT;
    for (int k = 0; k < 4 && operands[k]; k++) {
        const GraphNode *operand = &graph->nodes.items[operands[k]];
        node.operands[node.operand_count++] = operands[k];
        values[k] = bits_of(operand);
        folds &= operand->op == VFR_OP_CONSTANT;
    }
    if (folds) {
        unsigned form = VFR_FORM(op, type, graph_type(graph, operands[0]));
        return graph_bits(graph, type, vfr_apply(form, values[0], values[1], values[2]).as_WORD);
    }
    Ref simpler = simplify(graph, op, type, operands);
    return simpler ? simpler : intern(graph, node);
}
