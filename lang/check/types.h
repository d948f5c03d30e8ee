// Types are interned, so two are equal if their pointers are. An annotation is a type too, but may
// be a *pattern* that several types fit; a function is checked once for each set that it is given.
#ifndef VFR_LANG_CHECK_TYPES_H
#define VFR_LANG_CHECK_TYPES_H

#include "lang/syntax/tree.h"

typedef enum {
    TYPE_ERROR, // of something already reported, which fits anywhere
    TYPE_NOTHING,
    TYPE_BOOL,
    TYPE_TEXT,
    TYPE_QUANTITY, // a number or a vector, with a dimension
    TYPE_COUNT,    // a whole number that is part of the type, so the compiler knows it
    TYPE_RANGE,
    TYPE_LIST,
    TYPE_MIXED,  // a list whose items each have their own type
    TYPE_RECORD, // what a shape, a group or a record gives
    PATTERN_ANY,
    PATTERN_SHAPE,
    PATTERN_DEFINITION, // whatever one definition gives
} TypeKind;

typedef struct {
    int8_t length, angle, time;
} Dimension;

enum { UNKNOWN_LENGTH = -1, MAX_EXPONENT = 24, MAX_TYPE_HEIGHT = 100 };

// It has no padding, since its bytes are its key.
typedef struct Type {
    uint8_t kind; // TypeKind
    uint8_t size; // components of a quantity
    bool is_point;
    bool is_zero; // a bare 0, which has every dimension
    Dimension dimension;
    uint8_t height;
    int64_t length; // of a list, or a count's value; UNKNOWN_LENGTH in a pattern
    union {
        const struct Type *item;         // of a range or a list
        const struct Type *const *items; // of a mixed list
        const struct Function *function; // of a record
        const Node *definition;          // of PATTERN_DEFINITION
    };
} Type;

typedef struct {
    Arena *arena;
    Table table;
    const Type *recent[64]; // a few types are asked for again and again
} Types;

#define DIMENSIONLESS ((Dimension){0, 0, 0})
#define LENGTH ((Dimension){1, 0, 0})
#define ANGLE ((Dimension){0, 1, 0})
#define TIME ((Dimension){0, 0, 1})
#define ACCELERATION ((Dimension){1, 0, -2})

const Type *type_intern(Types *types, const Type *type);
const Type *type_plain(Types *types, TypeKind kind);
const Type *type_quantity(Types *types, Dimension dimension, int size);
const Type *type_point(Types *types);
const Type *type_range(Types *types, const Type *item);
const Type *type_list(Types *types, const Type *item, int64_t length);
const Type *type_mixed(Types *types, const Type *const *items, size_t count);

bool dimensions_equal(Dimension a, Dimension b);
bool type_is_shape(const Type *type);

static inline bool type_is_list(const Type *type) {
    return type->kind == TYPE_LIST || type->kind == TYPE_MIXED;
}

// Whether a `param` of this type can be set when a compiled recipe is loaded.
static inline bool type_is_settable(const Type *type) {
    return type->kind == TYPE_QUANTITY || type->kind == TYPE_BOOL;
}

// The type of an item of a list or a range, or of a record's member.
const Type *type_member(const Type *type, size_t index);

// The type that values of both can be used as, or NULL.
const Type *type_unify(Types *types, const Type *a, const Type *b);

// The type that a value takes when it is given for the pattern, or NULL if it does not fit as it is.
const Type *type_conform(Types *types, const Type *pattern, const Type *type);

// With its article, as in "a length".
const char *type_describe(Arena *arena, const Type *type);

// The unit in which quantities of this dimension are kept, as in "m"; "" for a plain number.
const char *dimension_unit(Arena *arena, Dimension dimension);

#endif
