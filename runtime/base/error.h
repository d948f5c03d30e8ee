// The runtime lives inside someone's game: it never prints or exits, it fills in one of these.
#ifndef VFR_BASE_ERROR_H
#define VFR_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    VFR_OK,
    VFR_ERROR_MEMORY,
    VFR_ERROR_FORMAT,      // the bytes are not a .vfr that this version reads
    VFR_ERROR_REQUIREMENT, // a `require` in the recipe does not hold
    VFR_ERROR_ARITHMETIC,  // the recipe computes a NaN or an infinity, or indexes outside a list
    VFR_ERROR_LIMIT,
    VFR_ERROR_UNBOUNDED, // a feature has no end, and nothing says where to stop meshing
    VFR_ERROR_SYSTEM,
    VFR_ERROR_ROUTE, // a route cannot be walked
} VfrStatus;

// A place in a recipe's source. Lines and columns count characters from 1; line 0 means nowhere.
typedef struct {
    uint32_t file, line, column, length;
} VfrSite;

typedef struct {
    VfrStatus status;
    VfrSite site;
    char message[400];
} VfrError;

#ifdef __GNUC__
#define VFR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define VFR_PRINTF(format_index)
#endif

void vfr_error_set(VfrError *error, VfrStatus status, const char *format, ...) VFR_PRINTF(3);

// Sets the error and is false, for `return VFR_FAIL(...)`.
#define VFR_FAIL(error, status, ...) (vfr_error_set(error, status, __VA_ARGS__), false)
#define VFR_FAIL_MEMORY(error) VFR_FAIL(error, VFR_ERROR_MEMORY, "out of memory")

#endif
