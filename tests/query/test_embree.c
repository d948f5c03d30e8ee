// Rays and sweeps against Embree's rays on the baked mesh. A sweep is right if its point of contact is on the
// mesh and on the body, and no point of the body's skin would have met the mesh sooner.
#include "tests/query/subject.h"

#include <embree3/rtcore.h>

#define TOLERANCE 2e-5 // metres along the normal; Embree works in floats

typedef struct {
    float at[4];
} Corner;

typedef struct {
    Vector origin;
    VFR_ARRAY(Corner) corners;
    RTCDevice device;
    RTCScene scene;
} Judge;

static bool keep_tile(void *context, const VfrTileMesh *mesh, VfrError *error) {
    Judge *judge = context;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        Corner corner = {{0}};
        for (int k = 0; k < 3; k++)
            corner.at[k] = (float)(vfr_vertex_coordinate(mesh, &mesh->vertices[mesh->indices[i]], k) -
                                   judge->origin.at[k]);
        if (!VFR_PUSH(&(VfrAllocator){0}, judge->corners, corner)) return VFR_FAIL_MEMORY(error);
    }
    return true;
}

// The mesh is of one world, laid out for the whole region.
static void judge_open(Judge *judge, Bytes bytes, const double origin[3], VfrPart part) {
    *judge = (Judge){.origin = vector_of(origin), .device = rtcNewDevice("threads=1")};
    VfrBox region = vfr_box_grown(&VFR_POINT_BOX(origin), 14);
    Scene scene;
    SceneOptions options = {.overrides = {.has_region = true, .region = region},
                            .selection = {.region = &region, .part = part}};
    assert_true(scene_open(&scene, bytes, options) && scene_bake(&scene, keep_tile, judge));
    scene_close(&scene);
    RTCGeometry geometry = rtcNewGeometry(judge->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t count = judge->corners.count;
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, judge->corners.items,
                               0, sizeof(Corner), count);
    unsigned *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof *indices, count / 3);
    for (unsigned i = 0; i < count; i++) indices[i] = i;
    rtcCommitGeometry(geometry);
    judge->scene = rtcNewScene(judge->device);
    rtcSetSceneFlags(judge->scene, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(judge->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(judge->scene);
}

static void judge_close(Judge *judge) {
    rtcReleaseScene(judge->scene);
    rtcReleaseDevice(judge->device);
    vfr_free(&(VfrAllocator){0}, judge->corners.items);
}

typedef struct {
    double distance, slope; // the slope is above zero on the back of a triangle
    Vector normal;
} Sighting;

static Sighting judge_ray(const Judge *judge, Vector from, Vector direction) {
    from = minus(from, judge->origin);
    struct RTCRayHit ray = {.ray = {(float)from.at[0], (float)from.at[1], (float)from.at[2], 0,
                                    (float)direction.at[0], (float)direction.at[1], (float)direction.at[2], 0,
                                    INFINITY, .mask = UINT32_MAX},
                            .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(judge->scene, &context, &ray);
    if (ray.hit.geomID == RTC_INVALID_GEOMETRY_ID) return (Sighting){INFINITY, -1, {{0}}};
    Vector normal = unit(VECTOR(ray.hit.Ng_x, ray.hit.Ng_y, ray.hit.Ng_z));
    return (Sighting){ray.ray.tfar, dot(normal, direction), normal};
}

static bool ray_agrees(const Judge *judge, const VfrCast *cast, const VfrHit *hit) {
    Sighting seen = judge_ray(judge, vector_of(cast->body.centre), vector_of(cast->direction));
    if (seen.slope > 0) return false;
    if (hit->outcome == VFR_CLEAR) return seen.distance > cast->reach && hit->distance == cast->reach;
    if (!(fabs((seen.distance - hit->distance) * seen.slope) < TOLERANCE)) return false;
    // Within the tolerance of an edge, the normal may be either triangle's.
    Random random = {0};
    for (int i = 0; i < 16 && dot(seen.normal, vector_of(hit->normal)) <= 0.9999; i++)
        seen = judge_ray(judge, moved(vector_of(cast->body.centre), random_direction(&random), TOLERANCE),
                         vector_of(cast->direction));
    return dot(seen.normal, vector_of(hit->normal)) > 0.9999;
}

static bool touches_mesh(const Judge *judge, const VfrCast *cast, const VfrHit *hit) {
    Vector offset = minus(vector_of(hit->position), vector_of(hit->centre)), normal = vector_of(hit->normal);
    Vector gap = minus(offset, foot_on_axis(vector_of(cast->body.half_axis), offset));
    if (fabs(length_of(gap) + hit->depth - cast->body.radius) > TOLERANCE || dot(unit(gap), normal) > -0.999)
        return false;
    // A ray at the very edge of a sheet may miss it, so look from a few sides.
    Random random = {0};
    for (int i = 0; i < 32; i++) {
        Vector way = unit(moved(scaled(normal, -1), random_direction(&random), i ? 0.9 : 0));
        Vector from = moved(vector_of(hit->position), way, -0.002);
        from = moved(from, random_direction(&random), i ? TOLERANCE / 4 : 0);
        if (fabs(judge_ray(judge, from, way).distance - 0.002) < TOLERANCE) return true;
    }
    return false;
}

static bool sweep_agrees(const Judge *judge, const VfrCast *cast, const VfrHit *hit) {
    if (hit->outcome != VFR_CLEAR && !touches_mesh(judge, cast, hit)) return false;
    Vector direction = vector_of(cast->direction), half_axis = vector_of(cast->body.half_axis);
    Random random = {0};
    for (int i = 0; hit->outcome != VFR_OVERLAPPING && i < 200; i++) {
        Vector foot =
            moved(vector_of(cast->body.centre), half_axis, clamped(random_between(&random, -2, 2), -1, 1));
        Vector outward = random_direction(&random);
        Sighting seen = judge_ray(judge, moved(foot, outward, cast->body.radius), direction);
        if ((hit->distance - seen.distance) * fabs(seen.slope) > TOLERANCE) return false;
    }
    return true;
}

// Far overhead is rock. On the way there, each front of a triangle enters one more solid and each back leaves
// one.
static bool is_in_rock(const Judge *judge, Vector point) {
    int solids = 1;
    for (Sighting seen; !isinf((seen = judge_ray(judge, point, VECTOR(0, 0, 1))).distance);) {
        solids += seen.slope > 0 ? 1 : -1;
        point.at[2] += seen.distance + TOLERANCE / 4;
    }
    return solids > 0;
}

static bool burial_agrees(const Judge *judge, const VfrCast *cast) {
    Vector centre = vector_of(cast->body.centre), half_axis = vector_of(cast->body.half_axis);
    if (is_in_rock(judge, centre)) return true;
    return length_of(half_axis) > 0 &&
           judge_ray(judge, minus(centre, half_axis), unit(half_axis)).distance < 2 * length_of(half_axis);
}

typedef struct {
    size_t outcomes[4], disagreements;
} Tally;

static Tally compare(const double origin[3], const char *ours, const char *theirs, VfrPart part,
                     size_t count) {
    Arena arena = {0};
    Judge judge;
    judge_open(&judge, compile_at(&arena, origin, theirs), origin, part);
    Subject subject = subject_open(origin, ours);
    Random random = {.seed = 1};
    Tally tally = {{0}, 0};
    for (size_t i = 0; i < count; i++) {
        Vector from = random_point(&random, origin, 3.5);
        VfrCast cast = random_cast(&random, i % 8 < 6 ? 0 : i % 8 - 5, from, 7);
        cast.ignores_formations = part == VFR_PART_COLLISION;
        VfrHit hit = subject_cast(&subject, cast);
        tally.outcomes[hit.outcome]++;
        tally.disagreements += !(hit.outcome == VFR_BURIED ? burial_agrees(&judge, &cast)
                                 : cast.body.radius > 0    ? sweep_agrees(&judge, &cast, &hit)
                                                           : ray_agrees(&judge, &cast, &hit));
    }
    print_message("%zu clear, %zu hit, %zu overlapping, %zu buried; %zu disagree\n", tally.outcomes[0],
                  tally.outcomes[1], tally.outcomes[2], tally.outcomes[3], tally.disagreements);
    subject_close(&subject);
    judge_close(&judge);
    arena_free(&arena);
    return tally;
}

static void expect_agreement(const double origin[3], const char *features, VfrPart part) {
    Tally tally = compare(origin, features, features, part, seed_count(6000));
    assert_int_equal(tally.disagreements, 0);
    for (int i = 0; i < 4; i++) assert_true(tally.outcomes[i] > 50);
}

static void the_collision_mesh(void **state) {
    (void)state;
    expect_agreement(at_home, rough_room, VFR_PART_COLLISION);
}

static void with_formations_far_out(void **state) {
    (void)state;
    expect_agreement(far_out, rough_room, VFR_PART_ROCK);
}

static void where_four_districts_meet(void **state) {
    (void)state;
    expect_agreement(at_home, endless_grid, VFR_PART_ROCK);
    expect_agreement((double[]){-6000000, 320, 0}, endless_grid, VFR_PART_COLLISION);
}

static void a_chamber_of_the_library(void **state) {
    (void)state;
    expect_agreement(
        at_home,
        "bedding beds { dip: 5 deg }\njoint_set joints { strike: 75 deg, spacing: 3 m }\n"
        "chamber hall { at: origin - up * 3 m, size: (14, 11, 7) m }\n"
        "stalactites { in: hall, spacing: 60 cm }\ncolumns { in: hall }\nflowstone { in: hall }\n"
        "draperies { in: hall }\nrubble { in: hall }\n",
        VFR_PART_ROCK);
}

static void a_mesh_that_is_a_millimetre_off_fails(void **state) {
    (void)state;
    const char *ours = "carve { shape: sphere(origin, 4.1 m) }";
    assert_int_equal(compare(at_home, ours, ours, VFR_PART_ROCK, 400).disagreements, 0);
    const char *others[] = {"carve { shape: sphere(origin, 4.099 m) }",
                            "carve { shape: sphere(origin, 4.101 m) }"};
    for (int i = 0; i < 2; i++) {
        Tally tally = compare(at_home, ours, others[i], VFR_PART_ROCK, 400);
        assert_true(tally.disagreements > tally.outcomes[VFR_HIT] * 9 / 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_collision_mesh),
        cmocka_unit_test(with_formations_far_out),
        cmocka_unit_test(where_four_districts_meet),
        cmocka_unit_test(a_chamber_of_the_library),
        cmocka_unit_test(a_mesh_that_is_a_millimetre_off_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
