// Outputs appear whole or not at all. Every test runs twice: the second time, the linker's wrapper
// around `open` plays a file system without O_TMPFILE.
#define _GNU_SOURCE

#include "compiler/export/output_file.h"
#include "runtime/base/memory.h"
#include "tests/export/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 1 << 20, WRITERS = 4, NOBODY = 65534 };

static bool refuse_unnamed;
static atomic_int refusals;
static char large[LARGE];
static VfrError error;

int __real_open(const char *path, int flags, mode_t mode);
int __wrap_open(const char *path, int flags, mode_t mode);

int __wrap_open(const char *path, int flags, mode_t mode) {
    if (!refuse_unnamed || (flags & O_TMPFILE) != O_TMPFILE) return __real_open(path, flags, mode);
    refusals++;
    errno = EOPNOTSUPP;
    return -1;
}

static bool replace(const char *path, const char *text) {
    return output_file_replace(path, text, strlen(text), &error);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void assert_refused(const char *path, int cause) {
    assert_false(replace(path, "new"));
    assert_int_equal(error.status, VFR_ERROR_SYSTEM);
    assert_contains(error.message, path);
    assert_contains(error.message, strerror(cause));
}

static void assert_only_the_older_file(void) {
    assert_file_holds("out", "older");
    assert_int_equal(scratch_entry_count(), 1);
}

static int status_of(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void creates_and_replaces(void **state) {
    (void)state;
    refusals = 0;
    assert_true(replace("out", "the first"));
    assert_file_holds("out", "the first");
    assert_true(replace("out", "second"));
    assert_file_holds("out", "second");
    assert_true(output_file_replace("out", NULL, 0, &error));
    assert_file_holds("out", "");
    assert_int_equal(scratch_entry_count(), 1);
    assert_int_equal(refusals, refuse_unnamed ? 3 : 0);
}

static void head_precedes_tail_and_nothing_shows_early(void **state) {
    (void)state;
    for (size_t i = 0; i < LARGE; i++) large[i] = (char)(i % 251);
    OutputFile *file = output_file_begin("out", &error);
    output_file_write(file, OUTPUT_HEAD, "????", 4);
    for (size_t at = 0; at < LARGE; at += 64) output_file_write(file, OUTPUT_TAIL, large + at, 64);
    output_file_rewrite_start(file, "ab", 2);
    output_file_write(file, OUTPUT_HEAD, large, LARGE);
    assert_int_equal(scratch_entry_count(), 0);
    assert_true(output_file_finish(file, &error));

    size_t size;
    char *bytes = scratch_read("out", &size);
    assert_int_equal(size, 4 + 2 * LARGE);
    assert_memory_equal(bytes, "ab??", 4);
    assert_memory_equal(bytes + 4, large, LARGE);
    assert_memory_equal(bytes + 4 + LARGE, large, LARGE);
    free(bytes);
}

static OutputFile *begin_large(void) {
    OutputFile *file = output_file_begin("out", &error);
    for (int part = 0; file && part < OUTPUT_PART_COUNT; part++) output_file_write(file, part, large, LARGE);
    return file;
}

static void abandoning_keeps_the_older_file(void **state) {
    (void)state;
    scratch_write("out", "older");
    OutputFile *file = begin_large();
    assert_non_null(file);
    output_file_abandon(file);
    assert_only_the_older_file();
}

static void a_full_disk_keeps_the_older_file(void **state) {
    (void)state;
    scratch_write("out", "older");
    // The first limit is met while writing, the second only when the tail joins the head.
    for (int late = 0; late < 2; late++) {
        scratch_limit_file_size(LARGE / 2 + late * LARGE);
        OutputFile *file = begin_large();
        assert_int_equal(output_file_check(file, &error), late);
        assert_false(output_file_finish(file, &error));
        assert_contains(error.message, strerror(EFBIG));
        assert_only_the_older_file();
    }
}

static void a_signal_keeps_the_older_file(void **state) {
    (void)state;
    scratch_write("out", "older");
    const int signals[] = {SIGINT, SIGKILL};
    for (size_t i = 0; i < VFR_COUNT_OF(signals); i++) {
        pid_t child = fork();
        if (!child) {
            signal(SIGINT, SIG_DFL);
            if (begin_large()) raise(signals[i]);
            _exit(1);
        }
        int status = status_of(child);
        assert_true(WIFSIGNALED(status));
        assert_int_equal(WTERMSIG(status), signals[i]);
        assert_only_the_older_file();
    }
}

static void bad_paths_name_their_cause(void **state) {
    (void)state;
    scratch_write("file", "");
    assert_int_equal(mkdir("folder", 0777) || symlink("loop", "loop"), 0);
    assert_refused("missing/out", ENOENT);
    assert_refused("missing/", ENOENT);
    assert_refused("", ENOENT);
    assert_refused("file/out", ENOTDIR);
    assert_refused("folder", EISDIR);
    assert_refused("loop", ELOOP);
    assert_int_equal(scratch_entry_count(), 3);
}

static void a_long_path_leaves_room_for_the_cause(void **state) {
    (void)state;
    char path[6001] = "";
    for (size_t at = 0; at + 2 < sizeof path; at += 2) memcpy(path + at, "é", sizeof "é");
    assert_false(replace(path, "new"));
    assert_contains(error.message, "`...é");
    assert_contains(error.message, strerror(ENAMETOOLONG));
    path[254] = '\0';
    assert_true(replace(path, "first") && replace(path, "second"));
    assert_file_holds(path, "second");
}

static void links_are_written_through(void **state) {
    (void)state;
    assert_int_equal(
        mkdir("folder", 0777) || symlink("folder/inner", "outer") || symlink("real", "folder/inner"), 0);
    assert_true(replace("outer", "while dangling"));
    assert_file_holds("folder/real", "while dangling");
    assert_true(replace("outer", "again"));
    assert_file_holds("folder/real", "again");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("folder/inner")));
}

static void permissions_follow_the_umask_or_the_older_file(void **state) {
    (void)state;
    mode_t usual = umask(027);
    assert_true(replace("out", "first"));
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_int_equal(chmod("out", 0706), 0);
    assert_true(replace("out", "second"));
    assert_int_equal(mode_of("out") & 0777, 0706);
    umask(usual);
}

static void a_read_only_file_is_kept(void **state) {
    (void)state;
    scratch_write("out", "older");
    assert_int_equal(chmod("out", 0444) || chmod(".", 0777), 0);
    pid_t child = fork();
    if (!child) {
        if (!geteuid() && setuid(NOBODY)) _exit(2); // root may write anything
        _exit(replace("out", "new") || !strstr(error.message, strerror(EACCES)));
    }
    assert_int_equal(status_of(child), 0);
    assert_only_the_older_file();
}

// The pipe comes first, so that a fault ends the test before it could replace a real device.
static void pipes_and_devices_are_not_replaced(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0666), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK, 0);
    if (reader < 0) abort();
    assert_true(replace("pipe", "through"));
    char text[16] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), strlen("through"));
    assert_string_equal(text, "through");
    close(reader);
    assert_true(S_ISFIFO(mode_of("pipe")));

    assert_true(replace("/dev/null", "gone"));
    assert_refused("/dev/full", ENOSPC);
    assert_true(S_ISCHR(mode_of("/dev/null")) && S_ISCHR(mode_of("/dev/full")));
}

typedef struct {
    char bytes[100000];
    int failures, mixtures;
} Writer;

static void *write_and_read(void *argument) {
    Writer *writer = argument;
    for (int round = 0; round < 25; round++) {
        writer->failures += !output_file_replace("out", writer->bytes, sizeof writer->bytes, &(VfrError){0});
        size_t size;
        char *bytes = scratch_read("out", &size);
        writer->mixtures += size != sizeof writer->bytes || memcmp(bytes, bytes + 1, size - 1) != 0;
        free(bytes);
    }
    return NULL;
}

static void concurrent_writers_never_mix(void **state) {
    (void)state;
    Writer writers[WRITERS] = {0};
    pthread_t threads[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        memset(writers[i].bytes, 'a' + i, sizeof writers[i].bytes);
        assert_int_equal(pthread_create(&threads[i], NULL, write_and_read, &writers[i]), 0);
    }
    for (int i = 0; i < WRITERS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < WRITERS; i++) {
        assert_int_equal(writers[i].failures, 0);
        assert_int_equal(writers[i].mixtures, 0);
    }
    assert_int_equal(scratch_entry_count(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(creates_and_replaces),
        SCRATCH_TEST(head_precedes_tail_and_nothing_shows_early),
        SCRATCH_TEST(abandoning_keeps_the_older_file),
        SCRATCH_TEST(a_full_disk_keeps_the_older_file),
        SCRATCH_TEST(a_signal_keeps_the_older_file),
        SCRATCH_TEST(bad_paths_name_their_cause),
        SCRATCH_TEST(a_long_path_leaves_room_for_the_cause),
        SCRATCH_TEST(links_are_written_through),
        SCRATCH_TEST(permissions_follow_the_umask_or_the_older_file),
        SCRATCH_TEST(a_read_only_file_is_kept),
        SCRATCH_TEST(pipes_and_devices_are_not_replaced),
        SCRATCH_TEST(concurrent_writers_never_mix),
    };
    int failures = cmocka_run_group_tests_name("with O_TMPFILE", tests, NULL, NULL);
    refuse_unnamed = true;
    return failures + cmocka_run_group_tests_name("without O_TMPFILE", tests, NULL, NULL);
}
