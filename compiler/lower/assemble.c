// From steps to code. A sweep from the end finds what is needed; that is laid in a line, and a scan of the
// line gives each value a register from its first write to its last use.
#include "compiler/lower/steps.h"

// A stretch of the line that is repeated.
typedef struct Loop {
    size_t start, end;
    const struct Loop *outer;
} Loop;

typedef struct {
    const Step *step;
    const Loop *loop; // the innermost that holds it
    size_t target;    // of a jump, in the line
} Line;

typedef struct {
    uint32_t number;      // 1 + the machine's register
    uint32_t first, last; // 1 + places in the line
    bool is_global;       // the main function's, and read by others
} Lifetime;

typedef struct {
    Steps *steps;
    Arena *arena; // the module's
    Lifetime *lifetimes;
    LIST(double) constants;
    LIST(uint32_t) code, free;
    LIST(Line) lines;
    const Loop *loop;
    uint32_t register_count, discard; // the second takes the results that nothing reads
} Assembler;

static void need(Assembler *assembler, Reg reg) {
    Register *value = &assembler->steps->registers.items[reg];
    Lifetime *lifetime = &assembler->lifetimes[reg];
    value->is_live = true;
    lifetime->is_global |= value->routine != assembler->steps->routine;
    if (value->region || lifetime->number) return;
    APPEND(assembler->arena, assembler->constants, value->usual);
    lifetime->number = (uint32_t)assembler->constants.count;
}

static bool is_live(const Assembler *assembler, Reg reg) {
    return reg && assembler->steps->registers.items[reg].is_live;
}

// One pass is enough, since what a loop carries from turn to turn is needed only if it is read afterwards.
// Returns whether any step is needed.
static bool sweep(Assembler *assembler, Region *region) {
    bool is_needed = false;
    for (size_t i = region->steps.count; i--;) {
        Step *step = region->steps.items[i];
        bool appends = step->op == VFR_LAYOUT_APPEND || step->op == VFR_LAYOUT_APPEND_ALL;
        step->is_live = step->has_effect || (appends && is_live(assembler, step->operands[0]));
        for (int k = 0; k < 3; k++) step->is_live |= is_live(assembler, step->results[k]);
        for (int side = 1; side >= 0 && step->inner[side]; side--) {
            step->is_live |= sweep(assembler, step->inner[side]);
            region->allocates |= step->inner[side]->allocates && !step->inner[side]->heap_top;
        }
        if (!step->is_live) continue;
        is_needed = true;
        region->allocates |= step->allocates;
        for (uint32_t k = 0; k < step->operand_count; k++) need(assembler, step->operands[k]);
    }
    return is_needed;
}

static size_t lay(Assembler *assembler, const Step *step) {
    APPEND(assembler->steps->arena, assembler->lines, ((Line){step, .loop = assembler->loop}));
    return assembler->lines.count - 1;
}

static size_t lay_new(Assembler *assembler, Step step) {
    return lay(assembler, arena_copy(assembler->steps->arena, &step, sizeof step));
}

static void land_here(Assembler *assembler, size_t jump) {
    assembler->lines.items[jump].target = assembler->lines.count;
}

static void lay_region(Assembler *assembler, const Region *region);

static void lay_choice(Assembler *assembler, const Step *step) {
    size_t test = lay(assembler, step);
    lay_region(assembler, step->inner[0]);
    size_t skip = lay_new(assembler, (Step){.op = VFR_LAYOUT_JUMP});
    lay_region(assembler, step->inner[1]);
    bool has_else = assembler->lines.count > skip + 1;
    if (!has_else) assembler->lines.count--;
    assembler->lines.items[test].target = skip + has_else;
    if (has_else) land_here(assembler, skip);
}

static void lay_loop(Assembler *assembler, const Step *step) {
    size_t start = lay(assembler, step);
    lay_region(assembler, step->inner[0]);
    Loop *loop = NEW(assembler->steps->arena, Loop);
    *loop = (Loop){assembler->lines.count, .outer = assembler->loop};
    assembler->loop = loop;
    lay_region(assembler, step->inner[1]);
    Step next = *step;
    next.op = VFR_LAYOUT_NEXT;
    loop->end = lay_new(assembler, next);
    assembler->lines.items[loop->end].target = loop->start;
    assembler->loop = loop->outer;
    land_here(assembler, start);
}

static void lay_region(Assembler *assembler, const Region *region) {
    bool releases = region->heap_top && region->allocates;
    if (releases) lay_new(assembler, (Step){VFR_LAYOUT_HEAP_TOP, .results = {region->heap_top}});
    for (size_t i = 0; i < region->steps.count; i++) {
        const Step *step = region->steps.items[i];
        if (!step->is_live) continue;
        if (step->op == VFR_LAYOUT_UNLESS)
            lay_choice(assembler, step);
        else if (step->op == VFR_LAYOUT_LOOP)
            lay_loop(assembler, step);
        else
            lay(assembler, step);
    }
    if (releases)
        lay_new(assembler, (Step){VFR_LAYOUT_RELEASE, .operand_count = 1, .operands = &region->heap_top});
}

static bool is_own(const Assembler *assembler, Reg reg) {
    const Register *value = &assembler->steps->registers.items[reg];
    return value->region && value->routine == assembler->steps->routine;
}

// What comes from before a loop must last through all its turns.
static void touch(Assembler *assembler, Reg reg, size_t place) {
    Lifetime *lifetime = &assembler->lifetimes[reg];
    if (!is_own(assembler, reg)) return;
    if (!lifetime->first) lifetime->first = (uint32_t)place + 1;
    for (const Loop *loop = assembler->lines.items[place].loop; loop && loop->start >= lifetime->first;
         loop = loop->outer)
        place = loop->end;
    lifetime->last = VFR_MAX(lifetime->last, (uint32_t)place + 1);
}

static void free_ended(Assembler *assembler, const Reg *regs, size_t count, size_t place) {
    for (size_t k = 0; k < count; k++) {
        Lifetime *lifetime = &assembler->lifetimes[regs[k]];
        if (lifetime->last != place + 1 || lifetime->is_global || !is_own(assembler, regs[k])) continue;
        APPEND(assembler->steps->arena, assembler->free, lifetime->number);
        lifetime->last = 0;
    }
}

// An instruction reads its operands before it writes, so a result may take the register of one.
static void assign_registers(Assembler *assembler) {
    const Line *lines = assembler->lines.items;
    for (size_t i = 0; i < assembler->lines.count; i++) {
        const Step *step = lines[i].step;
        for (uint32_t k = 0; k < step->operand_count; k++) touch(assembler, step->operands[k], i);
        for (int k = 0; k < 3; k++) touch(assembler, step->results[k], i);
    }
    assembler->free.count = 0;
    for (size_t i = 0; i < assembler->lines.count; i++) {
        const Step *step = lines[i].step;
        free_ended(assembler, step->operands, step->operand_count, i);
        for (int k = 0; k < 3 && step->results[k]; k++) {
            uint32_t *number = &assembler->lifetimes[step->results[k]].number;
            if (!*number)
                *number = assembler->free.count ? assembler->free.items[--assembler->free.count]
                                                : ++assembler->register_count;
        }
        free_ended(assembler, step->results, 3, i);
        for (size_t k = step->op == VFR_LAYOUT_NEXT ? lines[i].target : i; k < i; k++) {
            free_ended(assembler, lines[k].step->operands, lines[k].step->operand_count, i);
            free_ended(assembler, lines[k].step->results, 3, i);
        }
    }
}

static void put(Assembler *assembler, uint32_t word) {
    APPEND(assembler->arena, assembler->code, word);
}

static void put_register(Assembler *assembler, Reg reg) {
    put(assembler, reg ? assembler->lifetimes[reg].number - 1 : assembler->discard);
}

static void put_step(Assembler *assembler, const Step *step) {
    VfrLayoutShape shape = vfr_layout_shapes[step->op];
    const Lifetime *lifetimes = assembler->lifetimes;
    if (step->op == VFR_LAYOUT_MOVE &&
        lifetimes[step->results[0]].number == lifetimes[step->operands[0]].number)
        return;
    bool has_site = step->op > VFR_LAYOUT_LOAD || vfr_layout_can_fail(step->op);
    put(assembler, step->op | (has_site ? steps_site(assembler->steps, step->span) : 0) << VFR_SITE_SHIFT);
    for (int k = 0; k < shape.results; k++) put_register(assembler, step->results[k]);
    for (int k = 0; k < shape.immediates; k++) put(assembler, step->immediates[k]);
    if (shape.operands == VFR_MANY) put(assembler, step->operand_count);
    for (uint32_t k = 0; k < step->operand_count; k++) put_register(assembler, step->operands[k]);
}

static void put_lines(Assembler *assembler) {
    size_t count = assembler->lines.count;
    uint32_t *starts = NEW_ARRAY(assembler->steps->arena, uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        starts[i] = (uint32_t)assembler->code.count;
        put_step(assembler, assembler->lines.items[i].step);
    }
    for (size_t i = 0; i < count; i++) {
        const Line *line = &assembler->lines.items[i];
        if (!vfr_layout_jumps(line->step->op)) continue;
        size_t end = starts[i + 1], target = starts[line->target];
        assembler->code.items[starts[i] + 1 + vfr_layout_shapes[line->step->op].results] =
            (uint32_t)(line->step->op == VFR_LAYOUT_NEXT ? end - target : target - end);
    }
}

static VfrLayoutFunction assemble_routine(Assembler *assembler, const Routine *routine) {
    VfrLayoutFunction function = {(uint32_t)assembler->code.count,
                                  .first_argument = assembler->register_count,
                                  .argument_count = routine->argument_count};
    assembler->lines.count = 0;
    lay_region(assembler, routine->body);
    lay_new(assembler, (Step){VFR_LAYOUT_RETURN, .operand_count = 3, .operands = routine->results});
    // The arguments keep their registers to the end.
    for (uint32_t k = 0; k < routine->argument_count; k++)
        assembler->lifetimes[routine->arguments[k]] =
            (Lifetime){++assembler->register_count, 1, .is_global = true};
    assign_registers(assembler);
    put_lines(assembler);
    function.length = (uint32_t)assembler->code.count - function.start;
    return function;
}

void steps_assemble(Steps *steps, VfrModule *module) {
    Arena *arena = &steps->session->arena;
    Assembler assembler = {steps, arena,
                           .lifetimes = NEW_ARRAY(steps->arena, Lifetime, steps->registers.count)};
    uint32_t count = (uint32_t)steps->routines.count;
    // The main function is swept last, when the others have said what they read of it.
    for (steps->routine = count; steps->routine--;) {
        const Routine *routine = &steps->routines.items[steps->routine];
        for (int k = 0; k < 3 && routine->results[k]; k++) need(&assembler, routine->results[k]);
        sweep(&assembler, routine->body);
    }
    assembler.discard = (uint32_t)assembler.constants.count;
    assembler.register_count = assembler.discard + 1;
    module->functions = NEW_ARRAY(arena, VfrLayoutFunction, count);
    for (steps->routine = 0; steps->routine < count; steps->routine++)
        module->functions[steps->routine] =
            assemble_routine(&assembler, &steps->routines.items[steps->routine]);
    module->function_count = count;
    module->constants = assembler.constants.items;
    module->constant_count = (uint32_t)assembler.constants.count;
    module->code = assembler.code.items;
    module->code_length = (uint32_t)assembler.code.count;
    module->register_count = assembler.register_count;
    module->sites = steps->sites.items;
    module->site_count = (uint32_t)steps->sites.count;
}
