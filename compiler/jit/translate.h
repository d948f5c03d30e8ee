// A kernel's evaluators as LLVM functions, for any target.
#ifndef VFR_COMPILER_JIT_TRANSLATE_H
#define VFR_COMPILER_JIT_TRANSLATE_H

#include "compiler/jit/target.h"
#include "runtime/ir/program.h"

typedef struct {
    char text[64];
} JitSymbol;

// The name of an evaluator's function. Only the first 40 bytes of `prefix` count.
JitSymbol jit_symbol(const char *prefix, VfrEvaluator evaluator);

// An empty module, which the context owns. NULL on failure.
LLVMModuleRef jit_module_create(LLVMContextRef context, const char *name, const JitTarget *target,
                                VfrError *error);

// Adds a VfrNativeEvaluator for each evaluator of a verified kernel. They refer to no other symbol.
bool jit_add_kernel(LLVMModuleRef module, const VfrKernel *kernel, const char *prefix,
                    const JitTarget *target, LLVMValueRef functions[VFR_EVALUATOR_COUNT], VfrError *error);

// A module of one kernel, for loading into this process. NULL on failure.
LLVMModuleRef jit_translate(LLVMContextRef context, const VfrKernel *kernel, const char *prefix,
                            const JitTarget *target, VfrError *error);

// Translates a kernel and generates its code. Any number of threads may call this at once. The
// caller disposes of the buffer. NULL on failure.
LLVMMemoryBufferRef jit_compile(const VfrKernel *kernel, const char *prefix, const JitTarget *target,
                                LLVMCodeGenFileType format, VfrError *error);

#endif
