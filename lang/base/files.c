#include "lang/base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#define mkdir(path, mode) _mkdir(path)
#define realpath(path, room) _fullpath(room, path, 0)
#endif

// A pipe has no size to ask for, and is read in growing pieces.
char *read_stream(Arena *arena, FILE *stream, size_t expected, size_t limit, size_t *length) {
    size_t capacity = expected + 1;
    char *text = arena_allocate(arena, capacity);
    *length = fread(text, 1, capacity, stream);
    while (*length == capacity && *length <= limit && !feof(stream) && !ferror(stream)) {
        arena_grow(arena, (void *)&text, &capacity, 1);
        *length += fread(text + *length, 1, capacity - *length, stream);
    }
    if (*length > limit) errno = EFBIG;
    return ferror(stream) || *length > limit ? NULL : text;
}

char *read_file(Arena *arena, const char *path, size_t limit, size_t *length) {
    struct stat status;
    size_t size = !stat(path, &status) && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size > limit) return errno = EFBIG, NULL;
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char *text = read_stream(arena, file, size, limit, length);
    int cause = text ? 0 : errno;
    fclose(file);
    errno = cause;
    return text;
}

const char *read_failure(Arena *arena, const char *path, int cause) {
    if (cause != EFBIG) return arena_format(arena, "cannot read `%s`: %s", path, strerror(cause));
    return arena_format(arena, "`%s` is too large: a recipe and its imports may have %d MB, and a .vfr %d MB",
                        path, MAX_SOURCE_BYTES >> 20, MAX_MODULE_BYTES >> 20);
}

FILE *as_binary(FILE *stream) {
#ifdef _WIN32
    _setmode(_fileno(stream), _O_BINARY);
#endif
    return stream;
}

static const char *resolve(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    if (!real) return NULL;
    char *copy = arena_copy(arena, real, strlen(real));
    free(real);
#ifdef _WIN32
    for (char *slash = copy; (slash = strchr(slash, '\\'));) *slash = '/';
#endif
    return copy;
}

const char *real_path(Arena *arena, const char *path) {
    const char *real = resolve(arena, path), *name = strrchr(path, '/');
    if (real || !name) return real ? real : path;
    const char *folder = resolve(arena, arena_copy(arena, path, (size_t)(name - path)));
    return folder ? arena_format(arena, "%s%s", folder, name) : path;
}

bool is_stream(const char *path) {
    struct stat status;
    return !stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

void make_folders_for(Arena *arena, const char *path) {
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
        mkdir(arena_copy(arena, path, (size_t)(slash - path)), S_IRWXU);
}

const char *user_cache_folder(Arena *arena) {
    const char *own = getenv("VFR_CACHE"), *shared = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (own && *own) return own;
#ifdef _WIN32
    if (getenv("LOCALAPPDATA"))
        return arena_format(arena, "%s/vfr", real_path(arena, getenv("LOCALAPPDATA")));
#endif
    if (shared && *shared == '/') return arena_format(arena, "%s/vfr", shared);
    return home && *home == '/' ? arena_format(arena, "%s/.cache/vfr", home) : NULL;
}
