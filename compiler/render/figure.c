#include "compiler/render/figure.h"

enum { SIDES = 12, RINGS = 10 };

typedef enum { SUIT, RUBBER, HELMET, SKIN } Cloth;

static const Appearance cloths[] = {
    [SUIT] = {{0.62f, 0.07f, 0.025f}, .roughness = 0.7f},
    [RUBBER] = {{0.03f, 0.03f, 0.035f}, .roughness = 0.5f},
    [HELMET] = {{0.85f, 0.68f, 0.12f}, .roughness = 0.35f},
    [SKIN] = {{0.45f, 0.27f, 0.19f}, .roughness = 0.6f},
};

// In metres to the right, ahead and up. Each is repeated in the mirror, a half step behind.
static const struct {
    Vector ends[2];
    double radii[2];
    Cloth cloth;
} limbs[] = {
    {{{0.16, 0, 0.05}, {0.19, 0.15, 0.045}}, {0.05, 0.045}, RUBBER},    // foot
    {{{0.16, 0, 0.08}, {0.145, 0, 0.36}}, {0.052, 0.068}, RUBBER},      // boot
    {{{0.145, 0, 0.36}, {0.135, 0.03, 0.52}}, {0.062, 0.07}, SUIT},     // knee
    {{{0.135, 0.03, 0.52}, {0.08, 0, 0.92}}, {0.07, 0.1}, SUIT},        // thigh
    {{{0.05, 0, 1.02}, {0.045, 0, 1.04}}, {0.118, 0.118}, RUBBER},      // belt
    {{{0.045, 0, 0.98}, {0.07, 0.01, 1.36}}, {0.11, 0.12}, SUIT},       // chest
    {{{0.04, 0, 1.45}, {0.185, 0, 1.41}}, {0.06, 0.062}, SUIT},         // shoulder
    {{{0.19, 0, 1.4}, {0.27, -0.03, 1.13}}, {0.058, 0.048}, SUIT},      // arm
    {{{0.27, -0.03, 1.13}, {0.29, 0.06, 0.91}}, {0.048, 0.038}, SUIT},  // forearm
    {{{0.29, 0.07, 0.88}, {0.285, 0.09, 0.81}}, {0.04, 0.032}, RUBBER}, // glove
    {{{0, 0.02, 1.56}, {0, 0.015, 1.62}}, {0.06, 0.085}, SKIN},         // head
    {{{0, -0.015, 1.655}, {0, 0.005, 1.658}}, {0.1, 0.102}, HELMET},
};

enum { PARTS = 2 * VFR_COUNT_OF(limbs) };

static Vector end_of(int part, int end) {
    Vector point = limbs[part / 2].ends[end];
    double stride = 0.12 * fmax(0.9 - point.z, 0);
    return part % 2 ? (Vector){-point.x, point.y - stride, point.z}
                    : (Vector){point.x, point.y + stride, point.z};
}

static Vector turned(Vector local, Vector facing) {
    return moved(moved(scaled(right_of(facing), local.x), cross(UP, right_of(facing)), local.y), UP, local.z);
}

bool figure_piece(Piece *piece, Vector feet, Vector facing) {
    if (!piece_allocate(piece, feet, PARTS * RINGS * SIDES, PARTS * (RINGS - 1) * SIDES * 2)) return false;
    uint32_t *index = piece->indices;
    for (uint32_t vertex = 0; vertex < piece->vertex_count; vertex++) {
        int side = (int)vertex % SIDES, ring = (int)vertex / SIDES % RINGS,
            part = (int)vertex / SIDES / RINGS;
        int end = ring >= RINGS / 2;
        Vector axis = unit(minus(end_of(part, 1), end_of(part, 0))), across = right_of(axis);
        Vector round = heading(2 * M_PI * side / SIDES, M_PI * (ring - end) / (RINGS - 2) - M_PI / 2);
        Vector normal = moved(moved(scaled(across, round.x), cross(axis, across), round.y), axis, round.z);
        Vector local = moved(end_of(part, end), normal, limbs[part / 2].radii[end]);
        piece_set_vertex(piece, vertex, plus(feet, turned(local, facing)), turned(normal, facing),
                         &cloths[limbs[part / 2].cloth]);
        uint32_t next = vertex - (uint32_t)side + (uint32_t)(side + 1) % SIDES;
        uint32_t corners[] = {vertex, vertex + SIDES, next, next, vertex + SIDES, next + SIDES};
        for (int k = 0; k < 6 && ring + 1 < RINGS; k++) *index++ = corners[k];
    }
    return true;
}

void figure_draw(cairo_t *page, double x, double y, double pixels_per_metre) {
    cairo_save(page);
    cairo_transform(page, &(cairo_matrix_t){pixels_per_metre, 0, 0, -pixels_per_metre, x, y});
    cairo_set_source_rgb(page, 0.8, 0.13, 0.08);
    cairo_set_line_cap(page, CAIRO_LINE_CAP_ROUND);
    for (int part = 0; part < PARTS; part++) {
        cairo_set_line_width(page, limbs[part / 2].radii[0] + limbs[part / 2].radii[1]);
        for (int end = 0; end < 2; end++) cairo_line_to(page, end_of(part, end).x, end_of(part, end).z);
        cairo_stroke(page);
    }
    cairo_restore(page);
}
