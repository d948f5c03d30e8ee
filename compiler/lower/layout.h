// Lowers a checked recipe to a module: its layout program, and a kernel for each type of shape placed.
#ifndef VFR_COMPILER_LOWER_LAYOUT_H
#define VFR_COMPILER_LOWER_LAYOUT_H

#include "lang/check/typed.h"
#include "runtime/format/module.h"

// The module's memory is the session's. Its files are the session's sources that are not of the
// standard library, in their order. False after a diagnostic.
bool lower_recipe(Session *session, const Program *program, VfrModule *module);

#endif
