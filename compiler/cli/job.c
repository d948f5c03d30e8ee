#include "compiler/cli/job.h"

#include "compiler/render/places.h"
#include "lang/base/files.h"

#include <errno.h>
#include <stdlib.h>

static const VfrAllocator c_library = {0};

bool job_fail_at(Job *job, DiagnosticCode code, VfrSite site, const char *message) {
    Session *session = &job->session;
    Span span = {0};
    if (job->is_from_source) {
        Location location = {session->sources.items[0], 1, 1, 0};
        for (size_t i = 0, file = 0; site.line && i < session->sources.count; i++)
            if (session->sources.items[i]->kind != SOURCE_LIBRARY && file++ == site.file)
                location = (Location){session->sources.items[i], site.line, site.column, site.length};
        if (site.line || code != E_SYSTEM) span = source_span_at(location);
    }
    Diagnostic *diagnostic = diagnose(&session->diagnostics, code, span, "%s", message);
    if (!job->is_from_source && site.line)
        diagnostic->note =
            arena_format(&session->arena, "`%s` was compiled from %s:%u:%u", job->options.operand,
                         job->module.files[site.file], site.line, site.column);
    return false;
}

bool job_fail(Job *job, const VfrError *error) {
    static const DiagnosticCode codes[] = {
        [VFR_ERROR_MEMORY] = E_SYSTEM,
        [VFR_ERROR_FORMAT] = E_COMPILED_FILE,
        [VFR_ERROR_REQUIREMENT] = E_REQUIREMENT,
        [VFR_ERROR_ARITHMETIC] = E_ARITHMETIC,
        [VFR_ERROR_LIMIT] = E_LIMIT,
        [VFR_ERROR_UNBOUNDED] = E_UNBOUNDED,
        [VFR_ERROR_SYSTEM] = E_SYSTEM,
        [VFR_ERROR_ROUTE] = E_ROUTE,
        [VFR_ERROR_ARGUMENT] = E_REQUIREMENT,
        [VFR_ERROR_STALE] = E_SYSTEM,
        [VFR_ERROR_KERNELS] = E_COMPILED_FILE,
        [VFR_ERROR_MOTION] = E_MOTION,
    };
    if (error->status != VFR_ERROR_FORMAT)
        return job_fail_at(job, codes[error->status], error->site, error->message);
    return job_fail_at(
        job, E_COMPILED_FILE, error->site,
        arena_format(&job->session.arena, "cannot load `%s`: %s", job->options.operand, error->message));
}

static bool set_parameters(Job *job) {
    Options *options = &job->options;
    if (options->output && is_module_path(options->output))
        return job_fail_at(
            job, E_COMPILED_FILE, (VfrSite){0},
            "a copy of a compiled recipe keeps its defaults; give -D when you compile it or mesh it");
    options->overrides.parameters =
        compile_assignments(&job->session, &job->module, options->operand, options->assignments.items,
                            options->assignments.count);
    options->overrides.parameter_count = options->assignments.count;
    options->overrides.has_degrees = true;
    return options->overrides.parameters != NULL;
}

bool job_load_module(Job *job) {
    Session *session = &job->session;
    const Options *options = &job->options;
    size_t length;
    char *text = read_file(&session->arena, options->operand,
                           is_module_path(options->operand) ? MAX_MODULE_BYTES : MAX_SOURCE_BYTES, &length);
    if (!text) {
        diagnose(&session->diagnostics, E_UNREADABLE, (Span){0}, "%s",
                 read_failure(&session->arena, options->operand, errno));
        return false;
    }
    job->is_from_source = !vfr_is_module(text, length) && !is_module_path(options->operand);
    job->bytes = (Bytes){(uint8_t *)text, length, length};
    if (job->is_from_source &&
        !compile_recipe(session, (SourceText){options->operand, text, length}, options->assignments.items,
                        options->assignments.count, &job->bytes))
        return false;
    VfrError error;
    if (!vfr_module_read(&job->module, job->bytes.items, job->bytes.count, &c_library, &error))
        return job_fail(job, &error);
    return job->is_from_source || !options->assignments.count || set_parameters(job);
}

bool job_start_back_end(Job *job) {
    const Options *options = &job->options;
    VfrError error;
    if (options->back_end == BACK_END_JIT) {
        JitOptions jit = {options->lanes, options->workers,
                          options->no_cache ? NULL : user_cache_folder(&job->session.arena)};
        job->jit = jit_create(job->module.kernels, job->module.kernel_count, &jit, &error);
        if (!job->jit) return job_fail(job, &error);
    }
    job->pool = vfr_pool_create(options->workers, &c_library, &error);
    return job->pool || job_fail(job, &error);
}

bool job_start_checking(Job *job) {
    if (!job->options.has_back_end) job->options.back_end = BACK_END_INTERPRETER;
    return job_start_back_end(job);
}

static void release_world(Job *job) {
    job_release_time(job);
    if (job->world) vfr_plan_free(&job->plan, job->world);
    vfr_world_destroy(job->world);
    job->plan = (VfrPlan){0};
    job->world = NULL;
}

VfrWorldDefinition job_world_definition(const Job *job) {
    const Options *options = &job->options;
    VfrOverrides overrides = options->overrides;
    // An endless world's markers and routes are those near the eye.
    if (options->has_eye)
        overrides.has_region = true, overrides.region = vfr_box_grown(&VFR_POINT_BOX(options->eye), 50);
    else if (options->selection.region)
        overrides.has_region = true, overrides.region = *options->selection.region;
    return (VfrWorldDefinition){&job->module,   job->jit ? jit_kernels(job->jit) : NULL, overrides,
                                options->lanes, options->back_end == BACK_END_REFERENCE, job->pool,
                                c_library};
}

bool job_make_world(Job *job) {
    VfrWorldDefinition definition = job_world_definition(job);
    VfrError error;
    release_world(job);
    job->world = vfr_world_create(&definition, &error);
    return job->world ? job_apply_save(job) && job_set_time(job) : job_fail(job, &error);
}

bool job_check_place(Job *job) {
    const VfrLayout *layout = &job->world->layout;
    Suggestion suggestion = {.word = job->options.picture.place};
    if (!suggestion.word) return true;
    for (size_t i = 0; i < layout->markers.count; i++) {
        if (belongs_to(&layout->markers.items[i], suggestion.word)) return true;
        suggestion_consider(&suggestion, layout->markers.items[i].name);
    }
    Arena *arena = &job->session.arena;
    const char *advice = suggestion.best
                             ? arena_format(arena, "did you mean `%s`?", suggestion.best)
                             : "--at takes the name of a chamber, junction, passage, shaft or marker";
    diagnose(&job->session.diagnostics, E_VIEW, (Span){0}, "there is no place called `%s`; %s",
             suggestion.word, advice);
    return false;
}

// The compiler gives a compiled recipe's -D in degrees, and a host gives radians.
const VfrParameter *job_host_parameters(Job *job) {
    const VfrOverrides *given = &job->options.overrides;
    VfrParameter *parameters = NEW_ARRAY(&job->session.arena, VfrParameter, given->parameter_count);
    for (size_t i = 0; i < given->parameter_count; i++) {
        parameters[i] = given->parameters[i];
        for (size_t j = 0; j < job->module.parameter_count; j++) {
            const VfrDeclaredParameter *declared = &job->module.parameters[j];
            if (strcmp(declared->name, parameters[i].name) != 0) continue;
            for (int k = 0; k < 3; k++) parameters[i].value[k] /= vfr_parameter_scale(declared);
        }
    }
    return parameters;
}

bool job_has_features(Job *job) {
    const VfrLayout *layout = &job->world->layout;
    return layout->features.count || layout->is_partial || job->world->edits ||
           job_fail_at(job, E_NO_SURFACE, layout->site,
                       "there is nothing to mesh, as the recipe has no features");
}

bool job_plan(Job *job) {
    VfrError error;
    if (!job_has_features(job)) return false;
    if (job->options.has_eye) return job_make_view(job);
    return vfr_plan_tiles(&job->plan, job->world, &job->options.selection, &error) || job_fail(job, &error);
}

void job_release(Job *job) {
    job_release_view(job);
    release_world(job);
    vfr_cave_destroy(job->cave);
    vfr_pool_destroy(job->pool);
    if (job->jit) jit_destroy(job->jit);
    vfr_module_free(&job->module);
    cJSON_Delete(job->result);
    session_end(&job->session);
}
