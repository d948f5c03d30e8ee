// Starts a layout program, and carries out its effects: the world's settings, features and failures.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

#include <stdio.h>
#include <stdlib.h>

// Each shape that is placed earns more steps, so a large world can be laid out and an idle loop soon ends.
enum { FUEL = 100000000, FUEL_FOR_SHAPE = 4000, MAX_UNIFORMS = 1 << 25 };

// A NaN among the uniforms is harmless in a branch that is not taken, so this tries some points.
static bool is_nowhere_a_number(Machine *machine, const VfrKernel *kernel, const VfrScalar *uniforms) {
    const VfrProgram *point = &kernel->evaluators[VFR_POINT];
    bool suspect = false;
    for (uint32_t i = 0; i < point->invariant_length; i++) {
        const VfrInstruction *leaf = &point->code[i];
        if (leaf->op != VFR_OP_UNIFORM && leaf->op != VFR_OP_CONSTANT) continue;
        VfrScalar value = leaf->op == VFR_OP_UNIFORM ? uniforms[leaf->operands[0]] : vfr_constant_value(leaf);
        suspect |= (leaf->type == VFR_WIDE && isnan(value.as_WIDE)) ||
                   (leaf->type == VFR_FLOAT && isnan(value.as_FLOAT));
    }
    for (int corner = 0; suspect && corner < 8; corner++) {
        double position[3];
        for (int k = 0; k < 3; k++) position[k] = corner >> k & 1 ? VFR_WORLD_LIMIT : -VFR_WORLD_LIMIT;
        machine->fuel -= point->length;
        vfr_program_run(point, uniforms, &machine->layout->cell, position, machine->values.items);
        suspect = isnan(machine->values.items[point->outputs[0]].as_FLOAT);
    }
    return suspect;
}

static bool read_settings(Machine *machine, const VfrLayoutNode *node, const Value *list,
                          VfrFeature *feature) {
    bool is_thin = node->detail == VFR_THIN;
    const Value *settings = list->items;
    if (list->kind != VALUE_LIST || list->count != (is_thin ? 5 : 2) ||
        !have_kinds(settings, is_thin ? "11311" : "11"))
        return MACHINE_MALFORMED(machine, node);
    if (!is_whole(&settings[0], 0, VFR_STAGE_COUNT - 1))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a stage is a whole number from 0 to %d, not %g", VFR_STAGE_COUNT - 1,
                            settings[0].numbers[0]);
    if (!is_whole(&settings[1], node->detail == VFR_DEPOSIT ? 0 : -1,
                  (double)machine->layout->materials.count - 1))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT, "there is no material %g",
                            settings[1].numbers[0]);
    feature->role = node->detail;
    feature->stage = (uint32_t)settings[0].numbers[0];
    feature->material = settings[1].numbers[0] < 0 ? VFR_HOST_ROCK : (uint8_t)settings[1].numbers[0];
    if (!is_thin) return true;
    const double *at = settings[2].numbers;
    if (vfr_feature_is_air(feature) || !is_whole(&settings[3], 3, VFR_MAX_SKIN_STEPS) ||
        !is_whole(&settings[4], 1, VFR_MAX_SKIN_STEPS) || vfr_reaches_world_limit(&VFR_POINT_BOX(at)))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a thin shape is rock within the world, with 3 to %d sides and 1 to %d rings",
                            VFR_MAX_SKIN_STEPS, VFR_MAX_SKIN_STEPS);
    memcpy(feature->anchor, at, sizeof feature->anchor);
    feature->sides = (uint16_t)settings[3].numbers[0];
    feature->rings = (uint16_t)settings[4].numbers[0];
    return true;
}

bool vfr_machine_place(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    VfrLayout *layout = machine->layout;
    const VfrKernel *kernel = &machine->module->kernels[node->operand];
    const VfrProgram *prologue = &kernel->prologue;
    if (layout->features.count >= VFR_MAX_FEATURES || layout->uniforms.count > MAX_UNIFORMS)
        return MACHINE_FAIL(
            machine, node, VFR_ERROR_LIMIT,
            "a world may have %d shapes, with %d numbers between them, and this is one too many",
            VFR_MAX_FEATURES, MAX_UNIFORMS);
    VfrFeature feature = {.id = vfr_hash_mix(machine->key, machine->draws++),
                          .kernel = node->operand,
                          .first_uniform = (uint32_t)layout->uniforms.count,
                          .serial = (uint32_t)layout->features.count,
                          .site = vfr_machine_site(machine, node),
                          .name = vfr_machine_name(machine)};
    if (!read_settings(machine, node, operands, &feature)) return false;
    size_t room = 1 + VFR_MAX(prologue->length, kernel->evaluators[VFR_POINT].length);
    if (!feature.name || !VFR_PUSH(machine->allocator, layout->features, feature) ||
        !VFR_RESERVE(machine->allocator, layout->uniforms,
                     layout->uniforms.count + prologue->output_count + 1) ||
        !VFR_RESERVE(machine->allocator, machine->values, room + kernel->argument_count))
        return VFR_FAIL_MEMORY(machine->error);

    VfrScalar *values = machine->values.items, *uniforms = layout->uniforms.items + feature.first_uniform;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        values[room + i].as_WIDE = operands[1 + i].numbers[0];
    vfr_program_run(prologue, values + room, NULL, NULL, values);
    machine->fuel += FUEL_FOR_SHAPE - (int64_t)prologue->length / 4;
    for (uint32_t i = 0; i < prologue->output_count; i++) uniforms[i] = values[prologue->outputs[i]];
    layout->uniforms.count += prologue->output_count;
    if (is_nowhere_a_number(machine, kernel, uniforms))
        return MACHINE_FAIL(
            machine, node, VFR_ERROR_ARITHMETIC,
            "with these arguments, `%s` is not a number (NaN) anywhere; look for a division by "
            "zero or the square root of a negative",
            kernel->name);
    return true;
}

static bool check_cell(double cell, VfrSite site, VfrError *error) {
    if (cell >= VFR_LEAST_CELL && cell <= VFR_MOST_CELL) return true;
    vfr_error_set(error, VFR_ERROR_REQUIREMENT, "the cell must be from %g mm to %g m, but is %g m",
                  VFR_LEAST_CELL * 1000, VFR_MOST_CELL, cell);
    error->site = site;
    return false;
}

bool vfr_machine_set_world(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    const Value *bounds = &operands[2];
    if (operands[0].kind != VALUE_NUMBER || operands[1].kind != VALUE_NUMBER || bounds->kind != VALUE_LIST ||
        bounds->count != 2 || bounds->items[0].kind != VALUE_TRIPLE ||
        bounds->items[1].kind != VALUE_TRIPLE ||
        !(operands[0].numbers[0] >= 0 && operands[0].numbers[0] <= VFR_MOST_SEED))
        return MACHINE_MALFORMED(machine, node);
    VfrLayout *layout = machine->layout;
    if (machine->seed_is_used || machine->phase || layout->site.line)
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a recipe has one world, and its settings cannot be random, as it sets the seed");
    layout->site = vfr_machine_site(machine, node);
    if (!machine->overrides->has_seed) layout->seed = (uint64_t)operands[0].numbers[0];
    if (machine->overrides->cell == 0) layout->cell = operands[1].numbers[0];
    memcpy(layout->bounds.low, bounds->items[0].numbers, sizeof layout->bounds.low);
    memcpy(layout->bounds.high, bounds->items[1].numbers, sizeof layout->bounds.high);
    vfr_box_clip(&layout->bounds, &VFR_WHOLE_WORLD);
    return check_cell(layout->cell, layout->site, machine->error);
}

static void append_piece(char *message, size_t size, const Value *piece) {
    size_t used = strlen(message);
    const double *n = piece->numbers;
    message += used, size -= used;
    switch (piece->kind) {
    case VALUE_TEXT: snprintf(message, size, "%s", piece->text); break;
    case VALUE_NUMBER: snprintf(message, size, "%.6g", n[0]); break;
    case VALUE_PAIR: snprintf(message, size, "(%.9g, %.9g)", n[0], n[1]); break;
    case VALUE_TRIPLE: snprintf(message, size, "(%.9g, %.9g, %.9g)", n[0], n[1], n[2]); break;
    default: break;
    }
}

bool vfr_machine_fail(Machine *machine, const VfrLayoutNode *node, const Value *pieces) {
    char message[sizeof machine->error->message] = "";
    for (uint32_t i = 0; i < node->child_count; i++) append_piece(message, sizeof message, &pieces[i]);
    machine->blamed = node->operand;
    return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT, "%s", message);
}

static int compare_features(const void *left, const void *right) {
    const VfrFeature *a = left, *b = right;
    if (a->stage != b->stage) return a->stage < b->stage ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

// Names live on the C stack while their scopes are open, so a call that waits takes copies.
static bool keep_naming(Machine *machine, const Naming **naming) {
    for (; *naming; machine->fuel--) {
        Naming *copy = vfr_arena_allocate(&machine->lists, 1, sizeof *copy);
        if (!copy) return VFR_FAIL_MEMORY(machine->error);
        *copy = **naming;
        *naming = copy;
        naming = &copy->outer;
    }
    return true;
}

bool vfr_machine_defer(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    if (!is_whole(operands, machine->phase + 1, PHASE_COUNT - 1))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a phase is a whole number after the present one, which is %u, and below %d",
                            machine->phase, PHASE_COUNT);
    Value list;
    Deferred call = {node,
                     vfr_machine_list(machine, node, operands + 1, node->child_count - 1, &list),
                     machine->naming,
                     machine->key,
                     vfr_machine_site(machine, node),
                     (uint32_t)operands->numbers[0]};
    machine->fuel -= (int64_t)sizeof call / 4;
    return call.arguments && keep_naming(machine, &call.naming) &&
           (VFR_PUSH(machine->allocator, machine->deferred, call) || VFR_FAIL_MEMORY(machine->error));
}

// What runs in a phase sees all that earlier phases made and nothing of its own, so the order of the
// declarations still does not matter.
static bool run_later_phases(Machine *machine) {
    for (machine->phase = 1; machine->phase < PHASE_COUNT; machine->phase++) {
        vfr_machine_deliver(machine);
        machine->earlier_features = machine->layout->features.count;

        for (size_t i = 0; i < machine->deferred.count; i++) {
            Deferred call = machine->deferred.items[i];
            size_t count = call.node->child_count - 1;
            Value result;
            if (call.phase != machine->phase) continue;
            machine->naming = call.naming;
            machine->key = call.key;
            machine->draws = 0;
            machine->user_site = call.user_site;
            if (!vfr_machine_push(machine, call.node, call.arguments, count) ||
                !vfr_machine_enter(machine, call.node, count, &result))
                return false;
        }
    }
    vfr_sort_markers(machine->layout);
    return true;
}

bool vfr_layout_run(VfrLayout *layout, const VfrModule *module, const VfrOverrides *overrides,
                    const VfrProber *prober, const VfrAllocator *allocator, VfrError *error) {
    static const VfrMaterial plain_rock = {
        "rock", {0.36f, 0.32f, 0.27f}, {0.36f, 0.32f, 0.27f}, 0.3f, .roughness = 0.85f};
    *layout = (VfrLayout){.seed = overrides->has_seed ? overrides->seed : 0,
                          .cell = overrides->cell != 0 ? overrides->cell : VFR_DEFAULT_CELL,
                          .bounds = VFR_WHOLE_WORLD,
                          .names.allocator = *allocator};
    if (!VFR_PUSH(allocator, layout->materials, plain_rock)) return VFR_FAIL_MEMORY(error);
    const VfrLayoutFunction *main = &module->functions[0];
    if (main->slot_count > 2ull * module->node_count)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "the compiled recipe has more names than it uses");
    Machine machine = {
        module, overrides, allocator, layout, error, prober, .lists.allocator = *allocator, .fuel = FUEL};
    machine.global_count = machine.frame_size = machine.stack.count = main->slot_count;
    machine.stack.capacity = main->slot_count + 1;
    machine.stack.items = vfr_allocate(allocator, machine.stack.capacity, sizeof(Value));
    Value result;
    bool done = machine.stack.items
                    ? vfr_machine_evaluate(&machine, main->root, &result) &&
                          check_cell(layout->cell, layout->site, error) && run_later_phases(&machine)
                    : VFR_FAIL_MEMORY(error);
    vfr_arena_free(&machine.lists);
    vfr_free(allocator, machine.stack.items);
    vfr_free(allocator, machine.values.items);
    vfr_free(allocator, machine.deferred.items);
    vfr_free(allocator, machine.letters.items);
    if (!done) return false;
    if (layout->features.count)
        qsort(layout->features.items, layout->features.count, sizeof(VfrFeature), compare_features);
    return true;
}

void vfr_layout_free(VfrLayout *layout, const VfrAllocator *allocator) {
    vfr_free(allocator, layout->features.items);
    vfr_free(allocator, layout->uniforms.items);
    vfr_free(allocator, layout->materials.items);
    vfr_free(allocator, layout->markers.items);
    vfr_free(allocator, layout->routes.items);
    vfr_free(allocator, layout->centre_lines.items);
    vfr_arena_free(&layout->names);
}
