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

// Makes a module, which the context owns, with a VfrNativeEvaluator for each evaluator of a
// verified kernel. It refers to no other symbol. NULL on failure.
LLVMModuleRef jit_translate(LLVMContextRef context, const VfrKernel *kernel, const char *prefix,
                            const JitTarget *target, VfrError *error);

// Translates a kernel and generates its code. Any number of threads may call this at once. The
// caller disposes of the buffer. NULL on failure.
LLVMMemoryBufferRef jit_compile(const VfrKernel *kernel, const char *prefix, const JitTarget *target,
                                LLVMCodeGenFileType format, VfrError *error);

#endif
