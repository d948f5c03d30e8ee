// --depfile: the files that a recipe read, as a rule for make.
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"

// Make has no way to write some characters, and a name that it would misread is refused.
static bool append_path(Text *text, const char *path) {
    for (const char *next = path; *next; next++) {
        text_add(text, *next == '$' ? "$" : strchr(" #:", *next) ? "\\" : "");
        text_add_bytes(text, next, 1);
    }
    return !strpbrk(path, "\n\r\t;=|\\");
}

// Each import is a target of its own too, so that make goes on when one is removed.
bool job_stage_dependencies(Job *job, OutputFile **file) {
    const Options *options = &job->options;
    const Sources *sources = &job->session.sources;
    Arena *arena = &job->session.arena;
    if (!options->dependency_file) return true;
    Text rule = {.arena = arena};
    bool fits = append_path(&rule, options->output);
    text_add(&rule, ": ");
    fits &= append_path(&rule, options->operand);
    for (int as_target = 0; as_target < 2; as_target++) {
        for (size_t i = 1; i < sources->count; i++) {
            if (sources->items[i]->kind != SOURCE_FILE) continue;
            text_add(&rule, as_target ? "" : " ");
            fits &= append_path(&rule, sources->items[i]->path);
            text_add(&rule, as_target ? ":\n" : "");
        }
        text_add(&rule, as_target ? "" : "\n");
    }
    VfrError error;
    if (!fits)
        output_file_fail(options->dependency_file, VFR_ERROR_SYSTEM,
                         "a path holds a character that make cannot read", &error);
    *file = fits ? output_file_begin(options->dependency_file, &error) : NULL;
    if (*file) output_file_write(*file, OUTPUT_HEAD, rule.bytes, rule.length);
    return (*file && output_file_check(*file, &error)) || job_fail(job, &error);
}
