// Makes marks. These need the runtime's floating-point mode, and give NULL on failure.
#ifndef VFR_EDIT_MAKING_H
#define VFR_EDIT_MAKING_H

#include "runtime/edit/survey.h"

// The marks of one revision have orders from this times the revision.
#define VFR_ORDERS_IN_REVISION ((uint64_t)1 << 24)

// No edit reaches beyond this, so a wall of rock stays within the world's bounds.
VfrBox vfr_limit_of_edits(const VfrLayout *layout);

// It fails with VFR_ERROR_ARGUMENT for an unknown brush, and VFR_ERROR_LIMIT if the shape is too large.
VfrMark *vfr_make_form(VfrWork *work, const VfrForm *form, uint8_t material);

// A dig that leaves the `spared` points. `air` is what was air before it.
VfrMark *vfr_make_sparing(VfrWork *work, const VfrEdits *edits, const VfrMark *dig, const VfrVolume *spared,
                          const VfrVolume *air);

// Air in place of a piece of rock. `air` holds what is air around it.
VfrMark *vfr_make_removal(VfrWork *work, const VfrVolume *piece, const VfrVolume *air);

// What some marks of one material still decide, as one mark that can be put after all others. `marks` has
// every mark that touches them, in order; those merged are the ones in `plot`.
VfrMark *vfr_make_layer(VfrWork *work, const VfrEdits *edits, const VfrMarkList *marks, VfrPlot plot,
                        uint8_t material);

VfrMark *vfr_make_note(VfrWork *work, VfrMarkKind kind, uint64_t subject, const VfrBox *extent);

// Sets what follows from a mark's extent, once that is known.
void vfr_settle_mark(VfrMark *mark, const VfrEdits *edits, double cell);

// Of all that a mark is, but for its order.
uint64_t vfr_hash_mark(const VfrMark *mark);

// A grid that was carried over from another cell stays as it is. Its plot may now be another place, and it
// may be more cells long than a save holds.
bool vfr_can_merge(const VfrMark *mark, double cell);

#endif
