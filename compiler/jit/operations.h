// The IR's operations as LLVM instructions, on scalars and vectors alike.
#ifndef VFR_COMPILER_JIT_OPERATIONS_H
#define VFR_COMPILER_JIT_OPERATIONS_H

#include "runtime/ir/ops.h"

#include <llvm-c/Core.h>

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    unsigned lanes; // of the values being built; 1 for scalars
    bool has_floor;
} JitEmitter;

// A bool is one bit.
LLVMTypeRef jit_type(const JitEmitter *emitter, VfrType type);
LLVMValueRef jit_constant(const JitEmitter *emitter, VfrType type, VfrScalar value);

// Builds one form of VFR_FORMS, named by its operation, result type and first operand's type.
LLVMValueRef jit_operation(const JitEmitter *emitter, VfrOp op, VfrType result, VfrType first,
                           LLVMValueRef operands[3]);

#endif
