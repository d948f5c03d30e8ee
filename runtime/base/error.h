// The runtime lives inside someone's game: it never prints or exits, it fills in one of these.
#ifndef VFR_BASE_ERROR_H
#define VFR_BASE_ERROR_H

#include "runtime/include/vfr.h"

#ifdef __MINGW32__
#define VFR_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define VFR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define VFR_PRINTF(format_index)
#endif

// `error` may be NULL.
void vfr_error_set(VfrError *error, VfrStatus status, const char *format, ...) VFR_PRINTF(3);

// Sets the error and is false, for `return VFR_FAIL(...)`.
#define VFR_FAIL(error, status, ...) (vfr_error_set(error, status, __VA_ARGS__), false)
#define VFR_FAIL_MEMORY(error) VFR_FAIL(error, VFR_ERROR_MEMORY, "out of memory")

#endif
