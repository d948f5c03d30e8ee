// vfrc page: joins a compiled recipe with the files that `./dev web` puts beside vfrc. The settings that it
// writes are those of bindings/web/page/settings.ts.
#include "compiler/cli/job.h"
#include "compiler/cli/site.h"
#include "compiler/render/places.h"
#include "lang/base/files.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    Job *job;
    Site site;
    const char *template, *script, *style;
    cJSON *settings, *files;
} Page;

static const char *read_asset(Job *job, const char *name, size_t *size) {
    Arena *arena = &job->session.arena;
    const char *path = beside_program(arena, arena_format(arena, "page/%s", name));
    const char *bytes = read_file(arena, path, MAX_MODULE_BYTES, size);
    if (!bytes)
        diagnose(&job->session.diagnostics, E_SYSTEM, (Span){0},
                 "this vfrc lacks the page's own files, which `./dev web` builds: %s",
                 read_failure(arena, path, errno))
            ->note = "run that in vfr's source folder, and install again if this is an installed vfrc";
    return bytes;
}

static const char *add_asset(Page *page, const char *name) {
    size_t size;
    const char *bytes = read_asset(page->job, name, &size);
    return bytes ? site_add(&page->site, name, bytes, size) : NULL;
}

static bool add_assets(Page *page) {
    size_t size;
    const char *worker, *wasm;
    return (page->template = read_asset(page->job, "index.html", &size)) &&
           (page->script = add_asset(page, "page.js")) && (page->style = add_asset(page, "style.css")) &&
           (worker = add_asset(page, "worker.js")) &&
           cJSON_AddStringToObject(page->files, "worker", worker) && (wasm = add_asset(page, "vfr.wasm")) &&
           cJSON_AddStringToObject(page->files, "wasm", wasm);
}

static void add_file(Page *page, const char *key, const char *ending, const void *bytes, size_t size) {
    const char *name = arena_format(page->site.arena, "%s%s", key, ending);
    cJSON_AddStringToObject(page->files, key, site_add(&page->site, name, bytes, size));
}

static void add_edits(void *page, const void *bytes, size_t size) {
    add_file(page, "edits", ".bin", arena_copy(((Page *)page)->site.arena, bytes, size), size);
}

static bool add_recipe(Page *page, bool has_kernels) {
    Job *job = page->job;
    VfrError error;
    add_file(page, "recipe", ".vfr", job->bytes.items, job->bytes.count);
    if (job->options.save && !vfr_snapshot_write(job->cave, add_edits, page, &error))
        return job_fail(job, &error);
    const char *motion = job_motion_shader(job);
    if (motion) add_file(page, "motion", ".glsl", motion, strlen(motion));
    if (!has_kernels) return true;
    Text object = {.arena = page->site.arena};
    job->options.back_end = BACK_END_JIT;
    if (!job_compile_for_web(job, &object)) return false;
    add_file(page, "kernels", ".wasm", object.bytes, object.length);
    return true;
}

// Only the runtime knows its limits, so it is given the viewer that the page will have.
static bool check_viewer(Job *job) {
    if (!job_open_cave(job, false)) return false;
    VfrStreamDefinition idle = vfr_default_stream();
    idle.workers = 0;
    VfrViewer viewer = vfr_default_viewer();
    if (job->options.view_distance != 0) viewer.load_radius = job->options.view_distance;
    if (job->options.error != 0) viewer.error = job->options.error;
    VfrError error;
    VfrStream *stream = vfr_stream_create(job->cave, &idle, &error);
    bool is_valid = stream && vfr_viewer_add(stream, &viewer, NULL, &error);
    vfr_stream_destroy(stream);
    return is_valid || job_fail(job, &error);
}

// Finds here whatever would stop the page from loading. An endless world is laid out around the camera.
static bool check_world(Job *job) {
    Options *options = &job->options;
    options->back_end = BACK_END_INTERPRETER; // --backend is for the page, and not for this one layout
    if (!job_start_back_end(job) || !job_make_world(job)) return false;
    if (job->world->layout.lacks_region) {
        options->has_eye = true;
        memcpy(options->eye, options->picture.camera, sizeof options->eye);
        if (!job_make_world(job)) return false;
    }
    return job_check_place(job) && check_viewer(job) && job_verify_routes(job, NULL);
}

static void add_numbers(cJSON *object, const char *name, const double *numbers, uint32_t count) {
    cJSON_AddItemToObject(object, name, cJSON_CreateDoubleArray(numbers, (int)count));
}

static void describe_cave(Page *page) {
    Job *job = page->job;
    const VfrOverrides *overrides = &job->options.overrides;
    // JavaScript's numbers cannot hold every seed.
    cJSON_AddStringToObject(page->settings, "seed",
                            arena_format(page->site.arena, "%" PRIu64, job->world->layout.seed));
    if (overrides->cell != 0) cJSON_AddNumberToObject(page->settings, "cell", overrides->cell);
    cJSON *object = cJSON_AddObjectToObject(page->settings, "parameters");
    const VfrParameter *parameters = job_host_parameters(job);
    for (size_t i = 0; i < overrides->parameter_count; i++)
        add_numbers(object, parameters[i].name, parameters[i].value, parameters[i].count);
}

static void describe_view(Page *page) {
    const Options *options = &page->job->options;
    const PictureOptions *start = &options->picture;
    const VfrMarker *marker = chief_marker(&page->job->world->layout, start->place);
    if (marker && (start->place || !start->has_camera))
        add_numbers(page->settings, "place", marker->position, 3);
    if (start->has_camera) add_numbers(page->settings, "camera", start->camera, 3);
    if (start->has_look) add_numbers(page->settings, "look", start->look, 3);
    if (options->error != 0) cJSON_AddNumberToObject(page->settings, "error", options->error);
    if (options->view_distance != 0)
        cJSON_AddNumberToObject(page->settings, "viewDistance", options->view_distance);
}

// `form` spells a byte's number. Only `<` can start markup or end a script, and only `&` an entity.
static const char *escaped(Arena *arena, const char *text, const char *form) {
    Text safe = {.arena = arena};
    for (; *text; text++) text_format(&safe, strchr("<&", *text) ? form : "%c", *text);
    return text_of(&safe);
}

// In one pass, so that nothing in the user's text is taken for a blank.
static const char *fill_template(const Page *page, const char *title, const char *settings) {
    const char *const blanks[][2] = {{"%TITLE%", escaped(page->site.arena, title, "&#%d;")},
                                     {"\"%SETTINGS%\"", escaped(page->site.arena, settings, "\\u%04x")},
                                     {"%SCRIPT%", page->script},
                                     {"%STYLE%", page->style}};
    Text index = {.arena = page->site.arena};
    for (const char *next = page->template; *next;) {
        size_t i = 0;
        while (i < COUNT_OF(blanks) && strncmp(next, blanks[i][0], strlen(blanks[i][0])) != 0) i++;
        if (i == COUNT_OF(blanks))
            text_add_bytes(&index, next++, 1);
        else
            text_add(&index, blanks[i][1]), next += strlen(blanks[i][0]);
    }
    return text_of(&index);
}

static void report_page(Job *job, const Site *site, bool has_kernels) {
    size_t bytes = 0;
    for (size_t i = 0; i < site->files.count; i++) bytes += site->files.items[i].size;
    report_number(job, "bytes", (double)bytes);
    cJSON_AddBoolToObject(job->result, "kernels", has_kernels);
    if (!job->options.json)
        printf("%s: %.1f MB, with %s shapes; put it on any file server\n", site->folder, (double)bytes / 1e6,
               has_kernels ? "compiled" : "interpreted");
}

static bool write_page(Page *page) {
    Job *job = page->job;
    bool has_kernels = job->options.back_end == BACK_END_JIT;
    VfrError error;
    if (!add_assets(page)) return false;
    if (!site_check(&page->site, &error)) return job_fail(job, &error);
    if (!job_load_module(job) || !check_world(job) || !add_recipe(page, has_kernels)) return false;
    describe_cave(page);
    describe_view(page);
    char *settings = cJSON_PrintUnformatted(page->settings);
    if (!settings) return (void)VFR_FAIL_MEMORY(&error), job_fail(job, &error);
    const char *index = fill_template(page, stem_of(page->site.arena, job->options.operand), settings);
    cJSON_free(settings);
    if (!site_publish(&page->site, index, &error)) return job_fail(job, &error);
    report_page(job, &page->site, has_kernels);
    return true;
}

bool run_page(Job *job) {
    Page page = {
        job, {.arena = &job->session.arena, .folder = job->options.output}, .settings = cJSON_CreateObject()};
    page.files = cJSON_AddObjectToObject(page.settings, "files");
    bool done = write_page(&page);
    cJSON_Delete(page.settings);
    return done;
}
