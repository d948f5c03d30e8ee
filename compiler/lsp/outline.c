// What needs only one document's syntax: its symbols, and its formatting.
#include "compiler/lsp/server.h"

#include "lang/format/format.h"
#include "lang/syntax/parser.h"

enum {
    SYMBOL_CLASS = 5,
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14,
    SYMBOL_OBJECT = 19,
    SYMBOL_STRUCT = 23,
};

static const Source *read_document(Request *request) {
    Session *session = &request->analysis.session;
    const Document *document = request->document;
    session_start(session);
    session->drafts = workspace_drafts(&request->server->workspace, &session->arena);
    return source_add(&session->sources, &session->arena, SOURCE_FILE, document->real_path,
                      document->draft.file.text, document->draft.file.length);
}

static int symbol_kind(const Node *node) {
    switch (node->kind) {
    case NODE_DECLARATION: return SYMBOL_OBJECT;
    case NODE_PARAM: return SYMBOL_CONSTANT;
    case NODE_LET: return SYMBOL_VARIABLE;
    case NODE_BROKEN: return node->name ? SYMBOL_OBJECT : 0;
    case NODE_DEFINITION:
        return node->detail == DEFINES_GROUP    ? SYMBOL_CLASS
               : node->detail == DEFINES_RECORD ? SYMBOL_STRUCT
                                                : SYMBOL_FUNCTION;
    default: return 0;
    }
}

// A feature with no name goes by its kind.
static void add_symbols(const Session *session, cJSON *list, const Node *first) {
    EACH_NODE(node, first) {
        if (!symbol_kind(node)) {
            add_symbols(session, list, node->first);
            continue;
        }
        const Node *named = node->name ? node : node->first;
        Span span = node->kind == NODE_BROKEN ? span_join(node->span, node->name_span) : node->span;
        cJSON *symbol = json_append_object(list);
        cJSON_AddStringToObject(symbol, "name", named->name);
        if (node->kind == NODE_DECLARATION && node->name)
            cJSON_AddStringToObject(symbol, "detail", node->first->name);
        cJSON_AddNumberToObject(symbol, "kind", symbol_kind(node));
        cJSON_AddItemToObject(symbol, "range", range_of(session, span));
        cJSON_AddItemToObject(symbol, "selectionRange", range_of(session, named->name_span));
        add_symbols(session, cJSON_AddArrayToObject(symbol, "children"), node->first);
    }
}

cJSON *symbols(Request *request) {
    const Source *source = read_document(request);
    cJSON *list = cJSON_CreateArray();
    add_symbols(&request->analysis.session, list, parse_file(&request->analysis.session, source));
    return list;
}

// A document that does not parse gets no edit, and no error either, which would nag at each save.
cJSON *formatting(Request *request) {
    const Source *source = read_document(request);
    Session *session = &request->analysis.session;
    const char *formatted = format_source(session, source);
    cJSON *edits = cJSON_CreateArray();
    if (formatted && strcmp(formatted, source->text) != 0)
        cJSON_AddItemToArray(
            edits, text_edit(session, (Span){source->base, source->base + source->length}, formatted));
    return edits;
}
