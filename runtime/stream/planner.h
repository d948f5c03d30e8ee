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
    VFR_ROUND_SEWING,
    VFR_ROUND_ABANDONED, // and waits for its last jobs
} VfrRoundState;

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
    uint64_t round_news;
    bool has_unshown_edits; // collision then waits to be published with the view
    bool needs_whole_round; // what is shown is past repair
    unsigned interruptions; // of whole rounds by edits, since one last ended
    VfrEyes round_eyes, shown_eyes;
    bool was_abandoned; // the last round
    VfrNode *waiting;   // to be looked at
    size_t target_bytes;
    double coarsening;
} VfrPlanner;

void vfr_planner_start(VfrPlanner *planner, VfrAtlas *atlas, VfrPages *pages,
                       const VfrStreamDefinition *settings);
void vfr_planner_end(VfrPlanner *planner);

// Takes back and frees a job, done or not.
void vfr_planner_take(VfrPlanner *planner, VfrJob *job);

// Does all that can be done with what it has been told.
void vfr_planner_advance(VfrPlanner *planner);

void vfr_planner_fail(VfrPlanner *planner, const VfrError *error);

// Whether it has published all that its viewers need.
bool vfr_planner_is_settled(const VfrPlanner *planner);

#endif
