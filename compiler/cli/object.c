// The recipe's kernels in machine code: for a game to link, by vfrc emit -o FILE.o, or for a page.
#include "compiler/jit/object.h"
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"
#include "compiler/jit/cache.h"
#include "runtime/base/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <llvm-c/Core.h>

// The file's name without its ending, with an underscore for each byte that a C name cannot hold.
static const char *symbol_for(Arena *arena, const char *path) {
    char *symbol = arena_format(arena, "vfr_kernels_%s", stem_of(arena, path));
    for (char *next = symbol; *next; next++)
        if (!isalnum((unsigned char)*next)) *next = '_';
    return symbol;
}

// Of the keys of all the kernels, so that a page whose numbers alone have changed is written at once.
static JitKey key_of_object(Job *job, const JitTarget *target) {
    Text keys = {.arena = &job->session.arena};
    text_format(&keys, "object %d ", VFR_KERNELS_VERSION);
    for (size_t i = 0; i < job->module.kernel_count; i++)
        text_add(&keys, jit_cache_key(&job->module.kernels[i], target).text);
    XXH128_hash_t hash = XXH3_128bits(keys.bytes, keys.length);
    JitKey key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return key;
}

bool job_compile_for_web(Job *job, Text *object) {
    JitPlatform platform;
    VfrError error;
    if (!jit_find_platform("wasm32", &platform, &error)) return job_fail(job, &error);
    const char *cache = job->options.no_cache ? NULL : user_cache_folder(&job->session.arena);
    JitKey key = key_of_object(job, &platform.variants[VFR_BASELINE]);
    LLVMMemoryBufferRef code = cache ? jit_cache_read(cache, &key) : NULL;
    if (!code) {
        if (is_stderr_a_terminal()) fputs("Compiling the kernels; --backend interp skips this\n", stderr);
        code = jit_make_object(job->module.kernels, job->module.kernel_count, "vfr_kernels_page", &platform,
                               &error);
        if (!code) return job_fail(job, &error);
        if (cache) jit_cache_write(cache, &key, code), jit_cache_trim(cache, JIT_CACHE_BYTES);
    }
    text_add_bytes(object, LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    LLVMDisposeMemoryBuffer(code);
    return true;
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
