#include "tests/faults/trial.h"

#include "runtime/base/hash.h"
#include "tests/runtime/random.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// A lasting shortage refuses every request until this many calls have failed.
enum { FAILURES_IN_SHORTAGE = 3, TURNS_PER_SHORTAGE = 5, TURNS_PER_NULL_ERROR = 4 };

enum { MOST_REQUESTS = 1 << 16, MOST_OBSERVATIONS = 256 };

static Trial *current;
static atomic_bool has_disk_failed;

// For each request of the sound trial, the way by which it was made: who asked, and how deep in the stack.
static uint64_t ways[MOST_REQUESTS];
static uint64_t results[MOST_OBSERVATIONS];

static void note_way(const void *caller) {
    size_t request = current->lender.requests;
    if (current->turn == SOUND && request < MOST_REQUESTS)
        ways[request] = vfr_hash_mix((uintptr_t)caller, (uintptr_t)__builtin_frame_address(0));
}

static bool disk_refuses(void) {
    note_way(NULL);
    if (!lender_refuses(&current->lender)) return false;
    errno = EIO;
    return has_disk_failed = true;
}

void *__real_vfr_allocate(const VfrAllocator *allocator, size_t count, size_t size);
void *__wrap_vfr_allocate(const VfrAllocator *allocator, size_t count, size_t size);
bool __real_vfr_grow(const VfrAllocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t size);
bool __wrap_vfr_grow(const VfrAllocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t size);
void *__real_vfr_arena_allocate(VfrArena *arena, size_t count, size_t size);
void *__wrap_vfr_arena_allocate(VfrArena *arena, size_t count, size_t size);
ssize_t __real_pwrite64(int file, const void *bytes, size_t size, off_t offset);
ssize_t __wrap_pwrite64(int file, const void *bytes, size_t size, off_t offset);
ssize_t __real_pread64(int file, void *bytes, size_t size, off_t offset);
ssize_t __wrap_pread64(int file, void *bytes, size_t size, off_t offset);
int __real_ftruncate64(int file, off_t size);
int __wrap_ftruncate64(int file, off_t size);
int __wrap_fsync(int file);

void *__wrap_vfr_allocate(const VfrAllocator *allocator, size_t count, size_t size) {
    if (allocator->resize) note_way(__builtin_return_address(0));
    return __real_vfr_allocate(allocator, count, size);
}

bool __wrap_vfr_grow(const VfrAllocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t size) {
    if (allocator->resize) note_way(__builtin_return_address(0));
    return __real_vfr_grow(allocator, items, capacity, needed, size);
}

// An arena seldom needs the allocator, but any of its users could be the one to find it full.
void *__wrap_vfr_arena_allocate(VfrArena *arena, size_t count, size_t size) {
    if (!arena->allocator.resize) return __real_vfr_arena_allocate(arena, count, size);
    note_way(__builtin_return_address(0));
    return lender_refuses(&current->lender) ? NULL : __real_vfr_arena_allocate(arena, count, size);
}

// A write that fails leaves half of its bytes.
ssize_t __wrap_pwrite64(int file, const void *bytes, size_t size, off_t offset) {
    if (!disk_refuses()) return __real_pwrite64(file, bytes, size, offset);
    __real_pwrite64(file, bytes, size / 2, offset);
    return -1;
}

ssize_t __wrap_pread64(int file, void *bytes, size_t size, off_t offset) {
    return disk_refuses() ? -1 : __real_pread64(file, bytes, size, offset);
}

int __wrap_ftruncate64(int file, off_t size) {
    return disk_refuses() ? -1 : __real_ftruncate64(file, size);
}

int __wrap_fsync(int file) {
    (void)file;
    return disk_refuses() ? -1 : 0;
}

void trial_begin(Trial *trial) {
    if (trial->turn == SOUND) memset(ways, 0, sizeof ways);
    trial->lender.requests = 0;
    trial->lender.first_refused = trial->turn;
    trial->lender.refusals = trial->is_lasting ? SIZE_MAX : 1;
}

Lender trial_pause(Trial *trial) {
    Lender paused = {.requests = trial->lender.requests, .refusals = trial->lender.refusals};
    trial->lender.refusals = 0;
    return paused;
}

void trial_resume(Trial *trial, const Lender *paused) {
    trial->lender.requests = paused->requests;
    trial->lender.refusals = paused->refusals;
}

void trial_note_failure(Trial *trial) {
    VfrError *error = trial->error;
    bool is_expected = trial->lender.refusals && trial->lender.requests > trial->turn;
    bool is_explained =
        !error || error->status == VFR_ERROR_MEMORY || (has_disk_failed && error->status == VFR_ERROR_SYSTEM);
    if (!is_expected || !is_explained)
        fail_msg("refusing request %zu gave status %d: %s", trial->turn, trial->host.error.status,
                 trial->host.error.message);
    if (error) *error = (VfrError){0};
    if (++trial->failures == (trial->is_lasting ? FAILURES_IN_SHORTAGE : 1)) trial->lender.refusals = 0;
}

void trial_observe(Trial *trial, const void *bytes, size_t size) {
    uint64_t result = vfr_checksum(bytes, size, 0);
    assert_in_range(trial->observations, 0, MOST_OBSERVATIONS - 1);
    if (trial->turn == SOUND) results[trial->observations] = result;
    if (result != results[trial->observations++])
        fail_msg("refusing request %zu changes result %zu", trial->turn, trial->observations);
}

static void run(Act *act, Trial *trial) {
    trial->error = trial->turn % TURNS_PER_NULL_ERROR == 1 ? NULL : &trial->host.error;
    current = trial, has_disk_failed = false;
    act(trial);
    host_close(&trial->host);
    current = NULL;
    remove(trial->path);
    if (trial->lender.live_blocks) fail_msg("refusing request %zu leaks", trial->turn);
}

// A way of 0 is unknown, as it was noted by none of the functions above.
static bool is_repeat(size_t turn) {
    uint64_t earlier = 0;
    for (size_t i = 0; ways[turn] && i < turn; i++) earlier += ways[i] == ways[turn];
    return earlier >= seed_count(1);
}

Verdict refuse_each(Act *act, Bytes recipe) {
    char path[] = "/tmp/vfr-faults-XXXXXX";
    assert_true(close(mkstemp(path)) == 0 && remove(path) == 0);
    Trial sound = {recipe, .path = path, .turn = SOUND};
    run(act, &sound);
    size_t requests = sound.lender.requests;
    assert_in_range(requests, 1, MOST_REQUESTS);
    Verdict verdict = {0};
    for (size_t turn = 0; turn < requests; turn++) {
        if (is_repeat(turn)) continue;
        verdict.refused++;
        for (int is_lasting = 0; is_lasting <= (verdict.refused % TURNS_PER_SHORTAGE == 0); is_lasting++) {
            Trial trial = {recipe, .path = path, .turn = turn, .is_lasting = is_lasting};
            run(act, &trial);
            assert_true(trial.observations > 0);
            verdict.unreported += !is_lasting && !trial.failures && trial.lender.requests > turn;
        }
    }
    print_message("%zu of %zu requests refused, and %zu done without\n", verdict.refused, requests,
                  verdict.unreported);
    return verdict;
}
