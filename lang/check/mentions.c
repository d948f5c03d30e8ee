// The checker tells this file of each name that it looks up. Nothing happens unless the session asks for it.
#include "lang/check/checker.h"

#include <stdlib.h>

static bool is_wanted(const Checker *checker, Span span) {
    return checker->session->mentions && span.start && !is_in_library(checker, span);
}

// Code is checked once for each set of types, and the first to say anything of a place is kept.
static Mention *mention_for(Checker *checker, Role role, Name name, Span span, const Node *owner) {
    Mentions *mentions = checker->session->mentions;
    const uintptr_t key[] = {span.start, (uintptr_t)owner};
    size_t *number = &table_enter(&mentions->places, checker->arena, key, sizeof key)->number;
    if (!*number) {
        APPEND(checker->arena, mentions->all, ((Mention){role, name, span, .owner = owner}));
        *number = mentions->all.count;
    }
    return &mentions->all.items[*number - 1];
}

static Mention *note_binding(Checker *checker, const Scope *scope, Role role, Name name, Span span,
                             const Binding *binding) {
    if (!is_wanted(checker, span)) return NULL;
    Mention *mention = mention_for(checker, role, name, span, NULL);
    if (!mention->binding) mention->binding = binding, mention->scope = scope;
    return mention;
}

void note_name(Checker *checker, const Scope *scope, Role role, const Node *named, const Binding *binding) {
    note_binding(checker, scope, role, named->name, named->name_span, binding);
}

void note_declared(Checker *checker, Name name, Span span, const Binding *binding) {
    note_binding(checker, binding->scope, ROLE_DECLARED, name, span, binding);
}

void note_feature(Checker *checker, const Binding *feature, const Binding *definition) {
    const Node *kind = feature->node->first;
    Mention *mention = note_binding(checker, feature->scope, ROLE_KIND, kind->name, kind->span, definition);
    if (mention) mention->feature = feature->node, mention->key = feature->key;
}

static const Node *find_named(const Node *first, Name name) {
    EACH_NODE(node, first) {
        bool declares =
            node->kind == NODE_PARAMETER || node->kind == NODE_LET || node->kind == NODE_DECLARATION;
        if (declares && node->name == name) return node;
    }
    return NULL;
}

const Node *member_of(const Node *definition, Name name) {
    const Node *parameter = find_named(definition->first->next, name);
    return parameter || definition->detail == DEFINES_SHAPE ? parameter
                                                            : find_named(definition->first->first, name);
}

void note_field(Checker *checker, const Binding *definition, const Node *argument) {
    if (!is_wanted(checker, argument->name_span)) return;
    const Node *parameter = find_named(definition->node->first->next, argument->name);
    const Type *type =
        parameter ? check_annotation(checker, definition->scope, parameter->first->next) : NULL;
    Mention *mention =
        mention_for(checker, ROLE_FIELD, argument->name, argument->name_span, definition->node);
    mention->target = parameter;
    mention->type = type;
}

void note_member(Checker *checker, const Type *base, const Node *named, const Member *member) {
    if (!is_wanted(checker, named->name_span)) return;
    const Function *function = base->kind == TYPE_RECORD ? base->function : NULL;
    Mention *mention = mention_for(checker, ROLE_MEMBER, named->name, named->name_span,
                                   function ? function->definition : NULL);
    if (mention->base && mention->base->kind != TYPE_ERROR) return;
    mention->base = base;
    if (member) mention->target = member->node, mention->type = member->type;
}

void note_skipped(Checker *checker, Scope *scope, const Node *node) {
    if (is_wanted(checker, node->span)) check_expression(checker, scope, node);
}

void note_empty_loop(Checker *checker, Scope *scope, const Node *loop, const Type *list, LoopBody *body,
                     const void *context) {
    if (list->length || !type_is_list(list) || !is_wanted(checker, loop->span)) return;
    size_t reported = checker->session->diagnostics.count;
    Scope *inner = scope_open(checker, scope, scope->function);
    scope_bind(checker, inner, loop, list->kind == TYPE_LIST ? list->item : checker->error, 0);
    body(checker, inner, context, make_number(checker, checker->number, loop->span, 0));
    checker->session->diagnostics.count = reported;
}

// An escape takes two bytes of the source and one of the text.
Span span_in_text(const Checker *checker, Span text, const char *rest, size_t length) {
    if (!is_wanted(checker, text)) return text;
    const char *start = source_at(source_of(&checker->session->sources, text), text.start);
    const char *end = start + (text.end - text.start - 1), *at = start + 1;
    size_t total = 0;
    for (const char *next = at; next < end; next += 1 + (*next == '\\')) total++;
    for (size_t before = total - strlen(rest); before--;) at += 1 + (*at == '\\');
    uint32_t place = text.start + (uint32_t)(at - start);
    return (Span){place, place + (uint32_t)length};
}

static bool is_unresolved(const Mention *mention) {
    return mention->base && mention->base->kind == TYPE_ERROR;
}

static int compare_mentions(const void *left, const void *right) {
    const Mention *a = left, *b = right;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    if (is_unresolved(a) != is_unresolved(b)) return is_unresolved(a) - is_unresolved(b);
    uint32_t first = a->target ? a->target->span.start : 0, second = b->target ? b->target->span.start : 0;
    return (first < second) - (first > second);
}

void find_mentions(Session *session, const Syntax *syntax, Mentions *mentions) {
    *mentions = (Mentions){0};
    session->mentions = mentions;
    check_recipe(session, syntax);
    session->mentions = NULL;
    Mention *all = mentions->all.items;
    for (size_t i = 0; i < mentions->all.count; i++) {
        if (all[i].binding) all[i].target = all[i].binding->node, all[i].type = all[i].binding->type;
        if (all[i].type && all[i].type->kind == TYPE_ERROR) all[i].type = NULL;
    }
    if (all) qsort(all, mentions->all.count, sizeof *all, compare_mentions);
    size_t kept = 0;
    for (size_t i = 0; i < mentions->all.count; i++)
        if (!kept || !is_unresolved(&all[i]) || all[kept - 1].span.start != all[i].span.start)
            all[kept++] = all[i];
    mentions->all.count = kept;
}

const Mention *mention_at(const Mentions *mentions, uint32_t place) {
    for (size_t i = 0; i < mentions->all.count; i++) {
        const Mention *mention = &mentions->all.items[i];
        if (mention->span.start <= place && place <= mention->span.end) return mention;
    }
    return NULL;
}

NodeList visible_from(const Mentions *mentions, const Mention *mention) {
    Checker *checker = mentions->checker;
    const Scope *from = mention && mention->scope ? mention->scope : &checker->recipe;
    NodeList nodes = {0};
    for (const Scope *scope = from; scope; scope = scope->parent)
        for (const Binding *binding = scope->newest; binding; binding = binding->older) {
            if (!binding->name || scope_find(checker, from, binding->space, binding->name) != binding)
                continue;
            if (binding->node->kind == NODE_BROKEN && binding->space == DEFINITIONS)
                continue; // it is a value too
            // A function's `let`s run in order.
            Span span = binding->node->span;
            bool comes_later = mention && !scope->statements && binding->node->kind == NODE_LET &&
                               span.end > mention->span.start;
            if (!comes_later) APPEND(checker->arena, nodes, binding->node);
        }
    return nodes;
}
