// vfrc fmt: formats each file in place, or says where it is not formatted.
#include "compiler/cli/authoring.h"
#include "compiler/export/output_file.h"
#include "lang/format/format.h"

#include <errno.h>

static const Source *read_source(Session *session, const char *path, bool is_piped) {
    Arena *arena = &session->arena;
    size_t length;
    const char *text = is_piped ? read_stream(arena, stdin, 0, MAX_SOURCE_BYTES, &length)
                                : read_file(arena, path, MAX_SOURCE_BYTES, &length);
    if (text) return source_add(&session->sources, arena, SOURCE_FILE, path, text, length);
    diagnose(&session->diagnostics, E_UNREADABLE, (Span){0}, "%s", read_failure(arena, path, errno));
    return NULL;
}

static bool refuse_unformatted(Session *session, const Source *source, const char *formatted) {
    uint32_t place = source->base;
    for (const char *old = source->text; *old == *formatted; old++, formatted++) place++;
    while ((*source_at(source, place) & 0xc0) == 0x80) place--;
    diagnose(&session->diagnostics, E_UNFORMATTED, (Span){place, place}, "this file is not formatted")->hint =
        "`vfrc fmt` would first change this";
    return false;
}

// Replacing a file would part it from its other links.
static bool save(const char *path, const char *text, VfrError *error) {
    if (path_status(path).links <= 1) return output_file_replace(path, text, strlen(text), error);
    int cause = overwrite_file(path, text, strlen(text));
    return !cause || output_file_fail(path, VFR_ERROR_SYSTEM, strerror(cause), error);
}

static bool format_file(Job *job, const char *path) {
    Session *session = &job->session;
    bool is_piped = !strcmp(path, "-");
    const Source *source = read_source(session, is_piped ? "stdin" : path, is_piped);
    const char *formatted = source ? format_source(session, source) : NULL;
    if (!formatted) return false;
    bool is_same = !strcmp(formatted, source->text);
    if (job->options.only_checks) return is_same || refuse_unformatted(session, source, formatted);
    if (source->had_mark) formatted = arena_format(&session->arena, BYTE_ORDER_MARK "%s", formatted);
    if (is_piped) return fputs(formatted, stdout), true;
    VfrError error;
    return is_same || save(path, formatted, &error) || job_fail(job, &error);
}

// Each file is a job of its own, so that it uses up neither the memory nor the diagnostics of the next.
bool run_fmt(Job *job) {
    bool done = true;
    for (size_t i = 0; i < job->options.files.count; i++) {
        Job own = {job->options, .result = cJSON_CreateObject()};
        session_start(&own.session);
        if (!format_file(&own, job->options.files.items[i])) {
            if (!done) fputc('\n', stderr);
            report_outcome(&own, done = false);
        }
        job_release(&own);
    }
    return done;
}
