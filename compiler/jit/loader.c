// ORC serves only as a linker: fresh and cached objects take the same path into memory.
#include "compiler/jit/loader.h"

#include "compiler/jit/translate.h"

static bool succeeded(LLVMErrorRef failure, VfrError *error) {
    if (!failure) return true;
    char *message = LLVMGetErrorMessage(failure);
    vfr_error_set(error, VFR_ERROR_SYSTEM, "LLVM cannot load code: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

LLVMOrcLLJITRef jit_loader_create(const JitTarget *target, VfrError *error) {
    // Without a machine ORC would ask the processor about itself again.
    LLVMTargetMachineRef machine = jit_target_machine(target, error);
    if (!machine) return NULL;
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
        builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
    LLVMOrcLLJITRef loader;
    return succeeded(LLVMOrcCreateLLJIT(&loader, builder), error) ? loader : NULL;
}

void jit_loader_destroy(LLVMOrcLLJITRef loader) {
    if (loader) LLVMConsumeError(LLVMOrcDisposeLLJIT(loader));
}

bool jit_loader_add(LLVMOrcLLJITRef loader, LLVMMemoryBufferRef object, const char *prefix,
                    VfrNativeKernel *native, VfrError *error) {
    if (!succeeded(LLVMOrcLLJITAddObjectFile(loader, LLVMOrcLLJITGetMainJITDylib(loader), object), error))
        return false;
    for (VfrEvaluator e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        LLVMOrcExecutorAddress address;
        if (!succeeded(LLVMOrcLLJITLookup(loader, &address, jit_symbol(prefix, e).text), error)) return false;
        native->evaluators[e] = (VfrNativeEvaluator)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    }
    return true;
}
