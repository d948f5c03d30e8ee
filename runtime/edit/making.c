#include "runtime/edit/making.h"

#include "runtime/base/hash.h"
#include "runtime/mesh/mesher.h"

#include <string.h>

enum { RUN = 256 };

VfrBox vfr_limit_of_edits(const VfrLayout *layout) {
    VfrBox bounds = vfr_meshed_bounds(layout);
    return vfr_box_grown(&bounds, -layout->cell / 2);
}

uint64_t vfr_brush_id(const char *name) {
    return name ? vfr_checksum(name, strlen(name), 0) : 0;
}

static VfrBox box_of_brush(const VfrForm *form, const VfrBox *own) {
    VfrTurn turn = vfr_form_turn(form);
    double scale = form->radius * VFR_EDIT_QUANTUM;
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = box.high[k] = (double)form->at[k] * VFR_EDIT_QUANTUM;
        for (int axis = 0; axis < 3; axis++) {
            double a = turn.axes[axis][k] * own->low[axis] * scale,
                   b = turn.axes[axis][k] * own->high[axis] * scale;
            box.low[k] += VFR_MIN(a, b), box.high[k] += VFR_MAX(a, b);
        }
    }
    return box;
}

static bool take_brush(VfrWork *work, VfrMark *mark) {
    const VfrWorld *world = vfr_atlas_near(work->atlas);
    const VfrLayout *layout = &world->layout;
    // Brushes are of the last stage, so that they are soon found.
    for (size_t i = layout->features.count; i-- && layout->features.items[i].stage == VFR_STAGE_COUNT - 1;) {
        const VfrFeature *feature = &layout->features.items[i];
        if (feature->role != VFR_BRUSH || vfr_brush_id(feature->name) != mark->form.brush) continue;
        if (vfr_box_is_empty(&world->extents[i]))
            return VFR_FAIL(work->error, VFR_ERROR_ARGUMENT, "the shape of the brush `%s` is empty",
                            feature->name);
        mark->brush = feature;
        mark->brush_uniforms = layout->uniforms.items + feature->first_uniform;
        mark->extent = box_of_brush(&mark->form, &world->extents[i]);
        return true;
    }
    return VFR_FAIL(work->error, VFR_ERROR_ARGUMENT, "the recipe has no such brush");
}

static bool check_size(VfrWork *work, const VfrBox *box) {
    double side = vfr_box_longest_side(box), most = VFR_MOST_EDIT_IN_CELLS * work->cell;
    return side <= most * 1.001 ||
           VFR_FAIL(work->error, VFR_ERROR_LIMIT,
                    "this edit is %.4g m from end to end, and the limit is %d cells, or %g m", side,
                    VFR_MOST_EDIT_IN_CELLS, most);
}

VfrMark *vfr_make_form(VfrWork *work, const VfrForm *form, uint8_t material) {
    VfrMark *mark = vfr_mark_create(VFR_MARK_FORM, material, 0, work->allocator);
    if (!mark) return (void)VFR_FAIL_MEMORY(work->error), NULL;
    mark->form = *form;
    if (form->shape != VFR_SHAPE_BRUSH) mark->extent = vfr_form_box(form);
    if ((form->shape == VFR_SHAPE_BRUSH && !take_brush(work, mark)) || !check_size(work, &mark->extent))
        return vfr_mark_release(mark, work->allocator), NULL;
    mark->extent = vfr_box_grown(&mark->extent, work->cell);
    return mark;
}

static VfrMark *make_grid(VfrWork *work, const VfrBlock *block, uint8_t material) {
    VfrMark *mark = vfr_mark_create_grid(block->first, block->last, work->cell, material, work->allocator);
    if (!mark) (void)VFR_FAIL_MEMORY(work->error);
    return mark;
}

static int8_t *value_at(const VfrGrid *grid, int64_t x, int64_t y, int64_t z) {
    return vfr_grid_row(grid, (int)(y - grid->first[1]), (int)(z - grid->first[2])) + (x - grid->first[0]);
}

typedef enum {
    UNITE,
    SUBTRACT,
    OVERLAP // subtracts at the lattice points, and less between them, so that no crack opens between two
            // fills
} Blend;

static inline void blend_values(int8_t *restrict row, const int8_t *restrict values, size_t count,
                                Blend blend) {
    for (size_t i = 0; blend == UNITE && i < count; i++) row[i] = VFR_MIN(row[i], values[i]);
    for (size_t i = 0; blend != UNITE && i < count; i++) {
        int8_t opposite = (int8_t)(-1 - values[i]);
        if (blend == OVERLAP && opposite > 0) opposite /= 2;
        row[i] = VFR_MAX(row[i], opposite);
    }
}

// Runs of a fixed length become vector code without making the library larger.
static void blend_row(int8_t *row, const int8_t *values, size_t count, Blend blend) {
    size_t i = 0;
    for (; i + 16 <= count; i += 16) blend_values(row + i, values + i, 16, blend);
    blend_values(row + i, values + i, count - i, blend);
}

// Lattice points that wait to be evaluated, as parts of a grid's rows.
typedef struct {
    double at[3][RUN];
    int8_t *rows[RUN];
    uint16_t lengths[RUN];
    size_t count, row_count;
} Batch;

static void blend_batch(VfrSampler *sampler, const VfrMark *mark, Batch *batch, Blend blend) {
    double cell = sampler->world->layout.cell;
    float metres[RUN] = {0}, steps_in_metre = (float)(VFR_GRID_STEPS_IN_CELL / cell);
    int8_t values[RUN];
    for (size_t i = batch->count; i < vfr_padded_count(batch->count); i++)
        for (int k = 0; k < 3; k++) batch->at[k][i] = batch->at[k][0];
    vfr_evaluate(sampler, &mark->feature, VFR_POINT, &cell,
                 (const double *[]){batch->at[0], batch->at[1], batch->at[2]}, (void *[]){metres},
                 batch->count);
    for (size_t i = 0; i < RUN; i++) values[i] = vfr_grid_value(metres[i], steps_in_metre);
    for (size_t row = 0, first = 0; row < batch->row_count; first += batch->lengths[row++])
        blend_row(batch->rows[row], values + first, batch->lengths[row], blend);
    batch->count = batch->row_count = 0;
}

static VfrBlock block_of(const VfrGrid *grid) {
    VfrBlock block;
    for (int k = 0; k < 3; k++)
        block.first[k] = grid->first[k], block.last[k] = grid->first[k] + grid->size[k] - 1;
    return block;
}

static bool is_on_lattice(const VfrMark *mark, double cell) {
    return mark->kind == VFR_MARK_GRID && mark->grid.cell == cell;
}

// Far enough for a smooth normal at the mark's surface.
static VfrBlock block_around(const VfrMark *mark, double cell) {
    VfrBlock block = vfr_block_within(&mark->extent, cell);
    return is_on_lattice(mark, cell) ? block_of(&mark->grid) : vfr_block_grown(&block, 1);
}

static void blend_mark(VfrSampler *sampler, const VfrMark *mark, VfrGrid *grid, Blend blend) {
    VfrBlock block = block_around(mark, grid->cell), whole = block_of(grid);
    if (!vfr_block_clip(&block, &whole)) return;
    Batch batch;
    batch.count = batch.row_count = 0;
    VFR_FOR_LINES(block, y, z) {
        if (is_on_lattice(mark, grid->cell)) {
            blend_row(value_at(grid, block.first[0], y, z), value_at(&mark->grid, block.first[0], y, z),
                      (size_t)(block.last[0] - block.first[0] + 1), blend);
            continue;
        }
        for (int64_t x = block.first[0]; x <= block.last[0];) {
            int length = (int)VFR_MIN(block.last[0] - x + 1, (int64_t)(RUN - batch.count));
            for (int i = 0; i < length; i++) {
                batch.at[0][batch.count + i] = ((double)x + i) * grid->cell;
                batch.at[1][batch.count + i] = (double)y * grid->cell,
                                          batch.at[2][batch.count + i] = (double)z * grid->cell;
            }
            batch.rows[batch.row_count] = value_at(grid, x, y, z),
            batch.lengths[batch.row_count++] = (uint16_t)length;
            x += length;
            if ((batch.count += (size_t)length) == RUN) blend_batch(sampler, mark, &batch, blend);
        }
    }
    blend_batch(sampler, mark, &batch, blend);
}

// Marks need no district.
static VfrSampler *sampler_for(VfrWork *work, const VfrEdits *edits) {
    VfrSampler *sampler = vfr_mesher_sampler(work->mesher);
    sampler->edits = edits;
    return sampler;
}

static bool has_neighbour(const VfrVolume *volume, int64_t x, int64_t y, int64_t z) {
    return vfr_volume_has_any(volume, x - 1, x + 1, y, z) || vfr_volume_has(volume, x, y - 1, z) ||
           vfr_volume_has(volume, x, y + 1, z) || vfr_volume_has(volume, x, y, z - 1) ||
           vfr_volume_has(volume, x, y, z + 1);
}

// The new wall lies half way from a removed point to a spared one, and an old wall stays where it is.
VfrMark *vfr_make_sparing(VfrWork *work, const VfrEdits *edits, const VfrMark *dig, const VfrVolume *spared,
                          const VfrVolume *air) {
    VfrBlock block = block_around(dig, work->cell);
    VfrMark *mark = make_grid(work, &block, VFR_HOST_ROCK);
    if (!mark) return NULL;
    blend_mark(sampler_for(work, edits), dig, &mark->grid, UNITE);
    VFR_FOR_LINES(block, y, z) {
        for (int64_t x = block.first[0]; x <= block.last[0]; x++) {
            int8_t *value = value_at(&mark->grid, x, y, z);
            if (*value >= 0 || !has_neighbour(spared, x, y, z)) continue;
            if (vfr_volume_has(spared, x, y, z))
                *value = VFR_GRID_STEPS_IN_CELL / 2;
            else
                *value = vfr_volume_has(air, x, y, z) ? -1 : VFR_MAX(*value, -VFR_GRID_STEPS_IN_CELL / 2);
        }
    }
    return mark;
}

// With the air beside it barely outside, it fills the cells around the piece, and so takes all its relief
// too.
VfrMark *vfr_make_removal(VfrWork *work, const VfrVolume *piece, const VfrVolume *air) {
    VfrBlock block = vfr_block_grown(&piece->block, 1);
    VfrMark *mark = make_grid(work, &block, VFR_HOST_ROCK);
    if (!mark) return NULL;
    VFR_FOR_LINES(block, y, z) {
        for (int64_t x = block.first[0]; x <= block.last[0]; x++) {
            bool is_beside = false;
            for (int i = 0; i < 9; i++)
                is_beside |= vfr_volume_has_any(piece, x - 1, x + 1, y + i % 3 - 1, z + i / 3 - 1);
            if (vfr_volume_has(piece, x, y, z))
                *value_at(&mark->grid, x, y, z) = INT8_MIN;
            else if (is_beside && vfr_volume_has(air, x, y, z))
                *value_at(&mark->grid, x, y, z) = 0;
        }
    }
    return mark;
}

bool vfr_can_merge(const VfrMark *mark, double cell) {
    return mark->kind != VFR_MARK_GRID || is_on_lattice(mark, cell);
}

static bool belongs(const VfrMark *mark, VfrPlot plot, uint8_t material, double cell) {
    return mark->feature.material == material && vfr_plots_equal(mark->plot, plot) &&
           vfr_can_merge(mark, cell);
}

VfrMark *vfr_make_layer(VfrWork *work, const VfrEdits *edits, const VfrMarkList *marks, VfrPlot plot,
                        uint8_t material) {
    size_t first = 0;
    while (!belongs(marks->items[first], plot, material, work->cell)) first++;
    VfrBlock block = block_around(marks->items[first], work->cell);
    for (size_t i = first; i < marks->count; i++) {
        VfrBlock own = block_around(marks->items[i], work->cell);
        for (int k = 0; k < 3 && belongs(marks->items[i], plot, material, work->cell); k++)
            block.first[k] = VFR_MIN(block.first[k], own.first[k]),
            block.last[k] = VFR_MAX(block.last[k], own.last[k]);
    }
    VfrMark *layer = make_grid(work, &block, material);
    if (!layer) return NULL;
    for (size_t i = first; i < marks->count; i++) {
        const VfrMark *mark = marks->items[i];
        bool are_both_rock = !vfr_feature_is_air(&mark->feature) && !vfr_feature_is_air(&layer->feature);
        if (belongs(mark, plot, material, work->cell))
            blend_mark(sampler_for(work, edits), mark, &layer->grid, UNITE);
        else if (mark->feature.material != material)
            blend_mark(sampler_for(work, edits), mark, &layer->grid, are_both_rock ? OVERLAP : SUBTRACT);
    }
    layer->is_merged = true, layer->plot = plot;
    return layer;
}

VfrMark *vfr_make_note(VfrWork *work, VfrMarkKind kind, uint64_t subject, const VfrBox *extent) {
    VfrMark *note = vfr_mark_create(kind, VFR_HOST_ROCK, 0, work->allocator);
    if (!note) return (void)VFR_FAIL_MEMORY(work->error), NULL;
    note->subject = subject, note->extent = *extent;
    return note;
}

void vfr_settle_mark(VfrMark *mark, const VfrEdits *edits, double cell) {
    mark->is_limited = !vfr_box_holds(&edits->limit, &mark->extent);
    if (!mark->is_merged) mark->plot = vfr_plot_for(&mark->extent, cell);
}

uint64_t vfr_hash_mark(const VfrMark *mark) {
    uint64_t hash = vfr_hash_mix(mark->kind, mark->feature.material);
    if (vfr_has_form(mark->kind)) {
        uint8_t bytes[VFR_MOST_EDIT_BYTES];
        VfrWriter writer = {.bytes = {bytes, 0, sizeof bytes}};
        vfr_write_form(&writer, &mark->form);
        return vfr_checksum(bytes, writer.bytes.count, hash);
    }
    if (vfr_is_note(mark)) return vfr_hash_mix(hash, mark->subject);
    for (int k = 0; k < 3; k++)
        hash = vfr_hash_mix(vfr_hash_mix(hash, (uint64_t)mark->grid.first[k]), (uint64_t)mark->grid.size[k]);
    return vfr_checksum(mark->grid.values, vfr_grid_point_count(&mark->grid), hash);
}
