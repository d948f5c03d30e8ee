// Describes this processor and runs LLVM's code generator. No IR passes run: programs arrive
// folded and free of common subexpressions.
#include "compiler/jit/target.h"

#include <llvm-c/Core.h>
#include <pthread.h>
#include <string.h>

static JitTarget host;

static bool has_feature(const JitTarget *target, const char *feature) {
    size_t length = strlen(feature);
    for (const char *at = target->features; (at = strstr(at, feature)); at += length)
        if (at[length] == ',' || !at[length]) return true;
    return false;
}

static void describe_host(void) {
    host = (JitTarget){LLVMGetDefaultTargetTriple(), LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(), 4};
    if (has_feature(&host, "+avx2")) host.lanes = 8;
    if (has_feature(&host, "+avx512f")) host.lanes = 16;
}

JitTarget jit_host_target(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_host);
    return host;
}

bool jit_target_has_floor(const JitTarget *target) {
    return has_feature(target, "+sse4.1") || has_feature(target, "+fp-armv8") ||
           has_feature(target, "+simd128");
}

static void register_back_end(void) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

static void fail_with_message(VfrError *error, char *message) {
    vfr_error_set(error, VFR_ERROR_SYSTEM, "LLVM cannot generate code: %s", message);
    LLVMDisposeMessage(message);
}

LLVMTargetMachineRef jit_target_machine(const JitTarget *target, VfrError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_back_end);
    LLVMTargetRef architecture;
    char *message;
    if (LLVMGetTargetFromTriple(target->triple, &architecture, &message)) {
        fail_with_message(error, message);
        return NULL;
    }
    // WebAssembly's position-independent code is only for its dynamic linking.
    LLVMRelocMode addressing = strstr(target->triple, "wasm") ? LLVMRelocStatic : LLVMRelocPIC;
    // Higher levels gave no faster code, and the lowest spills most values.
    return LLVMCreateTargetMachine(architecture, target->triple, target->processor, target->features,
                                   LLVMCodeGenLevelLess, addressing, LLVMCodeModelSmall);
}

LLVMMemoryBufferRef jit_target_emit(const JitTarget *target, LLVMModuleRef module, LLVMCodeGenFileType format,
                                    VfrError *error) {
    LLVMTargetMachineRef machine = jit_target_machine(target, error);
    if (!machine) return NULL;
    LLVMMemoryBufferRef code = NULL;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, format, &message, &code))
        fail_with_message(error, message);
    LLVMDisposeTargetMachine(machine);
    return code;
}
