// The CPU times of queries, each asked from a walker's height in a chamber or a passage.
#include "tests/timing/timing.h"

enum { EACH = 2000 };

// The first sweep in a new cave, which lays a district out if it is endless; and then in a new collider.
static void time_cold(Trial *trial, Subject *subject, const Spots *spots) {
    static const char *const names[] = {"new_cave_fall_us", "cold_fall_us", "cold_ray_us"};
    Readings times[COUNT_OF(names)] = {0};
    for (size_t i = 0; i < spots->count; i++) {
        vfr_collider_destroy(subject->collider), vfr_cave_destroy(subject->cave);
        subject->cave = vfr_cave_create(subject->recipe, &trial->cave, NULL);
        subject->collider = NULL;
        for (size_t round = 0; round < COUNT_OF(names); round++) {
            vfr_collider_destroy(subject->collider);
            subject->collider = vfr_collider_create(subject->cave, NULL, NULL);
            VfrCast fall = {walker_at(spots->at[i]), {0, 0, -1}, 10, false};
            if (round == 2) fall = random_cast(&trial->random, 0, spots->at[i], 10);
            double start = thread_ms();
            subject_cast(subject, fall);
            double time = 1e3 * (thread_ms() - start);
            APPEND(&trial->arena, times[round], time);
        }
    }
    for (size_t round = 0; round < COUNT_OF(names); round++) report_spread(names[round], &times[round]);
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
static void time_many(Subject *subject, const Spots *spots, Random random, const char *name, Kind kind,
                      double reach) {
    static VfrCast casts[EACH];
    size_t count = kind == CONTACTS ? EACH / 20 : EACH;
    double totals[2] = {0};
    for (size_t spot = 0; spot < spots->count; spot++) {
        vfr_collider_destroy(subject->collider);
        subject->collider = vfr_collider_create(subject->cave, NULL, NULL);
        for (int round = 0; round < 2; round++) {
            for (size_t i = 0; i < count; i++) casts[i] = question(&random, kind, spots->at[spot], reach);
            double start = thread_ms();
            for (size_t i = 0; i < count; i++) ask(subject, kind, &casts[i]);
            totals[round] += 1e3 * (thread_ms() - start) / (double)(count * spots->count);
        }
    }
    report_rounds(name, totals[0], totals[1]);
}

void run_trial(Trial *trial) {
    Subject subject = open_subject(trial);
    Spots spots = find_spots(subject.cave);
    time_many(&subject, &spots, trial->random, "ray_10_m_us", RAYS, 10);
    time_many(&subject, &spots, trial->random, "ray_50_m_us", RAYS, 50);
    time_many(&subject, &spots, trial->random, "ground_us", GROUND, 10);
    time_many(&subject, &spots, trial->random, "sweep_us", STEPS, 1);
    time_many(&subject, &spots, trial->random, "contact_us", CONTACTS, 0);
    time_many(&subject, &spots, trial->random, "point_us", POINTS, 0);
    time_cold(trial, &subject, &spots);
    subject_close(&subject);
}
