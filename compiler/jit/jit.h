// Turns verified kernels into machine code for this processor, through LLVM's ORC JIT and a cache
// of object files.
#ifndef VFR_COMPILER_JIT_JIT_H
#define VFR_COMPILER_JIT_JIT_H

#include "runtime/include/vfr_jit.h"
#include "runtime/ir/program.h"

#include <stdio.h>

typedef struct {
    unsigned lanes;           // 4, 8 or 16; 0 for the processor's own vector width
    unsigned workers;         // threads that may compile at once; 0 means 1
    const char *cache_folder; // created if it is missing; NULL for no cache
} JitOptions;

typedef struct {
    unsigned lanes;
    // Kernels that LLVM compiled, and that came from the cache. Kernels with equal evaluators
    // share their code, but each counts.
    size_t compiled, cached;
} JitReport;

// The functions of vfr_jit.h take one too.
typedef VfrJit Jit;

// Returns NULL and sets `error` on failure. A cache that cannot be read or written is no failure.
Jit *jit_create(const VfrKernel *kernels, size_t count, const JitOptions *options, VfrError *error);
void jit_destroy(Jit *jit);

// One for each kernel, valid until jit_destroy.
const VfrNativeKernel *jit_kernels(const Jit *jit);
JitReport jit_report(const Jit *jit);

typedef enum { JIT_DUMP_LLVM, JIT_DUMP_ASSEMBLY } JitDump;

bool jit_dump(const VfrKernel *kernel, const JitOptions *options, JitDump what, FILE *out, VfrError *error);

#endif
