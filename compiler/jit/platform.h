// The systems that object files are made for, by the names that --target takes.
#ifndef VFR_COMPILER_JIT_PLATFORM_H
#define VFR_COMPILER_JIT_PLATFORM_H

#include "compiler/jit/target.h"
#include "runtime/format/kernels.h"

typedef struct {
    char name[32];
    const char *triple;
    // By instruction set, as in a VfrKernels. One that is left out has no lanes.
    JitTarget variants[VFR_VARIANT_COUNT];
} JitPlatform;

// NULL names this system. For an unknown name it is false, and the error lists the known ones.
bool jit_find_platform(const char *name, JitPlatform *platform, VfrError *error);

#endif
