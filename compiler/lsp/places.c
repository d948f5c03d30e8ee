#include "compiler/lsp/places.h"

#include "compiler/export/output_file.h"
#include "compiler/lsp/protocol.h"
#include "lang/base/text.h"

#include <ctype.h>
#include <stdlib.h>

static bool starts_with_drive(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' && path[2] == '/';
}

const char *path_of_uri(Arena *arena, const char *uri) {
    if (strncmp(uri, "file:/", 6) != 0) return uri;
    // Without a host the path follows two slashes; with one it is a Windows share, and starts with them.
    const char *at = uri + (strncmp(uri, "file:///", 8) == 0 ? 7 : 5);
    char *path = arena_allocate(arena, strlen(at) + 1), *next = path;
    for (; *at; at++) {
        bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *next++ = is_escape ? (char)strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    return portable_path(arena, path + starts_with_drive(path + 1));
}

const char *uri_of_path(Arena *arena, const char *path) {
    Text uri = {.arena = arena};
    text_add(&uri, starts_with_drive(path) ? "file:///" : strncmp(path, "//", 2) == 0 ? "file:" : "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return uri.bytes;
}

static const char *library_copy_path(Arena *arena, const char *name) {
    const char *cache = user_cache_folder(arena);
    return cache ? arena_format(arena, "%s/stdlib%s", cache, strrchr(name, '/')) : NULL;
}

bool is_library_copy(Arena *arena, const char *real) {
    const char *copy = strchr(real, '/') ? library_copy_path(arena, real) : NULL;
    return copy && !strcmp(real_path(arena, copy), real);
}

static const char *copy_library_file(Arena *arena, const Source *source) {
    const char *path = library_copy_path(arena, source->path);
    if (!path) return NULL;
    size_t length;
    const char *present = read_file(arena, path, source->length, &length);
    if (!present || strcmp(present, source->text) != 0) {
        VfrError error;
        make_folders_for(arena, path);
        set_read_only(path, false);
        if (!output_file_replace(path, source->text, source->length, &error)) return NULL;
        set_read_only(path, true); // editing it would change nothing
    }
    return real_path(arena, path);
}

static const char *open_uri(const Session *session, const Source *source) {
    const Draft *draft = (const Draft *)find_draft(session, source->real_path);
    return draft ? draft->uri : NULL;
}

const char *uri_of_source(Session *session, const Source *source) {
    if (open_uri(session, source)) return open_uri(session, source);
    const char *path =
        source->kind == SOURCE_LIBRARY ? copy_library_file(&session->arena, source) : source->real_path;
    return path ? uri_of_path(&session->arena, path) : NULL;
}

// Editors hide a file's byte-order mark, but one that they send is a column.
static uint32_t columns_before(const Session *session, const Source *source, size_t line) {
    return !line && source->had_mark && open_uri(session, source);
}

static bool is_count(const cJSON *number) {
    return cJSON_IsNumber(number) && number->valuedouble >= 0;
}

bool is_position(const cJSON *position) {
    return is_count(json_at(position, "line")) && is_count(json_at(position, "character"));
}

uint32_t place_of_position(const Session *session, const Source *source, const cJSON *position) {
    size_t line = (size_t)json_at(position, "line")->valueint;
    if (line >= source->line_count) return source->base + source->length;
    uint32_t offset = source->line_starts[line], wanted = (uint32_t)json_at(position, "character")->valueint;
    for (uint32_t column = columns_before(session, source, line); !strchr("\r\n", source->text[offset]);
         offset++)
        if (utf16_units_of(source->text[offset]) && (column += utf16_units_of(source->text[offset])) > wanted)
            break;
    return source->base + offset;
}

static void add_position(const Session *session, cJSON *range, const char *key, uint32_t place) {
    Location location = source_locate(&session->sources, (Span){place, place});
    const Source *source = location.source;
    uint32_t line = location.line - 1;
    uint32_t column = columns_before(session, source, line) +
                      source_length_before(source, place - source->base).utf16_units -
                      source_length_before(source, source->line_starts[line]).utf16_units;
    cJSON *position = cJSON_AddObjectToObject(range, key);
    cJSON_AddNumberToObject(position, "line", line);
    cJSON_AddNumberToObject(position, "character", column);
}

cJSON *range_of(const Session *session, Span span) {
    cJSON *range = cJSON_CreateObject();
    add_position(session, range, "start", span.start);
    add_position(session, range, "end", span.end);
    return range;
}

cJSON *location_of(Session *session, Span span) {
    const char *uri = uri_of_source(session, source_of(&session->sources, span));
    if (!uri) return NULL;
    cJSON *location = cJSON_CreateObject();
    cJSON_AddStringToObject(location, "uri", uri);
    cJSON_AddItemToObject(location, "range", range_of(session, span));
    return location;
}

cJSON *text_edit(const Session *session, Span span, const char *text) {
    cJSON *edit = cJSON_CreateObject();
    cJSON_AddItemToObject(edit, "range", range_of(session, span));
    cJSON_AddStringToObject(edit, "newText", text);
    return edit;
}
