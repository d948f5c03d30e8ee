// POSIX threads. thread_windows.c and thread_none.c serve the other systems.
#include "runtime/base/thread.h"

#if VFR_HAS_THREADS && !defined(_WIN32)
#include <unistd.h>

void vfr_lock_start(VfrLock *lock) {
    pthread_mutex_init(&lock->mutex, NULL);
    pthread_cond_init(&lock->changed, NULL);
}

void vfr_lock_end(VfrLock *lock) {
    pthread_cond_destroy(&lock->changed);
    pthread_mutex_destroy(&lock->mutex);
}

void vfr_lock(VfrLock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

bool vfr_try_lock(VfrLock *lock) {
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

void vfr_unlock(VfrLock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void vfr_wait(VfrLock *lock) {
    pthread_cond_wait(&lock->changed, &lock->mutex); // NOLINT(bugprone-spuriously-wake-up-functions)
}

void vfr_wake(VfrLock *lock) {
    pthread_cond_broadcast(&lock->changed);
}

static void *run_thread(void *argument) {
    const VfrThread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool vfr_thread_start(VfrThread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    pthread_attr_setstacksize(&attributes, VFR_THREAD_STACK_BYTES);
    bool started = pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void vfr_thread_join(VfrThread *thread) {
    pthread_join(thread->handle, NULL);
}

unsigned vfr_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

#endif
