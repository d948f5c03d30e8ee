// A .vfr is refused with a message, or runs. Its checksum is mended, so that the reader, the verifier, the
// layout and the mesher all meet the damage.
#include "tests/fuzz/target.h"
#include "tests/runtime/damage.h"

#define ROOM \
    "cave 1\nworld { cell: 1 m, bounds: (0, 0, 0) m .. (12, 12, 12) m }\n" \
    "let at = (5, 5, 5) m\ncarve room { shape: sphere(at, 3 m) }\n"

// Between them they ask for most of what the runtime can do. Each has few kernels, and small ones.
static const char *const recipes[] = {
    varied_recipe,
    ROOM "material ore {}\n"
         "deposit { material: ore, shape: sphere(at + up * 2 m, 2 m) }\n"
         "brush pick { shape: sphere(at, 1 m) }\n"
         "param lit: bool = true\nparam turn: angle = 10 deg\n"
         "if lit and within_sight(9 m) { marker { at: at + bearing(turn) * 1 m, tag: \"lamp\" } }\n"
         "require count_up_to([0, 1], noise(wanted_region().low / 1 m)) < 3\n",
    ROOM "add_pool(at - up * 2.5 m, 3 m, 6 m, add_material(up, up, 1 m, 0, 0, 0, 0), [2.9 m], -1)\n"
         "add_route([at - up * 2 m, at + (0.2, 0, -2) m], 30 cm, 1 m, 30 cm, 0.5, true, 2 m)\n",
    ROOM "shape skin(u: direction) { (u.x - 0.5, u.y, u.x * u.y) * 1 m }\n"
         "place_thin(sphere(at, 1 m), skin, 3, -1, at, 3, 2)\n",
};

Examples fuzz_start(Arena *arena) {
    Examples examples = {0};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) APPEND(arena, examples, compile_text(arena, recipes[i]));
    return examples;
}

bool fuzz_try(Bytes input) {
    mend_module(input);
    return try_module(input) == MESHED;
}
