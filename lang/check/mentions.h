// What each name in a recipe refers to, as the checker found it. Editors ask this, so that the rules for
// names are written once.
#ifndef VFR_LANG_CHECK_MENTIONS_H
#define VFR_LANG_CHECK_MENTIONS_H

#include "lang/check/check.h"

typedef enum {
    ROLE_DECLARED,
    ROLE_STATEMENT, // a word alone, where a declaration belongs
    ROLE_KIND,
    ROLE_VALUE,
    ROLE_CALLEE,
    ROLE_TYPE,
    ROLE_UNIT,
    ROLE_FIELD,  // before a colon
    ROLE_MEMBER, // after a dot
} Role;

typedef struct {
    Role role;
    Name name;
    Span span;
    const Node *target; // what declares it; NULL if it is built in or unknown
    const Type *type;   // of its value; NULL if it has none, or that is not known

    const Node *owner;   // of a field or a member: the definition that has it
    const Type *base;    // of a member: what is before the dot
    const Node *feature; // of a kind: the declaration that it starts, if any,
    Name key;            // and what that one's random numbers are drawn under

    const struct Scope *scope;
    const struct Binding *binding;
} Mention;

// In the order of the text, outside the standard library. A member in generic code has one for each owner.
typedef struct Mentions {
    LIST(Mention) all;
    Table places;
    struct Checker *checker;
} Mentions;

// Checks the recipe, and the code that compiling skips as well. That may add diagnostics which are no faults.
void find_mentions(Session *session, const Syntax *syntax, Mentions *mentions);

// The first at a place or just before it, or NULL.
const Mention *mention_at(const Mentions *mentions, uint32_t place);

// The values and definitions that can be named there, innermost first; with NULL, at the top of the recipe.
NodeList visible_from(const Mentions *mentions, const Mention *mention);

// A definition's parameter or named statement, or NULL.
const Node *member_of(const Node *definition, Name name);

// The words that are built in, in turn, and then NULL.
const char *builtin_name(size_t index, bool *is_statement);
const char *type_name(size_t index);

#endif
