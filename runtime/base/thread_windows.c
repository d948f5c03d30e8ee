#include "runtime/base/thread.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(VfrMutex) && sizeof(CONDITION_VARIABLE) == sizeof(VfrCondition),
               "thread.h stands in for these");

static SRWLOCK *mutex_of(VfrLock *lock) {
    return (SRWLOCK *)&lock->mutex;
}

static CONDITION_VARIABLE *condition_of(VfrLock *lock) {
    return (CONDITION_VARIABLE *)&lock->changed;
}

void vfr_lock_start(VfrLock *lock) {
    InitializeSRWLock(mutex_of(lock));
    InitializeConditionVariable(condition_of(lock));
}

void vfr_lock_end(VfrLock *lock) {
    (void)lock;
}

void vfr_lock(VfrLock *lock) {
    AcquireSRWLockExclusive(mutex_of(lock));
}

bool vfr_try_lock(VfrLock *lock) {
    return TryAcquireSRWLockExclusive(mutex_of(lock));
}

void vfr_unlock(VfrLock *lock) {
    ReleaseSRWLockExclusive(mutex_of(lock));
}

void vfr_wait(VfrLock *lock) {
    SleepConditionVariableSRW(condition_of(lock), mutex_of(lock), INFINITE, 0);
}

void vfr_wake(VfrLock *lock) {
    WakeAllConditionVariable(condition_of(lock));
}

static unsigned __stdcall run_thread(void *argument) {
    const VfrThread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool vfr_thread_start(VfrThread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->handle = (HANDLE)_beginthreadex(NULL, VFR_THREAD_STACK_BYTES, run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void vfr_thread_join(VfrThread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

unsigned vfr_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

#endif
