#include "runtime/base/float_mode.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

VfrFloatMode vfr_float_mode_enter(void) {
    VfrFloatMode host_mode = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    return host_mode;
}

void vfr_float_mode_leave(VfrFloatMode host_mode) {
    _mm_setcsr((unsigned)host_mode);
}

#elif defined(__aarch64__)

VfrFloatMode vfr_float_mode_enter(void) {
    VfrFloatMode host_mode;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, xzr" : "=r"(host_mode));
    return host_mode;
}

void vfr_float_mode_leave(VfrFloatMode host_mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(host_mode));
}

#elif defined(__wasm__)

// There is only the one mode.
VfrFloatMode vfr_float_mode_enter(void) {
    return 0;
}

void vfr_float_mode_leave(VfrFloatMode host_mode) {
    (void)host_mode;
}

#else
#error "the floating-point mode of this processor is not known"
#endif
