// The options that there are.
#ifndef VFR_COMPILER_CLI_OPTION_TABLE_H
#define VFR_COMPILER_CLI_OPTION_TABLE_H

#include "compiler/cli/options.h"
#include "lang/diagnostics/diagnostics.h"

typedef struct {
    const char *name;
    char letter;
    unsigned set;
    const char *value, *help; // `value` names what follows the option, or is NULL
} Option;

const Option *next_option(const Command *command, const Option *previous);
const char *const *choices_of(const Option *option); // ends with NULL; NULL if its values are not a fixed few

#define EACH_OPTION(option, command) \
    for (const Option *option = NULL; (option = next_option(command, option));)

// Takes `-o`, `-oVALUE`, `--output` and `--output=VALUE`. The value is NULL unless it is joined on. It
// finds another command's option too, if this one has none of that name.
const Option *find_option(const Command *command, const char *text, const char **value);
const char *nearest_option(const char *word); // its name, or NULL

// False if the value is none that the option takes.
bool apply_option(Options *options, const Option *option, const char *value, Arena *arena);

#endif
