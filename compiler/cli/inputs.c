// Keeps a command from writing over what it reads.
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"

// Returns the kind of file that both paths lead to, if there is one.
static PathKind shared_kind(const char *path, const char *other) {
    PathStatus a = path_status(path), b = path_status(other);
    return a.kind == b.kind && a.device == b.device && a.number == b.number ? a.kind : PATH_MISSING;
}

static const char *folder_of(Arena *arena, const char *path) {
    return arena_format(arena, "%.*s.", (int)(base_name(path) - path), path);
}

// Neither need exist yet.
static bool is_same_file(Arena *arena, const char *path, const char *other) {
    return shared_kind(path, other) == PATH_FILE ||
           (!strcmp(base_name(path), base_name(other)) &&
            shared_kind(folder_of(arena, path), folder_of(arena, other)) != PATH_MISSING);
}

bool job_spares_inputs(Job *job, const char *output) {
    const Sources *sources = &job->session.sources;
    Arena *arena = &job->session.arena;
    bool clashes = is_same_file(arena, output, job->options.operand) ||
                   (job->options.save && is_same_file(arena, output, job->options.save)) ||
                   (output != job->options.output && is_same_file(arena, output, job->options.output));
    for (size_t i = 0; i < sources->count; i++)
        clashes |=
            sources->items[i]->kind == SOURCE_FILE && is_same_file(arena, output, sources->items[i]->path);
    VfrError error;
    return !clashes ||
           output_file_fail(output, VFR_ERROR_SYSTEM, "this command also reads or writes it", &error) ||
           job_fail(job, &error);
}
