// Edits a cave through the public interface, and looks at the result. A failure fails the test.
#ifndef VFR_TESTS_EDIT_DIGGING_H
#define VFR_TESTS_EDIT_DIGGING_H

#include "tests/query/subject.h"

#define CELL 0.25
#define CELL_VOLUME (CELL * CELL * CELL)

VfrEdit dig_at(Vector at, double radius);
VfrEdit fill_at(Vector at, double radius, uint32_t material);
VfrEdit operation_on(VfrOperation operation, uint64_t target);

// A dig or a fill of any shape but a brush, up to about `size` in radius. Some digs spare a material.
VfrEdit random_edit(Random *random, const VfrCave *cave, const double middle[3], double reach, double size);

// Its debris lasts until the next call.
VfrEditResult apply(VfrCave *cave, VfrEdit edit);

// Applies what another cave has applied, from its bytes.
VfrEditResult apply_sent(VfrCave *cave, const VfrEditResult *sent);

VfrEditState state_of(VfrCave *cave);
double total_of(const double volumes[VFR_MATERIAL_SLOTS]);
uint32_t material_named(const VfrCave *cave, const char *name);
bool is_air(const Subject *subject, Vector point);

// A second cave of the same recipe. Destroy it with vfr_cave_destroy.
VfrCave *twin_of(const Subject *subject, bool is_reference);

Bytes snapshot_of(VfrCave *cave, Arena *arena);

typedef struct {
    uint64_t hash; // of the geometry, the materials and the tones
    uint64_t triangles;
    double air_volume;
} Baked;

// Bakes a bounded cave as it now is, and fails unless its mesh is closed.
Baked bake_cave(VfrCave *cave);

#endif
