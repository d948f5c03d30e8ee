// List scheduling. The instruction with the longest chain still to come goes first, and with it all others
// of its form that are ready and nearly as urgent. Machine code then has independent work side by side, and
// the interpreter dispatches once for a whole run.
#include "compiler/derive/order.h"

#include "runtime/base/memory.h"

// Both bound how many values are alive at once.
enum { SLACK_IN_CYCLES = 30, WINDOW = 1024 };

typedef struct {
    uint32_t height; // cycles from its start to the end of the program
    uint32_t form;
    uint32_t first_use; // 1 + its first reader's link; links are 3 to an instruction
    uint32_t next_use[3];
    uint32_t waiting; // for this many operands
    uint32_t place;   // 1 + its new index, once it has one
} Item;

typedef struct {
    const VfrProgram *program;
    Item *items;
    uint32_t *ready, ready_count;
    VfrInstruction *code;
    uint32_t length;
} Ordering;

static uint32_t latency_of(VfrOp op) {
    switch (op) {
    case VFR_OP_SQRT: return 15;
    case VFR_OP_DIVIDE: return 11;
    case VFR_OP_BITS:
    case VFR_OP_CONVERT:
    case VFR_OP_LESS:
    case VFR_OP_LESS_EQUAL:
    case VFR_OP_EQUAL: return 6;
    case VFR_OP_MULTIPLY:
    case VFR_OP_FLOOR: return 3;
    default: return 2;
    }
}

static void link_items(const VfrProgram *program, Item *items) {
    for (uint32_t i = program->length; i-- > program->invariant_length;) {
        const VfrInstruction *instruction = &program->code[i];
        items[i].height += latency_of(instruction->op);
        items[i].form = instruction->op == VFR_OP_INPUT ? 0 : vfr_instruction_form(program->code, i);
        for (uint32_t k = 0; k < vfr_op_operand_count[instruction->op]; k++) {
            if (instruction->operands[k] < program->invariant_length) continue;
            Item *operand = &items[instruction->operands[k]];
            operand->height = VFR_MAX(operand->height, items[i].height);
            items[i].next_use[k] = operand->first_use;
            operand->first_use = 3 * i + k + 1;
            items[i].waiting++;
        }
    }
}

static void issue(Ordering *ordering, uint32_t index, uint32_t admitted) {
    Item *items = ordering->items;
    VfrInstruction instruction = ordering->program->code[index];
    for (int k = 0; k < vfr_op_operand_count[instruction.op]; k++)
        instruction.operands[k] = items[instruction.operands[k]].place - 1;
    ordering->code[ordering->length++] = instruction;
    items[index].place = ordering->length;
    for (uint32_t link = items[index].first_use; link--; link = items[link / 3].next_use[link % 3])
        if (!--items[link / 3].waiting && link / 3 < admitted)
            ordering->ready[ordering->ready_count++] = link / 3;
}

static void issue_run(Ordering *ordering, uint32_t admitted) {
    const Item *items = ordering->items, *first = &items[ordering->ready[0]];
    for (uint32_t i = 1; i < ordering->ready_count; i++)
        if (items[ordering->ready[i]].height > first->height) first = &items[ordering->ready[i]];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ordering->ready_count; i++) {
        uint32_t index = ordering->ready[i];
        if (items[index].form == first->form && items[index].height + SLACK_IN_CYCLES >= first->height)
            issue(ordering, index, admitted);
        else
            ordering->ready[kept++] = index;
    }
    ordering->ready_count = kept;
}

static void order_program(Arena *arena, Arena *scratch, VfrProgram *program) {
    uint32_t length = program->length, oldest = program->invariant_length, admitted = oldest;
    Ordering ordering = {program, NEW_ARRAY(scratch, Item, length), NEW_ARRAY(scratch, uint32_t, length),
                         .code = NEW_ARRAY(arena, VfrInstruction, length)};
    link_items(program, ordering.items);
    for (uint32_t i = 0; i < oldest; i++) issue(&ordering, i, 0);
    while (oldest < length) {
        for (; admitted < VFR_MIN(oldest + WINDOW, length); admitted++)
            if (!ordering.items[admitted].waiting) ordering.ready[ordering.ready_count++] = admitted;
        issue_run(&ordering, admitted);
        while (oldest < length && ordering.items[oldest].place) oldest++;
    }
    uint32_t *outputs = NEW_ARRAY(arena, uint32_t, program->output_count);
    for (uint32_t i = 0; i < program->output_count; i++)
        outputs[i] = ordering.items[program->outputs[i]].place - 1;
    program->code = ordering.code;
    program->outputs = outputs;
}

void order_kernel(Arena *arena, VfrKernel *kernel) {
    Arena scratch = {0};
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) order_program(arena, &scratch, &kernel->evaluators[e]);
    arena_free(&scratch);
}
