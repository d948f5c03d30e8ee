// Between the generated parser and its driver.
#ifndef VFR_LANG_SYNTAX_TREE_BUILDER_H
#define VFR_LANG_SYNTAX_TREE_BUILDER_H

#include "lang/syntax/lexer.h"
#include "lang/syntax/tree.h"

// Later stages recurse over the tree, and this bounds their stacks.
enum { MAX_TREE_HEIGHT = 500 };

typedef struct {
    Arena *arena;
    Node *result;
    bool is_wrong, is_too_deep;
} TreeBuilder;

typedef struct {
    Node *first, *last;
} Siblings;

static inline Siblings siblings_add(Siblings siblings, Node *node) {
    if (siblings.last) siblings.last->next = node;
    return (Siblings){siblings.first ? siblings.first : node, node};
}

// `children` ends with NULL. The last one may bring siblings.
static inline Node *tree_node(TreeBuilder *builder, NodeKind kind, Span span, Node **children) {
    Node *node = NEW(builder->arena, Node);
    *node = (Node){.kind = (uint8_t)kind, .span = span, .first = children[0]};
    for (; children[0] && children[1]; children++) children[0]->next = children[1];
    EACH_NODE(child, node->first) {
        if (child->height >= node->height) node->height = child->height + 1;
    }
    builder->is_too_deep |= node->height > MAX_TREE_HEIGHT;
    return node;
}

static inline Node *tree_name(Node *node, Token token) {
    node->name = token.name;
    node->name_span = token.span;
    return node;
}

static inline Node *tree_detail(Node *node, int detail) {
    node->detail = (uint8_t)detail;
    return node;
}

void *grammarAlloc(void *(*allocate)(size_t));
void grammarFree(void *parser, void (*release)(void *));
void grammarInit(void *parser);
void grammar(void *parser, int kind, Token token, TreeBuilder *builder);

#endif
