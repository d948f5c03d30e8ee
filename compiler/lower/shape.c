// Evaluates a shape's typed body with graph nodes for numbers. What comes from the layout stays unread
// until it is used, so a kernel's arguments are only the numbers that it needs.
#include "compiler/lower/shape.h"

#include "compiler/derive/derive.h"
#include "compiler/graph/build.h"
#include "compiler/graph/reach.h"
#include "compiler/lower/motion.h"
#include "compiler/lower/numbers.h"

enum { MAX_STEPS = 1000000, MAX_NODES = 30000, MAX_NOISES = 200, MAX_DEPTH = 2000 };

typedef struct Value {
    int size; // of `refs`; 0 for a list, a record or a text
    Ref refs[3];
    size_t count; // of `items`
    struct Value **items;
    const ValuePath *path; // while it is unread
    const Type *type;      // likewise
} Value;

typedef struct {
    Session *session;
    Arena *scratch;
    Graph graph;
    LIST(const ValuePath *) arguments;
    Table globals;
    Span use; // the innermost place outside the standard library
    int64_t steps_left;
    int depth;
    VfrKernelKind kind;
    size_t smooth_count; // of the graph's nodes, that are known to be fit for motion
    bool failed;
} Lowering;

static Value *lower(Lowering *lowering, Value **slots, const Expr *expr);

static Value *fail(Lowering *lowering, DiagnosticCode code, const char *message, const char *hint) {
    if (!lowering->failed)
        diagnose(&lowering->session->diagnostics, code, lowering->use, "%s", message)->hint = hint;
    lowering->failed = true;
    return NULL;
}

static Value *too_complex(Lowering *lowering) {
    return fail(lowering, E_LIMIT, "this shape has too many parts to compile",
                "place the parts as features of their own, with `for`");
}

static Value *of_unknown_length(Lowering *lowering) {
    return fail(lowering, E_NOT_CONSTANT, "the length of a list in a shape must be known to the compiler",
                "take it from a parameter of type `count`");
}

static Value *make_list(Lowering *lowering, double count) {
    if (count > (double)lowering->steps_left) return too_complex(lowering);
    Value *list = NEW(lowering->scratch, Value);
    list->count = (size_t)count;
    list->items = NEW_ARRAY(lowering->scratch, Value *, list->count);
    lowering->steps_left -= (int64_t)count;
    return list;
}

static Value *make_scalar(Lowering *lowering, Ref ref) {
    Value *value = NEW(lowering->scratch, Value);
    *value = (Value){1, .refs = {ref}};
    return value;
}

static const ValuePath *extend_path(Lowering *lowering, ValuePath path) {
    return arena_copy(&lowering->session->arena, &path, sizeof path);
}

static Value *make_unread(Lowering *lowering, const Type *type, ValuePath path) {
    Value *value = NEW(lowering->scratch, Value);
    *value = (Value){.path = extend_path(lowering, path), .type = type};
    return value;
}

static Ref add_argument(Lowering *lowering, const ValuePath *path) {
    APPEND(&lowering->session->arena, lowering->arguments, path);
    return graph_argument(&lowering->graph, (uint32_t)lowering->arguments.count - 1);
}

// Reads one level of a value from the layout.
static Value *read(Lowering *lowering, Value *value) {
    if (!value || !value->path) return value;
    Graph *g = &lowering->graph;
    const Type *type = value->type;
    const ValuePath *path = value->path;
    value->path = NULL;
    if (type->kind == TYPE_COUNT)
        *value = *make_scalar(lowering, graph_real(g, VFR_WIDE, (double)type->length));
    if (type->kind == TYPE_BOOL)
        *value = *make_scalar(lowering, ir_less(g, graph_real(g, VFR_WIDE, 0), add_argument(lowering, path)));
    for (uint32_t k = 0; k < type->size; k++)
        value->refs[value->size++] = add_argument(
            lowering, type->size == 1 ? path : extend_path(lowering, (ValuePath){path, k, false}));
    if (type->kind != TYPE_RECORD && type->kind != TYPE_RANGE && !type_is_list(type)) return value;
    if (type->length == UNKNOWN_LENGTH) return of_unknown_length(lowering);
    Value *list = make_list(lowering, type->kind == TYPE_RECORD ? (double)type->function->members.count
                                                                : (double)type->length);
    for (uint32_t i = 0; list && i < list->count; i++)
        list->items[i] = make_unread(lowering, type_member(type, i), (ValuePath){path, i, false});
    return list ? *value = *list, value : NULL;
}

static Value *lower_read(Lowering *lowering, Value **slots, const Expr *expr) {
    return read(lowering, lower(lowering, slots, expr));
}

static Value *combine(Lowering *lowering, Operator operation, PointRole role, const Value *a,
                      const Value *b) {
    Value *result = NEW(lowering->scratch, Value);
    result->size = b && b->size > a->size ? b->size : a->size;
    for (int k = 0; k < result->size; k++)
        result->refs[k] = lower_arithmetic(&lowering->graph, operation, role, a->refs[a->size > 1 ? k : 0],
                                           b ? b->refs[b->size > 1 ? k : 0] : 0);
    return result;
}

static Value *choose(Lowering *lowering, const Type *type, Ref condition, Value *yes, Value *no) {
    if (yes == no) return yes;
    if (!read(lowering, yes) || !read(lowering, no)) return NULL;
    if (yes->count != no->count) return of_unknown_length(lowering);
    Value *result = make_list(lowering, (double)yes->count);
    for (size_t i = 0; result && i < result->count; i++)
        if (!(result->items[i] =
                  choose(lowering, type_member(type, i), condition, yes->items[i], no->items[i])))
            return NULL;
    for (int k = 0; result && k < yes->size; k++)
        result->refs[result->size++] =
            lower_choice(&lowering->graph, type->is_point, condition, yes->refs[k], no->refs[k]);
    return result;
}

static Value *lower_if(Lowering *lowering, Value **slots, const Expr *expr) {
    // A requirement is for the layout, which sees it where the shape is made.
    if (expr->type->kind == TYPE_NOTHING) return make_list(lowering, 0);
    Value *condition = lower_read(lowering, slots, expr->children[0]);
    double known;
    if (!condition) return NULL;
    if (graph_value(&lowering->graph, condition->refs[0], &known))
        return lower(lowering, slots, expr->children[known != 0 ? 1 : 2]);
    Value *yes = lower(lowering, slots, expr->children[1]), *no = lower(lowering, slots, expr->children[2]);
    return yes && no ? choose(lowering, expr->type, condition->refs[0], yes, no) : NULL;
}

static Value *lower_call(Lowering *lowering, Value **slots, const Expr *expr) {
    Value *frame = make_list(lowering, expr->function->slot_count);
    for (uint32_t i = 0; frame && i < expr->count; i++)
        if (!(frame->items[i] = lower(lowering, slots, expr->children[i]))) return NULL;
    return frame ? lower(lowering, frame->items, expr->function->body) : NULL;
}

static Value *lower_loop(Lowering *lowering, Value **slots, const Expr *expr) {
    const Value *list = lower_read(lowering, slots, expr->children[0]);
    LIST(Value *) items = {0};
    for (size_t i = 0; list && i < list->count; i++) {
        slots[expr->slot] = list->items[i];
        Value *turn = lower(lowering, slots, expr->children[1]);
        if (expr->detail == LOOP_CONCATENATE) turn = read(lowering, turn);
        if (!turn) return NULL;
        if (expr->detail == LOOP_COLLECT) APPEND(lowering->scratch, items, turn);
        for (size_t k = 0; expr->detail == LOOP_CONCATENATE && k < turn->count; k++, lowering->steps_left--)
            APPEND(lowering->scratch, items, turn->items[k]);
    }
    Value *result = list ? make_list(lowering, 0) : NULL;
    if (result) result->items = items.items, result->count = items.count;
    return result;
}

static Value *sequence(Lowering *lowering, Ref first, Ref last) {
    double low, high;
    if (!graph_value(&lowering->graph, first, &low) || !graph_value(&lowering->graph, last, &high))
        return of_unknown_length(lowering);
    Value *list = make_list(lowering, fmax(floor(high) - ceil(low) + 1, 0));
    for (size_t i = 0; list && i < list->count; i++)
        list->items[i] = make_scalar(lowering, graph_real(&lowering->graph, VFR_WIDE, ceil(low) + (double)i));
    return list;
}

// An index that is not constant takes the nearest item, by a chain of choices.
static Value *item(Lowering *lowering, const Type *type, const Value *list, Ref index) {
    Graph *g = &lowering->graph;
    double known;
    bool is_known = graph_value(g, index, &known);
    if (!list->count || (is_known && !(known >= 0 && known < (double)list->count && known == floor(known))))
        return fail(lowering, E_ARITHMETIC, "this index is outside its list", "items count from 0");
    if (is_known) return list->items[(size_t)known];
    Value *result = list->items[0];
    for (size_t i = 1; result && i < list->count; i++)
        result = choose(lowering, type, ir_less(g, ir_like(g, index, (double)i - 0.5), index), list->items[i],
                        result);
    return result;
}

static Value *reduce(Lowering *lowering, const Expr *expr, Value *const *operands) {
    const Value *list = operands[0];
    if (!list->count && expr->count == 1)
        return fail(lowering, E_ARITHMETIC, "an empty list has no least or greatest item", NULL);
    Value *result = list->count ? read(lowering, list->items[0]) : operands[1];
    for (size_t i = 1; i < list->count; i++, lowering->steps_left--)
        result = combine(lowering, expr->detail, ON_QUANTITIES, result, read(lowering, list->items[i]));
    return result;
}

static PointRole point_role(const Expr *expr) {
    if (expr->detail != OPERATOR_ADD && expr->detail != OPERATOR_SUBTRACT) return ON_QUANTITIES;
    bool first = expr->children[0]->type->is_point, second = expr->children[1]->type->is_point;
    if (first && second) return expr->detail == OPERATOR_SUBTRACT ? BETWEEN_POINTS : ON_QUANTITIES;
    return first || (second && expr->detail == OPERATOR_ADD) ? GIVES_POINT : ON_QUANTITIES;
}

// The expressions that are a function of their children's values.
static Value *lower_operation(Lowering *lowering, Value **slots, const Expr *expr) {
    Value absent = {0}, *operands[4] = {&absent, &absent, &absent, &absent};
    Ref refs[4] = {0};
    for (uint32_t i = 0; i < expr->count; i++) {
        if (!(operands[i] = lower_read(lowering, slots, expr->children[i]))) return NULL;
        refs[i] = operands[i]->refs[0];
    }
    Value *result = make_scalar(lowering, 0);
    switch (expr->kind) {
    case EXPR_ARITHMETIC:
        if (expr->children[0]->type->kind == TYPE_TEXT)
            return fail(lowering, E_NOT_CONSTANT, "texts cannot be compared inside a shape",
                        "compare them outside the shape, and pass in a `bool`");
        return combine(lowering, expr->detail, point_role(expr), operands[0],
                       expr->count > 1 ? operands[1] : NULL);
    case EXPR_MEMBER:
        return operands[0]->items && !operands[0]->size
                   ? operands[0]->items[expr->slot]
                   : make_scalar(lowering, operands[0]->refs[expr->slot]);
    case EXPR_ITEM: return item(lowering, expr->type, operands[0], refs[1]);
    case EXPR_SEQUENCE: return sequence(lowering, refs[0], refs[1]);
    case EXPR_REDUCE: return reduce(lowering, expr, operands);
    case EXPR_INTRINSIC:
        if (reads_time(expr->detail) && !vfr_moves_rock(lowering->kind))
            return fail(lowering, E_MOTION, TIME_IS_FOR_MOTION, NULL);
        result->refs[0] = (lowering->kind == VFR_KERNEL_OF_SHAPE ? lower_intrinsic : lower_motion_intrinsic)(
            &lowering->graph, expr->detail, refs);
        break;
    case EXPR_COUNT:
        result->refs[0] = graph_real(&lowering->graph, VFR_WIDE, (double)operands[0]->count);
        break;
    default: *result = (Value){(int)expr->count, .refs = {refs[0], refs[1], refs[2]}};
    }
    return result;
}

static Value *lower_constant(Lowering *lowering, const Expr *expr) {
    Graph *g = &lowering->graph;
    if (expr->type->kind == TYPE_BOOL)
        return make_scalar(lowering, graph_mask(g, VFR_BOOL, expr->numbers[0] != 0));
    Value *value = make_scalar(lowering, 0);
    value->size = expr->type->size ? expr->type->size : 1;
    for (int k = 0; k < value->size; k++) value->refs[k] = graph_real(g, VFR_WIDE, expr->numbers[k]);
    return value;
}

static Value *lower_by_kind(Lowering *lowering, Value **slots, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NUMBER: return lower_constant(lowering, expr);
    case EXPR_TEXT: return make_list(lowering, 0);
    case EXPR_LOCAL: return slots[expr->slot];
    case EXPR_GLOBAL: {
        TableEntry *entry =
            table_enter(&lowering->globals, lowering->scratch, &expr->slot, sizeof expr->slot);
        if (!entry->pointer)
            entry->pointer = make_unread(lowering, expr->type, (ValuePath){NULL, expr->slot, true});
        return entry->pointer;
    }
    case EXPR_STORE: return slots[expr->slot] = lower(lowering, slots, expr->children[0]);
    case EXPR_BLOCK:
    case EXPR_LIST: {
        Value *list = make_list(lowering, expr->count);
        for (uint32_t i = 0; list && i < expr->count; i++)
            if (!(list->items[i] = lower(lowering, slots, expr->children[i]))) return NULL;
        return list && expr->kind == EXPR_BLOCK && expr->count ? list->items[expr->count - 1] : list;
    }
    case EXPR_IF: return lower_if(lowering, slots, expr);
    case EXPR_CALL: return lower_call(lowering, slots, expr);
    case EXPR_FOR: return lower_loop(lowering, slots, expr);
    case EXPR_RANDOM:
        return fail(lowering, E_NOT_CONSTANT, "a random number cannot be drawn inside a shape",
                    "pass it in as an argument, or use `hash` or `noise`");
    case EXPR_SERVICE:
        return fail(lowering, E_NOT_CONSTANT, "this belongs to the layout, and cannot be used inside a shape",
                    "pass its result in as an argument");
    default: return lower_operation(lowering, slots, expr);
    }
}

static Value *lower(Lowering *lowering, Value **slots, const Expr *expr) {
    if (lowering->failed) return NULL;
    if (--lowering->steps_left < 0 || lowering->depth == MAX_DEPTH || lowering->graph.nodes.count > MAX_NODES)
        return too_complex(lowering);
    Span outer = lowering->use;
    const Source *source = source_of(&lowering->session->sources, expr->span);
    if (source && source->kind != SOURCE_LIBRARY) lowering->use = expr->span;
    lowering->depth++;
    Value *value = lower_by_kind(lowering, slots, expr);
    while (value && vfr_moves_rock(lowering->kind) && lowering->smooth_count < lowering->graph.nodes.count) {
        Roughness roughness = roughness_of(&lowering->graph, (Ref)lowering->smooth_count++);
        if (roughness.message) value = fail(lowering, E_MOTION, roughness.message, roughness.hint);
    }
    lowering->depth--;
    lowering->use = outer;
    return value;
}

// Gives the components of a shape's value at the variables, as floats.
static bool lower_field(Lowering *lowering, Value *shape, Ref *components) {
    Graph *g = &lowering->graph;
    const Function *field = shape->type->function->field;
    Value *frame = read(lowering, shape) ? make_list(lowering, field->slot_count) : NULL;
    if (!frame) return false;
    Value *point = frame->items[0] = make_scalar(lowering, 0);
    bool is_map = field_kind(field) == FIELD_MAP;
    point->size = 3;
    for (int k = 0; k < 3; k++)
        point->refs[k] = ir_convert(g, is_map ? VFR_FLOAT : VFR_WIDE, graph_variable(g, VARIABLE_X + k));
    if (is_map && lowering->kind == VFR_KERNEL_OF_SHAPE)
        point->refs[2] = graph_real(g, VFR_WIDE, 0); // a skin
    for (size_t i = 0; i < shape->count; i++) frame->items[1 + i] = shape->items[i];
    const Value *value = lower_read(lowering, frame->items, field->body);
    for (int k = 0; value && k < value->size; k++) {
        components[k] = ir_convert(g, VFR_FLOAT, value->refs[k]);
        if (graph_node(g, components[k]).height > MAX_SHAPE_HEIGHT || g->nodes.count > MAX_NODES)
            value = too_complex(lowering);
    }
    return value != NULL;
}

static void keep_program(Arena *arena, VfrProgram *program) {
    program->code = arena_copy(arena, program->code, program->length * sizeof *program->code);
    program->outputs = arena_copy(arena, program->outputs, program->output_count * sizeof *program->outputs);
}

// Each that varies with the point becomes hundreds of operations, so more would never fit, but would take
// long to find so. The others are folded, or worked out once for an instance.
static bool has_too_much_noise(Graph *g, const Ref (*fields)[3], size_t count) {
    RefList order = graph_order(g, (const Ref *)fields, 3 * count, RATE_CONSTANT);
    size_t noises = 0;
    for (size_t i = 0; i < order.count; i++) {
        GraphNode node = graph_node(g, order.items[i]);
        noises += node.op == OP_NOISE && node.rate == RATE_LANE;
    }
    return noises > MAX_NOISES;
}

// Only a shape has an extent to guess at.
static bool derive(Lowering *lowering, const Ref (*fields)[3], size_t count, VfrKernel *kernel) {
    Graph *g = &lowering->graph;
    Ref corners[VFR_REACH_SIZE];
    bool is_shape = kernel->kind == VFR_KERNEL_OF_SHAPE;
    if (has_too_much_noise(g, fields, count)) return false;
    if (kernel->kind == VFR_KERNEL_OF_SHEARS && has_corner_in_time(g, fields, count))
        return fail(
            lowering, E_MOTION,
            "one shear carries rock over a corner of another, where it would change its speed at once",
            USE_HINGE);
    if (is_shape) guess_reach(g, fields[0][0], corners);
    for (size_t k = 0; k < COUNT_OF(corners); k++)
        APPEND(lowering->scratch, g->extras, is_shape ? corners[k] : graph_real(g, VFR_WIDE, 0));
    return is_shape ? derive_kernel(g, fields[0][0], count == 2 ? fields[1] : NULL, kernel)
                    : derive_motion_kernel(g, fields, count, kernel);
}

bool lower_shape(Session *session, const Type *shapes, VfrKernelKind kind, Span use, LoweredShape *lowered) {
    Arena scratch = {0};
    Lowering lowering = {session, &scratch, .use = use, .steps_left = MAX_STEPS, .kind = kind};
    graph_start(&lowering.graph, &scratch);
    const Value *parts = read(&lowering, make_unread(&lowering, shapes, (ValuePath){0}));
    Ref(*fields)[3] = (Ref(*)[3])NEW_ARRAY(&scratch, Ref, 3 * parts->count);
    bool done = true;
    for (size_t i = 0; done && i < parts->count; i++)
        done = lower_field(&lowering, parts->items[i], fields[i]);
    VfrKernel *kernel = &lowered->kernel;
    *kernel = (VfrKernel){type_member(shapes, 0)->function->definition->name,
                          .argument_count = (uint32_t)lowering.arguments.count, .kind = kind};
    if (done && !derive(&lowering, (const Ref(*)[3])fields, parts->count, kernel)) too_complex(&lowering);
    keep_program(&session->arena, &kernel->prologue);
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) keep_program(&session->arena, &kernel->evaluators[e]);
    if (!lowering.failed) {
        kernel->prologue.output_count -= VFR_REACH_SIZE;
        memcpy(&lowered->reach, kernel->prologue.outputs + kernel->prologue.output_count,
               sizeof lowered->reach);
    }
    lowered->arguments = lowering.arguments.items;
    size_t kept = kernel->prologue.length;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) kept += kernel->evaluators[e].length;
    lowered->operations =
        VFR_MAX(kept, lowering.graph.nodes.count + (size_t)(MAX_STEPS - lowering.steps_left));
    arena_free(&scratch);
    return !lowering.failed;
}
