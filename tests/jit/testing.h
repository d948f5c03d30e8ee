// cmocka, after the headers that it needs first.
#ifndef VFR_TESTS_JIT_TESTING_H
#define VFR_TESTS_JIT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
