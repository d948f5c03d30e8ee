// Makes features. Their prologues wait until a kernel has a batch of them, and then run with one in each
// lane.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

// Each shape that is placed earns more steps, so a large world can be laid out and an idle loop soon ends.
enum { STEPS_FOR_SHAPE = 4000, MAX_UNIFORMS = 1 << 25, MAX_BATCH_BYTES = 256 << 20, LANES = 32 };

typedef double Column[LANES];

typedef struct Batch {
    Column *arguments;
    const double **inputs; // the same
    void **outputs;        // room for the addresses of the prologue's
    uint32_t features[LANES];
    uint32_t count;
} Batch;

static bool is_nan(VfrScalar value, VfrType type) {
    return (type == VFR_WIDE && isnan(value.as_WIDE)) || (type == VFR_FLOAT && isnan(value.as_FLOAT));
}

// A NaN among the uniforms is harmless in a branch that is not taken, so this tries some points.
static bool is_nowhere_a_number(Machine *machine, const VfrProgram *point, const VfrScalar *uniforms) {
    VfrScalar *values = machine->scratch.items;
    bool suspect = false;
    for (uint32_t i = 0; i < point->invariant_length; i++) {
        const VfrInstruction *leaf = &point->code[i];
        if (leaf->op == VFR_OP_UNIFORM) suspect |= is_nan(uniforms[leaf->operands[0]], leaf->type);
        if (leaf->op == VFR_OP_CONSTANT) suspect |= is_nan(vfr_constant_value(leaf), leaf->type);
    }
    for (int corner = 0; suspect && corner < 8; corner++) {
        double position[3];
        for (int k = 0; k < 3; k++) position[k] = corner >> k & 1 ? VFR_WORLD_LIMIT : -VFR_WORLD_LIMIT;
        spend(machine, point->length);
        vfr_program_run(point, uniforms, &machine->layout->cell, position, values);
        suspect = isnan(values[point->outputs[0]].as_FLOAT);
    }
    return suspect;
}

// Spares nearly every batch the search above.
static bool reads_nan(const VfrProgram *point, void *const *columns, size_t count) {
    int found = 0;
    for (uint32_t i = 0; i < point->invariant_length; i++) {
        const VfrInstruction *leaf = &point->code[i];
        if (leaf->op == VFR_OP_CONSTANT) found |= is_nan(vfr_constant_value(leaf), leaf->type);
        if (leaf->op != VFR_OP_UNIFORM) continue;
        const float *floats = columns[leaf->operands[0]];
        const double *wides = columns[leaf->operands[0]];
        for (size_t lane = 0; leaf->type == VFR_FLOAT && lane < count; lane++)
            found |= isnan(floats[lane]) != 0;
        for (size_t lane = 0; leaf->type == VFR_WIDE && lane < count; lane++)
            found |= isnan(wides[lane]) != 0;
    }
    return found;
}

static void store_outputs(VfrLayout *layout, const VfrProgram *prologue, const Batch *batch) {
    VfrScalar *rows[LANES];
    uint32_t uniform_count = prologue->output_count - VFR_REACH_SIZE, count = batch->count;
    for (int k = 0; k < VFR_REACH_SIZE; k++) {
        const double *column = batch->outputs[uniform_count + k];
        for (uint32_t lane = 0; lane < count; lane++) {
            VfrBox *reach = &layout->reaches.items[batch->features[lane]];
            (k < 3 ? reach->low : reach->high)[k % 3] = column[lane];
        }
    }
    for (uint32_t lane = 0; lane < count; lane++)
        rows[lane] = layout->uniforms.items + layout->features.items[batch->features[lane]].first_uniform;
    for (uint32_t i = 0; i < uniform_count; i++) {
        VfrType type = prologue->code[prologue->outputs[i]].type;
        const char *column = batch->outputs[i];
        if (type == VFR_WIDE || type == VFR_WORD) {
            for (uint32_t lane = 0; lane < count; lane++) memcpy(&rows[lane][i], column + 8 * lane, 8);
        } else {
            for (uint32_t lane = 0; lane < count; lane++) {
                VfrScalar value = {0};
                memcpy(&value.as_INT, column + 4 * lane, 4);
                rows[lane][i] = value;
            }
        }
    }
}

static void run_batch(Machine *machine, uint32_t index) {
    VfrLayout *layout = machine->layout;
    Batch *batch = &machine->batches[index];
    const VfrKernel *kernel = &machine->module->kernels[index];
    const VfrRoutine *routine = &machine->module->prologues[index];
    const VfrProgram *point = &kernel->evaluators[VFR_POINT];
    size_t outputs = routine->program->output_count;
    for (size_t i = 0; i < outputs; i++) batch->outputs[i] = machine->scratch.items + i * LANES;
    VfrInterpret *interpret = VFR_PICK_VARIANT(vfr_interpret, vfr_instruction_set(0));
    interpret(routine, machine->scratch.items + outputs * LANES, NULL, NULL, batch->inputs, batch->outputs,
              (batch->count + VFR_MAX_LANES - 1) & -(size_t)VFR_MAX_LANES);
    store_outputs(layout, routine->program, batch);

    bool is_suspect = reads_nan(point, batch->outputs, batch->count);
    for (uint32_t lane = 0; is_suspect && lane < batch->count; lane++) {
        uint32_t serial = batch->features[lane];
        if ((!machine->nowhere_a_number || serial < machine->nowhere_a_number) &&
            is_nowhere_a_number(machine, point,
                                layout->uniforms.items + layout->features.items[serial].first_uniform))
            machine->nowhere_a_number = serial + 1;
    }
    batch->count = 0;
}

bool vfr_machine_settle(Machine *machine) {
    const VfrLayout *layout = machine->layout;
    for (uint32_t i = 0; machine->batches && i < machine->module->kernel_count; i++)
        if (machine->batches[i].count) run_batch(machine, i);
    machine->settled = layout->features.count;
    if (!machine->nowhere_a_number) return true;
    const VfrFeature *feature = &layout->features.items[machine->nowhere_a_number - 1];
    vfr_error_set(machine->error, VFR_ERROR_ARITHMETIC,
                  "with these arguments, `%s` is not a number (NaN) anywhere; look for a division by zero or "
                  "the square root of a negative",
                  machine->module->kernels[feature->kernel].name);
    machine->error->site = feature->site;
    return false;
}

// Takes the scratch for every kernel at once, as growing it would copy pages that are otherwise never
// touched.
static bool start_batches(Machine *machine) {
    const VfrModule *module = machine->module;
    size_t room = 0;
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const VfrRoutine *routine = &module->prologues[i];
        size_t columns = (size_t)routine->program->output_count * LANES;
        room = VFR_MAX(room, columns + vfr_routine_scratch_size(routine) / sizeof(VfrScalar));
        room = VFR_MAX(room, module->kernels[i].evaluators[VFR_POINT].length + 1);
    }
    if (VFR_RESERVE(machine->allocator, machine->scratch, room))
        machine->batches = vfr_arena_allocate(&machine->arena, module->kernel_count, sizeof(Batch));
    return machine->batches || VFR_FAIL_MEMORY(machine->error);
}

// NULL on failure.
static Batch *batch_for(Machine *machine, uint32_t index) {
    VfrArena *arena = &machine->arena;
    const VfrKernel *kernel = &machine->module->kernels[index];
    if (!machine->batches && !start_batches(machine)) return NULL;
    Batch *batch = &machine->batches[index];
    if (batch->arguments) return batch;
    if (arena->size > MAX_BATCH_BYTES)
        return (void)MACHINE_FAIL(machine, VFR_ERROR_LIMIT,
                                  "the recipe's kinds of shape have too many arguments"),
               NULL;
    batch->inputs = (const double **)vfr_arena_allocate(arena, kernel->argument_count, sizeof *batch->inputs);
    batch->outputs = (void **)vfr_arena_allocate(arena, kernel->prologue.output_count + VFR_REACH_SIZE,
                                                 sizeof *batch->outputs);
    batch->arguments = vfr_arena_allocate(arena, kernel->argument_count, sizeof(Column));
    if (!batch->inputs || !batch->outputs || !batch->arguments)
        return (void)VFR_FAIL_MEMORY(machine->error), NULL;
    for (uint32_t i = 0; i < kernel->argument_count; i++) batch->inputs[i] = batch->arguments[i];
    return batch;
}

static bool read_settings(Machine *machine, const uint32_t *operands, VfrFeature *feature) {
    double settings[7] = {0};
    for (uint32_t i = 0; i < vfr_setting_count(feature->role); i++)
        settings[i] = machine->registers[operands[i]].number;
    if (!is_whole(settings[0], 0, VFR_STAGE_COUNT - 1))
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT, "a stage is a whole number from 0 to %d, not %g",
                            VFR_STAGE_COUNT - 1, settings[0]);
    if (!is_whole(settings[1], feature->role == VFR_DEPOSIT ? 0 : -1,
                  (double)machine->layout->materials.count - 1))
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT, "there is no material %g", settings[1]);
    feature->stage = (uint32_t)settings[0];
    feature->material = settings[1] < 0 ? VFR_HOST_ROCK : (uint8_t)settings[1];
    if (feature->role != VFR_THIN) return true;
    const double *at = &settings[2];
    if (vfr_feature_is_air(feature) || !is_whole(settings[5], 3, VFR_MAX_SKIN_STEPS) ||
        !is_whole(settings[6], 1, VFR_MAX_SKIN_STEPS) || vfr_reaches_world_limit(&VFR_POINT_BOX(at)))
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT,
                            "a thin shape is rock within the world, with 3 to %d sides and 1 to %d rings",
                            VFR_MAX_SKIN_STEPS, VFR_MAX_SKIN_STEPS);
    memcpy(feature->anchor, at, sizeof feature->anchor);
    feature->sides = (uint16_t)settings[5];
    feature->rings = (uint16_t)settings[6];
    return true;
}

bool vfr_machine_place(Machine *machine, const VfrLayoutInstruction *instruction) {
    VfrLayout *layout = machine->layout;
    const VfrModule *module = machine->module;
    if (layout->features.count >= VFR_MAX_FEATURES || layout->uniforms.count > MAX_UNIFORMS)
        return MACHINE_FAIL(
            machine, VFR_ERROR_LIMIT,
            "a world may have %d shapes, with %d numbers between them, and this is one too many",
            VFR_MAX_FEATURES, MAX_UNIFORMS);
    VfrFeature feature = {.id = vfr_hash_mix(machine->key, machine->draws++),
                          .kernel = instruction->immediates[0],
                          .first_uniform = (uint32_t)layout->uniforms.count,
                          .serial = (uint32_t)layout->features.count,
                          .site = module->sites[vfr_machine_site(machine)],
                          .role = (uint8_t)instruction->immediates[1],
                          .name = vfr_machine_name(machine)};
    if (!feature.name) return false;
    const VfrKernel *kernel = &module->kernels[feature.kernel];
    Batch *batch =
        read_settings(machine, instruction->operands, &feature) ? batch_for(machine, feature.kernel) : NULL;
    if (!batch) return false;
    if (!VFR_RESERVE(machine->allocator, layout->uniforms,
                     layout->uniforms.count + kernel->prologue.output_count + 1) ||
        !VFR_RESERVE(machine->allocator, layout->reaches, layout->reaches.count + 1) ||
        !VFR_PUSH(machine->allocator, layout->features, feature))
        return VFR_FAIL_MEMORY(machine->error);
    layout->uniforms.count += kernel->prologue.output_count;
    layout->reaches.count++;
    machine->fuel += FUEL_FOR_STEP * STEPS_FOR_SHAPE;
    spend(machine, kernel->prologue.length / 16);

    const uint32_t *arguments = instruction->end - kernel->argument_count;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        batch->arguments[i][batch->count] = machine->registers[arguments[i]].number;
    batch->features[batch->count++] = feature.serial;
    if (batch->count == LANES) run_batch(machine, feature.kernel);
    return !machine->nowhere_a_number || vfr_machine_settle(machine);
}
