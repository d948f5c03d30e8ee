// The cheapest ways through a graph, from several sources to one target, by Dijkstra's method. A node is
// a point, and ties go to the earlier link.
#include "runtime/layout/machine.h"

#include <stdlib.h>

enum { NONE = UINT32_MAX };

// End 2k is where link k starts, and 2k + 1 where it finishes.
typedef struct {
    double point[3];
    uint32_t end;
} End;

typedef struct {
    double cost;
    uint32_t end; // at which a node is entered, coming from the target
} Step;

typedef struct {
    double *costs;     // of each link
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
        double price = graph->costs[end / 2];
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

// A link is a record that starts with two points and a cost.
static bool read_links(Machine *machine, Graph *graph, const Word *links) {
    for (uint32_t end = 0; end < graph->end_count; end++) {
        const Word *link = vfr_machine_words(machine, links[end / 2], 7);
        if (!link) return false;
        memcpy(graph->ends[end].point, link + 3 * (end % 2), sizeof graph->ends[end].point);
        graph->ends[end].end = end;
        graph->costs[end / 2] = link[6].number;
    }
    qsort(graph->ends, graph->end_count, sizeof *graph->ends, compare_ends);
    for (uint32_t i = 0, node = 0; i < graph->end_count; i++) {
        if (compare_points(graph->ends[node].point, graph->ends[i].point)) node = i;
        graph->node_of[graph->ends[i].end] = node;
    }
    return true;
}

static uint32_t node_at(const Graph *graph, const Word *words) {
    double point[3];
    memcpy(point, words, sizeof point);
    return find_node(graph, point);
}

// Counts a source on the links that it takes, and pushes each link's number when it is first taken. The flows
// are on the stack from `flows`.
static bool follow(Machine *machine, const Graph *graph, uint32_t source, size_t flows) {
    for (uint32_t at = source; at != NONE && graph->entered[at] != NONE;) {
        uint32_t end = graph->entered[at], link = end / 2;
        spend(machine, 1);
        if (machine->fuel < 0) return MACHINE_OUT_OF_FUEL(machine);
        if (machine->stack.items[flows + link].number == 0 && !push_number(machine, link)) return false;
        machine->stack.items[flows + link].number += end % 2 ? -1 : 1;
        at = graph->node_of[end ^ 1];
    }
    return true;
}

bool vfr_machine_find_ways(Machine *machine, const Word *operands, Word *result) {
    Words *stack = &machine->stack;
    size_t link_count = count_of(operands[0]), source_count = count_of(operands[1]);
    size_t count = 2 * link_count, start = stack->count;
    const Word *links = vfr_machine_words(machine, operands[0], link_count);
    const Word *sources = vfr_machine_words(machine, operands[1], 3 * source_count);
    if (!links || !sources) return false;
    spend(machine, 16 * count + source_count);
    if (machine->fuel < 0) return MACHINE_OUT_OF_FUEL(machine);
    VfrArena scratch = {.allocator = *machine->allocator};
    Graph graph = {vfr_arena_allocate(&scratch, link_count, sizeof(double)),
                   vfr_arena_allocate(&scratch, count, sizeof(End)),
                   vfr_arena_allocate(&scratch, count, sizeof(uint32_t)),
                   vfr_arena_allocate(&scratch, count, sizeof(uint32_t)),
                   vfr_arena_allocate(&scratch, count, sizeof(Step)),
                   .end_count = count};
    bool done = ((graph.costs && graph.ends && graph.node_of && graph.entered && graph.heap) ||
                 VFR_FAIL_MEMORY(machine->error)) &&
                read_links(machine, &graph, links);
    if (done) search(&graph, node_at(&graph, &operands[2]));
    for (size_t i = 0; done && i < link_count; i++) done = push_number(machine, 0);
    for (size_t i = 0; done && i < source_count; i++)
        done = follow(machine, &graph, node_at(&graph, &sources[3 * i]), start);
    vfr_arena_free(&scratch);
    Word flows, taken;
    return done &&
           vfr_machine_gather(machine, start + link_count, stack->count - start - link_count, &taken) &&
           vfr_machine_gather(machine, start, link_count, &flows) &&
           vfr_machine_list(machine, (Word[]){flows, taken}, 2, 2, result);
}
