// What the commands say of a recipe's motion, and its shader.
#include "runtime/motion/motion.h"
#include "compiler/cli/job.h"
#include "compiler/export/output_file.h"
#include "compiler/module/glsl.h"

void report_motion(Job *job) {
    const VfrMotion *motion = job->world->motion;
    cJSON *list = motion ? cJSON_AddArrayToObject(job->result, "motion") : NULL;
    for (size_t i = 0; motion && i < motion->count; i++) {
        const VfrMotionRegion *region = &motion->proven[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(list, object);
        cJSON_AddStringToObject(object, "name", region->name);
        cJSON_AddNumberToObject(object, "reach", region->reach);
        cJSON_AddNumberToObject(object, "stretch", region->stretch);
        cJSON_AddNumberToObject(object, "acceleration", region->acceleration);
        if (!job->options.json)
            printf("motion `%s`: moves at most %.2f m, stretches at most %.0f%%, accelerates at most %.2f "
                   "m/s2\n",
                   printable_text(&job->session.arena, region->name, strlen(region->name)),
                   ceil(100 * region->reach) / 100, ceil(100 * region->stretch),
                   ceil(100 * region->acceleration) / 100);
    }
}

bool emit_shader(Job *job) {
    const char *text = module_as_glsl(&job->session.arena, &job->module);
    VfrError error;
    if (!text)
        return job_fail_at(job, E_COMPILED_FILE, (VfrSite){0}, "this motion cannot be written as GLSL");
    if (!output_file_replace(job->options.output, text, strlen(text), &error)) return job_fail(job, &error);
    report_number(job, "bytes", (double)strlen(text));
    if (!job->options.json) printf("%s: %zu bytes\n", job->options.output, strlen(text));
    return true;
}

const char *job_motion_shader(Job *job) {
    for (uint32_t i = 0; i < job->module.kernel_count; i++)
        if (job->module.kernels[i].kind != VFR_KERNEL_OF_SHAPE)
            return module_as_glsl(&job->session.arena, &job->module);
    return NULL;
}
