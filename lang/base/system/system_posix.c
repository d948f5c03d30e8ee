#include "lang/base/system/system.h"

#ifndef _WIN32

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

char **start_process(Arena *arena, int *count, char **arguments) {
    (void)arena, (void)count;
    signal(SIGXFSZ, SIG_IGN); // so that a limit on a file's size is an error like a full disk
    return arguments;
}

const char *portable_path(Arena *arena, const char *path) {
    (void)arena;
    return path;
}

bool is_absolute_path(const char *path) {
    return path[0] == '/';
}

PathStatus path_status(const char *path) {
    struct stat status;
    if (stat(path, &status)) return (PathStatus){.kind = PATH_MISSING};
    PathKind kind = S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_STREAM;
    return (PathStatus){kind, (uint64_t)status.st_size, status.st_dev, status.st_ino, status.st_nlink};
}

bool is_path_taken(const char *path) {
    struct stat status;
    return !lstat(path, &status);
}

const char *resolve_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    char *copy = real ? arena_copy(arena, real, strlen(real)) : NULL;
    free(real);
    return copy;
}

FILE *open_to_read(const char *path) {
    return fopen(path, "rb");
}

FILE *open_to_update(const char *path) {
    return fopen(path, "r+b");
}

int cut_file(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) ? errno : 0;
}

int make_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? 0700 : 0777) ? errno : 0;
}

void remove_path(const char *path) {
    (void)remove(path);
}

const char *program_path(Arena *arena) {
    return resolve_path(arena, "/proc/self/exe");
}

void set_read_only(const char *path, bool is_read_only) {
    chmod(path, is_read_only ? 0400 : 0600);
}

const char *user_cache_folder(Arena *arena) {
    const char *own = getenv("VFR_CACHE"), *shared = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (own && *own) return own;
    if (shared && *shared == '/') return arena_format(arena, "%s/vfr", shared);
    return home && *home == '/' ? arena_format(arena, "%s/.cache/vfr", home) : NULL;
}

ptrdiff_t read_standard_input(char *buffer, unsigned size) {
    return read(STDIN_FILENO, buffer, size);
}

bool is_stderr_a_terminal(void) {
    return isatty(STDERR_FILENO);
}

double clock_ms(bool of_processor) {
    struct timespec now;
    clock_gettime(of_processor ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
