// The spatial index finds exactly the boxes that a look at every one of them finds.
#include "runtime/layout/layout.h"
#include "runtime/world/index.h"
#include "tests/runtime/random.h"
#include "tests/runtime/scene.h"

// Whole coordinates make boxes that coincide, or that touch only at a face or a corner.
static VfrBox random_box(Random *random, double spread) {
    size_t kind = random_below(random, 40);
    if (kind < 2) return kind ? VFR_EMPTY_BOX : VFR_WHOLE_WORLD;
    VfrBox box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = round(random_between(random, -spread, spread));
        box.high[k] = box.low[k] + round(random_magnitude(random, 1e-2, 2) * spread);
    }
    vfr_box_clip(&box, &VFR_WHOLE_WORLD);
    return box;
}

static bool share_a_point(const VfrBox *a, const VfrBox *b) {
    for (int k = 0; k < 3; k++)
        if (fmax(a->low[k], b->low[k]) > fmin(a->high[k], b->high[k])) return false;
    return true;
}

static void finds_what_brute_force_finds(void **state) {
    (void)state;
    // About each size at which the tree gains a level.
    static const size_t counts[] = {0, 1, 2, 7, 8, 9, 10, 63, 64, 65, 69, 511, 513, 541, 4400};
    static const double spreads[] = {3, 100, VFR_WORLD_LIMIT};
    uint64_t pairs = 0, hits = 0;
    for (uint64_t seed = 0; seed < seed_count(COUNT_OF(counts) * COUNT_OF(spreads)); seed++) {
        Random random = {.seed = seed};
        size_t count = counts[seed % COUNT_OF(counts)];
        double spread = spreads[seed / COUNT_OF(counts) % COUNT_OF(spreads)];
        VfrArena arena = {0};
        VfrIndex index;
        VfrIndexList found = {0};
        VfrBox *boxes = vfr_arena_allocate(&arena, count, sizeof *boxes);
        uint32_t *times_found = vfr_arena_allocate(&arena, count, sizeof *times_found);
        for (size_t i = 0; i < count; i++) boxes[i] = random_box(&random, spread);
        assert_true(vfr_index_build(&index, boxes, count, &arena));
        for (int query = 0; query < 100; query++) {
            VfrBox box = random_box(&random, spread);
            assert_true(vfr_index_find(&index, &box, &found, &arena.allocator));
            memset(times_found, 0, count * sizeof *times_found);
            for (size_t i = 0; i < found.count; i++) {
                assert_true(found.items[i] < count);
                times_found[found.items[i]]++;
            }
            VfrIndexWalk walk;
            size_t steps = 0;
            vfr_index_start_walk(&walk, &index, &box);
            for (uint32_t item; vfr_index_step(&walk, &item); steps++)
                assert_true(item < count && times_found[item]++ == 1);
            assert_int_equal(steps, found.count);
            for (size_t i = 0; i < count; i++)
                assert_int_equal(times_found[i], 2 * share_a_point(&boxes[i], &box));
            pairs += count, hits += found.count;
        }
        vfr_free(&arena.allocator, found.items);
        vfr_arena_free(&arena);
    }
    assert_share("pairs that touch", hits, pairs, 0.03);
    assert_share("pairs that do not", pairs - hits, pairs, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_brute_force_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
