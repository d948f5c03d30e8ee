// An empty working folder for each test, and checks on the files in it.
#ifndef VFR_TESTS_EXPORT_SCRATCH_H
#define VFR_TESTS_EXPORT_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int scratch_enter(void **state);
int scratch_leave(void **state);

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

// Hidden ones included.
int scratch_entry_count(void);

// Returns the file's bytes and a terminator, for free.
char *scratch_read(const char *path, size_t *size);
void scratch_write(const char *path, const char *text);

// Writes that would make a file larger than this fail, as on a full disk, until the test ends.
void scratch_limit_file_size(size_t size);

void assert_file_holds(const char *path, const char *text);
void assert_contains(const char *text, const char *part);

#endif
