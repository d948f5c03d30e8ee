// query_benchmark RECIPE.vfr [CACHE_FOLDER]: prints the queries' CPU times with the JIT, as JSON. Each is
// asked from a walker's height over the middles of chambers and passages within 100 m of the origin.
#include "runtime/include/vfr_jit.h"
#include "tests/query/subject.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_SPOTS = 24, MOST_BYTES = 1 << 26, EACH = 2000 };

typedef struct {
    Vector at[MOST_SPOTS];
    size_t count;
} Spots;

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static bool add_spot(void *context, const VfrMarker *marker) {
    Spots *spots = context;
    if (!strcmp(marker->kind, "chamber") || !strcmp(marker->tag, "half"))
        spots->at[spots->count++] = plus(vector_of(marker->position), VECTOR(0, 0, 1.3));
    return spots->count < MOST_SPOTS;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_spread(const char *name, double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    printf("  \"%s\": {\"median\": %.1f, \"worst\": %.1f},\n", name, times[count / 2], times[count - 1]);
}

static VfrCapsule walker_at(Vector centre) {
    return (VfrCapsule){{centre.at[0], centre.at[1], centre.at[2]}, {0, 0, 0.54}, 0.34};
}

// The first sweep in a new cave, which lays a district out if it is endless; and then in a new collider.
static void time_cold(Bytes bytes, const VfrKernels *kernels, const Spots *spots) {
    double sweeps[2][MOST_SPOTS], rays[MOST_SPOTS];
    Random random = {0};
    Subject subject = subject_load(bytes, kernels, (VfrAllocator){0});
    for (size_t i = 0; i < spots->count; i++) {
        vfr_collider_destroy(subject.collider), vfr_cave_destroy(subject.cave);
        subject.cave = vfr_cave_create(subject.recipe, NULL, NULL);
        subject.collider = NULL;
        for (int round = 0; round < 3; round++) {
            vfr_collider_destroy(subject.collider);
            subject.collider = vfr_collider_create(subject.cave, NULL, NULL);
            VfrCast fall = {walker_at(spots->at[i]), {0, 0, -1}, 10, false};
            if (round == 2) fall = random_cast(&random, 0, spots->at[i], 10);
            double start = microseconds();
            subject_cast(&subject, fall);
            (round == 2 ? rays : sweeps[round])[i] = microseconds() - start;
        }
    }
    subject_close(&subject);
    print_spread("cold_support_with_layout_us", sweeps[0], spots->count);
    print_spread("cold_support_us", sweeps[1], spots->count);
    print_spread("cold_ray_us", rays, spots->count);
}

typedef enum { RAYS, GROUND, STEPS, CONTACTS, POINTS } Kind;

static void ask(const Subject *subject, Kind kind, const VfrCast *cast) {
    VfrHit hit;
    if (kind == POINTS)
        subject_point(subject, vector_of(cast->body.centre));
    else if (kind == CONTACTS)
        assert_true(vfr_find_contacts(subject->collider, &cast->body, 1, &hit, NULL));
    else
        subject_cast(subject, *cast);
}

static VfrCast question(Random *random, Kind kind, Vector spot, double reach) {
    Vector from = random_point(random, spot.at, 0.3);
    VfrCast cast = random_cast(random, 0, from, reach);
    if (kind == GROUND) store(cast.direction, VECTOR(0, 0, -1));
    if (kind == STEPS) cast.body = walker_at(from);
    if (kind == CONTACTS) cast.body = walker_at(moved(from, VECTOR(0, 0, -1), 0.45));
    return cast;
}

// One call each, from an empty collider; and then as many new ones at the same spots.
static void time_many(Subject *subject, const Spots *spots, const char *name, Kind kind, double reach) {
    static VfrCast casts[EACH];
    size_t count = kind == CONTACTS ? EACH / 20 : EACH;
    double totals[2] = {0};
    Random random = {0};
    for (size_t spot = 0; spot < spots->count; spot++) {
        vfr_collider_destroy(subject->collider);
        subject->collider = vfr_collider_create(subject->cave, NULL, NULL);
        for (int round = 0; round < 2; round++) {
            for (size_t i = 0; i < count; i++) casts[i] = question(&random, kind, spots->at[spot], reach);
            double start = microseconds();
            for (size_t i = 0; i < count; i++) ask(subject, kind, &casts[i]);
            totals[round] += (microseconds() - start) / (double)(count * spots->count);
        }
    }
    printf("  \"%s\": {\"first_%zu\": %.2f, \"next_%zu\": %.2f},\n", name, count, totals[0], count,
           totals[1]);
}

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) return fprintf(stderr, "usage: query_benchmark RECIPE.vfr [CACHE_FOLDER]\n"), 2;
    static uint8_t contents[MOST_BYTES];
    Bytes bytes = {contents, fread(contents, 1, sizeof contents, file), sizeof contents};
    fclose(file);
    VfrJitDefinition source = vfr_default_jit();
    source.bytes = bytes.items, source.byte_count = bytes.count,
    source.cache_folder = argc > 2 ? argv[2] : NULL;
    VfrError error;
    VfrJit *jit = vfr_jit_create(&source, &error);
    if (!jit) return fprintf(stderr, "%s\n", error.message), 1;

    Subject subject = subject_load(bytes, vfr_jit_kernels(jit), (VfrAllocator){0});
    Spots spots = {.count = 0};
    VfrVisitor visitor = {sizeof visitor, &spots, .marker = add_spot};
    if (!vfr_cave_visit(subject.cave, &(VfrBox){{-100, -100, -100}, {100, 100, 100}}, &visitor, NULL) ||
        !spots.count)
        return fprintf(stderr, "the cave has no chamber or passage near the origin\n"), 1;
    printf("{\n");
    time_cold(bytes, vfr_jit_kernels(jit), &spots);
    time_many(&subject, &spots, "ray_10_m_us", RAYS, 10);
    time_many(&subject, &spots, "ray_50_m_us", RAYS, 50);
    time_many(&subject, &spots, "ground_below_us", GROUND, 10);
    time_many(&subject, &spots, "walker_sweep_1_m_us", STEPS, 1);
    time_many(&subject, &spots, "walker_contact_us", CONTACTS, 0);
    time_many(&subject, &spots, "point_us", POINTS, 0);
    printf("  \"spots\": %zu\n}\n", spots.count);
    subject_close(&subject);
    vfr_jit_destroy(jit);
    return 0;
}
