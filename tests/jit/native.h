// Machine code as a back end of the evaluator suite.
#ifndef VFR_TESTS_JIT_NATIVE_H
#define VFR_TESTS_JIT_NATIVE_H

#include "runtime/ir/program.h"

// `prepared` points to a VfrNativeKernel, or to a struct that starts with one.
static inline void run_native(void *prepared, VfrEvaluator evaluator, const VfrScalar *uniforms,
                              const double *settings, const double *const *inputs, void *const *outputs,
                              size_t count) {
    ((const VfrNativeKernel *)prepared)->evaluators[evaluator](uniforms, settings, inputs, outputs, count);
}

#endif
