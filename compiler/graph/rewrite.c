// Passes that make a graph's roots again with something changed. They visit only what the roots
// depend on, so their cost does not grow with the rest of the graph.
#include "compiler/graph/graph.h"

typedef struct {
    Graph *graph;
    GraphRewrite *rewrite;
    const void *context;
    Table done;
} Rebuild;

static Ref rebuild(Rebuild *pass, Ref old) {
    TableEntry *entry = table_enter(&pass->done, pass->graph->arena, &old, sizeof old);
    if (entry->number) return (Ref)entry->number;
    GraphNode node = graph_node(pass->graph, old);
    bool changed = false;
    for (int k = 0; k < node.operand_count; k++) {
        Ref operand = node.operands[k];
        node.operands[k] = rebuild(pass, operand);
        changed |= node.operands[k] != operand;
    }
    Ref made = pass->rewrite(pass->graph, old, &node, pass->context);
    if (!made) made = changed ? graph_make(pass->graph, node.op, node.type, node.operands) : old;
    return (Ref)(entry->number = made);
}

void graph_rebuild(Graph *graph, Ref *roots, size_t count, GraphRewrite *rewrite, const void *context) {
    Rebuild pass = {graph, rewrite, .context = context};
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

static void visit(const Graph *graph, Ref ref, Rate slowest, Table *seen, RefList *order) {
    TableEntry *entry = table_enter(seen, graph->arena, &ref, sizeof ref);
    if (entry->number++) return;
    GraphNode node = graph_node(graph, ref);
    for (int k = 0; k < node.operand_count && node.rate >= slowest; k++)
        visit(graph, node.operands[k], slowest, seen, order);
    APPEND(graph->arena, *order, ref);
}

RefList graph_order(const Graph *graph, const Ref *roots, size_t count, Rate slowest) {
    RefList order = {0};
    Table seen = {0};
    for (size_t i = 0; i < count; i++) visit(graph, roots[i], slowest, &seen, &order);
    return order;
}
