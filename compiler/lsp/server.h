// The server's state, and the methods that its files answer.
#ifndef VFR_COMPILER_LSP_SERVER_H
#define VFR_COMPILER_LSP_SERVER_H

#include "compiler/lsp/analysis.h"
#include "compiler/lsp/lsp.h"
#include "compiler/lsp/protocol.h"
#include "runtime/base/thread.h"

typedef enum { SERVER_NEW, SERVER_RUNNING, SERVER_SHUT_DOWN } ServerState;

// The lock guards all of it. The main thread holds that except while it reads, and the checker only while it
// takes a recipe or publishes.
typedef struct {
    VfrLock lock;
    FILE *out;
    ServerState state;
    bool has_snippets, has_exited;
    Workspace workspace;
    cJSON *published; // from a real path to what the client was last told of it
    FullCheck *full_check;
    const void *full_check_context;
    bool is_checking;
} Server;

typedef struct {
    Server *server;
    const cJSON *params;
    Arena arena;
    RpcError error;
    const char *message;

    // As far as the method needs them:
    Document *document;
    const Document *recipe; // that the document is a part of
    Table *drafts;
    Analysis analysis;    // with mentions
    const Source *source; // the document's
    uint32_t place;
    const Mention *mention; // at that place, or NULL
} Request;

// Returns the result, where NULL is null, or what `refuse` does.
typedef cJSON *Method(Request *request);
cJSON *refuse(Request *request, RpcError error, const char *format, ...) PRINTF_LIKE(3);

// diagnostics.c. Checks again each document that reads this file, or with NULL all, and tells the client.
void refresh_diagnostics(Server *server, const char *real);
void run_full_checks(void *context); // of a Server, until that has exited
Method quick_fixes;

Method hover, definition, references, highlights; // navigation.c
Method symbols, formatting;                       // outline.c
Method completion;                                // completion.c
Method prepare_rename, rename_symbol;             // rename.c

cJSON *markup(const char *markdown); // navigation.c

#endif
