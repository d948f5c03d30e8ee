// Links object files into this process.
#ifndef VFR_COMPILER_JIT_LOADER_H
#define VFR_COMPILER_JIT_LOADER_H

#include "compiler/jit/target.h"
#include "runtime/ir/program.h"

#include <llvm-c/LLJIT.h>

// NULL on failure.
LLVMOrcLLJITRef jit_loader_create(const JitTarget *target, VfrError *error);

// Unmaps all that was loaded. Takes NULL too.
void jit_loader_destroy(LLVMOrcLLJITRef loader);

// Takes the object, even on failure, and finds the evaluators that were translated with `prefix`.
bool jit_loader_add(LLVMOrcLLJITRef loader, LLVMMemoryBufferRef object, const char *prefix,
                    VfrNativeKernel *native, VfrError *error);

#endif
