// Builds a Recast navigation mesh for a walker, and says whether Detour finds a whole path between two
// points. Reads text, with Y up: radius, height, step and slope in degrees; the two points; then triangles'
// corners.
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

struct Walker {
    float radius, height, step, slope;
};

static const float cell_width = 0.085f, cell_height = 0.025f;
static const int polygon_corners = 6, most_polygons = 65535;

static void require(bool condition, const char *step) {
    if (condition) return;
    std::fprintf(stderr, "failed to %s\n", step);
    std::exit(2);
}

static void read_point(float point[3]) {
    require(std::scanf("%f %f %f", point, point + 1, point + 2) == 3, "read a point");
}

static void build_polygons(const std::vector<float> &corners, Walker walker, rcPolyMesh &polygons,
                           rcPolyMeshDetail &detail) {
    rcContext context(false);
    int corner_count = (int)corners.size() / 3, triangle_count = corner_count / 3, width, depth;
    int height = (int)std::ceil(walker.height / cell_height),
        climb = (int)std::lround(walker.step / cell_height);
    std::vector<int> indices(corner_count);
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<unsigned char> areas(triangle_count);
    float low[3], high[3];
    rcCalcBounds(corners.data(), corner_count, low, high);
    rcCalcGridSize(low, high, cell_width, &width, &depth);
    rcHeightfield &field = *rcAllocHeightfield();
    require(rcCreateHeightfield(&context, field, width, depth, low, high, cell_width, cell_height),
            "make a field");
    rcMarkWalkableTriangles(&context, walker.slope, corners.data(), corner_count, indices.data(),
                            triangle_count, areas.data());
    require(rcRasterizeTriangles(&context, corners.data(), areas.data(), triangle_count, field, climb),
            "rasterise");
    rcFilterLowHangingWalkableObstacles(&context, climb, field);
    rcFilterLedgeSpans(&context, height, climb, field);
    rcFilterWalkableLowHeightSpans(&context, height, field);
    rcCompactHeightfield &compact = *rcAllocCompactHeightfield();
    rcContourSet &contours = *rcAllocContourSet();
    require(rcBuildCompactHeightfield(&context, height, climb, field, compact) &&
                rcErodeWalkableArea(&context, (int)std::lround(walker.radius / cell_width), compact) &&
                rcBuildDistanceField(&context, compact) && rcBuildRegions(&context, compact, 0, 64, 400) &&
                rcBuildContours(&context, compact, 1.3f, 40, contours) &&
                rcBuildPolyMesh(&context, contours, polygon_corners, polygons) &&
                rcBuildPolyMeshDetail(&context, polygons, compact, 6 * cell_width, 2 * cell_height, detail),
            "build the polygons");
    rcFreeContourSet(&contours);
    rcFreeCompactHeightfield(&compact);
    rcFreeHeightField(&field);
}

static void build_navigation(rcPolyMesh &polygons, const rcPolyMeshDetail &detail, Walker walker,
                             dtNavMesh &mesh) {
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams parameters = {};
    parameters.verts = polygons.verts, parameters.vertCount = polygons.nverts;
    parameters.polys = polygons.polys, parameters.polyCount = polygons.npolys, parameters.nvp = polygons.nvp;
    parameters.polyAreas = polygons.areas, parameters.polyFlags = polygons.flags;
    parameters.detailMeshes = detail.meshes;
    parameters.detailVerts = detail.verts, parameters.detailVertsCount = detail.nverts;
    parameters.detailTris = detail.tris, parameters.detailTriCount = detail.ntris;
    parameters.walkableHeight = walker.height, parameters.walkableRadius = walker.radius;
    parameters.walkableClimb = walker.step;
    parameters.cs = cell_width, parameters.ch = cell_height;
    rcVcopy(parameters.bmin, polygons.bmin), rcVcopy(parameters.bmax, polygons.bmax);
    unsigned char *data;
    int size;
    require(dtCreateNavMeshData(&parameters, &data, &size) &&
                dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
            "build the navigation mesh");
}

static bool is_joined(const dtNavMesh &mesh, const float from[3], const float to[3]) {
    const float reach[3] = {0.5f, 0.5f, 0.5f};
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtPolyRef first = 0, last = 0;
    float start[3], end[3];
    require(dtStatusSucceed(query.init(&mesh, most_polygons)), "start a query");
    query.findNearestPoly(from, reach, &filter, &first, start);
    query.findNearestPoly(to, reach, &filter, &last, end);
    require(first && last, "find a floor at both ends");
    std::vector<dtPolyRef> path(most_polygons);
    int count = 0;
    require(
        dtStatusSucceed(query.findPath(first, last, start, end, &filter, path.data(), &count, most_polygons)),
        "search");
    return path[count - 1] == last;
}

int main() {
    Walker walker;
    float from[3], to[3];
    require(std::scanf("%f %f %f %f", &walker.radius, &walker.height, &walker.step, &walker.slope) == 4,
            "read the walker");
    read_point(from);
    read_point(to);
    std::vector<float> corners;
    for (float number; std::scanf("%f", &number) == 1;) corners.push_back(number);
    rcPolyMesh &polygons = *rcAllocPolyMesh();
    rcPolyMeshDetail &detail = *rcAllocPolyMeshDetail();
    dtNavMesh mesh;
    build_polygons(corners, walker, polygons, detail);
    build_navigation(polygons, detail, walker, mesh);
    std::puts(is_joined(mesh, from, to) ? "joined" : "parted");
    rcFreePolyMeshDetail(&detail);
    rcFreePolyMesh(&polygons);
}
