// Meshes the tiles of a plan on a pool's workers, and hands them over in the plan's order. Only a
// few tiles exist at a time, so memory does not grow with the world.
#ifndef VFR_BAKE_BAKE_H
#define VFR_BAKE_BAKE_H

#include "runtime/bake/plan.h"

// Called for each tile of the plan, empty ones too, and then for each pool's water, one at a time but on any
// worker. The mesh is valid during the call. Returning false, with `error` set, ends the bake.
typedef bool VfrTileSink(void *context, const VfrTileMesh *mesh, VfrError *error);

typedef struct {
    uint64_t tiles, vertices, triangles, field_evaluations, paint_evaluations;
    uint64_t hash; // the sum of the tiles' hashes, so that the hashes of shards add up to the whole's
} VfrBakeReport;

static inline void vfr_count_mesh(VfrBakeReport *report, const VfrTileMesh *mesh, uint64_t hash) {
    report->tiles += mesh->triangle_count > 0;
    report->vertices += mesh->vertex_count;
    report->triangles += mesh->triangle_count;
    report->hash += hash;
}

bool vfr_bake(const VfrWorld *world, const VfrPlan *plan, VfrPool *pool, VfrTileSink *sink, void *context,
              VfrBakeReport *report, VfrError *error);

#endif
