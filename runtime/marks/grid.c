#include "runtime/marks/grid.h"

#include "runtime/ir/program.h"

// This near a lattice plane, in cells, the values beyond it cannot change a sign.
#define ON_PLANE 1e-4

VfrBox vfr_grid_box(const VfrGrid *grid) {
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = (double)grid->first[k] * grid->cell;
        box.high[k] = (double)(grid->first[k] + grid->size[k] - 1) * grid->cell;
    }
    return box;
}

static double place_in(const VfrGrid *grid, int axis, double coordinate) {
    double place = coordinate / grid->cell - (double)grid->first[axis];
    return place > 0 ? VFR_MIN(place, grid->size[axis] - 1) : 0;
}

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

void vfr_grid_values(const VfrGrid *grid, const double *const at[3], float *values, size_t count) {
    size_t row = (size_t)grid->size[0], layer = row * (size_t)grid->size[1];
    float step = (float)(grid->cell / VFR_GRID_STEPS_IN_CELL);
    for (size_t i = 0; i < count; i++) {
        int low[3];
        float share[3], faces[2];
        for (int k = 0; k < 3; k++) {
            double place = place_in(grid, k, at[k][i]);
            low[k] = VFR_MIN((int)place, grid->size[k] - 2);
            share[k] = (float)(place - low[k]);
        }
        const int8_t *near = vfr_grid_row(grid, low[1], low[2]) + low[0];
        for (int z = 0; z < 2; z++, near += layer)
            faces[z] =
                mix(mix(near[0], near[1], share[0]), mix(near[row], near[row + 1], share[0]), share[1]);
        values[i] = (mix(faces[0], faces[1], share[2]) + 0.5f) * step;
    }
}

// The points whose values decide the signs from one coordinate to another.
typedef struct {
    int first, last;
} Reach;

static Reach reach_of(const VfrGrid *grid, int axis, double low, double high) {
    return (Reach){(int)(place_in(grid, axis, low) + ON_PLANE),
                   (int)(place_in(grid, axis, high) + (1 - ON_PLANE))};
}

// The top bit of the first is set if any value is inside, and that of the second if any is outside.
typedef struct {
    uint8_t inside, outside;
} Signs;

static Signs signs_in_row(const int8_t *row, Reach x) {
    uint8_t any = 0, all = UINT8_MAX;
    for (int i = x.first; i <= x.last; i++) any |= (uint8_t)row[i], all &= (uint8_t)row[i];
    return (Signs){any & 128, ~all & 128};
}

void vfr_grid_signs(const VfrGrid *grid, const VfrBox *box, bool *has_inside, bool *has_outside) {
    Reach reaches[3];
    for (int k = 0; k < 3; k++) reaches[k] = reach_of(grid, k, box->low[k], box->high[k]);
    *has_inside = *has_outside = false;
    for (int z = reaches[2].first; z <= reaches[2].last && !(*has_inside && *has_outside); z++)
        for (int y = reaches[1].first; y <= reaches[1].last; y++) {
            Signs signs = signs_in_row(vfr_grid_row(grid, y, z), reaches[0]);
            *has_inside |= signs.inside != 0, *has_outside |= signs.outside != 0;
        }
}

void vfr_grid_spans(const VfrGrid *grid, double first_x, double last_x, const double *y, const double *z,
                    uint64_t *inside, uint64_t *outside, size_t count) {
    const uint64_t line = ((uint64_t)1 << VFR_LINE_SAMPLES) - 1;
    Reach samples[VFR_LINE_SAMPLES];
    for (int i = 0; i < VFR_LINE_SAMPLES; i++) {
        double x = first_x + (last_x - first_x) / (VFR_LINE_SAMPLES - 1) * i;
        samples[i] = reach_of(grid, 0, x, x);
    }
    // The samples before and after these lie on the border or beyond it.
    int first = 0, last = VFR_LINE_SAMPLES - 1;
    while (first < last && samples[first].last == 0) first++;
    while (first < last && samples[last].first == grid->size[0] - 1) last--;
    uint64_t within = ((uint64_t)2 << last) - ((uint64_t)1 << first);
    for (size_t i = 0; i < count; i++) {
        Reach ys = reach_of(grid, 1, y[i], y[i]), zs = reach_of(grid, 2, z[i], z[i]);
        uint64_t any = 0, all = within;
        for (int layer = zs.first; layer <= zs.last; layer++)
            for (int across = ys.first; across <= ys.last; across++) {
                const int8_t *row = vfr_grid_row(grid, across, layer);
                Signs signs = signs_in_row(row, (Reach){samples[first].first, samples[last].last});
                uint64_t low = signs.outside ? 0 : within, high = low;
                for (int s = first; signs.inside && signs.outside && s <= last; s++) {
                    low |= (uint64_t)(row[samples[s].first] < 0) << s;
                    high |= (uint64_t)(row[samples[s].last] < 0) << s;
                }
                any |= low | high, all &= low & high;
            }
        inside[i] = all, outside[i] = line & ~any;
    }
}
