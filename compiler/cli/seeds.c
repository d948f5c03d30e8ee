// vfrc check --seeds: each worker lays out whole seeds and verifies their routes. What is reported does
// not depend on the order in which they finish.
#include "compiler/cli/job.h"

#include <inttypes.h>

typedef struct {
    VfrReading reading;
    uint64_t seed;
} Least;

// All that changes is guarded by the pool's lock.
typedef struct {
    Job *job;
    unsigned taken;
    const VfrError **failures; // for each seed, its first, or NULL
    Least least[VFR_MEASURE_COUNT];
    size_t routes;
    uint64_t millimetres;
} Trial;

static void add_route(Trial *trial, uint64_t seed, const VfrRouteReport *report) {
    vfr_pool_lock(trial->job->pool);
    trial->routes++;
    trial->millimetres += (uint64_t)(report->length * 1000);
    for (int i = 0; i < VFR_MEASURE_COUNT; i++) {
        double margin = report->least[i].margin, least = trial->least[i].reading.margin;
        if (margin < least || (margin == least && seed < trial->least[i].seed))
            trial->least[i] = (Least){report->least[i], seed};
    }
    vfr_pool_unlock(trial->job->pool);
}

static bool try_seed(Trial *trial, uint64_t seed, VfrError *error) {
    VfrWorldDefinition definition = job_world_definition(trial->job);
    definition.overrides.has_seed = true;
    definition.overrides.seed = seed;
    definition.pool = NULL;
    VfrWorld *world = vfr_world_create(&definition, error);
    bool holds = world != NULL;
    for (size_t i = 0; holds && i < world->layout.routes.count; i++) {
        const VfrRoute *route = &world->layout.routes.items[i];
        VfrRouteReport report;
        if (!(holds = vfr_route_verify(world, route, &report, error))) break;
        add_route(trial, seed, &report);
        if (!(holds = report.holds)) vfr_route_explain(route, &report, error);
    }
    vfr_world_destroy(world);
    return holds;
}

static void work(void *context, unsigned worker) {
    (void)worker;
    Trial *trial = context;
    Job *job = trial->job;
    vfr_pool_lock(job->pool);
    while (trial->taken < job->options.seed_count) {
        unsigned turn = trial->taken++;
        VfrError error;
        vfr_pool_unlock(job->pool);
        bool holds = try_seed(trial, job->options.first_seed + turn, &error);
        vfr_pool_lock(job->pool);
        if (!holds)
            trial->failures[turn] =
                memcpy(arena_allocate(&job->session.arena, sizeof error), &error, sizeof error);
    }
    vfr_pool_unlock(job->pool);
}

// A diagnostic that repeats another's place is dropped, so each place is shown with its first seed.
static unsigned report_failures(const Trial *trial) {
    Job *job = trial->job;
    Arena *arena = &job->session.arena;
    cJSON *list = cJSON_AddArrayToObject(job->result, "failed_seeds");
    unsigned count = 0;
    for (unsigned i = 0; i < job->options.seed_count; i++) {
        const VfrError *failure = trial->failures[i];
        if (!failure) continue;
        count++;
        const char *seed = arena_format(arena, "%" PRIu64, job->options.first_seed + i);
        const char *message = printable_text(arena, failure->message, strlen(failure->message));
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(list, object);
        put_whole(object, "seed", job->options.first_seed + i);
        cJSON_AddStringToObject(object, "message", message);
        if (!job->options.json) printf("seed %s: %s\n", seed, message);
        VfrError error;
        vfr_error_set(&error, failure->status, "with seed %s, %s", seed, failure->message);
        error.site = failure->site;
        job_fail(job, &error);
    }
    return count;
}

static void report_margins(const Trial *trial) {
    Job *job = trial->job;
    cJSON *margins = cJSON_AddObjectToObject(job->result, "margins");
    for (VfrMeasure i = 0; i < VFR_MEASURE_COUNT; i++) {
        const Least *least = &trial->least[i];
        if (!isfinite(least->reading.margin)) continue;
        cJSON *object = reading_as_json(i, least->reading);
        put_whole(object, "seed", least->seed);
        cJSON_AddItemToObject(margins, vfr_measure_name(i), object);
        if (!job->options.json) print_reading(i, least->reading), printf(", seed %" PRIu64 "\n", least->seed);
    }
}

bool job_check_seeds(Job *job) {
    unsigned count = job->options.seed_count;
    Trial trial = {.job = job};
    trial.failures = (const VfrError **)arena_allocate(&job->session.arena, count * sizeof(VfrError *));
    for (int i = 0; i < VFR_MEASURE_COUNT; i++) trial.least[i].reading.margin = INFINITY;
    vfr_pool_run(job->pool, work, &trial);
    unsigned failed = report_failures(&trial);
    report_number(job, "seeds", count);
    report_number(job, "routes_verified", (double)trial.routes);
    if (!job->options.json)
        printf("%u of %u seeds failed; %zu routes verified, %.1f km in all\n", failed, count, trial.routes,
               (double)trial.millimetres / 1e6);
    report_margins(&trial);
    return !failed;
}
