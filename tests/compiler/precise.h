// Runs a program with every float held as a double, so that finite differences of it mean something.
#ifndef VFR_TESTS_COMPILER_PRECISE_H
#define VFR_TESTS_COMPILER_PRECISE_H

#include "runtime/ir/program.h"

// As vfr_program_run, for a program from a point to real numbers. Returns a digest that differs between
// two points if their difference says nothing of the slope, as when a rounding down steps between them.
uint64_t run_precisely(const VfrProgram *program, const VfrScalar *uniforms, const double *settings,
                       const double *inputs, double *outputs);

#endif
