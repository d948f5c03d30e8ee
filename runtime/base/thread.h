// Threads, and a lock whose holder can wait for news.
#ifndef VFR_BASE_THREAD_H
#define VFR_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} VfrLock;

void vfr_lock_start(VfrLock *lock);
void vfr_lock_end(VfrLock *lock);
void vfr_lock(VfrLock *lock);
bool vfr_try_lock(VfrLock *lock);
void vfr_unlock(VfrLock *lock);

// Releases the lock until another thread calls vfr_wake, or for no reason, so call it in a loop.
void vfr_wait(VfrLock *lock);
void vfr_wake(VfrLock *lock);

typedef struct {
    pthread_t handle;
    void (*run)(void *argument);
    void *argument;
} VfrThread;

// The struct must stay where it is until the thread is joined.
bool vfr_thread_start(VfrThread *thread, void (*run)(void *argument), void *argument);
void vfr_thread_join(VfrThread *thread);

unsigned vfr_core_count(void);

#endif
