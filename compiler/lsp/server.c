// The server's life, and which method answers each message.
#include "compiler/lsp/server.h"

#include <stdlib.h>

// Documents are sent whole: they are small, and the two sides then cannot drift apart.
static const char initialize_result[] =
    "{\"serverInfo\": {\"name\": \"vfrc\", \"version\": \"" VFR_VERSION "\"}, \"capabilities\": {"
    "  \"positionEncoding\": \"utf-16\","
    "  \"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true},"
    "  \"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    "  \"hoverProvider\": true,"
    "  \"definitionProvider\": true,"
    "  \"referencesProvider\": true,"
    "  \"documentHighlightProvider\": true,"
    "  \"documentSymbolProvider\": true,"
    "  \"documentFormattingProvider\": true,"
    "  \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "  \"renameProvider\": {\"prepareProvider\": true}}}";

cJSON *refuse(Request *request, RpcError error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(&request->arena, format, arguments);
    va_end(arguments);
    request->error = error;
    request->message = printable_text(&request->arena, message, strlen(message));
    return NULL;
}

static cJSON *initialize(Request *request) {
    if (request->server->state != SERVER_NEW)
        return refuse(request, RPC_INVALID_REQUEST, "the server is initialized already");
    const cJSON *client = json_at(request->params, "capabilities");
    if (!cJSON_IsObject(client))
        return refuse(request, RPC_INVALID_PARAMS, "`capabilities` must be an object");
    request->server->state = SERVER_RUNNING;
    request->server->has_snippets =
        cJSON_IsTrue(json_at(client, "textDocument.completion.completionItem.snippetSupport"));
    cJSON *result = cJSON_Parse(initialize_result);
    if (!cJSON_IsTrue(json_at(client, "textDocument.rename.prepareSupport")))
        cJSON_ReplaceItemInObject(json_at(result, "capabilities"), "renameProvider", cJSON_CreateTrue());
    return result;
}

static cJSON *shut_down(Request *request) {
    request->server->state = SERVER_SHUT_DOWN;
    return NULL;
}

static cJSON *set_text(Request *request, const char *text) {
    const char *uri = json_text_at(request->params, "textDocument.uri");
    const cJSON *version = json_at(request->params, "textDocument.version");
    if (!uri || !text || !cJSON_IsNumber(version))
        return refuse(request, RPC_INVALID_PARAMS, "a document needs its `uri`, `version` and whole `text`");
    Server *server = request->server;
    Document *document = workspace_set(&server->workspace, uri, text, version->valueint);
    refresh_diagnostics(server, document->real_path);
    return NULL;
}

static cJSON *did_open(Request *request) {
    return set_text(request, json_text_at(request->params, "textDocument.text"));
}

static cJSON *did_change(Request *request) {
    const cJSON *changes = json_at(request->params, "contentChanges");
    const cJSON *last = cJSON_GetArrayItem(changes, cJSON_GetArraySize(changes) - 1);
    return set_text(request, json_at(last, "range") ? NULL : json_text_at(last, "text"));
}

static cJSON *did_close(Request *request) {
    const char *real = arena_format(&request->arena, "%s", request->document->real_path);
    workspace_close(&request->server->workspace, request->document);
    refresh_diagnostics(request->server, real);
    return NULL;
}

static cJSON *files_changed(Request *request) {
    refresh_diagnostics(request->server, NULL);
    return NULL;
}

typedef enum { NEEDS_NOTHING, NEEDS_DOCUMENT, NEEDS_POSITION } Needs;

static const struct {
    const char *name;
    Method *answer;
    Needs needs;
    bool is_notification;
} methods[] = {
    {"initialize", initialize, NEEDS_NOTHING, false},
    {"shutdown", shut_down, NEEDS_NOTHING, false},
    {"workspace/didChangeWatchedFiles", files_changed, NEEDS_NOTHING, true},
    {"textDocument/didOpen", did_open, NEEDS_NOTHING, true},
    {"textDocument/didChange", did_change, NEEDS_DOCUMENT, true},
    {"textDocument/didSave", files_changed, NEEDS_DOCUMENT, true},
    {"textDocument/didClose", did_close, NEEDS_DOCUMENT, true},
    {"textDocument/codeAction", quick_fixes, NEEDS_DOCUMENT, false},
    {"textDocument/documentSymbol", symbols, NEEDS_DOCUMENT, false},
    {"textDocument/formatting", formatting, NEEDS_DOCUMENT, false},
    {"textDocument/completion", completion, NEEDS_POSITION, false},
    {"textDocument/hover", hover, NEEDS_POSITION, false},
    {"textDocument/definition", definition, NEEDS_POSITION, false},
    {"textDocument/references", references, NEEDS_POSITION, false},
    {"textDocument/documentHighlight", highlights, NEEDS_POSITION, false},
    {"textDocument/prepareRename", prepare_rename, NEEDS_POSITION, false},
    {"textDocument/rename", rename_symbol, NEEDS_POSITION, false},
};

static void index_recipe(Request *request, const Document *recipe) {
    analysis_end(&request->analysis);
    analysis_index(&request->analysis, recipe, request->drafts);
    request->recipe = recipe;
    request->source = analysis_source(&request->analysis, request->document->real_path);
}

static cJSON *answer_with(Request *request, Method *method, Needs needs) {
    if (needs == NEEDS_NOTHING) return method(request);
    const Workspace *workspace = &request->server->workspace;
    const char *uri = json_text_at(request->params, "textDocument.uri");
    if (!uri) return refuse(request, RPC_INVALID_PARAMS, "`textDocument.uri` must be a string");
    request->document = workspace_find(workspace, uri);
    if (!request->document) return refuse(request, RPC_INVALID_PARAMS, "`%s` is not open", uri);
    if (needs == NEEDS_DOCUMENT) return method(request);

    const cJSON *position = json_at(request->params, "position");
    if (!is_position(position))
        return refuse(request, RPC_INVALID_PARAMS, "`position` needs a `line` and a `character`, from 0");
    request->drafts = workspace_drafts(workspace, &request->arena);
    const Document *recipe = workspace_recipe_of(workspace, request->document->real_path);
    if (recipe) index_recipe(request, recipe);
    // A file that led from the recipe to this one may have changed on disk since it was last read.
    if (!request->source) index_recipe(request, request->document);
    if (!request->source) return refuse(request, RPC_REQUEST_FAILED, "`%s` has moved; open it again", uri);
    const Diagnostics *diagnostics = &request->analysis.session.diagnostics;
    if (diagnostics->has_stopped && diagnostics->count)
        return refuse(request, RPC_REQUEST_FAILED, "%s", diagnostics->items[diagnostics->count - 1].message);
    request->place = place_of_position(&request->analysis.session, request->source, position);
    request->mention = mention_at(&request->analysis.mentions, request->place);
    return method(request);
}

static cJSON *dispatch(Request *request, const char *name, bool is_notification) {
    ServerState state = request->server->state;
    if (state == SERVER_NEW && strcmp(name, "initialize") != 0)
        return refuse(request, RPC_NOT_INITIALIZED, "`initialize` must come first");
    if (state == SERVER_SHUT_DOWN)
        return refuse(request, RPC_INVALID_REQUEST, "only `exit` may follow `shutdown`");
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (!strcmp(methods[i].name, name) && methods[i].is_notification == is_notification)
            return answer_with(request, methods[i].answer, methods[i].needs);
    return refuse(request, RPC_METHOD_NOT_FOUND, "there is no request `%s`", name);
}

static void log_error(Server *server, const char *method, const char *message, Arena *arena) {
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", 1);
    cJSON_AddStringToObject(params, "message", arena_format(arena, "%s: %s", method, message));
    rpc_notify(server->out, "window/logMessage", params);
}

static void handle(Server *server, const cJSON *message) {
    const cJSON *id = json_at(message, "id");
    const char *name = json_text_at(message, "method"), *version = json_text_at(message, "jsonrpc");
    if (!name && id && (json_at(message, "result") || json_at(message, "error"))) return; // nothing was asked
    bool is_id_valid = !id || cJSON_IsNumber(id) || cJSON_IsString(id);
    if (!name || !version || strcmp(version, "2.0") != 0 || !is_id_valid) {
        rpc_refuse(
            server->out, is_id_valid ? id : NULL, RPC_INVALID_REQUEST,
            "a message needs `\"jsonrpc\": \"2.0\"` and a `method`, and its `id` is a number or a string");
        return;
    }
    server->has_exited = !id && !strcmp(name, "exit");
    Request request = {server, .params = json_at(message, "params")};
    cJSON *result = dispatch(&request, name, !id);
    if (id && !request.error) rpc_answer(server->out, id, result);
    if (id && request.error) rpc_refuse(server->out, id, request.error, request.message);
    // A notification has no answer, and one that is unknown or untimely is just dropped.
    if (!id && request.error == RPC_INVALID_PARAMS) log_error(server, name, request.message, &request.arena);
    analysis_end(&request.analysis);
    arena_free(&request.arena);
}

bool lsp_serve(FILE *in, FILE *out, FullCheck *check, const void *context) {
    Server server = {
        .out = out, .published = cJSON_CreateObject(), .full_check = check, .full_check_context = context};
    VfrThread checker;
    vfr_lock_start(&server.lock);
    bool has_checker = check && vfr_thread_start(&checker, run_full_checks, &server);
    if (check && !has_checker)
        fputs("warning: no thread could be started, so only names and types are checked\n", stderr);
    cJSON *message;
    for (const char *fault; !server.has_exited && rpc_read(in, &message, &fault); cJSON_Delete(message)) {
        vfr_lock(&server.lock);
        if (message)
            handle(&server, message);
        else
            rpc_refuse(out, NULL, RPC_PARSE_ERROR, fault);
        vfr_unlock(&server.lock);
    }

    vfr_lock(&server.lock);
    bool is_orderly = server.state == SERVER_SHUT_DOWN;
    // The lock stays held, so that the check cannot publish.
    if (server.is_checking) exit(is_orderly ? EXIT_SUCCESS : EXIT_FAILURE);
    server.has_exited = true;
    vfr_wake(&server.lock);
    vfr_unlock(&server.lock);
    if (has_checker) vfr_thread_join(&checker);
    while (server.workspace.first) workspace_close(&server.workspace, server.workspace.first);
    cJSON_Delete(server.published);
    vfr_lock_end(&server.lock);
    return is_orderly;
}
