// Puts every variant of every kernel in one module, in which each function names its own instruction set,
// and adds the tables that lead to them.
#include "compiler/jit/object.h"

#include "compiler/jit/translate.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>

// On Windows LLVM calls a function to touch each page of a large frame, whose size is in rax. Each toolchain
// has its own name for that, so the object brings its own.
#define STACK_PROBE "vfr_probe_stack"
static const char stack_probe[] = ".text\n" STACK_PROBE ":\n"
                                  "  lea 8(%rsp), %r10\n"
                                  "  mov %r10, %r11\n"
                                  "  sub %rax, %r11\n"
                                  "1:sub $4096, %r10\n"
                                  "  cmp %r11, %r10\n"
                                  "  cmovb %r11, %r10\n"
                                  "  test %r10, (%r10)\n"
                                  "  cmp %r11, %r10\n"
                                  "  ja 1b\n"
                                  "  ret\n";

typedef struct {
    const VfrKernel *kernels;
    size_t count;
    VfrKernelsHash *hashes;
    LLVMValueRef *functions; // of the variant under way, as an array of VfrNativeKernel holds them
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTypeRef pointer;
    bool is_for_windows;
} Object;

static void prepare_for_linking(const Object *object, LLVMValueRef function, const JitTarget *target) {
    enum { ASYNCHRONOUS = 2 };
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMAddTargetDependentFunctionAttr(function, "target-features", target->features);
    if (object->is_for_windows) LLVMAddTargetDependentFunctionAttr(function, "probe-stack", STACK_PROBE);
    // Profilers and crash reports walk the stack by these tables.
    unsigned unwind_table = LLVMGetEnumAttributeKindForName("uwtable", strlen("uwtable"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(object->context, unwind_table, ASYNCHRONOUS));
}

static LLVMValueRef add_constant(const Object *object, const char *name, LLVMValueRef value) {
    LLVMValueRef global = LLVMAddGlobal(object->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    return global;
}

// The first kernel with the same evaluators, whose code serves both.
static size_t first_twin(const Object *object, size_t index) {
    size_t twin = 0;
    while (memcmp(&object->hashes[twin], &object->hashes[index], sizeof *object->hashes) != 0) twin++;
    return twin;
}

// Returns the variant's table, or NULL.
static LLVMValueRef add_variant(const Object *object, const JitTarget *target, VfrError *error) {
    for (size_t i = 0; i < object->count; i++) {
        LLVMValueRef *functions = &object->functions[i * VFR_EVALUATOR_COUNT];
        size_t twin = first_twin(object, i);
        char prefix[40];
        snprintf(prefix, sizeof prefix, "kernel%zu_x%u", i, target->lanes);
        if (twin == i &&
            !jit_add_kernel(object->module, &object->kernels[i], prefix, target, functions, error))
            return NULL;
        for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
            functions[e] = object->functions[twin * VFR_EVALUATOR_COUNT + e];
            prepare_for_linking(object, functions[e], target);
        }
    }
    LLVMValueRef table = add_constant(
        object, "table",
        LLVMConstArray2(object->pointer, object->functions, object->count * VFR_EVALUATOR_COUNT));
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

// Every target is little-endian, as the compiler's own machine is, so the header goes in as its bytes.
static bool add_kernels(const Object *object, const char *symbol, const JitPlatform *platform,
                        VfrError *error) {
    VfrKernelsHeader header = vfr_describe_kernels(object->kernels, object->count, object->is_for_windows);
    LLVMValueRef fields[1 + VFR_VARIANT_COUNT] = {
        LLVMConstStringInContext2(object->context, (const char *)&header, sizeof header, true)};
    for (int set = 0; set < VFR_VARIANT_COUNT; set++) {
        const JitTarget *target = &platform->variants[set];
        fields[1 + set] = target->lanes ? add_variant(object, target, error) : LLVMConstNull(object->pointer);
        if (!fields[1 + set]) return false;
    }
    LLVMValueRef value = LLVMConstStructInContext(object->context, fields, VFR_COUNT_OF(fields), false);
    LLVMSetAlignment(add_constant(object, symbol, value), _Alignof(VfrKernels));
    return true;
}

static LLVMMemoryBufferRef compile(Object *object, const char *symbol, const JitPlatform *platform,
                                   VfrError *error) {
    const JitTarget *least = platform->variants;
    while (!least->lanes) least++;
    object->module = jit_module_create(object->context, symbol, least, error);
    if (!object->module) return NULL;
    if (object->is_for_windows) LLVMSetModuleInlineAsm2(object->module, stack_probe, strlen(stack_probe));
    for (size_t i = 0; i < object->count; i++) object->hashes[i] = vfr_hash_kernels(&object->kernels[i], 1);
    return add_kernels(object, symbol, platform, error)
               ? jit_target_emit(least, object->module, LLVMObjectFile, error)
               : NULL;
}

LLVMMemoryBufferRef jit_make_object(const VfrKernel *kernels, size_t count, const char *symbol,
                                    const JitPlatform *platform, VfrError *error) {
    Object object = {kernels,
                     count,
                     calloc(count + 1, sizeof *object.hashes),
                     calloc(count + 1, VFR_EVALUATOR_COUNT * sizeof(LLVMValueRef)),
                     LLVMContextCreate(),
                     .is_for_windows = strstr(platform->triple, "windows")};
    object.pointer = LLVMPointerTypeInContext(object.context, 0);
    bool has_memory = (object.hashes && object.functions) || VFR_FAIL_MEMORY(error);
    LLVMMemoryBufferRef code = has_memory ? compile(&object, symbol, platform, error) : NULL;
    LLVMContextDispose(object.context);
    free(object.functions);
    free(object.hashes);
    return code;
}
