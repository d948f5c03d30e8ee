#include "lang/base/files.h"

#include <errno.h>
#include <string.h>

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
    PathStatus status = path_status(path);
    size_t size = status.kind == PATH_FILE ? (size_t)status.size : 0;
    if (size > limit) return errno = EFBIG, NULL;
    FILE *file = open_to_read(path);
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

static int write_at(FILE *file, size_t offset, const char *bytes, size_t size) {
    return fseek(file, (long)offset, SEEK_SET) ||
                   fwrite(bytes + offset, 1, size - offset, file) < size - offset
               ? errno
               : 0;
}

// What needs more room is written first.
int overwrite_file(const char *path, const char *bytes, size_t size) {
    size_t old_size = (size_t)path_status(path).size;
    FILE *file = open_to_update(path);
    if (!file) return errno;
    setvbuf(file, NULL, _IONBF, 0);
    int cause = size > old_size ? write_at(file, old_size, bytes, size) : 0;
    if (!cause) cause = write_at(file, 0, bytes, size);
    int cut = cut_file(file, cause ? old_size : size), closed = fclose(file) ? errno : 0;
    return cause ? cause : cut ? cut : closed;
}

const char *real_path(Arena *arena, const char *path) {
    const char *real = resolve_path(arena, path), *name = strrchr(path, '/');
    if (real || !name) return real ? real : path;
    const char *folder = resolve_path(arena, arena_copy(arena, path, (size_t)(name - path)));
    return folder ? arena_format(arena, "%s%s", folder, name) : path;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *beside_program(Arena *arena, const char *name) {
    const char *program = program_path(arena);
    return program ? arena_format(arena, "%.*s%s", (int)(base_name(program) - program), program, name) : name;
}

void make_folders_for(Arena *arena, const char *path) {
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
        make_folder(arena_copy(arena, path, (size_t)(slash - path)), true);
}
