// Gathers the tiles of a bake into one mesh, and checks that it is a sound closed surface.
#ifndef VFR_TESTS_RUNTIME_AUDIT_H
#define VFR_TESTS_RUNTIME_AUDIT_H

#include "lang/base/table.h"
#include "runtime/bake/bake.h"

typedef struct {
    int64_t steps[3]; // a position, exactly
} AuditVertex;

// Start with it zeroed, and free its arena at the end.
typedef struct {
    Arena arena;
    Table numbers; // from a position to 1 + its place in `vertices`
    LIST(AuditVertex) vertices;
    LIST(uint32_t) corners;
} Audit;

// A tile sink whose context is an Audit. Vertices at one position become one.
bool audit_add_tile(void *context, const VfrTileMesh *mesh, VfrError *error);

// What is wrong with the mesh, or NULL if nothing is.
const char *audit_fault(Audit *audit);

// The volume of air that the mesh encloses, in cells.
double audit_volume(const Audit *audit);

#endif
