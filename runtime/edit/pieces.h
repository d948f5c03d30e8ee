// Splits a volume into its connected pieces. Points are joined along an edge and across a face's diagonal, as
// rock is in a mesh.
#ifndef VFR_EDIT_PIECES_H
#define VFR_EDIT_PIECES_H

#include "runtime/edit/volume.h"

// Points in a row along X, counted from the volume's first.
typedef struct {
    uint16_t first, last, y, z;
    uint32_t piece;
} VfrRun;

typedef struct {
    VfrBlock block;   // that holds it
    int64_t point[3]; // its first
    bool reaches_rim;
    bool is_cut; // it is joined to one of the points that were removed
} VfrPiece;

// Both are in the order of the volume's points.
typedef struct {
    VfrBlock block;
    VfrRun *runs;
    VfrPiece *pieces;
    uint32_t run_count, piece_count;
} VfrPieces;

// `removed` and `rim` may both be NULL, and are looked at only if there are several pieces. These are false
// if memory runs out.
bool vfr_find_pieces(const VfrVolume *volume, const VfrVolume *removed, const VfrVolume *rim,
                     VfrPieces *found, VfrArena *arena);

// One piece, in a volume that just holds it.
bool vfr_piece_volume(const VfrPieces *found, uint32_t piece, VfrVolume *volume, VfrArena *arena);

// UINT32_MAX if the point is in none.
uint32_t vfr_piece_at(const VfrPieces *found, const int64_t point[3]);

#endif
