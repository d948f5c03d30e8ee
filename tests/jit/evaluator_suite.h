// The tests that every way of running a kernel must pass: its results equal those of vfr_apply and
// vfr_program_run to the bit, except that all NaNs are alike.
#ifndef VFR_TESTS_JIT_EVALUATOR_SUITE_H
#define VFR_TESTS_JIT_EVALUATOR_SUITE_H

#include "tests/jit/draft.h"

// `prepare` gets a verified kernel, which outlives its result. `run` keeps the contract of a
// VfrNativeEvaluator.
typedef struct {
    const char *name;
    const void *options;
    void *(*prepare)(const void *options, const VfrKernel *kernel);
    void (*run)(void *prepared, VfrEvaluator evaluator, const VfrScalar *uniforms, const double *settings,
                const double *const *inputs, void *const *outputs, size_t count);
    void (*release)(void *prepared);
} BackEnd;

// Runs the suite as a cmocka group, and returns the number of tests that failed.
int evaluator_suite_run(const BackEnd *back_end);

// A kernel whose evaluators each have `length` random operations, whose results feed the outputs.
Draft *random_kernel(uint64_t seed, uint32_t length);

// Whether a prepared kernel agrees with vfr_program_run on seeded arguments. Prints what differs.
bool agrees_with_reference(const BackEnd *back_end, void *prepared, const VfrKernel *kernel, uint64_t seed);

#endif
