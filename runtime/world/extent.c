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

// Parts of boxes, each cut down along one axis, laid out as the bounds evaluator takes them.
typedef struct {
    double faces[6][3 * SLABS]; // the low ones first
    float least[3 * SLABS], most[3 * SLABS];
} Slabs;

static void fill_slabs(Slabs *slabs, int first, int count, const VfrBox *box) {
    for (int k = 0; k < 3; k++) {
        double low = box->low[k], high = box->high[k];
        for (int i = first; i < first + count; i++) slabs->faces[k][i] = low, slabs->faces[3 + k][i] = high;
    }
}

static void bound_slabs(VfrSampler *sampler, const VfrFeature *feature, Slabs *slabs, size_t count) {
    const double *inputs[6];
    for (int face = 0; face < 6; face++) inputs[face] = slabs->faces[face];
    vfr_evaluate(sampler, feature, VFR_BOUNDS, every_width, inputs, (void *[]){slabs->least, slabs->most},
                 count);
}

static bool is_clear(const Slabs *slabs, int index) {
    return slabs->least[index] >= 0;
}

static double slab_plane(const VfrBox *box, int axis, int index) {
    return index == SLABS ? box->high[axis]
                          : box->low[axis] + (box->high[axis] - box->low[axis]) / SLABS * index;
}

// Returns whether another round is worth its cost.
static bool shave(VfrSampler *sampler, const VfrFeature *feature, VfrBox *box) {
    Slabs slabs;
    fill_slabs(&slabs, 0, 3 * SLABS, box);
    for (int axis = 0; axis < 3; axis++) {
        double *lows = slabs.faces[axis] + axis * SLABS, *highs = slabs.faces[3 + axis] + axis * SLABS;
        for (int i = 1; i < SLABS; i++) lows[i] = highs[i - 1] = slab_plane(box, axis, i);
    }
    bound_slabs(sampler, feature, &slabs, 3 * SLABS);
    bool shrank = false;
    for (int axis = 0; axis < 3; axis++) {
        int first = axis * SLABS, last = first + SLABS - 1;
        while (first <= last && is_clear(&slabs, first)) first++;
        if (first > last) return *box = VFR_EMPTY_BOX, false;
        while (is_clear(&slabs, last)) last--;
        box->low[axis] = slabs.faces[axis][first];
        box->high[axis] = slabs.faces[3 + axis][last];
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

// Moves each face of a proven box in as far as two more tries allow, given whether it can go TRIAL_DEPTH in.
static void trim(VfrSampler *sampler, const VfrFeature *feature, const float trials[6], VfrBox *extent) {
    Slabs slabs;
    double steps[3];
    for (int k = 0; k < 3; k++) {
        steps[k] = (extent->high[k] - extent->low[k]) / SLABS;
        extent->low[k] += steps[k] * (TRIAL_DEPTH * (trials[k] >= 0));
        extent->high[k] -= steps[k] * (TRIAL_DEPTH * (trials[3 + k] >= 0));
    }
    fill_slabs(&slabs, 0, VFR_MAX_LANES, extent);
    for (int k = 0; k < 3; k++) {
        for (int depth = 1; depth <= 2; depth++) {
            slabs.faces[3 + k][4 * k + depth - 1] = extent->low[k] + steps[k] * depth;
            slabs.faces[k][4 * k + depth + 1] = extent->high[k] - steps[k] * depth;
        }
    }
    bound_slabs(sampler, feature, &slabs, VFR_MAX_LANES);
    for (int k = 0; k < 3; k++) {
        extent->low[k] += steps[k] * (is_clear(&slabs, 4 * k + 1) ? 2 : is_clear(&slabs, 4 * k));
        extent->high[k] -= steps[k] * (is_clear(&slabs, 4 * k + 3) ? 2 : is_clear(&slabs, 4 * k + 2));
    }
}

// Cuts the world back to each side of the guess beyond which the bounds prove that there is nothing. Returns
// whether they do so for all six. The same vector of slabs has room for the first try at trimming.
static bool try_guess(VfrSampler *sampler, const VfrFeature *feature, const VfrBox *guess, VfrBox *extent) {
    enum { TRIALS = VFR_MAX_LANES / 2 };
    Slabs slabs;
    if (vfr_box_holds(guess, extent) || vfr_box_is_empty(guess)) return false;
    fill_slabs(&slabs, 0, TRIALS, extent);
    fill_slabs(&slabs, TRIALS, TRIALS, guess);
    for (int k = 0; k < 3; k++) {
        double depth = (guess->high[k] - guess->low[k]) / SLABS * TRIAL_DEPTH;
        slabs.faces[3 + k][k] = guess->low[k];
        slabs.faces[k][3 + k] = guess->high[k];
        slabs.faces[3 + k][TRIALS + k] = guess->low[k] + depth;
        slabs.faces[k][TRIALS + 3 + k] = guess->high[k] - depth;
    }
    bound_slabs(sampler, feature, &slabs, VFR_MAX_LANES);
    for (int k = 0; k < 3; k++) {
        if (is_clear(&slabs, k)) extent->low[k] = guess->low[k];
        if (is_clear(&slabs, 3 + k)) extent->high[k] = guess->high[k];
    }
    if (vfr_reaches_world_limit(extent)) return false;
    trim(sampler, feature, slabs.least + TRIALS, extent);
    return true;
}

bool vfr_find_extent(VfrSampler *sampler, const VfrFeature *feature, VfrBox *extent) {
    VfrBox guess = widen_guess(*extent);
    *extent = VFR_WHOLE_WORLD;
    if (feature->role == VFR_TINT) return true; // its value counts, and not its sign
    if (!try_guess(sampler, feature, &guess, extent)) shave_fully(sampler, feature, extent);
    if (feature->role == VFR_SOLID && vfr_box_is_empty(extent)) look_past_limit(sampler, feature, extent);
    if (vfr_box_longest_side(extent) > SMALL_SIDE_IN_CELLS * sampler->world->layout.cell &&
        !subdivide(sampler, feature, extent))
        return false;
    // A thin shape belongs to the tile that holds its anchor, which must therefore find it.
    if (feature->role == VFR_THIN) vfr_box_include(extent, &VFR_POINT_BOX(feature->anchor));
    return true;
}
