// The commands for those who write recipes, and for their editors and shells.
#ifndef VFR_COMPILER_CLI_AUTHORING_H
#define VFR_COMPILER_CLI_AUTHORING_H

#include "compiler/cli/job.h"

bool run_fmt(Job *job);
bool run_lsp(Job *job);
bool run_doc(Job *job);
bool run_manual(Job *job);
bool run_completions(Job *job);

#endif
