#include "runtime/stream/eyes.h"

#define GRID 0.5            // metres; a rounded position is less than this from the true one
#define LOOK_AHEAD 0.5      // seconds
#define LEAST_LEAD_LIMIT 16 // metres

static double rounded(double coordinate) {
    return floor(coordinate / GRID + 0.5) * GRID;
}

static double padded(double radius) {
    return radius > 0 ? radius + GRID : 0;
}

VfrEye vfr_eye_of(const VfrViewer *viewer) {
    VfrEye eye = {.load_radius = padded(viewer->load_radius),
                  .retain_radius = VFR_MAX(viewer->retain_radius, padded(viewer->load_radius)),
                  .collision_radius = padded(viewer->collision_radius),
                  .error = viewer->error * VFR_PIXEL};
    // The lead is limited, so that no gap opens between the collision round its two places.
    const double *velocity = viewer->velocity;
    double speed = sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
    double limit = VFR_MAX(viewer->collision_radius, LEAST_LEAD_LIMIT);
    double seconds = speed * LOOK_AHEAD > limit ? limit / speed : LOOK_AHEAD;
    for (int k = 0; k < 3; k++) {
        eye.at[k] = rounded(viewer->position[k]);
        eye.ahead[k] = eye.at[k] + rounded(velocity[k] * seconds);
    }
    return eye;
}

bool vfr_copy_eyes(VfrEyes *to, const VfrEyes *from, const VfrAllocator *allocator) {
    if (!VFR_RESERVE(allocator, *to, from->count)) return false;
    for (to->count = 0; to->count < from->count; to->count++) to->items[to->count] = from->items[to->count];
    return true;
}

bool vfr_all_eyes(VfrSomeEyes *some, const VfrEyes *eyes, VfrArena *arena) {
    *some =
        (VfrSomeEyes){(const VfrEye **)vfr_arena_allocate(arena, eyes->count, sizeof(VfrEye *)), eyes->count};
    for (size_t i = 0; some->items && i < eyes->count; i++) some->items[i] = &eyes->items[i];
    return some->items != NULL;
}

bool vfr_narrow_eyes(VfrSomeEyes *some, bool (*matters)(const VfrEye *eye, const VfrBox *box),
                     const VfrBox *box, VfrArena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < some->count; i++) count += matters(some->items[i], box);
    if (count == 0 || count == some->count) return some->count = count, true;
    const VfrEye **kept = (const VfrEye **)vfr_arena_allocate(arena, count, sizeof(VfrEye *));
    for (size_t i = 0, next = 0; kept && next < count; i++)
        if (matters(some->items[i], box)) kept[next++] = some->items[i];
    *some = (VfrSomeEyes){kept, count};
    return kept != NULL;
}
