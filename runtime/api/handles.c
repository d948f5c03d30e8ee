#include "runtime/api/handles.h"

#include <string.h>

bool vfr_take_definition(void *own, const void *given, VfrError *error) {
    if (!given) return true;
    uint32_t own_size, size;
    memcpy(&own_size, own, sizeof own_size);
    memcpy(&size, given, sizeof size);
    if (size <= sizeof size || size > own_size)
        return VFR_FAIL(
            error, VFR_ERROR_ARGUMENT,
            "a struct gives its size as %u, and this library's is %u; start it from its vfr_default_ "
            "function, and use a vfr.h that is no newer than the library",
            size, own_size);
    memcpy((char *)own + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return true;
}

void vfr_give_definition(void *given, const void *own) {
    uint32_t own_size, size;
    if (!given) return;
    memcpy(&own_size, own, sizeof own_size);
    memcpy(&size, given, sizeof size);
    memcpy(memset(given, 0, size), own, VFR_MIN(size, own_size));
    memcpy(given, &size, sizeof size);
}

bool vfr_check_given(const void *argument, const char *what, VfrError *error) {
    return argument || VFR_FAIL(error, VFR_ERROR_ARGUMENT, "%s is NULL", what);
}

bool vfr_check_point(const double point[3], const char *what, VfrError *error) {
    if (!vfr_check_given(point, what, error)) return false;
    for (int k = 0; k < 3; k++)
        if (!(fabs(point[k]) < VFR_WORLD_LIMIT))
            return VFR_FAIL(error, VFR_ERROR_ARGUMENT,
                            "%s is (%g, %g, %g), but must be numbers within 67,108 km of the origin", what,
                            point[0], point[1], point[2]);
    return true;
}
