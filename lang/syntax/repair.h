// Makes unfinished code parse, so that the checker can say what belongs at an editor's cursor.
#ifndef VFR_LANG_SYNTAX_REPAIR_H
#define VFR_LANG_SYNTAX_REPAIR_H

#include "lang/base/source.h"

// The word being typed, as offsets into the source's text. It may be empty.
typedef struct {
    uint32_t start, end;
    bool is_possible; // it is not in a comment, a text or a number
    bool is_first;    // nothing but comments comes before it
    bool starts_line;
} Word;

Word word_at(const Source *source, uint32_t offset);

// A text in which the word is replaced by a name and `suffix`, at the same offset, and its statement parses.
// If need be, the rest of that statement is dropped and its brackets are closed. NULL if nothing helps.
const char *repair_at(Arena *arena, const Source *source, Word word, const char *suffix);

#endif
