// An edit's marks and a merge's layers are not written as lists. A mark's order gives its revision, and so
// its owner.
#include "runtime/edit/state.h"

#include "runtime/edit/identity.h"
#include "runtime/edit/moving.h"

#include <inttypes.h>
#include <string.h>

#define MAGIC "\x89VFE\r\n\x1a\n"

enum {
    MAGIC_BYTES = 8,
    CHECKSUM_BYTES = 8,
    FORMAT_VERSION = 1,
    MOST_RUN = 255,
    MOST_QUOTED = 60,
    MOST_GRID_SIDE = 2 * VFR_MOST_EDIT_IN_CELLS,
    IS_UNDONE = 1,
    HAS_DEBRIS = 2
};

static void write_box(VfrWriter *writer, const VfrBox *box) {
    for (int k = 0; k < 6; k++) vfr_write_real(writer, k < 3 ? box->low[k] : box->high[k - 3]);
}

static bool is_saturated(uint8_t value) {
    return value == INT8_MAX || value == (uint8_t)INT8_MIN;
}

static void write_grid(VfrWriter *writer, const VfrMark *mark) {
    const VfrGrid *grid = &mark->grid;
    vfr_write_real(writer, grid->cell);
    for (int k = 0; k < 3; k++)
        vfr_write_signed(writer, grid->first[k]), vfr_write_number(writer, (uint64_t)grid->size[k]);
    vfr_write_number(writer, mark->is_merged);
    for (int k = 0; mark->is_merged && k < 4; k++) vfr_write_number(writer, mark->plot.words[k]);
    const uint8_t *values = (const uint8_t *)grid->values;
    for (size_t i = 0, count = vfr_grid_point_count(grid); i < count;) {
        size_t first = i, run = 0;
        while (i < count - 1 && !is_saturated(values[i])) i++;
        vfr_write_bytes(writer, values + first, ++i - first);
        if (!is_saturated(values[i - 1])) continue;
        while (run < MOST_RUN && i < count && values[i] == values[i - 1]) i++, run++;
        vfr_write_fixed(writer, run, 1);
    }
}

static bool write_mark(void *writer, VfrMark *mark) {
    vfr_write_number(writer, mark->kind);
    vfr_write_number(writer, mark->order / VFR_ORDERS_IN_REVISION);
    vfr_write_number(writer, mark->order % VFR_ORDERS_IN_REVISION);
    vfr_write_fixed(writer, mark->feature.id, sizeof mark->feature.id);
    vfr_write_fixed(writer, mark->feature.material, 1);
    if (vfr_has_form(mark->kind)) {
        vfr_write_form(writer, &mark->form);
    } else if (mark->kind == VFR_MARK_GRID) {
        write_grid(writer, mark);
    } else {
        vfr_write_fixed(writer, mark->subject, sizeof mark->subject);
        write_box(writer, &mark->extent);
    }
    return true;
}

static void write_history(VfrWriter *writer, const VfrLedger *ledger) {
    vfr_write_number(writer, ledger->ids.list.count);
    for (size_t i = 0; i < ledger->ids.list.count; i++)
        vfr_write_signed(writer, (int64_t)ledger->ids.list.items[i] -
                                     (i ? (int64_t)ledger->ids.list.items[i - 1] : 0));
    vfr_write_number(writer, ledger->entries.count);
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const VfrEntry *entry = ledger->entries.items[i];
        vfr_write_command(writer, &entry->command);
        vfr_write_number(writer, entry->time);
        vfr_write_number(writer, entry->is_undone * IS_UNDONE | entry->has_debris * HAS_DEBRIS);
        if (entry->is_undone) write_box(writer, &entry->bounds);
    }
    vfr_write_number(writer, ledger->merges.count);
    for (size_t i = 0; i < ledger->merges.count; i++) {
        const VfrMerge *merge = &ledger->merges.items[i];
        vfr_write_number(writer, merge->time);
        vfr_write_number(writer, merge->merged.count);
        for (size_t m = 0; m < merge->merged.count; m++) write_mark(writer, merge->merged.items[m]);
    }
}

bool vfr_write_state(VfrWriter *writer, const VfrLedger *ledger, const VfrLayout *layout, uint64_t geometry) {
    size_t start = writer->bytes.count;
    vfr_write_bytes(writer, MAGIC, MAGIC_BYTES);
    vfr_write_number(writer, FORMAT_VERSION);
    vfr_write_number(writer, VFR_NUMERIC_VERSION);
    vfr_write_fixed(writer, geometry, sizeof geometry);
    vfr_write_number(writer, layout->seed);
    vfr_write_real(writer, layout->cell);
    vfr_write_number(writer, layout->materials.count);
    for (size_t i = 0; i < layout->materials.count; i++) {
        const char *name = layout->materials.items[i].name;
        vfr_write_number(writer, strlen(name));
        vfr_write_bytes(writer, name, strlen(name));
    }
    vfr_write_number(writer, ledger->edits->revision);
    write_history(writer, ledger);
    vfr_write_number(writer, ledger->edits->mark_count);
    VfrBox everywhere = vfr_box_grown(&VFR_WHOLE_WORLD, INFINITY);
    for (int of_notes = 0; of_notes < 2; of_notes++)
        vfr_edits_search(ledger->edits, of_notes, &everywhere, write_mark, writer);
    if (!writer->has_failed)
        vfr_write_fixed(writer, vfr_checksum(writer->bytes.items + start, writer->bytes.count - start, 0),
                        CHECKSUM_BYTES);
    return !writer->has_failed;
}

typedef struct {
    VfrWork *work;
    VfrReader reader;
    VfrIntake *intake;
    VfrLedger *ledger;
    VfrEdits *draft;
    uint64_t horizon;   // the time of the first entry that stands
    VfrMarkList recent; // the marks since then, with no holds
} Loader;

// The checksum has held, so these bytes are as they were written.
static bool not_understood(Loader *loader) {
    return VFR_FAIL(loader->work->error, VFR_ERROR_FORMAT,
                    "it holds edits of a kind that this version does not know");
}

static VfrBox read_box(VfrReader *reader) {
    VfrBox box;
    for (int k = 0; k < 6; k++) (k < 3 ? box.low : box.high)[k % 3] = vfr_read_real(reader);
    return box;
}

static bool is_on_border(const VfrGrid *grid, int y, int z) {
    return !y || !z || y == grid->size[1] - 1 || z == grid->size[2] - 1;
}

static void read_values(VfrReader *reader, VfrGrid *grid) {
    uint8_t *values = (uint8_t *)grid->values;
    size_t i = 0, count = vfr_grid_point_count(grid);
    while (i < count && reader->at < reader->end) {
        uint8_t value = values[i++] = *reader->at++;
        size_t run = is_saturated(value) ? (size_t)vfr_read_fixed(reader, 1) : 0;
        if (run > count - i) break;
        memset(values + i, value, run);
        i += run;
    }
    reader->has_failed |= i < count;
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++)
            for (int x = 0; x < grid->size[0]; x += is_on_border(grid, y, z) ? 1 : grid->size[0] - 1)
                reader->has_failed |= vfr_grid_row(grid, y, z)[x] < 0;
}

static VfrMark *read_grid(Loader *loader, uint8_t material) {
    VfrReader *reader = &loader->reader;
    double cell = vfr_read_real(reader), count = 1;
    int64_t first[3], last[3];
    for (int k = 0; k < 3; k++) {
        first[k] = vfr_read_signed(reader, (int64_t)1 << 40);
        int64_t size = (int64_t)vfr_read_number(reader, MOST_GRID_SIDE);
        reader->has_failed |= size < 2 || !(fabs((double)first[k] * cell) < 1.5 * VFR_WORLD_LIMIT);
        last[k] = first[k] + size - 1, count *= (double)size;
    }
    VfrPlot plot = {{0}};
    bool is_merged = vfr_read_number(reader, 1);
    for (int k = 0; is_merged && k < 4; k++) plot.words[k] = (uint32_t)vfr_read_number(reader, UINT32_MAX);
    if (reader->has_failed || !(cell >= VFR_LEAST_CELL && cell <= VFR_MOST_CELL) ||
        count > (double)vfr_bytes_left(reader) * MOST_RUN)
        return not_understood(loader), NULL;
    VfrMark *mark = vfr_mark_create_grid(first, last, cell, material, loader->work->allocator);
    if (!mark) return (void)VFR_FAIL_MEMORY(loader->work->error), NULL;
    read_values(reader, &mark->grid);
    mark->is_merged = is_merged, mark->plot = plot;
    return mark;
}

static bool is_carried(const Loader *loader) {
    return loader->intake->report.was_carried_over;
}

static uint8_t read_material(Loader *loader) {
    uint8_t material = (uint8_t)vfr_read_fixed(&loader->reader, 1);
    if (material == VFR_HOST_ROCK) return material;
    uint32_t own = loader->intake->materials[material];
    return own == VFR_OWN_ROCK ? vfr_atlas_home(loader->work->atlas)->layout.rock : (uint8_t)own;
}

// It may succeed with no mark, if that cannot be carried over.
static bool read_mark(Loader *loader, bool stands, VfrMark **made) {
    VfrReader *reader = &loader->reader;
    VfrWork *work = loader->work;
    VfrMarkKind kind = (VfrMarkKind)vfr_read_number(reader, VFR_MARK_KINDS - 1);
    uint64_t time = vfr_read_number(reader, loader->draft->revision - 1);
    uint64_t order = time * VFR_ORDERS_IN_REVISION + vfr_read_number(reader, VFR_ORDERS_IN_REVISION - 1);
    uint64_t hash = vfr_read_fixed(reader, sizeof hash);
    bool lacks_material = vfr_bytes_left(reader) && *reader->at != VFR_HOST_ROCK &&
                          loader->intake->materials[*reader->at] == VFR_OWN_ROCK;
    uint8_t material = read_material(loader);
    VfrMark *mark = *made = NULL;
    if (vfr_has_form(kind)) {
        VfrForm form;
        vfr_read_form(reader, &form);
        if (reader->has_failed ||
            (kind == VFR_MARK_CUT && (form.shape > VFR_SHAPE_CAPSULE || material != VFR_HOST_ROCK)))
            return not_understood(loader);
        // A cut that is carried over to where nothing moves is a plain dig.
        if ((mark = vfr_make_form(work, &form, material)) && kind == VFR_MARK_CUT &&
            vfr_is_cut(work, &(VfrCommand){.form = form, .is_fixed = true}))
            mark->kind = VFR_MARK_CUT;
    } else if (kind == VFR_MARK_GRID) {
        mark = read_grid(loader, material);
    } else {
        uint64_t subject = vfr_read_fixed(reader, sizeof subject);
        VfrBox extent = read_box(reader), whole = vfr_box_grown(&VFR_WHOLE_WORLD, VFR_WORLD_LIMIT);
        reader->has_failed |= vfr_box_is_empty(&extent) || !vfr_box_holds(&whole, &extent);
        mark = vfr_make_note(work, kind, subject, &extent);
    }
    if (!mark) {
        bool is_lost = is_carried(loader) && vfr_has_form(kind) && work->error->status != VFR_ERROR_MEMORY;
        loader->intake->report.dropped_edits += is_lost && stands;
        return is_lost;
    }
    loader->intake->report.without_material += lacks_material && stands;
    if (reader->has_failed) return vfr_mark_release(mark, work->allocator), not_understood(loader);
    mark->order = order, mark->feature.id = hash;
    vfr_settle_mark(mark, loader->draft, work->cell);
    if (time >= loader->horizon && !vfr_list_mark(&loader->recent, mark, work->allocator))
        return vfr_mark_release(mark, work->allocator), VFR_FAIL_MEMORY(work->error);
    *made = mark;
    return true;
}

void vfr_take_in_command(const VfrIntake *intake, VfrCommand *command) {
    if (!intake->report.was_carried_over) return;
    if (command->operation == VFR_FILL && command->material < VFR_MATERIAL_SLOTS)
        command->material = intake->materials[command->material];
    VfrMaterialSet spared = {{0}};
    for (uint32_t i = 0; i < VFR_MATERIAL_SLOTS; i++)
        if (vfr_set_has(&command->spared, i) && intake->materials[i] != VFR_OWN_ROCK)
            spared.words[intake->materials[i] / 64] |= (uint64_t)1 << intake->materials[i] % 64;
    command->spared = spared;
}

static bool refuse_other_cave(Loader *loader, uint64_t numeric_version, uint64_t seed, double cell,
                              VfrReader lost_material) {
    const VfrLayout *layout = &vfr_atlas_home(loader->work->atlas)->layout;
    VfrError *error = loader->work->error;
    if (seed != layout->seed)
        return VFR_FAIL(error, VFR_ERROR_STALE, "it is for the seed %" PRIu64 ", and this cave's is %" PRIu64,
                        seed, layout->seed);
    if (cell != layout->cell)
        return VFR_FAIL(error, VFR_ERROR_STALE, "it is for a cell of %g m, and this cave's is %g m", cell,
                        layout->cell);
    if (lost_material.at)
        return VFR_FAIL(
            error, VFR_ERROR_STALE, "it is for a recipe with the material `%.*s`, and this one has none",
            (int)VFR_MIN(vfr_bytes_left(&lost_material), MOST_QUOTED), (const char *)lost_material.at);
    return VFR_FAIL(error, VFR_ERROR_STALE, "%s",
                    numeric_version != VFR_NUMERIC_VERSION
                        ? "it is from a version that computes caves differently"
                        : "it is for another recipe, or this one has changed");
}

static bool read_cave(Loader *loader) {
    VfrReader *reader = &loader->reader;
    VfrIntake *intake = loader->intake;
    const VfrLayout *layout = &vfr_atlas_home(loader->work->atlas)->layout;
    uint64_t numeric_version = vfr_read_number(reader, UINT32_MAX),
             geometry = vfr_read_fixed(reader, sizeof geometry);
    uint64_t seed = vfr_read_number(reader, UINT64_MAX);
    double cell = vfr_read_real(reader);
    VfrReader lost_material = {0};
    for (size_t i = 0; i < VFR_MATERIAL_SLOTS; i++) intake->materials[i] = VFR_OWN_ROCK;
    for (size_t i = 0, count = (size_t)vfr_read_number(reader, VFR_MAX_MATERIALS); i < count; i++) {
        size_t length = (size_t)vfr_read_number(reader, vfr_bytes_left(reader));
        const uint8_t *name = vfr_read_bytes(reader, length);
        // Two materials can have one name, so the one in the same place comes first.
        for (size_t turn = layout->materials.count; name && turn--;) {
            size_t own = (i + turn) % layout->materials.count;
            const char *own_name = layout->materials.items[own].name;
            if (strlen(own_name) == length && !memcmp(own_name, name, length))
                intake->materials[i] = (uint32_t)own;
        }
        if (name && intake->materials[i] == VFR_OWN_ROCK) lost_material = vfr_reader_of(name, length);
    }
    loader->draft->revision = vfr_read_number(reader, VFR_MOST_REVISION);
    if (reader->has_failed) return not_understood(loader);
    intake->report.was_carried_over = geometry != intake->geometry;
    return !is_carried(loader) || intake->may_carry_over ||
           refuse_other_cave(loader, numeric_version, seed, cell, lost_material);
}

static bool read_ids(Loader *loader) {
    VfrReader *reader = &loader->reader;
    size_t count = (size_t)vfr_read_number(reader, vfr_bytes_left(reader));
    if (!vfr_id_set_reserve(&loader->ledger->ids, count, loader->work->allocator))
        return VFR_FAIL_MEMORY(loader->work->error);
    for (uint64_t i = 0, id = 0; i < count && !reader->has_failed; i++)
        vfr_id_set_add(&loader->ledger->ids, id += (uint64_t)vfr_read_signed(reader, VFR_FIRST_PICKED_ID));
    return true;
}

static bool read_entries(Loader *loader) {
    VfrReader *reader = &loader->reader;
    VfrLedger *ledger = loader->ledger;
    for (size_t count = (size_t)vfr_read_number(reader, VFR_UNDO_HORIZON); count--;) {
        VfrEntry *entry = vfr_ledger_reserve_entry(ledger, loader->work->allocator)
                              ? vfr_allocate(loader->work->allocator, 1, sizeof *entry)
                              : NULL;
        if (!entry) return VFR_FAIL_MEMORY(loader->work->error);
        ledger->entries.items[ledger->entries.count++] = entry;
        if (!vfr_read_command(reader, &entry->command, loader->work->error)) return false;
        vfr_take_in_command(loader->intake, &entry->command);
        entry->made = entry->command.revision;
        entry->time = vfr_read_number(reader, VFR_MOST_REVISION);
        uint64_t flags = vfr_read_number(reader, IS_UNDONE | HAS_DEBRIS);
        entry->is_undone = flags & IS_UNDONE, entry->has_debris = flags & HAS_DEBRIS;
        if (entry->is_undone) entry->bounds = read_box(reader);
        if (!entry->is_undone) loader->horizon = VFR_MIN(loader->horizon, entry->time);
        if (!vfr_leaves_marks(&entry->command)) return not_understood(loader);
    }
    return true;
}

static bool read_merges(Loader *loader) {
    VfrReader *reader = &loader->reader;
    const VfrAllocator *allocator = loader->work->allocator;
    VfrMergeList *merges = &loader->ledger->merges;
    for (size_t count = (size_t)vfr_read_number(reader, vfr_bytes_left(reader));
         count-- && !reader->has_failed;) {
        if (!VFR_PUSH(allocator, *merges, (VfrMerge){.time = vfr_read_number(reader, VFR_MOST_REVISION)}))
            return VFR_FAIL_MEMORY(loader->work->error);
        VfrMerge *merge = &merges->items[merges->count - 1];
        for (size_t marks = (size_t)vfr_read_number(reader, vfr_bytes_left(reader)); marks--;) {
            VfrMark *mark;
            if (!read_mark(loader, false, &mark)) return false;
            if (mark && !vfr_list_mark(&merge->merged, mark, allocator))
                return vfr_mark_release(mark, allocator), VFR_FAIL_MEMORY(loader->work->error);
        }
        if (!merge->merged.count) merges->count--;
    }
    return true;
}

static bool read_marks(Loader *loader) {
    for (size_t count = (size_t)vfr_read_number(&loader->reader, vfr_bytes_left(&loader->reader)); count--;) {
        VfrMark *mark;
        if (!read_mark(loader, true, &mark)) return false;
        bool done = !mark || vfr_edits_add(loader->draft, mark);
        vfr_mark_release(mark, loader->work->allocator);
        if (!done) return VFR_FAIL_MEMORY(loader->work->error);
    }
    return (!loader->reader.has_failed && !vfr_bytes_left(&loader->reader)) || not_understood(loader);
}

// A layer keeps the plot that it had by its own cell, which is not the cave's if it was carried over.
static bool is_layer_of(const VfrMark *mark, const VfrMerge *merge) {
    for (size_t i = 0; mark->is_merged && i < merge->merged.count; i++) {
        const VfrMark *old = merge->merged.items[i];
        if (vfr_plots_equal(mark->plot,
                            old->is_merged ? old->plot : vfr_plot_for(&old->extent, mark->grid.cell)))
            return true;
    }
    return false;
}

// Gives a list the marks of one revision: the layers of a merge, or with no merge, all that are no layers.
static bool gather(const Loader *loader, uint64_t time, const VfrMerge *merge, VfrMarkList *list) {
    VfrMark *const *marks = loader->recent.items;
    size_t first = 0;
    for (size_t end = loader->recent.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (marks[middle]->order / VFR_ORDERS_IN_REVISION < time)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < loader->recent.count && marks[i]->order / VFR_ORDERS_IN_REVISION == time;
         i++) {
        if (merge ? !is_layer_of(marks[i], merge) : marks[i]->is_merged) continue;
        if (!vfr_list_mark(list, marks[i], loader->work->allocator))
            return VFR_FAIL_MEMORY(loader->work->error);
        vfr_mark_hold(marks[i]);
    }
    return true;
}

static bool find_owners(Loader *loader) {
    VfrLedger *ledger = loader->ledger;
    vfr_sort_marks(&loader->recent);
    for (size_t i = 0; i < ledger->entries.count; i++) {
        VfrEntry *entry = ledger->entries.items[i];
        if (entry->is_undone) continue;
        if (!gather(loader, entry->time, NULL, &entry->marks)) return false;
        entry->bounds = vfr_hull_of_marks(&entry->marks, true);
    }
    for (size_t i = 0; i < ledger->merges.count; i++) {
        VfrMerge *merge = &ledger->merges.items[i];
        if (!gather(loader, merge->time, merge, &merge->layers)) return false;
        merge->plot = (merge->layers.count ? merge->layers : merge->merged).items[0]->plot;
    }
    return true;
}

bool vfr_read_state(VfrWork *work, const void *bytes, size_t size, VfrIntake *intake, VfrLedger *ledger) {
    if (!vfr_ledger_start(ledger, vfr_atlas_home(work->atlas))) return VFR_FAIL_MEMORY(work->error);
    if (size < MAGIC_BYTES + CHECKSUM_BYTES || memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return VFR_FAIL(work->error, VFR_ERROR_FORMAT, "these bytes are not a snapshot of edits");
    size -= CHECKSUM_BYTES;
    VfrReader checksum = vfr_reader_of((const uint8_t *)bytes + size, CHECKSUM_BYTES);
    if (vfr_read_fixed(&checksum, CHECKSUM_BYTES) != vfr_checksum(bytes, size, 0))
        return VFR_FAIL(work->error, VFR_ERROR_FORMAT, "it is damaged or cut short");
    Loader loader = {work,
                     vfr_reader_of((const uint8_t *)bytes + MAGIC_BYTES, size - MAGIC_BYTES),
                     intake,
                     ledger,
                     (VfrEdits *)ledger->edits,
                     .horizon = UINT64_MAX};
    if (vfr_read_number(&loader.reader, UINT32_MAX) != FORMAT_VERSION)
        return VFR_FAIL(work->error, VFR_ERROR_FORMAT, "it is from a later version");
    bool done = read_cave(&loader) && read_ids(&loader) && read_entries(&loader) && read_merges(&loader) &&
                read_marks(&loader) && find_owners(&loader);
    vfr_free(work->allocator, (void *)loader.recent.items);
    return done;
}
