// Runs the evaluator suite on machine code for this processor at every lane count, and for older
// processors, where LLVM picks quite different instructions.
#include "compiler/jit/loader.h"
#include "compiler/jit/translate.h"
#include "tests/jit/evaluator_suite.h"
#include "tests/jit/native.h"
#include "tests/jit/testing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    VfrNativeKernel native;
    LLVMOrcLLJITRef loader;
} Loaded;

static void *prepare(const void *options, const VfrKernel *kernel) {
    Loaded *loaded = malloc(sizeof *loaded);
    if (!loaded) abort();
    VfrError error;
    loaded->loader = jit_loader_create(options, &error);
    LLVMMemoryBufferRef object = jit_compile(kernel, "test", options, LLVMObjectFile, &error);
    if (!loaded->loader || !object ||
        !jit_loader_add(loaded->loader, object, "test", &loaded->native, &error))
        fail_msg("%s", error.message);
    return loaded;
}

static void release(void *prepared) {
    jit_loader_destroy(((Loaded *)prepared)->loader);
    free(prepared);
}

static int run_suite(const char *name, JitTarget target, unsigned lanes) {
    char title[32];
    snprintf(title, sizeof title, "%s, %u lanes", name, lanes);
    target.lanes = lanes;
    return evaluator_suite_run(&(BackEnd){title, &target, prepare, run_native, release});
}

int main(void) {
    JitTarget host = jit_host_target();
    int failures = 0;
    for (unsigned lanes = 4; lanes <= VFR_MAX_LANES; lanes *= 2) failures += run_suite("host", host, lanes);
#ifdef __x86_64__
    failures += run_suite("SSE2", (JitTarget){host.triple, "x86-64", "+sse2", 0}, 4);
    if (host.lanes > 8)
        failures += run_suite("AVX2", (JitTarget){host.triple, "x86-64-v3", "+sse4.1,+avx2", 0}, 8);
#endif
    return failures;
}
