// Parses a recipe together with the files that it imports, the standard library and -D values.
#ifndef VFR_LANG_SYNTAX_LOAD_H
#define VFR_LANG_SYNTAX_LOAD_H

#include "lang/syntax/tree.h"

typedef struct {
    const char *path, *text;
    size_t length;
} SourceText;

typedef struct {
    SourceText recipe;
    const SourceText *library;
    size_t library_count;
    const char *const *assignments; // each `name=value`
    size_t assignment_count;
} RecipeInput;

typedef LIST(const Node *) NodeList;

// Top-level statements, with each import replaced by its file's, once.
typedef struct {
    NodeList library, statements, assignments;
} Syntax;

// The recipe becomes the session's first source.
Syntax load_recipe(Session *session, const RecipeInput *input);

// An editor's text for the file with this real path, or NULL.
const SourceText *find_draft(const Session *session, const char *real);

#endif
