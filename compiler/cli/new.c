// vfrc new: starts a recipe as a copy of one of the examples, which are built in.
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"

extern const SourceText templates[];
extern const size_t templates_count;

// Each example opens with a comment that says what it is.
static bool list_templates(Arena *arena) {
    puts("usage: vfrc new FILE [--template NAME]\n");
    for (size_t i = 0; i < templates_count; i++) {
        const char *comment = templates[i].text + strspn(templates[i].text, "/ ");
        printf("  %-17s %.*s\n", stem_of(arena, templates[i].path), (int)strcspn(comment, "\r\n"), comment);
    }
    return true;
}

static const SourceText *find_template(Job *job) {
    Arena *arena = &job->session.arena;
    Suggestion suggestion = {.word = job->options.template ? job->options.template : "first_cave"};
    for (size_t i = 0; i < templates_count; i++) {
        const char *name = stem_of(arena, templates[i].path);
        if (!strcmp(name, suggestion.word)) return &templates[i];
        suggestion_consider(&suggestion, name);
    }
    diagnose(&job->session.diagnostics, E_UNKNOWN_NAME, (Span){0}, "there is no template `%s`",
             suggestion.word)
        ->note = suggestion.best ? arena_format(arena, "did you mean `%s`?", suggestion.best)
                                 : "`vfrc new` lists them";
    return NULL;
}

bool run_new(Job *job) {
    Arena *arena = &job->session.arena;
    const char *path = job->options.operand;
    if (!path) return list_templates(arena);
    const SourceText *template = find_template(job);
    if (!template) return false;
    if (!has_ending(path, ".cave")) path = arena_format(arena, "%s.cave", path);
    VfrError error;
    bool done = is_path_taken(path) ? output_file_fail(path, VFR_ERROR_SYSTEM, "it exists already", &error)
                                    : output_file_replace(path, template->text, template->length, &error);
    if (!done) return job_fail(job, &error);
    printf("Wrote %s. `vfrc render` makes a picture of it, and `vfrc emit` a mesh.\n",
           printable_text(arena, path, strlen(path)));
    return true;
}
