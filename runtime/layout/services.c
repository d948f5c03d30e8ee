// What a layout program asks of the runtime beyond arithmetic: materials, markers, a look at the rock
// that earlier phases made, and even spacing.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

#include <stdlib.h>

enum { MAX_MARKERS = 4000000, MAX_PROBE_CELLS = 100000 };

static Value triple(const float numbers[3]) {
    return (Value){.kind = VALUE_TRIPLE, .numbers = {numbers[0], numbers[1], numbers[2]}};
}

static float narrow(double number, double least, double most) {
    return (float)VFR_MIN(VFR_MAX(number, least), most);
}

static void narrow_triple(float to[3], const Value *from, double least, double most) {
    for (int k = 0; k < 3; k++) to[k] = narrow(from->numbers[k], least, most);
}

// The names of the open features, outermost first, joined by dots. NULL if memory runs out.
static const char *current_name(Machine *machine) {
    size_t size = 0;
    for (const Naming *naming = machine->naming; naming; naming = naming->outer)
        size += strlen(naming->name) + 1;
    char *name = vfr_arena_allocate(&machine->layout->names, size + 1, 1);
    machine->fuel -= (int64_t)size / 4;
    for (const Naming *naming = machine->naming; name && naming; naming = naming->outer) {
        size_t length = strlen(naming->name);
        size -= length + 1;
        memcpy(name + size, naming->name, length);
        if (size) name[size - 1] = '.';
    }
    return name;
}

static bool add_material(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    VfrLayout *layout = machine->layout;
    if (layout->materials.count == VFR_MAX_MATERIALS)
        return MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT, "a world may have %d materials",
                            VFR_MAX_MATERIALS - 1);
    VfrMaterial material = {current_name(machine),
                            .pattern_scale = narrow(operands[2].numbers[0], 1e-3, 1e3),
                            .lamination = narrow(operands[3].numbers[0], 0, 1),
                            .roughness = narrow(operands[4].numbers[0], 0, 1),
                            .wetness = narrow(operands[5].numbers[0], 0, 1),
                            .moss = narrow(operands[6].numbers[0], 0, 1)};
    narrow_triple(material.colour, &operands[0], 0, 1);
    narrow_triple(material.accent, &operands[1], 0, 1);
    *result = number((double)layout->materials.count);
    return (material.name && VFR_PUSH(machine->allocator, layout->materials, material)) ||
           VFR_FAIL_MEMORY(machine->error);
}

static bool add_marker(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    VfrLayout *layout = machine->layout;
    if (layout->markers.count == MAX_MARKERS)
        return MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT, "a world may have %d markers", MAX_MARKERS);
    VfrMarker marker = {vfr_hash_mix(machine->key, machine->draws++), current_name(machine), operands[0].text,
                        .tag = operands[1].text};
    memcpy(marker.position, operands[2].numbers, sizeof marker.position);
    narrow_triple(marker.facing, &operands[3], -1, 1);
    narrow_triple(marker.size, &operands[4], 0, VFR_WORLD_LIMIT);
    return (marker.name && VFR_PUSH(machine->allocator, layout->markers, marker)) ||
           VFR_FAIL_MEMORY(machine->error);
}

static int compare_positions(const double a[3], const double b[3]) {
    for (int k = 0; k < 3; k++)
        if (a[k] != b[k]) return a[k] < b[k] ? -1 : 1;
    return 0;
}

static int compare_markers(const void *left, const void *right) {
    const VfrMarker *a = left, *b = right;
    int order = compare_positions(a->position, b->position);
    if (!order) order = (a->id > b->id) - (a->id < b->id);
    // Only a recipe that gives two features one id comes further.
    if (!order) order = strcmp(a->name, b->name);
    if (!order) order = strcmp(a->kind, b->kind);
    if (!order) order = strcmp(a->tag, b->tag);
    for (int k = 0; k < 6 && !order; k++) {
        float x = k < 3 ? a->facing[k] : a->size[k - 3], y = k < 3 ? b->facing[k] : b->size[k - 3];
        order = (x > y) - (x < y);
    }
    return order;
}

void vfr_sort_markers(VfrLayout *layout) {
    if (layout->markers.count)
        qsort(layout->markers.items, layout->markers.count, sizeof(VfrMarker), compare_markers);
}

// Replaces the values on the stack above `top` with a list of them.
static bool gather(Machine *machine, const VfrLayoutNode *node, size_t top, Value *result) {
    return vfr_machine_list(machine, node, machine->stack.items + top, machine->stack.count - top, result) !=
           NULL;
}

static bool find_markers(Machine *machine, const VfrLayoutNode *node, Value kind, Value at, Value *result) {
    const VfrMarker *markers = machine->layout->markers.items;
    size_t first = 0, top = machine->stack.count;
    for (size_t end = machine->earlier_markers; first < end;) {
        size_t middle = (first + end) / 2;
        if (compare_positions(markers[middle].position, at.numbers) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first;
         i < machine->earlier_markers && !compare_positions(markers[i].position, at.numbers); i++) {
        Value pair, parts[] = {triple(markers[i].facing), triple(markers[i].size)};
        machine->fuel--;
        if (!strcmp(markers[i].kind, kind.text) &&
            !(vfr_machine_list(machine, node, parts, 2, &pair) && vfr_machine_push(machine, node, &pair, 1)))
            return false;
    }
    return gather(machine, node, top, result);
}

static bool probe(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    const double *direction = operands[1].numbers;
    double length =
        sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    VfrRay ray = {.reach = operands[2].numbers[0]};
    double cells = ray.reach / machine->layout->cell;
    if (!machine->phase)
        return MACHINE_FAIL(
            machine, node, VFR_ERROR_REQUIREMENT,
            "a probe sees what earlier phases made, so the feature that uses it needs a `phase`");
    if (!(length > 0 && isfinite(length) && cells > 0 && cells <= MAX_PROBE_CELLS))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a probe needs a direction, and a reach above zero and within %d cells",
                            MAX_PROBE_CELLS);
    for (int k = 0; k < 3; k++)
        ray.from[k] = operands[0].numbers[k], ray.direction[k] = direction[k] / length;
    machine->fuel -= 64 + (int64_t)cells;
    VfrHit hit;
    if (!machine->prober->cast(machine->prober->context, machine->earlier_features, &ray, &hit))
        return VFR_FAIL_MEMORY(machine->error);
    return vfr_machine_list(machine, node, (Value[]){number(hit.distance), triple(hit.normal)}, 2, result) !=
           NULL;
}

// Kept points are chained in buckets by the cube, one spacing wide, that they lie in.
typedef struct {
    const Value *points;
    double spacing;
    uint32_t *heads, *next; // 1 + an index, or 0
    size_t bucket_count;
} Grid;

static uint32_t *bucket_near(const Grid *grid, const double *point, int neighbour) {
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++, neighbour /= 3) {
        double cube = floor(point[k] / grid->spacing) + (neighbour % 3 - 1);
        hash = vfr_hash_mix(hash, (VfrScalar){.as_WIDE = cube + 0.0}.as_WORD);
    }
    return &grid->heads[hash % grid->bucket_count];
}

static bool has_room(Machine *machine, const Grid *grid, const double *point) {
    for (int neighbour = 0; neighbour < 27 && machine->fuel > 0; neighbour++) {
        for (uint32_t i = *bucket_near(grid, point, neighbour); i; i = grid->next[i - 1], machine->fuel--) {
            const double *other = grid->points[i - 1].numbers;
            double x = other[0] - point[0], y = other[1] - point[1], z = other[2] - point[2];
            if (x * x + y * y + z * z < grid->spacing * grid->spacing) return false;
        }
    }
    return true;
}

// Keeps each point, in order, that is at least the spacing from those kept before it.
static bool spread(Machine *machine, const VfrLayoutNode *node, Value points, double spacing, Value *result) {
    enum { OWN_CUBE = 13 };
    size_t top = machine->stack.count;
    if (!(spacing >= 1e-6))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT, "a spacing must be above zero");
    Grid grid = {points.items, spacing, .bucket_count = 4 * points.count + 1};
    grid.heads = vfr_allocate(machine->allocator, grid.bucket_count + points.count, sizeof *grid.heads);
    if (!grid.heads) return VFR_FAIL_MEMORY(machine->error);
    grid.next = grid.heads + grid.bucket_count;
    machine->fuel -= 32 * (int64_t)points.count;
    bool done = true;
    for (uint32_t i = 0; done && i < points.count; i++) {
        const double *point = points.items[i].numbers;
        done = points.items[i].kind == VALUE_TRIPLE || MACHINE_MALFORMED(machine, node);
        if (!done || !has_room(machine, &grid, point)) continue;
        uint32_t *head = bucket_near(&grid, point, OWN_CUBE);
        grid.next[i] = *head;
        *head = i + 1;
        Value index = number(i);
        done = vfr_machine_push(machine, node, &index, 1);
    }
    vfr_free(machine->allocator, grid.heads);
    return done && (machine->fuel > 0 || MACHINE_OUT_OF_FUEL(machine, node)) &&
           gather(machine, node, top, result);
}

bool vfr_machine_serve(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    switch (node->op) {
    case VFR_LAYOUT_ROCK:
        if (!is_whole(operands, 0, (double)machine->layout->materials.count - 1)) break;
        machine->layout->rock = (uint8_t)operands->numbers[0];
        return true;
    case VFR_LAYOUT_MATERIAL:
        if (!have_kinds(operands, "3311111")) break;
        return add_material(machine, node, operands, result);
    case VFR_LAYOUT_MARK:
        if (!have_kinds(operands, "55333")) break;
        return add_marker(machine, node, operands);
    case VFR_LAYOUT_MARKS_AT:
        if (!have_kinds(operands, "53")) break;
        return find_markers(machine, node, operands[0], operands[1], result);
    case VFR_LAYOUT_PROBE:
        if (!have_kinds(operands, "331")) break;
        return probe(machine, node, operands, result);
    case VFR_LAYOUT_SPREAD:
        if (!have_kinds(operands, "41")) break;
        return spread(machine, node, operands[0], operands[1].numbers[0], result);
    default: break;
    }
    return MACHINE_MALFORMED(machine, node);
}
