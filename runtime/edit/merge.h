// Compaction. When a plot has gathered enough marks, they are replaced by one grid for air and one for each
// material. No lattice point changes, so each vertex stays on its edge.
#ifndef VFR_EDIT_MERGE_H
#define VFR_EDIT_MERGE_H

#include "runtime/edit/effect.h"

enum { VFR_MARKS_BEFORE_MERGE = 32 };

// A plot's marks, and the layers that replaced them. It is kept while an edit from before it can be undone.
typedef struct {
    uint64_t time;              // the revision that the cave was at
    VfrPlot plot;               // by the cell that the cave had then
    VfrMarkList merged, layers; // with holds; there is always a merged one
} VfrMerge;

typedef VFR_ARRAY(VfrMerge) VfrMergeList;

// Merges the plots of the effect's marks that are full, in its draft, and adds to the list. Needs the
// runtime's floating-point mode.
bool vfr_merge_full_plots(VfrWork *work, VfrEffect *effect, uint64_t time, VfrMergeList *merges);

// False if memory runs out.
bool vfr_revert_merge(VfrEdits *draft, const VfrMerge *merge);

void vfr_merge_free(VfrMerge *merge, const VfrAllocator *allocator);

#endif
