// The entry points for edits, snapshots and saves.
#include "runtime/api/handles.h"
#include "runtime/base/float_mode.h"

// What an entry point keeps while it works.
typedef struct {
    VfrFloatMode host_mode;
    VfrError error;
} Call;

static bool leave(const Call *call, bool done, VfrError *error) {
    vfr_float_mode_leave(call->host_mode);
    if (!done && error) *error = call->error;
    return done;
}

static bool check_bodies(const VfrEdit *edit, VfrError *error) {
    if (edit->body_count && !vfr_check_given(edit->bodies, "`bodies`", error)) return false;
    for (size_t i = 0; i < edit->body_count; i++) {
        const VfrCapsule *body = &edit->bodies[i];
        if (!vfr_check_point(body->centre, "a body's centre", error) ||
            !vfr_check_point(body->half_axis, "a body's half axis", error))
            return false;
        if (!(body->radius >= 0 && body->radius < VFR_WORLD_LIMIT))
            return VFR_FAIL(error, VFR_ERROR_ARGUMENT,
                            "a body's radius is %g, but must be a number, and zero or more", body->radius);
    }
    return true;
}

static bool take_edit(const VfrEdit *given, VfrEdit *edit, VfrCommand *command, VfrError *error) {
    *edit = vfr_default_edit();
    return vfr_check_given(given, "the edit", error) && vfr_take_definition(edit, given, error) &&
           vfr_command_from_edit(edit, command, error);
}

// Where no rock moves, the tick is left out, so it makes no edit longer.
static void set_tick(const VfrCave *cave, VfrCommand *command) {
    if (!vfr_atlas_near(cave->atlas)->motion)
        command->has_tick = command->is_fixed = false, command->tick = command->wave = 0;
    else if (!command->has_tick)
        command->has_tick = true, command->tick = vfr_tick(cave);
}

bool vfr_edit(VfrCave *cave, const VfrEdit *edit, VfrEditResult *result, VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    VfrEdit own;
    VfrCommand command;
    VfrEditResult answer = vfr_default_edit_result();
    bool done = vfr_check_given(cave, "the cave", &call.error) &&
                take_edit(edit, &own, &command, &call.error) && check_bodies(&own, &call.error) &&
                vfr_take_definition(&answer, result, &call.error) &&
                (!answer.debris_capacity || vfr_check_given(answer.debris, "`debris`", &call.error));
    if (done) set_tick(cave, &command);
    done = done && vfr_editor_apply(cave->editor, &command, &own, result ? &answer : NULL, &call.error);
    if (done) vfr_give_definition(result, &answer);
    return leave(&call, done, error);
}

bool vfr_edit_state(VfrCave *cave, VfrEditState *state, VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    return leave(&call,
                 vfr_check_given(cave, "the cave", &call.error) &&
                     vfr_check_given(state, "the state", &call.error) &&
                     vfr_editor_state(cave->editor, state, &call.error),
                 error);
}

bool vfr_edit_drop(VfrCave *cave, uint64_t id, VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    return leave(&call,
                 vfr_check_given(cave, "the cave", &call.error) &&
                     vfr_editor_drop(cave->editor, id, &call.error),
                 error);
}

bool vfr_edit_encode(const VfrEdit *edit, uint8_t bytes[VFR_MOST_EDIT_BYTES], size_t *byte_count,
                     VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    VfrEdit own;
    VfrCommand command;
    if (!vfr_check_given(bytes, "`bytes`", &call.error) ||
        !vfr_check_given(byte_count, "`byte_count`", &call.error) ||
        !take_edit(edit, &own, &command, &call.error))
        return leave(&call, false, error);
    VfrWriter writer = {.bytes = {bytes, 0, VFR_MOST_EDIT_BYTES}};
    vfr_write_command(&writer, &command);
    *byte_count = writer.bytes.count;
    return leave(&call, true, error);
}

bool vfr_edit_decode(const void *bytes, size_t byte_count, VfrEdit *edit, size_t *used, VfrError *error) {
    VfrEdit own = vfr_default_edit();
    VfrCommand command;
    if (!vfr_check_given(bytes, "`bytes`", error) || !vfr_check_given(edit, "the edit", error) ||
        !vfr_take_definition(&own, edit, error))
        return false;
    VfrReader reader = vfr_reader_of(bytes, byte_count);
    if (!vfr_read_command(&reader, &command, error)) return false;
    if (!used && vfr_bytes_left(&reader))
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "there are more bytes than one edit's");
    if (used) *used = byte_count - vfr_bytes_left(&reader);
    vfr_command_to_edit(&command, &own);
    vfr_give_definition(edit, &own);
    return true;
}

bool vfr_snapshot_write(VfrCave *cave, void (*take)(void *context, const void *bytes, size_t byte_count),
                        void *context, VfrError *error) {
    if (!cave || !take) return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the cave or `take` is NULL");
    Call call = {.host_mode = vfr_float_mode_enter()};
    VfrWriter writer = {.allocator = &vfr_atlas_home(cave->atlas)->allocator};
    bool done = leave(&call, vfr_editor_write(cave->editor, &writer, &call.error), error);
    if (done) take(context, writer.bytes.items, writer.bytes.count);
    vfr_free(writer.allocator, writer.bytes.items);
    return done;
}

bool vfr_snapshot_read(VfrCave *cave, const void *bytes, size_t byte_count, VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    return leave(&call,
                 vfr_check_given(cave, "the cave", &call.error) &&
                     vfr_check_given(bytes, "`bytes`", &call.error) &&
                     vfr_editor_read(cave->editor, bytes, byte_count, &call.error),
                 error);
}

bool vfr_save_open(VfrCave *cave, const VfrSaveDefinition *definition, VfrSaveReport *report,
                   VfrError *error) {
    Call call = {.host_mode = vfr_float_mode_enter()};
    VfrSaveDefinition own = vfr_default_save();
    VfrSaveReport answer = {.size = sizeof answer};
    bool done = vfr_check_given(cave, "the cave", &call.error) &&
                vfr_take_definition(&own, definition, &call.error) &&
                vfr_check_given(own.path, "the save's path", &call.error) &&
                vfr_take_definition(&answer, report, &call.error) &&
                vfr_editor_open(cave->editor, &own, &answer, &call.error);
    if (done) vfr_give_definition(report, &answer);
    return leave(&call, done, error);
}
