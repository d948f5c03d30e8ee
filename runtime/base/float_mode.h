// Hosts often leave flush-to-zero on. Entry points and workers switch to round-to-nearest with
// subnormals, in which every result is defined, and put the host's mode back when they leave.
#ifndef VFR_BASE_FLOAT_MODE_H
#define VFR_BASE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t VfrFloatMode;

VfrFloatMode vfr_float_mode_enter(void);
void vfr_float_mode_leave(VfrFloatMode host_mode);

#endif
