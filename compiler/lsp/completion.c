// Completion. The word at the cursor is replaced by a stand-in, the statement is mended until it parses, and
// the checker says what role that name has and what is in scope there.
#include "compiler/lsp/server.h"

#include "lang/base/text.h"
#include "lang/check/units.h"
#include "lang/docs/describe.h"
#include "lang/syntax/repair.h"

typedef enum {
    ITEM_FUNCTION = 3,
    ITEM_FIELD = 5,
    ITEM_VARIABLE = 6,
    ITEM_CLASS = 7,
    ITEM_UNIT = 11,
    ITEM_KEYWORD = 14,
    ITEM_STRUCT = 22,
    ITEM_TYPE = 25,
} ItemKind;

enum { AS_SNIPPET = 2, MOST_NODES = 3000 };

// Items are ranked in the order that they are added.
typedef struct {
    Request *request;
    Word word;
    Analysis analysis; // of the mended text
    cJSON *items;
    int count;
    bool is_incomplete; // so the editor asks again as the word grows
} Completer;

static cJSON *add_item(Completer *completer, ItemKind kind, const char *label, const char *text,
                       const char *markdown) {
    Request *request = completer->request;
    uint32_t base = request->source->base;
    cJSON *item = json_append_object(completer->items);
    cJSON_AddStringToObject(item, "label", label);
    cJSON_AddNumberToObject(item, "kind", kind);
    cJSON_AddStringToObject(item, "sortText", arena_format(&request->arena, "%06d", completer->count++));
    cJSON_AddItemToObject(item, "textEdit",
                          text_edit(&request->analysis.session,
                                    (Span){base + completer->word.start, base + completer->word.end}, text));
    if (*markdown) cJSON_AddItemToObject(item, "documentation", markup(markdown));
    return item;
}

#define ADD_WORDS(completer, kind, ...) add_words(completer, kind, (const char *[]){__VA_ARGS__, NULL})

static void add_words(Completer *completer, ItemKind kind, const char *const *words) {
    for (; *words; words++) add_item(completer, kind, *words, *words, "");
}

static cJSON *add_node(Completer *completer, ItemKind kind, const Node *node, const char *text) {
    Analysis *analysis = &completer->analysis;
    cJSON *item = add_item(completer, kind, node->name, text, describe_node(analysis, node, NULL));
    const char *signature = signature_of(&analysis->session, node);
    if (node->kind == NODE_PARAMETER && !strchr(signature, '\n'))
        cJSON_AddStringToObject(item, "detail", signature);
    if (node->kind == NODE_DECLARATION) cJSON_AddStringToObject(item, "detail", node->first->name);
    return item;
}

// Among very many names, only those that start with what has been typed are offered, and not all of those.
static bool is_offered(Completer *completer, const Node *node, size_t among) {
    if (among <= MOST_NODES) return true;
    const Request *request = completer->request;
    const char *typed = request->source->text + completer->word.start;
    completer->is_incomplete = true;
    return completer->count < MOST_NODES &&
           !strncmp(node->name, typed, (size_t)(source_at(request->source, request->place) - typed));
}

// With a place for each field that must be given.
static void add_declaration(Completer *completer, const Node *kind) {
    Text snippet = {.arena = &completer->request->arena};
    int stops = 1;
    text_format(&snippet, "%s ${1:name} {", kind->name);
    EACH_NODE(parameter, kind->first->next) {
        if (parameter->first->kind != NODE_ABSENT) continue;
        stops++;
        text_format(&snippet, "%s %s: $%d", stops > 2 ? "," : "", parameter->name, stops);
    }
    text_add(&snippet, stops > 1 ? " }" : " $2 }");
    cJSON_AddNumberToObject(add_node(completer, ITEM_CLASS, kind, snippet.bytes), "insertTextFormat",
                            AS_SNIPPET);
}

static bool fits(const Node *node, Role role) {
    bool is_value = role == ROLE_VALUE || role == ROLE_CALLEE;
    if (node->kind != NODE_DEFINITION) return is_value;
    switch (node->detail) {
    case DEFINES_FUNCTION: return is_value;
    case DEFINES_SHAPE: return is_value || role == ROLE_TYPE;
    case DEFINES_GROUP: return !is_value;
    default: return true;
    }
}

static void add_visible(Completer *completer, const Mention *mention, Role role) {
    static const ItemKind kinds[] = {[DEFINES_FUNCTION] = ITEM_FUNCTION,
                                     [DEFINES_SHAPE] = ITEM_FUNCTION,
                                     [DEFINES_GROUP] = ITEM_CLASS,
                                     [DEFINES_RECORD] = ITEM_STRUCT};
    NodeList nodes = visible_from(&completer->analysis.mentions, mention);
    for (size_t i = 0; i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        if (!fits(node, role) || is_helper(&completer->analysis.session, node) ||
            !is_offered(completer, node, nodes.count))
            continue;
        if (role == ROLE_STATEMENT && completer->request->server->has_snippets)
            add_declaration(completer, node);
        else
            add_node(completer, node->kind == NODE_DEFINITION ? kinds[node->detail] : ITEM_VARIABLE, node,
                     node->name);
    }
}

static void add_builtins(Completer *completer, bool statements) {
    bool is_statement;
    const char *name;
    for (size_t i = 0; (name = builtin_name(i, &is_statement)); i++)
        if (is_statement == statements)
            add_item(completer, ITEM_FUNCTION, name, name,
                     builtin_description(&completer->request->arena, name));
}

static void add_values(Completer *completer, const Mention *mention) {
    add_visible(completer, mention, ROLE_VALUE);
    add_builtins(completer, false);
    ADD_WORDS(completer, ITEM_KEYWORD, "true", "false", "if", "not");
    if (completer->word.starts_line) ADD_WORDS(completer, ITEM_KEYWORD, "let", "require");
}

static void add_members(Completer *completer, const Type *base) {
    if (base->kind == TYPE_RANGE) ADD_WORDS(completer, ITEM_FIELD, "low", "high");
    if (base->size > 1) ADD_WORDS(completer, ITEM_FIELD, "x", "y");
    if (base->size > 2) ADD_WORDS(completer, ITEM_FIELD, "z", "xy");
    for (size_t i = 0; base->kind == TYPE_RECORD && i < base->function->members.count; i++) {
        const Node *member = base->function->members.items[i].node;
        if (is_offered(completer, member, base->function->members.count))
            add_node(completer, ITEM_FIELD, member, member->name);
    }
}

// The call or declaration that has an argument whose name is here.
static const Node *caller_of(const Node *node, Span name) {
    if (name.start < node->span.start || name.start >= node->span.end) return NULL;
    EACH_NODE(child, node->first) {
        bool is_it = child->kind == NODE_ARGUMENT && child->name_span.start == name.start;
        const Node *found = is_it ? node : caller_of(child, name);
        if (found) return found;
    }
    return NULL;
}

static bool is_given(const Node *caller, const char *name) {
    EACH_NODE(argument, caller->first->next) {
        if (argument->name && !strcmp(argument->name, name)) return true;
    }
    return false;
}

// Returns whether a value without a name could go there too.
static bool add_fields(Completer *completer, const Mention *mention, const char *colon) {
    Arena *arena = &completer->request->arena;
    const NodeList *statements = &completer->analysis.syntax.statements;
    const Node *caller = NULL, *parameter = mention->owner->first->next;
    for (size_t i = 0; !caller && i < statements->count; i++)
        caller = caller_of(statements->items[i], mention->span);
    if (!caller) return false;
    if (parameter && mention->owner->detail == DEFINES_SHAPE) parameter = parameter->next;
    const Node *argument = caller->first->next;
    for (; parameter && !argument->name; argument = argument->next) parameter = parameter->next;
    for (; parameter; parameter = parameter->next)
        if (!is_given(caller, parameter->name))
            add_node(completer, ITEM_FIELD, parameter, arena_format(arena, "%s%s", parameter->name, colon));
    if (caller->kind == NODE_DECLARATION && !is_given(caller, "id"))
        add_item(completer, ITEM_FIELD, "id", arena_format(arena, "id%s", colon),
                 "What its random numbers are drawn under, in place of its name.");
    return caller->kind == NODE_CALL && (!argument->name || argument->name_span.start == mention->span.start);
}

static void add_for(Completer *completer, const Mention *mention) {
    switch (mention->role) {
    case ROLE_DECLARED: break;
    case ROLE_FIELD: add_fields(completer, mention, ""); break;
    case ROLE_MEMBER: add_members(completer, mention->base); break;
    case ROLE_KIND: add_visible(completer, mention, ROLE_KIND); break;
    case ROLE_VALUE:
    case ROLE_CALLEE: add_values(completer, mention); break;
    case ROLE_UNIT:
        for (size_t i = 0; unit_at(i); i++) ADD_WORDS(completer, ITEM_UNIT, unit_at(i)->symbol);
        break;
    case ROLE_TYPE:
        for (size_t i = 0; type_name(i); i++) ADD_WORDS(completer, ITEM_TYPE, type_name(i));
        ADD_WORDS(completer, ITEM_TYPE, "range");
        add_visible(completer, mention, ROLE_TYPE);
        break;
    case ROLE_STATEMENT:
        ADD_WORDS(completer, ITEM_KEYWORD, "let", "param", "for", "if", "require", "import", "fn", "shape",
                  "group", "record");
        add_visible(completer, mention, ROLE_STATEMENT);
        add_builtins(completer, true);
        break;
    }
}

// Analyses the recipe with the document mended, and gives what the stand-in turned out to be, or NULL.
static const Mention *try_word(Completer *completer, const char *suffix) {
    Request *request = completer->request;
    const char *real = request->document->real_path;
    const char *text = repair_at(&request->arena, request->source, completer->word, suffix);
    if (!text) return NULL;
    Table *drafts = workspace_drafts(&request->server->workspace, &request->arena);
    set_draft(drafts, &request->arena, real, text);
    analysis_end(&completer->analysis);
    analysis_index(&completer->analysis, request->recipe, drafts);
    const Source *source = analysis_source(&completer->analysis, real);
    return source ? mention_at(&completer->analysis.mentions, source->base + completer->word.start + 1)
                  : NULL;
}

// In a call, the word may be a parameter's name or a value, so it is tried as each.
static void complete_word(Completer *completer) {
    const char *after = completer->request->source->text + completer->word.end;
    const Mention *field = after[strspn(after, " \t")] == ':' ? NULL : try_word(completer, ": 0");
    if (field && field->role == ROLE_FIELD && !add_fields(completer, field, ": ")) return;
    const Mention *mention = try_word(completer, "");
    if (mention) {
        add_for(completer, mention);
    } else if (!field) {
        // An earlier mistake in the statement hides its scope, but the recipe's names still help.
        analysis_end(&completer->analysis);
        analysis_index(&completer->analysis, completer->request->recipe, completer->request->drafts);
        add_values(completer, NULL);
    }
}

cJSON *completion(Request *request) {
    Completer completer = {request, word_at(request->source, request->place - request->source->base),
                           .items = cJSON_CreateArray()};
    if (completer.word.is_possible && completer.word.is_first)
        ADD_WORDS(&completer, ITEM_KEYWORD, "cave 1");
    else if (completer.word.is_possible)
        complete_word(&completer);
    analysis_end(&completer.analysis);
    if (!completer.is_incomplete) return completer.items;
    cJSON *list = cJSON_CreateObject();
    cJSON_AddTrueToObject(list, "isIncomplete");
    cJSON_AddItemToObject(list, "items", completer.items);
    return list;
}
