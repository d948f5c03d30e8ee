// The checker's state, and what its files offer each other. An expression that is wrong is reported
// once and gets the error type, and whatever is built on that type reports nothing.
#ifndef VFR_LANG_CHECK_CHECKER_H
#define VFR_LANG_CHECK_CHECKER_H

#include "lang/check/mentions.h"

typedef LIST(const Expr *) ExprList;

typedef struct Scope {
    struct Scope *parent;
    Function *function; // whose slots its names take
    struct Binding *newest;
    ExprList *statements; // where a declaration goes once it is checked, after what it refers to
    Name branch;          // within an `if`, what keeps its unnamed features apart from those around it
    uint32_t count;       // of its bindings
    bool is_global;
} Scope;

typedef enum { BINDING_PENDING, BINDING_CHECKING, BINDING_DONE } BindingState;

typedef struct Binding {
    Name name;
    const Node *node; // a definition, or a declaration that is checked when it is first needed
    Scope *scope;
    struct Binding *older;
    BindingState state;
    bool is_visited;
    uint8_t space; // a Namespace
    uint32_t slot;
    const Type *type;
    const Expr *constant;  // its value, if the checker knows it
    const Expr **argument; // for a default to refer to: it takes a slot only if one does
    const Node *override;  // from -D
    Name key;              // of a declaration's random choices
} Binding;

typedef LIST(Binding *) Bindings;

// Values and definitions have separate names, so that `carve box { shape: box(...) }` works.
typedef enum { VALUES, DEFINITIONS } Namespace;

typedef struct Checker {
    Session *session;
    Arena *arena;
    Types types;
    Table bindings, functions, ordinals, members, defaults;
    const void *key[MAX_PARAMETERS + 1]; // room for one of those tables' keys
    Scope library, recipe;
    const Type *error, *nothing, *truth, *number, *length, *point;
    const Expr *wrong, *empty; // of the first two of those types, and shared by all that need one
    Span user_call;            // the innermost call from outside the standard library
    const Type *lacking;       // the first value in which that call looked for a field in vain
    Name lacked;               // and that field
    bool names_are_missing;    // a broken statement may have declared anything
    int depth;
    int64_t steps_left;
    size_t names_considered; // as what a misspelt one meant
    Program *program;
} Checker;

// build.c: typed expressions
#define CHILDREN(...) (const Expr *[]){__VA_ARGS__}, sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(Expr *)

Diagnostic *report(Checker *checker, DiagnosticCode code, Span span, const char *format, ...) PRINTF_LIKE(4);
const char *source_text(Checker *checker, Span span);
bool is_in_library(const Checker *checker, Span span);
Expr *make(Checker *checker, ExprKind kind, const Type *type, Span span, const Expr *const *children,
           size_t count);
Expr *with_slot(Expr *expr, uint32_t slot);
Expr *with_detail(Expr *expr, int detail);
const Expr *make_error(Checker *checker);
const Expr *make_number(Checker *checker, const Type *type, Span span, double value);
const Expr *make_text(Checker *checker, Span span, Name text);
const Expr *make_store(Checker *checker, uint32_t slot, const Expr *value);
const Expr *make_block(Checker *checker, const Expr *const *children, size_t count);
const Expr *make_call(Checker *checker, const Function *function, Span span, const Expr *const *arguments,
                      size_t count);
const Expr *make_member(Checker *checker, const Expr *from, uint32_t index, Span span);
const Expr *make_arithmetic(Checker *checker, Operator operation, const Type *type, Span span, const Expr *a,
                            const Expr *b);
const Expr *make_scope(Checker *checker, const Expr *key, const Expr *body);
const Expr *recast(Checker *checker, const Expr *expr, const Type *type, Span span);

// Makes a value cheap to use many times. `store` must run first; it is an empty block if no slot was needed.
const Expr *hold(Checker *checker, Scope *scope, const Expr *value, const Expr **store);

static inline bool is_error(const Expr *expr) {
    return expr->type->kind == TYPE_ERROR;
}

static inline const char *describe(Checker *checker, const Type *type) {
    return type_describe(checker->arena, type);
}

// scope.c: names
Scope *scope_open(Checker *checker, Scope *parent, Function *function);
Binding *scope_declare(Checker *checker, Scope *scope, Namespace space, Name name, Span span);
Binding *scope_find(const Checker *checker, const Scope *scope, Namespace space, Name name);
// Binds a name to a slot that already holds a value of the type.
Binding *scope_bind(Checker *checker, Scope *scope, const Node *named, const Type *type, uint32_t slot);
const Expr *refer_to(Checker *checker, Scope *from, Binding *binding, Span span);
bool may_consider(Checker *checker); // one more name, as what a misspelt one meant
const Expr *unknown_name(Checker *checker, const Scope *scope, Namespace space, const Node *named,
                         const char *what);

// coerce.c: annotations
const Type *check_annotation(Checker *checker, const Scope *scope, const Node *node);
// `subject` starts the message, as in "`depth` is".
const Expr *coerce(Checker *checker, const Expr *value, const Type *pattern, const char *subject, Name name);
const Expr *units_disagree(Checker *checker, Span span, const char *action, const Expr *a, const Expr *b);

// expressions.c, requirements.c, operators.c, lists.c
bool goes_on(Checker *checker, Span span); // false once the memory or the room for diagnostics has run out
// Bounds the checker's stack and its time. After it succeeds, decrease `depth` on the way out.
bool descend(Checker *checker, Span span);
const Expr *check_expression(Checker *checker, Scope *scope, const Node *node);
const Expr *check_block(Checker *checker, Scope *scope, const Node *block, bool skips_requirements);
const Expr *check_requirement(Checker *checker, Scope *scope, const Node *node);
const Expr *check_let(Checker *checker, Scope *scope, const Node *node);
const Expr *select_member(Checker *checker, Scope *scope, const Expr *value, const Node *named);
const Expr *apply_operator(Checker *checker, Scope *scope, Operator operation, Span span, const Expr *a,
                           const Expr *b);
const Expr *make_list(Checker *checker, Span span, const Expr *const *items, size_t count);
const Expr *join_lists(Checker *checker, Scope *scope, Span span, const Expr *a, const Expr *b);
const Expr *list_of_range(Checker *checker, Scope *scope, const Expr *range);
const Expr *check_comprehension(Checker *checker, Scope *scope, const Node *node);
const Expr *check_index(Checker *checker, Scope *scope, const Node *node);

// `key` tells this turn of the loop from the others.
typedef const Expr *LoopBody(Checker *checker, Scope *scope, const void *context, const Expr *key);
const Expr *check_loop(Checker *checker, Scope *scope, const Node *loop, LoopMode mode, LoopBody *body,
                       const void *context);

// calls.c, defaults.c, functions.c, builtins.c
// `values` are the call's earlier arguments, which it may replace with equal ones.
const Expr *library_default(Checker *checker, Scope *scope, const Binding *definition, const Node *parameter,
                            const Expr **values);
const Expr *check_call(Checker *checker, Scope *scope, const Node *node);
const Expr *call_definition(Checker *checker, Scope *scope, Binding *definition, const Node *arguments,
                            Span span);
// The feature draws its random numbers under its key, and each field under its own name within that.
const Expr *place_definition(Checker *checker, Scope *scope, Binding *definition, const Node *declaration,
                             Name key);
const Function *instantiate_for(Checker *checker, Binding *definition, const Expr *const *arguments);
// What a definition gives, if its parameters can each have only one type; otherwise NULL.
const Type *only_type_of(Checker *checker, const Node *node);
void check_unused_definition(Checker *checker, Binding *definition);
size_t count_parameters(const Node *definition);
bool is_generic(Checker *checker, const Binding *definition);
const Node *first_parameter(const Node *definition); // after a shape's point
const Expr *refuse_group_call(Checker *checker, const Node *callee);
bool is_builtin(Name name);
bool is_builtin_statement(const Node *node); // a call that has an effect and no value
void suggest_builtins(Suggestion *suggestion);
const Expr *call_builtin(Checker *checker, Scope *scope, const Node *call);

// blame.c: these amend the diagnostics from the `first` on
void note_call(Checker *checker, const Binding *definition, Span call, size_t first);
void blame_argument(Checker *checker, const Node *definition, const Expr *const *arguments, Span call,
                    size_t first);

// declarations.c
Binding *declare_statement(Checker *checker, Scope *scope, const Node *statement);
void settle(Checker *checker, Binding *binding);
void settle_in_order(Checker *checker, Binding *first, Bindings *stack); // `stack` is room to reuse
// `every(kind)`: a list of the features of that kind at the top of the recipe.
const Expr *check_every(Checker *checker, Scope *scope, const Node *call);
bool declares_world(const Checker *checker, const Binding *binding);
// Checks a block's declarations in the scope, whose `statements` it fills.
void check_declarations(Checker *checker, Scope *scope, const Node *block);

// mentions.c: for editors. These do nothing unless the session asks for mentions.
void note_name(Checker *checker, const Scope *scope, Role role, const Node *named, const Binding *binding);
void note_declared(Checker *checker, Name name, Span span, const Binding *binding);
void note_feature(Checker *checker, const Binding *feature, const Binding *definition);
void note_field(Checker *checker, const Binding *definition, const Node *argument);
void note_member(Checker *checker, const Type *base, const Node *named, const Member *member); // or NULL
void note_skipped(Checker *checker, Scope *scope, const Node *node);
void note_empty_loop(Checker *checker, Scope *scope, const Node *loop, const Type *list, LoopBody *body,
                     const void *context);
// Where the first bytes of the rest of a text are written; otherwise the whole text's span.
Span span_in_text(const Checker *checker, Span text, const char *rest, size_t length);

#endif
