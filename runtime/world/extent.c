// Starts from the whole world and cuts away what the bounds prove empty. All that lies beyond the compiler's
// guess usually goes at once. Otherwise it goes by slabs, which is enough for a shape that is aligned with
// the axes, and then by subdivision.
#include "runtime/world/extent.h"

enum {
    SLABS = 16,
    TRIAL_DEPTH = 3, // slabs
    MAX_ROUNDS = 64,
    MAX_LIVE_BOXES = 1 << 15,
    FEW_LIVE_BOXES = 1 << 8,
    SMALL_SIDE_IN_CELLS = 256
};

static const double every_width[2] = {0, VFR_WORLD_LIMIT};

static double slab_plane(const VfrBox *box, int axis, int index) {
    return index == SLABS ? box->high[axis]
                          : box->low[axis] + (box->high[axis] - box->low[axis]) / SLABS * index;
}

// Returns whether another round is worth its cost.
static bool shave(VfrSampler *sampler, const VfrFeature *feature, VfrBox *box) {
    VfrBox slabs[3 * SLABS];
    uint8_t verdicts[3 * SLABS];
    for (int i = 0; i < 3 * SLABS; i++) {
        int axis = i / SLABS;
        slabs[i] = *box;
        slabs[i].low[axis] = slab_plane(box, axis, i % SLABS);
        slabs[i].high[axis] = slab_plane(box, axis, i % SLABS + 1);
    }
    vfr_judge_boxes(sampler, feature, every_width, slabs, VFR_COUNT_OF(slabs), verdicts);
    bool shrank = false;
    for (int axis = 0; axis < 3; axis++) {
        int first = axis * SLABS, last = first + SLABS - 1;
        while (first <= last && verdicts[first] == VFR_OUTSIDE) first++;
        if (first > last) return *box = VFR_EMPTY_BOX, false;
        while (verdicts[last] == VFR_OUTSIDE) last--;
        box->low[axis] = slabs[first].low[axis];
        box->high[axis] = slabs[last].high[axis];
        shrank |=
            last - first < SLABS * 3 / 4 && box->high[axis] - box->low[axis] > sampler->world->layout.cell;
    }
    return shrank;
}

static void shave_fully(VfrSampler *sampler, const VfrFeature *feature, VfrBox *box) {
    for (int round = 0; round < MAX_ROUNDS && shave(sampler, feature, box); round++) continue;
}

static double girth(const VfrBox *box) {
    return (box->high[0] - box->low[0]) + (box->high[1] - box->low[1]) + (box->high[2] - box->low[2]);
}

// Halves every box along each side that is longer than `side`.
static bool split_boxes(VfrBoxList *boxes, double side, const VfrAllocator *allocator) {
    for (int axis = 0; axis < 3; axis++) {
        size_t count = boxes->count;
        if (boxes->items[0].high[axis] - boxes->items[0].low[axis] <= side) continue;
        if (!VFR_RESERVE(allocator, *boxes, 2 * count)) return false;
        for (size_t i = 0; i < count; i++) {
            VfrBox *lower = &boxes->items[i], *upper = &boxes->items[count + i];
            *upper = *lower;
            upper->low[axis] = lower->high[axis] = (lower->low[axis] + lower->high[axis]) / 2;
        }
        boxes->count *= 2;
    }
    return true;
}

// Keeps the undecided boxes that could still widen `inside`, the hull of those proven inside.
static void sift_boxes(VfrSampler *sampler, const VfrFeature *feature, VfrBoxList *boxes, VfrBox *inside) {
    uint8_t verdicts[1024];
    size_t kept = 0;
    for (size_t first = 0; first < boxes->count; first += sizeof verdicts) {
        size_t count = VFR_MIN(boxes->count - first, sizeof verdicts);
        vfr_judge_boxes(sampler, feature, every_width, boxes->items + first, count, verdicts);
        for (size_t i = 0; i < count; i++) {
            const VfrBox *box = &boxes->items[first + i];
            if (verdicts[i] == VFR_INSIDE) vfr_box_include(inside, box);
            if (verdicts[i] == VFR_UNDECIDED && !vfr_box_holds(inside, box)) boxes->items[kept++] = *box;
        }
    }
    boxes->count = kept;
}

static bool subdivide(VfrSampler *sampler, const VfrFeature *feature, VfrBox *extent) {
    const VfrAllocator *allocator = &sampler->world->allocator;
    VfrBoxList *live = &sampler->boxes;
    VfrBox inside = VFR_EMPTY_BOX;
    live->count = 0;
    if (!VFR_PUSH(allocator, *live, *extent)) return false;
    // Only a lattice's features need an end, and there is none to find once a proven part reaches the limit.
    while (live->count && live->count <= (feature->role == VFR_DEPOSIT || (!vfr_box_is_empty(&inside) &&
                                                                           vfr_reaches_world_limit(&inside))
                                              ? FEW_LIVE_BOXES
                                              : MAX_LIVE_BOXES)) {
        double side = vfr_box_longest_side(&live->items[0]) / 2, before = girth(extent);
        if (!split_boxes(live, side, allocator)) return false;
        sift_boxes(sampler, feature, live, &inside);
        *extent = inside;
        for (size_t i = 0; i < live->count; i++) vfr_box_include(extent, &live->items[i]);
        bool settled = girth(extent) > 0.75 * before && side < vfr_box_longest_side(extent) / 6;
        if (side < sampler->world->layout.cell || (settled && !vfr_reaches_world_limit(extent))) break;
    }
    return true;
}

// A shape that lies wholly past the world's limit gets the nearest part of that limit as its extent, so
// that it is refused like one that crosses it.
static void look_past_limit(VfrSampler *sampler, const VfrFeature *feature, VfrBox *extent) {
    VfrBox far = {{-0x1p50, -0x1p50, -0x1p50}, {0x1p50, 0x1p50, 0x1p50}};
    shave_fully(sampler, feature, &far);
    if (vfr_box_is_empty(&far) || vfr_boxes_touch(&far, &VFR_WHOLE_WORLD)) return;
    for (int axis = 0; axis < 3; axis++)
        extent->low[axis] = extent->high[axis] =
            VFR_MAX(-VFR_WORLD_LIMIT, VFR_MIN(far.low[axis], VFR_WORLD_LIMIT));
}

// Faces 0 to 2 are the low ones.
static double *face_of(VfrBox *box, int face) {
    return face < 3 ? &box->low[face] : &box->high[face - 3];
}

// The part of a box that lies outside a plane, as seen from one of its faces.
static VfrBox outside_of(VfrBox box, int face, double plane) {
    *face_of(&box, (face + 3) % 6) = plane;
    return box;
}

// The plane that is some sixteenths of the way in from a face.
static double plane_within(const VfrBox *box, int face, int sixteenths) {
    return slab_plane(box, face % 3, face < 3 ? sixteenths : SLABS - sixteenths);
}

// With a little to spare for rounding. A side that is not within the world is at its limit.
static VfrBox widen_guess(VfrBox guess) {
    for (int k = 0; k < 3; k++) {
        double size = fabs(guess.high[k] - guess.low[k]),
               margin = 1e-3 + (size < VFR_WORLD_LIMIT ? size / 1024 : 0);
        double low = guess.low[k] - margin, high = guess.high[k] + margin;
        guess.low[k] = fabs(low) < VFR_WORLD_LIMIT ? low : -VFR_WORLD_LIMIT;
        guess.high[k] = fabs(high) < VFR_WORLD_LIMIT ? high : VFR_WORLD_LIMIT;
    }
    return guess;
}

// Looks for how far each face of a proven box can move in, knowing whether it can go as far as TRIAL_DEPTH.
static void trim(VfrSampler *sampler, const VfrFeature *feature, const uint8_t trials[6], VfrBox *extent) {
    VfrBox box = *extent, slabs[12];
    uint8_t verdicts[12];
    double planes[12];
    for (int face = 0; face < 6; face++)
        if (trials[face] == VFR_OUTSIDE) *face_of(extent, face) = plane_within(&box, face, TRIAL_DEPTH);
    for (int i = 0; i < 12; i++) {
        planes[i] = plane_within(&box, i % 6, (trials[i % 6] == VFR_OUTSIDE ? TRIAL_DEPTH : 0) + 1 + i / 6);
        slabs[i] = outside_of(*extent, i % 6, planes[i]);
    }
    vfr_judge_boxes(sampler, feature, every_width, slabs, 12, verdicts);
    for (int i = 0; i < 12; i++)
        if (verdicts[i] == VFR_OUTSIDE) *face_of(extent, i % 6) = planes[i];
}

// Cuts the world back to each side of the guess beyond which the bounds prove that there is nothing. Returns
// whether they do so for all six. Each of the two calls fills one vector of the widest kind.
static bool try_guess(VfrSampler *sampler, const VfrFeature *feature, VfrBox guess, VfrBox *extent) {
    VfrBox slabs[12];
    uint8_t verdicts[12];
    if (vfr_box_holds(&guess, &VFR_WHOLE_WORLD) || vfr_box_is_empty(&guess)) return false;
    for (int face = 0; face < 6; face++) {
        slabs[face] = outside_of(VFR_WHOLE_WORLD, face, *face_of(&guess, face));
        slabs[6 + face] = outside_of(guess, face, plane_within(&guess, face, TRIAL_DEPTH));
    }
    vfr_judge_boxes(sampler, feature, every_width, slabs, 12, verdicts);
    for (int face = 0; face < 6; face++)
        if (verdicts[face] == VFR_OUTSIDE) *face_of(extent, face) = *face_of(&guess, face);
    if (vfr_reaches_world_limit(extent)) return false;
    trim(sampler, feature, verdicts + 6, extent);
    return true;
}

bool vfr_find_extent(VfrSampler *sampler, const VfrFeature *feature, VfrBox *extent) {
    VfrBox guess = widen_guess(*extent);
    *extent = VFR_WHOLE_WORLD;
    if (feature->role == VFR_TINT) return true; // its value counts, and not its sign
    if (!try_guess(sampler, feature, guess, extent)) shave_fully(sampler, feature, extent);
    if (feature->role == VFR_SOLID && vfr_box_is_empty(extent)) look_past_limit(sampler, feature, extent);
    if (vfr_box_longest_side(extent) > SMALL_SIDE_IN_CELLS * sampler->world->layout.cell &&
        !subdivide(sampler, feature, extent))
        return false;
    // A thin shape belongs to the tile that holds its anchor, which must therefore find it.
    if (feature->role == VFR_THIN) vfr_box_include(extent, &VFR_POINT_BOX(feature->anchor));
    return true;
}
