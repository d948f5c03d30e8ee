// Runs a program with every float held as a double, so that finite differences of it mean something.
#ifndef VFR_TESTS_COMPILER_PRECISE_H
#define VFR_TESTS_COMPILER_PRECISE_H

#include "runtime/ir/program.h"

// As vfr_program_run, for a program whose outputs are real numbers. Returns a digest of what was
// rounded down or hashed on the way, which differs between points that have a step between them.
uint64_t run_precisely(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                       const double *inputs, double *outputs);

#endif
