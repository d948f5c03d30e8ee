// What the files that lower the layout share. They evaluate the typed tree with registers for numbers. A list
// or a record that is made in sight keeps its items, so reading one costs nothing, and if that is all that
// happens to it, it is never made on the heap.
#ifndef VFR_COMPILER_LOWER_BUILDER_H
#define VFR_COMPILER_LOWER_BUILDER_H

#include "compiler/lower/steps.h"
#include "lang/check/typed.h"

typedef struct Value {
    const Type *type;
    struct Value **items; // or NULL if they are not in sight
    Reg regs[3];          // as many as the type's width
    uint32_t item_count : 31, is_kept : 1;
} Value;

typedef struct Frame {
    const Function *function;
    Value **slots;
    const Expr *call; // NULL unless it is inlined
    const struct Frame *caller;
} Frame;

// A function that is called, and not inlined.
typedef struct {
    const Function *function;
    const Expr *call; // the first, whose arguments have the types of all
    bool is_wanted;   // its value is read
    Span use;         // the user's expression that first needed it
} Callee;

typedef struct {
    Session *session;
    Arena *arena; // for what the module does not keep
    Steps steps;
    const Frame *frame;
    Value **globals;
    Span use, user_call; // the innermost expression and call from outside the standard library
    int depth;
    bool is_hot; // what is being lowered may run many times, or is wanted as a constant

    LIST(Callee) callees;
    LIST(const char *) texts;
    LIST(VfrBlame) blames;
    LIST(VfrProgram) programs;
    LIST(VfrReach) reaches;
    LIST(VfrKernel) kernels;
    size_t shape_operations; // that those took to make
    VfrDeclaredParameter *parameters;
    Table text_indices, callee_indices, sizes, offsets, shapes, intrinsics;
} Builder;

// In registers, or in words on the heap.
static inline uint32_t width_of(const Type *type) {
    return type->size ? type->size : 1;
}

static inline bool is_reference(const Type *type) {
    return type_is_list(type) || type->kind == TYPE_RANGE || type->kind == TYPE_RECORD;
}

// ---- values.c ----

// With zeros, if `regs` is NULL.
Value *make_value(Builder *builder, const Type *type, const Reg *regs);
Value *make_record(Builder *builder, const Type *type, Value **items, uint32_t count);
Value *load_value(Builder *builder, const Type *type, Reg reference, uint32_t offset);
Value *value_member(Builder *builder, const Value *from, uint32_t index);
Value *value_item(Builder *builder, const Type *type, const Value *list, Reg index);
Reg value_length(Builder *builder, const Value *list);
uint32_t text_index(Builder *builder, const char *text);

// The registers of the values, side by side.
const Reg *spread_values(Builder *builder, Value *const *values, size_t count, size_t *total);

// Has the value computed although nothing may read it, so that a fault in it shows.
void keep_value(Builder *builder, Value *value);

bool is_by_user(const Builder *builder, Span span);

// Gives the steps that follow the expression's site.
void point_at(Builder *builder, const Expr *expr);

// ---- expressions.c ----

// The value is NULL or meaningless unless it is wanted.
Value *lower_expression(Builder *builder, const Expr *expr, bool is_wanted);
Value **lower_children(Builder *builder, const Expr *expr);

// Lowers what comes before a block's last child, and gives that. Any other expression is its own.
const Expr *lower_statements(Builder *builder, const Expr *expr);

// Calls `branch` for the sides of an EXPR_IF that can be taken, and joins their values if it gives any.
typedef Value *Branch(Builder *builder, const Expr *expr, void *context);
Value *lower_branches(Builder *builder, const Expr *expr, Branch *branch, void *context);

// ---- loops.c ----

// EXPR_FOR, EXPR_SEQUENCE, EXPR_REDUCE and EXPR_COUNT.
Value *lower_loop(Builder *builder, const Expr *expr);

// ---- calls.c ----

Value *lower_call(Builder *builder, const Expr *expr, bool is_wanted); // or EXPR_DEFER
void lower_failure(Builder *builder, const Expr *expr);
void lower_routines(Builder *builder, const Function *main);

// ---- placements.c ----

void lower_placement(Builder *builder, const Expr *expr);
Reg lower_program(Builder *builder, const Expr *expr, const Reg *arguments); // EXPR_INTRINSIC

#endif
