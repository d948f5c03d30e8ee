// All the runtime's access to files.
#ifndef VFR_EDIT_FILE_H
#define VFR_EDIT_FILE_H

#include "runtime/base/error.h"
#include "runtime/base/memory.h"

typedef struct {
    intptr_t handle;
} VfrFile;

// A writer creates the file if it is missing, and has it to itself until it closes it or ends; readers are
// never kept out. A message gives only the cause, such as "No space left on device".
bool vfr_file_open(VfrFile *file, const char *path, bool writes, const VfrAllocator *allocator,
                   VfrError *error);
void vfr_file_close(VfrFile file);

bool vfr_file_size(VfrFile file, uint64_t *size, VfrError *error);

// `got` is less than `size` only at the file's end.
bool vfr_file_read(VfrFile file, uint64_t offset, void *bytes, size_t size, size_t *got, VfrError *error);

// It returns once the bytes would outlast a loss of power.
bool vfr_file_write(VfrFile file, uint64_t offset, const void *bytes, size_t size, VfrError *error);

bool vfr_file_truncate(VfrFile file, uint64_t size, VfrError *error);

#endif
