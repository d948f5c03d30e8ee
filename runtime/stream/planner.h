// Decides what the workers make and when the host gets it. It runs on one thread at a time and takes no lock
// but the pages'. It works in *rounds*: each takes the viewers as they are, makes a whole cut for them, and
// publishes it in one transaction. So the host's view is always closed, and depends on nothing but the
// viewers.
#ifndef VFR_STREAM_PLANNER_H
#define VFR_STREAM_PLANNER_H

#include "runtime/stream/changes.h"
#include "runtime/stream/eyes.h"
#include "runtime/stream/jobs.h"
#include "runtime/stream/voids.h"

// Collision has a queue of its own, which goes first.
enum { VFR_LAYERS = 2 };

typedef enum {
    VFR_ROUND_NONE,
    VFR_ROUND_MESHING,
    VFR_ROUND_SEWING,    // and then making the water
    VFR_ROUND_ABANDONED, // and waits for its last jobs
} VfrRoundState;

typedef struct {
    VfrBox box;    // of a tile of level 0
    uint64_t news; // when an edit last touched it
} VfrWithdrawal;

typedef struct {
    VfrAtlas *atlas;
    const VfrWorld *home;
    VfrBox bounds; // that are meshed
    VfrPages *pages;
    VfrStreamDefinition settings;
    VfrChanges changes;
    VfrOctree trees[VFR_LAYERS];

    // What the stream tells it.
    VfrEyes eyes;
    bool has_new_eyes, has_new_edits;
    uint64_t news;     // how often it has heard of edits
    bool is_held_back; // the host has yet to take the last view

    // What it tells the stream.
    VfrJob *new_jobs[VFR_LAYERS];     // heaps
    bool wants_jobs_back[VFR_LAYERS]; // those that have not started
    bool has_more_to_do;              // once its new jobs are passed on
    uint64_t shown_news;              // those that it has published
    bool has_failed;                  // and it starts nothing until this is cleared
    VfrError error;

    size_t busy[VFR_LAYERS]; // jobs that have not come back
    bool is_view_due, is_collision_due;
    VfrRoundState state;
    VfrCut cut;            // that the round works on; the shown one in a repair
    const VfrEdits *edits; // these two are as every job sees them
    VfrVoids voids;
    VfrSheet *sheets;
    bool has_met_pools, is_water_due;
    uint64_t round_news;
    bool has_unshown_edits;
    VfrBox unshown[16]; // that those touch; the last takes in any more
    size_t unshown_count;
    bool needs_whole_round;             // what is shown is past repair
    size_t repairs;                     // since a whole round last ended
    VFR_ARRAY(VfrWithdrawal) withdrawn; // where repairs have left out the finer tiles
    bool keeps_withdrawn;               // this whole round does too, as edits leave no time to make them
    size_t round_jobs;                  // that have come back in this round
    VfrArena round_memory;
    VfrEyes round_eyes, shown_eyes;
    bool has_jumped;  // a viewer has left a round behind, and none has ended since
    VfrNode *waiting; // to be looked at
    size_t target_bytes;
    double coarsening, too_fine; // the second has been tried for these viewers
    size_t reserved_districts;
} VfrPlanner;

void vfr_planner_start(VfrPlanner *planner, VfrAtlas *atlas, VfrPages *pages,
                       const VfrStreamDefinition *settings);
void vfr_planner_end(VfrPlanner *planner);

// Takes back and frees a job, done or not.
void vfr_planner_take(VfrPlanner *planner, VfrJob *job);

// Does all that can be done with what it has been told.
void vfr_planner_advance(VfrPlanner *planner);

void vfr_planner_fail_memory(VfrPlanner *planner);

// Whether it has published all that its viewers need.
bool vfr_planner_is_settled(const VfrPlanner *planner);

#endif
