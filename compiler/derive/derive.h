// Derives a shape's evaluators from its one definition: a float node that depends on the variables
// X, Y, Z and WIDTH, and on arguments.
#ifndef VFR_COMPILER_DERIVE_DERIVE_H
#define VFR_COMPILER_DERIVE_DERIVE_H

#include "compiler/graph/graph.h"

// The passes recurse over the definition, which must be no deeper than this.
enum { MAX_SHAPE_HEIGHT = 2000 };

// Fills in the kernel's programs. False if one of them would be too long. A thin shape is meshed from its
// skin: three floats that depend on X as u and on Y as v. Any other's is NULL.
bool derive_kernel(Graph *graph, Ref shape, const Ref skin[3], VfrKernel *kernel);

// The derivatives, as floats, of an expanded node by X, Y and Z.
void derive_gradient(Graph *graph, Ref value, Ref gradient[3]);

// The same for any other kind of kernel, which it has already. A map is three floats that depend on X, Y, Z
// and TICK. Only a chain of shears has several.
bool derive_motion_kernel(Graph *graph, const Ref (*maps)[3], size_t count, VfrKernel *kernel);

bool has_corner_in_time(Graph *graph, const Ref (*maps)[3], size_t count); // as a chain of shears

// The derivatives, as floats, of some nodes by one variable that changes at `rate`. They need not be
// expanded.
void derive_tangents(Graph *graph, const Ref *values, size_t count, Variable variable, double rate,
                     Ref *tangents);

// The outputs of the span evaluator.
void derive_spans(Graph *graph, Ref shape, Ref outputs[2]);

#endif
