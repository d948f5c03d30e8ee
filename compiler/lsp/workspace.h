// The open documents. Imported files share a recipe's names, so one that an open recipe imports is judged as
// a part of that recipe.
#ifndef VFR_COMPILER_LSP_WORKSPACE_H
#define VFR_COMPILER_LSP_WORKSPACE_H

#include "compiler/lsp/places.h"

typedef struct Document {
    Draft draft;
    const char *real_path;
    int version;
    Arena arena; // of the above
    // From the real path of each file that it reads as a recipe, itself included, to that file's diagnostics.
    cJSON *findings;
    unsigned long revision; // of those findings, and different for each
    uint64_t digest;        // of the texts that they are for
    bool awaits_full_check;
    struct Document *next;
} Document;

typedef struct {
    Document *first;
    unsigned long revisions;
} Workspace;

#define EACH_DOCUMENT(document, workspace) \
    for (Document *document = (workspace)->first; document; document = document->next)

Document *workspace_find(const Workspace *workspace, const char *uri);
// Opens the document if it is not open.
Document *workspace_set(Workspace *workspace, const char *uri, const char *text, int version);
void workspace_close(Workspace *workspace, Document *document);

// Of the documents that read this file, the one that reads most; NULL if there is none.
Document *workspace_recipe_of(const Workspace *workspace, const char *real);
// Whether the document reads this file, and is no part of another.
bool is_recipe_with(const Workspace *workspace, const Document *document, const char *real);
cJSON *findings_in(const Document *document, const char *real); // NULL if it does not read that file

// Copies of the documents' texts, for a session, in which set_draft can then replace some.
Table *workspace_drafts(const Workspace *workspace, Arena *arena);
void set_draft(Table *drafts, Arena *arena, const char *real, const char *text);

#endif
