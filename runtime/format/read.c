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

static uint32_t read_below(Reader *reader, uint32_t limit, const char *what) {
    uint32_t number = read_number(reader);
    expect(reader, number < limit, what);
    return reader->failed ? 0 : number;
}

// Reads a count, of items that take a byte or more each, and allocates them with one to spare.
static void *read_array(Reader *reader, uint32_t *count, size_t item_size) {
    *count = read_number(reader);
    expect(reader, *count <= (size_t)(reader->end - reader->next), "count");
    void *items =
        reader->failed ? NULL : vfr_arena_allocate(&reader->module->arena, *count + 1ull, item_size);
    if (items) return items;
    if (!reader->failed) reader->failed = !VFR_FAIL_MEMORY(reader->error);
    *count = 0;
    return NULL;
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

static void read_programs(Reader *reader, VfrModule *module) {
    module->programs = read_array(reader, &module->program_count, sizeof *module->programs);
    for (uint32_t i = 0; i < module->program_count && !reader->failed; i++) {
        VfrProgram program = module->programs[i] = read_program(reader);
        if (reader->failed) return;
        reader->failed = !vfr_scalar_program_verify(&program, VFR_MAX_PROGRAM_ARGUMENTS, reader->error);
        if (reader->failed) return;
        expect(reader, program.output_count == 1 && program.code[program.outputs[0]].type == VFR_WIDE,
               "program");
    }
    module->kernels = read_array(reader, &module->kernel_count, sizeof *module->kernels);
    for (uint32_t i = 0; i < module->kernel_count && !reader->failed; i++) {
        VfrKernel *kernel = &module->kernels[i];
        kernel->name = read_text(reader);
        kernel->argument_count = read_below(reader, VFR_MAX_PROGRAM_LENGTH, "argument count");
        kernel->prologue = read_program(reader);
        for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) kernel->evaluators[e] = read_program(reader);
        if (!reader->failed) reader->failed = !vfr_kernel_verify(kernel, reader->error);
    }
}

// Slots depend on which function is running, so the layout checks those as it goes.
static bool node_is_valid(const VfrModule *module, const VfrLayoutNode *node) {
    static const uint32_t child_limits[][2] = {
#define X(name, least, most) {least, most},
        VFR_LAYOUT_OPS(X)
#undef X
    };
    if (node->child_count < child_limits[node->op][0] || node->child_count > child_limits[node->op][1])
        return false;
    switch (node->op) {
    case VFR_LAYOUT_NUMBER:
        return node->detail >= 1 && node->detail <= 3 &&
               (uint64_t)node->operand + node->detail <= module->constant_count;
    case VFR_LAYOUT_TEXT: return node->operand < module->text_count;
    case VFR_LAYOUT_SCOPE: return node->operand <= module->text_count;
    case VFR_LAYOUT_DEFER:
    case VFR_LAYOUT_CALL: return node->operand < module->function_count;
    case VFR_LAYOUT_PROGRAM: return node->operand < module->program_count;
    case VFR_LAYOUT_ARITHMETIC:
    case VFR_LAYOUT_REDUCE: return node->detail >= VFR_OP_ADD && node->detail <= VFR_OP_EQUAL;
    case VFR_LAYOUT_FOR: return node->detail <= VFR_FOR_CONCATENATE;
    case VFR_LAYOUT_PLACE:
        return node->detail < VFR_ROLE_COUNT && node->operand < module->kernel_count &&
               node->child_count == 1 + module->kernels[node->operand].argument_count;
    default: return true;
    }
}

static void read_layout(Reader *reader, VfrModule *module) {
    module->functions = read_array(reader, &module->function_count, sizeof *module->functions);
    for (uint32_t i = 0; i < module->function_count; i++) {
        module->functions[i].root = read_number(reader);
        module->functions[i].slot_count = read_number(reader);
    }
    uint32_t child_count, used = 0;
    module->children = read_array(reader, &child_count, sizeof *module->children);
    module->nodes = read_array(reader, &module->node_count, sizeof *module->nodes);
    for (uint32_t i = 0; i < module->node_count && !reader->failed; i++) {
        VfrLayoutNode *node = &module->nodes[i];
        node->op = (uint8_t)read_below(reader, VFR_LAYOUT_OP_COUNT, "layout operation");
        node->detail = (uint8_t)read_below(reader, 256, "layout operation");
        node->operand = read_number(reader);
        node->first_child = used;
        node->child_count = read_below(reader, child_count - used + 1, "child count");
        for (uint32_t k = 0; k < node->child_count; k++)
            module->children[used++] = i - 1 - read_below(reader, i, "child");
        node->site.line = read_number(reader);
        if (node->site.line) {
            node->site.file = read_below(reader, module->file_count, "file");
            node->site.column = read_number(reader);
            node->site.length = read_number(reader);
        }
        expect(reader, node_is_valid(module, node), "layout node");
    }
    expect(reader, module->function_count > 0, "layout");
    for (uint32_t i = 0; i < module->function_count; i++)
        expect(reader, module->functions[i].root < module->node_count, "function");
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
    if (XXH64_hashFromCanonical(&checksum) != XXH3_64bits(bytes, size - VFR_CHECKSUM_SIZE))
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "the compiled recipe is damaged or cut off");
    uint32_t version = read_number(&reader);
    if (version != VFR_FORMAT_VERSION)
        return VFR_FAIL(error, VFR_ERROR_FORMAT,
                        "the compiled recipe has format %u, and this vfr reads format %d", version,
                        VFR_FORMAT_VERSION);
    read_tables(&reader, module);
    read_programs(&reader, module);
    read_layout(&reader, module);
    expect(&reader, reader.next == reader.end, "ending");
    if (reader.failed) vfr_module_free(module);
    return !reader.failed;
}

void vfr_module_free(VfrModule *module) {
    vfr_arena_free(&module->arena);
}
