// An answer is the same to the bit on each back end, in each floating-point mode and on each thread, singly
// or in a batch, and whatever is remembered.
#include "runtime/base/thread.h"
#include "runtime/include/vfr_jit.h"
#include "tests/query/subject.h"

#include <fenv.h>

enum { CASTS = 300, CONTACTS = 12, POINTS = 600, THREADS = 4 };

typedef struct {
    VfrCast casts[CASTS];
    VfrCapsule bodies[CONTACTS];
    double points[POINTS][3];
} Questions;

typedef struct {
    VfrHit hits[CASTS], contacts[CONTACTS];
    VfrPointInfo points[POINTS];
} Answers;

typedef struct {
    Arena arena;
    Bytes bytes;
    Questions questions;
    Answers expected;
} Fixture;

typedef struct {
    const Subject *subject;
    const Questions *questions;
    size_t start; // singly, from here round
    bool done;
    Answers answers;
} Asker;

static void ask_singly(void *argument) {
    Asker *asker = argument;
    const Subject *subject = asker->subject;
    const Questions *questions = asker->questions;
    Answers *answers = &asker->answers;
    asker->done = true;
    for (size_t n = 0; n < POINTS; n++) {
        size_t i = (asker->start + n) % POINTS;
        asker->done &= vfr_query_points(subject->cave, questions->points[i], 1, &answers->points[i], NULL) &&
                       (i >= CASTS ||
                        vfr_cast_many(subject->collider, &questions->casts[i], 1, &answers->hits[i], NULL)) &&
                       (i >= CONTACTS || vfr_find_contacts(subject->collider, &questions->bodies[i], 1,
                                                           &answers->contacts[i], NULL));
    }
}

static void ask_in_batches(const Subject *subject, const Questions *questions, Answers *answers) {
    assert_true(vfr_cast_many(subject->collider, questions->casts, CASTS, answers->hits, NULL));
    assert_true(vfr_find_contacts(subject->collider, questions->bodies, CONTACTS, answers->contacts, NULL));
    assert_true(
        vfr_query_points(subject->cave, (const double *)questions->points, POINTS, answers->points, NULL));
}

static void expect_same(const Fixture *fixture, const Answers *answers) {
    assert_memory_equal(answers, &fixture->expected, sizeof *answers);
}

// Round a corner of four districts, 6,000 km out.
static int prepare(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    const double middle[3] = {6000000, -320, 0};
    Random random = {0};
    Questions *questions = &fixture->questions;
    fixture->bytes =
        compile_at(&fixture->arena, middle, arena_format(&fixture->arena, "%s%s", endless_grid, rough_room));
    for (size_t i = 0; i < CASTS; i++) {
        Vector from = random_point(&random, middle, 3);
        questions->casts[i] = random_cast(&random, i, from, 8);
    }
    for (size_t i = 0; i < CONTACTS; i++)
        questions->bodies[i] = questions->casts[i].body, questions->bodies[i].radius = 1.2;
    for (size_t i = 0; i < POINTS; i++) {
        Vector around = moved(vector_of(middle), VECTOR(0, -4, 0), i >= POINTS / 3);
        store(questions->points[i], random_point(&random, around.at, i < POINTS / 3 ? 7 : 1.9));
    }
    Subject subject = subject_load(fixture->bytes, NULL, (VfrAllocator){0});
    ask_in_batches(&subject, questions, &fixture->expected);
    subject_close(&subject);
    return 0;
}

static int release(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

static void the_questions_are_varied(void **state) {
    const Answers *answers = &((Fixture *)*state)->expected;
    size_t hits = 0, contacts = 0, air = 0;
    for (size_t i = 0; i < CASTS; i++) hits += answers->hits[i].outcome == VFR_HIT;
    for (size_t i = 0; i < CONTACTS; i++) contacts += answers->contacts[i].outcome == VFR_OVERLAPPING;
    for (size_t i = 0; i < POINTS; i++) air += answers->points[i].substance == VFR_AIR;
    assert_share("hits", hits, CASTS, 0.5);
    assert_share("contacts", contacts, CONTACTS, 0.3);
    assert_in_range(air, POINTS / 5, POINTS * 4 / 5);
}

static void on_machine_code(void **state) {
    const Fixture *fixture = *state;
    VfrJitDefinition source = vfr_default_jit();
    source.bytes = fixture->bytes.items, source.byte_count = fixture->bytes.count;
    VfrJit *jit = vfr_jit_create(&source, NULL);
    assert_non_null(jit);
    Subject subject = subject_load(fixture->bytes, vfr_jit_kernels(jit), (VfrAllocator){0});
    Answers answers;
    ask_in_batches(&subject, &fixture->questions, &answers);
    expect_same(fixture, &answers);
    subject_close(&subject);
    vfr_jit_destroy(jit);
}

static void singly_on_several_threads(void **state) {
    const Fixture *fixture = *state;
    Subject subject = subject_load(fixture->bytes, NULL, (VfrAllocator){0});
    Asker askers[THREADS];
    VfrThread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        askers[i] = (Asker){&subject, &fixture->questions, .start = i * 70};
        assert_true(vfr_thread_start(&threads[i], ask_singly, &askers[i]));
    }
    for (size_t i = 0; i < THREADS; i++) vfr_thread_join(&threads[i]);
    for (size_t i = 0; i < THREADS; i++) {
        assert_true(askers[i].done);
        expect_same(fixture, &askers[i].answers);
    }
    subject_close(&subject);
}

static void in_another_rounding_mode(void **state) {
    const Fixture *fixture = *state;
    Subject subject = subject_load(fixture->bytes, NULL, (VfrAllocator){0});
    Answers answers;
    volatile float one = 1;
    assert_int_equal(fesetround(FE_UPWARD), 0);
    ask_in_batches(&subject, &fixture->questions, &answers);
    volatile bool still_rounds_up = one + 1e-9f > one;
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_true(still_rounds_up);
    expect_same(fixture, &answers);
    subject_close(&subject);
}

static void with_no_memory_to_spare(void **state) {
    const Fixture *fixture = *state;
    Subject subject = subject_load(fixture->bytes, NULL, (VfrAllocator){0});
    VfrColliderDefinition forgetful = vfr_default_collider();
    forgetful.memory_budget = 0;
    vfr_collider_destroy(subject.collider);
    subject.collider = vfr_collider_create(subject.cave, &forgetful, NULL);
    VfrHit hits[CASTS / 5];
    assert_true(vfr_cast_many(subject.collider, fixture->questions.casts, VFR_COUNT_OF(hits), hits, NULL));
    assert_memory_equal(hits, fixture->expected.hits, sizeof hits);
    subject_close(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_questions_are_varied),  cmocka_unit_test(on_machine_code),
        cmocka_unit_test(singly_on_several_threads), cmocka_unit_test(in_another_rounding_mode),
        cmocka_unit_test(with_no_memory_to_spare),
    };
    return cmocka_run_group_tests(tests, prepare, release);
}
