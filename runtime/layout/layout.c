// Starts a layout program, takes it through its phases, and puts what it made in order.
#include "runtime/base/sort.h"
#include "runtime/layout/machine.h"

#ifndef LAYOUT_STEPS // the fuzzers have fewer
#define LAYOUT_STEPS 100000000
#endif

static bool check_cell(double cell, VfrSite site, VfrError *error) {
    if (cell >= VFR_LEAST_CELL && cell <= VFR_MOST_CELL) return true;
    vfr_error_set(error, VFR_ERROR_REQUIREMENT, "the cell must be from %g mm to %g m, but is %g m",
                  VFR_LEAST_CELL * 1000, VFR_MOST_CELL, cell);
    error->site = site;
    return false;
}

bool vfr_machine_set_world(Machine *machine, const Word *operands) {
    const Word *corners = vfr_machine_words(machine, operands[2], 6);
    double seed = operands[0].number;
    if (!corners || !(seed >= 0 && seed <= VFR_MOST_SEED)) return MACHINE_MALFORMED(machine);
    VfrLayout *layout = machine->layout;
    if (machine->seed_is_used || machine->phase || layout->site.line)
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT,
                            "a recipe has one world, and its settings cannot be random, as it sets the seed");
    layout->site = machine->module->sites[vfr_machine_site(machine)];
    if (!machine->overrides->has_seed) layout->seed = (uint64_t)seed;
    if (machine->overrides->cell == 0) layout->cell = operands[1].number;
    memcpy(&layout->bounds, corners, sizeof layout->bounds);
    vfr_box_clip(&layout->bounds, &VFR_WHOLE_WORLD);
    return check_cell(layout->cell, layout->site, machine->error);
}

bool vfr_machine_defer(Machine *machine, const VfrLayoutInstruction *instruction) {
    Words *heap = &machine->heap;
    double phase = machine->registers[instruction->operands[0]].number;
    if (!is_whole(phase, machine->phase + 1, PHASE_COUNT - 1))
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT,
                            "a phase is a whole number after the present one, which is %u, and below %d",
                            machine->phase, PHASE_COUNT);
    Deferred deferred = {{machine->at, vfr_machine_site(machine)},
                         vfr_machine_name(machine),
                         machine->key,
                         heap->count,
                         (uint32_t)phase};
    if (!deferred.name || !make_room(machine, heap, instruction->operand_count)) return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        heap->items[heap->count++] = machine->registers[instruction->operands[i]];
    machine->sent = heap->count;
    spend(machine, sizeof deferred / 4);
    return VFR_PUSH(machine->allocator, machine->deferred, deferred) || VFR_FAIL_MEMORY(machine->error);
}

static bool run_deferred(Machine *machine, Deferred deferred) {
    const VfrLayoutFunction *function =
        &machine->module->functions[vfr_layout_decode(deferred.call.call).immediates[0]];
    memcpy(machine->registers + function->first_argument, machine->heap.items + deferred.arguments,
           function->argument_count * sizeof(Word));
    machine->outer_name = deferred.name;
    machine->key = deferred.key;
    machine->draws = 0;
    return vfr_machine_run(machine, function, deferred.call);
}

// What runs in a phase sees all that earlier phases made and nothing of its own, so the order of the
// declarations still does not matter.
static bool run_phases(Machine *machine) {
    VfrLayout *layout = machine->layout;
    if (!vfr_machine_run(machine, machine->module->functions, (Call){0}) ||
        !check_cell(layout->cell, layout->site, machine->error))
        return false;
    for (machine->phase = 1; machine->phase < PHASE_COUNT; machine->phase++) {
        machine->earlier_features = layout->features.count;
        bool has_begun = false;
        for (size_t i = 0; i < machine->deferred.count; i++) {
            if (machine->deferred.items[i].phase != machine->phase) continue;
            if (!has_begun && !vfr_machine_deliver(machine)) return false;
            has_begun = true;
            if (!run_deferred(machine, machine->deferred.items[i])) return false;
        }
    }
    return true;
}

static bool start_machine(Machine *machine) {
    const VfrModule *module = machine->module;
    machine->at = module->code;
    machine->registers = vfr_arena_allocate(&machine->arena, module->register_count, sizeof(Word));
    if (!machine->registers) return VFR_FAIL_MEMORY(machine->error);
    memcpy(machine->registers, module->constants, module->constant_count * sizeof(Word));
    return make_room(machine, &machine->heap, 1) && make_room(machine, &machine->stack, 1) &&
           vfr_machine_take_parameters(machine);
}

static void free_machine(Machine *machine) {
    void *blocks[] = {machine->heap.items,   machine->stack.items,    machine->calls.items,
                      machine->scopes.items, machine->deferred.items, machine->letters.items,
                      machine->scratch.items};
    for (size_t i = 0; i < VFR_COUNT_OF(blocks); i++) vfr_free(machine->allocator, blocks[i]);
    vfr_arena_free(&machine->arena);
}

// Follows each cycle of the order, so that the features need no second array.
static bool sort_features(VfrLayout *layout, const VfrAllocator *allocator) {
    VfrFeature *features = layout->features.items;
    VfrBox *reaches = layout->reaches.items;
    uint32_t count = (uint32_t)layout->features.count;
    VfrSortEntry *order = vfr_allocate(allocator, 2 * (size_t)count, sizeof *order);
    if (!order) return false;
    for (uint32_t i = 0; i < count; i++) order[i] = (VfrSortEntry){features[i].id, i};
    vfr_sort_by_key(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) order[i].key = features[order[i].item].stage;
    vfr_sort_by_key(order, order + count, count);
    for (uint32_t start = 0; start < count; start++) {
        VfrFeature first = features[start];
        VfrBox first_reach = reaches[start];
        uint32_t to = start;
        for (uint32_t from; (from = order[to].item) != start && from != to; to = from)
            features[to] = features[from], reaches[to] = reaches[from], order[to].item = to;
        features[to] = first, reaches[to] = first_reach, order[to].item = to;
    }
    vfr_free(allocator, order);
    return true;
}

bool vfr_layout_run(VfrLayout *layout, const VfrModule *module, const VfrOverrides *overrides,
                    const VfrProber *prober, const VfrAllocator *allocator, VfrError *error) {
    static const VfrMaterial plain_rock = {
        "rock", {0.36f, 0.32f, 0.27f}, {0.36f, 0.32f, 0.27f}, 0.3f, .roughness = 0.85f};
    VfrError unwanted;
    if (!error) error = &unwanted;
    *layout = (VfrLayout){.seed = overrides->has_seed ? overrides->seed : 0,
                          .cell = overrides->cell != 0 ? overrides->cell : VFR_DEFAULT_CELL,
                          .bounds = VFR_WHOLE_WORLD,
                          .names.allocator = *allocator};
    if (!VFR_PUSH(allocator, layout->materials, plain_rock)) return VFR_FAIL_MEMORY(error);
    Machine machine = {module,
                       overrides,
                       allocator,
                       layout,
                       error,
                       prober,
                       .arena.allocator = *allocator,
                       .fuel = (int64_t)LAYOUT_STEPS * FUEL_FOR_STEP,
                       .outer_name = ""};
    bool done = start_machine(&machine) && run_phases(&machine);
    // A fault in a shape that still waits in its batch came before whatever else failed.
    if (done || error->status != VFR_ERROR_MEMORY) done &= vfr_machine_settle(&machine);
    free_machine(&machine);
    if (!done) return false;
    vfr_sort_markers(layout);
    return sort_features(layout, allocator) || VFR_FAIL_MEMORY(error);
}

void vfr_layout_free(VfrLayout *layout, const VfrAllocator *allocator) {
    vfr_free(allocator, layout->features.items);
    vfr_free(allocator, layout->uniforms.items);
    vfr_free(allocator, layout->reaches.items);
    vfr_free(allocator, layout->materials.items);
    vfr_free(allocator, layout->markers.items);
    vfr_free(allocator, layout->routes.items);
    vfr_free(allocator, layout->centre_lines.items);
    vfr_free(allocator, layout->pools.items);
    vfr_free(allocator, layout->motions.items);
    vfr_free(allocator, layout->stills.items);
    vfr_arena_free(&layout->names);
}
