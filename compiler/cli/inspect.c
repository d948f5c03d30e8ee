// The commands that only look: check, dump and explain.
#include "compiler/cli/job.h"

#include <stdlib.h>

bool run_check(Job *job) {
    cJSON *routes = cJSON_AddArrayToObject(job->result, "routes");
    if (!job_load_module(job)) return false;
    if (job->options.seed_count) return job_start_back_end(job) && job_check_seeds(job);
    if (!job_start_checking(job) || !job_make_world(job) || !job_verify_routes(job, routes)) return false;
    size_t shapes = job->world->layout.features.count;
    report_number(job, "shapes", (double)shapes);
    report_number(job, "kernels", job->module.kernel_count);
    report_network(job);
    report_motion(job);
    if (!job->options.json)
        printf("ok: %zu shape%s of %u kind%s\n", shapes, shapes == 1 ? "" : "s", job->module.kernel_count,
               job->module.kernel_count == 1 ? "" : "s");
    return true;
}

bool run_dump(Job *job) {
    if (!job_load_module(job)) return false;
    DumpStage stage = job->options.stage;
    if (stage == STAGE_IR) module_print_kernels(&job->module, stdout);
    if (stage == STAGE_LAYOUT) module_print_layout(&job->module, stdout);
    for (uint32_t i = 0; stage >= STAGE_LLVM && i < job->module.kernel_count; i++) {
        VfrError error;
        if (!jit_dump(&job->module.kernels[i], &(JitOptions){.lanes = job->options.lanes},
                      stage == STAGE_LLVM ? JIT_DUMP_LLVM : JIT_DUMP_ASSEMBLY, stdout, &error))
            return job_fail(job, &error);
    }
    return true;
}

static const struct {
    int code;
    const char *title, *explanation, *wrong, *right;
} explanations[] = {
#define X(name, number, title, explanation, wrong, right) {number, title, explanation, wrong, right},
    DIAGNOSTIC_CODES(X)
#undef X
};

static void print_example(const char *heading, const char *text) {
    if (!text) return;
    printf("\n%s:\n    ", heading);
    for (; *text; text++) *text == '\n' ? fputs("\n    ", stdout) : putchar(*text);
    putchar('\n');
}

bool run_explain(Job *job) {
    const char *asked = job->options.operand;
    char *end = NULL;
    long code = asked ? strtol(asked + strspn(asked, "Ee"), &end, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(explanations); i++) {
        if (asked && (*end || explanations[i].code != code)) continue;
        printf("E%04d: %s\n", explanations[i].code, explanations[i].title);
        if (!asked) continue;
        printf("\n%s\n", explanations[i].explanation);
        print_example("Wrong", explanations[i].wrong);
        print_example("Right", explanations[i].right);
        return true;
    }
    if (asked)
        diagnose(&job->session.diagnostics, E_UNKNOWN_NAME, (Span){0},
                 "there is no code `%s`; `vfrc explain` lists them", asked);
    return !asked;
}
