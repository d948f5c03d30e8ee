// Plumb lines and an upright capsule's axis against triangles. Each triangle is first moved so that the
// line or the axis passes through the origin, which keeps the precision far out.
#include "runtime/base/vector.h"
#include "runtime/route/surroundings.h"

static Vector offset_of(const double point[3], const double origin[3]) {
    return minus(vector_of(point), vector_of(origin));
}

static double plan_distance_squared(const VfrBox *box, const double point[3]) {
    double x = clamped(point[0], box->low[0], box->high[0]) - point[0];
    double y = clamped(point[1], box->low[1], box->high[1]) - point[1];
    return x * x + y * y;
}

static bool covers(const VfrBox *box, const double point[3]) {
    return (box->low[0] <= point[0]) & (box->high[0] >= point[0]) & (box->low[1] <= point[1]) &
           (box->high[1] >= point[1]);
}

typedef struct {
    const VfrSurroundings *surroundings;
    VfrPlots plots;
    int next_row;
    uint32_t next, end;
} Search;

static Search search_near(const VfrSurroundings *surroundings, const double point[3], double reach) {
    VfrPlots plots = vfr_plots_near(surroundings, point, reach);
    return (Search){surroundings, plots, plots.first[1], 0, 0};
}

// NULL after the last.
static inline const VfrTriangle *next_triangle(Search *search) {
    const VfrSurroundings *surroundings = search->surroundings;
    while (search->next == search->end) {
        if (search->next_row > search->plots.last[1]) return NULL;
        const uint32_t *row =
            surroundings->plot_starts.items + (size_t)search->next_row++ * VFR_PLOTS_ALONG_SIDE;
        search->next = row[search->plots.first[0]];
        search->end = row[search->plots.last[0] + 1];
    }
    return &surroundings->triangles.items[surroundings->order.items[search->next++]];
}

// How far above the point the plumb line meets a triangle that faces up (1) or down (-1), or NaN. Two
// triangles compute their shared edge's weight with opposite signs exactly, so no line slips between them.
static double plumb(const VfrTriangle *triangle, const double point[3], double facing) {
    if (!covers(&triangle->box, point)) return NAN;
    Vector a = offset_of(triangle->corners[0], point), b = offset_of(triangle->corners[1], point),
           c = offset_of(triangle->corners[2], point);
    Vector weights = {{facing * cross(b, c).at[2], facing * cross(c, a).at[2], facing * cross(a, b).at[2]}};
    double area = weights.at[0] + weights.at[1] + weights.at[2];
    if (weights.at[0] < 0 || weights.at[1] < 0 || weights.at[2] < 0 || area == 0) return NAN;
    return dot(weights, (Vector){{a.at[2], b.at[2], c.at[2]}}) / area;
}

double vfr_find_floor(const VfrSurroundings *surroundings, const double point[3], double below,
                      double above) {
    double nearest = -INFINITY;
    Search search = search_near(surroundings, point, 0);
    for (const VfrTriangle *triangle; (triangle = next_triangle(&search));) {
        double height = triangle->is_thin ? NAN : plumb(triangle, point, 1);
        if (height >= -below && height <= above && fabs(height) < fabs(nearest)) nearest = height;
    }
    return point[2] + nearest;
}

double vfr_find_roof(const VfrSurroundings *surroundings, const double point[3]) {
    double nearest = INFINITY;
    Search search = search_near(surroundings, point, 0);
    for (const VfrTriangle *triangle; (triangle = next_triangle(&search));) {
        double height = plumb(triangle, point, -1);
        if (height > 0 && height < nearest) nearest = height;
    }
    return point[2] + nearest;
}

// From an axis that rises `length` from the origin, to a point.
static Vector gap_to(Vector point, double length) {
    return (Vector){{point.at[0], point.at[1], point.at[2] - clamped(point.at[2], 0, length)}};
}

static void keep_shorter(Vector *gap, Vector other) {
    if (dot(other, other) < dot(*gap, *gap)) *gap = other;
}

// The edge's nearest point is nearest to the axis's line, or to one of its ends.
static void approach_edge(Vector *gap, Vector from, Vector to, double length) {
    Vector edge = minus(to, from), level = {{edge.at[0], edge.at[1], 0}};
    double shares[] = {-dot(from, level) / dot(level, level), -dot(from, edge) / dot(edge, edge),
                       (length * edge.at[2] - dot(from, edge)) / dot(edge, edge)};
    for (int i = 0; i < 3; i++)
        keep_shorter(gap, gap_to(moved(from, edge, clamped(shares[i], 0, 1)), length));
}

static Vector normal_into_rock(const VfrTriangle *triangle) {
    const double *first = triangle->corners[0];
    return cross(offset_of(triangle->corners[2], first), offset_of(triangle->corners[1], first));
}

typedef struct {
    Vector corners[5]; // the first is repeated at the end
    int count;
} Polygon;

static void approach_face(Vector *gap, const Polygon *polygon, Vector normal, double height) {
    Vector end = {{0, 0, height}};
    for (int i = 0; i < polygon->count; i++)
        if (dot(cross(minus(polygon->corners[i], end), minus(polygon->corners[i + 1], end)), normal) > 0)
            return;
    keep_shorter(gap, scaled(normal, dot(minus(polygon->corners[0], end), normal) / dot(normal, normal)));
}

// One large triangle can be both the floor under the walker and a bank beside it.
static Polygon part_above_knee(const VfrTriangle *triangle, const VfrAxis *axis) {
    Polygon polygon = {.count = 0};
    double knee = axis->knee - axis->foot[2];
    for (int i = 0; i < 3; i++) {
        Vector from = offset_of(triangle->corners[i], axis->foot),
               to = offset_of(triangle->corners[(i + 1) % 3], axis->foot);
        if (from.at[2] >= knee) polygon.corners[polygon.count++] = from;
        if ((from.at[2] >= knee) != (to.at[2] >= knee))
            polygon.corners[polygon.count++] =
                moved(from, minus(to, from), (knee - from.at[2]) / (to.at[2] - from.at[2]));
    }
    polygon.corners[polygon.count] = polygon.corners[0];
    return polygon;
}

static Vector find_gap(const VfrTriangle *triangle, const VfrAxis *axis) {
    double length = axis->top - axis->foot[2];
    for (int facing = -1; facing <= 1; facing += 2) {
        double height = plumb(triangle, axis->foot, facing);
        if (height >= 0 && height <= length) return (Vector){{0}};
    }
    Polygon polygon = part_above_knee(triangle, axis);
    Vector gap = {{INFINITY, 0, 0}};
    if (polygon.count < 3) return gap;
    for (int i = 0; i < polygon.count; i++)
        approach_edge(&gap, polygon.corners[i], polygon.corners[i + 1], length);
    approach_face(&gap, &polygon, normal_into_rock(triangle), 0);
    approach_face(&gap, &polygon, normal_into_rock(triangle), length);
    return gap;
}

static bool plane_is_beyond(const VfrTriangle *triangle, const VfrAxis *axis, double reach) {
    Vector normal = normal_into_rock(triangle);
    double foot = dot(offset_of(triangle->corners[0], axis->foot), normal);
    double top = foot - normal.at[2] * (axis->top - axis->foot[2]);
    return foot * top > 0 && VFR_MIN(foot * foot, top * top) >= reach * reach * dot(normal, normal);
}

static bool is_steeply_up(Vector direction) {
    return direction.at[2] > sqrt(direction.at[0] * direction.at[0] + direction.at[1] * direction.at[1]);
}

void vfr_narrow_gaps(const VfrSurroundings *surroundings, const VfrAxis *axis, VfrGaps *gaps) {
    Search search = search_near(surroundings, axis->foot, VFR_MAX(gaps->overhead, gaps->beside));
    for (const VfrTriangle *triangle; (triangle = next_triangle(&search));) {
        const VfrBox *box = &triangle->box;
        if (box->high[2] <= axis->knee) continue;
        double rise = VFR_MAX(box->low[2] - axis->top, 0);
        double reach = box->high[2] > axis->top ? VFR_MAX(gaps->overhead, gaps->beside) : gaps->beside;
        if (plan_distance_squared(box, axis->foot) + rise * rise >= reach * reach) continue;
        if (plane_is_beyond(triangle, axis, reach)) continue;
        Vector gap = find_gap(triangle, axis);
        double *least =
            is_steeply_up(gap) && is_steeply_up(normal_into_rock(triangle)) ? &gaps->overhead : &gaps->beside;
        *least = VFR_MIN(*least, sqrt(dot(gap, gap)));
    }
}
