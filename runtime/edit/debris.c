// Most digs leave the rock around them in one piece, which shows at once that they have cut nothing loose. A
// piece that runs out of what was surveyed is followed further only while it could still be small enough to
// fall.
#include "runtime/edit/effect.h"
#include "runtime/edit/pieces.h"

static bool is_small(const VfrBlock *block) {
    for (int k = 0; k < 3; k++)
        if (block->last[k] - block->first[k] >= VFR_MOST_DEBRIS_IN_CELLS) return false;
    return true;
}

static bool may_go_on(const VfrPiece *piece, const VfrBlock *whole) {
    const VfrBlock *block = &piece->block;
    for (int k = 0; k < 3; k++)
        if (block->first[k] == whole->first[k] || block->last[k] == whole->last[k]) return true;
    return piece->reaches_rim;
}

static VfrDebris describe(const VfrVolume *piece, const VfrTally *tally, double cell) {
    VfrBox box = vfr_block_box(&piece->block, cell);
    VfrDebris debris = {VFR_DEBRIS_ROCK, .bounds = vfr_box_grown(&box, cell / 2)};
    for (uint32_t i = 0; i < VFR_MATERIAL_SLOTS; i++)
        if (tally->points[i] > tally->points[debris.material]) debris.material = i;
    int64_t count = 0, sums[3] = {0};
    VFR_FOR_LINES(piece->block, y, z) {
        for (int64_t x = piece->block.first[0]; x <= piece->block.last[0]; x++)
            if (vfr_volume_has(piece, x, y, z)) count++, sums[0] += x, sums[1] += y, sums[2] += z;
    }
    for (int k = 0; k < 3; k++) debris.position[k] = (double)sums[k] / (double)count * cell;
    debris.volume = (double)count * (cell * cell * cell);
    return debris;
}

// A piece stays if any of it is protected, or lies beyond the limit of edits.
static bool drop_piece(VfrWork *work, VfrEffect *effect, const VfrMaterialSet *spared, const VfrPieces *found,
                       uint32_t index, const VfrVolume *air) {
    VfrVolume piece, gone;
    VfrTally tally = {{0}};
    if (!vfr_piece_volume(found, index, &piece, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    if (!vfr_survey_materials(work, effect->draft, &piece, &tally, NULL, NULL) ||
        !vfr_leave_mark(work, effect, vfr_make_removal(work, &piece, air), 0) ||
        !vfr_survey_air(work, effect->draft, VFR_ALL_FEATURES, &piece, &gone))
        return false;
    VfrMark *mark = effect->marks.items[effect->marks.count - 1];
    if (vfr_volume_count(&gone) < vfr_volume_count(&piece)) {
        if (!vfr_edits_remove(effect->draft, mark)) return VFR_FAIL_MEMORY(work->error);
        return vfr_mark_release(effect->marks.items[--effect->marks.count], work->allocator), true;
    }
    for (int i = 0; i < VFR_MATERIAL_SLOTS; i++) effect->removed.points[i] += tally.points[i];
    return (VFR_PUSH(work->allocator, effect->debris, describe(&piece, &tally, work->cell)) ||
            VFR_FAIL_MEMORY(work->error)) &&
           vfr_break_off(work, effect, spared, mark, &piece);
}

// A piece that reaches the border of this wider box is too long. One that is no longer there has fallen
// already.
static bool follow_piece(VfrWork *work, VfrEffect *effect, const VfrMaterialSet *spared, VfrPiece piece) {
    VfrBlock block;
    for (int k = 0; k < 3; k++) {
        block.first[k] = piece.block.last[k] - VFR_MOST_DEBRIS_IN_CELLS;
        block.last[k] = piece.block.first[k] + VFR_MOST_DEBRIS_IN_CELLS;
    }
    VfrVolume air, rock;
    VfrPieces found;
    if (!vfr_volume_create_full(&rock, &block, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    if (!vfr_survey_air(work, effect->draft, VFR_ALL_FEATURES, &rock, &air)) return false;
    vfr_volume_drop(&rock, &air);
    if (!vfr_find_pieces(&rock, NULL, NULL, &found, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    uint32_t index = vfr_piece_at(&found, piece.point);
    return index == UINT32_MAX || !is_small(&found.pieces[index].block) ||
           drop_piece(work, effect, spared, &found, index, &air);
}

bool vfr_drop_pieces(VfrWork *work, VfrEffect *effect, const VfrMaterialSet *spared, const VfrVolume *rock,
                     const VfrVolume *rim, const VfrVolume *removed) {
    VfrPieces found;
    VfrVolume air;
    if (!vfr_volume_count(removed)) return true;
    if (!vfr_find_pieces(rock, removed, rim, &found, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    uint32_t cut = 0, leaving = 0;
    for (uint32_t i = 0; i < found.piece_count; i++) {
        cut += found.pieces[i].is_cut;
        leaving += found.pieces[i].is_cut && may_go_on(&found.pieces[i], &rock->block);
    }
    if (cut < 2) return true;
    if (!vfr_volume_copy(&air, rock, &work->scratch)) return VFR_FAIL_MEMORY(work->error);
    vfr_volume_invert(&air);
    for (uint32_t i = 0; i < found.piece_count; i++) {
        const VfrPiece *piece = &found.pieces[i];
        if (!piece->is_cut || !is_small(&piece->block)) continue;
        // If only one may go on, it is what held the others.
        if (may_go_on(piece, &rock->block) ? leaving > 1 && !follow_piece(work, effect, spared, *piece)
                                           : !drop_piece(work, effect, spared, &found, i, &air))
            return false;
    }
    return true;
}
