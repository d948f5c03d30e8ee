// Runs the planner and its jobs on the stream's threads, the host's jobs or the caller, and passes the
// transactions to the host. Its one lock is only ever held for moments.
#ifndef VFR_STREAM_STREAM_H
#define VFR_STREAM_STREAM_H

#include "runtime/stream/planner.h"

enum { VFR_MAX_VIEWERS = 4096 };

struct VfrStream {
    VfrAtlas *atlas;
    VfrJobSystem jobs;
    uint32_t workers;
    VfrListener listener;
    VfrPages pages;
    VfrPlanner planner; // whoever has set `is_planning` owns it

    VfrLock lock;                    // guards the rest
    VfrEyes eyes;                    // by the index of a viewer's id
    VFR_ARRAY(uint32_t) generations; // odd while that viewer exists
    bool has_new_eyes, needs_planning, is_planning, is_settled, is_held_back, is_closing;
    VfrJob *queues[VFR_LAYERS]; // heaps
    VfrJob *parked;             // a heap of those whose district another thread is laying out
    VfrJob *returned;           // a list of those that the planner is to take back
    VfrChange *outbox, *outbox_end;
    size_t unpolled, unpolled_views;
    uint64_t news, shown_news; // of edits: how many have come, and how many are published
    VfrChange *polled, *spent; // the one that the host is reading, and those before it
    bool lacks_memory, has_error, may_retry;
    VfrError error; // on its way to the host
    VfrBench *idle_benches;
    VfrCounters counters;
    uint32_t submitted, thread_count;
    VfrThread threads[];
};

// NULL on failure.
VfrStream *vfr_stream_open(VfrAtlas *atlas, const VfrStreamDefinition *settings, VfrError *error);
void vfr_stream_close(VfrStream *stream);

// The rest need the lock.

// Plans, or runs one job, and gives the lock up meanwhile. False if there is nothing to do.
bool vfr_stream_step(VfrStream *stream);

// Releases the lock, and then sets the workers going if there is work.
void vfr_stream_unlock(VfrStream *stream);

VfrPollResult vfr_stream_take(VfrStream *stream, VfrTransaction *transaction, VfrError *error);

#endif
