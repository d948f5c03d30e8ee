// Passes that make a graph's roots again with something changed. They visit only what the roots
// depend on, so their cost does not grow with the rest of the graph.
#include "compiler/graph/graph.h"

typedef struct {
    Graph *graph;
    GraphRewrite *rewrite;
    const void *context;
} Rebuild;

static Ref rebuild(Rebuild *pass, Ref old) {
    if (pass->graph->visits[old].pass == pass->graph->pass) return pass->graph->visits[old].result;
    GraphNode node = graph_node(pass->graph, old);
    bool changed = false;
    for (int k = 0; k < node.operand_count; k++) {
        Ref operand = node.operands[k];
        node.operands[k] = rebuild(pass, operand);
        changed |= node.operands[k] != operand;
    }
    Ref made = pass->rewrite(pass->graph, old, &node, pass->context);
    if (!made) made = changed ? graph_make(pass->graph, node.op, node.type, node.operands) : old;
    pass->graph->visits[old] = (GraphVisit){pass->graph->pass, made};
    return made;
}

void graph_rebuild(Graph *graph, Ref *roots, size_t count, GraphRewrite *rewrite, const void *context) {
    Rebuild pass = {graph, rewrite, context};
    graph->pass++;
    for (size_t i = 0; i < count; i++) roots[i] = rebuild(&pass, roots[i]);
}

typedef struct {
    const Ref *from, *to;
    size_t count;
} Pairs;

static Ref replace(Graph *graph, Ref old, const GraphNode *node, const void *context) {
    (void)graph, (void)node;
    const Pairs *pairs = context;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->from[i] == old) return pairs->to[i];
    return 0;
}

void graph_substitute(Graph *graph, Ref *roots, size_t count, const Ref *from, const Ref *to, size_t pairs) {
    graph_rebuild(graph, roots, count, replace, &(Pairs){from, to, pairs});
}

static void visit(Graph *graph, Ref ref, Rate slowest, RefList *order) {
    if (graph->visits[ref].pass == graph->pass) return;
    graph->visits[ref].pass = graph->pass;
    const GraphNode *node = &graph->nodes.items[ref];
    for (int k = 0; k < node->operand_count && node->rate >= slowest; k++)
        visit(graph, node->operands[k], slowest, order);
    APPEND(graph->arena, *order, ref);
}

RefList graph_order(Graph *graph, const Ref *roots, size_t count, Rate slowest) {
    RefList order = {0};
    graph->pass++;
    for (size_t i = 0; i < count; i++) visit(graph, roots[i], slowest, &order);
    return order;
}
