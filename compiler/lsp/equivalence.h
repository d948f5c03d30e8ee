// Whether two checked recipes make the same world for every seed.
#ifndef VFR_COMPILER_LSP_EQUIVALENCE_H
#define VFR_COMPILER_LSP_EQUIVALENCE_H

#include "lang/check/typed.h"

// True if they differ only in their messages and in names that draw no random numbers.
bool same_worlds(const Program *a, const Program *b);

#endif
