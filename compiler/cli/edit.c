// vfrc edit: applies lines of JSON to a save, and answers each once it is on disk.
#include "compiler/cli/edit_line.h"

enum { MOST_DEBRIS = 4096 };

static void add_volumes(cJSON *answer, const char *name, const VfrCaveInfo *cave, const double *volumes) {
    cJSON *object = cJSON_AddObjectToObject(answer, name);
    for (size_t i = 0; i < cave->material_count; i++) {
        if (volumes[i] == 0) continue;
        cJSON *same = cJSON_GetObjectItemCaseSensitive(object, cave->materials[i].name);
        if (same)
            cJSON_SetNumberHelper(same, same->valuedouble + volumes[i]);
        else
            cJSON_AddNumberToObject(object, cave->materials[i].name, volumes[i]);
    }
}

static void add_debris(cJSON *answer, const VfrCaveInfo *cave, const VfrEditResult *result) {
    static const char *const kinds[] = {"rock", "formation", "marker"};
    cJSON *list = cJSON_AddArrayToObject(answer, "debris");
    for (size_t i = 0; i < VFR_MIN(result->debris_count, result->debris_capacity); i++) {
        const VfrDebris *debris = &result->debris[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(list, object);
        cJSON_AddStringToObject(object, "kind", kinds[debris->kind]);
        cJSON_AddItemToObject(object, "at", cJSON_CreateDoubleArray(debris->position, 3));
        if (debris->kind != VFR_DEBRIS_MARKER)
            cJSON_AddStringToObject(object, "material", cave->materials[debris->material].name);
        if (debris->kind == VFR_DEBRIS_ROCK)
            cJSON_AddNumberToObject(object, "volume", debris->volume);
        else
            put_hash(object, "id", debris->id);
    }
    if (result->debris_count > result->debris_capacity)
        put_whole(answer, "more_debris", result->debris_count - result->debris_capacity);
}

static cJSON *result_as_json(const VfrCaveInfo *cave, const VfrEditResult *result) {
    static const char *const outcomes[] = {"applied", "clipped", "refused"};
    static const char *const reasons[] = {
        [VFR_PROTECTED] = "protected",      [VFR_OUT_OF_BOUNDS] = "bounds",
        [VFR_SPARED_MATERIAL] = "material", [VFR_WOULD_BURY] = "would_bury",
        [VFR_DUPLICATE] = "duplicate",      [VFR_TOO_EARLY] = "too_early",
        [VFR_TOO_LATE] = "too_late",        [VFR_NO_SUCH_EDIT] = "no_such_edit",
        [VFR_CONFLICT] = "conflict"};
    cJSON *answer = cJSON_CreateObject();
    cJSON_AddStringToObject(answer, "result", outcomes[result->outcome]);
    if (result->reason) cJSON_AddStringToObject(answer, "reason", reasons[result->reason]);
    if (result->id) put_whole(answer, "id", result->id);
    if (result->other_id)
        put_whole(answer, result->reason == VFR_CONFLICT ? "conflict" : "target", result->other_id);
    put_whole(answer, "revision", result->revision);
    put_hash(answer, "hash", result->hash);
    add_volumes(answer, "removed", cave, result->removed);
    add_volumes(answer, "added", cave, result->added);
    add_debris(answer, cave, result);
    if (result->wave > 0) cJSON_AddNumberToObject(answer, "wave", result->wave);
    return answer;
}

static bool answer(const InputLine *line) {
    static VfrDebris debris[MOST_DEBRIS];
    Job *job = line->job;
    VfrEdit edit;
    VfrEditResult result = vfr_default_edit_result();
    result.debris = debris, result.debris_capacity = MOST_DEBRIS;
    VfrError error;
    if (!parse_edit(line, &edit)) return false;
    if (!vfr_edit(job->cave, &edit, &result, &error))
        return !error.site.line && (error.status == VFR_ERROR_ARGUMENT || error.status == VFR_ERROR_LIMIT)
                   ? refuse_line(line, skip_spaces(line->text), error.message)
                   : job_fail(job, &error);
    VfrCaveInfo cave = vfr_cave_info(job->cave);
    cJSON *object = result_as_json(&cave, &result);
    if (job->options.json) return cJSON_AddItemToArray(line->answers, object);
    char *text = cJSON_PrintUnformatted(object);
    if (text) puts(text);
    cJSON_free(text);
    cJSON_Delete(object);
    return flush_output();
}

bool run_edit(Job *job) {
    return job_load_module(job) && job_start_back_end(job) && job_open_cave(job, true) &&
           answer_lines(job, E_EDIT, answer);
}
