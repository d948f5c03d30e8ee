// The layout interpreter: walks the tree, paying fuel for each step so that every program ends.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

enum { MAX_DEPTH = 2000, MAX_LIST_LENGTH = 1000000, MAX_VALUE_BYTES = 512 << 20 };

// What is rare stays out of the dispatching function, whose frame is then small and quick to set up.
#ifdef __GNUC__
#define NEVER_INLINE static __attribute__((noinline))
#else
#define NEVER_INLINE static
#endif

static bool is_numeric(const Value *value) {
    return value->kind >= VALUE_NUMBER && value->kind <= VALUE_TRIPLE;
}

static uint32_t child(const Machine *machine, const VfrLayoutNode *node, uint32_t index) {
    return machine->module->children[node->first_child + index];
}

VfrSite vfr_machine_site(const Machine *machine, const VfrLayoutNode *node) {
    return node->site.line ? node->site : machine->user_site;
}

// Pays for `count` more values, on the stack or in a list.
static bool afford(Machine *machine, const VfrLayoutNode *node, size_t count) {
    machine->fuel -= (int64_t)count;
    if ((machine->stack.count + count) * sizeof(Value) + machine->lists.size <= MAX_VALUE_BYTES) return true;
    return MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT,
                        "laying out the recipe needs more than %d MB of lists", MAX_VALUE_BYTES >> 20);
}

bool vfr_machine_push(Machine *machine, const VfrLayoutNode *node, const Value *values, size_t count) {
    size_t top = machine->stack.count;
    if (!count) return true;
    if (!afford(machine, node, count)) return false;
    if (!VFR_RESERVE(machine->allocator, machine->stack, top + count)) return VFR_FAIL_MEMORY(machine->error);
    Value *pushed = machine->stack.items + top;
    if (values) memcpy(pushed, values, count * sizeof *values);
    for (size_t i = 0; !values && i < count; i++) pushed[i].kind = VALUE_NOTHING;
    machine->stack.count += count;
    return true;
}

static bool list_fits(Machine *machine, const VfrLayoutNode *node, double count) {
    return count <= MAX_LIST_LENGTH ||
           MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT, "a list or loop may have %d items, but this has %.0f",
                        MAX_LIST_LENGTH, count);
}

Value *vfr_machine_list(Machine *machine, const VfrLayoutNode *node, const Value *from, size_t count,
                        Value *result) {
    if (!afford(machine, node, count)) return NULL;
    Value *items = vfr_arena_allocate(&machine->lists, count, sizeof *items);
    if (!items) return (void)VFR_FAIL_MEMORY(machine->error), NULL;
    if (from) memcpy(items, from, count * sizeof *items);
    *result = (Value){.kind = VALUE_LIST, .items = items, .count = count};
    return items;
}

static bool not_finite(Machine *machine, const VfrLayoutNode *node, VfrOp op, double a, double b) {
    if (op == VFR_OP_SQRT)
        return MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC,
                            "the square root of %g is not a number (NaN)", a);
    if (op == VFR_OP_DIVIDE && b == 0)
        return MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC, "this divides %g by zero, which gives %s", a,
                            a == 0 ? "no number (NaN)" : "infinity");
    return MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC, "the result is too large for a number");
}

// Comparisons give 1 or 0. Each case passes a constant, so that it compiles to its one operation.
VFR_ALWAYS_INLINE double apply_wide(unsigned op, double a, double b) {
    VfrScalar x = {.as_WIDE = a}, y = {.as_WIDE = b};
    switch (op) {
#define X(name, text, operands) \
    case VFR_OP_##name: \
        return VFR_OP_##name >= VFR_OP_LESS \
                   ? vfr_apply(VFR_FORM(VFR_OP_##name, VFR_BOOL, VFR_WIDE), x, y, y).as_BOOL != 0 \
                   : vfr_apply(VFR_FORM(VFR_OP_##name, VFR_WIDE, VFR_WIDE), x, y, y).as_WIDE;
        VFR_OPS(X)
#undef X
    default: return 0;
    }
}

// The only operation on what is not numeric.
static bool compare_texts(Machine *machine, const VfrLayoutNode *node, const Value *a, const Value *b,
                          Value *result) {
    if (node->detail != VFR_OP_EQUAL || a->kind != VALUE_TEXT || b->kind != VALUE_TEXT)
        return MACHINE_MALFORMED(machine, node);
    machine->fuel -= (int64_t)strlen(a->text) / 64;
    *result = number(!strcmp(a->text, b->text));
    return true;
}

// A number beside a vector stands for each component. The result may be the first operand.
static bool arithmetic(Machine *machine, const VfrLayoutNode *node, const Value *a, const Value *b,
                       Value *result) {
    unsigned a_size = a->kind, b_size = b->kind, size = VFR_MAX(a_size, b_size);
    if (!is_numeric(a) || !is_numeric(b) || (a_size != b_size && a_size != 1 && b_size != 1))
        return compare_texts(machine, node, a, b, result);
    for (unsigned k = size; k--;) {
        double x = a->numbers[a_size == 1 ? 0 : k], y = b->numbers[b_size == 1 ? 0 : k];
        result->numbers[k] = apply_wide(node->detail, x, y);
        if (!isfinite(result->numbers[k])) return not_finite(machine, node, node->detail, x, y);
    }
    result->kind = size;
    return true;
}

static bool reduce(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    const Value *list = &operands[0];
    if (list->kind != VALUE_LIST) return MACHINE_MALFORMED(machine, node);
    if (!list->count && node->child_count == 1)
        return MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC,
                            "an empty list has no least or greatest item");
    *result = list->count ? list->items[0] : operands[1];
    machine->fuel -= (int64_t)list->count;
    for (size_t i = 1; i < list->count; i++)
        if (!arithmetic(machine, node, result, &list->items[i], result)) return false;
    return true;
}

static bool run_program(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    const VfrProgram *program = &machine->module->programs[node->operand];
    VfrScalar arguments[VFR_MAX_PROGRAM_ARGUMENTS] = {{0}};
    for (uint32_t i = 0; i < node->child_count; i++) arguments[i].as_WIDE = operands[i].numbers[0];
    if (!VFR_RESERVE(machine->allocator, machine->values, program->length))
        return VFR_FAIL_MEMORY(machine->error);
    machine->fuel -= program->length / 4;
    vfr_program_run(program, arguments, NULL, NULL, machine->values.items);
    *result = number(machine->values.items[program->outputs[0]].as_WIDE);
    return isfinite(result->numbers[0]) || not_finite(machine, node, VFR_OP_COUNT, 0, 0);
}

static bool item(Machine *machine, const VfrLayoutNode *node, const Value *from, double index,
                 Value *result) {
    if (is_numeric(from) && index >= 0 && index < from->kind) {
        *result = number(from->numbers[(int)index]);
        return true;
    }
    if (from->kind != VALUE_LIST) return MACHINE_MALFORMED(machine, node);
    if (!(index >= 0 && index < (double)from->count && index == floor(index)))
        return MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC,
                            "there is no item %g in a list of %zu; items count from 0", index, from->count);
    *result = from->items[(size_t)index];
    return true;
}

static bool sequence(Machine *machine, const VfrLayoutNode *node, double low, double high, Value *result) {
    double first = -floor(-low), count = VFR_MAX(floor(high) - first + 1, 0);
    Value *items =
        list_fits(machine, node, count) ? vfr_machine_list(machine, node, NULL, (size_t)count, result) : NULL;
    for (size_t i = 0; items && i < result->count; i++) items[i] = number(first + (double)i);
    return items != NULL;
}

static bool all_numbers(const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i].kind != VALUE_NUMBER) return false;
    return true;
}

// The nodes that are a function of their children's values.
NEVER_INLINE bool combine(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    uint32_t count = node->child_count;
    switch (node->op) {

    case VFR_LAYOUT_REDUCE: return reduce(machine, node, operands, result);
    case VFR_LAYOUT_LIST: return vfr_machine_list(machine, node, operands, count, result) != NULL;

    case VFR_LAYOUT_FAIL: return vfr_machine_fail(machine, node, operands);
    case VFR_LAYOUT_WORLD: return vfr_machine_set_world(machine, node, operands);
    case VFR_LAYOUT_ITEM:
        if (operands[1].kind != VALUE_NUMBER) break;
        return item(machine, node, operands, operands[1].numbers[0], result);
    case VFR_LAYOUT_COUNT:
        if (operands[0].kind != VALUE_LIST) break;
        *result = number((double)operands[0].count);
        return true;
    case VFR_LAYOUT_VECTOR:
        if (!all_numbers(operands, count)) break;
        result->kind = count;
        for (uint32_t k = 0; k < count; k++) result->numbers[k] = operands[k].numbers[0];
        return true;
    case VFR_LAYOUT_SEQUENCE:
        if (!all_numbers(operands, count)) break;
        return sequence(machine, node, operands[0].numbers[0], operands[1].numbers[0], result);
    case VFR_LAYOUT_PROGRAM:
        if (!all_numbers(operands, count)) break;
        return run_program(machine, node, operands, result);
    case VFR_LAYOUT_PLACE:
        if (!all_numbers(operands + 1, count - 1)) break;
        return vfr_machine_place(machine, node, operands);
    case VFR_LAYOUT_DEFER: return vfr_machine_defer(machine, node, operands);
    default: return vfr_machine_serve(machine, node, operands, result);
    }
    return MACHINE_MALFORMED(machine, node);
}

// Field by field, since a wider read of fields that were just written stalls the processor.
VFR_ALWAYS_INLINE void copy_value(Value *to, const Value *from) {
    const volatile uint64_t *words = from->words;
    to->kind = from->kind;
    for (int k = 0; k < 3; k++) to->words[k] = words[k];
}

// Most nodes only read a local name, and are spared the call.
VFR_ALWAYS_INLINE bool evaluate_child(Machine *machine, const VfrLayoutNode *node, uint32_t index,
                                      Value *result) {
    uint32_t number = child(machine, node, index);
    const VfrLayoutNode *leaf = &machine->module->nodes[number];
    if (leaf->op != VFR_LAYOUT_LOCAL || leaf->operand >= machine->frame_size)
        return vfr_machine_evaluate(machine, number, result);
    machine->fuel--;
    copy_value(result, &machine->stack.items[machine->frame + leaf->operand]);
    return true;
}

static bool push_children(Machine *machine, const VfrLayoutNode *node) {
    size_t top = machine->stack.count;
    if (!vfr_machine_push(machine, node, NULL, node->child_count)) return false;
    for (uint32_t i = 0; i < node->child_count; i++) {
        Value value;
        if (!evaluate_child(machine, node, i, &value)) return false;
        copy_value(&machine->stack.items[top + i], &value);
    }
    return true;
}

// Moves a failed requirement from the call to the argument that it is about, following a
// parameter that is handed straight on.
static void blame_argument(Machine *machine, const VfrLayoutNode *call) {
    uint32_t blamed = machine->blamed;
    machine->blamed = 0;
    if (!blamed || (blamed += call->op == VFR_LAYOUT_DEFER) > call->child_count) return;
    const VfrLayoutNode *argument = &machine->module->nodes[child(machine, call, blamed - 1)];
    if (argument->site.line) machine->error->site = argument->site;
    if (argument->op == VFR_LAYOUT_LOCAL) machine->blamed = argument->operand + 1;
}

bool vfr_machine_enter(Machine *machine, const VfrLayoutNode *node, size_t count, Value *result) {
    const VfrLayoutFunction *function = &machine->module->functions[node->operand];
    size_t frame = machine->frame, frame_size = machine->frame_size, start = machine->stack.count - count;
    if (count > function->slot_count) return MACHINE_MALFORMED(machine, node);
    if (!vfr_machine_push(machine, node, NULL, function->slot_count - count)) return false;
    machine->frame = start;
    machine->frame_size = function->slot_count;
    if (!vfr_machine_evaluate(machine, function->root, result)) return blame_argument(machine, node), false;
    machine->frame = frame;
    machine->frame_size = frame_size;
    machine->stack.count = start;
    return true;
}

static bool call(Machine *machine, const VfrLayoutNode *node, Value *result) {
    VfrSite user_site = machine->user_site;
    machine->user_site = vfr_machine_site(machine, node);
    if (!push_children(machine, node) || !vfr_machine_enter(machine, node, node->child_count, result))
        return false;
    machine->user_site = user_site;
    return true;
}

NEVER_INLINE bool loop(Machine *machine, const VfrLayoutNode *node, Value *result) {
    Value list, value;
    if (!vfr_machine_evaluate(machine, child(machine, node, 0), &list)) return false;
    if (list.kind != VALUE_LIST || (uint64_t)node->operand + 1 >= machine->frame_size)
        return MACHINE_MALFORMED(machine, node);
    size_t top = machine->stack.count, slot = machine->frame + node->operand;
    for (size_t i = 0; i < list.count; i++) {
        machine->stack.items[slot] = list.items[i];
        machine->stack.items[slot + 1] = number((double)i);
        if (!vfr_machine_evaluate(machine, child(machine, node, 1), &value)) return false;
        if (node->detail == VFR_FOR_COLLECT && !vfr_machine_push(machine, node, &value, 1)) return false;
        if (node->detail != VFR_FOR_CONCATENATE) continue;
        if (value.kind != VALUE_LIST) return MACHINE_MALFORMED(machine, node);
        if (!vfr_machine_push(machine, node, value.items, value.count) ||
            !list_fits(machine, node, (double)(machine->stack.count - top)))
            return false;
    }
    return vfr_machine_list(machine, node, machine->stack.items + top, machine->stack.count - top, result) !=
           NULL;
}

NEVER_INLINE bool scope(Machine *machine, const VfrLayoutNode *node, Value *result) {
    Value name;
    if (!vfr_machine_evaluate(machine, child(machine, node, 0), &name)) return false;
    uint64_t key = machine->key, draws = machine->draws;
    if (name.kind == VALUE_TEXT) {
        size_t length = strlen(name.text);
        machine->fuel -= (int64_t)length / 64;
        machine->key = XXH3_64bits_withSeed(name.text, length, key);
    } else if (name.kind == VALUE_NUMBER) {
        machine->key = vfr_hash_mix(key, (VfrScalar){.as_WIDE = name.numbers[0] + 0.0}.as_WORD);
    } else {
        return MACHINE_MALFORMED(machine, node);
    }
    machine->draws = 0;
    const Naming *outer = machine->naming;
    Naming naming = {node->operand ? machine->module->texts[node->operand - 1] : NULL, outer};
    if (naming.name) machine->naming = &naming;
    bool done = vfr_machine_evaluate(machine, child(machine, node, 1), result);
    machine->naming = outer;
    machine->key = key;
    machine->draws = draws;
    return done;
}

VFR_ALWAYS_INLINE bool evaluate_node(Machine *machine, const VfrLayoutNode *node, Value *result) {
    const VfrModule *module = machine->module;
    size_t top = machine->stack.count;
    Value other;
    switch (node->op) {
    case VFR_LAYOUT_NUMBER:
        result->kind = node->detail;
        for (int k = 0; k < node->detail; k++) result->numbers[k] = module->constants[node->operand + k];
        return true;
    case VFR_LAYOUT_TEXT:
        *result = (Value){.kind = VALUE_TEXT, .text = module->texts[node->operand]};
        return true;
    case VFR_LAYOUT_LOCAL:
        if (node->operand >= machine->frame_size) return MACHINE_MALFORMED(machine, node);
        *result = machine->stack.items[machine->frame + node->operand];
        return true;
    case VFR_LAYOUT_GLOBAL:
        if (node->operand >= VFR_MIN(machine->global_count, top)) return MACHINE_MALFORMED(machine, node);
        *result = machine->stack.items[node->operand];
        return true;
    case VFR_LAYOUT_RANDOM: {
        uint64_t bits = vfr_hash_mix(vfr_hash_mix(machine->key, machine->layout->seed), machine->draws++);
        machine->seed_is_used = true;
        *result = number((double)(bits >> 11) * 0x1p-53);
        return true;
    }
    case VFR_LAYOUT_BLOCK:
        for (uint32_t i = 0; i < node->child_count; i++)
            if (!vfr_machine_evaluate(machine, child(machine, node, i), result)) return false;
        return true;
    case VFR_LAYOUT_IF:
        if (!vfr_machine_evaluate(machine, child(machine, node, 0), result)) return false;
        if (result->kind != VALUE_NUMBER) return MACHINE_MALFORMED(machine, node);
        return vfr_machine_evaluate(machine, child(machine, node, result->numbers[0] != 0 ? 1 : 2), result);
    case VFR_LAYOUT_ARITHMETIC:
        return evaluate_child(machine, node, 0, result) &&
               (node->child_count == 1 || evaluate_child(machine, node, 1, &other)) &&
               arithmetic(machine, node, result, node->child_count == 1 ? result : &other, result);
    case VFR_LAYOUT_MEMBER:
        if (!evaluate_child(machine, node, 0, &other)) return false;
        if (other.kind != VALUE_LIST || node->operand >= other.count)
            return item(machine, node, &other, node->operand, result);
        return copy_value(result, &other.items[node->operand]), true;
    case VFR_LAYOUT_STORE:
        if (node->operand >= machine->frame_size) return MACHINE_MALFORMED(machine, node);
        if (!evaluate_child(machine, node, 0, &other)) return false;
        return copy_value(&machine->stack.items[machine->frame + node->operand], &other), true;
    case VFR_LAYOUT_CALL: return call(machine, node, result);
    case VFR_LAYOUT_FOR: return loop(machine, node, result);
    case VFR_LAYOUT_SCOPE: return scope(machine, node, result);
    default:
        return push_children(machine, node) && combine(machine, node, machine->stack.items + top, result);
    }
}

bool vfr_machine_evaluate(Machine *machine, uint32_t index, Value *result) {
    const VfrLayoutNode *node = &machine->module->nodes[index];
    if (--machine->fuel < 0) return MACHINE_OUT_OF_FUEL(machine, node);
    if (++machine->depth > MAX_DEPTH)
        return MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT, "calls and expressions nest more than %d deep",
                            MAX_DEPTH);
    size_t top = machine->stack.count;
    *result = (Value){0};
    bool done = evaluate_node(machine, node, result);
    machine->stack.count = top;
    machine->depth--;
    return done;
}
