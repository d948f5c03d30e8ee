// The water's triangulation, on points that lie in lines and circles, and shores that cross themselves.
#include "runtime/water/delaunay.h"
#include "tests/jit/testing.h"
#include "tests/runtime/random.h"

#include <string.h>

enum { SIDE = 9, MOST = VFR_FRAME_POINTS + SIDE * SIDE };

// A closed shore visits points of a grid at random. It must still be closed, and every triangle sound.
static void shores_stay_closed_however_they_cross(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed, 0};
        VfrMapPoint points[MOST];
        VfrSide sides[6 * MOST];
        uint32_t leaving[MOST], count = VFR_FRAME_POINTS;
        int32_t scale = seed % 2 ? 1 : VFR_MOST_MAP_COORDINATE / 4;
        for (int32_t i = 0; i < SIDE * SIDE; i++)
            if (i < 3 || random_below(&random, 3))
                points[count++] = (VfrMapPoint){(i % SIDE - 4) * scale, (i / SIDE - 4) * scale};
        VfrDelaunay delaunay = {points, count, 0, sides, leaving};
        vfr_triangulate(&delaunay);
        uint32_t last = VFR_FRAME_POINTS;
        for (int leg = 0; leg < 12; leg++) {
            uint32_t next = VFR_FRAME_POINTS +
                            (leg == 11 ? 0 : (uint32_t)random_below(&random, count - VFR_FRAME_POINTS));
            vfr_add_shore(&delaunay, last, next);
            last = next;
        }
        int32_t flow[MOST] = {0}, shores = 0;
        assert_int_equal(delaunay.side_count, 3 + 6 * (count - VFR_FRAME_POINTS));
        for (uint32_t i = 0; i < delaunay.side_count; i++) {
            uint32_t next = vfr_next_side(i);
            assert_true(vfr_turning(points[sides[i].from], points[sides[next].from],
                                    points[sides[vfr_next_side(next)].from]) > 0);
            flow[sides[i].from] += sides[i].shore, shores += sides[i].shore > 0;
            if (sides[i].twin == VFR_NO_SIDE) continue;
            VfrSide twin = sides[sides[i].twin];
            assert_true(twin.twin == i && twin.from == sides[next].from && twin.shore == -sides[i].shore);
        }
        assert_true(shores >= 3 && !memcmp(flow, (int32_t[MOST]){0}, sizeof flow));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shores_stay_closed_however_they_cross)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
