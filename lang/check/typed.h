// What the checker gives the compiler: a small typed language with names resolved to slots, units
// to factors, defaults filled in, and each function copied for the types that it is called with.
#ifndef VFR_LANG_CHECK_TYPED_H
#define VFR_LANG_CHECK_TYPED_H

#include "lang/check/types.h"

typedef enum {
    EXPR_NUMBER, // `numbers`, as many as the type has; true is 1 and false 0
    EXPR_TEXT,
    EXPR_LOCAL,      // `slot` of this function
    EXPR_GLOBAL,     // `slot` of the main function
    EXPR_STORE,      // value, into `slot`
    EXPR_BLOCK,      // statements, then the value
    EXPR_IF,         // condition, then, else
    EXPR_CALL,       // arguments of `function`
    EXPR_ARITHMETIC, // operands of the Operator `detail`, component by component
    EXPR_INTRINSIC,  // numbers, for the Intrinsic `detail`
    EXPR_VECTOR,     // components
    EXPR_LIST,       // items; also of a range or a record
    EXPR_MEMBER,     // list or vector, of which item `slot`
    EXPR_ITEM,       // list, index
    EXPR_COUNT,      // list
    EXPR_SEQUENCE,   // first, last
    EXPR_FOR,        // list, body: with the item in `slot` and its index in the next; `detail` is a LoopMode
    EXPR_REDUCE,     // list, and perhaps a value for an empty one, by the Operator `detail`
    EXPR_SCOPE,      // key, body; `text` is a feature's name, or NULL
    EXPR_RANDOM,
    EXPR_FAIL,      // pieces of a message; `slot` is 1 + the parameter to blame, or 0
    EXPR_PLACE,     // a list of a shape and perhaps its skin, a list of settings; `detail` is a Placement
    EXPR_DEFER,     // phase, arguments of `function`
    EXPR_SERVICE,   // arguments of the Service `detail`
    EXPR_PARAMETER, // default of the program's parameter `slot`, which a host may set
} ExprKind;

typedef enum {
    PLACE_SOLID,
    PLACE_THIN,
    PLACE_DEPOSIT,
    PLACE_TINT,
    PLACE_BRUSH,
    PLACE_MOTION,
    PLACE_SHEARS,
    PLACE_WAVES,
    PLACE_FLOW
} Placement;

// What the layout asks of the runtime.
typedef enum {
    SERVICE_WORLD,
    SERVICE_ROCK,
    SERVICE_MATERIAL,
    SERVICE_MARK,
    SERVICE_POST,
    SERVICE_POSTED,
    SERVICE_WAYS,
    SERVICE_CENTRE_LINE,
    SERVICE_ROUTE,
    SERVICE_RUNNING_SUMS,
    SERVICE_COUNT_UP_TO,
    SERVICE_REGION,
    SERVICE_SIGHT,
    SERVICE_PROBE,
    SERVICE_SPREAD,
    SERVICE_POOL,
    SERVICE_STILL,
} Service;

typedef enum { LOOP_DISCARD, LOOP_COLLECT, LOOP_CONCATENATE } LoopMode;

typedef enum {
    INTRINSIC_SINE,    // turns
    INTRINSIC_NOISE,   // x, y, z, key
    INTRINSIC_HASH,    // number, key
    INTRINSIC_BOUNDED, // value, low, high
    INTRINSIC_FILTER_WIDTH,
    INTRINSIC_HINGE, // number
    INTRINSIC_PHASE, // period; gives turns, and is read only by a sine
    INTRINSIC_AGE,
    INTRINSIC_COUNT,
} Intrinsic;

typedef struct Expr {
    uint8_t kind; // ExprKind
    uint8_t detail;
    bool is_random; // it may draw a random number
    uint32_t count;
    Span span;
    const Type *type;
    const struct Expr **children;
    union {
        double numbers[3];
        uint32_t slot;
        Name text;
        const struct Function *function;
    };
} Expr;

typedef struct {
    Name name;
    const Type *type;
    const Node *node; // that declares it
} Member;

// Arguments arrive in the first slots. Calling a shape, a group or a record gives a list of its
// members, its parameters first.
typedef struct Function {
    const Node *definition;
    const Expr *body;
    uint32_t parameter_count, slot_count;
    LIST(Member) members;
    const struct Function *field; // of a shape: from a point and its members to its value
} Function;

// A shape goes from a point to a length, a map from a direction to a vector, and a pattern from a point to a
// direction.
typedef enum { FIELD_SHAPE, FIELD_MAP, FIELD_PATTERN } FieldKind;

static inline FieldKind field_kind(const Function *field) {
    const Type *value = field->body->type;
    return value->size != 3                             ? FIELD_SHAPE
           : dimensions_equal(value->dimension, LENGTH) ? FIELD_MAP
                                                        : FIELD_PATTERN;
}

typedef struct {
    Name name; // of the world
    Function main;
    LIST(Member) parameters;
} Program;

#endif
