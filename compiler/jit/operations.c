// The back end's table: what VFR_FORMS says in C, said in LLVM IR. No instruction carries a
// fast-math or no-wrap flag, and conversions and shifts are clamped first, so no input is poison.
#include "compiler/jit/operations.h"

#include "runtime/ir/program.h"

#include <float.h>

static LLVMTypeRef scalar_type(const JitEmitter *emitter, VfrType type) {
    LLVMContextRef context = LLVMGetModuleContext(emitter->module);
    switch (type) {
    case VFR_BOOL: return LLVMInt1TypeInContext(context);
    case VFR_INT: return LLVMInt32TypeInContext(context);
    case VFR_FLOAT: return LLVMFloatTypeInContext(context);
    case VFR_WIDE: return LLVMDoubleTypeInContext(context);
    default: return LLVMInt64TypeInContext(context);
    }
}

LLVMTypeRef jit_type(const JitEmitter *emitter, VfrType type) {
    LLVMTypeRef scalar = scalar_type(emitter, type);
    return emitter->lanes == 1 ? scalar : LLVMVectorType(scalar, emitter->lanes);
}

static LLVMValueRef in_every_lane(const JitEmitter *emitter, LLVMValueRef constant) {
    LLVMValueRef lanes[VFR_MAX_LANES];
    for (unsigned i = 0; i < emitter->lanes; i++) lanes[i] = constant;
    return emitter->lanes == 1 ? constant : LLVMConstVector(lanes, emitter->lanes);
}

static LLVMValueRef real(const JitEmitter *emitter, VfrType type, double value) {
    return in_every_lane(emitter, LLVMConstReal(scalar_type(emitter, type), value));
}

static LLVMValueRef integer(const JitEmitter *emitter, VfrType type, uint64_t value) {
    return in_every_lane(emitter, LLVMConstInt(scalar_type(emitter, type), value, false));
}

LLVMValueRef jit_constant(const JitEmitter *emitter, VfrType type, VfrScalar value) {
    switch (type) {
    case VFR_BOOL: return integer(emitter, type, value.as_BOOL & 1);
    case VFR_FLOAT: {
        // By its bits, since widening a subnormal depends on the thread's floating-point mode.
        LLVMValueRef bits = integer(emitter, VFR_INT, value.as_INT);
        return LLVMConstBitCast(bits, jit_type(emitter, type));
    }
    case VFR_WIDE: return real(emitter, type, value.as_WIDE);
    default: return integer(emitter, type, value.as_WORD);
    }
}

// Calls an intrinsic whose arguments and result all have one type.
static LLVMValueRef intrinsic(const JitEmitter *emitter, const char *name, LLVMValueRef *arguments) {
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(emitter->module, id, &type, 1);
    return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(function), function, arguments,
                          LLVMCountParams(function), "");
}

static LLVMValueRef magnitude(const JitEmitter *emitter, LLVMValueRef a) {
    return intrinsic(emitter, "llvm.fabs", &a);
}

static LLVMValueRef less(const JitEmitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildFCmp(emitter->builder, LLVMRealOLT, a, b, "");
}

static LLVMValueRef minimum(const JitEmitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(emitter->builder, less(emitter, a, b), a, b, "");
}

static LLVMValueRef maximum(const JitEmitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(emitter->builder, less(emitter, b, a), a, b, "");
}

// Clamps, taking a NaN as `low`, and truncates to an int.
static LLVMValueRef truncate_between(const JitEmitter *emitter, VfrType type, LLVMValueRef a, double low,
                                     double high) {
    a = minimum(emitter, maximum(emitter, a, real(emitter, type, low)), real(emitter, type, high));
    return LLVMBuildFPToSI(emitter->builder, a, jit_type(emitter, VFR_INT), "");
}

// From 1 / epsilon up every number is whole, so adding that and taking it away rounds to nearest.
static LLVMValueRef floor_by_addition(const JitEmitter *emitter, VfrType type, LLVMValueRef a) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef whole = real(emitter, type, 1 / (type == VFR_FLOAT ? FLT_EPSILON : DBL_EPSILON));
    LLVMValueRef size = magnitude(emitter, a);
    LLVMValueRef rounded = LLVMBuildFSub(builder, LLVMBuildFAdd(builder, size, whole, ""), whole, "");
    LLVMValueRef nearest = intrinsic(emitter, "llvm.copysign", (LLVMValueRef[]){rounded, a});
    LLVMValueRef below = LLVMBuildFSub(builder, nearest, real(emitter, type, 1), "");
    LLVMValueRef down = LLVMBuildSelect(builder, less(emitter, a, nearest), below, nearest, "");
    return LLVMBuildSelect(builder, less(emitter, size, whole), down, a, "");
}

static LLVMValueRef convert(const JitEmitter *emitter, VfrType to, VfrType from, LLVMValueRef a) {
    if (to == VFR_INT) return truncate_between(emitter, from, a, INT32_MIN, 0x7fffff80);
    if (from == VFR_INT) return LLVMBuildSIToFP(emitter->builder, a, jit_type(emitter, to), "");
    return LLVMBuildFPCast(emitter->builder, a, jit_type(emitter, to), "");
}

static LLVMValueRef shift_right(const JitEmitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef count = LLVMBuildAnd(emitter->builder, b, integer(emitter, VFR_INT, 31), "");
    return LLVMBuildLShr(emitter->builder, a, count, "");
}

static LLVMValueRef float_bits(const JitEmitter *emitter, LLVMValueRef a) {
    LLVMValueRef counts = less(emitter, real(emitter, VFR_FLOAT, 0), magnitude(emitter, a));
    LLVMValueRef bits = LLVMBuildBitCast(emitter->builder, a, jit_type(emitter, VFR_INT), "");
    return LLVMBuildSelect(emitter->builder, counts, bits, integer(emitter, VFR_INT, 0), "");
}

static LLVMValueRef low_ones(const JitEmitter *emitter, LLVMValueRef a) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef count = truncate_between(emitter, VFR_FLOAT, a, 0, 63);
    count = LLVMBuildZExt(builder, count, jit_type(emitter, VFR_WORD), "");
    return LLVMBuildNot(builder, LLVMBuildShl(builder, integer(emitter, VFR_WORD, UINT64_MAX), count, ""),
                        "");
}

LLVMValueRef jit_operation(const JitEmitter *emitter, VfrOp op, VfrType result, VfrType first,
                           LLVMValueRef operands[3]) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef a = operands[0], b = operands[1], c = operands[2];
    switch (op) {
    case VFR_OP_ADD: return LLVMBuildBinOp(builder, result == VFR_INT ? LLVMAdd : LLVMFAdd, a, b, "");
    case VFR_OP_SUBTRACT: return LLVMBuildFSub(builder, a, b, "");
    case VFR_OP_MULTIPLY: return LLVMBuildBinOp(builder, result == VFR_INT ? LLVMMul : LLVMFMul, a, b, "");
    case VFR_OP_DIVIDE: return LLVMBuildFDiv(builder, a, b, "");
    case VFR_OP_NEGATE: return LLVMBuildFNeg(builder, a, "");
    case VFR_OP_ABS: return magnitude(emitter, a);
    case VFR_OP_SQRT: return intrinsic(emitter, "llvm.sqrt", &a);
    case VFR_OP_FLOOR:
        return emitter->has_floor ? intrinsic(emitter, "llvm.floor", &a)
                                  : floor_by_addition(emitter, result, a);
    case VFR_OP_MIN: return minimum(emitter, a, b);
    case VFR_OP_MAX: return maximum(emitter, a, b);
    case VFR_OP_LESS: return less(emitter, a, b);
    case VFR_OP_LESS_EQUAL: return LLVMBuildFCmp(builder, LLVMRealOLE, a, b, "");
    case VFR_OP_EQUAL: return LLVMBuildFCmp(builder, LLVMRealOEQ, a, b, "");
    case VFR_OP_SELECT: return LLVMBuildSelect(builder, a, b, c, "");
    case VFR_OP_AND: return LLVMBuildAnd(builder, a, b, "");
    case VFR_OP_OR: return LLVMBuildOr(builder, a, b, "");
    case VFR_OP_XOR: return LLVMBuildXor(builder, a, b, "");
    case VFR_OP_SHIFT_RIGHT: return shift_right(emitter, a, b);
    case VFR_OP_CONVERT: return convert(emitter, result, first, a);
    case VFR_OP_BITS: return float_bits(emitter, a);
    case VFR_OP_LOW_ONES: return low_ones(emitter, a);
    // No default, so that the compiler points here when an operation is added.
    case VFR_OP_CONSTANT:
    case VFR_OP_UNIFORM:
    case VFR_OP_SETTING:
    case VFR_OP_INPUT:
    case VFR_OP_COUNT: break;
    }
    return NULL;
}
