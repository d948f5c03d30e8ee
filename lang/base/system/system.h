// All that the front end and the tools ask of the operating system, but for staged_file.h and the runtime's
// threads and saves. Text is UTF-8, and the parts of a path are separated by `/`.
#ifndef VFR_LANG_BASE_SYSTEM_SYSTEM_H
#define VFR_LANG_BASE_SYSTEM_SYSTEM_H

#include "lang/base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Call it first. It returns the arguments as UTF-8, and no standard stream translates line ends after it.
char **start_process(Arena *arena, int *count, char **arguments);

// A path as the user gave it, in the form that the rest takes.
const char *portable_path(Arena *arena, const char *path);
bool is_absolute_path(const char *path);

typedef enum { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_STREAM } PathKind; // a stream is a pipe or a device

typedef struct {
    PathKind kind;
    uint64_t size;
    uint64_t device, number; // together they name the file, whatever path leads to it
    uint64_t links;          // how many names it has
} PathStatus;

PathStatus path_status(const char *path);
bool is_path_taken(const char *path); // even by a link that leads nowhere

// Absolute, with its links followed. NULL if nothing is there.
const char *resolve_path(Arena *arena, const char *path);

FILE *open_to_read(const char *path);               // NULL, with errno set, on failure
FILE *open_to_update(const char *path);             // likewise; it must be there already
int cut_file(FILE *file, uint64_t size);            // 0 or an errno
int make_folder(const char *path, bool is_private); // 0 or an errno
void remove_path(const char *path);                 // a file, or a folder that is empty
void set_read_only(const char *path, bool is_read_only);

// The file that is running, with its links followed, or NULL.
const char *program_path(Arena *arena);

// Where the user's caches for this program go, or NULL.
const char *user_cache_folder(Arena *arena);

// Waits only for the first byte. 0 at the end, and negative, with errno set, on failure.
ptrdiff_t read_standard_input(char *buffer, unsigned size);
bool is_stderr_a_terminal(void);

double clock_ms(bool of_processor); // processor time is the whole process's, from its start

#endif
