// Decodes a .vfr and checks every index in it. A failed read is sticky and yields zeros, so the
// code reads straight on and looks once, and no count can ask for more than the bytes could hold.
#include "runtime/base/hash.h"
#include "runtime/format/module.h"

typedef struct {
    const uint8_t *next, *end;
    VfrModule *module;
    VfrError *error;
    bool failed;
} Reader;

static void expect(Reader *reader, bool condition, const char *what) {
    if (condition || reader->failed) return;
    reader->failed = true;
    vfr_error_set(reader->error, VFR_ERROR_FORMAT, "the compiled recipe has an invalid %s", what);
}

static uint32_t read_number(Reader *reader) {
    uint64_t number = 0;
    for (int shift = 0; shift < 35 && !reader->failed && reader->next < reader->end; shift += 7) {
        uint8_t byte = *reader->next++;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128 && number <= UINT32_MAX) return (uint32_t)number;
    }
    expect(reader, false, "number");
    return 0;
}

static uint32_t read_below(Reader *reader, uint32_t end, const char *what) {
    uint32_t number = read_number(reader);
    expect(reader, number < end, what);
    return reader->failed ? 0 : number;
}

static void limit(Reader *reader, bool is_within, int most, const char *what) {
    if (is_within || reader->failed) return;
    reader->failed = true;
    vfr_error_set(reader->error, VFR_ERROR_LIMIT, "a compiled recipe may have %d %s", most, what);
}

static void *allocate(Reader *reader, size_t count, size_t item_size) {
    limit(reader, reader->module->arena.size + (uint64_t)count * item_size <= VFR_MAX_DECODED_MB << 20,
          VFR_MAX_DECODED_MB, "MB once it is decoded");
    void *items = reader->failed ? NULL : vfr_arena_allocate(&reader->module->arena, count, item_size);
    if (!items && !reader->failed) reader->failed = !VFR_FAIL_MEMORY(reader->error);
    return items;
}

// Reads a count, of items that take a byte or more each, and allocates them with one to spare.
static void *read_array(Reader *reader, uint32_t *count, size_t item_size) {
    *count = read_number(reader);
    expect(reader, *count <= (size_t)(reader->end - reader->next), "count");
    void *items = allocate(reader, *count + 1ull, item_size);
    if (!items) *count = 0;
    return items;
}

static const char *read_text(Reader *reader) {
    uint32_t length;
    char *text = read_array(reader, &length, 1);
    if (!text) return "";
    memcpy(text, reader->next, length);
    reader->next += length;
    return text;
}

static double read_constant(Reader *reader) {
    VfrScalar value = {.as_WORD = (uint64_t)read_number(reader) << 32};
    value.as_WORD |= read_number(reader);
    expect(reader, isfinite(value.as_WIDE), "constant");
    return value.as_WIDE;
}

static VfrProgram read_program(Reader *reader) {
    VfrProgram program = {.invariant_length = read_number(reader)};
    VfrInstruction *code = read_array(reader, &program.length, sizeof *code);
    for (uint32_t i = 0; i < program.length; i++) {
        code[i].op = (uint16_t)read_below(reader, VFR_OP_COUNT, "operation");
        code[i].type = (uint16_t)read_below(reader, VFR_TYPE_COUNT, "type");
        for (int k = 0; k < 3; k++) code[i].operands[k] = read_number(reader);
    }
    uint32_t *outputs = read_array(reader, &program.output_count, sizeof *outputs);
    for (uint32_t i = 0; i < program.output_count; i++) outputs[i] = read_number(reader);
    program.code = code;
    program.outputs = outputs;
    return program;
}

static VfrReach read_reach(Reader *reader, const VfrProgram *prologue) {
    VfrReach reach;
    for (int k = 0; k < VFR_REACH_SIZE; k++) {
        reach.corners[k] = read_below(reader, prologue->length, "reach");
        expect(reader, reader->failed || prologue->code[reach.corners[k]].type == VFR_WIDE, "reach");
    }
    return reach;
}

static void read_programs(Reader *reader, VfrModule *module) {
    module->programs = read_array(reader, &module->program_count, sizeof *module->programs);
    for (uint32_t i = 0; i < module->program_count && !reader->failed; i++) {
        VfrProgram program = module->programs[i] = read_program(reader);
        if (reader->failed || !program.code || !program.outputs) return;
        reader->failed = !vfr_scalar_program_verify(&program, VFR_MAX_PROGRAM_ARGUMENTS, reader->error);
        if (reader->failed) return;
        expect(reader, program.output_count == 1 && program.code[program.outputs[0]].type == VFR_WIDE,
               "program");
    }
    module->kernels = read_array(reader, &module->kernel_count, sizeof *module->kernels);
    limit(reader, module->kernel_count <= VFR_MAX_KERNELS, VFR_MAX_KERNELS, "kinds of shape");
    module->reaches = allocate(reader, module->kernel_count, sizeof *module->reaches);
    for (uint32_t i = 0; i < module->kernel_count && !reader->failed; i++) {
        VfrKernel *kernel = &module->kernels[i];
        kernel->name = read_text(reader);
        kernel->kind = read_below(reader, VFR_KERNEL_KINDS, "kind of kernel");
        kernel->argument_count = read_below(reader, VFR_MAX_PROGRAM_LENGTH, "argument count");
        kernel->prologue = read_program(reader);
        for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) kernel->evaluators[e] = read_program(reader);
        if (!reader->failed) reader->failed = !vfr_kernel_verify(kernel, reader->error);
        module->reaches[i] = read_reach(reader, &kernel->prologue);
    }
}

static void read_sites(Reader *reader, VfrModule *module) {
    module->sites = read_array(reader, &module->site_count, sizeof *module->sites);
    for (uint32_t i = 1; i <= module->site_count; i++) {
        VfrSite *site = &module->sites[i];
        site->file = read_below(reader, module->file_count, "file");
        site->line = read_number(reader);
        site->column = read_number(reader);
        site->length = read_number(reader);
    }
    module->site_count++;
}

static void read_parameters(Reader *reader, VfrModule *module) {
    module->parameters = read_array(reader, &module->parameter_count, sizeof *module->parameters);
    for (uint32_t i = 0; i < module->parameter_count; i++) {
        VfrDeclaredParameter *parameter = &module->parameters[i];
        parameter->name = read_text(reader);
        parameter->kind = read_below(reader, VFR_PARAMETER_BOOL + 1, "parameter");
        if (parameter->kind == VFR_PARAMETER_FIXED) continue;
        parameter->size = 1 + read_below(reader, parameter->kind == VFR_PARAMETER_BOOL ? 1 : 3, "parameter");
        for (int k = 0; k < 3; k++)
            parameter->exponents[k] =
                (int32_t)read_below(reader, 2 * VFR_EXPONENT_BIAS, "unit") - VFR_EXPONENT_BIAS;
        parameter->is_known = read_below(reader, 2, "parameter");
        for (uint32_t k = 0; parameter->is_known && k < parameter->size; k++)
            parameter->usual[k] = read_constant(reader);
    }
}

static void read_layout(Reader *reader, VfrModule *module) {
    module->register_count = read_number(reader);
    module->code = read_array(reader, &module->code_length, sizeof *module->code);
    for (uint32_t i = 0; i < module->code_length; i++) module->code[i] = read_number(reader);
    module->functions = read_array(reader, &module->function_count, sizeof *module->functions);
    for (uint32_t i = 0, start = 0; i < module->function_count; start += module->functions[i++].length) {
        VfrLayoutFunction *function = &module->functions[i];
        function->start = start;
        function->length = read_below(reader, module->code_length - start + 1, "function");
        function->first_argument = read_number(reader);
        function->argument_count = read_number(reader);
    }
    module->blames = read_array(reader, &module->blame_count, sizeof *module->blames);
    for (uint32_t i = 0; i < module->blame_count; i++) {
        module->blames[i].site = read_below(reader, module->site_count, "site");
        module->blames[i].parameter = read_number(reader);
    }
    if (!reader->failed) reader->failed = !vfr_code_verify(module, reader->error);
}

static void read_tables(Reader *reader, VfrModule *module) {
    module->name = read_text(reader);
    module->texts = (const char **)read_array(reader, &module->text_count, sizeof *module->texts);
    for (uint32_t i = 0; i < module->text_count; i++) module->texts[i] = read_text(reader);
    module->files = (const char **)read_array(reader, &module->file_count, sizeof *module->files);
    for (uint32_t i = 0; i < module->file_count; i++) module->files[i] = read_text(reader);
    module->constants = read_array(reader, &module->constant_count, sizeof *module->constants);
    for (uint32_t i = 0; i < module->constant_count; i++) module->constants[i] = read_constant(reader);
}

bool vfr_is_module(const void *bytes, size_t size) {
    return size >= VFR_MAGIC_SIZE && !memcmp(bytes, VFR_MAGIC, VFR_MAGIC_SIZE);
}

bool vfr_module_read(VfrModule *module, const void *bytes, size_t size, const VfrAllocator *allocator,
                     VfrError *error) {
    *module = (VfrModule){.arena.allocator = *allocator};
    if (!vfr_is_module(bytes, size))
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "this is not a compiled recipe");
    if (size <= VFR_MAGIC_SIZE + VFR_CHECKSUM_SIZE)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "the compiled recipe is cut off");
    const uint8_t *start = bytes;
    Reader reader = {start + VFR_MAGIC_SIZE, start + size - VFR_CHECKSUM_SIZE, module, error, false};
    XXH64_canonical_t checksum;
    memcpy(&checksum, reader.end, sizeof checksum);
    if (XXH64_hashFromCanonical(&checksum) != vfr_checksum(bytes, size - VFR_CHECKSUM_SIZE, 0))
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "the compiled recipe is damaged or cut off");
    uint32_t version = read_number(&reader);
    if (version != VFR_FORMAT_VERSION)
        return VFR_FAIL(error, VFR_ERROR_FORMAT,
                        "the compiled recipe has format %u, and this vfr reads format %d", version,
                        VFR_FORMAT_VERSION);
    read_tables(&reader, module);
    read_sites(&reader, module);
    read_parameters(&reader, module);
    read_programs(&reader, module);
    read_layout(&reader, module);
    expect(&reader, reader.next == reader.end, "ending");
    if (!reader.failed && !vfr_module_prepare(module)) reader.failed = !VFR_FAIL_MEMORY(error);
    if (reader.failed) vfr_module_free(module);
    return !reader.failed;
}

void vfr_module_free(VfrModule *module) {
    vfr_arena_free(&module->arena);
}
