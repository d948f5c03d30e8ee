// The language's arithmetic as IR, with the rule that decides between wide and float.
#ifndef VFR_COMPILER_LOWER_NUMBERS_H
#define VFR_COMPILER_LOWER_NUMBERS_H

#include "compiler/graph/graph.h"
#include "lang/check/typed.h"
#include "runtime/format/code.h"

VfrOp lower_operator(Operator operation);

static inline VfrLayoutOp lower_layout_operator(Operator operation) {
    return vfr_layout_op_for(lower_operator(operation));
}

typedef enum { ON_QUANTITIES, GIVES_POINT, BETWEEN_POINTS } PointRole;

// `b` is 0 for an operation with one operand.
Ref lower_arithmetic(Graph *graph, Operator operation, PointRole role, Ref a, Ref b);
Ref lower_choice(Graph *graph, bool is_point, Ref condition, Ref yes, Ref no);
Ref lower_intrinsic(Graph *graph, Intrinsic intrinsic, const Ref operands[4]);

#endif
