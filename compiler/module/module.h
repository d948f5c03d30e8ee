// From a recipe to the bytes of a .vfr, and a module as text.
#ifndef VFR_COMPILER_MODULE_MODULE_H
#define VFR_COMPILER_MODULE_MODULE_H

#include "lang/syntax/load.h"
#include "runtime/format/module.h"

typedef LIST(uint8_t) Bytes;

// Compiles with the built-in standard library. False after a diagnostic. The bytes are the session's.
bool compile_recipe(Session *session, SourceText recipe, const char *const *assignments,
                    size_t assignment_count, Bytes *bytes);

// Gives a value for each assignment to a param of the compiled recipe at `path`, with angles in degrees. NULL
// after a diagnostic.
const VfrParameter *compile_assignments(Session *session, const VfrModule *module, const char *path,
                                        const char *const *assignments, size_t count);

Bytes module_write(const VfrModule *module, Arena *arena);

void module_print_kernels(const VfrModule *module, FILE *out);
void module_print_layout(const VfrModule *module, FILE *out);

// Made by the build, from stdlib/.
extern const SourceText standard_library[];
extern const size_t standard_library_count;

#endif
