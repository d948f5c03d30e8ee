// A pool of worker threads, and the lock that tasks use between themselves.
#ifndef VFR_BASE_POOL_H
#define VFR_BASE_POOL_H

#include "runtime/base/error.h"
#include "runtime/base/memory.h"

enum { VFR_MAX_WORKERS = 256 };

typedef struct VfrPool VfrPool;
typedef void VfrTask(void *context, unsigned worker);

// The caller counts as one of the workers, so a pool of one starts no thread. NULL on failure.
VfrPool *vfr_pool_create(unsigned workers, const VfrAllocator *allocator, VfrError *error);
void vfr_pool_destroy(VfrPool *pool);
unsigned vfr_pool_size(const VfrPool *pool);

// Runs the task once on every worker, in the runtime's floating-point mode, and waits for all.
void vfr_pool_run(VfrPool *pool, VfrTask *task, void *context);

// A task that holds the lock can wait, releasing it, until another calls vfr_pool_wake.
void vfr_pool_lock(VfrPool *pool);
void vfr_pool_unlock(VfrPool *pool);
void vfr_pool_wait(VfrPool *pool);
void vfr_pool_wake(VfrPool *pool);

#endif
