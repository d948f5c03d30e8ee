// The IR while it is being built: a graph in which equal expressions are one node. Folding and the
// merging of common subexpressions happen as each node is made, and dead code is simply never
// scheduled.
#ifndef VFR_COMPILER_GRAPH_GRAPH_H
#define VFR_COMPILER_GRAPH_GRAPH_H

#include "lang/base/table.h"
#include "runtime/ir/program.h"

typedef uint32_t Ref; // a node; 0 is none. Operands have lower numbers than their users.

// Operations with interval rules of their own. They are expanded to primitives before scheduling.
enum {
    OP_SINE = VFR_OP_COUNT, // of turns
    OP_NOISE,               // x, y, z, key
    OP_HASH,                // number, key
    OP_BOUNDED,             // value, low, high: a clamp whose bounds do not look at the value
    // Only motion has these.
    OP_HINGE, // the cube of what is above zero, whose first two derivatives are continuous
    OP_PHASE, // ticks, a period in whole ticks: the turns since the last whole one
};

// What the evaluators read. The scheduler numbers those that each one takes.
typedef enum {
    VARIABLE_X,
    VARIABLE_Y,
    VARIABLE_Z,
    VARIABLE_LOW_X,
    VARIABLE_HIGH_X = VARIABLE_LOW_X + 3,
    VARIABLE_LOW_TICK = VARIABLE_HIGH_X + 3,
    VARIABLE_HIGH_TICK,
    VARIABLE_WIDTH, // from here on they are settings of a call
    VARIABLE_LEAST_WIDTH,
    VARIABLE_MOST_WIDTH,
    VARIABLE_FIRST_X,
    VARIABLE_LAST_X,
    VARIABLE_TICK,
    VARIABLE_AMPLITUDE,
    VARIABLE_COUNT,
} Variable;

enum {
    VARIABLES_OF_POSITION = 1 << VARIABLE_X | 1 << VARIABLE_Y | 1 << VARIABLE_Z,
    VARIABLES_OF_TIME = 1 << VARIABLE_TICK
};

// How often a value changes, which decides where it is computed.
typedef enum { RATE_CONSTANT, RATE_INSTANCE, RATE_CALL, RATE_LANE } Rate;

typedef struct {
    uint16_t op, type;
    Ref operands[4]; // of a leaf: its bits, or its argument or variable
    // What follows is derived from the above.
    uint8_t operand_count, rate;
    bool is_never_negative;
    uint32_t variables; // one bit for each that it depends on
    uint32_t height;
} GraphNode;

// What a pass has made of a node. It counts only while `pass` is the graph's.
typedef struct {
    uint32_t pass;
    Ref result;
} GraphVisit;

typedef struct {
    Arena *arena;
    LIST(GraphNode) nodes;
    struct GraphSlot *slots; // a hash table of the nodes, with twice as many slots as `nodes` has room for
    GraphVisit *visits;      // one for each node
    uint32_t pass;
    LIST(Ref) extras; // for a kernel's prologue to give after the uniforms
} Graph;

void graph_start(Graph *graph, Arena *arena);

static inline GraphNode graph_node(const Graph *graph, Ref ref) {
    return graph->nodes.items[ref];
}

static inline VfrType graph_type(const Graph *graph, Ref ref) {
    return graph->nodes.items[ref].type;
}

static inline bool graph_depends_on(const Graph *graph, Ref ref, unsigned variables) {
    return graph->nodes.items[ref].variables & variables;
}

// Whether the node's slope can change at once.
static inline bool graph_has_corner(const Graph *graph, Ref ref) {
    unsigned op = graph->nodes.items[ref].op;
    return op == VFR_OP_ABS || op == VFR_OP_MIN || op == VFR_OP_MAX || op == OP_BOUNDED;
}

Ref graph_bits(Graph *graph, VfrType type, uint64_t bits);
Ref graph_real(Graph *graph, VfrType type, double value);
Ref graph_mask(Graph *graph, VfrType type, bool ones); // all bits set, or none
Ref graph_argument(Graph *graph, uint32_t index);
Ref graph_variable(Graph *graph, Variable variable);
Ref graph_make(Graph *graph, unsigned op, VfrType type, const Ref operands[4]);

// False if the node is not a real or boolean constant.
bool graph_value(const Graph *graph, Ref ref, double *value);

typedef LIST(Ref) RefList;

// What the roots depend on, operands first, in an order that follows from the structure alone. It
// does not go into the operands of a node whose rate is below `slowest`.
RefList graph_order(Graph *graph, const Ref *roots, size_t count, Rate slowest);

// Makes the roots again from the leaves up. `rewrite` may replace a node, given with its new operands,
// and returns 0 to keep it. It must start no pass of its own.
typedef Ref GraphRewrite(Graph *graph, Ref old, const GraphNode *node, const void *context);
void graph_rebuild(Graph *graph, Ref *roots, size_t count, GraphRewrite *rewrite, const void *context);
void graph_substitute(Graph *graph, Ref *roots, size_t count, const Ref *from, const Ref *to, size_t pairs);

#endif
