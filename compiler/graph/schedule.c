#include "compiler/graph/schedule.h"

typedef struct {
    Graph *graph;
    uint32_t *place;   // of each node in the program being made
    uint32_t *uniform; // 1 + each node's place among the prologue's outputs
    RefList hoisted;
    const uint8_t *indices; // of each variable among the evaluator's settings or inputs
} Scheduler;

static const uint8_t variable_indices[VFR_EVALUATOR_COUNT][VARIABLE_COUNT] = {
    [VFR_POINT] = {0, 1, 2},
    [VFR_GRADIENT] = {0, 1, 2},
    [VFR_SURFACE] = {0, 1},
    [VFR_BOUNDS] = {[VARIABLE_LOW_X] = 0, 1, 2, 3, 4, 5, [VARIABLE_MOST_WIDTH] = 1},
    [VFR_SPANS] = {[VARIABLE_Z] = 1, [VARIABLE_FIRST_X] = 1, [VARIABLE_LAST_X] = 2},
};

static const uint8_t motion_indices[VARIABLE_COUNT] = {0, 1, 2, [VARIABLE_LOW_X] = 0,    1, 2, 3, 4,
                                                       5, 6, 7, [VARIABLE_AMPLITUDE] = 1};

static VfrInstruction instruction_for(Scheduler *scheduler, Ref ref) {
    GraphNode node = graph_node(scheduler->graph, ref);
    VfrInstruction instruction = {node.op, node.type, {node.operands[0], node.operands[1]}};
    if (scheduler->indices && node.rate == RATE_INSTANCE) {
        if (!scheduler->uniform[ref]) {
            APPEND(scheduler->graph->arena, scheduler->hoisted, ref);
            scheduler->uniform[ref] = (uint32_t)scheduler->hoisted.count;
        }
        return (VfrInstruction){VFR_OP_UNIFORM, node.type, {scheduler->uniform[ref] - 1}};
    }
    if (scheduler->indices && (node.op == VFR_OP_SETTING || node.op == VFR_OP_INPUT))
        instruction.operands[0] = scheduler->indices[node.operands[0]];
    for (int k = 0; k < node.operand_count; k++) instruction.operands[k] = scheduler->place[node.operands[k]];
    return instruction;
}

static VfrProgram schedule(Scheduler *scheduler, const Ref *roots, size_t count) {
    Graph *graph = scheduler->graph;
    RefList order = graph_order(graph, roots, count, scheduler->indices ? RATE_CALL : RATE_CONSTANT);
    VfrInstruction *code = NEW_ARRAY(graph->arena, VfrInstruction, order.count);
    uint32_t *outputs = NEW_ARRAY(graph->arena, uint32_t, count);
    VfrProgram program = {code, outputs, .output_count = (uint32_t)count};
    for (int varies = 0; varies < 2; varies++) {
        program.invariant_length = program.length;
        for (size_t i = 0; i < order.count; i++) {
            Ref ref = order.items[i];
            if ((graph_node(graph, ref).rate == RATE_LANE) != varies) continue;
            code[program.length] = instruction_for(scheduler, ref);
            scheduler->place[ref] = program.length++;
        }
    }
    for (size_t i = 0; i < count; i++) outputs[i] = scheduler->place[roots[i]];
    return program;
}

static Scheduler start_scheduler(Graph *graph) {
    return (Scheduler){graph, NEW_ARRAY(graph->arena, uint32_t, graph->nodes.count),
                       .uniform = NEW_ARRAY(graph->arena, uint32_t, graph->nodes.count)};
}

VfrProgram schedule_scalar(Graph *graph, const Ref *roots, size_t count) {
    Scheduler scheduler = start_scheduler(graph);
    return schedule(&scheduler, roots, count);
}

bool schedule_kernel(Graph *graph, const Ref roots[VFR_EVALUATOR_COUNT][VFR_MAX_OUTPUTS], VfrKernel *kernel) {
    Scheduler scheduler = start_scheduler(graph);
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        scheduler.indices = kernel->kind == VFR_KERNEL_OF_SHAPE ? variable_indices[e] : motion_indices;
        kernel->evaluators[e] = schedule(&scheduler, roots[e], vfr_signatures_of(kernel)[e].output_count);
    }
    scheduler.indices = NULL;
    for (size_t i = 0; i < graph->extras.count; i++)
        APPEND(graph->arena, scheduler.hoisted, graph->extras.items[i]);
    kernel->prologue = schedule(&scheduler, scheduler.hoisted.items, scheduler.hoisted.count);
    bool fits = kernel->prologue.length <= VFR_MAX_PROGRAM_LENGTH;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++)
        fits &= kernel->evaluators[e].length <= VFR_MAX_PROGRAM_LENGTH;
    return fits;
}
