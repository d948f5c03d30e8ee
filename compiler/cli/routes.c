// Verifies a world's routes for the commands that need it, and reports their margins.
#include "compiler/cli/job.h"

static double to_millimetres(double metres) {
    return round(metres * 1000) / 1000 + 0;
}

static cJSON *point_as_json(const double point[3]) {
    return cJSON_CreateDoubleArray(point, 3);
}

cJSON *reading_as_json(VfrMeasure measure, VfrReading reading) {
    reading = vfr_reading_for_display(measure, reading);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "margin", to_millimetres(reading.margin));
    cJSON_AddNumberToObject(object, "value", to_millimetres(reading.value));
    cJSON_AddNumberToObject(object, "limit", to_millimetres(reading.limit));
    cJSON_AddNumberToObject(object, "distance", to_millimetres(reading.distance));
    cJSON_AddItemToObject(object, "position", point_as_json(reading.position));
    return object;
}

void print_reading(VfrMeasure measure, VfrReading reading) {
    reading = vfr_reading_for_display(measure, reading);
    const char *unit = measure == VFR_MEASURE_GRADE ? "deg" : "m";
    printf("  %-9s margin %6.2f %-3s (%.2f against %.2f), %.1f m along, at (%.1f, %.1f, %.1f)",
           vfr_measure_name(measure), reading.margin, unit, to_millimetres(reading.value), reading.limit,
           reading.distance, reading.position[0], reading.position[1], reading.position[2]);
}

static cJSON *route_as_json(const char *name, const VfrRoute *route, const VfrRouteReport *report) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", name);
    cJSON_AddBoolToObject(object, "ok", report->holds);
    cJSON_AddNumberToObject(object, "length", to_millimetres(report->length));
    cJSON_AddNumberToObject(object, "stride", to_millimetres(report->stride));
    cJSON *margins = cJSON_AddObjectToObject(object, "margins");
    for (VfrMeasure i = 0; i < VFR_MEASURE_COUNT; i++)
        if (isfinite(report->least[i].margin))
            cJSON_AddItemToObject(margins, vfr_measure_name(i), reading_as_json(i, report->least[i]));
    if (!report->holds) {
        cJSON *failure = reading_as_json(report->fault, report->at_fault);
        cJSON_AddStringToObject(failure, "kind", vfr_measure_name(report->fault));
        cJSON_AddItemToObject(object, "failure", failure);
    }
    cJSON *path = cJSON_AddArrayToObject(object, "path");
    for (size_t i = 0; i < route->point_count; i++)
        cJSON_AddItemToArray(path, point_as_json(route->points[i]));
    return object;
}

static void show_route(Job *job, cJSON *list, const VfrRoute *route, const VfrRouteReport *report) {
    const char *name = printable_text(&job->session.arena, route->name, strlen(route->name));
    if (job->options.json) {
        cJSON_AddItemToArray(list, route_as_json(name, route, report));
        return;
    }
    printf("route %s: %.1f m, %s\n", name, report->length, report->holds ? "walkable" : "broken");
    for (VfrMeasure i = 0; i < VFR_MEASURE_COUNT; i++)
        if (isfinite(report->least[i].margin)) print_reading(i, report->least[i]), putchar('\n');
}

bool job_verify_routes(Job *job, cJSON *list) {
    const VfrLayout *layout = &job->world->layout;
    // A mesh is refused for a fault of the recipe, but not for what players have done to an unprotected
    // route.
    VfrWorld world = *job->world;
    if (!list) world.edits = NULL;
    double processor_ms = 0;
    bool all_hold = true;
    for (size_t i = 0; i < layout->routes.count; i++) {
        const VfrRoute *route = &layout->routes.items[i];
        VfrRouteReport report;
        VfrError error;
        double start_ms = clock_ms(true);
        if (!vfr_route_verify(&world, route, &report, &error)) return job_fail(job, &error);
        processor_ms += clock_ms(true) - start_ms;
        if (list) show_route(job, list, route, &report);
        if (report.holds) continue;
        vfr_route_explain(route, &report, &error);
        all_hold = job_fail(job, &error);
    }
    if (list) report_number(job, "route_cpu_ms", processor_ms);
    return all_hold;
}
