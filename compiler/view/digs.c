// Edits, and the save that holds them. Each is on disk before it shows, so there is nothing to lose on
// closing, and the save is also how they pass from one version of the recipe to the next.
#include "compiler/view/visit.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TOOL_REACH 60.0 // metres

static bool open_save(VfrCave *cave, const char *path, bool is_read_only, bool carries_over,
                      VfrSaveReport *report, VfrError *error) {
    VfrSaveDefinition save = vfr_default_save();
    save.path = path, save.is_read_only = is_read_only, save.carries_over = carries_over;
    *report = (VfrSaveReport){.size = sizeof *report};
    return vfr_save_open(cave, &save, report, error);
}

// The runtime refuses a deleted save, but goes on writing to one that was renamed. The next reload opens the
// save by its name, and would then lack those edits.
static bool save_is_in_place(const Visit *visit, VfrError *error) {
    struct stat named;
    return !visit->world->has_save ||
           (!stat(visit->save_path, &named) && named.st_dev == visit->save_file.st_dev &&
            named.st_ino == visit->save_file.st_ino) ||
           VFR_FAIL(error, VFR_ERROR_SYSTEM,
                    "`%s` was moved, deleted or replaced; save the recipe to go on with what is there now",
                    visit->save_path);
}

static bool take_save(Visit *visit, bool carries_over, VfrError *error) {
    VfrSaveReport report;
    World *world = visit->world;
    if (!(world->has_save = open_save(world->cave, visit->save_path, false, carries_over, &report, error)))
        return false;
    if (stat(visit->save_path, &visit->save_file)) visit->save_file = (struct stat){0};
    if (report.was_carried_over)
        say(visit, "Carried the edits in `%s` over; dropped %" PRIu64 ", and %" PRIu64 " lost their material",
            visit->save_path, report.dropped_edits, report.without_material);
    return true;
}

bool digs_open_first(Visit *visit, VfrError *error) {
    const ViewRequest *request = visit->request;
    if (!request->save_path) return true;
    if (snprintf(visit->save_path, sizeof visit->save_path, "%s", request->save_path) >= PATH_MAX)
        return VFR_FAIL(error, VFR_ERROR_SYSTEM, "the save's path is too long");
    return take_save(visit, request->carries_over, error);
}

// Carrying over rewrites the save, so it is tried first on a cave that only reads it.
bool digs_fit(const Visit *visit, const World *world, VfrError *error) {
    if (!*visit->save_path || visit->request->carries_over) return true;
    if (access(visit->save_path, F_OK) && errno == ENOENT) return true; // it starts again, empty
    VfrSaveReport report;
    VfrCave *twin = world_make_twin(world, error);
    bool is_read = twin && open_save(twin, visit->save_path, true, true, &report, error);
    vfr_cave_destroy(twin);
    return is_read &&
           (!(report.dropped_edits + report.without_material) ||
            VFR_FAIL(error, VFR_ERROR_STALE,
                     "%" PRIu64 " of the edits in `%s` need a brush, a material or a cell that the recipe no "
                     "longer has; put it back, or start again with --carry-over",
                     report.dropped_edits + report.without_material, visit->save_path));
}

void digs_carry_over(Visit *visit) {
    VfrError error;
    if (*visit->save_path && !take_save(visit, true, &error)) complain(visit, &error);
}

// With no --save, the first edit makes one beside the recipe, under a name that nothing has.
static bool ensure_save(Visit *visit, VfrError *error) {
    if (visit->world->has_save) return true;
    if (*visit->save_path) return take_save(visit, true, error);
    unsigned number = 0;
    do
        snprintf(visit->save_path, sizeof visit->save_path, "%s.%u.save", visit->request->recipe_path,
                 ++number);
    while (access(visit->save_path, F_OK) == 0);
    if (take_save(visit, false, error)) return true;
    *visit->save_path = '\0';
    return false;
}

static bool aim(Visit *visit, const double pointer[2], VfrEdit *edit) {
    Camera camera = visit_camera(visit);
    Vector ray = moved(moved(camera.forward, camera.right, pointer[0] * camera.spread[0]), camera.up,
                       pointer[1] * camera.spread[1]);
    VfrHit hit = probe_ray(visit->world->collider, camera.eye, ray, TOOL_REACH);
    memcpy(edit->at, hit.position, sizeof edit->at);
    edit->radius = visit->tool_radius;
    if (hit.outcome == VFR_CLEAR) say(visit, "No rock is within %g m of the camera there", TOOL_REACH);
    if (hit.outcome > VFR_HIT) say(visit, "The camera is in rock");
    return hit.outcome == VFR_HIT;
}

static const char *reason_text(VfrEditReason reason) {
    switch (reason) {
    case VFR_PROTECTED: return "the recipe protects some of that";
    case VFR_OUT_OF_BOUNDS: return "the world ends there";
    case VFR_WOULD_BURY: return "it would bury you";
    case VFR_NO_SUCH_EDIT: return "there is no such edit";
    case VFR_CONFLICT: return "a later edit overlaps it";
    default: return "the cave does not allow it";
    }
}

static void report(Visit *visit, const VfrEdit *edit, const VfrEditResult *result) {
    static const char *const deeds[] = {
        [VFR_DIG] = "Dug", [VFR_FILL] = "Filled", [VFR_UNDO] = "Undid an edit", [VFR_REDO] = "Redid an edit"};
    char where[200] = "";
    if (result->outcome == VFR_REFUSED) return say(visit, "Refused: %s", reason_text(result->reason));
    if (edit->operation <= VFR_FILL)
        snprintf(where, sizeof where, " at %.2f,%.2f,%.2f%s%s", edit->at[0], edit->at[1], edit->at[2],
                 result->outcome == VFR_CLIPPED ? ", in part, as " : "",
                 result->outcome == VFR_CLIPPED ? reason_text(result->reason) : "");
    say(visit, "%s%s; saved in `%s`", deeds[edit->operation], where, visit->save_path);
}

void digs_edit(Visit *visit, VfrOperation operation, const double pointer[2]) {
    VfrEdit edit = vfr_default_edit();
    VfrEditResult result = vfr_default_edit_result();
    VfrCapsule body = body_capsule(&visit->body);
    VfrError error;
    edit.operation = operation;
    edit.wave = operation == VFR_DIG && visit->world->motion;
    if (!visit->body.walks) body = (VfrCapsule){COORDINATES_OF(visit->body.eye), .radius = body.radius};
    edit.bodies = &body, edit.body_count = 1;
    bool is_new = operation <= VFR_FILL;
    if (is_new && !aim(visit, pointer, &edit)) return;
    if (!save_is_in_place(visit, &error) || (is_new && !ensure_save(visit, &error)) ||
        !vfr_edit(visit->world->cave, &edit, &result, &error))
        return say(visit, "Nothing was changed: %s", error.message);
    report(visit, &edit, &result);
    if (visit->body.walks) body_start_walking(&visit->body);
}
