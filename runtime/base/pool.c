#include "runtime/base/pool.h"

#include "runtime/base/float_mode.h"
#include "runtime/base/thread.h"

struct VfrPool {
    VfrAllocator allocator;
    VfrLock lock;
    VfrTask *task; // NULL tells the threads to end
    void *context;
    uint64_t round;
    unsigned size, numbered, busy;
    VfrThread threads[];
};

static void run_task(const VfrPool *pool, unsigned worker) {
    VfrFloatMode host_mode = vfr_float_mode_enter();
    pool->task(pool->context, worker);
    vfr_float_mode_leave(host_mode);
}

static void serve(void *argument) {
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
    VfrPool *pool = vfr_allocate(allocator, 1, sizeof *pool + workers * sizeof(VfrThread));
    if (!pool) return (void)VFR_FAIL_MEMORY(error), NULL;
    pool->allocator = *allocator;
    vfr_lock_start(&pool->lock);
    for (pool->size = 1; pool->size < workers; pool->size++) {
        if (vfr_thread_start(&pool->threads[pool->size], serve, pool)) continue;
        vfr_error_set(error, VFR_ERROR_SYSTEM, "the system refused to start %u threads", workers);
        vfr_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void vfr_pool_destroy(VfrPool *pool) {
    if (!pool) return;
    start_round(pool, NULL, NULL);
    for (unsigned i = 1; i < pool->size; i++) vfr_thread_join(&pool->threads[i]);
    vfr_lock_end(&pool->lock);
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
    vfr_lock(&pool->lock);
}

void vfr_pool_unlock(VfrPool *pool) {
    vfr_unlock(&pool->lock);
}

void vfr_pool_wait(VfrPool *pool) {
    vfr_wait(&pool->lock);
}

void vfr_pool_wake(VfrPool *pool) {
    vfr_wake(&pool->lock);
}
