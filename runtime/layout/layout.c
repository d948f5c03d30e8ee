// Starts a layout program, and carries out its effects: the world's settings, features and failures.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

#include <stdio.h>
#include <stdlib.h>

enum { FUEL = 100000000, MAX_UNIFORMS = 1 << 25 };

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

bool vfr_machine_place(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    VfrLayout *layout = machine->layout;
    const VfrKernel *kernel = &machine->module->kernels[node->operand];
    const VfrProgram *prologue = &kernel->prologue;
    double stage = operands[0].numbers[0];
    if (!(stage >= 0 && stage < VFR_STAGE_COUNT && stage == floor(stage)))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a stage is a whole number from 0 to %d, not %g", VFR_STAGE_COUNT - 1, stage);
    if (layout->features.count >= VFR_MAX_FEATURES || layout->uniforms.count > MAX_UNIFORMS)
        return MACHINE_FAIL(
            machine, node, VFR_ERROR_LIMIT,
            "a world may have %d shapes, with %d numbers between them, and this is one too many",
            VFR_MAX_FEATURES, MAX_UNIFORMS);
    VfrFeature feature = {vfr_hash_mix(machine->key, machine->draws++), node->operand, (uint32_t)stage,
                          (uint32_t)layout->uniforms.count, vfr_machine_site(machine, node)};
    size_t room = 1 + VFR_MAX(prologue->length, kernel->evaluators[VFR_POINT].length);
    if (!VFR_PUSH(machine->allocator, layout->features, feature) ||
        !VFR_RESERVE(machine->allocator, layout->uniforms,
                     layout->uniforms.count + prologue->output_count + 1) ||
        !VFR_RESERVE(machine->allocator, machine->values, room + kernel->argument_count))
        return VFR_FAIL_MEMORY(machine->error);

    VfrScalar *values = machine->values.items, *uniforms = layout->uniforms.items + feature.first_uniform;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        values[room + i].as_WIDE = operands[1 + i].numbers[0];
    vfr_program_run(prologue, values + room, NULL, NULL, values);
    machine->fuel -= prologue->length / 4;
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

bool vfr_machine_set_world(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    const Value *bounds = &operands[2];
    if (operands[0].kind != VALUE_NUMBER || operands[1].kind != VALUE_NUMBER || bounds->kind != VALUE_LIST ||
        bounds->count != 2 || bounds->items[0].kind != VALUE_TRIPLE ||
        bounds->items[1].kind != VALUE_TRIPLE ||
        !(operands[0].numbers[0] >= 0 && operands[0].numbers[0] <= VFR_MOST_SEED))
        return MACHINE_MALFORMED(machine, node);
    VfrLayout *layout = machine->layout;
    if (machine->seed_is_used || layout->site.line)
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a recipe has one world, and its settings cannot be random, as it sets the seed");
    layout->site = vfr_machine_site(machine, node);
    if (!machine->overrides->has_seed) layout->seed = (uint64_t)operands[0].numbers[0];
    if (machine->overrides->cell == 0) layout->cell = operands[1].numbers[0];
    memcpy(layout->bounds.low, bounds->items[0].numbers, sizeof layout->bounds.low);
    memcpy(layout->bounds.high, bounds->items[1].numbers, sizeof layout->bounds.high);
    vfr_box_clip(&layout->bounds, &VFR_WHOLE_WORLD);
    return true;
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

// Features with equal keys in every part are interchangeable, so any sort gives the same world.
static int compare_features(const void *left, const void *right) {
    const VfrFeature *a = left, *b = right;
    if (a->stage != b->stage) return a->stage < b->stage ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    if (a->first_uniform != b->first_uniform) return a->first_uniform < b->first_uniform ? -1 : 1;
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

bool vfr_layout_run(VfrLayout *layout, const VfrModule *module, const VfrOverrides *overrides,
                    const VfrAllocator *allocator, VfrError *error) {
    *layout = (VfrLayout){.seed = overrides->has_seed ? overrides->seed : 0,
                          .cell = overrides->cell != 0 ? overrides->cell : VFR_DEFAULT_CELL,
                          .bounds = VFR_WHOLE_WORLD};
    const VfrLayoutFunction *main = &module->functions[0];
    if (main->slot_count > 2ull * module->node_count)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "the compiled recipe has more names than it uses");
    Machine machine = {module,      overrides, allocator, layout, error, .lists.allocator = *allocator,
                       .fuel = FUEL};
    machine.global_count = machine.frame_size = machine.stack.count = main->slot_count;
    machine.stack.capacity = main->slot_count + 1;
    machine.stack.items = vfr_allocate(allocator, machine.stack.capacity, sizeof(Value));
    Value result;
    bool done =
        machine.stack.items ? vfr_machine_evaluate(&machine, main->root, &result) : VFR_FAIL_MEMORY(error);
    vfr_arena_free(&machine.lists);
    vfr_free(allocator, machine.stack.items);
    vfr_free(allocator, machine.values.items);
    if (!done) return false;
    if (!(layout->cell >= VFR_LEAST_CELL && layout->cell <= VFR_MOST_CELL)) {
        vfr_error_set(error, VFR_ERROR_REQUIREMENT, "the cell must be from %g mm to %g m, but is %g m",
                      VFR_LEAST_CELL * 1000, VFR_MOST_CELL, layout->cell);
        error->site = layout->site;
        return false;
    }
    if (layout->features.count)
        qsort(layout->features.items, layout->features.count, sizeof(VfrFeature), compare_features);
    return true;
}

void vfr_layout_free(VfrLayout *layout, const VfrAllocator *allocator) {
    vfr_free(allocator, layout->features.items);
    vfr_free(allocator, layout->uniforms.items);
}
