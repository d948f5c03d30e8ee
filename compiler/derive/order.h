// Orders a kernel's instructions for the processor. The results do not change.
#ifndef VFR_COMPILER_DERIVE_ORDER_H
#define VFR_COMPILER_DERIVE_ORDER_H

#include "lang/base/arena.h"
#include "runtime/ir/program.h"

void order_kernel(Arena *arena, VfrKernel *kernel);

#endif
