// Reading files and naming them, over what the operating system provides.
#ifndef VFR_LANG_BASE_FILES_H
#define VFR_LANG_BASE_FILES_H

#include "lang/base/system/system.h"

enum {
    MAX_SOURCE_BYTES = 64 << 20, // of all files together
    MAX_EDITED_BYTES = 16 << 20, // of each, in an editor
    MAX_MODULE_BYTES = 256 << 20,
};

// These read to the end, if that comes within `limit` bytes, and add a zero. NULL, with errno set, on
// failure.
char *read_file(Arena *arena, const char *path, size_t limit, size_t *length);
char *read_stream(Arena *arena, FILE *stream, size_t expected, size_t limit, size_t *length);
const char *read_failure(Arena *arena, const char *path, int cause); // a message for that errno

// Writes in place, so that all the file's links see it. A full disk leaves it as it was. 0 or an errno.
int overwrite_file(const char *path, const char *bytes, size_t size);

// One file under two paths has one real path, with `/` between its parts. A file that is not yet saved has
// the one that it will have, and what has none, such as a pipe, keeps the given one.
const char *real_path(Arena *arena, const char *path);

const char *base_name(const char *path); // what follows its last `/`
const char *beside_program(Arena *arena, const char *name);
void make_folders_for(Arena *arena, const char *path);

#endif
