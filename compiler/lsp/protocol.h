// JSON-RPC messages, each after a header that gives its length.
#ifndef VFR_COMPILER_LSP_PROTOCOL_H
#define VFR_COMPILER_LSP_PROTOCOL_H

#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
    RPC_OK,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_REQUEST_FAILED = -32803,
} RpcError;

// False at the end of the input. Otherwise gives a message to delete, or NULL and what was wrong with it.
bool rpc_read(FILE *in, cJSON **message, const char **fault);

// These take over `result` and `params`. A NULL `id` or `result` is sent as null.
void rpc_answer(FILE *out, const cJSON *id, cJSON *result);
void rpc_refuse(FILE *out, const cJSON *id, RpcError code, const char *message);
void rpc_notify(FILE *out, const char *method, cJSON *params);

// What lies at a path of keys, such as "textDocument.uri", or NULL.
cJSON *json_at(const cJSON *object, const char *path);
const char *json_text_at(const cJSON *object, const char *path);

cJSON *json_append_object(cJSON *array);

#endif
