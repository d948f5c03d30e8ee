// What a layout program asks of the runtime beyond arithmetic, and what it tells the host.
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

const char *vfr_machine_name(Machine *machine) {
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
    VfrMaterial material = {vfr_machine_name(machine),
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
    VfrMarker marker = {vfr_hash_mix(machine->key, machine->draws++), vfr_machine_name(machine),
                        operands[0].text, .tag = operands[1].text};
    memcpy(marker.position, operands[2].numbers, sizeof marker.position);
    narrow_triple(marker.facing, &operands[3], -1, 1);
    narrow_triple(marker.size, &operands[4], 0, VFR_WORLD_LIMIT);
    return (marker.name && VFR_PUSH(machine->allocator, layout->markers, marker)) ||
           VFR_FAIL_MEMORY(machine->error);
}

static int compare_markers(const void *left, const void *right) {
    const VfrMarker *a = left, *b = right;
    int order = compare_points(a->position, b->position);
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

static bool probe(Machine *machine, const VfrLayoutNode *node, const Value *operands, Value *result) {
    const double *direction = operands[1].numbers;
    double length =
        sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    VfrProbe ray = {.reach = operands[2].numbers[0]};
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
    VfrProbeHit hit;
    if (!machine->prober->cast(machine->prober->context, machine->earlier_features, &ray, &hit))
        return VFR_FAIL_MEMORY(machine->error);
    return vfr_machine_list(machine, node, (Value[]){number(hit.distance), triple(hit.normal)}, 2, result) !=
           NULL;
}

// Copies a list of two or more points. NULL on failure.
static const double (*keep_points(Machine *machine, const VfrLayoutNode *node, const Value *list))[3] {
    if (list->count < 2)
        return (void)MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT, "a line needs two points or more"),
               NULL;
    double(*points)[3] = vfr_arena_allocate(&machine->layout->names, list->count, sizeof *points);
    if (!points) return (void)VFR_FAIL_MEMORY(machine->error), NULL;
    machine->fuel -= 6 * (int64_t)list->count;
    for (size_t i = 0; i < list->count; i++) {
        const Value *point = &list->items[i];
        if (point->kind != VALUE_TRIPLE) return (void)MACHINE_MALFORMED(machine, node), NULL;
        if (vfr_reaches_world_limit(&VFR_POINT_BOX(point->numbers)))
            return (void)MACHINE_FAIL(machine, node, VFR_ERROR_LIMIT,
                                      "this lies beyond the edge of the world"),
                   NULL;
        memcpy(points[i], point->numbers, sizeof *points);
    }
    return (const double(*)[3])points;
}

static bool add_centre_line(Machine *machine, const VfrLayoutNode *node, const Value *points) {
    VfrCentreLine line = {vfr_machine_name(machine), keep_points(machine, node, points), points->count};
    return line.points && ((line.name && VFR_PUSH(machine->allocator, machine->layout->centre_lines, line)) ||
                           VFR_FAIL_MEMORY(machine->error));
}

static bool add_route(Machine *machine, const VfrLayoutNode *node, const Value *operands) {
    VfrWalker walker = {operands[1].numbers[0], operands[2].numbers[0], operands[3].numbers[0],
                        operands[4].numbers[0]};
    VfrRoute route = {vfr_machine_name(machine),   vfr_machine_site(machine, node),      walker,
                      operands[5].numbers[0] != 0, keep_points(machine, node, operands), operands->count};
    if (!route.points) return false;
    bool is_sound = walker.radius > 0 && walker.height >= 2 * walker.radius && walker.height <= 100 &&
                    walker.step >= 0 && walker.step < walker.height && walker.grade > 0;
    for (size_t i = 1; i < route.point_count; i++) {
        double squared = 0;
        for (int k = 0; k < 3; k++)
            squared +=
                (route.points[i][k] - route.points[i - 1][k]) * (route.points[i][k] - route.points[i - 1][k]);
        is_sound &= squared <= 0.25 * 0.25;
    }
    if (!is_sound)
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT,
                            "a route needs a walker that can stand, and points at most 25 cm apart");
    return (route.name && VFR_PUSH(machine->allocator, machine->layout->routes, route)) ||
           VFR_FAIL_MEMORY(machine->error);
}

static bool running_sums(Machine *machine, const VfrLayoutNode *node, Value list, Value *result) {
    Value *sums = vfr_machine_list(machine, node, NULL, list.count + 1, result);
    if (!sums) return false;
    sums[0] = number(0);
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].kind != VALUE_NUMBER) return MACHINE_MALFORMED(machine, node);
        sums[i + 1] = number(sums[i].numbers[0] + list.items[i].numbers[0]);
    }
    return isfinite(sums[list.count].numbers[0]) ||
           MACHINE_FAIL(machine, node, VFR_ERROR_ARITHMETIC, "the sum is too large for a number");
}

static Value count_up_to(const Value *rising, double most) {
    size_t first = 0;
    for (size_t end = rising->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (rising->items[middle].kind == VALUE_NUMBER && rising->items[middle].numbers[0] <= most)
            first = middle + 1;
        else
            end = middle;
    }
    return number((double)first);
}

// Tiles that touch the region are meshed whole. With no region and no bounds, the part near the origin stands
// for the rest.
static bool wanted_region(Machine *machine, const VfrLayoutNode *node, Value *result) {
    VfrLayout *layout = machine->layout;
    VfrBox box = layout->bounds, unasked = {{-100, -100, -VFR_WORLD_LIMIT}, {100, 100, VFR_WORLD_LIMIT}};
    layout->is_partial = true;
    if (machine->overrides->has_region)
        box = vfr_box_grown(&machine->overrides->region, VFR_REGION_MARGIN_IN_CELLS * layout->cell);
    else if (vfr_box_longest_side(&(VfrBox){{box.low[0], box.low[1]}, {box.high[0], box.high[1]}}) >=
             VFR_WORLD_LIMIT)
        vfr_box_clip(&box, &unasked), layout->lacks_region = true;
    Value corners[2] = {{.kind = VALUE_TRIPLE}, {.kind = VALUE_TRIPLE}};
    memcpy(corners[0].numbers, box.low, sizeof box.low);
    memcpy(corners[1].numbers, box.high, sizeof box.high);
    return vfr_machine_list(machine, node, corners, 2, result) != NULL;
}

// False in a layout for distant tiles. The recipe thereby says that what it makes under this condition cannot
// be made out from further than the distance, and a view has the rest at least that far.
static bool within_sight(Machine *machine, const VfrLayoutNode *node, double distance, Value *result) {
    if (!(distance > 0))
        return MACHINE_FAIL(machine, node, VFR_ERROR_REQUIREMENT, "a sight must be above zero, but is %g m",
                            distance);
    machine->layout->sight = VFR_MAX(machine->layout->sight, distance);
    *result = number(!machine->overrides->is_distant);
    return true;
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
    case VFR_LAYOUT_POST:
        if (!have_kinds(operands, "53")) break;
        return vfr_machine_post(machine, operands);
    case VFR_LAYOUT_POSTED:
        if (!have_kinds(operands, "53")) break;
        return vfr_machine_collect(machine, node, operands, result);
    case VFR_LAYOUT_WAYS:
        if (!have_kinds(operands, "443")) break;
        return vfr_machine_find_ways(machine, node, operands, result);
    case VFR_LAYOUT_CENTRE_LINE:
        if (!have_kinds(operands, "4")) break;
        return add_centre_line(machine, node, operands);
    case VFR_LAYOUT_ROUTE:
        if (!have_kinds(operands, "411111")) break;
        return add_route(machine, node, operands);
    case VFR_LAYOUT_RUNNING_SUMS:
        if (!have_kinds(operands, "4")) break;
        return running_sums(machine, node, operands[0], result);
    case VFR_LAYOUT_COUNT_UP_TO:
        if (!have_kinds(operands, "41")) break;
        return *result = count_up_to(operands, operands[1].numbers[0]), true;
    case VFR_LAYOUT_REGION: return wanted_region(machine, node, result);
    case VFR_LAYOUT_SIGHT:
        if (!have_kinds(operands, "1")) break;
        return within_sight(machine, node, operands[0].numbers[0], result);
    case VFR_LAYOUT_PROBE:
        if (!have_kinds(operands, "331")) break;
        return probe(machine, node, operands, result);
    case VFR_LAYOUT_SPREAD:
        if (!have_kinds(operands, "41")) break;
        return vfr_machine_spread(machine, node, operands[0], operands[1].numbers[0], result);
    default: break;
    }
    return MACHINE_MALFORMED(machine, node);
}
