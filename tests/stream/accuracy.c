#include "tests/stream/accuracy.h"

#include "runtime/api/handles.h"
#include "runtime/detail/batch.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

enum { STEPS = 95, LEAST_SAMPLES_OF_TILE = 5, TRIANGLES_FOR_EACH_JUMP = 16 };

typedef struct {
    double at[3], normal[3], distance, pixel;
} Spot;

static Spot random_spot(const Host *host, const VfrTile *tile, Random *random) {
    size_t triangle = random_below(random, tile->lattice_triangle_count);
    double u = random_between(random, 0, 1), v = random_between(random, 0, 1), corners[3][3];
    if (u + v > 1) u = 1 - u, v = 1 - v;
    Spot spot;
    for (int c = 0; c < 3; c++) tile_corner(tile, 3 * triangle + c, corners[c]);
    for (int k = 0; k < 3; k++)
        spot.at[k] = corners[0][k] * (1 - u - v) + corners[1][k] * u + corners[2][k] * v;
    tile_triangle_normal(tile, triangle, spot.normal);
    spot.distance = distance_between(spot.at, host->viewer.position);
    spot.pixel = fmax(VFR_LEAST_ERROR, VFR_PIXEL * spot.distance);
    return spot;
}

// It rounds up to a whole step.
static double error_at(VfrCave *truth, const Spot *spot, double furthest) {
    VfrLease lease;
    VfrError error;
    VfrBatch points = {.count = 0};
    bool is_air[VFR_BATCH_POINTS];
    VfrBox box = vfr_box_grown(&VFR_POINT_BOX(spot->at), furthest * spot->pixel);
    for (int i = -STEPS; i <= STEPS; i++)
        vfr_add_to_batch(&points, spot->at, spot->normal, furthest * spot->pixel * i / STEPS);
    assert_true(vfr_atlas_lease(truth->atlas, spot->at, &lease, &error));
    assert_true(vfr_find_features(lease.sampler, &box, 1 << VFR_SOLID));
    vfr_sort_found(lease.sampler);
    vfr_find_air(lease.sampler, false, 0, &points, is_air);
    vfr_atlas_release(truth->atlas, &lease);
    for (int i = 1; i <= STEPS; i++)
        if (is_air[STEPS + i] != is_air[STEPS] || is_air[STEPS - i] != is_air[STEPS])
            return furthest * i / STEPS;
    return INFINITY;
}

Accuracy measure_view(Host *host, VfrCave *truth, size_t samples, double furthest) {
    Random random = {1, 0};
    Readings all = {0}, own = {0};
    Accuracy accuracy = {0};
    double share = (double)samples / (double)host_counters(host).triangles;
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++) {
        if (!tile->triangle_count || tile->layer != VFR_LAYER_VIEW) continue;
        own.count = 0;
        for (size_t left = (size_t)(tile->lattice_triangle_count * share + random_between(&random, 0, 1));
             left; left--) {
            Spot spot = random_spot(host, tile, &random);
            double error = error_at(truth, &spot, furthest);
            APPEND(&host->arena, all, error);
            APPEND(&host->arena, own, error);
        }
        if (own.count >= LEAST_SAMPLES_OF_TILE)
            accuracy.worst_tile = fmax(accuracy.worst_tile, percentile(&own, 50));
    }
    accuracy.median = percentile(&all, 50);
    accuracy.percentile_99 = percentile(&all, 99);
    return accuracy;
}

static void add_to_scene(RTCDevice device, RTCScene scene, const VfrTile *tile, const double origin[3]) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t count = tile->lattice_triangle_count;
    float *corners =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * count);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, count);
    for (uint32_t i = 0; i < 3 * count; i++) {
        double at[3];
        tile_corner(tile, indices[i] = i, at);
        for (int k = 0; k < 3; k++) corners[3 * i + k] = (float)(at[k] - origin[k]);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static double jump_at(RTCScene scene, const Spot *spot, const double origin[3]) {
    double least = INFINITY,
           lead = spot->pixel / 100; // it starts behind the point, which may not have moved at all
    for (int sense = -1; sense <= 1; sense += 2) {
        float from[3], along[3];
        for (int k = 0; k < 3; k++)
            along[k] = (float)(spot->normal[k] * sense),
            from[k] = (float)(spot->at[k] - origin[k] - along[k] * lead);
        struct RTCRayHit cast = {
            {from[0], from[1], from[2], 0, along[0], along[1], along[2], .tfar = INFINITY, .mask = ~0u},
            {.geomID = RTC_INVALID_GEOMETRY_ID}};
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene, &context, &cast);
        least = fmin(least, fabs(cast.ray.tfar - lead));
    }
    return least / spot->pixel;
}

static bool is_added_again(const VfrTransaction *change, const VfrTile *tile) {
    for (size_t i = 0; i < change->added_count; i++)
        if (change->added[i].layer == tile->layer &&
            !memcmp(&change->added[i].key, &tile->key, sizeof tile->key))
            return true;
    return false;
}

// The new surface may lie just across the border, in a tile that stays.
static bool stays_beside_the_change(const Host *host, const VfrTransaction *change, const VfrTile *tile) {
    bool is_beside = false;
    for (size_t i = 0; i < change->removed_count; i++) {
        const VfrTile *removed = &host->tiles.items[change->removed[i].index];
        VfrBox near = vfr_box_grown(&removed->bounds, removed->cell);
        if (removed == tile) return false;
        is_beside |= vfr_boxes_touch(&near, &tile->bounds);
    }
    return is_beside;
}

void measure_jump(Host *host, const VfrTransaction *change, double radius, Random *random,
                  Readings *readings) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    for (const VfrTile *tile = change->added; tile < change->added + change->added_count; tile++)
        if (tile->layer == VFR_LAYER_VIEW && tile->lattice_triangle_count)
            add_to_scene(device, scene, tile, host->viewer.position);
    for (const VfrTile *tile = host->tiles.items; tile < host->tiles.items + host->tiles.count; tile++)
        if (tile->triangle_count && tile->layer == VFR_LAYER_VIEW && tile->lattice_triangle_count &&
            stays_beside_the_change(host, change, tile))
            add_to_scene(device, scene, tile, host->viewer.position);
    rtcCommitScene(scene);
    for (size_t i = 0; i < change->removed_count; i++) {
        const VfrTile *tile = &host->tiles.items[change->removed[i].index];
        if (tile->layer != VFR_LAYER_VIEW || is_added_again(change, tile)) continue;
        for (size_t left = tile->lattice_triangle_count / TRIANGLES_FOR_EACH_JUMP; left; left--) {
            Spot spot = random_spot(host, tile, random);
            if (spot.distance < radius)
                APPEND(&host->arena, *readings, jump_at(scene, &spot, host->viewer.position));
        }
    }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
}
