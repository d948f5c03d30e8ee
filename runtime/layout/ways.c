// The cheapest ways through a graph, from several sources to one target, by Dijkstra's method. A node is
// a point, and ties go to the earlier link.
#include "runtime/layout/machine.h"

#include <stdlib.h>

enum { NONE = UINT32_MAX };

// End 2k is where link k starts, and 2k + 1 where it finishes.
typedef struct {
    const double *point;
    uint32_t end;
} End;

typedef struct {
    double cost;
    uint32_t end; // at which a node is entered, coming from the target
} Step;

typedef struct {
    const Value *links;
    End *ends;         // sorted by point; a node is named by its first
    uint32_t *node_of; // each end
    uint32_t *entered; // each node, by this end
    Step *heap;
    size_t end_count, heap_count;
} Graph;

static int compare_ends(const void *left, const void *right) {
    const End *a = left, *b = right;
    int order = compare_points(a->point, b->point);
    return order ? order : (a->end > b->end) - (a->end < b->end);
}

static uint32_t find_node(const Graph *graph, const double *point) {
    size_t first = 0;
    for (size_t end = graph->end_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (compare_points(graph->ends[middle].point, point) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first < graph->end_count && !compare_points(graph->ends[first].point, point) ? (uint32_t)first
                                                                                        : NONE;
}

static bool precedes(Step a, Step b) {
    return a.cost < b.cost || (a.cost == b.cost && a.end < b.end);
}

static void heap_push(Graph *graph, Step step) {
    size_t i = graph->heap_count++;
    for (; i && precedes(step, graph->heap[(i - 1) / 2]); i = (i - 1) / 2)
        graph->heap[i] = graph->heap[(i - 1) / 2];
    graph->heap[i] = step;
}

static Step heap_pop(Graph *graph) {
    Step *heap = graph->heap, least = heap[0], last = heap[--graph->heap_count];
    size_t i = 0;
    for (size_t child; (child = 2 * i + 1) < graph->heap_count; i = child) {
        child += child + 1 < graph->heap_count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last)) break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return least;
}

// A link with a negative cost is closed.
static void leave_node(Graph *graph, uint32_t node, double cost) {
    for (size_t i = node; i < graph->end_count && graph->node_of[graph->ends[i].end] == node; i++) {
        uint32_t end = graph->ends[i].end;
        double price = graph->links[end / 2].items[2].numbers[0];
        if (price >= 0) heap_push(graph, (Step){cost + price, end ^ 1});
    }
}

static void search(Graph *graph, uint32_t target) {
    for (size_t i = 0; i < graph->end_count; i++) graph->entered[i] = NONE;
    if (target != NONE) leave_node(graph, target, 0);
    while (graph->heap_count) {
        Step step = heap_pop(graph);
        uint32_t node = graph->node_of[step.end];
        if (node == target || graph->entered[node] != NONE) continue;
        graph->entered[node] = step.end;
        leave_node(graph, node, step.cost);
    }
}

static bool read_links(Graph *graph) {
    for (uint32_t end = 0; end < graph->end_count; end++) {
        const Value *link = &graph->links[end / 2];
        if (link->kind != VALUE_LIST || link->count < 3 || !have_kinds(link->items, "331")) return false;
        graph->ends[end] = (End){link->items[end % 2].numbers, end};
    }
    qsort(graph->ends, graph->end_count, sizeof *graph->ends, compare_ends);
    for (uint32_t i = 0, node = 0; i < graph->end_count; i++) {
        if (compare_points(graph->ends[node].point, graph->ends[i].point)) node = i;
        graph->node_of[graph->ends[i].end] = node;
    }
    return true;
}

// Counts each source on the links that it takes, and pushes each link's number when it is first taken.
static bool follow(Machine *machine, const VfrLayoutNode *node, const Graph *graph, const Value *source,
                   Value *flows) {
    if (source->kind != VALUE_TRIPLE) return MACHINE_MALFORMED(machine, node);
    for (uint32_t at = find_node(graph, source->numbers); at != NONE && graph->entered[at] != NONE;) {
        uint32_t end = graph->entered[at], link = end / 2;
        Value index = number(link);
        if (--machine->fuel < 0) return MACHINE_OUT_OF_FUEL(machine, node);
        if (flows[link].numbers[0] == 0 && !vfr_machine_push(machine, node, &index, 1)) return false;
        flows[link].numbers[0] += end % 2 ? -1 : 1;
        at = graph->node_of[end ^ 1];
    }
    return true;
}

bool vfr_machine_find_ways(Machine *machine, const VfrLayoutNode *node, const Value *operands,
                           Value *result) {
    Value links = operands[0], sources = operands[1], target = operands[2], parts[2];
    size_t count = 2 * links.count, top = machine->stack.count;
    VfrArena scratch = {.allocator = *machine->allocator};
    Graph graph = {links.items,
                   vfr_arena_allocate(&scratch, count, sizeof(End)),
                   vfr_arena_allocate(&scratch, count, sizeof(uint32_t)),
                   vfr_arena_allocate(&scratch, count, sizeof(uint32_t)),
                   vfr_arena_allocate(&scratch, count, sizeof(Step)),
                   .end_count = count};
    Value *flows = vfr_machine_list(machine, node, NULL, links.count, &parts[0]);
    machine->fuel -= 16 * (int64_t)count;
    bool done =
        flows &&
        ((graph.ends && graph.node_of && graph.entered && graph.heap) || VFR_FAIL_MEMORY(machine->error)) &&
        (read_links(&graph) || MACHINE_MALFORMED(machine, node));
    if (done) search(&graph, find_node(&graph, target.numbers));
    for (size_t i = 0; done && i < links.count; i++) flows[i] = number(0);
    for (size_t i = 0; done && i < sources.count; i++)
        done = follow(machine, node, &graph, &sources.items[i], flows);
    vfr_arena_free(&scratch);
    return done && vfr_machine_gather(machine, node, top, &parts[1]) &&
           vfr_machine_list(machine, node, parts, 2, result);
}
