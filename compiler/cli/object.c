// vfrc emit -o FILE.o: the recipe's kernels in machine code, for a game to link.
#include "compiler/jit/object.h"
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"

#include <ctype.h>
#include <llvm-c/Core.h>

// The file's name without its ending, with an underscore for each byte that a C name cannot hold.
static const char *symbol_for(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *symbol = arena_format(arena, "vfr_kernels_%.*s", (int)(strrchr(name, '.') - name), name);
    for (char *next = symbol; *next; next++)
        if (!isalnum((unsigned char)*next)) *next = '_';
    return symbol;
}

bool emit_object(Job *job) {
    const Options *options = &job->options;
    JitPlatform platform;
    VfrError error;
    if (!jit_find_platform(options->target, &platform, &error)) {
        diagnose(&job->session.diagnostics, E_UNKNOWN_NAME, (Span){0}, "%s", error.message);
        return false;
    }
    const char *symbol = symbol_for(&job->session.arena, options->output);
    LLVMMemoryBufferRef code =
        jit_make_object(job->module.kernels, job->module.kernel_count, symbol, &platform, &error);
    if (!code) return job_fail(job, &error);
    size_t size = LLVMGetBufferSize(code);
    bool written = output_file_replace(options->output, LLVMGetBufferStart(code), size, &error);
    LLVMDisposeMemoryBuffer(code);
    if (!written) return job_fail(job, &error);
    report_number(job, "bytes", (double)size);
    cJSON_AddStringToObject(job->result, "target", platform.name);
    cJSON_AddStringToObject(job->result, "symbol", symbol);
    if (!options->json)
        printf("%s: %zu bytes for %s; declare `extern const VfrKernels %s;`\n", options->output, size,
               platform.name, symbol);
    return true;
}
