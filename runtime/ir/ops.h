// The primitive operations of the IR and what they compute, to the bit. Everything that runs or
// folds an operation expands these tables, except the LLVM back end, which is tested against them.
#ifndef VFR_IR_OPS_H
#define VFR_IR_OPS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The numbering of types and operations is part of the .vfr format: only append.
typedef enum {
    VFR_BOOL,
    VFR_INT,   // 32 bits, wrapping
    VFR_FLOAT, // IEEE binary32: a field's values
    VFR_WIDE,  // IEEE binary64: positions, and whatever is the same for a whole instance
    VFR_WORD,  // 64 bits, one for each sample of a lattice line
    VFR_TYPE_COUNT,
    VFR_NONE = VFR_TYPE_COUNT,
} VfrType;

typedef uint32_t VfrBOOL; // 0 or all ones
typedef uint32_t VfrINT;
typedef float VfrFLOAT;
typedef double VfrWIDE;
typedef uint64_t VfrWORD;
typedef uint32_t VfrNONE;

// A value of any type. One of 32 bits lies in the low half, and the high half is zero.
typedef union {
    VfrWORD as_WORD;
    VfrWIDE as_WIDE;
    VfrFLOAT as_FLOAT;
    VfrINT as_INT;
    VfrBOOL as_BOOL;
    VfrNONE as_NONE;
} VfrScalar;

// X(name, text, operands)
#define VFR_OPS(X) \
    X(CONSTANT, "constant", 0) /* the bits are operands[0] | operands[1] << 32 */ \
    X(UNIFORM, "uniform", 0)   /* operands[0] picks one of the instance's values */ \
    X(SETTING, "setting", 0)   /* operands[0] picks one of the call's wide values */ \
    X(INPUT, "input", 0)       /* operands[0] picks one of the lane's wide values */ \
    X(ADD, "add", 2) \
    X(SUBTRACT, "subtract", 2) \
    X(MULTIPLY, "multiply", 2) \
    X(DIVIDE, "divide", 2) \
    X(NEGATE, "negate", 1) \
    X(ABS, "abs", 1) \
    X(SQRT, "sqrt", 1) \
    X(FLOOR, "floor", 1) \
    X(MIN, "min", 2) \
    X(MAX, "max", 2) \
    X(LESS, "less", 2) \
    X(LESS_EQUAL, "less_equal", 2) \
    X(EQUAL, "equal", 2) \
    X(SELECT, "select", 3) \
    X(AND, "and", 2) \
    X(OR, "or", 2) \
    X(XOR, "xor", 2) \
    X(SHIFT_RIGHT, "shift_right", 2) \
    X(CONVERT, "convert", 1) \
    X(BITS, "bits", 1) \
    X(LOW_ONES, "low_ones", 1)

typedef enum {
#define X(name, text, operands) VFR_OP_##name,
    VFR_OPS(X)
#undef X
        VFR_OP_COUNT
} VfrOp;

#ifdef __GNUC__
#define VFR_ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define VFR_ALWAYS_INLINE static inline
#endif

#define VFR_TRUTH(condition) ((condition) ? UINT32_MAX : 0u)

// Truncates and saturates, and takes a NaN as the lowest value. The upper limit is the largest
// that a float holds.
#define VFR_SATURATE(T, a) \
    ((uint32_t)(int32_t)((a) > (T)INT32_MIN ? ((a) < (T)0x7fffff80 ? (a) : (T)0x7fffff80) : (T)INT32_MIN))

// Processors disagree on the bits of a NaN, so all of them count as zero, as does minus zero.
static inline uint32_t vfr_float_bits(float a) {
    uint32_t bits;
    memcpy(&bits, &a, sizeof bits);
    return fabsf(a) > 0 ? bits : 0;
}

// A word whose lowest `a` bits are set: truncated, at most 63, and none for a NaN.
static inline uint64_t vfr_low_ones(float a) {
    float count = a > 0 ? (a < 63 ? a : 63) : 0;
    return ((uint64_t)1 << (uint64_t)(int32_t)count) - 1;
}

// X(op, result type, type of a, of b, of c, value)
#define VFR_REAL_FORMS(X, T, suffix) \
    X(ADD, T, T, T, NONE, a + b) \
    X(SUBTRACT, T, T, T, NONE, a - b) \
    X(MULTIPLY, T, T, T, NONE, (a) * (b)) \
    X(DIVIDE, T, T, T, NONE, a / b) \
    X(NEGATE, T, T, NONE, NONE, -a) \
    X(ABS, T, T, NONE, NONE, fabs##suffix(a)) \
    X(SQRT, T, T, NONE, NONE, sqrt##suffix(a)) \
    X(FLOOR, T, T, NONE, NONE, floor##suffix(a)) \
    X(MIN, T, T, T, NONE, a < b ? a : b) \
    X(MAX, T, T, T, NONE, a > b ? a : b) \
    X(LESS, BOOL, T, T, NONE, VFR_TRUTH(a < b)) \
    X(LESS_EQUAL, BOOL, T, T, NONE, VFR_TRUTH(a <= b)) \
    X(EQUAL, BOOL, T, T, NONE, VFR_TRUTH(a == b)) \
    X(SELECT, T, BOOL, T, T, a ? b : c) \
    X(CONVERT, INT, T, NONE, NONE, VFR_SATURATE(Vfr##T, a))

#define VFR_BITWISE_FORMS(X, T) \
    X(AND, T, T, T, NONE, (a) & (b)) \
    X(OR, T, T, T, NONE, a | b) \
    X(XOR, T, T, T, NONE, a ^ b) \
    X(SELECT, T, BOOL, T, T, a ? b : c)

// Every well-typed operation.
#define VFR_FORMS(X) \
    VFR_REAL_FORMS(X, FLOAT, f) \
    VFR_REAL_FORMS(X, WIDE, ) \
    VFR_BITWISE_FORMS(X, BOOL) \
    VFR_BITWISE_FORMS(X, INT) \
    VFR_BITWISE_FORMS(X, WORD) \
    X(ADD, INT, INT, INT, NONE, a + b) \
    X(MULTIPLY, INT, INT, INT, NONE, (a) * (b)) \
    X(SHIFT_RIGHT, INT, INT, INT, NONE, a >> (b & 31)) \
    X(CONVERT, FLOAT, WIDE, NONE, NONE, (float)a) \
    X(CONVERT, WIDE, FLOAT, NONE, NONE, (double)a) \
    X(CONVERT, FLOAT, INT, NONE, NONE, (float)(int32_t)a) \
    X(BITS, INT, FLOAT, NONE, NONE, vfr_float_bits(a)) \
    X(LOW_ONES, WORD, FLOAT, NONE, NONE, vfr_low_ones(a))

// An operation, its result type and its first operand's type pick one form.
#define VFR_FORM(op, result, first) (((op) * 8 + (result)) * 8 + (first))

// That numbering is too sparse for a compiler to switch on by a table, so here is another.
enum {
#define X(op, R, A, B, C, value) VFR_FORM_##op##_##R##_##A,
    VFR_FORMS(X)
#undef X
        VFR_FORM_COUNT
};
extern const uint8_t vfr_dense_forms[VFR_FORM(VFR_OP_COUNT, 0, 0)];

extern const char *const vfr_op_names[VFR_OP_COUNT];
extern const char *const vfr_type_names[VFR_TYPE_COUNT];
extern const uint8_t vfr_op_operand_count[VFR_OP_COUNT];

// Whether the table has this form. Absent operands have the type VFR_NONE.
bool vfr_form_exists(VfrOp op, VfrType result, const VfrType operands[3]);

// Computes one operation of the table. Operands that it does not take are ignored.
VFR_ALWAYS_INLINE VfrScalar vfr_apply(unsigned form, VfrScalar first, VfrScalar second, VfrScalar third) {
    VfrScalar result = {0};
    switch (form) {
#define X(op, R, A, B, C, value) \
    case VFR_FORM(VFR_OP_##op, VFR_##R, VFR_##A): { \
        Vfr##A a = first.as_##A; \
        Vfr##B b = second.as_##B; \
        Vfr##C c = third.as_##C; \
        (void)b, (void)c; \
        result.as_##R = (value); \
        break; \
    }
        VFR_FORMS(X)
#undef X
    default: break;
    }
    return result;
}

#endif
