// A module's kernels in machine code, as the JIT and an object file hand them to the runtime.
#ifndef VFR_FORMAT_KERNELS_H
#define VFR_FORMAT_KERNELS_H

#include "runtime/base/simd.h"
#include "runtime/format/module.h"

// The version changes with the struct below, and with what a VfrNativeEvaluator takes and gives.
enum { VFR_KERNELS_MAGIC = 0x4b524656, VFR_KERNELS_VERSION = 1 };

enum { VFR_VARIANT_COUNT = VFR_AVX512 + 1 };

// Of all that some kernels' machine code depends on.
typedef struct {
    uint64_t low, high;
} VfrKernelsHash;

// It has no padding on any target, so compiler/jit/object.c can write it as words and then pointers.
typedef struct {
    uint32_t magic, version; // these two stay first in every version
    uint32_t format_version; // of the .vfr, which defines the operations
    uint32_t is_for_windows; // whose calling convention differs, though linkers take either kind of object
    VfrKernelsHash hash;
} VfrKernelsHeader;

struct VfrKernels {
    VfrKernelsHeader header;
    // By the instruction set that the code needs: NULL, or one for each of the module's kernels.
    const VfrNativeKernel *variants[VFR_VARIANT_COUNT];
};

#ifdef _WIN32
#define VFR_IS_WINDOWS true
#else
#define VFR_IS_WINDOWS false
#endif

// Names that start with vfr_kernels_ are left to object files.
VfrKernelsHash vfr_hash_kernels(const VfrKernel *kernels, size_t count);
VfrKernelsHeader vfr_describe_kernels(const VfrKernel *kernels, size_t count, bool is_for_windows);

// The fastest variant that a processor with the set `best` runs. NULL if there is none, or if the code was
// not made for this module and this runtime.
const VfrNativeKernel *vfr_choose_kernels(const VfrKernels *code, const VfrModule *module,
                                          VfrInstructionSet best, VfrError *error);

#endif
