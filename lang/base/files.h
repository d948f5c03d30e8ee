// What the front end and the tools need from the file system, on POSIX and on Windows.
#ifndef VFR_LANG_BASE_FILES_H
#define VFR_LANG_BASE_FILES_H

#include "lang/base/arena.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    MAX_SOURCE_BYTES = 64 << 20, // of all files together
    MAX_MODULE_BYTES = 256 << 20,
};

// These read to the end, if that comes within `limit` bytes, and add a zero. NULL, with errno set, on
// failure.
char *read_file(Arena *arena, const char *path, size_t limit, size_t *length);
char *read_stream(Arena *arena, FILE *stream, size_t expected, size_t limit, size_t *length);
const char *read_failure(Arena *arena, const char *path, int cause); // a message for that errno

// Returns the stream, which no longer translates line ends.
FILE *as_binary(FILE *stream);

// One file under two paths has one real path, with `/` between its parts. A file that is not yet saved has
// the one that it will have, and what has none, such as a pipe, keeps the given one.
const char *real_path(Arena *arena, const char *path);

bool is_stream(const char *path); // a pipe or a device
void make_folders_for(Arena *arena, const char *path);

// Where the user's caches for this program go, or NULL.
const char *user_cache_folder(Arena *arena);

#endif
