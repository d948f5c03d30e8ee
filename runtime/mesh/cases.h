// The marching-cubes cases, derived from one rule per face, in the form that the mesher reads.
#ifndef VFR_MESH_CASES_H
#define VFR_MESH_CASES_H

#include <stdint.h>

// A case has bit x + 2y + 4z set where that corner is air. The edges that a row of cells along X
// touches lie in eight rows: X edges at (y, z) = 00, 10, 01, 11; Y edges at z = 0, 1; Z edges at
// y = 0, 1. The mesher keeps the number of the next vertex in each row.
enum { VFR_EDGE_ROWS = 8, VFR_CASE_CORNERS = 16, VFR_LAST_IN_ROW = 256 };

typedef struct {
    // For each triangle corner: its vertex's row, plus 16 if it is the row's next vertex but one.
    uint8_t corners[256][VFR_CASE_CORNERS];
    uint8_t corner_count[256];
    // How many vertices of each row a cell leaves behind. Add VFR_LAST_IN_ROW to the case of a
    // row's last cell, which leaves those of its far face too.
    uint8_t advance[2 * 256][VFR_EDGE_ROWS];
} VfrCases;

void vfr_derive_cases(VfrCases *cases);

#endif
