// Reads the standard input a line at a time, for the commands that answer each. Answers are flushed whenever
// the input runs dry, so a program can ask one thing at a time through a pipe, and a file is still answered
// in bulk.
#ifndef VFR_COMPILER_CLI_LINES_H
#define VFR_COMPILER_CLI_LINES_H

#include "compiler/cli/job.h"

typedef struct {
    Job *job;
    DiagnosticCode code; // of a fault in a line
    cJSON *answers;      // the list that --json prints
    size_t number;
    const char *text; // with no line end or byte-order mark
} InputLine;

// Blank lines are passed over. It ends at the first line that is not answered.
bool answer_lines(Job *job, DiagnosticCode code, bool (*answer)(const InputLine *line));

// Gives a diagnostic at a place in the line's text, and is false.
bool refuse_line(const InputLine *line, const char *at, const char *message);

const char *skip_spaces(const char *text);

#endif
