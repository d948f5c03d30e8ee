// What the mesher's passes share. A *plane* holds one 64-bit word for each lattice line along X,
// with one bit for each sample, so that a pass handles a whole line in one operation.
#ifndef VFR_MESH_SCRATCH_H
#define VFR_MESH_SCRATCH_H

#include "runtime/mesh/cases.h"
#include "runtime/mesh/mesher.h"

enum {
    SAMPLES = VFR_TILE_CELLS + 1,
    // Line y + z * ROW. Each row ends in a line with no valid samples, and a plane in a whole such
    // row, so that a pass can read a line's neighbours with no special case at the border.
    ROW = VFR_LINES_IN_LAYER,
    LINES = SAMPLES * ROW,
    PLANE = 1184,
    // A sample or an edge is named (axis * PLANE + line) << NAME_SHIFT | x.
    NAME_SHIFT = 6,
    MEMBER_PADDING = ROW + 8, // zero words after a member's rows
    CHUNK = 256,              // samples or edges evaluated at a time, to stay in the first-level cache
};

_Static_assert((int)SAMPLES == (int)VFR_LINE_SAMPLES, "spans judge one line of a tile");
_Static_assert(PLANE >= LINES + ROW + 16 && PLANE % 8 == 0, "a plane has room for overreads");

// A feature that may have surface in this tile. Its planes hold only the rows that it can reach.
typedef struct {
    const VfrFeature *feature;
    int first[3], last[3]; // samples
    int first_line, line_count;
    uint64_t *inside, *unknown; // from first_line
    bool is_evaluated;
    size_t first_value; // once evaluated, the unknown samples' values lie here, in order
} Member;

struct VfrMesher {
    // Samples within the bounds, samples that are air, and working space.
    uint64_t valid[PLANE], air[PLANE], work[3 * PLANE], ends[PLANE];
    uint64_t crossed[3 * PLANE]; // edges from each sample, by axis, whose ends differ
    uint64_t changed[PLANE],
        fresh[3 * PLANE];             // since the earlier mesh: samples, and the edges that end at them
    uint32_t first_vertex[3 * PLANE]; // vertices are numbered in the order of their edges' names
    uint32_t names[3 * LINES * SAMPLES + 64];
    double coordinates[3][PLANE];
    float field[LINES * SAMPLES]; // one member's values, at the samples that end its edges

    void *block; // the allocation that holds this
    VfrSampler *sampler;
    VfrPart part;
    VfrTileLattice lattice;
    const uint64_t *wanted; // the samples whose signs matter; NULL for all
    const VfrEarlierTile *earlier;
    VFR_ARRAY(bool) is_kept; // for the first vertices, whether each is the earlier mesh's, and so is painted
    bool has_cells, has_signs;
    bool starts_as_air; // where no member is
    VFR_ARRAY(Member) members;
    VFR_ARRAY(uint64_t) words; // the members' planes
    VFR_ARRAY(float) values;   // the members'
    VFR_ARRAY(float) canvas_floats;
    VFR_ARRAY(uint32_t) canvas_numbers;
    VFR_ARRAY(float) air_starts; // for each vertex, how far along its edge from the rock
    VfrCases cases;
};

// The passes, in order. Each is false if memory runs out.
typedef bool VfrTilePass(VfrMesher *mesher, VfrTileBuffer *buffer);
VFR_DECLARE_VARIANTS(VfrTilePass, vfr_find_signs);
VFR_DECLARE_VARIANTS(VfrTilePass, vfr_place_vertices);
VFR_DECLARE_VARIANTS(VfrTilePass, vfr_join_triangles);
VfrTilePass vfr_add_thin_shapes;
VFR_DECLARE_VARIANTS(VfrTilePass, vfr_finish_tile);

static inline bool vfr_is_placed(float air_start) {
    return (air_start > 0) & (air_start < 1);
}

// Puts each vertex that no member has placed in the middle of its edge.
void vfr_place_strays(const VfrMesher *mesher, VfrTileBuffer *buffer);

void vfr_set_lattice(VfrMesher *mesher, const VfrTileLattice *lattice);

// A lattice's samples from just before a box to just past it.
void vfr_samples_around(const VfrTileLattice *lattice, const VfrBox *box, int first[3], int last[3]);

// With an earlier mesh, these stand for the first three passes and for the thin shapes.
bool vfr_remesh_lattice(VfrMesher *mesher, const VfrTileLattice *lattice, VfrTileBuffer *buffer);
VfrTilePass vfr_keep_thin_shapes;

#endif
