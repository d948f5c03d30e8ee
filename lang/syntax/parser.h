// From text to a syntax tree. A statement that does not parse becomes a NODE_BROKEN, and parsing
// goes on with the next, so that one run finds several faults and each only once.
#ifndef VFR_LANG_SYNTAX_PARSER_H
#define VFR_LANG_SYNTAX_PARSER_H

#include "lang/syntax/lexer.h"
#include "lang/syntax/tree.h"

// Returns the first statement. There is one even for a file that is not a recipe at all.
Node *parse_file(Session *session, const Source *source);

// Also gives the tokens as the grammar sees them: keywords are told apart, a TOKEN_NEWLINE stands for each
// line end that separates, and a TOKEN_END follows the version and each statement.
Node *parse_file_with_tokens(Session *session, const Source *source, Tokens *tokens);

// Finds the statements of a file of the standard library without parsing them, since a recipe needs few. Each
// starts a line with a word and its name, and no other line starts with a letter but `cave 1`.
Node *skim_library(Session *session, const Source *source);

// Replaces a NODE_UNREAD with what it stands for.
void parse_unread(Session *session, Node *statement);

// Parses `name=value` as a NODE_LET, or gives NULL.
Node *parse_assignment(Session *session, const Source *source);

#endif
