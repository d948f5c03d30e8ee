// The syntax tree. Every node has the same form; the comments give each kind's name and children.
#ifndef VFR_LANG_SYNTAX_TREE_H
#define VFR_LANG_SYNTAX_TREE_H

#include "lang/session.h"

typedef enum {
    NODE_ABSENT, // in place of an optional child

    NODE_NUMBER,
    NODE_TEXT, // the name is its content
    NODE_NAME,
    NODE_UNIT,          // unit; a number, a tuple or a call
    NODE_TUPLE,         // items: only one, for plain brackets
    NODE_LIST,          // items
    NODE_COMPREHENSION, // item, clauses
    NODE_FOR_CLAUSE,    // variable; list
    NODE_IF_CLAUSE,     // condition
    NODE_UNARY,         // operand
    NODE_BINARY,        // left, right
    NODE_MEMBER,        // field; value
    NODE_INDEX,         // list, index
    NODE_CALL,          // callee, arguments
    NODE_ARGUMENT,      // parameter or none; value
    NODE_IF,            // condition, block, and a block, an `if` or absent
    NODE_BLOCK,         // statements and expressions

    NODE_IMPORT,      // path
    NODE_PARAM,       // name; value, type
    NODE_LET,         // name; value, type or absent
    NODE_DEFINITION,  // name; block, parameters
    NODE_PARAMETER,   // name; default or absent, type or absent
    NODE_DECLARATION, // name or none; kind, arguments
    NODE_FOR,         // variable; list, block
    NODE_REQUIRE,     // condition, text or absent
    NODE_BROKEN,      // name or none: a statement that did not parse
    NODE_UNREAD, // name: a statement of the standard library that nothing has needed; `detail` if it is a
                 // definition
} NodeKind;

// X(name, spelling)
#define OPERATORS(X) \
    X(ADD, "+") \
    X(SUBTRACT, "-") \
    X(MULTIPLY, "*") \
    X(DIVIDE, "/") \
    X(POWER, "^") \
    X(NEGATE, "-") \
    X(RANGE, "..") \
    X(LESS, "<") \
    X(LESS_EQUAL, "<=") \
    X(GREATER, ">") \
    X(GREATER_EQUAL, ">=") \
    X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") \
    X(AND, "and") \
    X(OR, "or") \
    X(NOT, "not") \
    X(ABS, "abs") \
    X(SQRT, "sqrt") \
    X(FLOOR, "floor") \
    X(MIN, "min") \
    X(MAX, "max")

typedef enum {
#define X(name, spelling) OPERATOR_##name,
    OPERATORS(X)
#undef X
} Operator;

typedef enum { DEFINES_FUNCTION, DEFINES_SHAPE, DEFINES_GROUP, DEFINES_RECORD } DefinitionKind;

enum { MAX_PARAMETERS = 256 };

typedef struct Node {
    uint8_t kind;   // NodeKind
    uint8_t detail; // an Operator or a DefinitionKind
    uint16_t height;
    Span span, name_span;
    union {
        Name name;
        double number;
    };
    struct Node *first, *next; // the first child, and the next sibling
} Node;

// What is unread counts as a definition or a `let`.
static inline NodeKind statement_kind(const Node *statement) {
    return statement->kind != NODE_UNREAD ? statement->kind : statement->detail ? NODE_DEFINITION : NODE_LET;
}

#define EACH_NODE(node, from) for (const Node *node = (from); node; node = node->next)

#endif
