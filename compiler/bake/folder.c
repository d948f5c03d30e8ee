#include "compiler/bake/folder.h"

#include "compiler/export/output_file.h"
#include "lang/base/files.h"
#include "runtime/base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_END ",\"check\":\"%016" PRIx64 "\"}\n"

enum { RECORD_END_BYTES = sizeof ",\"check\":\"\"}\n" - 1 + 16, MOST_FILE_BYTES = 1 << 30 };

// Outward, to eighths of a metre, which print exactly.
void put_bounds(cJSON *object, const VfrBox *box) {
    if (vfr_box_is_empty(box)) return;
    double low[3] = {box->low[0], box->low[2], -box->high[1]},
           high[3] = {box->high[0], box->high[2], -box->low[1]};
    for (int k = 0; k < 3; k++) low[k] = floor(low[k] * 8) / 8 + 0, high[k] = ceil(high[k] * 8) / 8 + 0;
    cJSON *bounds = cJSON_AddObjectToObject(object, "bounds");
    cJSON_AddItemToObject(bounds, "min", cJSON_CreateDoubleArray(low, 3));
    cJSON_AddItemToObject(bounds, "max", cJSON_CreateDoubleArray(high, 3));
}

VfrBox bounds_of(const cJSON *object) {
    const cJSON *bounds = member(object, "bounds");
    if (!bounds) return VFR_EMPTY_BOX;
    double low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = cJSON_GetNumberValue(cJSON_GetArrayItem(member(bounds, "min"), k));
        high[k] = cJSON_GetNumberValue(cJSON_GetArrayItem(member(bounds, "max"), k));
    }
    return (VfrBox){{low[0], -high[2], low[1]}, {high[0], -low[2], high[1]}};
}

const char *record_name(Arena *arena, const char *block_name) {
    return arena_format(arena, BLOCKS_FOLDER "/%s.json", block_name);
}

bool folder_make(const char *folder, const char *name, VfrError *error) {
    Arena arena = {0};
    const char *path = arena_format(&arena, "%s%s", folder, name);
    int failure = make_folder(path, false);
    bool done =
        !failure || path_status(path).kind == PATH_FOLDER ||
        output_file_fail(path, VFR_ERROR_SYSTEM, strerror(failure == EEXIST ? ENOTDIR : failure), error);
    arena_free(&arena);
    return done;
}

// A pipe in a file's place is never waited on.
static char *read_plain_file(Arena *arena, const char *path, size_t limit, size_t *size) {
    PathKind kind = path_status(path).kind;
    if (kind == PATH_FILE) return read_file(arena, path, limit, size);
    return errno = kind == PATH_MISSING ? ENOENT : EINVAL, NULL;
}

static const char *fault_of_reading(void) {
    return errno == ENOENT                     ? "is missing"
           : errno == EFBIG || errno == EINVAL ? "is damaged"
                                               : "cannot be read";
}

static void describe(cJSON *entry, const char *name, const void *bytes, size_t size) {
    if (!entry) return;
    cJSON_AddStringToObject(entry, "file", name);
    cJSON_AddNumberToObject(entry, "bytes", (double)size);
    put_hash(entry, "xxh3", XXH3_64bits(bytes, size));
}

// A machine that loses power can leave a file cut short. Finishing that loses nothing, but any other change
// may be someone's work.
bool folder_keep(const char *folder, const char *name, const void *bytes, size_t size, cJSON *entry,
                 VfrError *error) {
    Arena arena = {0};
    const char *path = arena_format(&arena, "%s%s", folder, name);
    size_t held = 0;
    const char *older = is_path_taken(path) ? read_plain_file(&arena, path, size, &held) : "";
    bool done =
        older && !memcmp(older, bytes, held)
            ? held == size || output_file_replace(path, bytes, size, error)
            : output_file_fail(path, VFR_ERROR_SYSTEM,
                               "something else is there, and a bake replaces nothing; move it away", error);
    describe(entry, name, bytes, size);
    arena_free(&arena);
    return done;
}

bool folder_keep_record(const char *folder, const char *name, const cJSON *record, VfrError *error) {
    char *body = cJSON_PrintUnformatted(record);
    if (!body) return VFR_FAIL_MEMORY(error);
    Arena arena = {0};
    size_t length = strlen(body) - 1; // without its closing brace
    const char *text =
        arena_format(&arena, "%.*s" RECORD_END, (int)length, body, (uint64_t)XXH3_64bits(body, length));
    bool done = folder_keep(folder, name, text, length + RECORD_END_BYTES, NULL, error);
    arena_free(&arena);
    cJSON_free(body);
    return done;
}

static bool is_whole_record(Arena *arena, const char *text, size_t size) {
    if (size < RECORD_END_BYTES) return false;
    size_t length = size - RECORD_END_BYTES;
    return !strcmp(text + length, arena_format(arena, RECORD_END, (uint64_t)XXH3_64bits(text, length)));
}

cJSON *folder_read_record(const char *folder, const char *name, cJSON *entry, const char **fault) {
    Arena arena = {0};
    size_t size;
    const char *text =
        read_plain_file(&arena, arena_format(&arena, "%s%s", folder, name), MOST_FILE_BYTES, &size);
    *fault = text ? "is damaged" : fault_of_reading();
    cJSON *record = text && is_whole_record(&arena, text, size) ? cJSON_ParseWithLength(text, size) : NULL;
    if (record) describe(entry, name, text, size), *fault = NULL;
    arena_free(&arena);
    return record;
}

const char *folder_find_fault(const char *folder, const cJSON *entry) {
    if (!member(entry, "file")) return NULL;
    Arena arena = {0};
    size_t size;
    const char *path = arena_format(&arena, "%s%s", folder, text_member(entry, "file"));
    const char *bytes = read_plain_file(&arena, path, MOST_FILE_BYTES, &size);
    const char *fault = !bytes                                                   ? fault_of_reading()
                        : XXH3_64bits(bytes, size) != hash_member(entry, "xxh3") ? "is damaged"
                                                                                 : NULL;
    arena_free(&arena);
    return fault;
}
