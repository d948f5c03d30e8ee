#include "runtime/format/kernels.h"

#include "runtime/base/hash.h"

VfrKernelsHash vfr_hash_kernels(const VfrKernel *kernels, size_t count) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    // The prologue is interpreted, and the evaluators repeat the types of its outputs.
    for (size_t i = 0; i < count * VFR_EVALUATOR_COUNT; i++) {
        const VfrProgram *program = &kernels[i / VFR_EVALUATOR_COUNT].evaluators[i % VFR_EVALUATOR_COUNT];
        const uint32_t lengths[] = {program->length, program->output_count, program->invariant_length};
        XXH3_128bits_update(&state, lengths, sizeof lengths);
        XXH3_128bits_update(&state, program->code, program->length * sizeof *program->code);
        XXH3_128bits_update(&state, program->outputs, program->output_count * sizeof *program->outputs);
    }
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (VfrKernelsHash){hash.low64, hash.high64};
}

VfrKernelsHeader vfr_describe_kernels(const VfrKernel *kernels, size_t count, bool is_for_windows) {
    return (VfrKernelsHeader){VFR_KERNELS_MAGIC, VFR_KERNELS_VERSION, VFR_FORMAT_VERSION, is_for_windows,
                              vfr_hash_kernels(kernels, count)};
}

// Says why the code is not for this module and this runtime, or is NULL.
static const char *mismatch(const VfrKernelsHeader *given, const VfrModule *module) {
    if (given->magic != VFR_KERNELS_MAGIC) return "came from neither vfr_jit_kernels nor `vfrc emit`";
    if (given->version != VFR_KERNELS_VERSION || given->format_version != VFR_FORMAT_VERSION)
        return "were compiled for another version of libvfr; compile them again with this version's vfrc";
    if (given->is_for_windows != VFR_IS_WINDOWS)
        return "were compiled for another system; give `vfrc emit` this one's --target";
    VfrKernelsHash hash = vfr_hash_kernels(module->kernels, module->kernel_count);
    if (given->hash.low != hash.low || given->hash.high != hash.high)
        return "were compiled for another recipe; compile them again from this .vfr";
    return NULL;
}

const VfrNativeKernel *vfr_choose_kernels(const VfrKernels *code, const VfrModule *module,
                                          VfrInstructionSet best, VfrError *error) {
    const char *fault = mismatch(&code->header, module);
    if (fault) return (void)VFR_FAIL(error, VFR_ERROR_KERNELS, "the kernels %s", fault), NULL;
    for (int set = best; set >= 0; set--)
        if (code->variants[set]) return code->variants[set];
    vfr_error_set(error, VFR_ERROR_KERNELS,
                  "the kernels need %s, which this processor lacks; a --target that names no instruction set "
                  "runs on any",
                  code->variants[VFR_AVX2] ? "AVX2" : "AVX-512 with VBMI2");
    return NULL;
}
