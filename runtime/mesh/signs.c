// First pass: which samples are air. Spans settle most of each member's samples, bounds on small
// blocks settle most of the rest, and only what is left is evaluated.
#include "runtime/mesh/bits.h"

// Below this many unknown samples, looking for hidden ones costs more than it saves.
enum { WORTH_HIDING = 256 };

// Judging a block costs about this much besides its bounds, in operations on one lane.
enum { BLOCK_OVERHEAD = 1000 };

// In the same terms, looking for hidden samples pays if it may spare this much for each member.
enum { TRIMMING_OVERHEAD = 50000 };

static double sample_coordinate(const VfrMesher *mesher, int axis, int sample) {
    return (mesher->lattice.corner[axis] + sample) * mesher->lattice.cell;
}

static size_t count_unknown(const Member *member) {
    uint64_t count = 0;
    for (int i = 0; i < member->line_count; i++) count += vfr_count_bits(member->unknown[i]);
    return count;
}

// Whole rows are copied, which is quicker than a loop of unknown length, and the next overwrites
// what was too much.
static void solve_spans(VfrMesher *mesher, const Member *member) {
    enum { WIDE_ROW = 40 };
    int width = member->last[1] - member->first[1] + 1, rows = member->last[2] - member->first[2] + 1;
    double *restrict y = mesher->coordinates[1], *restrict z = mesher->coordinates[2], row_y[WIDE_ROW];
    uint64_t masks[WIDE_ROW], samples = bits_from_to(member->first[0], member->last[0]);
    for (int i = 0; i < WIDE_ROW; i++) {
        row_y[i] = sample_coordinate(mesher, 1, member->first[1] + i);
        masks[i] = i < width ? samples : 0;
    }
    for (int row = 0; row < rows; row++) {
        double row_z = sample_coordinate(mesher, 2, member->first[2] + row);
        for (int i = 0; i < WIDE_ROW; i++) y[row * width + i] = row_y[i], z[row * width + i] = row_z;
    }
    uint64_t *inside = mesher->work, *outside = mesher->work + PLANE;
    double settings[] = {mesher->lattice.cell, sample_coordinate(mesher, 0, 0),
                         sample_coordinate(mesher, 0, VFR_TILE_CELLS)};
    vfr_evaluate(mesher->sampler, member->feature, VFR_SPANS, settings, (const double *[]){y, z},
                 (void *[]){inside, outside}, (size_t)width * rows);
    for (int row = 0; row < rows; row++, inside += width, outside += width) {
        uint64_t *restrict to_inside = member->inside + row * ROW + member->first[1];
        uint64_t *restrict to_unknown = member->unknown + row * ROW + member->first[1];
        for (int i = 0; i < WIDE_ROW; i++) to_inside[i] = inside[i] & masks[i];
        for (int i = 0; i < WIDE_ROW; i++) to_unknown[i] = ~(inside[i] | outside[i]) & masks[i];
    }
}

typedef enum { UNKNOWN_AS_ROCK, UNKNOWN_AS_AIR, UNKNOWN_AS_EVALUATED } Assumption;

static void compose(const VfrMesher *mesher, uint64_t *restrict air, Assumption assumption) {
    memset(air, mesher->starts_as_air ? 0xff : 0, PLANE * sizeof *air);
    for (size_t m = 0; m < mesher->members.count; m++) {
        const Member *member = &mesher->members.items[m];
        const uint64_t *inside = member->inside, *unknown = member->unknown;
        uint64_t *target = air + member->first_line;
        bool is_air = vfr_feature_is_air(member->feature);
        uint64_t counted = !member->is_evaluated && assumption == (is_air ? UNKNOWN_AS_AIR : UNKNOWN_AS_ROCK)
                               ? UINT64_MAX
                               : 0,
                 flip = is_air ? 0 : UINT64_MAX;
        for (int i = 0, count = member->line_count; i < count; i++)
            target[i] = ((target[i] ^ flip) | inside[i] | (unknown[i] & counted)) ^ flip;
    }
}

// Finds the samples that could end a crossed edge. Elsewhere the result is certain whatever the
// unknown samples turn out to be, as where one cavity's wall runs through another's air.
static void find_relevant(VfrMesher *mesher, uint64_t *restrict relevant) {
    uint64_t *sure = mesher->work, *possible = mesher->work + PLANE;
    compose(mesher, sure, UNKNOWN_AS_ROCK);
    compose(mesher, possible, UNKNOWN_AS_AIR);
    memset(relevant, 0, PLANE * sizeof *relevant);
    for (int i = 0; i < LINES; i++) {
        uint64_t open = ~((sure[i] & sure[i] >> 1) | ~(possible[i] | possible[i] >> 1));
        relevant[i] = open | open << 1;
    }
    for (int step = 1; step <= ROW; step += ROW - 1) {
        for (int end = 0; end <= step; end += step)
            for (int i = 0; i < LINES; i++)
                relevant[i + end] |= ~(sure[i] & sure[i + step]) & (possible[i] | possible[i + step]) &
                                     mesher->valid[i] & mesher->valid[i + step];
    }
}

typedef struct {
    uint64_t samples;
    int line, width, rows;
} Block;

typedef struct {
    Block blocks[CHUNK];
    VfrBox boxes[CHUNK];
    size_t count;
} BlockQueue;

static void settle_blocks(VfrMesher *mesher, const Member *member, BlockQueue *queue) {
    uint8_t verdicts[CHUNK];
    double widths[] = {mesher->lattice.cell, mesher->lattice.cell};
    vfr_judge_boxes(mesher->sampler, member->feature, widths, queue->boxes, queue->count, verdicts);
    for (size_t b = 0; b < queue->count; b++) {
        const Block *block = &queue->blocks[b];
        if (verdicts[b] == VFR_UNDECIDED) continue;
        uint64_t inside = verdicts[b] == VFR_INSIDE ? block->samples : 0;
        for (int row = 0; row < block->rows; row++) {
            for (int i = block->line + row * ROW, end = i + block->width; i < end; i++) {
                member->inside[i] |= member->unknown[i] & inside;
                member->unknown[i] &= ~block->samples;
            }
        }
    }
    queue->count = 0;
}

// The last block takes the odd sample that a tile has.
static int block_end(int first, int size, int last) {
    return first + size >= last ? last : first + size - 1;
}

static void judge_blocks(VfrMesher *mesher, const Member *member, int size) {
    BlockQueue queue;
    queue.count = 0;
    for (int z = member->first[2], z_end; z <= member->last[2]; z = z_end + 1) {
        z_end = block_end(z, size, member->last[2]);
        for (int y = member->first[1], y_end; y <= member->last[1]; y = y_end + 1) {
            y_end = block_end(y, size, member->last[1]);
            Block block = {0, y + z * ROW - member->first_line, y_end - y + 1, z_end - z + 1};
            uint64_t unknown = 0;
            for (int row = 0; row < block.rows; row++)
                for (int i = 0; i < block.width; i++) unknown |= member->unknown[block.line + row * ROW + i];
            for (; unknown; unknown &= ~block.samples) {
                int x = vfr_lowest_bit(unknown), x_end = block_end(x, size, vfr_highest_bit(unknown));
                block.samples = bits_from_to(x, x_end);
                queue.blocks[queue.count] = block;
                queue.boxes[queue.count] =
                    (VfrBox){{sample_coordinate(mesher, 0, x), sample_coordinate(mesher, 1, y),
                              sample_coordinate(mesher, 2, z)},
                             {sample_coordinate(mesher, 0, x_end), sample_coordinate(mesher, 1, y_end),
                              sample_coordinate(mesher, 2, z_end)}};
                if (++queue.count == CHUNK) settle_blocks(mesher, member, &queue);
            }
        }
    }
    settle_blocks(mesher, member, &queue);
}

static bool evaluate_unknown(VfrMesher *mesher, Member *member) {
    size_t count = list_bits(member->unknown, member->line_count, member->first_line, mesher->names);
    const uint32_t *names = mesher->names;
    float *values = room_for_values(mesher, count);
    if (!values) return false;
    member->is_evaluated = true;
    member->first_value = mesher->values.count;
    mesher->values.count += count;
    evaluate_samples(mesher, member, count, values);
    uint64_t *inside = member->inside;
    uint32_t first_line = (uint32_t)member->first_line;
    for (size_t i = 0; i < count; i++)
        inside[(names[i] >> NAME_SHIFT) - first_line] |= (uint64_t)(values[i] < 0) << (names[i] & 63);
    return true;
}

// Blocks pay where the unknown samples make a band that is thicker than they are, and where a share
// of a block's samples costs more to evaluate than the block does to judge.
static void judge_blocks_if_worthwhile(VfrMesher *mesher, const Member *member, int size) {
    size_t sides[3], sheet = 0;
    for (int k = 0; k < 3; k++) sides[k] = (size_t)(member->last[k] - member->first[k]) + 1;
    for (int k = 0; k < 3; k++) sheet = VFR_MAX(sheet, sides[k] * sides[(k + 1) % 3]);
    uint32_t saving = (uint32_t)(size * size * size) *
                      (vfr_evaluator_cost(mesher->sampler, member->feature, VFR_POINT) + 100) / 4;
    if (saving > vfr_evaluator_cost(mesher->sampler, member->feature, VFR_BOUNDS) + BLOCK_OVERHEAD &&
        count_unknown(member) > sheet * size * size / 8)
        judge_blocks(mesher, member, size);
}

static void drop_irrelevant(VfrMesher *mesher) {
    uint64_t *relevant = mesher->work + 2 * PLANE;
    if (mesher->members.count < 2) return;
    find_relevant(mesher, relevant);
    for (size_t m = 0; m < mesher->members.count; m++) {
        const Member *member = &mesher->members.items[m];
        for (int i = 0, lines = member->is_evaluated ? 0 : member->line_count; i < lines; i++)
            member->unknown[i] &= relevant[member->first_line + i];
    }
}

static void judge_all(VfrMesher *mesher, int size) {
    for (size_t m = 0; m < mesher->members.count; m++)
        if (!mesher->members.items[m].is_evaluated)
            judge_blocks_if_worthwhile(mesher, &mesher->members.items[m], size);
}

// Edits' shapes cost little beside the recipe's, and hide much of them, so they go first.
static bool evaluate_marks(VfrMesher *mesher) {
    drop_irrelevant(mesher);
    for (Member *member = mesher->members.items; member < mesher->members.items + mesher->members.count;
         member++)
        if (vfr_mark_of(member->feature) && !vfr_brush_of(vfr_mark_of(member->feature)) &&
            !evaluate_unknown(mesher, member))
            return false;
    drop_irrelevant(mesher);
    return true;
}

static bool settle_most(VfrMesher *mesher) {
    Member *members = mesher->members.items;
    size_t unknown = 0;
    for (size_t m = 0; m < mesher->members.count; m++) {
        solve_spans(mesher, &members[m]);
        for (int i = 0, lines = mesher->wanted ? members[m].line_count : 0; i < lines; i++)
            members[m].unknown[i] &= mesher->wanted[members[m].first_line + i];
        unknown += count_unknown(&members[m]);
    }
    if (unknown < WORTH_HIDING) return true;
    if (mesher->sampler->marks.count && !evaluate_marks(mesher)) return false;
    judge_all(mesher, 8);
    judge_all(mesher, 4);
    drop_irrelevant(mesher);
    judge_all(mesher, 2);
    return true;
}

// What one member turns out to hold can hide much of another, as a passage and a chamber hide the rim between
// them. So the cheap ones go first, and a dear one is trimmed again before its turn.
static bool evaluate_cheapest_first(VfrMesher *mesher) {
    size_t cost_of_trimming = TRIMMING_OVERHEAD * (mesher->members.count + 10);
    bool has_news = false;
    for (uint32_t limit = 0, next = 0; limit != UINT32_MAX; limit = next) {
        next = UINT32_MAX;
        for (size_t m = 0; m < mesher->members.count; m++) {
            Member *member = &mesher->members.items[m];
            if (member->is_evaluated) continue;
            uint32_t cost = vfr_evaluator_cost(mesher->sampler, member->feature, VFR_POINT);
            if (cost > limit + limit / 4) {
                next = VFR_MIN(next, cost);
                continue;
            }
            if (has_news && count_unknown(member) > cost_of_trimming / (cost + 1))
                drop_irrelevant(mesher), has_news = false;
            size_t known = mesher->values.count;
            if (!evaluate_unknown(mesher, member)) return false;
            has_news |= mesher->values.count > known;
        }
    }
    return true;
}

static bool evaluate_everything(VfrMesher *mesher) {
    for (size_t m = 0; m < mesher->members.count; m++) {
        Member *member = &mesher->members.items[m];
        memcpy(member->unknown, mesher->valid + member->first_line, member->line_count * sizeof(uint64_t));
        if (!evaluate_unknown(mesher, member)) return false;
    }
    return true;
}

bool VFR_VARIANT(vfr_find_signs)(VfrMesher *mesher, VfrTileBuffer *buffer) {
    (void)buffer;
    mesher->values.count = 0;
    bool done = mesher->sampler->world->is_reference ? evaluate_everything(mesher)
                                                     : settle_most(mesher) && evaluate_cheapest_first(mesher);
    if (done) compose(mesher, mesher->air, UNKNOWN_AS_EVALUATED);
    return done;
}
