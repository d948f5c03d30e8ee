// A set of the lattice points in a box, with a bit for each. These need the runtime's floating-point mode.
#ifndef VFR_EDIT_VOLUME_H
#define VFR_EDIT_VOLUME_H

#include "runtime/world/sampler.h"

// Lattice points, in cells from the origin, with both ends included.
typedef struct {
    int64_t first[3], last[3];
} VfrBlock;

VfrBlock vfr_block_within(const VfrBox *box, double cell);
VfrBlock vfr_block_grown(const VfrBlock *block, int64_t cells);
VfrBox vfr_block_box(const VfrBlock *block, double cell);
// False if nothing is left.
bool vfr_block_clip(VfrBlock *block, const VfrBlock *limit);

// Goes through a block's lines along X.
#define VFR_FOR_LINES(block, y, z) \
    for (int64_t z = (block).first[2]; z <= (block).last[2]; z++) \
        for (int64_t y = (block).first[1]; y <= (block).last[1]; y++)

enum { VFR_WORD_POINTS = 32 };

typedef struct {
    VfrBlock block;
    size_t row_words, word_count;
    uint32_t *words; // those past a row's end are 0
} VfrVolume;

// These are false if memory runs out. The first makes an empty volume.
bool vfr_volume_create(VfrVolume *volume, const VfrBlock *block, VfrArena *arena);
bool vfr_volume_create_full(VfrVolume *volume, const VfrBlock *block, VfrArena *arena);
bool vfr_volume_widen(VfrVolume *wider, const VfrVolume *volume, VfrArena *arena); // by 26 neighbours
bool vfr_volume_copy(VfrVolume *copy, const VfrVolume *volume, VfrArena *arena);

static inline uint32_t *vfr_volume_row(const VfrVolume *volume, int64_t y, int64_t z) {
    const VfrBlock *block = &volume->block;
    int64_t row = (z - block->first[2]) * (block->last[1] - block->first[1] + 1) + (y - block->first[1]);
    return volume->words + (size_t)row * volume->row_words;
}

// Any point may be asked for.
static inline bool vfr_volume_has(const VfrVolume *volume, int64_t x, int64_t y, int64_t z) {
    const VfrBlock *block = &volume->block;
    if (x < block->first[0] || x > block->last[0] || y < block->first[1] || y > block->last[1] ||
        z < block->first[2] || z > block->last[2])
        return false;
    x -= block->first[0];
    return vfr_volume_row(volume, y, z)[x / VFR_WORD_POINTS] >> x % VFR_WORD_POINTS & 1;
}

// The points from one X to another, of a line that it has.
void vfr_volume_add_run(VfrVolume *volume, int64_t first, int64_t last, int64_t y, int64_t z);
bool vfr_volume_has_any(const VfrVolume *volume, int64_t first, int64_t last, int64_t y, int64_t z);

void vfr_volume_invert(VfrVolume *volume);
uint64_t vfr_volume_count(const VfrVolume *volume);

// Volumes that are used together have one block.
void vfr_volume_keep(VfrVolume *volume, const VfrVolume *other);
void vfr_volume_drop(VfrVolume *volume, const VfrVolume *other);

// Moves the points of `open` that lie in a box and in a feature to `taken`, which may be NULL, and counts
// them. With no feature it takes all in the box.
uint64_t vfr_claim_points(VfrSampler *sampler, const VfrFeature *feature, const VfrBox *box, VfrVolume *open,
                          VfrVolume *taken);

#endif
