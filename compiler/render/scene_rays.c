// Rays are Embree's work, on the same vertices that are drawn.
#include "compiler/render/scene.h"

#include <embree3/rtcore.h>
#include <stdio.h>

bool scene_index(Scene *scene, VfrError *error) {
    char settings[32];
    snprintf(settings, sizeof settings, "threads=%u", vfr_pool_size(scene->pool));
    if (!scene->device && !(scene->device = rtcNewDevice(settings)))
        return VFR_FAIL(error, VFR_ERROR_SYSTEM, "Embree cannot start");
    if (scene->rays) rtcReleaseScene(scene->rays);
    scene->rays = rtcNewScene(scene->device);
    rtcSetSceneFlags(scene->rays, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene->rays, RTC_BUILD_QUALITY_LOW);
    for (size_t i = 0; i < scene->pieces.count; i++) {
        const Piece *piece = &scene->pieces.items[i];
        if (piece->is_water) continue;
        RTCGeometry geometry = rtcNewGeometry(scene->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, piece->vertices, 0,
                                   sizeof *piece->vertices, piece->vertex_count);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, piece->indices, 0,
                                   3 * sizeof *piece->indices, piece->triangle_count);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(scene->rays, geometry, (unsigned)i);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene->rays);
    return rtcGetDeviceError(scene->device) == RTC_ERROR_NONE || VFR_FAIL_MEMORY(error);
}

void scene_free_index(Scene *scene) {
    if (scene->rays) rtcReleaseScene(scene->rays);
    if (scene->device) rtcReleaseDevice(scene->device);
}

static struct RTCRay ray_of(const Scene *scene, Vector from, Vector direction, double near, double far) {
    Vector start = minus(from, scene->origin);
    return (struct RTCRay){(float)start.x,     (float)start.y,     (float)start.z,
                           (float)near,        (float)direction.x, (float)direction.y,
                           (float)direction.z, .tfar = (float)far, .mask = ~0u};
}

static Hit cast_beyond(const Scene *scene, Vector from, Vector direction, double near) {
    struct RTCIntersectContext context;
    struct RTCRayHit query = {ray_of(scene, from, direction, near, INFINITY),
                              {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene->rays, &context, &query);
    const struct RTCHit *found = &query.hit;
    if (found->geomID == RTC_INVALID_GEOMETRY_ID) return (Hit){.distance = INFINITY};
    const Piece *piece = &scene->pieces.items[found->geomID];
    Hit hit = {query.ray.tfar, moved(from, direction, query.ray.tfar),
               .is_from_rock = dot((Vector){found->Ng_x, found->Ng_y, found->Ng_z}, direction) > 0};
    hit.is_thin = found->primID >= piece->lattice_triangle_count;
    double weights[3] = {1 - found->u - found->v, found->u, found->v};
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = piece->indices[3 * found->primID + corner];
        hit.normal = moved(hit.normal, VECTOR_OF(piece->vertices[vertex].normal), weights[corner]);
        hit.albedo = moved(hit.albedo, piece_albedo(piece, vertex), weights[corner]);
    }
    hit.normal = unit(hit.normal);
    return hit;
}

Hit scene_cast(const Scene *scene, Vector from, Vector direction) {
    return cast_beyond(scene, from, direction, 0);
}

Hit scene_cast_past(const Scene *scene, Vector from, Vector direction, const Hit *last) {
    return cast_beyond(scene, from, direction, last->distance * 1.000001 + 1e-6);
}

bool scene_is_clear(const Scene *scene, Vector from, Vector direction, double distance) {
    struct RTCIntersectContext context;
    struct RTCRay ray = ray_of(scene, from, direction, 0, distance);
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene->rays, &context, &ray);
    return ray.tfar >= 0;
}

Vector scene_lift(const Scene *scene, const Hit *hit) {
    return moved(hit->position, hit->normal, scene->world->layout.cell / 8);
}
