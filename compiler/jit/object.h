// Compiles a recipe's kernels ahead of time, to an object file that a game links.
#ifndef VFR_COMPILER_JIT_OBJECT_H
#define VFR_COMPILER_JIT_OBJECT_H

#include "compiler/jit/platform.h"

// The object exports a `const VfrKernels` called `symbol`, and refers to nothing outside itself. The kernels
// must be verified. The caller disposes of the buffer. NULL on failure.
LLVMMemoryBufferRef jit_make_object(const VfrKernel *kernels, size_t count, const char *symbol,
                                    const JitPlatform *platform, VfrError *error);

#endif
