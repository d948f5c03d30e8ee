#include "runtime/stream/stream.h"

#include "runtime/api/handles.h"
#include "runtime/base/float_mode.h"

#define LEAST_ERROR 0.01
#define MOST_LOAD_RADIUS 1e6 // metres

// An endless cave has no tiles wider than a district, and collision has only the one level.
enum { MOST_ENDLESS_RADIUS_IN_CELLS = 65536, MOST_COLLISION_RADIUS_IN_CELLS = 1024, LEAST_BUDGET = 4 << 20 };

VfrStream *vfr_stream_create(VfrCave *cave, const VfrStreamDefinition *definition, VfrError *error) {
    VfrStreamDefinition settings = vfr_default_stream();
    if (!vfr_take_definition(&settings, definition, error) || !vfr_check_given(cave, "the cave", error))
        return NULL;
    if (settings.workers > VFR_MAX_WORKERS || settings.memory_budget < LEAST_BUDGET)
        return (void)VFR_FAIL(
                   error, VFR_ERROR_ARGUMENT,
                   "a stream has at most %d workers and a budget of %d MB or more, not %u and %zu bytes",
                   VFR_MAX_WORKERS, LEAST_BUDGET >> 20, settings.workers, settings.memory_budget),
               NULL;
    return vfr_stream_open(cave->atlas, &settings, error);
}

void vfr_stream_destroy(VfrStream *stream) {
    if (stream) vfr_stream_close(stream);
}

static bool check_radius(double radius, double most, const char *name, VfrError *error) {
    return (radius >= 0 && radius <= most) ||
           VFR_FAIL(error, VFR_ERROR_ARGUMENT, "in this cave a viewer's %s is from 0 to %g m, not %g", name,
                    most, radius);
}

static bool check_stream(const VfrStream *stream, VfrError *error) {
    return vfr_check_given(stream, "the stream", error);
}

static bool read_viewer(const VfrStream *stream, const VfrViewer *given, VfrEye *eye, VfrError *error) {
    VfrViewer viewer = vfr_default_viewer();
    if (!check_stream(stream, error) || !vfr_take_definition(&viewer, given, error)) return false;
    const VfrLayout *layout = &vfr_atlas_home(stream->atlas)->layout;
    VfrFloatMode host_mode = vfr_float_mode_enter();
    bool is_sound =
        vfr_check_point(viewer.position, "a viewer's position", error) &&
        vfr_check_point(viewer.velocity, "a viewer's velocity", error) &&
        check_radius(viewer.load_radius,
                     layout->is_partial ? MOST_ENDLESS_RADIUS_IN_CELLS * layout->cell : MOST_LOAD_RADIUS,
                     "load radius", error) &&
        check_radius(viewer.retain_radius, 2 * MOST_LOAD_RADIUS, "retain radius", error) &&
        check_radius(viewer.collision_radius, VFR_MAX(MOST_COLLISION_RADIUS_IN_CELLS * layout->cell, 16),
                     "collision radius", error) &&
        ((viewer.error >= LEAST_ERROR && viewer.error < INFINITY) ||
         VFR_FAIL(error, VFR_ERROR_ARGUMENT, "a viewer's error is %g pixels or more, not %g", LEAST_ERROR,
                  viewer.error));
    if (is_sound) *eye = vfr_eye_of(&viewer);
    vfr_float_mode_leave(host_mode);
    return is_sound;
}

static void set_eye(VfrStream *stream, size_t index, const VfrEye *eye) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): to take 0 and -0 as different costs only a round
    if (memcmp(&stream->eyes.items[index], eye, sizeof *eye) == 0) return;
    stream->eyes.items[index] = *eye;
    stream->has_new_eyes = stream->needs_planning = true;
}

static bool find_free_place(VfrStream *stream, size_t *index, VfrError *error) {
    for (*index = 0; *index < stream->eyes.count; ++*index)
        if (stream->generations.items[*index] % 2 == 0) return true;
    if (*index == VFR_MAX_VIEWERS)
        return VFR_FAIL(error, VFR_ERROR_LIMIT, "a stream may have %d viewers", VFR_MAX_VIEWERS);
    const VfrAllocator *allocator = &stream->pages.allocator;
    return (VFR_RESERVE(allocator, stream->eyes, *index + 1) && VFR_PUSH(allocator, stream->generations, 0) &&
            VFR_PUSH(allocator, stream->eyes, (VfrEye){0})) ||
           VFR_FAIL_MEMORY(error);
}

bool vfr_viewer_add(VfrStream *stream, const VfrViewer *viewer, VfrViewerId *id, VfrError *error) {
    VfrEye eye;
    size_t index;
    if (!read_viewer(stream, viewer, &eye, error)) return false;
    vfr_lock(&stream->lock);
    bool done = find_free_place(stream, &index, error);
    if (done) {
        set_eye(stream, index, &eye);
        VfrViewerId made = {(uint32_t)index, ++stream->generations.items[index]};
        if (id) *id = made;
    }
    vfr_stream_unlock(stream);
    return done;
}

// With no eye, removes the viewer.
static bool change_viewer(VfrStream *stream, VfrViewerId id, const VfrEye *eye, VfrError *error) {
    vfr_lock(&stream->lock);
    bool exists = id.index < stream->eyes.count && id.generation % 2 &&
                  stream->generations.items[id.index] == id.generation;
    if (exists) {
        set_eye(stream, id.index, eye ? eye : &(VfrEye){0});
        stream->generations.items[id.index] += !eye;
    }
    vfr_stream_unlock(stream);
    return exists || VFR_FAIL(error, VFR_ERROR_STALE, "this stream has no viewer %u of generation %u",
                              id.index, id.generation);
}

bool vfr_viewer_update(VfrStream *stream, VfrViewerId id, const VfrViewer *viewer, VfrError *error) {
    VfrEye eye;
    return read_viewer(stream, viewer, &eye, error) && change_viewer(stream, id, &eye, error);
}

bool vfr_viewer_remove(VfrStream *stream, VfrViewerId id, VfrError *error) {
    return check_stream(stream, error) && change_viewer(stream, id, NULL, error);
}

static bool check_poll(const VfrStream *stream, VfrTransaction *transaction, VfrError *error) {
    if (!vfr_check_given(transaction, "the transaction", error)) return false;
    *transaction = (VfrTransaction){0};
    return check_stream(stream, error);
}

VfrPollResult vfr_stream_poll(VfrStream *stream, VfrTransaction *transaction, VfrError *error) {
    if (!check_poll(stream, transaction, error)) return VFR_POLL_FAILED;
    if (!vfr_try_lock(&stream->lock)) return VFR_POLL_WORKING;
    VfrPollResult result = vfr_stream_take(stream, transaction, error);
    vfr_stream_unlock(stream);
    return result;
}

static VfrPollResult work_until(VfrStream *stream, bool edits_suffice, VfrTransaction *transaction,
                                VfrError *error) {
    if (!check_poll(stream, transaction, error)) return VFR_POLL_FAILED;
    VfrPollResult result;
    vfr_lock(&stream->lock);
    uint64_t news = stream->news;
    while ((result = vfr_stream_take(stream, transaction, error)) == VFR_POLL_WORKING &&
           !(edits_suffice && stream->shown_news >= news))
        if (!vfr_stream_step(stream)) vfr_wait(&stream->lock);
    vfr_stream_unlock(stream);
    return result;
}

VfrPollResult vfr_stream_wait(VfrStream *stream, VfrTransaction *transaction, VfrError *error) {
    return work_until(stream, false, transaction, error);
}

VfrPollResult vfr_stream_catch_up(VfrStream *stream, VfrTransaction *transaction, VfrError *error) {
    return work_until(stream, true, transaction, error);
}

bool vfr_stream_work(VfrStream *stream) {
    if (!stream) return false;
    vfr_lock(&stream->lock);
    bool has_worked = vfr_stream_step(stream);
    vfr_stream_unlock(stream);
    return has_worked;
}

bool vfr_stream_counters(VfrStream *stream, VfrCounters *counters, VfrError *error) {
    VfrCounters all = {.size = sizeof all};
    if (!counters) return VFR_FAIL(error, VFR_ERROR_ARGUMENT, "the counters are NULL");
    if (!check_stream(stream, error) || !vfr_take_definition(&all, counters, error)) return false;
    vfr_lock(&stream->lock);
    all = stream->counters;
    vfr_unlock(&stream->lock);
    vfr_pages_count(&stream->pages, &all);
    all.layouts = vfr_atlas_layout_count(stream->atlas);
    all.size = sizeof all;
    vfr_give_definition(counters, &all);
    return true;
}
