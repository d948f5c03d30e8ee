// A file that appears whole or not at all, even if the process is interrupted or the disk fills.
#ifndef VFR_COMPILER_EXPORT_OUTPUT_FILE_H
#define VFR_COMPILER_EXPORT_OUTPUT_FILE_H

#include "runtime/base/error.h"

#include <stddef.h>

// Replaces the file at `path` with these bytes, or leaves it as it was and sets `error`.
bool output_file_replace(const char *path, const void *bytes, size_t size, VfrError *error);

#endif
