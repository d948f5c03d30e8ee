// The layout program has nearly the shape of the typed tree, so most of this is a table.
#include "compiler/lower/layout.h"

#include "compiler/graph/build.h"
#include "compiler/graph/expand.h"
#include "compiler/graph/schedule.h"
#include "compiler/lower/numbers.h"
#include "compiler/lower/shape.h"

enum { MAX_DEPTH = 2000, MAX_KERNELS = 1000 };

typedef struct {
    const Function *function; // NULL for one that places a kernel, which is made at once
    Span use;                 // the user's call that first needed it
} Pending;

typedef struct {
    Session *session;
    Arena *arena;
    LIST(const char *) texts, files;
    LIST(double) constants;
    LIST(VfrLayoutNode) nodes;
    LIST(uint32_t) children, operands; // the second holds those of the nodes under way
    LIST(VfrLayoutFunction) functions;
    LIST(Pending) pending;
    LIST(VfrProgram) programs;
    LIST(VfrKernel) kernels;
    uint32_t *file_of_source;
    uint32_t program_of[INTRINSIC_COUNT]; // 1 + its index
    Table indices;                        // 1 + the index of a text, a function or a shape's placer
    Span use;
    int depth;
} Builder;

static const VfrLayoutOp layout_ops[] = {
    [EXPR_NUMBER] = VFR_LAYOUT_NUMBER,
    [EXPR_TEXT] = VFR_LAYOUT_TEXT,
    [EXPR_LOCAL] = VFR_LAYOUT_LOCAL,
    [EXPR_GLOBAL] = VFR_LAYOUT_GLOBAL,
    [EXPR_STORE] = VFR_LAYOUT_STORE,
    [EXPR_BLOCK] = VFR_LAYOUT_BLOCK,
    [EXPR_IF] = VFR_LAYOUT_IF,
    [EXPR_CALL] = VFR_LAYOUT_CALL,
    [EXPR_ARITHMETIC] = VFR_LAYOUT_ARITHMETIC,
    [EXPR_INTRINSIC] = VFR_LAYOUT_PROGRAM,
    [EXPR_VECTOR] = VFR_LAYOUT_VECTOR,
    [EXPR_LIST] = VFR_LAYOUT_LIST,
    [EXPR_MEMBER] = VFR_LAYOUT_MEMBER,
    [EXPR_ITEM] = VFR_LAYOUT_ITEM,
    [EXPR_COUNT] = VFR_LAYOUT_COUNT,
    [EXPR_SEQUENCE] = VFR_LAYOUT_SEQUENCE,
    [EXPR_FOR] = VFR_LAYOUT_FOR,
    [EXPR_REDUCE] = VFR_LAYOUT_REDUCE,
    [EXPR_SCOPE] = VFR_LAYOUT_SCOPE,
    [EXPR_RANDOM] = VFR_LAYOUT_RANDOM,
    [EXPR_FAIL] = VFR_LAYOUT_FAIL,
    [EXPR_PLACE] = VFR_LAYOUT_CALL,
    [EXPR_DEFER] = VFR_LAYOUT_DEFER,
    [EXPR_SERVICE] = VFR_LAYOUT_WORLD,
};

static const VfrLayoutOp service_ops[] = {
    [SERVICE_WORLD] = VFR_LAYOUT_WORLD,
    [SERVICE_ROCK] = VFR_LAYOUT_ROCK,
    [SERVICE_MATERIAL] = VFR_LAYOUT_MATERIAL,
    [SERVICE_MARK] = VFR_LAYOUT_MARK,
    [SERVICE_POST] = VFR_LAYOUT_POST,
    [SERVICE_POSTED] = VFR_LAYOUT_POSTED,
    [SERVICE_WAYS] = VFR_LAYOUT_WAYS,
    [SERVICE_CENTRE_LINE] = VFR_LAYOUT_CENTRE_LINE,
    [SERVICE_ROUTE] = VFR_LAYOUT_ROUTE,
    [SERVICE_RUNNING_SUMS] = VFR_LAYOUT_RUNNING_SUMS,
    [SERVICE_COUNT_UP_TO] = VFR_LAYOUT_COUNT_UP_TO,
    [SERVICE_REGION] = VFR_LAYOUT_REGION,
    [SERVICE_SIGHT] = VFR_LAYOUT_SIGHT,
    [SERVICE_PROBE] = VFR_LAYOUT_PROBE,
    [SERVICE_SPREAD] = VFR_LAYOUT_SPREAD,
};

static const VfrRole roles[] = {[PLACE_SOLID] = VFR_SOLID,
                                [PLACE_THIN] = VFR_THIN,
                                [PLACE_DEPOSIT] = VFR_DEPOSIT,
                                [PLACE_TINT] = VFR_TINT};

static const VfrForMode for_modes[] = {[LOOP_DISCARD] = VFR_FOR_DISCARD,
                                       [LOOP_COLLECT] = VFR_FOR_COLLECT,
                                       [LOOP_CONCATENATE] = VFR_FOR_CONCATENATE};

// Takes its children from the top of `operands`, and leaves itself there.
static void push_node(Builder *builder, VfrLayoutNode node) {
    node.first_child = (uint32_t)builder->children.count;
    builder->operands.count -= node.child_count;
    for (uint32_t i = 0; i < node.child_count; i++)
        APPEND(builder->arena, builder->children, builder->operands.items[builder->operands.count + i]);
    APPEND(builder->arena, builder->operands, (uint32_t)builder->nodes.count);
    APPEND(builder->arena, builder->nodes, node);
}

static uint32_t pop_node(Builder *builder) {
    return builder->operands.items[--builder->operands.count];
}

static size_t *index_of(Builder *builder, const void *thing) {
    return &table_enter(&builder->indices, builder->arena, (const void *)&thing, sizeof thing)->number;
}

static uint32_t text_index(Builder *builder, Name text) {
    size_t *index = index_of(builder, text);
    if (!*index) APPEND(builder->arena, builder->texts, text), *index = builder->texts.count;
    return (uint32_t)*index - 1;
}

static size_t add_function(Builder *builder, const Function *function, VfrLayoutFunction made) {
    APPEND(builder->arena, builder->pending, ((Pending){function, builder->use}));
    APPEND(builder->arena, builder->functions, made);
    return builder->functions.count;
}

static uint32_t function_index(Builder *builder, const Function *function) {
    size_t *index = index_of(builder, function);
    if (!*index) *index = add_function(builder, function, (VfrLayoutFunction){0, function->slot_count});
    return (uint32_t)*index - 1;
}

// The layout runs the same expansions that kernels do. It has no lattice, so its filter width is zero.
static uint32_t program_index(Builder *builder, const Expr *expr) {
    uint32_t *index = &builder->program_of[expr->detail];
    if (*index) return *index - 1;
    Graph graph;
    graph_start(&graph, builder->arena);
    Ref arguments[4] = {0};
    for (uint32_t k = 0; k < expr->count; k++) arguments[k] = graph_argument(&graph, k);
    Ref root =
        expr->count ? lower_intrinsic(&graph, expr->detail, arguments) : graph_real(&graph, VFR_WIDE, 0);
    graph_expand(&graph, &root, 1);
    APPEND(builder->arena, builder->programs, schedule_scalar(&graph, &root, 1));
    *index = (uint32_t)builder->programs.count;
    return *index - 1;
}

static void push_path(Builder *builder, const ValuePath *path) {
    if (path->parent) push_path(builder, path->parent);
    VfrLayoutOp op = path->parent      ? VFR_LAYOUT_MEMBER
                     : path->is_global ? VFR_LAYOUT_GLOBAL
                                       : VFR_LAYOUT_LOCAL;
    push_node(builder, (VfrLayoutNode){op, .operand = path->index, .child_count = path->parent != NULL});
}

// A function of the shapes and the settings that picks out the kernel's arguments and places it.
static uint32_t placer_index(Builder *builder, const Type *shape, Placement placement) {
    size_t *index = index_of(builder, (const char *)shape + placement);
    LoweredShape lowered;
    if (*index) return (uint32_t)*index - 1;
    if (builder->kernels.count == MAX_KERNELS && !builder->session->diagnostics.count)
        diagnose(&builder->session->diagnostics, E_LIMIT, builder->use, "a recipe may have %d kinds of shape",
                 MAX_KERNELS)
            ->hint = "let shapes differ in their arguments, which costs nothing";
    if (builder->session->diagnostics.count || !lower_shape(builder->session, shape, builder->use, &lowered))
        return 0;
    push_node(builder, (VfrLayoutNode){VFR_LAYOUT_LOCAL, .operand = 1});
    for (uint32_t i = 0; i < lowered.kernel.argument_count; i++) push_path(builder, lowered.arguments[i]);
    push_node(builder,
              (VfrLayoutNode){VFR_LAYOUT_PLACE, roles[placement], .operand = (uint32_t)builder->kernels.count,
                              .child_count = 1 + lowered.kernel.argument_count});
    APPEND(builder->arena, builder->kernels, lowered.kernel);
    *index = add_function(builder, NULL, (VfrLayoutFunction){pop_node(builder), 2});
    return (uint32_t)*index - 1;
}

static void set_operand(Builder *builder, const Expr *expr, VfrLayoutNode *node) {
    switch (expr->kind) {
    case EXPR_NUMBER:
        node->detail = expr->type->size ? expr->type->size : 1;
        node->operand = (uint32_t)builder->constants.count;
        for (int k = 0; k < node->detail; k++) APPEND(builder->arena, builder->constants, expr->numbers[k]);
        break;
    case EXPR_TEXT: node->operand = text_index(builder, expr->text); break;
    case EXPR_SCOPE: node->operand = expr->text ? 1 + text_index(builder, expr->text) : 0; break;
    case EXPR_SERVICE: node->op = service_ops[expr->detail]; break;
    case EXPR_DEFER:
    case EXPR_CALL: node->operand = function_index(builder, expr->function); break;
    case EXPR_PLACE: node->operand = placer_index(builder, expr->children[0]->type, expr->detail); break;
    case EXPR_INTRINSIC: node->operand = program_index(builder, expr); break;
    case EXPR_ARITHMETIC:
    case EXPR_REDUCE: node->detail = lower_operator(expr->detail); break;
    case EXPR_FOR: node->detail = for_modes[expr->detail], node->operand = expr->slot; break;
    default: node->operand = expr->slot;
    }
}

static void push_expression(Builder *builder, const Expr *expr) {
    VfrLayoutNode node = {layout_ops[expr->kind], .child_count = expr->count};
    Location location = source_locate(&builder->session->sources, expr->span);
    Span outer = builder->use;
    if (location.source && location.source->kind != SOURCE_LIBRARY) {
        node.site = (VfrSite){builder->file_of_source[location.source->index], location.line, location.column,
                              location.length};
        builder->use = expr->span;
    }
    if (++builder->depth > MAX_DEPTH) {
        diagnose(&builder->session->diagnostics, E_LIMIT, builder->use, "expressions nest more than %d deep",
                 MAX_DEPTH);
        node.child_count = 0;
    }
    for (uint32_t i = 0; i < node.child_count; i++) push_expression(builder, expr->children[i]);
    set_operand(builder, expr, &node);
    push_node(builder, node);
    builder->depth--;
    builder->use = outer;
}

bool lower_recipe(Session *session, const Program *program, VfrModule *module) {
    Builder builder = {session, &session->arena,
                       .file_of_source = NEW_ARRAY(&session->arena, uint32_t, session->sources.count)};
    for (size_t i = 0; i < session->sources.count; i++) {
        builder.file_of_source[i] = (uint32_t)builder.files.count;
        const Source *source = session->sources.items[i];
        if (source->kind != SOURCE_LIBRARY) APPEND(builder.arena, builder.files, source->name);
    }
    function_index(&builder, &program->main);
    for (size_t i = 0; i < builder.pending.count; i++) {
        if (!builder.pending.items[i].function) continue;
        builder.use = builder.pending.items[i].use;
        push_expression(&builder, builder.pending.items[i].function->body);
        builder.functions.items[i].root = pop_node(&builder);
    }
    *module = (VfrModule){
        .name = program->name,
        .texts = builder.texts.items,
        .text_count = (uint32_t)builder.texts.count,
        .files = builder.files.items,
        .file_count = (uint32_t)builder.files.count,
        .constants = builder.constants.items,
        .constant_count = (uint32_t)builder.constants.count,
        .nodes = builder.nodes.items,
        .node_count = (uint32_t)builder.nodes.count,
        .children = builder.children.items,
        .functions = builder.functions.items,
        .function_count = (uint32_t)builder.functions.count,
        .programs = builder.programs.items,
        .program_count = (uint32_t)builder.programs.count,
        .kernels = builder.kernels.items,
        .kernel_count = (uint32_t)builder.kernels.count,
    };
    return !session->diagnostics.count;
}
