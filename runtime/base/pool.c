#include "runtime/base/pool.h"

#include "runtime/base/float_mode.h"

#include <pthread.h>

struct VfrPool {
    VfrAllocator allocator;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    VfrTask *task; // NULL tells the threads to end
    void *context;
    uint64_t round;
    unsigned size, numbered, busy;
    pthread_t threads[];
};

static void run_task(const VfrPool *pool, unsigned worker) {
    VfrFloatMode host_mode = vfr_float_mode_enter();
    pool->task(pool->context, worker);
    vfr_float_mode_leave(host_mode);
}

static void *serve(void *argument) {
    VfrPool *pool = argument;
    vfr_pool_lock(pool);
    unsigned worker = ++pool->numbered;
    for (uint64_t round = 0;; round++) {
        while (pool->round == round) vfr_pool_wait(pool);
        if (!pool->task) break;
        vfr_pool_unlock(pool);
        run_task(pool, worker);
        vfr_pool_lock(pool);
        if (!--pool->busy) vfr_pool_wake(pool);
    }
    vfr_pool_unlock(pool);
    return NULL;
}

static void start_round(VfrPool *pool, VfrTask *task, void *context) {
    vfr_pool_lock(pool);
    pool->task = task;
    pool->context = context;
    pool->busy = pool->size - 1;
    pool->round++;
    vfr_pool_wake(pool);
    vfr_pool_unlock(pool);
}

VfrPool *vfr_pool_create(unsigned workers, const VfrAllocator *allocator, VfrError *error) {
    workers = VFR_MIN(VFR_MAX(workers, 1), VFR_MAX_WORKERS);
    VfrPool *pool = vfr_allocate(allocator, 1, sizeof *pool + workers * sizeof(pthread_t));
    if (!pool) return (void)VFR_FAIL_MEMORY(error), NULL;
    pool->allocator = *allocator;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (pool->size = 1; pool->size < workers; pool->size++) {
        if (pthread_create(&pool->threads[pool->size], NULL, serve, pool) == 0) continue;
        vfr_error_set(error, VFR_ERROR_SYSTEM, "the system refused to start %u threads", workers);
        vfr_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void vfr_pool_destroy(VfrPool *pool) {
    if (!pool) return;
    start_round(pool, NULL, NULL);
    for (unsigned i = 1; i < pool->size; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    VfrAllocator allocator = pool->allocator;
    vfr_free(&allocator, pool);
}

unsigned vfr_pool_size(const VfrPool *pool) {
    return pool->size;
}

void vfr_pool_run(VfrPool *pool, VfrTask *task, void *context) {
    start_round(pool, task, context);
    run_task(pool, 0);
    vfr_pool_lock(pool);
    while (pool->busy) vfr_pool_wait(pool);
    vfr_pool_unlock(pool);
}

void vfr_pool_lock(VfrPool *pool) {
    pthread_mutex_lock(&pool->mutex);
}

void vfr_pool_unlock(VfrPool *pool) {
    pthread_mutex_unlock(&pool->mutex);
}

void vfr_pool_wait(VfrPool *pool) {
    pthread_cond_wait(&pool->changed, &pool->mutex); // NOLINT(bugprone-spuriously-wake-up-functions)
}

void vfr_pool_wake(VfrPool *pool) {
    pthread_cond_broadcast(&pool->changed);
}
