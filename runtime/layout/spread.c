// Picks points that keep a spacing.
#include "runtime/base/hash.h"
#include "runtime/layout/machine.h"

// Kept points are chained in buckets by the cube, one spacing wide, that they lie in.
typedef struct {
    const Word *points;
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
        for (uint32_t i = *bucket_near(grid, point, neighbour); i; i = grid->next[i - 1], spend(machine, 1)) {
            const Word *other = &grid->points[3 * (i - 1)];
            double x = other[0].number - point[0], y = other[1].number - point[1],
                   z = other[2].number - point[2];
            if (x * x + y * y + z * z < grid->spacing * grid->spacing) return false;
        }
    }
    return true;
}

// Keeps each point, in order, that is at least the spacing from those kept before it.
bool vfr_machine_spread(Machine *machine, const Word *operands, Word *result) {
    enum { OWN_CUBE = 13 };
    size_t start = machine->stack.count, count = count_of(operands[0]);
    Grid grid = {vfr_machine_words(machine, operands[0], 3ull * count), operands[1].number,
                 .bucket_count = 4 * count + 1};
    if (!grid.points) return false;
    if (!(grid.spacing >= 1e-6))
        return MACHINE_FAIL(machine, VFR_ERROR_REQUIREMENT, "a spacing must be above zero");
    grid.heads = vfr_allocate(machine->allocator, grid.bucket_count + count, sizeof *grid.heads);
    if (!grid.heads) return VFR_FAIL_MEMORY(machine->error);
    grid.next = grid.heads + grid.bucket_count;
    spend(machine, 32 * count);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        double point[3];
        memcpy(point, &grid.points[3 * i], sizeof point);
        if (!has_room(machine, &grid, point)) continue;
        uint32_t *head = bucket_near(&grid, point, OWN_CUBE);
        grid.next[i] = *head;
        *head = i + 1;
        done = push_number(machine, i);
    }
    vfr_free(machine->allocator, grid.heads);
    return done && (machine->fuel > 0 || MACHINE_OUT_OF_FUEL(machine)) &&
           vfr_machine_gather(machine, start, machine->stack.count - start, result);
}
