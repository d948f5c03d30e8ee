// One run of the front end over a recipe. It is quick enough to do afresh for each question, so nothing is
// cached, and no answer can be stale.
#ifndef VFR_COMPILER_LSP_ANALYSIS_H
#define VFR_COMPILER_LSP_ANALYSIS_H

#include "compiler/lsp/workspace.h"
#include "lang/check/mentions.h"

// It must stay where it is until it ends.
typedef struct {
    Session session;
    Syntax syntax;
    NodeList definitions;   // among its statements
    const Program *program; // NULL after a diagnostic
    Mentions mentions;
} Analysis;

// The first gives the program and the diagnostics, and the second the mentions. The drafts must outlive them.
void analysis_check(Analysis *analysis, const Document *recipe, const Table *drafts);
void analysis_index(Analysis *analysis, const Document *recipe, const Table *drafts);
void analysis_end(Analysis *analysis);

const Source *analysis_source(const Analysis *analysis, const char *real); // NULL if it was not read

// Where something is declared, in terms that hold in any analysis of the same texts.
typedef struct {
    const char *real_path;
    uint32_t offset;
} Origin;

Origin origin_of(const Analysis *analysis, const Node *target);
bool refers_to(const Analysis *analysis, const Mention *mention, Origin origin);

const Node *definition_around(const Analysis *analysis, const Node *node); // or NULL

// Markdown on what a node declares. `type` may be NULL.
const char *describe_node(Analysis *analysis, const Node *node, const Type *type);

#endif
