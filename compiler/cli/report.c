// What a command says when it ends: diagnostics on stderr, and with --json one object on stdout.
#include "compiler/cli/job.h"

#include <errno.h>
#include <stdlib.h>

void add_rounded(cJSON *object, const char *name, double number) {
    cJSON_AddNumberToObject(object, name, round(number * 1000) / 1000);
}

void report_number(Job *job, const char *name, double number) {
    add_rounded(job->result, name, number);
}

void report_geometry(Job *job, const VfrBakeReport *mesh) {
    report_number(job, "triangles", (double)mesh->triangles);
    report_number(job, "vertices", (double)mesh->vertices);
    report_number(job, "tiles", (double)mesh->tiles);
    put_hash(job->result, "hash", mesh->hash);
}

void report_mesh(Job *job, const VfrBakeReport *mesh) {
    const Options *options = &job->options;
    report_geometry(job, mesh);
    cJSON_AddStringToObject(job->result, "backend", back_end_names[options->back_end]);
    if (mesh->triangles || options->selection.region || options->selection.shard_count) return;
    job_fail_at(job, E_NO_SURFACE, job->world ? job->world->layout.site : (VfrSite){0},
                options->has_eye
                    ? "the mesh is empty: no surface lies within the view's distance and the world's bounds"
                    : "the mesh is empty: no surface lies within the world's bounds, or the cell is too "
                      "large for it");
    job->session.diagnostics.items[job->session.diagnostics.count - 1].is_warning = true;
}

static void add_text(Job *job, cJSON *object, const char *name, const char *text) {
    if (text) cJSON_AddStringToObject(object, name, printable_text(&job->session.arena, text, strlen(text)));
}

// What is nowhere in a file is at line 0.
static void add_location(Job *job, cJSON *object, Span span) {
    Location start = source_locate(&job->session.sources, span);
    Location end = source_locate(&job->session.sources, (Span){span.end, span.end});
    add_text(job, object, "file", start.source ? start.source->path : job->options.operand);
    cJSON_AddNumberToObject(object, "line", start.line);
    cJSON_AddNumberToObject(object, "column", start.column);
    cJSON_AddNumberToObject(object, "end_line", end.line);
    cJSON_AddNumberToObject(object, "end_column", end.column);
}

static cJSON *diagnostic_as_json(Job *job, const Diagnostic *diagnostic) {
    cJSON *object = cJSON_CreateObject();
    add_text(job, object, "severity", diagnostic->is_warning ? "warning" : "error");
    add_text(job, object, "code", arena_format(&job->session.arena, "E%04d", diagnostic->code));
    add_text(job, object, "message", diagnostic->message);
    add_location(job, object, diagnostic->span);
    add_text(job, object, "hint", diagnostic->hint);
    add_text(job, object, "replacement", diagnostic->replacement);
    if (!diagnostic->note) return object;
    cJSON *note = cJSON_AddObjectToObject(object, "note");
    add_text(job, note, "message", diagnostic->note);
    add_location(job, note, diagnostic->note_span);
    return object;
}

bool flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    fprintf(stderr, "error[E%04d]: cannot write the standard output: %s\n", E_SYSTEM, strerror(errno));
    clearerr(stdout);
    return false;
}

void report_outcome(Job *job, bool done) {
    Diagnostics *diagnostics = &job->session.diagnostics;
    const char *no_colour = getenv("NO_COLOR");
    bool in_colour = is_stderr_a_terminal() && !(no_colour && *no_colour);
    cJSON_AddBoolToObject(job->result, "ok", done);
    cJSON *list = cJSON_AddArrayToObject(job->result, "diagnostics");
    diagnostics_sort(diagnostics);
    for (size_t i = 0; i < diagnostics->count; i++) {
        if (i) fputc('\n', stderr);
        diagnostic_print(diagnostics, &diagnostics->items[i], stderr, in_colour);
        cJSON_AddItemToArray(list, diagnostic_as_json(job, &diagnostics->items[i]));
    }
    if (diagnostics_are_full(diagnostics)) fprintf(stderr, "\nStopped after %d errors.\n", MAX_DIAGNOSTICS);
    char *text = job->options.json ? cJSON_PrintUnformatted(job->result) : NULL;
    if (text) puts(text);
    cJSON_free(text);
}
