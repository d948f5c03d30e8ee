// The machine that code is made for, and the making of it.
#ifndef VFR_COMPILER_JIT_TARGET_H
#define VFR_COMPILER_JIT_TARGET_H

#include "runtime/base/error.h"

#include <llvm-c/TargetMachine.h>

// The strings are spelt as LLVM spells them, and `features` lists all that the processor has.
typedef struct {
    const char *triple, *processor, *features;
    unsigned lanes;
} JitTarget;

// This processor, at its own vector width. The strings last as long as the process.
JitTarget jit_host_target(void);

// Whether the target rounds down in one instruction, where LLVM would otherwise call libm.
bool jit_target_has_floor(const JitTarget *target);

// The caller disposes of the machine, and uses it on one thread at a time. NULL on failure.
LLVMTargetMachineRef jit_target_machine(const JitTarget *target, VfrError *error);

// Generates a module's code, which spoils the module. The caller disposes of the buffer. NULL on
// failure.
LLVMMemoryBufferRef jit_target_emit(const JitTarget *target, LLVMModuleRef module, LLVMCodeGenFileType format,
                                    VfrError *error);

#endif
