// The object cache: what it tells apart, and that nothing in its folder can give a wrong result.
#define _GNU_SOURCE // nftw

#include "compiler/jit/cache.h"
#include "compiler/jit/jit.h"
#include "tests/jit/evaluator_suite.h"
#include "tests/jit/native.h"
#include "tests/jit/testing.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KERNELS = 2, NOBODY = 65534 };

// Each test runs in a new working folder.
#define FOLDER "parent/cache"

static char working_folder[32];
static Draft *drafts[KERNELS];
static VfrKernel kernels[KERNELS];
static char entries[KERNELS][64];

static int set_up(void **state) {
    (void)state;
    JitTarget target = jit_host_target();
    for (int i = 0; i < KERNELS; i++) {
        drafts[i] = random_kernel(i, 4);
        kernels[i] = *draft_kernel(drafts[i]);
        snprintf(entries[i], sizeof entries[i], FOLDER "/%s.kernel",
                 jit_cache_key(&kernels[i], &target).text);
    }
    snprintf(working_folder, sizeof working_folder, "/tmp/vfr-cache-XXXXXX");
    return !mkdtemp(working_folder) || chdir(working_folder);
}

static int remove_item(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    return remove(path);
}

static int tear_down(void **state) {
    (void)state;
    for (int i = 0; i < KERNELS; i++) draft_destroy(drafts[i]);
    return chdir("/") || nftw(working_folder, remove_item, 8, FTW_DEPTH | FTW_PHYS);
}

// Returns how many kernels had to be compiled, or -1 if anything went wrong.
static int compile_and_run(const char *folder) {
    VfrError error;
    Jit *jit = jit_create(kernels, KERNELS, &(JitOptions){.workers = 2, .cache_folder = folder}, &error);
    if (!jit) return -1;
    JitReport report = jit_report(jit);
    bool right = report.compiled + report.cached == KERNELS;
    for (int i = 0; i < KERNELS; i++)
        right &= agrees_with_reference(&(BackEnd){.run = run_native}, (void *)&jit_kernels(jit)[i],
                                       &kernels[i], i);
    jit_destroy(jit);
    return right ? (int)report.compiled : -1;
}

static void assert_compiles_once(int count) {
    assert_int_equal(compile_and_run(FOLDER), count);
    assert_int_equal(compile_and_run(FOLDER), 0);
}

static struct stat status_of(const char *path) {
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    return file;
}

static bool exists(const char *path) {
    return !access(path, F_OK);
}

static void set_last_use(const char *path, time_t time) {
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{time, 0}, {time, 0}}, 0), 0);
}

static void create_file(const char *path, off_t size, time_t last_used) {
    assert_false(mknod(path, S_IFREG | 0600, 0) || truncate(path, size));
    set_last_use(path, last_used);
}

static void a_second_run_compiles_nothing(void **state) {
    (void)state;
    assert_compiles_once(KERNELS);
    assert_int_equal(status_of(FOLDER).st_mode & 0777, 0700);
    kernels[0].name = "renamed";
    assert_int_equal(compile_and_run(FOLDER), 0);
}

static void twins_share_an_entry(void **state) {
    (void)state;
    kernels[1] = kernels[0];
    assert_compiles_once(KERNELS);
    assert_true(exists(entries[0]) && !exists(entries[1]));
}

static void assert_key_differs(const VfrKernel *kernel, JitTarget target) {
    JitTarget host = jit_host_target();
    assert_string_not_equal(jit_cache_key(kernel, &target).text, jit_cache_key(&kernels[0], &host).text);
}

static void keys_tell_targets_apart(void **state) {
    (void)state;
    JitTarget host = jit_host_target();
    assert_key_differs(kernels, (JitTarget){"other", host.processor, host.features, host.lanes});
    assert_key_differs(kernels, (JitTarget){host.triple, "other", host.features, host.lanes});
    assert_key_differs(kernels, (JitTarget){host.triple, host.processor, "+other", host.lanes});
    assert_key_differs(kernels,
                       (JitTarget){host.triple, host.processor, host.features, host.lanes == 4 ? 8 : 4});
}

static void keys_tell_programs_apart(void **state) {
    (void)state;
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++) {
        VfrKernel changed[3] = {kernels[0], kernels[0], kernels[0]};
        const VfrProgram *program = &kernels[0].evaluators[e];
        VfrInstruction *code = test_malloc(program->length * sizeof *code);
        memcpy(code, program->code, program->length * sizeof *code);
        code[program->length - 1].operands[0]--;
        changed[0].evaluators[e].code = code;
        changed[1].evaluators[e].outputs = (uint32_t[DRAFT_MAX_OUTPUTS]){0};
        changed[2].evaluators[e].invariant_length--;
        for (int i = 0; i < 3; i++) assert_key_differs(&changed[i], jit_host_target());
        test_free(code);
    }
}

static void entries_of_the_wrong_length_are_replaced(void **state) {
    (void)state;
    assert_compiles_once(KERNELS);
    off_t size = status_of(entries[0]).st_size;
    const off_t lengths[] = {0, 10, 48, size / 2, size - 1, size + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        assert_int_equal(truncate(entries[0], lengths[i]), 0);
        assert_compiles_once(1);
    }
}

static void entries_with_a_flipped_bit_are_replaced(void **state) {
    (void)state;
    assert_compiles_once(KERNELS);
    off_t size = status_of(entries[0]).st_size;
    const off_t places[] = {0, 20, 48, size / 2, size - 1};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int descriptor = open(entries[0], O_RDWR);
        unsigned char byte;
        assert_int_equal(pread(descriptor, &byte, 1, places[i]), 1);
        byte ^= 1;
        assert_int_equal(pwrite(descriptor, &byte, 1, places[i]), 1);
        close(descriptor);
        assert_compiles_once(1);
    }
}

static void swapped_entries_are_replaced(void **state) {
    (void)state;
    assert_compiles_once(KERNELS);
    assert_false(rename(entries[0], "spare") || rename(entries[1], entries[0]) ||
                 rename("spare", entries[1]));
    assert_compiles_once(KERNELS);
}

static void entries_that_others_may_write_are_replaced(void **state) {
    (void)state;
    mode_t mask = umask(0);
    assert_compiles_once(KERNELS);
    assert_false(chmod(entries[0], 0664));
    assert_compiles_once(1);
    umask(mask);
}

static void a_folder_that_cannot_be_made_is_no_failure(void **state) {
    (void)state;
    create_file("parent", 0, 0);
    assert_int_equal(compile_and_run(FOLDER), KERNELS);
    assert_int_equal(compile_and_run(""), KERNELS);
}

static void a_read_only_folder_is_still_read(void **state) {
    (void)state;
    // Modes do not bind the superuser.
    uid_t user = geteuid();
    assert_false(user == 0 && (chown(".", NOBODY, NOBODY) || seteuid(NOBODY)));
    assert_compiles_once(KERNELS);
    assert_false(remove(entries[0]) || chmod(entries[1], 0400) || chmod(FOLDER, 0500));
    assert_int_equal(compile_and_run(FOLDER), 1);
    assert_false(exists(entries[0]));
    assert_false(chmod(FOLDER, 0700) || seteuid(user));
}

static void concurrent_runs_all_succeed(void **state) {
    (void)state;
    enum { PROCESSES = 4, ROUNDS = 4 };
    for (int i = 0; i < PROCESSES; i++) {
        if (fork()) continue;
        // Removing an entry keeps writers and readers meeting after the first round.
        for (int round = 0; round < ROUNDS; round++) {
            remove(entries[i % KERNELS]);
            if (compile_and_run(FOLDER) < 0) _exit(EXIT_FAILURE);
        }
        _exit(EXIT_SUCCESS);
    }
    for (int i = 0; i < PROCESSES; i++) {
        int status;
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
    assert_int_equal(compile_and_run(FOLDER), 0);
}

static void a_miss_trims_the_least_recently_used(void **state) {
    (void)state;
    const char *older = FOLDER "/00000000000000000000000000000001.kernel";
    const char *newer = FOLDER "/00000000000000000000000000000002.kernel";
    const char *foreign = FOLDER "/notes.kernel";
    assert_compiles_once(KERNELS);
    // These are holes, and take no room on the disk.
    create_file(foreign, JIT_CACHE_BYTES, 1000);
    create_file(older, JIT_CACHE_BYTES / 2, 2000);
    create_file(newer, JIT_CACHE_BYTES / 2, 3000);
    assert_int_equal(compile_and_run(FOLDER), 0);
    assert_true(exists(older));

    // The oldest entry of all survives by being used.
    set_last_use(entries[1], 0);
    assert_int_equal(remove(entries[0]), 0);
    assert_compiles_once(1);
    assert_false(exists(older));
    assert_true(exists(newer) && exists(foreign));
}

#define CACHE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CACHE_TEST(a_second_run_compiles_nothing),
        CACHE_TEST(twins_share_an_entry),
        CACHE_TEST(keys_tell_targets_apart),
        CACHE_TEST(keys_tell_programs_apart),
        CACHE_TEST(entries_of_the_wrong_length_are_replaced),
        CACHE_TEST(entries_with_a_flipped_bit_are_replaced),
        CACHE_TEST(swapped_entries_are_replaced),
        CACHE_TEST(entries_that_others_may_write_are_replaced),
        CACHE_TEST(a_folder_that_cannot_be_made_is_no_failure),
        CACHE_TEST(a_read_only_folder_is_still_read),
        CACHE_TEST(concurrent_runs_all_succeed),
        CACHE_TEST(a_miss_trims_the_least_recently_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
