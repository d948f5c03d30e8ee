// Where there is one thread, every lock is free and there is nobody to wait for.
#include "runtime/base/thread.h"

#if !VFR_HAS_THREADS

void vfr_lock_start(VfrLock *lock) {
    (void)lock;
}

void vfr_lock_end(VfrLock *lock) {
    (void)lock;
}

void vfr_lock(VfrLock *lock) {
    (void)lock;
}

bool vfr_try_lock(VfrLock *lock) {
    (void)lock;
    return true;
}

void vfr_unlock(VfrLock *lock) {
    (void)lock;
}

void vfr_wait(VfrLock *lock) {
    (void)lock;
}

void vfr_wake(VfrLock *lock) {
    (void)lock;
}

bool vfr_thread_start(VfrThread *thread, void (*run)(void *argument), void *argument) {
    (void)thread, (void)run, (void)argument;
    return false;
}

void vfr_thread_join(VfrThread *thread) {
    (void)thread;
}

unsigned vfr_core_count(void) {
    return 1;
}

#endif
