#include "compiler/lsp/protocol.h"

#include "lang/base/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE_BYTES = 4 * MAX_EDITED_BYTES, NO_LENGTH = -1 };

// The name is looked for anywhere in a line, so that the message after one with a wrong length is found.
static bool read_header(FILE *in, long *length) {
    static const char name[] = "content-length:";
    *length = NO_LENGTH;
    bool has_started = false;
    size_t matched = 0, column = 0;
    for (int byte; (byte = getc(in)) != EOF;) {
        if (byte == '\n' && !column && has_started) return true;
        column = byte == '\n' ? 0 : column + (byte != '\r');
        has_started |= column > 0;
        matched = tolower(byte) == name[matched] ? matched + 1 : tolower(byte) == name[0];
        if (name[matched]) continue;
        char digits[32] = "", *end;
        if (!fgets(digits, sizeof digits, in)) return false;
        *length = strtol(digits, &end, 10);
        if (end == digits || !isspace((unsigned char)*end) || *length < 0 || *length > MAX_MESSAGE_BYTES)
            *length = NO_LENGTH;
        matched = column = 0;
    }
    return false;
}

bool rpc_read(FILE *in, cJSON **message, const char **fault) {
    long length;
    *message = NULL;
    *fault = "the header needs a Content-Length of at most 64 MB";
    if (!read_header(in, &length)) return false;
    if (length == NO_LENGTH) return true;
    Arena arena = {0};
    char *content = arena_allocate(&arena, (size_t)length + 1);
    bool is_whole = fread(content, 1, (size_t)length, in) == (size_t)length;
    if (is_whole) *message = cJSON_ParseWithOpts(content, NULL, true);
    *fault = "the content is not JSON";
    arena_free(&arena);
    return is_whole;
}

static void send_message(FILE *out, cJSON *message) {
    cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    char *content = cJSON_PrintUnformatted(message);
    if (content) fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(content), content);
    fflush(out);
    cJSON_free(content);
    cJSON_Delete(message);
}

static void respond(FILE *out, const cJSON *id, const char *key, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "id", id ? cJSON_Duplicate(id, false) : cJSON_CreateNull());
    cJSON_AddItemToObject(message, key, value ? value : cJSON_CreateNull());
    send_message(out, message);
}

void rpc_answer(FILE *out, const cJSON *id, cJSON *result) {
    respond(out, id, "result", result);
}

void rpc_refuse(FILE *out, const cJSON *id, RpcError code, const char *message) {
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    cJSON_AddStringToObject(error, "message", message);
    respond(out, id, "error", error);
}

void rpc_notify(FILE *out, const char *method, cJSON *params) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    send_message(out, message);
}

cJSON *json_at(const cJSON *object, const char *path) {
    size_t length = strcspn(path, ".");
    for (cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next)
        if (!strncmp(item->string, path, length) && !item->string[length])
            return path[length] ? json_at(item, path + length + 1) : item;
    return NULL;
}

const char *json_text_at(const cJSON *object, const char *path) {
    return cJSON_GetStringValue(json_at(object, path));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
