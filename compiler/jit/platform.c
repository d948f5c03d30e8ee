#include "compiler/jit/platform.h"

#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdio.h>

typedef struct {
    const char *suffix, *processor, *features;
    unsigned lanes;
} Variant;

// Each may use only what vfr_instruction_set checks for its set.
static const Variant x86[VFR_VARIANT_COUNT] = {
    [VFR_BASELINE] = {"-sse2", "x86-64", "+sse2", 4},
    [VFR_AVX2] = {"-avx2", "x86-64", "+sse4.1,+avx2,+bmi,+bmi2", 8},
    [VFR_AVX512] = {"-avx512", "x86-64", "+sse4.1,+avx2,+bmi,+bmi2,+avx512vl,+avx512bw,+avx512dq,+evex512",
                    16},
};
static const Variant arm[VFR_VARIANT_COUNT] = {{NULL, "generic", "+neon,+fp-armv8", 4}};
static const Variant wasm[VFR_VARIANT_COUNT] = {{NULL, "generic", "+simd128,+nontrapping-fptoint", 4}};

typedef struct {
    const char *name, *triple;
    const Variant *variants;
} System;

// MinGW's objects suit Microsoft's linker too, and unlike its own they ask nothing of the C library.
static const System systems[] = {
    {"x86_64-linux", "x86_64-unknown-linux-gnu", x86}, {"x86_64-windows", "x86_64-w64-windows-gnu", x86},
    {"x86_64-macos", "x86_64-apple-macosx10.13", x86}, {"arm64-linux", "aarch64-unknown-linux-gnu", arm},
    {"arm64-macos", "arm64-apple-macosx11.0", arm},    {"wasm32", "wasm32-unknown-unknown", wasm},
};

#ifdef __aarch64__
#define HOST_PROCESSOR "arm64"
#else
#define HOST_PROCESSOR "x86_64"
#endif
#if defined(_WIN32)
#define HOST_NAME HOST_PROCESSOR "-windows"
#elif defined(__APPLE__)
#define HOST_NAME HOST_PROCESSOR "-macos"
#else
#define HOST_NAME HOST_PROCESSOR "-linux"
#endif

#define REGISTER(Name) \
    LLVMInitialize##Name##TargetInfo(), LLVMInitialize##Name##Target(), LLVMInitialize##Name##TargetMC(), \
        LLVMInitialize##Name##AsmPrinter()

static void register_back_ends(void) {
    REGISTER(X86);
    REGISTER(AArch64);
    REGISTER(WebAssembly);
    LLVMInitializeX86AsmParser(); // for the stack probe on Windows
}

// A system's name alone takes all its variants, and with a suffix only that one.
static bool matches(const System *system, const char *name, JitPlatform *platform) {
    size_t length = strlen(system->name);
    if (strncmp(name, system->name, length) != 0) return false;
    *platform = (JitPlatform){.triple = system->triple};
    snprintf(platform->name, sizeof platform->name, "%s", name);
    bool found = false;
    for (int set = 0; set < VFR_VARIANT_COUNT; set++) {
        const Variant *variant = &system->variants[set];
        if (name[length] && (!variant->suffix || strcmp(name + length, variant->suffix) != 0)) continue;
        platform->variants[set] =
            (JitTarget){system->triple, variant->processor, variant->features, variant->lanes};
        found = true;
    }
    return found;
}

bool jit_find_platform(const char *name, JitPlatform *platform, VfrError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_back_ends);
    if (!name || !strcmp(name, "host")) name = HOST_NAME;
    char known[sizeof error->message] = "host";
    for (size_t i = 0; i < VFR_COUNT_OF(systems); i++) {
        if (matches(&systems[i], name, platform)) return true;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, ", %s", systems[i].name);
    }
    return VFR_FAIL(
        error, VFR_ERROR_ARGUMENT,
        "there is no target `%.80s`; the targets are %s, and one for x86_64 may end in %s, %s or %s", name,
        known, x86[VFR_BASELINE].suffix, x86[VFR_AVX2].suffix, x86[VFR_AVX512].suffix);
}
