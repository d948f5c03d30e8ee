// Shores divide a triangulation into regions. The shores round a region vote on whether it is air, and the
// flood says whether that air is this pool's.
#include "runtime/water/sheet.h"

#include "runtime/base/bits.h"
#include "runtime/base/sort.h"
#include "runtime/mesh/tile_hash.h"
#include "runtime/water/rock.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = VFR_SHORE_STEPS, DEPTH_HALVINGS = 4, WIDEST_STRIDE = 64 };

#define NO_NUMBER UINT32_MAX
#define LEAST_AREA 0.02 // square spacings; a smaller puddle is only a crease in the mesh

static bool find_on_map(const VfrFlood *flood, const VfrTileMesh *mesh, uint32_t vertex, VfrMapPoint *point) {
    double at[2];
    for (int k = 0; k < 2; k++) {
        double cells = (double)mesh->key.position[k] * VFR_TILE_CELLS + mesh->vertices[vertex].position[k];
        at[k] = floor((cells * (mesh->cell / flood->spacing) - flood->origin[k]) * STEPS + 0.5);
        if (!(fabs(at[k]) <= VFR_MOST_MAP_COORDINATE)) return false;
    }
    *point = (VfrMapPoint){(int32_t)at[0], (int32_t)at[1]};
    return true;
}

// An edge of a shore is a side of one triangle that lies under the level.
bool vfr_gather_shore(VfrShore *shore, const VfrWater *water, const VfrTileMesh *mesh,
                      const VfrAllocator *allocator) {
    const VfrFlood *flood = &water->flood;
    float level = (float)(flood->height * (flood->spacing / mesh->cell) -
                          (double)mesh->key.position[2] * VFR_TILE_CELLS);
    VfrBox near = vfr_box_grown(&water->zone, 2 * mesh->cell);
    for (size_t i = 0; i < mesh->lattice_triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        if (mesh->vertices[corners[0]].position[2] != level &&
            mesh->vertices[corners[1]].position[2] != level)
            continue;
        for (int k = 0; k < 3; k++) {
            uint32_t from = corners[k], to = corners[(k + 1) % 3];
            if (mesh->vertices[from].position[2] != level || mesh->vertices[to].position[2] != level ||
                mesh->vertices[corners[(k + 2) % 3]].position[2] >= level)
                continue;
            double at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] = vfr_vertex_coordinate(mesh, &mesh->vertices[from], axis);
            VfrShoreEdge edge;
            if (vfr_boxes_touch(&near, &VFR_POINT_BOX(at)) && find_on_map(flood, mesh, from, &edge.ends[0]) &&
                find_on_map(flood, mesh, to, &edge.ends[1]) && !VFR_PUSH(allocator, *shore, edge))
                return false;
        }
    }
    return true;
}

static uint64_t spread_bits(int32_t coordinate) {
    uint64_t bits = (uint32_t)(coordinate + VFR_MOST_MAP_COORDINATE);
    bits = (bits | bits << 16) & UINT64_C(0x0000ffff0000ffff);
    bits = (bits | bits << 8) & UINT64_C(0x00ff00ff00ff00ff);
    bits = (bits | bits << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    bits = (bits | bits << 2) & UINT64_C(0x3333333333333333);
    return (bits | bits << 1) & UINT64_C(0x5555555555555555);
}

typedef struct {
    VfrSampler *sampler;
    const VfrWater *water;
    const VfrFlood *flood;
    VfrArena arena;
    VFR_ARRAY(VfrMapPoint) points;
    uint32_t sounding_count; // of the points, those in open water, where the depth is sounded
    VfrDelaunay delaunay;
    bool *is_on_shore; // for each point
    bool *is_taken;    // for each triangle, into some region
    uint32_t *region;  // the triangles of the one in hand
    uint32_t *numbers; // for each point, its vertex
} Sheet;

static bool is_ringed_by_water(const VfrFlood *flood, int32_t x, int32_t y, int32_t reach) {
    for (int i = 0; i < 9; i++)
        if (!vfr_is_wet(flood, x + (i % 3 - 1) * reach, y + (i / 3 - 1) * reach, 0)) return false;
    return true;
}

// They thin out with the distance from the shore, so their number follows its length.
static bool add_soundings(Sheet *sheet) {
    const VfrFlood *flood = sheet->flood;
    VfrBox bounds = vfr_meshed_bounds(&sheet->sampler->world->layout);
    for (size_t index = 0; index < flood->bricks.count; index++) {
        const VfrWaterBrick *brick = &flood->bricks.items[index];
        for (uint64_t wet = brick->at[2] ? 0 : brick->wet[0] & UINT64_C(0x0055005500550055); wet;
             wet &= wet - 1) {
            int32_t x = VFR_BRICK_SAMPLES * brick->at[0] + vfr_lowest_bit(wet) % VFR_BRICK_SAMPLES,
                    y = VFR_BRICK_SAMPLES * brick->at[1] + vfr_lowest_bit(wet) / VFR_BRICK_SAMPLES;
            int32_t stride = 1 << vfr_lowest_bit((uint32_t)(x | y | WIDEST_STRIDE));
            double at[3];
            vfr_flood_position(flood, x, y, 0, at);
            if ((stride < WIDEST_STRIDE && is_ringed_by_water(flood, x, y, 3 * stride)) ||
                !is_ringed_by_water(flood, x, y, 1) || !vfr_boxes_touch(&bounds, &VFR_POINT_BOX(at)))
                continue;
            if (!VFR_PUSH(&sheet->arena.allocator, sheet->points, ((VfrMapPoint){x * STEPS, y * STEPS})))
                return false;
            sheet->sounding_count++;
        }
    }
    return true;
}

// The shore's ends come first among the points. Each is given its place among the distinct ones, in Morton
// order.
static bool triangulate(Sheet *sheet, const VfrShore *shore) {
    VfrArena *arena = &sheet->arena;
    for (size_t i = 0; i < 2 * shore->count; i++)
        if (!VFR_PUSH(&arena->allocator, sheet->points, shore->items[i / 2].ends[i % 2])) return false;
    if (!add_soundings(sheet)) return false;
    const VfrMapPoint *given = sheet->points.items;
    uint32_t total = (uint32_t)sheet->points.count, count = VFR_FRAME_POINTS;
    VfrSortEntry *order = vfr_arena_allocate(arena, total + 1, 2 * sizeof *order);
    VfrMapPoint *points = vfr_arena_allocate(arena, total + VFR_FRAME_POINTS, sizeof *points);
    uint32_t *places = vfr_arena_allocate(arena, total + 1, sizeof *places);
    if (!order || !points || !places) return false;
    for (uint32_t i = 0; i < total; i++)
        order[i] = (VfrSortEntry){spread_bits(given[i].x) | spread_bits(given[i].y) << 1, i};
    vfr_sort_by_key(order, order + total, total);
    for (uint32_t i = 0; i < total; i++) {
        if (!i || order[i].key != order[i - 1].key) points[count++] = given[order[i].item];
        places[order[i].item] = count - 1;
    }
    VfrDelaunay *delaunay = &sheet->delaunay;
    *delaunay = (VfrDelaunay){points, count, 0, vfr_arena_allocate(arena, count, 6 * sizeof(VfrSide)),
                              vfr_arena_allocate(arena, count, sizeof(uint32_t))};
    sheet->is_on_shore = vfr_arena_allocate(arena, count, sizeof(bool));
    sheet->is_taken = vfr_arena_allocate(arena, count, 2 * sizeof(bool));
    sheet->region = vfr_arena_allocate(arena, count, 2 * sizeof(uint32_t));
    sheet->numbers = vfr_arena_allocate(arena, count, sizeof(uint32_t));
    if (!delaunay->sides || !delaunay->leaving || !sheet->is_on_shore || !sheet->is_taken || !sheet->region ||
        !sheet->numbers)
        return false;
    memset(sheet->numbers, 0xff, count * sizeof *sheet->numbers);
    vfr_triangulate(delaunay);
    for (size_t i = 0; i < shore->count; i++)
        order[i].key = (uint64_t)places[2 * i] << 32 | places[2 * i + 1];
    vfr_sort_by_key(order, order + total, shore->count);
    for (size_t i = 0; i < shore->count; i++) {
        uint32_t from = (uint32_t)(order[i].key >> 32), to = (uint32_t)order[i].key;
        sheet->is_on_shore[from] = sheet->is_on_shore[to] = true;
        vfr_add_shore(delaunay, from, to);
    }
    return true;
}

static VfrMapPoint corner_of(const Sheet *sheet, uint32_t side) {
    return sheet->delaunay.points[sheet->delaunay.sides[side].from];
}

static bool touches_frame(const Sheet *sheet, uint32_t triangle) {
    const VfrSide *sides = sheet->delaunay.sides + 3 * triangle;
    return sides[0].from < VFR_FRAME_POINTS || sides[1].from < VFR_FRAME_POINTS ||
           sides[2].from < VFR_FRAME_POINTS;
}

static bool is_flooded(const Sheet *sheet, uint32_t triangle) {
    const VfrFlood *flood = sheet->flood;
    VfrMapPoint a = corner_of(sheet, 3 * triangle), b = corner_of(sheet, 3 * triangle + 1),
                c = corner_of(sheet, 3 * triangle + 2);
    double middle[3] = {(flood->origin[0] + (a.x + b.x + c.x) / (3.0 * STEPS)) * flood->spacing,
                        (flood->origin[1] + (a.y + b.y + c.y) / (3.0 * STEPS)) * flood->spacing,
                        flood->level + flood->spacing / 2};
    return vfr_flood_is_near(flood, middle, 1);
}

typedef struct {
    uint32_t count;
    double vote;               // the length of shore that has water on this side, less that which has rock
    double area, flooded_area; // in square spacings
    bool has_soundings;
} Region;

static Region take_region(Sheet *sheet, uint32_t first) {
    Region region = {.count = 1};
    sheet->region[0] = first, sheet->is_taken[first] = true;
    for (uint32_t i = 0; i < region.count; i++) {
        uint32_t triangle = sheet->region[i];
        for (uint32_t index = 3 * triangle; index < 3 * triangle + 3; index++) {
            const VfrSide *side = &sheet->delaunay.sides[index];
            VfrMapPoint from = corner_of(sheet, index), to = corner_of(sheet, vfr_next_side(index));
            region.vote += (double)side->shore * (abs(to.x - from.x) + abs(to.y - from.y));
            region.has_soundings |= side->from >= VFR_FRAME_POINTS && !sheet->is_on_shore[side->from];
            if (side->shore || side->twin == VFR_NO_SIDE || sheet->is_taken[side->twin / 3]) continue;
            sheet->is_taken[sheet->region[region.count++] = side->twin / 3] = true;
        }
        double area = (double)vfr_turning(corner_of(sheet, 3 * triangle), corner_of(sheet, 3 * triangle + 1),
                                          corner_of(sheet, 3 * triangle + 2)) /
                      (2.0 * STEPS * STEPS);
        region.area += area;
        region.flooded_area += is_flooded(sheet, triangle) ? area : 0;
    }
    return region;
}

static void add_triangle(Sheet *sheet, uint32_t triangle, VfrTileBuffer *buffer) {
    const VfrFlood *flood = sheet->flood;
    VfrTileMesh *mesh = &buffer->mesh;
    uint8_t material = sheet->water->plan->material;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t point = sheet->delaunay.sides[3 * triangle + k].from;
        if (sheet->numbers[point] == NO_NUMBER) {
            VfrMapPoint at = sheet->delaunay.points[point];
            buffer->vertices.items[mesh->vertex_count] =
                (VfrVertex){{(float)at.x / STEPS, (float)at.y / STEPS,
                             (float)(flood->height - (double)mesh->key.position[2] * VFR_TILE_CELLS)},
                            {0, 0, 1}};
            buffer->surfaces.items[mesh->vertex_count] = (VfrSurface){material, material, 0, 0};
            sheet->numbers[point] = (uint32_t)mesh->vertex_count++;
        }
        buffer->indices.items[3 * mesh->triangle_count + k] = sheet->numbers[point];
    }
    mesh->triangle_count++;
}

// Where the world's bounds or a view's rim cut through a pool, its shore has a gap and its region is open.
// The flood alone then decides, but for what lies right behind a shore.
static void add_regions(Sheet *sheet, VfrTileBuffer *buffer) {
    const VfrSide *sides = sheet->delaunay.sides;
    bool has_sealed_water = false;
    Region open = take_region(sheet, sheet->delaunay.leaving[0] / 3);
    uint32_t *outside = sheet->region;
    sheet->region += open.count;
    for (uint32_t first = 0; first < sheet->delaunay.side_count / 3; first++) {
        if (sheet->is_taken[first]) continue;
        Region region = take_region(sheet, first);
        double whole = VFR_MIN(region.area, (double)sheet->flood->surface_samples);
        if (region.vote <= 0 || region.area < LEAST_AREA || region.flooded_area <= whole / 2) continue;
        has_sealed_water |= region.area > (double)sheet->flood->surface_samples / 2;
        for (uint32_t i = 0; i < region.count; i++) add_triangle(sheet, sheet->region[i], buffer);
    }
    for (uint32_t i = 0; open.has_soundings && !has_sealed_water && i < open.count; i++) {
        const VfrSide *own = sides + 3 * outside[i];
        int32_t vote = own[0].shore + own[1].shore + own[2].shore;
        if (vote >= 0 && !touches_frame(sheet, outside[i]) && is_flooded(sheet, outside[i]))
            add_triangle(sheet, outside[i], buffer);
    }
}

static bool sound_depths(Sheet *sheet, VfrTileBuffer *buffer) {
    const VfrFlood *flood = sheet->flood;
    VfrBracket *beds = vfr_arena_allocate(&sheet->arena, sheet->sounding_count + 1, sizeof *beds);
    if (!beds || !vfr_find_features(sheet->sampler, &sheet->water->zone, 1 << VFR_SOLID)) return false;
    vfr_sort_found(sheet->sampler);
    uint32_t *vertices = sheet->delaunay.leaving, count = 0;
    for (uint32_t point = VFR_FRAME_POINTS; point < sheet->delaunay.point_count; point++) {
        if (sheet->is_on_shore[point] || sheet->numbers[point] == NO_NUMBER) continue;
        int32_t x = sheet->delaunay.points[point].x / STEPS, y = sheet->delaunay.points[point].y / STEPS,
                layer = 1;
        while (layer * flood->spacing < UINT8_MAX * VFR_DEPTH_OF_TONE && vfr_is_wet(flood, x, y, layer))
            layer++;
        vfr_flood_position(flood, x, y, layer - 1, beds[count].air);
        vfr_flood_position(flood, x, y, layer, beds[count].rock);
        vertices[count++] = sheet->numbers[point];
    }
    vfr_narrow_brackets(sheet->sampler, beds, count, DEPTH_HALVINGS);
    for (uint32_t i = 0; i < count; i++) {
        double tone = (flood->level - (beds[i].air[2] + beds[i].rock[2]) / 2) / VFR_DEPTH_OF_TONE + 0.5;
        buffer->surfaces.items[vertices[i]].tone = (uint8_t)VFR_MIN(tone, UINT8_MAX);
    }
    return true;
}

bool vfr_mesh_water(VfrSampler *sampler, const VfrWater *water, const VfrShore *shore,
                    VfrTileBuffer *buffer) {
    const VfrAllocator *allocator = &sampler->world->allocator;
    const VfrFlood *flood = &water->flood;
    Sheet sheet = {sampler, water, flood, .arena.allocator = *allocator};
    VfrTileMesh *mesh = &buffer->mesh;
    *mesh = (VfrTileMesh){flood->key, flood->spacing, .pool = water->plan->name};
    bool done = triangulate(&sheet, shore) &&
                VFR_RESERVE(allocator, buffer->vertices, sheet.delaunay.point_count) &&
                VFR_RESERVE(allocator, buffer->surfaces, sheet.delaunay.point_count) &&
                VFR_RESERVE(allocator, buffer->indices, sheet.delaunay.side_count) &&
                (add_regions(&sheet, buffer), sound_depths(&sheet, buffer));
    vfr_free(allocator, sheet.points.items);
    vfr_arena_free(&sheet.arena);
    mesh->lattice_vertex_count = mesh->vertex_count, mesh->lattice_triangle_count = mesh->triangle_count;
    vfr_point_mesh_at_buffer(buffer);
    buffer->hash = done && mesh->triangle_count ? vfr_hash_tile(mesh) : 0;
    return done;
}
