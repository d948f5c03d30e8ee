#include "runtime/motion/cuts.h"

#include "runtime/base/hash.h"

// From one of the grid's points on, X fastest.
static void fill_run(VfrMoment *moment, const VfrMark *form, VfrGrid *grid, size_t first) {
    VfrPoints points;
    float values[VFR_MOST_POINTS];
    points.count = VFR_MIN(vfr_grid_point_count(grid) - first, VFR_MOST_POINTS);
    bool is_on_border[VFR_MOST_POINTS] = {false};
    for (size_t i = 0; i < vfr_padded_count(points.count); i++) {
        size_t rest = first + VFR_MIN(i, points.count - 1);
        for (int k = 0; k < 3; rest /= (size_t)grid->size[k++]) {
            int64_t index = (int64_t)(rest % (size_t)grid->size[k]);
            points.at[k][i] = (double)(grid->first[k] + index) * grid->cell;
            is_on_border[i] |= !index || index == grid->size[k] - 1;
        }
    }
    vfr_move_points(moment, &points, NULL);
    vfr_evaluate(moment->sampler, &form->feature, VFR_POINT, &grid->cell,
                 (const double *[]){points.at[0], points.at[1], points.at[2]}, (void *[]){values},
                 points.count);
    for (size_t i = 0; i < points.count; i++)
        grid->values[first + i] = vfr_grid_value(is_on_border[i] ? fabsf(values[i]) : values[i],
                                                 (float)(VFR_GRID_STEPS_IN_CELL / grid->cell));
}

// Keeps two points around those that are inside, for smooth normals.
static VfrMark *trimmed(const VfrMark *mark, const VfrAllocator *allocator) {
    const VfrGrid *grid = &mark->grid;
    int64_t first[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, last[3] = {0};
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++)
            for (int x = 0; x < grid->size[0]; x++) {
                if (vfr_grid_row(grid, y, z)[x] >= 0) continue;
                const int at[3] = {x, y, z};
                for (int k = 0; k < 3; k++)
                    first[k] = VFR_MIN(first[k], at[k]), last[k] = VFR_MAX(last[k], at[k]);
            }
    for (int k = 0; k < 3; k++) {
        if (first[k] > last[k]) first[k] = last[k] = grid->size[k] / 2;
        first[k] = grid->first[k] + VFR_MAX(first[k] - 2, 0),
        last[k] = grid->first[k] + VFR_MIN(last[k] + 2, grid->size[k] - 1);
    }
    VfrMark *part = vfr_mark_create_grid(first, last, grid->cell, mark->feature.material, allocator);
    for (int z = 0; part && z < part->grid.size[2]; z++)
        for (int y = 0; y < part->grid.size[1]; y++)
            memcpy(vfr_grid_row(&part->grid, y, z),
                   vfr_grid_row(grid, y + (int)(first[1] - grid->first[1]),
                                z + (int)(first[2] - grid->first[2])) +
                       (first[0] - grid->first[0]),
                   (size_t)part->grid.size[0]);
    return part;
}

VfrMark *vfr_pull_back(VfrMoment *moment, const VfrMark *form) {
    const VfrWorld *world = moment->sampler->world;
    double cell = world->layout.cell;
    VfrBox box = vfr_box_in_motion(moment->motion, &form->extent);
    int64_t first[3], last[3];
    for (int k = 0; k < 3; k++)
        first[k] = (int64_t)floor(box.low[k] / cell) - 1, last[k] = (int64_t)ceil(box.high[k] / cell) + 1;
    VfrMark *whole = vfr_mark_create_grid(first, last, cell, form->feature.material, &world->allocator);
    if (!whole) return NULL;
    for (size_t i = 0; i < vfr_grid_point_count(&whole->grid); i += VFR_MOST_POINTS)
        fill_run(moment, form, &whole->grid, i);
    VfrMark *mark = trimmed(whole, &world->allocator);
    vfr_mark_release(whole, &world->allocator);
    return mark;
}

// In their order.
static bool take_cut(void *context, VfrMark *note) {
    VfrCuts *cuts = context;
    if (note->kind != VFR_MARK_CUT) return true;
    uint32_t place = cuts->count++;
    for (; place && cuts->items[place - 1]->order > note->order; place--)
        cuts->items[place] = cuts->items[place - 1];
    cuts->items[place] = note;
    return cuts->count < VFR_MOST_FIXED_CUTS;
}

void vfr_find_cuts(const VfrEdits *edits, const VfrMotion *motion, VfrCuts *cuts) {
    VfrBox hull = VFR_EMPTY_BOX;
    for (size_t i = 0; motion && i < motion->count; i++) vfr_box_include(&hull, &motion->proven[i].box);
    cuts->count = 0;
    if (motion) vfr_edits_search(edits, true, &hull, take_cut, cuts);
}

static uint32_t find_near(const VfrEdits *edits, const double point[3], VfrCuts *near) {
    near->count = 0;
    vfr_edits_search(edits, true, &VFR_POINT_BOX(point), take_cut, near);
    return near->count;
}

bool vfr_is_near_cut(const VfrEdits *edits, const double point[3]) {
    return find_near(edits, point, &(VfrCuts){0});
}

const VfrMark *vfr_cut_at(const VfrEdits *edits, const double point[3]) {
    VfrCuts near;
    find_near(edits, point, &near);
    while (near.count--) {
        double at[3][VFR_MAX_LANES] = {{point[0]}, {point[1]}, {point[2]}};
        float values[VFR_MAX_LANES];
        vfr_form_values_baseline(&near.items[near.count]->form, (const double *[]){at[0], at[1], at[2]},
                                 values, VFR_MAX_LANES);
        if (values[0] < 0) return near.items[near.count];
    }
    return NULL;
}

static bool add_cut(VfrMoment *moment, VfrEdits *draft, const VfrMark *cut, uint64_t *wall) {
    VfrMark *mark = vfr_pull_back(moment, cut);
    if (!mark) return false;
    mark->order = cut->order | (uint64_t)1 << 63; // after every edit
    // Snapshots are compared by their marks' ids, and this one's rock differs from one moment to the next.
    *wall = mark->feature.id =
        vfr_checksum(mark->grid.values, vfr_grid_point_count(&mark->grid), cut->feature.id);
    mark->plot = vfr_plot_for(&mark->extent, mark->grid.cell);
    mark->is_limited = !vfr_box_holds(&draft->limit, &mark->extent);
    bool done = vfr_edits_add(draft, mark);
    vfr_mark_release(mark, &draft->allocator);
    return done;
}

const VfrEdits *vfr_apply_cuts(VfrMoment *moment, VfrCuts *cuts) {
    const VfrEdits *own = moment->sampler->edits;
    VfrEdits *draft = vfr_edits_copy(moment->sampler->edits = moment->edits);
    bool done = draft != NULL;
    for (uint32_t i = 0; done && i < cuts->count; i++)
        done = add_cut(moment, draft, cuts->items[i], &cuts->walls[i]);
    moment->sampler->edits = own;
    if (done) return draft->waters = moment->edits->waters, draft;
    vfr_edits_release(draft);
    return NULL;
}
