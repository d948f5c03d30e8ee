#include "runtime/query/walk.h"

#include "runtime/query/triangle.h"

VfrPath vfr_path_of(const VfrCapsule *body, Vector direction, double reach) {
    VfrPath path = {vector_of(body->centre), direction, .reach = reach};
    for (int k = 0; k < 3; k++) path.half_size.at[k] = fabs(body->half_axis[k]) + body->radius + 2 * VFR_SKIN;
    return path;
}

static double brick_side(const VfrWalk *walk) {
    return VFR_BRICK_CELLS * vfr_bricks_cell(walk->bricks, walk->level);
}

static int64_t brick_holding(double coordinate, double side) {
    double bricks = coordinate / side;
    return (int64_t)bricks - ((double)(int64_t)bricks > bricks);
}

typedef struct {
    const VfrWalk *walk;
    VfrMeetFacet *meet;
    void *context;
    uint64_t number;
} Meeting;

static bool comes_near(const VfrPath *path, const VfrShell *shell) {
    VfrBox box = shell->extent;
    for (int k = 0; k < 3; k++) box.low[k] -= path->half_size.at[k], box.high[k] += path->half_size.at[k];
    return !isinf(entry_into(&box, path->from, path->direction, path->reach));
}

static bool meet_brick(const Meeting *meeting, const VfrBrick *brick, VfrError *error) {
    const VfrWalk *walk = meeting->walk;
    if (brick->lattice) vfr_patch_meet(brick->lattice, &walk->path, meeting->meet, meeting->context);
    for (uint32_t i = 0; walk->has_shells && i < brick->shell_count; i++) {
        VfrShell *shell = brick->shells[i];
        if (shell->last_walk == meeting->number) continue;
        shell->last_walk = meeting->number;
        if (!comes_near(&walk->path, shell)) continue;
        if (!shell->patch && !vfr_make_shell(walk->bricks, shell, error)) return false;
        vfr_patch_meet(shell->patch, &walk->path, meeting->meet, meeting->context);
    }
    return true;
}

// The bricks between two corners, in either order.
static bool meet_bricks(const Meeting *meeting, const int64_t a[3], const int64_t b[3], VfrError *error) {
    for (int64_t z = VFR_MIN(a[2], b[2]); z <= VFR_MAX(a[2], b[2]); z++)
        for (int64_t y = VFR_MIN(a[1], b[1]); y <= VFR_MAX(a[1], b[1]); y++)
            for (int64_t x = VFR_MIN(a[0], b[0]); x <= VFR_MAX(a[0], b[0]); x++) {
                const VfrBrick *brick = vfr_find_brick(
                    meeting->walk->bricks, &(VfrBrickKey){{x, y, z}, meeting->walk->level}, error);
                if (!brick || !meet_brick(meeting, brick, error)) return false;
            }
    return true;
}

// Each time that a leading face of the box enters a layer of bricks, it meets those of the layer that lie
// between its leading and trailing corners.
bool vfr_walk(const VfrWalk *walk, VfrMeetFacet *meet, void *context, VfrError *error) {
    const VfrPath *path = &walk->path;
    Meeting meeting = {walk, meet, context, vfr_bricks_new_walk(walk->bricks)};
    double side = brick_side(walk), front[3], back[3], next[3];
    int64_t leading[3], trailing[3], sense[3];
    for (int k = 0; k < 3; k++) {
        sense[k] = path->direction.at[k] < 0 ? -1 : 1;
        front[k] = path->from.at[k] + (double)sense[k] * path->half_size.at[k];
        back[k] = path->from.at[k] - (double)sense[k] * path->half_size.at[k];
        leading[k] = brick_holding(front[k], side), trailing[k] = brick_holding(back[k], side);
    }
    while (meet_bricks(&meeting, trailing, leading, error)) {
        int axis = 0;
        for (int k = 0; k < 3; k++) {
            double face = (double)(leading[k] + (sense[k] > 0)) * side;
            next[k] =
                path->direction.at[k] != 0 ? VFR_MAX((face - front[k]) / path->direction.at[k], 0) : INFINITY;
            if (next[k] < next[axis]) axis = k;
        }
        if (next[axis] > path->reach) return true;
        for (int k = 0; k < 3; k++)
            trailing[k] = brick_holding(back[k] + path->direction.at[k] * next[axis], side);
        trailing[axis] = leading[axis] += sense[axis];
    }
    return false;
}

typedef struct {
    Frame frame;
    double reach;
    bool is_odd;
} Tally;

static void count_crossing(void *context, const VfrFacet *facet) {
    Tally *tally = context;
    double distance;
    if (vfr_cross_triangle(&tally->frame, facet->corners, &distance) != VFR_MISSES)
        tally->is_odd ^= distance >= 0 && distance < tally->reach;
}

static bool crosses_oddly(const VfrPatch *patch, Vector from, Vector direction, double reach) {
    Tally tally = {frame_along(direction), reach, false};
    vfr_patch_meet(patch, &(VfrPath){from, direction, .reach = reach}, count_crossing, &tally);
    return tally.is_odd;
}

// A brick's middle is a lattice point, so no triangle passes through it, and the way there stays in the
// brick.
bool vfr_starts_in_rock(const VfrWalk *walk, bool *is_in_rock, VfrError *error) {
    Vector from = walk->path.from;
    VfrBrickKey key = {.level = walk->level};
    for (int k = 0; k < 3; k++) key.position[k] = brick_holding(from.at[k], brick_side(walk));
    const VfrBrick *brick = vfr_find_brick(walk->bricks, &key, error);
    if (!brick) return false;
    *is_in_rock = !brick->has_air_at_middle;
    if (brick->lattice) {
        Vector way = minus(vfr_brick_middle(walk->bricks, &key), from);
        double length = length_of(way);
        if (length > VFR_SKIN)
            *is_in_rock ^= crosses_oddly(brick->lattice, from, scaled(way, 1 / length), length);
    }
    for (uint32_t i = 0; walk->has_shells && !*is_in_rock && i < brick->shell_count; i++) {
        VfrShell *shell = brick->shells[i];
        if (!vfr_box_holds(&shell->extent, &VFR_POINT_BOX(from.at))) continue;
        if (!shell->patch && !vfr_make_shell(walk->bricks, shell, error)) return false;
        *is_in_rock = crosses_oddly(shell->patch, from, (Vector){{1, 0, 0}}, INFINITY);
    }
    return true;
}

void vfr_label_hit(VfrHit *hit, const VfrFacet *facet, Vector point) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vector gap = minus(facet->corners[i], point);
        if (dot(gap, gap) >= least) continue;
        least = dot(gap, gap);
        hit->material = facet->vertices[i]->material, hit->feature = facet->vertices[i]->feature;
    }
}
