// A line of JSON as an edit. docs/edits.md lists its fields.
#ifndef VFR_COMPILER_CLI_EDIT_LINE_H
#define VFR_COMPILER_CLI_EDIT_LINE_H

#include "compiler/cli/lines.h"

// False after a diagnostic. Whether its numbers make sense is left to the runtime.
bool parse_edit(const InputLine *line, VfrEdit *edit);

#endif
