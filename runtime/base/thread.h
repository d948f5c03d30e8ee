// Threads, and a lock whose holder can wait for news.
#ifndef VFR_BASE_THREAD_H
#define VFR_BASE_THREAD_H

#include <stdbool.h>

// WebAssembly runs on one thread: its locks do nothing, and no other thread starts.
#ifdef __wasm__
#define VFR_HAS_THREADS 0
#else
#define VFR_HAS_THREADS 1
#endif

#if VFR_HAS_THREADS && !defined(_WIN32)
#include <pthread.h>
typedef pthread_mutex_t VfrMutex;
typedef pthread_cond_t VfrCondition;
typedef pthread_t VfrThreadHandle;
#else
// Windows's are one pointer each, which spares every other file windows.h.
typedef void *VfrMutex, *VfrCondition, *VfrThreadHandle;
#endif

// Layout recurses, and some systems give a thread little stack. It is only reserved until it is used.
enum { VFR_THREAD_STACK_BYTES = 8 << 20 };

typedef struct {
    VfrMutex mutex;
    VfrCondition changed;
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
    VfrThreadHandle handle;
    void (*run)(void *argument);
    void *argument;
} VfrThread;

// The struct must stay where it is until the thread is joined.
bool vfr_thread_start(VfrThread *thread, void (*run)(void *argument), void *argument);
void vfr_thread_join(VfrThread *thread);

unsigned vfr_core_count(void);

#endif
