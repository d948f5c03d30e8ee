// Tests run inside their folder, so that their paths are short literals.
#define _GNU_SOURCE

#include "tests/export/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static char folder[64];
static struct rlimit usual_limit;

int scratch_enter(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s/vfr-test-XXXXXX", P_tmpdir);
    return getrlimit(RLIMIT_FSIZE, &usual_limit) || !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return setrlimit(RLIMIT_FSIZE, &usual_limit) || chdir(P_tmpdir) ||
           nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int scratch_entry_count(void) {
    struct dirent **entries;
    int count = scandir(".", &entries, NULL, NULL);
    assert_true(count >= 2);
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
    return count - 2;
}

char *scratch_read(const char *path, size_t *size) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    *size = status.st_size;
    char *bytes = calloc(*size + 1, 1);
    FILE *file = fopen(path, "rb");
    if (!bytes || !file) abort();
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

void scratch_write(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void scratch_limit_file_size(size_t size) {
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, usual_limit.rlim_max}), 0);
}

void assert_file_holds(const char *path, const char *text) {
    size_t size;
    char *bytes = scratch_read(path, &size);
    assert_int_equal(size, strlen(text));
    assert_string_equal(bytes, text);
    free(bytes);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);
}
